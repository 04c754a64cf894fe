//! Ways to play the game from a test.

pub mod booth;
#[cfg(target_os = "linux")]
pub mod display;
mod enemies;
#[cfg(target_os = "linux")]
pub mod imitation;
pub mod map;
#[cfg(target_os = "linux")]
pub mod monado;
#[cfg(target_os = "linux")]
pub mod network;
pub mod participant;
#[cfg(target_os = "linux")]
mod playing;
pub mod process;
pub mod reader;
pub mod recorded;
mod scene;
pub mod tables;
mod validation;

use proptest::test_runner::{Config, RngSeed};

pub use enemies::{block, enemy};
#[cfg(target_os = "linux")]
pub use playing::{Playing, eventually};
pub use scene::{Scene, content, named_stage, shipped, stage};

/// A property test's configuration: this many cases, and the same ones every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
