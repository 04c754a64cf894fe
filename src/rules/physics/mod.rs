//! The adapter for rapier: the level's solids, the fixtures that move, the things that tumble, and the hands.
//!
//! Start with [`Physics`]. The character controller is in `walking.rs`.

mod bodies;
mod contacts;
mod hands;
mod hull;
mod layers;
mod ragdoll;
mod walking;

use bevy::prelude::*;
use bevy_rapier3d::parry::query::Ray;
use bevy_rapier3d::parry::shape::Capsule;
use bevy_rapier3d::rapier::math::Pose as RapierPose;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, Group, PhysicsWorld, QueryFilter};

pub(super) use bodies::{BodyHandle, BodyMotion};
pub(super) use contacts::{Contact, Touched};
pub(super) use hands::HandShape;
pub use ragdoll::{Ragdoll, RagdollBone};
pub use walking::Body;

use crate::base::Sided;
use crate::base::math::{Convex, Pose, TICK_S};
use crate::content::level::Level;

use crate::content::tuning::BodyTuning;

/// How far things may sink into each other. A sheet of paper is not much thicker.
const ALLOWED_OVERLAP_M: f32 = 0.001;
/// Of two frictions the lesser counts, so with this it is always the thing's own.
const ROUGHEST: f32 = 2.0;

/// Where a ray met a solid.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub point: Vec3,
    pub normal: Vec3,
    /// The fixture that it is part of, if it is not scenery.
    pub(super) fixture: Option<BodyHandle>,
    /// Or else the index of its piece, among the scenery's.
    pub piece: Option<usize>,
}

/// Everything that is solid. Loose things are no part of any answer that it gives: they stop
/// neither bodies nor sight, and so can never move the player.
#[derive(Resource)]
pub struct Physics {
    world: PhysicsWorld,
    /// The height of the sea now, with any tide.
    pub sea_m: f32,
    hands: Sided<Option<hands::HandBody>>,
    /// The fixtures that moved in the last step and have not yet been moved again, and those that will move in the next.
    moving: Vec<BodyHandle>,
    moved: Vec<BodyHandle>,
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
        world.integration_parameters.normalized_allowed_linear_error = ALLOWED_OVERLAP_M;
        for (piece, number) in level
            .scenery
            .pieces
            .iter()
            .zip(1..)
            .filter(|(piece, _)| piece.solid)
        {
            world.insert_collider(
                collider(&piece.form, piece.pose)
                    .user_data(number)
                    .collision_groups(layers::on(layers::SCENERY, Group::ALL)),
                None,
            );
        }
        // Queries see nothing until a step has filled the broad phase.
        world.step();
        Self {
            world,
            sea_m: level.sea_m,
            hands: default(),
            moving: Vec::new(),
            moved: Vec::new(),
            radius_m: body.radius_m,
            clearance_m: body.step_m + 0.02,
            steepest_cos: ops::cos((body.slope_deg + 0.5).to_radians()),
        }
    }

    /// The first solid on the line from one point to another.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        self.ray_among(layers::only(layers::SOLIDS), from, to)
    }

    fn ray_among(&self, filter: QueryFilter, from: Vec3, to: Vec3) -> Option<RayHit> {
        let (direction, length) = Dir3::new_and_length(to - from).ok()?;
        let ray = Ray::new(from, *direction);
        let (solid, hit) = self
            .world
            .cast_ray_and_get_normal(&ray, length, true, filter)?;
        Some(RayHit {
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-*direction),
            fixture: self.world.colliders[solid].parent().map(BodyHandle),
            piece: (self.world.colliders[solid].user_data as usize).checked_sub(1),
        })
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to).is_none()
    }

    /// Whether the line from one point to another goes into a solid. One that starts inside a solid is let out.
    pub(super) fn is_wall_between(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to).is_some_and(|hit| hit.point != from)
    }

    /// Whether a ball of this radius could go from one point to the other.
    pub fn is_wide_open(&self, from: Vec3, to: Vec3, radius_m: f32) -> bool {
        let swept = Capsule::new(Vec3::ZERO, to - from, radius_m);
        self.world
            .intersect_shape(RapierPose::from_translation(from), &swept, obstacles())
            .next()
            .is_none()
    }

    /// The distance from `point` to the nearest solid, or `most` if that is less.
    pub fn clearance(&self, point: Vec3, most: f32) -> f32 {
        let nearest = self.world.project_point(point, most, true, obstacles());
        nearest.map_or(most, |(_, nearest)| nearest.point.distance(point).min(most))
    }
}

/// What stops a body or a head.
fn obstacles() -> QueryFilter<'static> {
    layers::only(layers::SCENERY)
}

fn collider(form: &Convex, pose: Pose) -> ColliderBuilder {
    ColliderBuilder::new(hull::shape_of(form))
        .friction(ROUGHEST)
        .position(to_rapier(pose))
}

fn to_rapier(pose: Pose) -> RapierPose {
    RapierPose::from_parts(pose.position, pose.rotation.normalize())
}
