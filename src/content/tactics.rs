//! `tactics.toml`: the numbers for parries and enemies' weaknesses. That file explains each one.

use serde::Deserialize;

use super::{ContentError, Files};
use crate::state::settings::Difficulty;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tactics {
    story: Leniency,
    normal: Leniency,
    hard: Leniency,
    pub blocked_share: f32,
    pub foiled: u8,
    pub counter_factor: f32,
    pub batting: Batting,
    pub dazzling: Dazzling,
    pub stripping: Stripping,
    pub stealth: Stealth,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stealth {
    pub dark: f32,
    pub bright: f32,
    pub glimpse_share: f32,
    pub quiet_hop_m: f32,
    pub footfall_share: f32,
    pub muffled_share: f32,
    pub wading_loudness: f32,
    pub call_share: f32,
    pub hiding_places: usize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stripping {
    pub key_m: f32,
    pub pointed_key_m: f32,
    pub plate_m: f32,
    pub plate_stagger_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dazzling {
    pub range_m: f32,
    pub cone_deg: f32,
    pub wary_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Batting {
    pub least_m_s: f32,
    pub reach_m: f32,
    pub return_m_s: f32,
}

/// What one difficulty forgives.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leniency {
    pub parry_s: f32,
    pub harm: f32,
    pub unanswered: f32,
}

impl Tactics {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        files.read("tactics.toml")?.toml_of_positives()
    }

    pub fn leniency(&self, difficulty: Difficulty) -> &Leniency {
        match difficulty {
            Difficulty::Story => &self.story,
            Difficulty::Normal => &self.normal,
            Difficulty::Hard => &self.hard,
        }
    }
}
