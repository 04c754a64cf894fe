//! `fights.toml`: the numbers that all enemies share, and the terns'. That file explains each one.

use serde::Deserialize;

use super::{ContentError, Files};
use crate::state::settings::Difficulty;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fights {
    story: Pressure,
    normal: Pressure,
    hard: Pressure,
    pub enemies: EnemyTuning,
    pub quotas: Quotas,
    pub throwing_back: ThrowingBack,
    pub terns: TernTuning,
}

impl Fights {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        files.read("fights.toml")?.toml_of_positives()
    }

    pub fn pressure(&self, difficulty: Difficulty) -> &Pressure {
        match difficulty {
            Difficulty::Story => &self.story,
            Difficulty::Normal => &self.normal,
            Difficulty::Hard => &self.hard,
        }
    }
}

/// What one difficulty does.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pressure {
    pub attackers: usize,
    pub spacing_s: f32,
    pub toughness: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnemyTuning {
    pub lead_s: f32,
    pub alarm_s: f32,
    pub flinch_s: f32,
    pub personal_space_m: f32,
    pub storey_m: f32,
    pub thrown_share: f32,
    pub flock_share: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quotas {
    pub paths: usize,
    pub searches: usize,
    #[serde(default = "every_mind")]
    pub distant_minds: usize,
    #[serde(default)]
    pub distant_m: f32,
}

fn every_mind() -> usize {
    usize::MAX
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThrowingBack {
    pub catch_m: f32,
    pub least_m_s: f32,
    pub assist_deg: f32,
    pub furthest_m: f32,
    pub flight_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TernTuning {
    pub startle_m: f32,
    pub shuttered_startle_m: f32,
    pub hearing_m: f32,
    pub alarm_m: f32,
    pub alarm_s: f32,
    pub rise_m: f32,
    pub furthest_m: f32,
    pub speed_m_s: f32,
    pub wheel_m: f32,
    pub aloft_s: f32,
    pub return_m: f32,
}
