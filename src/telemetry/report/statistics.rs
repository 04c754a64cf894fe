//! Estimates with honest intervals.

use std::fmt::{self, Display};
use std::ops::Range;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::base::math::percentile;

/// A slow frame tends to follow a slow frame, so frames are not independent samples. Stretches of
/// this long or more are taken to be.
const SHORTEST_STRETCH_S: f64 = 10.0;
const STRETCHES: Range<usize> = 5..20;

/// A figure, and half the width of its 95% interval if there is enough to give one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f32,
    pub margin: Option<f32>,
}

impl Estimate {
    /// The mean of independent samples, by Student's t.
    pub fn mean_of(samples: &[f32]) -> Option<Self> {
        let count = samples.len() as f64;
        let mean = samples.iter().map(|&it| f64::from(it)).sum::<f64>() / count;
        let variance = samples
            .iter()
            .map(|&it| f64::from(it) - mean)
            .map(|gap| gap * gap)
            .sum::<f64>()
            / (count - 1.0);
        let spread = StudentsT::new(0.0, 1.0, count - 1.0).ok();
        (count > 0.0).then(|| Self {
            value: mean as f32,
            margin: spread.map(|t| (t.inverse_cdf(0.975) * (variance / count).sqrt()) as f32),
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
                margin: None
            })
        );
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
