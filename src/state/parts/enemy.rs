//! An enemy's parts.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Condition;
use crate::base::math::{Place, Tick};
use crate::state::ObjectId;

/// What the level says of an enemy.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    pub archetype: String,
    /// Where it starts, and stands guard if it has no patrol.
    pub post: Place,
    pub patrol: Vec<Vec3>,
    /// The encounter in whose pool it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encounter: Option<ObjectId>,
    /// While there are any of these, it is dormant and waits for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wakes: Vec<Condition>,
}

/// Whether an enemy has come into the level. One with no such part has.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Reserve,
    /// Its encounter has begun, and it waits its turn and an entrance that is out of view.
    Called,
    Present,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EnemyPosture {
    #[default]
    Upright,
    Crouched,
    /// Crouched, and busy.
    Reloading,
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

/// What an enemy knows, and where it is in its trees.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AiState {
    /// One number for each node of its trees.
    pub nodes: Vec<u32>,
    /// The top node of the tree that it is running.
    pub tree: usize,
    /// Where it last saw or heard something, and when.
    pub lead: Option<Vec3>,
    pub lead_at: Tick,
    /// Where it has looked since then, and found nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub searched: Vec<Vec3>,
    /// Until this moment it knows where the player is.
    pub tracking_until: Tick,
    /// And until this one it is in combat.
    pub hunting_until: Tick,
    /// Until this moment the lantern does not dazzle it.
    pub wary_until: Tick,
    pub waypoint: usize,
    /// The index of the level's point of cover that it has claimed.
    pub cover: Option<usize>,
    /// Where it is fleeing to.
    pub refuge: Option<Vec3>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stall: Option<Stalemate>,
    /// When its latest search for either was made, and whether that found one.
    pub search: Option<(Tick, bool)>,
}

impl AiState {
    /// How fresh its lead is, from 1 down to 0 when it is `lead_s` old.
    pub fn certainty(&self, now: Tick, lead_s: f32) -> f32 {
        let left = 1.0 - now.seconds_since(self.lead_at) / lead_s;
        self.lead.map_or(0.0, |_| left.max(0.0))
    }
}

/// An enemy's path.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NavPath {
    pub goal: Option<Vec3>,
    /// The corners still to pass, the next one last.
    pub corners: Vec<Vec3>,
    pub replan_at: Tick,
    /// A bit for each door that was open when the path was found.
    pub open_doors: u64,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attack {
    pub blow: Option<ActiveAttack>,
    pub ready_at: Tick,
    /// When its latest wind-up began.
    pub announced_at: Option<Tick>,
    /// Until this moment it does nothing, after a hit or a parry.
    pub reels_until: Tick,
    /// Until this moment, the next hit on it is a counter.
    pub open_until: Tick,
    /// How many of its attacks have been parried, blocked or interrupted, since it last answered that.
    pub foiled: u8,
    /// The ticks of reloading that its gun still needs.
    pub reload_left: u32,
}

/// An attack that has been announced: a wind-up, a swing and a recovery.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveAttack {
    pub id: ObjectId,
    /// Which of the archetype's attacks it is.
    #[serde(default)]
    pub weapon: usize,
    #[serde(default)]
    pub aim: Vec3,
    #[serde(default)]
    pub began_at: Tick,
    pub swings_at: Tick,
    /// Halfway through the swing.
    pub lands_at: Tick,
    pub ends_at: Tick,
    #[serde(default)]
    pub recovers_at: Tick,
    /// When the hook came into its way, if it is there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guarded_since: Option<Tick>,
}

/// An enemy in a fight that is not attacking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stalemate {
    Standing { at: Vec3, since: Tick },
    Sidestepping { to: Vec3, until: Tick },
}

/// An enemy that has lost its key or its plate. A part with no field would be stored as a part that is missing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stripped {
    pub since: Tick,
}

/// A fallen enemy that another has seen, and which alarms nobody again.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discovered {
    pub since: Tick,
}

/// What hits have done to an enemy's body.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Battered {
    /// How many of its parts have come off.
    pub shed: usize,
    /// Where each of the first few hits met it, and which way that was going, in its own space.
    pub dents: Vec<[Vec3; 2]>,
}
