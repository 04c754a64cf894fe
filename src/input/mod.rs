//! The only way into the rules. A headset, desktop mode and a bot all make the same [`Input`].
//!
//! Start with [`Input`], and then [`Feed`], which turns a driver's samples into one input for each tick.
//! The drivers themselves are in `xr` and `desktop`.

mod controllers;
mod feed;
mod gestures;
mod gunner_aim;
mod latch;
mod pacer;
mod quantise;
mod simulated;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use controllers::{ActiveControllers, BareHands};
pub use feed::Feed;
pub use gestures::{BareHand, GestureReader};
pub use gunner_aim::GunnerAim;
pub use quantise::quantised_mark;
pub use simulated::{BodyPart, SimulatedDevices};

use crate::base::{Curls, Poses, Sided};
use crate::state::parts::{Consent, Nickname, Seat};
use crate::state::settings::Change;

/// Everything that affects the rules on one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub poses: Poses,
    pub controls: Controls,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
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
    /// From touch sensors or hand tracking. With none, the fingers follow the buttons.
    #[serde(skip_serializing_if = "are_unknown")]
    pub curls: Sided<Option<Curls>>,
}

fn are_unknown(curls: &Sided<Option<Curls>>) -> bool {
    *curls == default()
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
    Gunner(Seat, GunnerOrder),
}

/// All that a harbour gunner can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GunnerOrder {
    Join(Nickname),
    Leave,
    /// At this mark in the world.
    Fire(Vec3),
}
