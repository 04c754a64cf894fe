//! Estimates with honest intervals.

use std::fmt::{self, Display};
use std::ops::Range;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use crate::base::math::percentile;

/// The chance, over a family of tests together, that noise alone is called a difference.
pub const ALPHA: f64 = 0.05;
/// A slow frame tends to follow a slow frame, so frames are not independent samples. Stretches of
/// this long or more are taken to be.
const SHORTEST_STRETCH_S: f64 = 10.0;
const STRETCHES: Range<usize> = 5..20;

/// A figure, and half the width of its 95% interval if there is enough to give one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f32,
    pub margin: Option<f32>,
    /// How many the margin comes from.
    pub samples: usize,
}

/// Of independent samples. One alone has no spread.
#[derive(Clone, Copy, Debug)]
pub struct SampleMean {
    pub count: usize,
    pub mean: f64,
    /// The samples' standard deviation.
    pub deviation: Option<f64>,
    /// Half the width of the mean's 95% interval, by Student's t.
    pub margin: Option<f64>,
}

impl SampleMean {
    pub fn of(samples: &[f64]) -> Option<Self> {
        let count = samples.len() as f64;
        let spread = StudentsT::new(0.0, 1.0, count - 1.0)
            .ok()
            .map(|t| (t, samples.std_dev()));
        (count > 0.0).then(|| Self {
            count: samples.len(),
            mean: samples.mean(),
            deviation: spread.map(|it| it.1),
            margin: spread.map(|(t, deviation)| t.inverse_cdf(0.975) * deviation / count.sqrt()),
        })
    }
}

/// How far one figure is from another, by Welch's t.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    /// Half the width of its 95% interval.
    pub margin: f64,
    pub p: f64,
}

impl Difference {
    /// There is none unless both have a margin.
    pub fn between([from, to]: [Estimate; 2]) -> Option<Self> {
        let of_the_mean = |it: Estimate| {
            let (margin, freedom) = (f64::from(it.margin?), it.samples as f64 - 1.0);
            let error = margin / StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975);
            Some((error * error, freedom))
        };
        let ((a, a_freedom), (b, b_freedom)) = (of_the_mean(from)?, of_the_mean(to)?);
        let (gap, error) = (f64::from(to.value - from.value).abs(), (a + b).sqrt());
        if error == 0.0 {
            return Some(Self {
                margin: 0.0,
                p: f64::from(gap == 0.0),
            });
        }
        let t = StudentsT::new(
            0.0,
            1.0,
            (a + b) * (a + b) / (a * a / a_freedom + b * b / b_freedom),
        )
        .ok()?;
        Some(Self {
            margin: t.inverse_cdf(0.975) * error,
            p: 2.0 * t.sf(gap / error),
        })
    }
}

/// Corrects these p-values for their number, by Holm's method.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..ps.len());
    order.sort_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let (mut corrected, mut least) = (ps.to_vec(), 0.0f64);
    for (rank, index) in order.into_iter().enumerate() {
        least = least.max(ps[index] * (ps.len() - rank) as f64).min(1.0);
        corrected[index] = least;
    }
    corrected
}

impl Estimate {
    /// One that is counted, and not sampled.
    pub fn exact(value: f32) -> Self {
        Self {
            value,
            margin: None,
            samples: 0,
        }
    }

    /// The mean of independent samples.
    pub fn mean_of(samples: &[f32]) -> Option<Self> {
        let SampleMean {
            count,
            mean,
            margin,
            ..
        } = SampleMean::of(&Vec::from_iter(samples.iter().copied().map(f64::from)))?;
        Some(Self {
            value: mean as f32,
            samples: count,
            margin: margin.map(|it| it as f32),
        })
    }

    /// A figure of a whole run, with the margin that comes of working it out for each stretch.
    pub fn of_run(time_s: &[f64], figure: impl Fn(Range<usize>) -> Option<f32>) -> Option<Self> {
        let length_s = time_s.last()? - time_s[0];
        let count = ((length_s / SHORTEST_STRETCH_S) as usize).min(STRETCHES.end);
        let samples: Vec<f32> = stretches(time_s, count).filter_map(&figure).collect();
        let spread = Self::mean_of(&samples).filter(|_| samples.len() >= STRETCHES.start);
        Some(Self {
            value: figure(0..time_s.len())?,
            margin: spread.and_then(|it| it.margin),
            samples: samples.len(),
        })
    }
}

