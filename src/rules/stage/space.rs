//! The adapter for rapier: rays, and how an upright body moves among the level's solids.
//!
//! The body is a cylinder that floats one step above the feet, and a ray finds the floor under its
//! middle. So anything lower than a step is floor, and anything higher is a wall.

use bevy::prelude::*;
use bevy_rapier3d::parry::query::{Ray, ShapeCastOptions};
use bevy_rapier3d::parry::shape::{Cylinder, SharedShape};
use bevy_rapier3d::rapier::math::Pose as RapierPose;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter};

use crate::content::level::Level;
use crate::content::tuning::BodyTuning;
use crate::math::level;

/// The gap that the body keeps from everything, so that no cast starts in contact.
const SKIN_M: f32 = 0.01;
/// Enough to slide along one wall into another.
const SLIDES: usize = 3;

/// Where a ray met a solid.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
}

/// The level's solid shapes.
pub struct Space {
    world: PhysicsWorld,
    body: Cylinder,
    /// The tallest step, and a little over.
    clearance_m: f32,
    steepest_cos: f32,
}

impl Space {
    pub(super) fn new(level: &Level, body: &BodyTuning) -> Self {
        let mut world = PhysicsWorld::new();
        for piece in level.scenery.pieces.iter().filter(|piece| piece.solid) {
            let collider = ColliderBuilder::new(SharedShape::new(piece.form.hull().clone()));
            let pose = RapierPose::from_parts(piece.pose.position, piece.pose.rotation);
            world.insert_collider(collider.position(pose), None);
        }
        // Queries see nothing until a step has filled the broad phase.
        world.step();
        let clearance_m = body.step_m + 2.0 * SKIN_M;
        let half_height = (body.height_m - clearance_m).max(SKIN_M) / 2.0;
        Self {
            world,
            body: Cylinder::new(half_height, body.radius_m),
            clearance_m,
            steepest_cos: (body.slope_deg + 0.5).to_radians().cos(),
        }
    }

    /// The first solid on the line from one point to another.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let (direction, length) = Dir3::new_and_length(to - from).ok()?;
        let ray = Ray::new(from, *direction);
        let filter = QueryFilter::new();
        let (_, hit) = self
            .world
            .cast_ray_and_get_normal(&ray, length, true, filter)?;
        Some(Hit {
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-*direction),
        })
    }

    /// Whether nothing solid lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.ray(from, to).is_none()
    }

    /// The distance from `point` to the nearest solid, or `most` if that is less.
    pub fn clearance(&self, point: Vec3, most: f32) -> f32 {
        let nearest = self
            .world
            .project_point(point, most, true, QueryFilter::new());
        nearest.map_or(most, |(_, nearest)| nearest.point.distance(point).min(most))
    }

    /// Whether a surface is flat enough to walk up.
    pub fn is_walkable(&self, surface: Hit) -> bool {
        surface.normal.y >= self.steepest_cos
    }

    /// The floor within one step above or below `feet`.
    pub fn floor(&self, feet: Vec3) -> Option<Hit> {
        let step = Vec3::Y * self.clearance_m;
        self.ray(feet + step, feet - step)
    }

    /// Whether a body standing at `feet` touches nothing.
    pub fn fits(&self, feet: Vec3) -> bool {
        let filter = QueryFilter::new();
        let mut touched = self
            .world
            .intersect_shape(self.body_at(feet), &self.body, filter);
        touched.next().is_none()
    }

    /// Where the feet of a body put down at `near` would be, if it could stand there.
    pub fn standing_place(&self, near: Vec3) -> Option<Vec3> {
        let floor = self.floor(near).filter(|&floor| self.is_walkable(floor))?;
        self.fits(floor.point).then_some(floor.point)
    }

    /// Where the feet end up after trying to walk by `stride`: along walls, and up steps and slopes.
    pub fn walk(&self, feet: Vec3, stride: Vec3) -> Vec3 {
        let ahead = self.slide(feet, level(stride), level);
        self.step_to(feet, ahead).unwrap_or_else(|slope| {
            let along = level(ahead - feet).reject_from_normalized(slope);
            let aside = self.slide(feet, along, level);
            self.step_to(feet, aside).unwrap_or(feet)
        })
    }

    /// Where the feet end up after dropping by `drop_m`, and whether they have landed.
    pub fn fall(&self, feet: Vec3, drop_m: f32) -> (Vec3, bool) {
        let top = feet + Vec3::Y * self.clearance_m;
        let floor = self.ray(top, feet - Vec3::Y * drop_m);
        let drop_m = floor.map_or(drop_m, |floor| feet.y - floor.point.y);
        let fallen = self.slide(feet, Vec3::NEG_Y * drop_m, |normal| normal);
        let is_wedged = feet.y - fallen.y < drop_m * 0.05;
        (fallen, floor.is_some() || is_wedged)
    }

    /// Puts the feet on the floor at `ahead`. The error is the way down a slope that is too steep,
    /// or back from a roof that is too low.
    fn step_to(&self, feet: Vec3, ahead: Vec3) -> Result<Vec3, Vec3> {
        let Some(floor) = self.floor(ahead) else {
            return Ok(ahead);
        };
        let back = level(feet - ahead).normalize_or_zero();
        if floor.point.y > feet.y && !self.is_walkable(floor) {
            return Err(level(floor.normal).normalize_or(back));
        }
        match (self.fits(floor.point), floor.point.y > feet.y) {
            (true, _) => Ok(floor.point),
            (false, true) => Err(back),
            (false, false) => Ok(ahead),
        }
    }

    /// Moves the body until it meets something, and then along it. `wall` adjusts each normal met.
    fn slide(&self, mut feet: Vec3, mut left: Vec3, wall: fn(Vec3) -> Vec3) -> Vec3 {
        for _ in 0..SLIDES {
            let Ok((direction, length)) = Dir3::new_and_length(left) else {
                break;
            };
            let options = ShapeCastOptions::with_max_time_of_impact(length + SKIN_M);
            let (from, filter) = (self.body_at(feet), QueryFilter::new());
            let Some((_, hit)) = self
                .world
                .cast_shape(&from, *direction, &self.body, options, filter)
            else {
                return feet + left;
            };
            let free_m = (hit.time_of_impact - SKIN_M).max(0.0);
            feet += direction * free_m;
            let normal = wall(hit.normal1).normalize_or(-*direction);
            left = (direction * (length - free_m)).reject_from_normalized(normal);
            // Lean off the wall, or rounding would make the next cast graze it.
            left += normal * left.length() * 0.02;
        }
        feet
    }

    fn body_at(&self, feet: Vec3) -> RapierPose {
        RapierPose::from_translation(feet + Vec3::Y * (self.clearance_m + self.body.half_height))
    }
}
