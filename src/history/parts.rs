//! The parts that objects are made of. They are components in the rules' world, copies in the
//! view's, and fields of a recording, so a change here must leave old recordings readable.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::ObjectId;
use crate::input::Sided;
use crate::math::{Place, Tick};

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
    pub checkpoint: Place,
}

/// Ticks of play in this level. Every timer in a part is a moment on this clock.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    pub now: Tick,
}

/// The source of random numbers and of new ids.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance {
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

    pub fn is_alive(self) -> bool {
        self.points > 0
    }
}

/// The play space's origin in the world. The player's [`Place`] is the body's feet.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, Serialize, Deserialize)]
pub struct Rig(pub Place);

/// The buttons that were down on the last tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buttons {
    pub triggers: Sided<bool>,
    pub menu: bool,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Footing {
    /// Put down at a start or checkpoint. The play space has yet to be brought under the head.
    Arriving,
    Grounded,
    Falling {
        speed_m_s: f32,
    },
}

/// What the main hand's stick has been doing since it left the centre.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    #[default]
    Centred,
    Aiming,
    Turning,
    /// Called off. Nothing happens until the stick is centred.
    Spent,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pistol {
    pub flares: u8,
    pub ready_at: Tick,
}

/// A flare in flight.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flare {
    pub velocity: Vec3,
    pub fired_from: Vec3,
    pub burns_out_at: Tick,
}

/// What the level says of an enemy.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    pub archetype: String,
    /// Where it starts, and stands guard if it has no patrol.
    pub post: Place,
    pub patrol: Vec<Vec3>,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awareness {
    #[default]
    Calm,
    /// It has a lead.
    Alert,
    /// It sees the player, or did a moment ago.
    Combat,
}

/// What an enemy knows, and where it is in its tree.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    /// One number for each node of the tree. Zero means that the node is not running.
    pub nodes: Vec<u32>,
    /// Where it last saw or heard something.
    pub lead: Option<Vec3>,
    /// Until this moment it knows where the player is.
    pub tracking_until: Tick,
    pub waypoint: usize,
}

/// An enemy's path.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub goal: Option<Vec3>,
    /// The corners still to pass, the next one last.
    pub corners: Vec<Vec3>,
    pub replan_at: Tick,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    pub blow: Option<Blow>,
    pub ready_at: Tick,
}

/// An attack that has been announced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub id: ObjectId,
    pub swings_at: Tick,
    pub lands_at: Tick,
    pub ends_at: Tick,
}

/// What a trigger does to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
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

/// A box that acts when the player is in it. Its [`Place`] is the middle of its base.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    pub effect: Effect,
    pub size: Vec3,
    pub prefab: Option<String>,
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
