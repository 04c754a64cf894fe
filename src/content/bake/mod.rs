//! Traces the sky, the lamps and their bounce into one picture: a lightmap for a level's scenery, and under it
//! light probes for whatever moves, reflection probes, and a map of the shore.
//! `docs/light.md` has the method.
//!
//! Start with [`Lighting`].

mod charts;
pub mod file;
mod lightmap;
mod probes;
mod reflections;
mod shore;
mod solids;
mod tracer;
mod vertices;

use bevy::prelude::*;
use bevy::tasks::TaskPool;
use image::{Rgba, RgbaImage};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

pub use charts::UvChart;
pub use probes::ProbeGrid;
pub use reflections::Reflections;
pub use shore::ShoreMap;
pub use vertices::VertexBaker;

use super::Content;
use super::level::Level;
use lightmap::Lightmap;
use solids::Solids;
use tracer::Tracer;

/// Of each half of the picture. The left has light, and the right the way to the lamps at the same place.
const WIDTH: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BakeQuality {
    /// Quick enough to be made as a level loads.
    Draft,
    Full,
}

struct Effort {
    texel_m: f32,
    /// For each lamp, and for the afterglow.
    shadow_rays: usize,
    /// The rays from each texel, for each bounce.
    bounces: &'static [usize],
    probe_m: f32,
    probe_rays: usize,
    /// For each texel of a reflection probe.
    mirror_rays: usize,
    shore_side: u32,
}

impl BakeQuality {
    fn effort(self) -> Effort {
        match self {
            Self::Draft => Effort {
                texel_m: 0.28,
                shadow_rays: 3,
                bounces: &[6, 16],
                probe_m: 2.0,
                probe_rays: 16,
                mirror_rays: 1,
                shore_side: 192,
            },
            Self::Full => Effort {
                texel_m: 0.14,
                shadow_rays: 12,
                bounces: &[12, 16, 128],
                probe_m: 1.0,
                probe_rays: 96,
                mirror_rays: 6,
                shore_side: 512,
            },
        }
    }
}

/// A level's light.
pub struct Lighting {
    pub layout: Layout,
    /// The light, as [`encode`] packs it, and in alpha how much of the sky is in view.
    pub picture: RgbaImage,
}

/// Where everything is in the picture.
#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub quality: BakeQuality,
    /// For each piece of the scenery, those of its faces that can be seen.
    charts: Vec<Vec<UvChart>>,
    pub grid: ProbeGrid,
    pub reflections: Reflections,
    pub shore: ShoreMap,
}

impl Lighting {
    /// The level's bake if it has a fresh one, and otherwise a draft that is made now.
    pub fn of(level: &Level, content: &Content) -> Self {
        file::load(level, content).unwrap_or_else(|fault| {
            warn!("{fault}; lighting it with a draft. `skerry bake` does better");
            Self::bake(level, content, BakeQuality::Draft, &ProgressBar::hidden())
        })
    }

