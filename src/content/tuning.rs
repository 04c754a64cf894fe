//! `tuning.toml`: the numbers that shape play. That file explains each one.

use serde::Deserialize;

use super::{ContentError, Files};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub game: GameTuning,
    pub body: BodyTuning,
    pub sticks: StickTuning,
    pub teleport: TeleportTuning,
    pub pistol: PistolTuning,
    pub comfort: ComfortTuning,
}

impl Tuning {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        files.read("tuning.toml")?.toml_of_positives()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameTuning {
    pub first_level: String,
    pub practice_level: String,
    pub lives: u8,
    pub health: u16,
    pub objective_score: u16,
    pub hazard_interval_s: f32,
    pub panel_guard_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyTuning {
    pub height_m: f32,
    pub radius_m: f32,
    pub step_m: f32,
    pub slope_deg: f32,
    pub gravity_m_s2: f32,
    pub walk_m_s: f32,
    pub turn_deg_s: f32,
    pub lean_m: f32,
    pub floor_follow_m_s: f32,
    pub wading_depth_m: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StickTuning {
    pub dead_zone: f32,
    pub engage: f32,
    pub release: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeleportTuning {
    pub range_m: f32,
    pub arc_m_s: f32,
    pub rise_m: f32,
    pub drop_m: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PistolTuning {
    pub flares: u8,
    pub capacity: u8,
    pub damage: u16,
    pub interval_s: f32,
    pub flare_m_s: f32,
    pub flare_drop_m_s2: f32,
    pub flare_radius_m: f32,
    pub burn_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComfortTuning {
    pub blink_s: f32,
    pub arrival_fade_s: f32,
    pub wall_fade_from_m: f32,
    pub wall_fade_full_m: f32,
    pub vignette_full_m_s: f32,
    pub vignette_full_deg_s: f32,
    pub vignette_open_s: f32,
    pub vignette_clear_deg: f32,
}
