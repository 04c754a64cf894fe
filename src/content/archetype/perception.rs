//! What an enemy sees and hears, and which cover it looks for.

use bevy::prelude::*;
use serde::Deserialize;

use crate::base::math::{Place, turn_between, yaw_of};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perception {
    pub eye_height_m: f32,
    pub sight_m: f32,
    shuttered_sight_m: Option<f32>,
    pub cone_deg: f32,
    pub hearing_m: f32,
    pub memory_s: f32,
    /// How long it stays in combat once it no longer knows where the player is.
    #[serde(default)]
    pub hunt_s: f32,
    /// With this, a lantern that opens in its face stops it for so long.
    pub(super) dazzled_s: Option<f32>,
}

impl Perception {
    pub fn eye(&self, place: Place) -> Vec3 {
        place.position + Vec3::Y * self.eye_height_m
    }

    /// Whether a point is in its cone of sight.
    pub fn faces(&self, place: Place, point: Vec3) -> bool {
        self.outside_cone_rad(place, point) <= 0.0
    }

    /// How far it would have to turn to have a point in that cone.
    pub fn outside_cone_rad(&self, place: Place, point: Vec3) -> f32 {
        turn_between(place.yaw_rad, yaw_of(point - place.position)).abs()
            - self.cone_deg.to_radians() / 2.0
    }

    pub fn shuttered_sight_m(&self) -> f32 {
        self.shuttered_sight_m.unwrap_or(self.sight_m / 2.0)
    }
}

/// Which cover will do.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CoverSense {
    /// From the enemy.
    pub search_m: f32,
    pub reinforcement_search_m: f32,
    /// From the player.
    pub nearest_m: f32,
    pub furthest_m: f32,
}

impl Default for CoverSense {
    fn default() -> Self {
        Self {
            search_m: 8.0,
            reinforcement_search_m: 25.0,
            nearest_m: 3.0,
            furthest_m: 15.0,
        }
    }
}
