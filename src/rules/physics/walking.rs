//! How an upright body moves among the solids.
//!
//! The body is a cylinder that floats one step above the feet, and a ray finds the floor under its
//! middle. So anything lower than a step is floor, and anything higher is a wall. It stays on a ledge
//! until its whole width is past the edge.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::BoundingVolume;
use bevy_rapier3d::parry::query::contact;
use bevy_rapier3d::parry::shape::{Cylinder, Shape};
use bevy_rapier3d::rapier::math::Pose as RapierPose;

use super::{Physics, RayHit, obstacles};
use crate::base::math::level;

/// The body is a smaller cylinder, its core, kept this far from everything. Distances between shapes
/// that are apart are exact, where casts that graze a wall are not.
const MARGIN_M: f32 = 0.05;
/// Less than the margin, so that the core never touches anything.
const LONGEST_MOVE_M: f32 = 0.04;
/// An overlap of the margin that is too small to matter.
const SLOP_M: f32 = 0.002;
/// Enough to settle into a corner.
const PUSHES: usize = 4;

/// Where a body is, and how tall it stands.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub feet: Vec3,
    pub height_m: f32,
}

impl Body {
    /// The same body, somewhere else.
    pub fn at(self, feet: Vec3) -> Self {
        Self { feet, ..self }
    }
}

impl Physics {
    /// Whether a surface is flat enough to walk up.
    pub fn is_walkable(&self, surface: RayHit) -> bool {
        surface.normal.y >= self.steepest_cos
    }

    /// The floor within one step above or below `feet`.
    pub fn floor(&self, feet: Vec3) -> Option<RayHit> {
        let step = Vec3::Y * self.clearance_m;
        let floor = self.ray_among(obstacles(), feet + step, feet - step);
        // A ray that starts inside a solid hits at once, and that is no floor.
        floor.filter(|floor| floor.point.y < feet.y + self.clearance_m - 1e-4)
    }

    /// Whether the body touches nothing.
    pub fn fits(&self, body: Body) -> bool {
        self.deepest_overlap(body)
            .is_none_or(|overlap| overlap.length() < SLOP_M)
    }

    /// Where the feet of a body put down about here would be, if it could stand there.
    pub fn standing_place(&self, body: Body) -> Option<Vec3> {
        let floor = self
            .floor(body.feet)
            .filter(|&floor| self.is_walkable(floor))?;
        self.fits(body.at(floor.point)).then_some(floor.point)
    }

    /// Where the feet end up after trying to walk by `stride`: along walls, and up steps and slopes.
    pub fn walk(&self, body: Body, stride: Vec3) -> Vec3 {
        let ahead = self.slide(body, level(stride), level);
        self.step_to(body, ahead).unwrap_or(body.feet)
    }

    /// Where the feet end up after dropping by `drop_m`, and whether they have landed.
    pub fn fall(&self, body: Body, drop_m: f32) -> (Vec3, bool) {
        let top = body.feet + Vec3::Y * self.clearance_m;
        let floor = self.ray_among(obstacles(), top, body.feet - Vec3::Y * drop_m);
        let floor_m = floor
            .map(|floor| floor.point.y)
            .or_else(|| self.ledge_m(body, drop_m));
        let drop_m = floor_m.map_or(drop_m, |floor_m| body.feet.y - floor_m);
        if drop_m <= 0.0 {
            let stepped = floor.and_then(|_| self.step_to(body, body.feet));
            return (stepped.unwrap_or(body.feet), true);
        }
        let fallen = self.slide(body, Vec3::NEG_Y * drop_m, |push| push);
        let is_wedged = body.feet.y - fallen.y < drop_m * 0.05;
        match is_wedged {
            true => (body.feet, true),
            false => (fallen, floor_m.is_some()),
        }
    }

