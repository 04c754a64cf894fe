//! `handling.toml`: the numbers for hands and things. That file explains each one.

use serde::Deserialize;

use super::{ContentError, Files};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handling {
    pub arm: ArmTuning,
    pub weight: WeightTuning,
    pub blows: BlowTuning,
    pub snag: SnagTuning,
    pub things: ThingTuning,
}

impl Handling {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        files.read("handling.toml")?.toml_of_positives()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArmTuning {
    pub mass_kg: f32,
    pub force_n: f32,
    pub torque_n_m: f32,
    pub fastest_m_s: f32,
    pub fastest_rad_s: f32,
    pub ghost_m: f32,
    pub free_m: f32,
    pub throw_j: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeightTuning {
    pub light_kg: f32,
    pub sag_m_per_kg: f32,
    pub droop_deg_per_n_m: f32,
    pub two_hands: f32,
    pub pull_kg: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlowTuning {
    pub least_m_s: f32,
    pub damage_per_kg_m_s: f32,
    pub most_damage: f32,
    pub stagger_kg_m_s: f32,
    pub flare_kg_m_s: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SnagTuning {
    pub catch_m: f32,
    pub press_m: f32,
    pub force_n: f32,
    pub slip_m: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThingTuning {
    pub knock_m_s: f32,
    pub noise_m_s: f32,
    pub mislaid_s: f32,
    pub use_s: f32,
    pub key_deg: f32,
    pub most_debris: u8,
}
