//! The lightmap's texels: where each looks for light, and the filters that clean up what it finds.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::tasks::{ParallelSlice, TaskPool};
use indicatif::ProgressBar;

use super::WIDTH;
use super::charts::{self, UvChart};
use super::solids::Solids;
use crate::base::math::{edges, nearest_on};
use crate::content::level::Level;

/// A texel looks from this far off its face, and this far in from its edge.
const STAND_OFF_M: f32 = 0.006;
const INSET_M: f32 = 0.02;
const TEXELS_A_TASK: usize = 512;

/// A texel that is out in the open.
#[derive(Clone, Copy)]
pub(super) struct OpenTexel {
    index: usize,
    pub position: Vec3,
    pub normal: Vec3,
    /// Whether it can see the next along its row, and along its column. No blur crosses a wall.
    is_linked: [bool; 2],
}

pub(super) struct Lightmap {
    texels: usize,
    spots: Vec<OpenTexel>,
    /// Each texel that is inside a solid or off its face, and the nearest one that is not.
    fills: Vec<(usize, usize)>,
}

impl Lightmap {
    pub fn new(
        level: &Level,
        solids: &Solids,
        charts: &[Vec<UvChart>],
        rows: u32,
        pool: &TaskPool,
    ) -> Self {
        let pieces: Vec<_> = level.scenery.pieces.iter().zip(charts).collect();
        let parts = pieces.par_chunk_map(pool, 16, |_, pieces| {
            let (mut spots, mut fills) = (Vec::new(), Vec::new());
            for &(piece, charts) in pieces.iter().filter(|(piece, _)| piece.paint.glow == 0.0) {
                for face in &piece.form.faces {
                    let (corners, normal) = charts::placed(piece, face);
                    if let Some(chart) = charts.iter().find(|chart| chart.normal == normal) {
                        let places = places(chart, &corners, solids, level.sea_m);
                        spots.extend(spots_of(chart, &places, solids).map(|it| OpenTexel {
                            normal: piece.normal_at(it.position, it.normal),
                            ..it
                        }));
                        fills.extend(fills_of(chart, &places));
                    }
                }
            }
            (spots, fills)
        });
        let (spots, fills): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        Self {
            texels: (WIDTH * rows) as usize,
            spots: spots.concat(),
            fills: fills.concat(),
        }
    }

    /// Tells each chart how much of it is in the open.
    pub fn weigh<'a>(&self, charts: impl Iterator<Item = &'a mut UvChart>) {
        let mut is_open = vec![false; self.texels];
        self.spots
            .iter()
            .for_each(|spot| is_open[spot.index] = true);
        for chart in charts {
            let texels = chart.size.element_product() as usize;
            let open = (0..texels).filter(|&it| is_open[index_of(chart, it)]);
            chart.open_percent = (open.count() * 100).div_ceil(texels) as u8;
        }
    }

    pub fn len(&self) -> usize {
        self.spots.len()
    }

    /// Each of `N` things for every texel, blurred so many times. Each spot moves the bar on by its `rays`.
    pub fn trace<const N: usize>(
        &self,
        pool: &TaskPool,
        (bar, rays): (&ProgressBar, usize),
        blurs: usize,
        light_at: impl Fn(&OpenTexel) -> [Vec4; N] + Sync,
    ) -> [Vec<Vec4>; N] {
        let traced = self.spots.par_chunk_map(pool, TEXELS_A_TASK, |_, spots| {
            bar.inc((spots.len() * rays) as u64);
            spots.iter().map(&light_at).collect::<Vec<_>>()
        });
        std::array::from_fn(|index| self.spread(traced.iter().flatten().map(|it| it[index]), blurs))
    }

    fn spread(&self, traced: impl Iterator<Item = Vec4>, blurs: usize) -> Vec<Vec4> {
        let mut map = vec![Vec4::ZERO; self.texels];
        for (spot, light) in self.spots.iter().zip(traced) {
            map[spot.index] = light;
        }
        for (axis, stride) in [(0, 1), (1, WIDTH as usize)].repeat(blurs) {
            let before = map.clone();
            for spot in self.spots.iter().filter(|spot| spot.is_linked[axis]) {
                let flow = (before[spot.index + stride] - before[spot.index]) / 4.0;
                map[spot.index] += flow;
                map[spot.index + stride] -= flow;
            }
        }
        for &(to, from) in &self.fills {
            map[to] = map[from];
        }
        map
    }
}