    /// The height of a floor that is under the body's rim, and no more than `drop_m` below its feet.
    /// The cylinder could not fall past it, so the body stands on it.
    fn ledge_m(&self, body: Body, drop_m: f32) -> Option<f32> {
        let sunk_m = self.clearance_m + drop_m + MARGIN_M;
        let (pose, core) = self.core(body.at(body.feet - Vec3::Y * sunk_m));
        let bounds = core.compute_aabb(&pose).loosened(MARGIN_M);
        let near = self.world.intersect_aabb_conservative(bounds, obstacles());
        let tops = near.filter_map(|(_, solid)| {
            let touch = contact(solid.position(), solid.shape(), &pose, &core, MARGIN_M).ok()??;
            let outwards = level(touch.point1 - body.feet).normalize_or_zero();
            let top = self.floor(touch.point1.with_y(body.feet.y - drop_m) + outwards * SLOP_M)?;
            let is_reached = top.point.y >= body.feet.y - drop_m;
            (is_reached && self.is_walkable(top)).then_some(top.point.y.min(body.feet.y))
        });
        tops.reduce(f32::max)
    }

    /// Puts the feet on the floor at `ahead`, unless a roof there is too low. A floor that is too
    /// steep does not raise them, so a small rock is stepped over and a steep bank becomes a wall.
    pub fn step_to(&self, body: Body, ahead: Vec3) -> Option<Vec3> {
        let is_up = |floor: &RayHit| floor.point.y > body.feet.y + 1e-4;
        match self
            .floor(ahead)
            .filter(|floor| !is_up(floor) || self.is_walkable(*floor))
        {
            Some(floor) if self.fits(body.at(floor.point)) => Some(floor.point),
            Some(floor) if is_up(&floor) => None,
            _ => Some(ahead),
        }
    }

    /// Moves the body, and along whatever it meets. `freedom` limits the ways that it can be pushed.
    fn slide(&self, mut body: Body, by: Vec3, freedom: fn(Vec3) -> Vec3) -> Vec3 {
        let moves = (by.length() / LONGEST_MOVE_M).ceil();
        for _ in 0..moves as usize {
            let mut next = body.at(body.feet + by / moves);
            for _ in 0..PUSHES {
                let Some(overlap) = self.deepest_overlap(next) else {
                    break;
                };
                let way = freedom(overlap).normalize_or_zero();
                let distance_m = overlap.length_squared() / overlap.dot(way).max(f32::MIN_POSITIVE);
                next.feet += way * distance_m.min(LONGEST_MOVE_M);
            }
            if !self.fits(next) {
                break;
            }
            body = next;
        }
        body.feet
    }

    /// The shortest push that would free the body from the solid that it is furthest into.
    fn deepest_overlap(&self, body: Body) -> Option<Vec3> {
        let (pose, core) = self.core(body);
        let bounds = core.compute_aabb(&pose).loosened(MARGIN_M);
        let near = self.world.intersect_aabb_conservative(bounds, obstacles());
        let overlaps =
            near.filter_map(|(_, solid)| self.overlap(solid.position(), solid.shape(), body));
        overlaps.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// The shortest push that would free the body from one shape.
    pub(super) fn overlap(&self, at: &RapierPose, shape: &dyn Shape, body: Body) -> Option<Vec3> {
        let (pose, core) = self.core(body);
        let contact = contact(at, shape, &pose, &core, MARGIN_M).ok()??;
        Some(contact.normal1 * (MARGIN_M - contact.dist)).filter(|push| push.length() > 1e-5)
    }

    fn core(&self, body: Body) -> (RapierPose, Cylinder) {
        let half_height = ((body.height_m - self.clearance_m) / 2.0 - MARGIN_M).max(SLOP_M);
        let middle = body.feet + Vec3::Y * (self.clearance_m + MARGIN_M + half_height);
        let radius = (self.radius_m - MARGIN_M).max(SLOP_M);
        (
            RapierPose::from_translation(middle),
            Cylinder::new(half_height, radius),
        )
    }
}
