//! The harbour gunners, their shells, and what their foam does.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::{Parabola, Tick};
use crate::state::ObjectId;

const LONGEST_NAME_CHARS: usize = 12;

/// What the player has agreed to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    #[default]
    NoGunners,
    EnemiesOnly,
    Anyone,
}

/// Where a gunner's commands come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    First,
    Second,
    Third,
    Fourth,
    /// The window of the player's own PC.
    Window,
    Bot,
}

impl Seat {
    pub const REMOTE: [Self; 4] = [Self::First, Self::Second, Self::Third, Self::Fourth];

    /// The gunner's name in events.
    pub fn id(self) -> ObjectId {
        ObjectId::numbered("gunner", self as u32 + 1)
    }
}

/// What a gunner is called. It is short, and can be printed anywhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Nickname(String);

impl Nickname {
    /// As much of `text` as a name can hold.
    pub fn made_of(text: &str) -> Self {
        let is_plain = |it: &char| it.is_alphanumeric() || " -_.'".contains(*it);
        let name: String = text
            .trim()
            .chars()
            .filter(is_plain)
            .take(LONGEST_NAME_CHARS)
            .collect();
        Self(if name.is_empty() {
            "Gunner".into()
        } else {
            name
        })
    }
}

impl TryFrom<String> for Nickname {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Some(Self::made_of(&text)).filter(|name| name.0.trim() == text.trim()).ok_or_else(|| {
            format!("a name has 1 to {LONGEST_NAME_CHARS} letters, digits, spaces and marks among - _ . '")
        })
    }
}

impl Display for Nickname {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}

/// It outlasts a level.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harbour {
    pub consent: Consent,
    /// One who has left is kept, so that coming back neither loses a score nor skips a reload.
    pub gunners: BTreeMap<Seat, Gunner>,
}

impl Harbour {
    /// The gunner in that seat now.
    pub fn seated(&self, seat: Seat) -> Option<&Gunner> {
        self.gunners.get(&seat).filter(|it| it.is_present)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gunner {
    pub name: Nickname,
    pub is_present: bool,
    pub ready_at: Tick,
    /// How often their foam has slowed an enemy, and how often the player.
    pub for_keeper: u16,
    pub for_automata: u16,
}

/// A shell in flight.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shell {
    pub seat: Seat,
    pub arc: Parabola,
    pub fired_at: Tick,
    /// Where and when it will burst, unless a door swings into its way.
    pub lands: Vec3,
    pub lands_at: Tick,
    pub radius_m: f32,
}

/// A body that foam has touched.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slowed {
    pub speed_factor: f32,
    pub until: Tick,
}

impl Slowed {
    /// The share of its speed that a body has.
    pub fn pace(slowed: Option<&Self>, now: Tick) -> f32 {
        slowed
            .filter(|it| now < it.until)
            .map_or(1.0, |it| it.speed_factor)
    }
}
