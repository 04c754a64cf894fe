//! Gives each face that can be seen a rectangle of the lightmap.

use std::cmp::Reverse;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::WIDTH;
use super::solids::Solids;
use crate::base::math::{Face, edges};
use crate::content::level::Level;
use crate::content::piece::{Piece, Showing};

/// Past this many, texels are made larger.
const MOST_TEXELS: u32 = 900_000;
const LONGEST_SIDE: f32 = 400.0;
/// Texels grow with the distance from the start and the lamps, once it is more than this.
const FINE_WITHIN_M: f32 = 9.0;
/// A piece with more faces than this is a rock or a drum, on which shadows have no edges to keep.
const FACETED: usize = 18;
/// A face is hidden if there is a solid this near in front of it.
const BURIED_M: f32 = 0.002;

/// A face's rectangle. Its outer texels lie on the face's edges, so no filter reads beyond it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UvChart {
    pub(super) normal: Vec3,
    /// The first texel's place in the world, and the steps to the next along a row and a column.
    pub(super) origin: Vec3,
    pub(super) steps: [Vec3; 2],
    pub(super) corner: UVec2,
    pub(super) size: UVec2,
    /// The percentage of its texels that are in the open, rounded up.
    pub(super) open_percent: u8,
}

impl UvChart {
    /// Where a point of the face is in the picture, in texels.
    pub fn texel(&self, point: Vec3) -> Vec2 {
        let along = |step: Vec3| (point - self.origin).dot(step) / step.length_squared();
        let bounds = self.bounds();
        (bounds.min + Vec2::from(self.steps.map(along))).clamp(bounds.min, bounds.max)
    }

    /// From the middle of its first texel to the middle of its last.
    pub fn bounds(&self) -> Rect {
        Rect::from_corners(
            self.corner.as_vec2() + 0.5,
            (self.corner + self.size).as_vec2() - 0.5,
        )
    }

    fn over(corners: &[Vec3], normal: Vec3, texel_m: f32) -> Self {
        let sides = edges(corners).map(|(a, b)| b - a);
        let longest = sides.max_by(|a, b| a.length().total_cmp(&b.length()));
        let along = longest.and_then(Vec3::try_normalize).unwrap_or(Vec3::X);
        let mut origin = corners[0];
        let [(row, width), (column, height)] = [along, normal.cross(along)].map(|axis| {
            let offsets = || corners.iter().map(|corner| (corner - corners[0]).dot(axis));
            let least_m = offsets().fold(0.0, f32::min);
            let length_m = (offsets().fold(0.0, f32::max) - least_m).max(1e-3);
            let gaps = (length_m / texel_m).round().clamp(1.0, LONGEST_SIDE);
            origin += axis * least_m;
            (axis * length_m / gaps, gaps as u32 + 1)
        });
        Self {
            normal,
            origin,
            steps: [row, column],
            corner: UVec2::ZERO,
            size: UVec2::new(width, height),
            open_percent: 0,
        }
    }
}

/// The chart that most nearly faces along `normal`.
pub(super) fn facing(charts: &[UvChart], normal: Vec3) -> Option<&UvChart> {
    let cos = |chart: &UvChart| chart.normal.dot(normal);
    charts.iter().max_by(|a, b| cos(a).total_cmp(&cos(b)))
}

/// A face's corners and normal, where its piece lies.
pub(super) fn placed(piece: &Piece, face: &Face) -> (Vec<Vec3>, Vec3) {
    let corners = face.corners.iter().map(|&at| piece.pose.point(at));
    (corners.collect(), piece.pose.rotation * face.plane.normal)
}

/// Each piece's charts, and the rows of the picture that they take.
pub(super) fn unwrap(level: &Level, solids: &Solids, texel_m: f32) -> (Vec<Vec<UvChart>>, u32) {
    let is_seen = |(corners, normal): &(Vec<Vec3>, Vec3)| {
        let in_front: Vec<Vec3> = corners.iter().map(|at| at + normal * BURIED_M).collect();
        corners.iter().any(|at| at.y > level.sea_m) && !solids.bury(&in_front)
    };
    let unwrap_at = |texel_m: f32| -> Vec<Vec<UvChart>> {
        let charts_of = |piece: &Piece| {
            let texel_m = texel_m * coarseness(piece, level);
            let faces = piece.form.faces.iter().map(|face| placed(piece, face));
            let chart =
                |(corners, normal): (Vec<Vec3>, _)| UvChart::over(&corners, normal, texel_m);
            let faces = faces.filter(|_| piece.showing != Showing::Nothing);
            faces.filter(is_seen).map(chart).collect()
        };
        level.scenery.pieces.iter().map(charts_of).collect()
    };
    let mut charts = unwrap_at(texel_m);
    let sizes = charts.iter().flatten().map(|chart| chart.size.as_vec2());
    let excess = sizes.map(Vec2::element_product).sum::<f32>() / MOST_TEXELS as f32;
    if excess > 1.0 {
        charts = unwrap_at(texel_m * ops::powf(excess, 0.6));
    }
    let rows = shelve(charts.iter_mut().flatten().collect());
    (charts, rows)
}

fn coarseness(piece: &Piece, level: &Level) -> f32 {
    if piece.paint.glow > 0.0 {
        return f32::INFINITY;
    }
    let size = piece.form.size();
    let lamps = level.scenery.lamps.iter().map(|lamp| lamp.at);
    let middle = piece.pose.point(Vec3::Y * size.y / 2.0);
    let ranges_m = lamps
        .chain([level.start.position])
        .map(|at| at.distance(middle));
    let range_m = ranges_m.fold(f32::MAX, f32::min) - size.length() / 2.0;
    let is_faceted = piece.form.faces.len() > FACETED && size.min_element() > 1.0;
    (range_m / FINE_WITHIN_M).max(1.0) * if is_faceted { 2.5 } else { 1.0 }
}

/// Lays the charts out on shelves, the tallest first, and gives the height that they come to.
fn shelve(mut charts: Vec<&mut UvChart>) -> u32 {
    charts.sort_by_key(|chart| Reverse(chart.size.y));
    let (mut corner, mut bottom) = (UVec2::ZERO, 0);
    for chart in charts {
        if corner.x + chart.size.x > WIDTH {
            corner = UVec2::new(0, bottom);
        }
        chart.corner = corner;
        corner.x += chart.size.x;
        bottom = bottom.max(corner.y + chart.size.y);
    }
    bottom
}
