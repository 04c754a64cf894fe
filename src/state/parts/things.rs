//! What only some things have.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::TriggerEffect;
use crate::base::math::Tick;
use crate::state::ObjectId;

/// On a thing that the level hangs up or leans on a wall.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Peg {
    /// It stays where it is until it is touched.
    Hung,
    Off,
}

/// What is written on a thing.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inscription(pub String);

/// On a thing that is a pickup or a key.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    /// The trigger that put it out.
    pub trigger: ObjectId,
    pub effect: TriggerEffect,
    /// When a hand that has a use for it will have put it away.
    pub used_at: Option<Tick>,
}

/// On a thing that has been mislaid, and put back where it began.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Beacon {
    /// Until a hand takes it.
    Lit,
    Out,
}
