//! Baked light for the surfaces of glTF models. They have no charts of their own, so each vertex takes the
//! light of the collider that it is nearest to.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::PointQuery;

use super::{Lighting, UvChart};
use crate::content::piece::{Piece, Showing};

/// A collider is looked for within each of these in turn.
const SEARCHES_M: [f32; 4] = [0.03, 0.2, 1.0, 4.0];
/// What facing the wrong way counts for, against being further off.
const FACING_M: f32 = 0.1;

pub struct VertexBaker<'a> {
    lighting: &'a Lighting,
    tree: Bvh,
    colliders: Vec<(&'a Piece, &'a [UvChart])>,
}

impl<'a> VertexBaker<'a> {
    pub fn new(lighting: &'a Lighting, scenery: &'a [Piece]) -> Self {
        let all = scenery
            .iter()
            .zip(&lighting.layout.charts)
            .map(|(piece, charts)| (piece, &charts[..]));
        let colliders =
            Vec::from_iter(all.filter(|(piece, _)| piece.showing == Showing::ShadowOnly));
        let bounds = Vec::from_iter(
            colliders
                .iter()
                .map(|(piece, _)| Aabb::from_points(piece.triangles().flatten())),
        );
        Self {
            lighting,
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds),
            colliders,
        }
    }

    /// The light, and the share of the sky that is in view. There is none if no lit collider is near.
    pub fn light(&self, point: Vec3, normal: Vec3) -> Option<Vec4> {
        let weight = |chart: &UvChart| {
            ops::powf(chart.normal.dot(normal).max(0.0), 6.0) * f32::from(chart.open_percent)
                / 100.0
        };
        let remoteness_m = |&(piece, charts): &(&Piece, &[UvChart])| {
            let best = charts.iter().map(weight).fold(0.0, f32::max);
            let gap_m = piece
                .form
                .hull()
                .distance_to_local_point(piece.pose.inverse().point(point), true);
            (best > 0.0).then_some(gap_m + (1.0 - best) * FACING_M)
        };
        let charts = SEARCHES_M
            .iter()
            .find_map(|&range_m| {
                let within = Aabb::from_half_extents(point, Vec3::splat(range_m));
                let near = self
                    .tree
                    .intersect_aabb(&within)
                    .map(|it| self.colliders[it as usize]);
                near.filter_map(|it| Some((remoteness_m(&it)?, it.1)))
                    .min_by(|a, b| a.0.total_cmp(&b.0))
            })?
            .1;
        let lights = charts
            .iter()
            .map(|chart| self.lighting.sample(chart.texel(point)) * weight(chart));
        Some(lights.sum::<Vec4>() / charts.iter().map(weight).sum::<f32>())
    }
}

impl Lighting {
    /// It undoes [`encode`](super::encode).
    fn sample(&self, texel: Vec2) -> Vec4 {
        let pixel =
            image::imageops::interpolate_bilinear(&self.picture, texel.x - 0.5, texel.y - 0.5);
        let stored = Vec4::from(pixel.map_or([0; 4], |it| it.0).map(f32::from)) / 255.0;
        let squared = (stored.xyz() * stored.xyz()).min(Vec3::splat(0.99));
        (squared / (1.0 - squared)).extend(stored.w)
    }
}
