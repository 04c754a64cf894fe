//! The parts that objects are made of. They are components in the rules' world, copies in the
//! view's, and fields of a recording, so a change here must leave old recordings readable.

mod enemy;
mod hand_tools;
mod hands;
mod harbour;
mod player;
mod projectile;
mod story;
mod tally;
mod tern;
mod things;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use enemy::*;
pub use hand_tools::*;
pub use hands::*;
pub use harbour::*;
pub use player::*;
pub use projectile::*;
pub use story::*;
pub use tally::*;
pub use tern::*;
pub use things::*;

use crate::base::math::{Place, Tick};

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The title menu, or paused. The clock is stopped.
    Menu,
    Play,
    /// The player has lost a life, and has not yet chosen to go on.
    Down,
    Win,
    Lose,
}

impl Phase {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Win | Self::Lose)
    }
}

/// Phase, score, lives and progress.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub phase: Phase,
    /// The play clock when the phase began.
    pub since: Tick,
    pub score: u32,
    /// Counting the one being lived.
    pub lives: u8,
    /// How many of the level's objectives are done.
    pub objectives_done: usize,
    /// The play clock when the latest was.
    pub progressed_at: Tick,
    pub checkpoint: Place,
    /// What took the latest life.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defeat: Option<super::Cause>,
}

impl Game {
    pub(super) fn carry_over(&self, next: &mut Self) {
        next.score = self.score;
    }

    /// Whether it is in the menu with no time on the play clock, as at the title.
    pub fn is_at_title(&self) -> bool {
        self.phase == Phase::Menu && self.since == Tick(0)
    }
}

/// Ticks of play, which run on from level to level. Every timer in a part is a moment on this clock.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    pub now: Tick,
}

/// The source of random numbers and of new ids.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rng {
    pub seed: u64,
    pub serial: u32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub points: u16,
    pub full: u16,
}

impl Health {
    pub fn full(points: u16) -> Self {
        Self {
            points,
            full: points,
        }
    }

    /// From 0 to 1.
    pub fn share(self) -> f32 {
        f32::from(self.points) / f32::from(self.full)
    }

    pub fn is_alive(self) -> bool {
        self.points > 0
    }
}

/// What a trigger does to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TriggerEffect {
    /// Nothing. It marks a place for an objective.
    Zone,
    Checkpoint,
    /// A pickup that only an objective cares about.
    Item,
    Flares(u8),
    Health(u16),
    /// A hazard, which does this much damage over and over.
    Hurt(u16),
}

impl TriggerEffect {
    pub fn is_pickup(self) -> bool {
        matches!(self, Self::Item | Self::Flares(_) | Self::Health(_))
    }
}

/// A box that acts when the player is in it. Its [`Place`] is the middle of its base.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    pub effect: TriggerEffect,
    pub size: Vec3,
    pub prefab: Option<String>,
    /// The kind of thing that a pickup is, if it is taken by hand and not by walking over it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thing: Option<String>,
    /// How long a pickup takes to come back, if it does.
    pub restock_s: Option<f32>,
}

impl Trigger {
    /// Generous, so that a teleport need not be exact.
    pub const PICKUP_SIZE: Vec3 = Vec3::new(2.0, 1.5, 2.0);
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TriggerState {
    #[default]
    Ready,
    /// A zone with the player in it.
    Occupied,
    Resting {
        until: Tick,
    },
    Spent,
}
