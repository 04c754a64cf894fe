//! An enemy's parts.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::history::ObjectId;
use crate::math::{Place, Tick};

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
