//! Tests of whether differences, one from each participant, are centred on zero.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::telemetry::report::statistics::{SampleMean, holm};

/// The signed-rank test is exact up to these many pairs, as SciPy's is: with no ties or zeros, and with them.
const MOST_EXACT: usize = 50;
const MOST_EXACT_WITH_TIES: usize = 13;
/// Differences that are this near are ties that arithmetic has pulled apart.
const GRAIN: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub struct PairedTest {
    pub difference: SampleMean,
    /// Cohen's d_z. It is missing if all the differences are the same, and so are the next two.
    pub effect_size: Option<f64>,
    pub t: Option<f64>,
    pub t_p: Option<Significance>,
    /// Wilcoxon's. It is missing if all the differences are zero.
    pub rank_p: Option<Significance>,
}

/// Two-sided.
#[derive(Clone, Copy, Debug)]
pub struct Significance {
    pub p: f64,
    /// For the other tests of its family, by Holm's method.
    pub corrected: f64,
}

/// Drops what arithmetic has added.
pub fn tidied(value: f64) -> f64 {
    (value / GRAIN).round() / GRAIN.recip().round() + 0.0
}

impl PairedTest {
    fn of(differences: &[f64]) -> Option<Self> {
        let differences = Vec::from_iter(differences.iter().copied().map(tidied));
        let difference = SampleMean::of(&differences)?;
        let (count, alone) = (differences.len() as f64, |p| Significance {
            p,
            corrected: p,
        });
        let effect_size = difference
            .deviation
            .filter(|&it| it > GRAIN)
            .map(|it| difference.mean / it);
        let t = effect_size.map(|it| it * count.sqrt());
        let spread = StudentsT::new(0.0, 1.0, count - 1.0).ok();
        Some(Self {
            difference,
            effect_size,
            t,
            t_p: t
                .zip(spread)
                .map(|(t, spread)| alone(2.0 * spread.sf(t.abs()))),
            rank_p: signed_rank_p(&differences).map(alone),
        })
    }

    /// A test for each set of differences that is not empty. One that gives no p still counts in the correction.
    pub fn family<T>(sets: impl IntoIterator<Item = (T, Vec<f64>)>) -> Vec<(T, Self)> {
        let mut tests = Vec::from_iter(
            sets.into_iter()
                .filter_map(|(label, it)| Some((label, Self::of(&it)?))),
        );
        let kinds: [fn(&mut Self) -> &mut Option<Significance>; 2] =
            [|it| &mut it.t_p, |it| &mut it.rank_p];
        for kind in kinds {
            let ps = Vec::from_iter(
                tests
                    .iter_mut()
                    .map(|(_, it)| kind(it).map_or(1.0, |it| it.p)),
            );
            for ((_, test), corrected) in tests.iter_mut().zip(holm(&ps)) {
                *kind(test) = kind(test).map(|it| Significance { corrected, ..it });
            }
        }
        tests
    }
}

/// Zeros are left out, and ties share their ranks. Ranks are doubled here, so that they stay whole.
fn signed_rank_p(differences: &[f64]) -> Option<f64> {
    let mut sorted = Vec::from_iter(differences.iter().copied().filter(|&it| it != 0.0));
    sorted.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let (mut ranks, mut ties) = (Vec::new(), 0);
    for equals in sorted.chunk_by(|a, b| a.abs() == b.abs()) {
        ranks.extend(std::iter::repeat_n(
            2 * ranks.len() + equals.len() + 1,
            equals.len(),
        ));
        ties += equals.len() - 1;
    }
    let positive: usize = ranks
        .iter()
        .zip(&sorted)
        .filter(|it| *it.1 > 0.0)
        .map(|it| it.0)
        .sum();
    let total = ranks.iter().copied().reduce(|a, b| a + b)?;
    let is_plain = ties == 0 && sorted.len() == differences.len();
    let nearer_end = positive.min(total - positive);
    let tail = if differences.len()
        <= if is_plain {
            MOST_EXACT
        } else {
            MOST_EXACT_WITH_TIES
        } {
        // The chance of each sum, if each rank's sign is tossed for.
        let mut chances = vec![0.0; nearer_end + 1];
        chances[0] = 1.0;
        for &rank in &ranks {
            for sum in (0..=nearer_end).rev() {
                chances[sum] =
                    (chances[sum] + sum.checked_sub(rank).map_or(0.0, |it| chances[it])) / 2.0;
            }
        }
        chances.iter().sum()
    } else {
        let deviation = ranks.iter().map(|&it| (it * it) as f64).sum::<f64>().sqrt() / 2.0;
        Normal::new(total as f64 / 2.0, deviation)
            .ok()?
            .cdf(nearer_end as f64)
    };
    Some(f64::min(2.0 * tail, 1.0))
}
