//! The only way into the rules. A headset, a desk and a bot all make the same [`Input`].

pub mod bot;
mod controllers;
pub(crate) mod desktop;
mod feed;
mod latch;
mod pacer;
mod quantise;
pub(crate) mod sights;

use std::ops::{Index, IndexMut};

use bevy::prelude::*;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use controllers::Controllers;
pub use feed::Feed;
pub use quantise::quantised_mark;

use crate::history::parts::{Consent, Nickname, Seat};
use crate::math::Pose;
use crate::settings::Change;

/// Everything that affects the rules on one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub poses: Poses,
    pub controls: Controls,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
}

/// The head and hands, in the play space.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Poses {
    pub head: Pose,
    /// A hand that is not tracked is `None`.
    pub hands: Sided<Option<Hand>>,
}

impl Poses {
    /// Part of the way to `other`, which says which hands are tracked.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let hand = |side| {
            let to: Hand = other.hands[side]?;
            let from = self.hands[side].unwrap_or(to);
            Some(Hand {
                pose: from.pose.lerp(to.pose, share),
                ..to
            })
        };
        Self {
            head: self.head.lerp(other.head, share),
            hands: Sided::from_fn(hand),
        }
    }
}

impl Default for Poses {
    /// Standing in the middle of the play space.
    fn default() -> Self {
        Self {
            head: Pose::new(Vec3::Y * 1.65, Quat::IDENTITY),
            hands: Sided::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hand {
    /// At the palm, facing where the hand points, with the thumb up.
    pub pose: Pose,
    pub velocity_m_s: Vec3,
    pub spin_rad_s: Vec3,
}

impl Hand {
    /// The velocity of a point that moves with the hand: v + ω × r.
    pub fn velocity_at(self, point: Vec3) -> Vec3 {
        self.velocity_m_s + self.spin_rad_s.cross(point - self.pose.position)
    }
}

impl From<Pose> for Hand {
    fn from(pose: Pose) -> Self {
        Self { pose, ..default() }
    }
}

/// The state of the actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    /// From 0 to 1.
    pub triggers: Sided<f32>,
    pub squeezes: Sided<f32>,
    /// X is to the right and Y is forward.
    pub sticks: Sided<Vec2>,
    pub run: bool,
    pub menu: bool,
}

/// A choice made on a panel, a gunner's order, or news from the runtime.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Start the named level afresh.
    Enter(String),
    /// Stop play, as the menu button does.
    Pause,
    /// Leave the menu.
    Resume,
    /// Go back to the last checkpoint, after losing a life.
    Respawn,
    /// End each scene that is playing, and leave the menu.
    Skip,
    /// The named level has finished loading, and can be entered.
    Loaded(String),
    Set(Change),
    /// The player has asked the runtime to recentre.
    Recentre,
    /// Ticks have started again after a pause, so no button has just gone down or come up.
    Refocus,
    /// Another head and hands have the controls, and are wherever the last were.
    Handover,
    Mark,
    /// Let gunners in, restrict them, or send them away.
    Consent(Consent),
    Gunner(Seat, Order),
}

/// All that a harbour gunner can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Join(Nickname),
    Leave,
    /// At this mark in the world.
    Fire(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The sign of X on this side of the body.
    pub fn sign(self) -> f32 {
        match self {
            Self::Left => -1.0,
            Self::Right => 1.0,
        }
    }

    /// Multiplies a point on the right of the body to give its twin on this side.
    pub fn mirror(self) -> Vec3 {
        Vec3::new(self.sign(), 1.0, 1.0)
    }

    /// OpenXR's name for this hand.
    pub fn user_path(self) -> &'static str {
        match self {
            Self::Left => "/user/hand/left",
            Self::Right => "/user/hand/right",
        }
    }
}

/// One value for each hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sided<T>([T; 2]);

impl<T> Sided<T> {
    pub fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        Self(Side::BOTH.map(value))
    }

    pub fn try_from_fn<E>(mut value: impl FnMut(Side) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self([value(Side::Left)?, value(Side::Right)?]))
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Sided<U> {
        Sided(self.0.map(change))
    }
}

impl<T> Index<Side> for Sided<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for Sided<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