    /// Uses every core. The result does not depend on how many there are.
    pub fn bake(level: &Level, content: &Content, quality: BakeQuality, bar: &ProgressBar) -> Self {
        let (effort, pool) = (quality.effort(), TaskPool::new());
        let solids = Solids::of(&level.scenery);
        let (mut charts, rows) = charts::unwrap(level, &solids, effort.texel_m);
        let lightmap = Lightmap::new(level, &solids, &charts, rows, &pool);
        lightmap.weigh(charts.iter_mut().flatten());
        let tracer = Tracer::new(level, content, &solids, &charts, effort.shadow_rays);
        let grid = ProbeGrid::over(level, effort.probe_m, rows);
        let rays = effort.shadow_rays + effort.bounces.iter().sum::<usize>();
        bar.set_length((lightmap.len() * rays + grid.len() * effort.probe_rays) as u64);

        let [direct, bearings] = lightmap.trace(&pool, (bar, effort.shadow_rays), 1, |spot| {
            tracer.direct(spot.position, spot.normal)
        });
        let mut light = direct.clone();
        for (&rays, bounce) in effort.bounces.iter().zip(0..) {
            let [gathered] = lightmap.trace(&pool, (bar, rays), 4, |spot| {
                [tracer.gather(spot.position, spot.normal, (rays, bounce), &light)]
            });
            light = direct.iter().zip(gathered).map(|(a, b)| a + b).collect();
        }
        let cubes = grid.trace(&pool, (bar, effort.probe_rays), &solids, |at| {
            tracer.cube(at, effort.probe_rays, &light)
        });
        let (reflections, places) = Reflections::place(level, &solids, grid, &pool);
        let mirrored = reflections.trace(
            (&places, effort.mirror_rays),
            &pool,
            |at, way| tracer.radiance(at, way, &light),
            |at| {
                cubes[grid.index_at(at)]
                    .0
                    .iter()
                    .sum::<Vec4>()
                    .xyz()
                    .max_element()
                    / 6.0
            },
        );

        let shore_row = reflections.first_row + Reflections::rows(places.len());
        let shore = ShoreMap::round(grid, level.sea_m, effort.shore_side, shore_row);

        let mut picture = RgbaImage::new(2 * WIDTH, shore_row + shore.side);
        let mut put = |at: UVec2, [left, right]: [Rgba<u8>; 2]| {
            picture.put_pixel(at.x, at.y, left);
            picture.put_pixel(at.x + WIDTH, at.y, right);
        };
        for ((&light, bearing), index) in light.iter().zip(bearings).zip(0..) {
            put(
                UVec2::new(index % WIDTH, index / WIDTH),
                [encode(light), encode_bearing(bearing, light)],
            );
        }
        for (cell, (sides, bearing)) in grid.cells().zip(cubes) {
            let brightest = sides.into_iter().fold(Vec4::ZERO, Vec4::max);
            for (side, light) in (0..).zip(sides) {
                let bearing = if side == 0 { bearing } else { Vec4::ZERO };
                put(
                    grid.texel(cell, side),
                    [encode(light), encode_bearing(bearing, brightest)],
                );
            }
        }
        for (at, both) in mirrored {
            put(at, both.map(encode));
        }
        for (at, gaps) in shore.trace(&solids, &pool) {
            put(at, [gaps, Rgba([0; 4])]);
        }
        let layout = Layout {
            shore,
            quality,
            charts,
            grid,
            reflections,
        };
        Self { layout, picture }
    }

    /// The chart that lights a face, which faces along `normal`, of the piece with this index.
    /// A face that was cut from an edge, or that has no texel in the open, borrows from a neighbour that has.
    /// With none, the face cannot be seen.
    pub fn chart(&self, piece: usize, is_cut: bool, normal: Vec3) -> Option<&UvChart> {
        let charts = self.layout.charts.get(piece)?;
        let nearest = charts::facing(charts, normal)?;
        let (is_own, is_beside) = [0.999, 0.05]
            .map(|cos| nearest.normal.dot(normal) > cos)
            .into();
        if is_own && nearest.open_percent > 0 {
            return Some(nearest);
        }
        let worth =
            |it: &UvChart| ops::powf(1.1 + it.normal.dot(normal), 6.0) * f32::from(it.open_percent);
        let best = charts.iter().max_by(|a, b| worth(a).total_cmp(&worth(b)));
        best.filter(|_| is_own || is_cut && is_beside)
    }
}

/// Steps of this are about as far apart as the eye can tell, from the darkest corner to a lamp's
/// own wall. `baked` in `shaders/baked.wgsl` undoes it.
fn encode(light: Vec4) -> Rgba<u8> {
    let tone = (light.xyz() / (light.xyz() + 1.0)).map(f32::sqrt);
    let bytes = tone.min(Vec3::splat(0.99)).extend(light.w) * 255.0;
    Rgba(bytes.to_array().map(|byte| byte.round() as u8))
}

/// The way to the lamps, and then their share of all the `light`.
fn encode_bearing(bearing: Vec4, light: Vec4) -> Rgba<u8> {
    let share = bearing.w / light.xyz().max_element().max(0.01);
    let bytes = (bearing.xyz() * 0.5 + 0.5).extend(share) * 255.0;
    Rgba(bytes.to_array().map(|byte| byte.round() as u8))
}

#[cfg(test)]
mod tests;
