//! The shapes that cast shadows, as rays and points meet them.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::Ray;

use crate::base::math::Plane;
use crate::content::model::Model;
use crate::content::piece::{Piece, Showing};

/// A piece this small and this near a lamp is its housing, and casts no shadow.
const HOUSING_M: f32 = 0.45;
/// The shadow of a piece thinner than this would be finer than a lightmap can show.
const THINNEST_M: f32 = 0.055;

pub(super) struct Solids {
    tree: Bvh,
    /// Each one's index among the pieces, and the planes that bound it.
    casters: Vec<(usize, Vec<Plane>)>,
}

pub(super) struct CasterHit {
    pub piece: usize,
    pub point: Vec3,
    pub normal: Vec3,
}

impl Solids {
    pub fn of(model: &Model) -> Self {
        let casts = |piece: &Piece| {
            let is_housing = piece.form.size().max_element() < HOUSING_M
                && (model.lamps.iter()).any(|it| it.at.distance(piece.pose.position) < HOUSING_M);
            piece.showing != Showing::Nothing
                && piece.paint.glow == 0.0
                && piece.form.breadth() >= THINNEST_M
                && !is_housing
        };
        let pieces = || {
            model
                .pieces
                .iter()
                .enumerate()
                .filter(|(_, piece)| casts(piece))
        };
        let bounds = pieces().map(|(_, piece)| Aabb::from_points(piece.triangles().flatten()));
        let planes = |piece: &Piece| {
            let faces = piece.form.faces.iter();
            faces.map(|face| face.plane.placed(piece.pose)).collect()
        };
        Self {
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate()),
            casters: pieces().map(|(index, it)| (index, planes(it))).collect(),
        }
    }

    /// The first face that a ray meets within `reach_m`.
    pub fn ray(&self, from: Vec3, way: Vec3, reach_m: f32) -> Option<CasterHit> {
        let enter = |caster: u32| entry(&self.casters[caster as usize].1, from, way);
        let (caster, distance_m) =
            (self.tree).cast_ray(&Ray::new(from, way), reach_m, |it, _| Some(enter(it)?.0))?;
        Some(CasterHit {
            piece: self.casters[caster as usize].0,
            point: from + way * distance_m,
            normal: enter(caster).filter(|_| distance_m < reach_m)?.1,
        })
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (way, length_m) = (to - from).normalize_and_length();
        self.ray(from, way, length_m).is_none()
    }

    /// About how far it is to the nearest piece at the same height, up to `reach_m`.
    pub fn level_gap_m(&self, point: Vec3, reach_m: f32) -> f32 {
        let round = Aabb::from_half_extents(point, Vec3::new(reach_m, 0.0, reach_m));
        let gap_m = |caster: u32| {
            let planes = self.casters[caster as usize].1.iter();
            planes
                .map(|it| it.height_of(point) / it.normal.xz().length().max(0.05))
                .fold(0.0, f32::max)
        };
        self.tree
            .intersect_aabb(&round)
            .map(gap_m)
            .fold(reach_m, f32::min)
    }

    /// Whether all these points are inside one piece.
    pub fn bury(&self, points: &[Vec3]) -> bool {
        let first = Aabb::new(points[0], points[0]);
        self.tree.intersect_aabb(&first).any(|caster| {
            let mut planes = self.casters[caster as usize].1.iter();
            planes.all(|plane| points.iter().all(|&point| plane.height_of(point) <= 0.0))
        })
    }
}

/// How far along a ray it goes into a convex solid, and the normal there.
fn entry(planes: &[Plane], from: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
    let (mut near_m, mut far_m, mut normal) = (0.0, f32::MAX, -way);
    for plane in planes {
        let (height_m, climb) = (plane.height_of(from), plane.normal.dot(way));
        if climb >= 0.0 && height_m > 0.0 {
            return None;
        }
        let distance_m = -height_m / climb;
        if climb > 0.0 {
            far_m = far_m.min(distance_m);
        } else if climb < 0.0 && distance_m > near_m {
            (near_m, normal) = (distance_m, plane.normal);
        }
    }
    (near_m <= far_m).then_some((near_m, normal))
}
