//! The rules' time, which is counted in whole ticks.

use std::ops::Add;

use serde::{Deserialize, Serialize};

/// Ticks in a second, whatever the display's rate.
pub const TICK_HZ: u32 = 90;
/// The length of a tick.
pub const TICK_S: f32 = 1.0 / TICK_HZ as f32;

/// A moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u32);

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticks(pub u32);

impl Ticks {
    /// The nearest whole number of ticks.
    pub fn from_seconds(seconds: f32) -> Self {
        Self((seconds * TICK_HZ as f32).round() as u32)
    }
}

impl Tick {
    /// The moment `seconds` later.
    pub fn after(self, seconds: f32) -> Self {
        self + Ticks::from_seconds(seconds)
    }

    /// Seconds since an earlier moment, or none if that is still to come.
    pub fn seconds_since(self, earlier: Self) -> f32 {
        self.0.saturating_sub(earlier.0) as f32 * TICK_S
    }

    /// A second before, from where what happens on this tick can be watched.
    pub fn lead_up(self) -> Self {
        Self(self.0.saturating_sub(TICK_HZ))
    }

    /// As minutes and seconds since tick zero.
    pub fn as_clock(self) -> String {
        let seconds = self.0 / TICK_HZ;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    /// Seconds since tick zero.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / f64::from(TICK_HZ)
    }
}

impl Add<Ticks> for Tick {
    type Output = Self;

    fn add(self, ticks: Ticks) -> Self {
        Self(self.0.saturating_add(ticks.0))
    }
}
