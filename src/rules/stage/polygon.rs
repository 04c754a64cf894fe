//! The navmesh's polygons, for finding a point that is on the edge of none.

use bevy::prelude::*;

/// The share of the way to a polygon's middle that a point is moved.
const INWARDS: f32 = 0.02;
/// The floor is only near its polygon.
const SLACK: Vec3 = Vec3::new(0.01, 1.0, 0.01);

pub(super) struct Polygon {
    pub corners: Vec<Vec3>,
    middle: Vec3,
    bounds: [Vec3; 2],
}

impl Polygon {
    pub fn new(corners: Vec<Vec3>) -> Self {
        let all = || corners.iter().copied();
        Self {
            middle: all().sum::<Vec3>() / corners.len() as f32,
            bounds: [
                all().fold(Vec3::MAX, Vec3::min) - SLACK,
                all().fold(Vec3::MIN, Vec3::max) + SLACK,
            ],
            corners,
        }
    }

    /// How far a point is outside its furthest edge, seen from above. Inside, it is below zero.
    fn outside_m(&self, point: Vec3) -> f32 {
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let beyond_m = |(a, b): (&Vec3, &Vec3)| {
            let across = (b - a).xz().perp().normalize_or_zero();
            across.dot((point - a).xz()) * across.dot((a - self.middle).xz()).signum()
        };
        edges.map(beyond_m).fold(f32::MIN, f32::max)
    }
}

/// A point of the mesh, moved a little towards the middle of its polygon.
pub(super) fn well_inside(polygons: &[Polygon], point: Vec3) -> Option<Vec3> {
    let near = polygons
        .iter()
        .filter(|it| point.clamp(it.bounds[0], it.bounds[1]) == point);
    let own = near.min_by(|a, b| a.outside_m(point).total_cmp(&b.outside_m(point)))?;
    Some(point.lerp(own.middle, INWARDS))
}