fn index_of(chart: &UvChart, within: usize) -> usize {
    let (within, corner) = (within as u32, chart.corner);
    ((corner.y + within / chart.size.x) * WIDTH + corner.x + within % chart.size.x) as usize
}

/// The next texel of a chart along its row, and along its column, if there is one.
fn onward(chart: &UvChart, within: usize) -> [Option<usize>; 2] {
    let (width, count) = (chart.size.x as usize, chart.size.element_product() as usize);
    [
        Some(within + 1).filter(|next| !next.is_multiple_of(width)),
        Some(within + width).filter(|&next| next < count),
    ]
}

/// Where each of a chart's texels looks from, row by row, if it is in the open.
fn places(chart: &UvChart, corners: &[Vec3], solids: &Solids, sea_m: f32) -> Vec<Option<Vec3>> {
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let [row, column] = chart.steps;
    let place = |(x, y): (u32, u32)| {
        let at = chart.origin + row * x as f32 + column * y as f32;
        let is_inside = edges(corners).all(|(a, b)| (b - a).cross(at - a).dot(chart.normal) >= 0.0);
        let on_edges = edges(corners).map(|(a, b)| nearest_on(a, b, at));
        let on_face = match is_inside {
            true => at,
            false => on_edges.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))?,
        };
        let from = on_face.move_towards(middle, INSET_M) + chart.normal * STAND_OFF_M;
        let is_needed = on_face.distance(at) < (row + column).length();
        let is_dry = from.y + row.y.abs() + column.y.abs() > sea_m;
        (is_needed && is_dry && !solids.bury(&[from])).then_some(from)
    };
    let texels = (0..chart.size.y).flat_map(|y| (0..chart.size.x).map(move |x| (x, y)));
    let mut places: Vec<_> = texels.map(place).collect();
    // A strip between two hoops has every texel under one or the other, and yet can be seen.
    if places.iter().all(Option::is_none) {
        let rim = || edges(corners).flat_map(|(a, b)| [a, a.midpoint(b)]);
        let inner = [0.0, 0.4, 0.7]
            .into_iter()
            .flat_map(|it| rim().map(move |at| middle.lerp(at, it)));
        let mut lifted = inner.map(|at| at + chart.normal * STAND_OFF_M);
        places[0] = lifted.find(|&at| !solids.bury(&[at]));
    }
    places
}

fn spots_of(
    chart: &UvChart,
    places: &[Option<Vec3>],
    solids: &Solids,
) -> impl Iterator<Item = OpenTexel> {
    places.iter().enumerate().filter_map(|(within, &place)| {
        let position = place?;
        let next = onward(chart, within).map(|next| places[next?]);
        Some(OpenTexel {
            index: index_of(chart, within),
            position,
            normal: chart.normal,
            is_linked: next.map(|next| next.is_some_and(|it| solids.is_clear(position, it))),
        })
    })
}

/// Spreads outwards from the open texels, so that each under a wall takes after its own side.
fn fills_of(chart: &UvChart, places: &[Option<Vec3>]) -> Vec<(usize, usize)> {
    let size = chart.size.as_ivec2();
    let mut is_known: Vec<bool> = places.iter().map(Option::is_some).collect();
    let mut queue: VecDeque<usize> = (0..places.len()).filter(|&it| is_known[it]).collect();
    let mut fills = Vec::new();
    while let Some(from) = queue.pop_front() {
        let at = IVec2::new(from as i32 % size.x, from as i32 / size.x);
        // Corner to corner as well, or the inside of a room's corner would be no nearer than the outside.
        let round = (0..9).map(|it| at + IVec2::new(it % 3, it / 3) - 1);
        let round = round.filter(|it| it.min_element() >= 0 && it.cmplt(size).all());
        for to in round.map(|it| (it.y * size.x + it.x) as usize) {
            if !std::mem::replace(&mut is_known[to], true) {
                fills.push((index_of(chart, to), index_of(chart, from)));
                queue.push_back(to);
            }
        }
    }
    fills
}
