//! The grid of probes that lights whatever moves.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::tasks::{ParallelSlice, TaskPool};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use super::WIDTH;
use super::solids::Solids;
use super::tracer::SIDES;
use crate::content::level::Level;

/// Past about this many, or this many along a side, they are spaced more widely.
const MOST_PROBES: f32 = 60_000.0;
const MOST_ALONG_A_SIDE: f32 = 200.0;
const HEADROOM_M: f32 = 2.0;

/// Each side of each layer of probes is a tile of the picture, and the tiles run in rows.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ProbeGrid {
    pub origin: Vec3,
    pub spacing_m: f32,
    pub counts: UVec3,
    pub first_row: u32,
}

impl ProbeGrid {
    /// It covers the solid shapes, and the air above them.
    pub(super) fn over(level: &Level, spacing_m: f32, first_row: u32) -> Self {
        let solid = level.scenery.pieces.iter().filter(|piece| piece.solid);
        let corners = solid.flat_map(|piece| piece.triangles().flatten());
        let start = level.start.position;
        let (least, most) = corners.fold((start, start), |(a, b), at| (a.min(at), b.max(at)));
        let least = least.with_y(least.y.max(level.sea_m).min(start.y));
        let size = most - least + Vec3::Y * HEADROOM_M;
        let spacing_m = spacing_m
            .max(ops::cbrt(size.element_product() / MOST_PROBES))
            .max(size.max_element() / MOST_ALONG_A_SIDE);
        Self {
            // Off the round numbers, where floors and walls are.
            origin: least + spacing_m * 0.37,
            spacing_m,
            counts: (size / spacing_m).ceil().as_uvec3().max(UVec3::splat(2)),
            first_row,
        }
    }

    pub(super) fn len(self) -> usize {
        self.counts.element_product() as usize
    }

    pub(super) fn rows(self) -> u32 {
        (self.counts.y * SIDES.len() as u32).div_ceil(WIDTH / self.counts.x) * self.counts.z
    }

    /// The twin of `probe_side` in `shaders/baked.wgsl`.
    pub(super) fn texel(self, cell: UVec3, side: u32) -> UVec2 {
        let (tile, across) = (cell.y * SIDES.len() as u32 + side, WIDTH / self.counts.x);
        let corner = UVec2::new(tile % across, tile / across) * self.counts.xz();
        corner + cell.xz() + UVec2::Y * self.first_row
    }

    pub(super) fn position(self, cell: UVec3) -> Vec3 {
        self.origin + cell.as_vec3() * self.spacing_m
    }

    fn strides(self) -> UVec3 {
        UVec3::new(1, self.counts.x * self.counts.z, self.counts.x)
    }

    pub(super) fn cells(self) -> impl Iterator<Item = UVec3> {
        (0..self.len() as u32).map(move |index| UVec3::splat(index) / self.strides() % self.counts)
    }

    /// Among the [`cells`](Self::cells), the nearest to a point.
    pub(super) fn index_at(self, point: Vec3) -> usize {
        let cell = ((point - self.origin) / self.spacing_m).round().as_uvec3();
        cell.min(self.counts - 1).dot(self.strides()) as usize
    }

    /// Something for each of the [`cells`](Self::cells). One inside a solid takes after the nearest that is not.
    pub(super) fn trace<T: Copy + Default + Send + 'static>(
        self,
        pool: &TaskPool,
        (bar, rays): (&ProgressBar, usize),
        solids: &Solids,
        cube_at: impl Fn(Vec3) -> T + Sync,
    ) -> Vec<T> {
        let (strides, cells) = (self.strides(), Vec::from_iter(self.cells()));
        let trace = |cell: &UVec3| {
            let at = self.position(*cell);
            (!solids.bury(&[at])).then(|| cube_at(at))
        };
        let cubes = cells.par_chunk_map(pool, 128, |_, cells| {
            bar.inc((cells.len() * rays) as u64);
            cells.iter().map(trace).collect::<Vec<_>>()
        });
        let mut cubes = cubes.concat();
        // The highest go first, so that a probe in a floor takes after the room above it.
        let open = (0..cubes.len()).rev().filter(|&it| cubes[it].is_some());
        let mut queue: VecDeque<usize> = open.collect();
        while let Some(from) = queue.pop_front() {
            let beside = SIDES.map(|side| cells[from].checked_add_signed(side.as_ivec3()));
            let beside = beside.into_iter().flatten();
            for cell in beside.filter(|cell| cell.cmplt(self.counts).all()) {
                let to = cell.dot(strides) as usize;
                if cubes[to].is_none() {
                    cubes[to] = cubes[from];
                    queue.push_back(to);
                }
            }
        }
        cubes.into_iter().map(Option::unwrap_or_default).collect()
    }
}
