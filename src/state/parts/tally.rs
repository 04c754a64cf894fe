//! What a player has done over a whole run, and on a night watch.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::Tick;
use crate::state::Cause;
use crate::state::settings::Difficulty;

/// What felled an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Means {
    Flare,
    Hook,
    Key,
    Grenade,
    Rivet,
    Thing,
}

impl Means {
    pub fn of(cause: &Cause) -> Option<Self> {
        match cause {
            Cause::Flare { .. } => Some(Self::Flare),
            Cause::Hook => Some(Self::Hook),
            Cause::Key => Some(Self::Key),
            Cause::Grenade { .. } => Some(Self::Grenade),
            Cause::Rivet { .. } => Some(Self::Rivet),
            Cause::Thing { .. } => Some(Self::Thing),
            Cause::Blow { .. } | Cause::Hazard { .. } | Cause::Sea => None,
        }
    }
}

/// It outlasts a level, and a level's being started again.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// The timelines of the echoes and logs that have played.
    pub found: BTreeSet<String>,
    /// The levels that have been won, and those in which an enemy has entered combat.
    pub finished: BTreeSet<String>,
    pub hunted_in: BTreeSet<String>,
    pub means: BTreeSet<Means>,
    pub shots: u32,
    pub lives_lost: u32,
    /// What the play clock has lost, by being set back.
    pub earlier: Tick,
}

/// On the game, in a level with waves.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// The waves follow from this alone, however they are fought.
    pub seed: u64,
    /// The latest to have begun, from 1.
    pub wave: u16,
    pub stage: WatchStage,
    /// The lowest difficulty at which any of it has been fought.
    pub easiest: Difficulty,
    /// What felled the latest enemies, the last one last.
    pub lately: Vec<Means>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WatchStage {
    Resting {
        since: Tick,
    },
    Fighting {
        /// The index of its goal, until that is met or missed, and the fellings so far that count towards it.
        goal: Option<(usize, u8)>,
    },
}

impl Watch {
    /// What the latest enemy's score was multiplied by.
    pub fn variety(&self) -> usize {
        BTreeSet::from_iter(&self.lately).len().max(1)
    }
}
