//! How far each part of the sea is from anything that stands in it, which is where foam gathers.

use bevy::prelude::*;
use bevy::tasks::{ParallelSlice, TaskPool};
use image::Rgba;
use serde::{Deserialize, Serialize};

use super::ProbeGrid;
use super::solids::Solids;

/// The furthest that it tells of. `shaders/sea.wgsl` has the same.
const REACH_M: f32 = 3.0;
/// Each of its four channels is for a tide this much higher than the last.
const TIDE_STEP_M: f32 = 0.8;
/// Round the level's solid shapes.
const MARGIN_M: f32 = 22.0;

/// A square of the baked picture.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ShoreMap {
    /// Of its first texel.
    origin: Vec3,
    texel_m: f32,
    pub first_row: u32,
    pub side: u32,
}

impl ShoreMap {
    pub(super) fn round(grid: ProbeGrid, sea_m: f32, side: u32, first_row: u32) -> Self {
        Self {
            origin: (grid.origin - MARGIN_M).with_y(sea_m),
            texel_m: (grid.counts.xz().max_element() as f32 * grid.spacing_m + 2.0 * MARGIN_M)
                / side as f32,
            first_row,
            side,
        }
    }

    /// The origin's X and Z, and the texels in a metre.
    pub fn placing(self) -> Vec3 {
        self.origin.xz().extend(self.texel_m.max(1e-3).recip())
    }

    /// The share of each channel, for a sea at this height.
    pub fn tide_shares(self, sea_m: f32) -> Vec4 {
        let step = ((sea_m - self.origin.y) / TIDE_STEP_M).clamp(0.0, 3.0);
        (1.0 - (Vec4::new(0.0, 1.0, 2.0, 3.0) - step).abs()).max(Vec4::ZERO)
    }

    /// Each texel. Those at its edges are open sea, as all is beyond them.
    pub(super) fn trace(self, solids: &Solids, pool: &TaskPool) -> Vec<(UVec2, Rgba<u8>)> {
        let texel = |&index: &u32| {
            let at = UVec2::new(index % self.side, index / self.side);
            let point = self.origin + at.as_vec2().extend(0.0).xzy() * self.texel_m;
            let least_m =
                (REACH_M - at.min(self.side - 1 - at).min_element() as f32 * self.texel_m).max(0.0);
            let gaps_m = [0.0, 1.0, 2.0, 3.0].map(|step| {
                solids.level_gap_m(point + Vec3::Y * (step * TIDE_STEP_M + 0.02), REACH_M)
            });
            (
                at + UVec2::Y * self.first_row,
                Rgba(gaps_m.map(|it| (it.max(least_m) / REACH_M * 255.0) as u8)),
            )
        };
        let indices = Vec::from_iter(0..self.side * self.side);
        (indices.par_chunk_map(pool, 4096, |_, it| Vec::from_iter(it.iter().map(texel)))).concat()
    }
}
