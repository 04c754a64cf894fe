//! The adapter for rapier: the level's solids, the fixtures that move, and the things that tumble.
//!
//! Start with [`Physics`]. The character controller is in `walking.rs`.

mod bodies;
mod hull;
mod walking;

use bevy::prelude::*;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::parry::shape::Capsule;
use bevy_rapier3d::rapier::math::Pose as RapierPose;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter};

pub(super) use bodies::BodyHandle;
pub use walking::Body;

use crate::base::math::{Pose, TICK_S};
use crate::content::level::Level;
use crate::content::model::Piece;
use crate::content::tuning::BodyTuning;

/// Where a ray met a solid.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub point: Vec3,
    pub normal: Vec3,
    /// The fixture that it is part of, if it is not scenery.
    pub(super) fixture: Option<BodyHandle>,
}

/// Everything that is solid. Loose things are no part of any answer that it gives: they stop
/// neither bodies nor sight, and so can never move the player.
#[derive(Resource)]
pub struct Physics {
    world: PhysicsWorld,
    radius_m: f32,
    /// The tallest step, and a little over.
    clearance_m: f32,
    steepest_cos: f32,
}

impl Physics {
    /// With the level's scenery in it, and nothing else yet.
    pub(super) fn new(level: &Level, body: &BodyTuning) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vec3::NEG_Y * body.gravity_m_s2;
        world.integration_parameters.dt = TICK_S;
        for piece in level.scenery.pieces.iter().filter(|piece| piece.solid) {
            world.insert_collider(collider(piece), None);
        }
        // Queries see nothing until a step has filled the broad phase.
        world.step();
        Self {
            world,
            radius_m: body.radius_m,
            clearance_m: body.step_m + 0.02,
            steepest_cos: ops::cos((body.slope_deg + 0.5).to_radians()),
        }
    }

    /// The first solid on the line from one point to another.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        let (direction, length) = Dir3::new_and_length(to - from).ok()?;
        let ray = Ray::new(from, *direction);
        let (solid, hit) = self
            .world
            .cast_ray_and_get_normal(&ray, length, true, solids())?;
        Some(RayHit {
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-*direction),
            fixture: self.world.colliders[solid].parent().map(BodyHandle),
        })
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to).is_none()
    }

    /// Whether a ball of this radius could go from one point to the other.
    pub fn is_wide_open(&self, from: Vec3, to: Vec3, radius_m: f32) -> bool {
        let swept = Capsule::new(Vec3::ZERO, to - from, radius_m);
        self.world
            .intersect_shape(RapierPose::from_translation(from), &swept, solids())
            .next()
            .is_none()
    }

    /// The distance from `point` to the nearest solid, or `most` if that is less.
    pub fn clearance(&self, point: Vec3, most: f32) -> f32 {
        let nearest = self.world.project_point(point, most, true, solids());
        nearest.map_or(most, |(_, nearest)| nearest.point.distance(point).min(most))
    }
}

fn solids() -> QueryFilter<'static> {
    QueryFilter::exclude_dynamic()
}

fn collider(piece: &Piece) -> ColliderBuilder {
    ColliderBuilder::new(hull::shape_of(&piece.form)).position(to_rapier(piece.pose))
}

fn to_rapier(pose: Pose) -> RapierPose {
    RapierPose::from_parts(pose.position, pose.rotation.normalize())
}
