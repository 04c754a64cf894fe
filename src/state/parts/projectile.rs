//! The projectiles of enemies: rivets and grenades.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::{Parabola, Tick};
use crate::state::ObjectId;

/// The right to hurt the player, which only an announced attack can give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DamagePermit {
    pub attack: ObjectId,
    pub actor: ObjectId,
    pub announced_at: Tick,
    pub damage: u16,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rivet {
    #[serde(rename = "warrant")]
    pub permit: DamagePermit,
    pub velocity: Vec3,
    pub radius_m: f32,
    pub spent_at: Tick,
    /// What it would do to an enemy, if it is one that can be batted back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub returned_damage: Option<u16>,
    #[serde(default)]
    pub is_returned: bool,
    /// What it looks like, if not a rivet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefab: Option<String>,
}

/// It is also a [`Thing`](super::Thing), so that hands can take it.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grenade {
    #[serde(rename = "warrant")]
    pub permit: DamagePermit,
    /// The middle of the floor that its blast will cover.
    pub mark: Vec3,
    pub blast_m: f32,
    pub bursts_at: Tick,
    /// The lob that it is following, and when that began. With none, it is held or it tumbles.
    pub flight: Option<(Parabola, Tick)>,
    /// Whether the player has had it. Only then can it hurt enemies.
    pub is_caught: bool,
    pub caught_fuse_s: f32,
    pub returned_damage: u16,
}