impl Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.2}", self.value)?;
        self.margin
            .map_or(Ok(()), |margin| write!(out, " ± {margin:.2}"))
    }
}

/// Splits frames into so many stretches of equal time. Some may be empty.
pub fn stretches(time_s: &[f64], count: usize) -> impl Iterator<Item = Range<usize>> {
    let edge = move |index: usize| match index == count {
        true => time_s.len(),
        false => {
            let edge_s =
                time_s[0] + (time_s[time_s.len() - 1] - time_s[0]) * index as f64 / count as f64;
            time_s.partition_point(|&it| it < edge_s)
        }
    };
    (0..count).map(move |index| edge(index)..edge(index + 1))
}

/// Those that were measured.
pub fn known(values: &[f32]) -> Vec<f32> {
    values.iter().copied().filter(|it| !it.is_nan()).collect()
}

/// The share of all refreshes, from how many each frame missed.
pub fn missed_percent(missed: &[f32]) -> Option<f32> {
    let missed = known(missed);
    let total: f64 = missed.iter().copied().map(f64::from).sum();
    (!missed.is_empty()).then(|| (100.0 * total / (total + missed.len() as f64)) as f32)
}

pub fn shown_p(p: f64) -> String {
    match p < 0.001 {
        true => "< 0.001".into(),
        false => format!("{p:.3}"),
    }
}

pub fn percentile_of(values: &[f32], share: f64) -> Option<f32> {
    percentile(&mut known(values), share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_of_five_samples_is_the_tables_t_of_2_776_standard_errors() {
        let estimate = Estimate::mean_of(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert!((estimate.margin.unwrap() - 2.776 * 0.5f32.sqrt()).abs() < 1e-3);
        assert_eq!(
            Estimate::mean_of(&[7.0]),
            Some(Estimate {
                value: 7.0,
                margin: None,
                samples: 1
            })
        );
    }

    /// The figures are those of SciPy's `ttest_ind` and statsmodels' `multipletests`.
    #[test]
    fn welchs_t_and_holms_correction_agree_with_scipy_and_statsmodels() {
        let samples = [
            &[5.1, 6.3, 5.8, 7.0, 6.1, 6.6, 5.2][..],
            &[4.9, 5.0, 5.4, 4.7, 5.2],
        ];
        let found = Difference::between(samples.map(|it| Estimate::mean_of(it).unwrap())).unwrap();
        assert!(
            (found.p - 0.009_755_77).abs() < 1e-6 && (found.margin - 0.668_395_7).abs() < 1e-4,
            "{found:?}"
        );
        let corrected = holm(&[0.01, 0.04, 0.03, 0.005, 0.5]);
        assert!(
            corrected
                .iter()
                .zip([0.04, 0.09, 0.09, 0.025, 0.5])
                .all(|(found, wanted)| (found - wanted).abs() < 1e-12)
        );
    }

    #[test]
    fn about_5_in_100_pairs_of_runs_differ_when_nothing_was_changed() {
        let time_s = Vec::from_iter((0..2000).map(|frame| f64::from(frame) / 20.0));
        let mut rng = fastrand::Rng::with_seed(0);
        let mut run = || {
            let mut drift = 0.0;
            let frames = Vec::from_iter(time_s.iter().map(|_| {
                drift = drift * 0.9 + rng.f32() - 0.5;
                10.0 + drift
            }));
            Estimate::of_run(&time_s, |range| percentile_of(&frames[range], 0.5)).unwrap()
        };
        let found = (0..1000)
            .filter(|_| Difference::between([run(), run()]).unwrap().p < 0.05)
            .count();
        assert!((25..=80).contains(&found), "{found} of 1000");
    }

    #[test]
    fn about_95_in_100_intervals_hold_the_truth_when_each_frame_is_much_like_the_last() {
        let time_s: Vec<f64> = (0..18_000).map(|frame| f64::from(frame) / 90.0).collect();
        let holds = |&seed: &u64| {
            let (mut rng, mut drift) = (fastrand::Rng::with_seed(seed), 0.0);
            let frame = |_| {
                drift = drift * 0.99 + rng.f32() - 0.5;
                10.0 + drift
            };
            let frames: Vec<f32> = time_s.iter().map(frame).collect();
            let median =
                Estimate::of_run(&time_s, |range| percentile_of(&frames[range], 0.5)).unwrap();
            (median.value - 10.0).abs() <= median.margin.unwrap()
        };
        let held = (0..200).filter(holds).count();
        assert!((178..=198).contains(&held), "{held} of 200");
    }
}
