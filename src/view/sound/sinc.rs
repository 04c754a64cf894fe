//! Band-limited interpolation, for a delay or a rate that is no whole number of samples.

use std::f32::consts::PI;

use bevy::math::{FloatPow, ops};

pub(super) const TAPS: usize = 16;
/// The weights for no fraction are 1 at this tap, and 0 elsewhere.
const MIDDLE: f32 = 7.0;
const PHASES: usize = 512;

/// A sinc under a Hann window, at each of many fractions of a sample.
pub(super) struct Sinc(Vec<[f32; TAPS]>);

impl Default for Sinc {
    fn default() -> Self {
        let weights = |phase: usize| {
            let weights: [f32; TAPS] = std::array::from_fn(|tap| {
                let angle = (tap as f32 - MIDDLE - phase as f32 / PHASES as f32) * PI;
                let sinc = if angle == 0.0 {
                    1.0
                } else {
                    ops::sin(angle) / angle
                };
                sinc * ops::cos(angle / TAPS as f32).squared()
            });
            let sum: f32 = weights.iter().sum();
            weights.map(|it| it / sum)
        };
        Self((0..PHASES).map(weights).collect())
    }
}

impl Sinc {
    /// The whole samples in `position`, and the weights that make up the rest.
    pub fn split(&self, position: f64) -> (usize, &[f32; TAPS]) {
        let phases = (position * PHASES as f64 + 0.5) as usize;
        (phases / PHASES, &self.0[phases % PHASES])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_tone_of_up_to_14_khz_is_read_truly_between_its_samples(step_rad in 0.0..2f32, position in 0.0..3f32) {
            let sinc = Sinc::default();
            let (whole, weights) = sinc.split(position.into());
            let read: f32 = (whole..).zip(weights).map(|(index, weight)| ops::sin(index as f32 * step_rad) * weight).sum();
            prop_assert!((read - ops::sin((position + MIDDLE) * step_rad)).abs() < 0.01);
        }
    }
}
