//! What has come to pass, and the scenes that wait on it.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::Tick;
use crate::state::ObjectId;

/// Everything that a [`Condition`] can ask about.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Story {
    /// Raised by signals. They outlast the level.
    pub flags: BTreeSet<String>,
    /// Of the objects that some condition names, those that are now set off, worked, held, fallen,
    /// filled or ended.
    pub facts: BTreeSet<ObjectId>,
    /// Whether any enemy is in combat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_alarmed: bool,
}

impl Story {
    pub(in crate::state) fn carry_over(&self, next: &mut Self) {
        next.flags.clone_from(&self.flags);
    }

    pub fn holds(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.meets(condition))
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        let is_so = match &condition.subject {
            Subject::Alarm => self.is_alarmed,
            Subject::Flag(flag) => self.flags.contains(flag),
            Subject::Objects(ids) => ids.iter().all(|id| self.facts.contains(id)),
        };
        is_so != condition.is_negated
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub subject: Subject,
    pub is_negated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Alarm,
    Flag(String),
    /// One object, or all of an encounter's enemies.
    Objects(Vec<ObjectId>),
}

impl Condition {
    pub fn of(ids: Vec<ObjectId>) -> Self {
        Self {
            subject: Subject::Objects(ids),
            is_negated: false,
        }
    }

    pub fn objects(&self) -> &[ObjectId] {
        match &self.subject {
            Subject::Alarm | Subject::Flag(_) => &[],
            Subject::Objects(ids) => ids,
        }
    }
}

/// A timeline, cast and waiting for its moment.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutscene {
    pub timeline: String,
    /// The object that plays each role. None is ever the player.
    pub cast: BTreeMap<String, ObjectId>,
    pub when: Vec<Condition>,
    /// Once it is due, it waits up to so many seconds for the player to look at this point.
    pub look_at: Option<(Vec3, f32)>,
    pub kind: CutsceneKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CutsceneKind {
    Once,
    /// It is due only while its conditions hold and the lantern is open.
    Echo,
    /// It plays each time that its conditions come to hold.
    Again,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CutsceneState {
    Waiting,
    Due { since: Tick },
    Playing { since: Tick },
    Ended { began: Tick },
}

impl CutsceneState {
    pub fn is_playing(self) -> bool {
        matches!(self, Self::Playing { .. })
    }
}

/// A place that takes one thing of a kind.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Socket {
    pub takes: String,
    pub is_filled: bool,
}

/// On the game, in a level whose sea moves.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tide {
    pub sea_m: f32,
    /// The index of the last of the level's turns whose conditions have held.
    pub turn: Option<usize>,
}
