//! The adapter for rapier: rays, and how an upright body moves among the level's solids.
//!
//! The body is a cylinder that floats one step above the feet, and a ray finds the floor under its
//! middle. So anything lower than a step is floor, and anything higher is a wall.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::BoundingVolume;
use bevy_rapier3d::parry::query::{Ray, contact};
use bevy_rapier3d::parry::shape::{Cylinder, Shape, SharedShape};
use bevy_rapier3d::rapier::math::Pose as RapierPose;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter};

use crate::content::level::Level;
use crate::content::tuning::BodyTuning;
use crate::math::level;

/// The body is a smaller cylinder, its core, kept this far from everything. Distances between shapes
/// that are apart are exact, where casts that graze a wall are not.
const MARGIN_M: f32 = 0.05;
/// Less than the margin, so that the core never touches anything.
const LONGEST_MOVE_M: f32 = 0.04;
/// An overlap of the margin that is too small to matter.
const SLOP_M: f32 = 0.002;
/// Enough to settle into a corner.
const PUSHES: usize = 4;

/// Where a ray met a solid.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
}

/// The level's solid shapes.
pub struct Space {
    world: PhysicsWorld,
    core: Cylinder,
    /// The tallest step, and a little over.
    clearance_m: f32,
    steepest_cos: f32,
}

impl Space {
    pub(super) fn new(level: &Level, body: &BodyTuning) -> Self {
        let mut world = PhysicsWorld::new();
        let pieces = level.scenery.pieces.iter().enumerate();
        for (index, piece) in pieces.filter(|(_, piece)| piece.solid) {
            let collider = ColliderBuilder::new(SharedShape::new(piece.form.hull().clone()));
            let pose = RapierPose::from_parts(piece.pose.position, piece.pose.rotation);
            world.insert_collider(collider.position(pose).user_data(index as u128), None);
        }
        // Queries see nothing until a step has filled the broad phase.
        world.step();
        let clearance_m = body.step_m + 0.02;
        let half_height = (body.height_m - clearance_m) / 2.0;
        Self {
            world,
            core: Cylinder::new(
                (half_height - MARGIN_M).max(SLOP_M),
                (body.radius_m - MARGIN_M).max(SLOP_M),
            ),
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

    /// Whether all of `points` are inside one piece of the scenery, other than the one at `own_index`.
    pub fn buries(&self, points: &[Vec3], own_index: usize) -> bool {
        let mut holders = self.world.intersect_point(points[0], QueryFilter::new());
        holders.any(|(_, solid)| {
            solid.user_data != own_index as u128
                && points
                    .iter()
                    .all(|&point| solid.shape().contains_point(solid.position(), point))
        })
    }

    /// Whether a surface is flat enough to walk up.
    pub fn is_walkable(&self, surface: Hit) -> bool {
        surface.normal.y >= self.steepest_cos
    }

    /// The floor within one step above or below `feet`.
    pub fn floor(&self, feet: Vec3) -> Option<Hit> {
        let step = Vec3::Y * self.clearance_m;
        let floor = self.ray(feet + step, feet - step);
        // A ray that starts inside a solid hits at once, and that is no floor.
        floor.filter(|floor| floor.point.y < feet.y + self.clearance_m - 1e-4)
    }

    /// Whether a body standing at `feet` touches nothing.
    pub fn fits(&self, feet: Vec3) -> bool {
        self.deepest_overlap(feet)
            .is_none_or(|overlap| overlap.length() < SLOP_M)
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

    /// Moves the body, and along whatever it meets. `freedom` limits the ways that it can be pushed.
    fn slide(&self, mut feet: Vec3, by: Vec3, freedom: fn(Vec3) -> Vec3) -> Vec3 {
        let moves = (by.length() / LONGEST_MOVE_M).ceil();
        for _ in 0..moves as usize {
            let mut next = feet + by / moves;
            for _ in 0..PUSHES {
                let Some(overlap) = self.deepest_overlap(next) else {
                    break;
                };
                let way = freedom(overlap).normalize_or_zero();
                let distance_m = overlap.length_squared() / overlap.dot(way).max(f32::MIN_POSITIVE);
                next += way * distance_m.min(LONGEST_MOVE_M);
            }
            if !self.fits(next) {
                break;
            }
            feet = next;
        }
        feet
    }

    /// The shortest push that would free the body from the solid that it is furthest into.
    fn deepest_overlap(&self, feet: Vec3) -> Option<Vec3> {
        let middle = feet + Vec3::Y * (self.clearance_m + MARGIN_M + self.core.half_height);
        let pose = RapierPose::from_translation(middle);
        let bounds = self.core.compute_aabb(&pose).loosened(MARGIN_M);
        let near = self
            .world
            .intersect_aabb_conservative(bounds, QueryFilter::new());
        let contacts = near.filter_map(|(_, solid)| {
            contact(solid.position(), solid.shape(), &pose, &self.core, MARGIN_M).ok()?
        });
        let deepest = contacts.min_by(|a, b| a.dist.total_cmp(&b.dist))?;
        Some(deepest.normal1 * (MARGIN_M - deepest.dist)).filter(|push| push.length() > 1e-5)
    }
}
