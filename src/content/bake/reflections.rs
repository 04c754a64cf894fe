//! Reflection probes: small pictures of all that is round a few places, which shiny things mirror.

use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::tasks::{ParallelSlice, TaskPool};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use super::solids::Solids;
use super::tracer::sphere;
use super::{ProbeGrid, WIDTH};
use crate::content::level::Level;

/// The side of each probe's octahedral map, in texels. `shaders/baked.wgsl` has the same.
const TILE: u32 = 40;
const MOST_PROBES: usize = 125;
/// A place with a probe in sight within this needs none of its own.
const APART_M: f32 = 7.0;
/// A probe is about as far over a floor as a hand.
const HEIGHTS_M: std::ops::Range<f32> = 0.7..2.8;
const BLUR_RAYS: usize = 160;
/// A cell looks for one that is in sight among this many of the nearest.
const TRIED: usize = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reflections {
    grid: ProbeGrid,
    pub first_row: u32,
    /// The index of the probe for each cell of the grid.
    chosen: Vec<u8>,
}

impl Reflections {
    /// With the place of each probe.
    pub(super) fn place(
        level: &Level,
        solids: &Solids,
        grid: ProbeGrid,
        pool: &TaskPool,
    ) -> (Self, Vec<Vec3>) {
        let places = places(level, solids, grid);
        let chosen = grid.trace(pool, (&ProgressBar::hidden(), 0), solids, |at| {
            let mut near = Vec::from_iter((0u8..).zip(&places));
            near.sort_by_cached_key(|(_, it)| FloatOrd(it.distance_squared(at)));
            let seen = near
                .iter()
                .take(TRIED)
                .find(|(_, it)| solids.is_clear(at, **it));
            seen.unwrap_or(&near[0]).0
        });
        let first_row = grid.first_row + grid.rows();
        (
            Self {
                grid,
                first_row,
                chosen,
            },
            places,
        )
    }

    /// The index of the probe that a thing there mirrors.
    pub fn probe_at(&self, point: Vec3) -> u8 {
        match self.chosen.is_empty() {
            true => 0,
            false => self.chosen[self.grid.index_at(point)],
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        let counts = self.grid.counts;
        counts.min_element() > 0
            && counts.max_element() < 1024
            && self.chosen.len() == self.grid.len()
    }

    pub(super) fn rows(probes: usize) -> u32 {
        (probes as u32).div_ceil(WIDTH / TILE) * TILE
    }

    /// A probe's texel for a direction. It is the twin of `mirrored` in `shaders/baked.wgsl`.
    #[cfg(test)]
    pub(super) fn texel(&self, probe: u8, way: Vec3) -> Vec2 {
        let across = folded(way.xz() / way.abs().element_sum(), way.y < 0.0);
        self.corner(probe.into()).as_vec2() + 0.5 + (across * 0.5 + 0.5) * (TILE - 1) as f32
    }

    fn corner(&self, probe: u32) -> UVec2 {
        UVec2::new(probe % (WIDTH / TILE), probe / (WIDTH / TILE)) * TILE
            + UVec2::Y * self.first_row
    }

    /// Each texel, with what is seen there sharp and blurred. Alpha is the root of how bright the probe's place is.
    pub(super) fn trace(
        &self,
        (places, rays): (&[Vec3], usize),
        pool: &TaskPool,
        radiance: impl Fn(Vec3, Vec3) -> Vec3 + Sync,
        brightness: impl Fn(Vec3) -> f32 + Sync,
    ) -> Vec<(UVec2, [Vec4; 2])> {
        let tiles = places.par_chunk_map(pool, 1, |probe, at| {
            let (at, root) = (at[0], brightness(at[0]).min(1.0).sqrt());
            let coarse = Vec::from_iter(sphere(BLUR_RAYS).map(|way| (way, radiance(at, way))));
            let texels = (0..TILE * TILE).map(|it| UVec2::new(it % TILE, it / TILE));
            Vec::from_iter(texels.map(|texel| {
                let way = way_of(texel);
                let ways = sphere(rays).map(|it| (way + it * 0.05).normalize());
                let sharp = ways.map(|way| radiance(at, way)).sum::<Vec3>() / rays as f32;
                let weighted = coarse
                    .iter()
                    .map(|&(other, light)| light.extend(1.0) * (way.dot(other) - 0.8).max(0.0));
                let blurred: Vec4 = weighted.sum();
                (
                    self.corner(probe as u32) + texel,
                    [sharp, blurred.xyz() / blurred.w].map(|it| it.extend(root)),
                )
            }))
        });
        tiles.concat()
    }
}

/// The outer texels lie on the map's edges, so no filter reads beyond it.
fn way_of(texel: UVec2) -> Vec3 {
    let across = texel.as_vec2() / (TILE - 1) as f32 * 2.0 - 1.0;
    let up = 1.0 - across.abs().element_sum();
    folded(across, up < 0.0).extend(up).xzy().normalize()
}

/// What is below the horizon goes in the map's corners.
fn folded(across: Vec2, is_below: bool) -> Vec2 {
    match is_below {
        true => (1.0 - across.yx().abs()) * across.signum(),
        false => across,
    }
}

/// The start, and then the places with the most room round them, near to the lamps.
fn places(level: &Level, solids: &Solids, grid: ProbeGrid) -> Vec<Vec3> {
    let is_over_a_floor = |&at: &Vec3| {
        let floor = solids.ray(at, Vec3::NEG_Y, HEIGHTS_M.end);
        floor.is_some_and(|it| HEIGHTS_M.contains(&(at.y - it.point.y)) && it.point.y > level.sea_m)
    };
    let worth = |at: Vec3| {
        let ways = (0..8u8)
            .map(|it| Quat::from_rotation_y(f32::from(it) * std::f32::consts::FRAC_PI_4) * Vec3::X);
        let room_m = ways.filter_map(|way| Some(solids.ray(at, way, 3.0)?.point.distance(at)));
        let lamp_m = level.scenery.lamps.iter().map(|it| it.at.distance(at));
        room_m.fold(3.0, f32::min) - 0.2 * lamp_m.fold(40.0, f32::min).max(4.0)
    };
    let mut candidates = Vec::from_iter(
        grid.cells()
            .map(|it| grid.position(it))
            .filter(is_over_a_floor),
    );
    candidates.sort_by_cached_key(|&it| FloatOrd(-worth(it)));
    let mut places = vec![level.start.position + Vec3::Y * 1.3];
    for at in candidates {
        let is_served = |&it: &Vec3| it.distance(at) < APART_M && solids.is_clear(at, it);
        if places.len() < MOST_PROBES && !places.iter().any(is_served) {
            places.push(at);
        }
    }
    places
}
