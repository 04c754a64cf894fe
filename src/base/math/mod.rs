//! The units and geometry that every layer shares. Metres, Y up, -Z forward; yaw grows to the left.

mod convex;
mod keyframes;
mod parabola;
mod pose;
mod time;

use bevy::math::Vec3;

pub use convex::{Convex, Face, Plane, edges};
pub use keyframes::{Curve, Keyframe, Keyframes};
pub use parabola::Parabola;
pub use pose::{Place, Pose, level, nearest_on, pitch_of, turn_between, yaw_of};
pub use time::{TICK_HZ, TICK_S, Tick, Ticks};

/// A hash of every bit of some plain data.
pub fn digest(data: &impl serde::Serialize) -> u64 {
    let mut bytes = Vec::new();
    ciborium::into_writer(data, &mut bytes).expect("a Vec takes any write");
    xxhash_rust::xxh3::xxh3_64(&bytes)
}

/// The length of the lines that join these corners.
pub fn path_length(corners: &[Vec3]) -> f32 {
    corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// The least of `values` that this share of them do not exceed. It reorders them.
pub fn percentile(values: &mut [f32], share: f64) -> Option<f32> {
    let rank = ((values.len() as f64 * share).ceil() as usize).saturating_sub(1);
    (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// A seeded, quick configuration for property tests.
#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
