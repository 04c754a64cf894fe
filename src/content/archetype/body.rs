//! An enemy's size, speeds and armour.

use bevy::prelude::*;
use serde::Deserialize;

use crate::state::parts::EnemyPosture;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnemyBody {
    pub health: u16,
    pub height_m: f32,
    pub radius_m: f32,
    /// How much lower it is in a crouch, behind cover or under a lintel.
    #[serde(default)]
    pub crouch_m: f32,
    /// Its radius when it draws itself in to pass a doorway.
    squeezed_radius_m: Option<f32>,
    pub patrol_m_s: f32,
    pub search_m_s: f32,
    pub chase_m_s: f32,
    pub turn_deg_s: f32,
    /// The share of a hit that its armour stops.
    #[serde(default)]
    pub armour: f32,
    #[serde(default)]
    pub flinches: Flinches,
}

impl EnemyBody {
    pub fn height_in(&self, bearing: EnemyPosture) -> f32 {
        match bearing {
            EnemyPosture::Upright => self.height_m,
            EnemyPosture::Crouched | EnemyPosture::Reloading => self.height_m - self.crouch_m,
        }
    }

    /// The radius and the height of the least opening that it can pass.
    pub fn passage_m(&self) -> (f32, f32) {
        let radius_m = self.squeezed_radius_m.unwrap_or(self.radius_m);
        (radius_m, self.height_in(EnemyPosture::Crouched))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flinches {
    #[default]
    Always,
    /// Only at a hit that its armour does not meet.
    WhenPierced,
    Never,
}

/// A place on the body that no armour covers. It can be hit only from its own side.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeakPoint {
    pub at: Vec3,
    pub radius_m: f32,
    /// What a hit there is multiplied by.
    pub factor: f32,
}
