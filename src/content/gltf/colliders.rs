//! The convex pieces that stand in for a mesh: to collide with, to walk on, and to cast and catch baked light.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::base::math::Convex;
use crate::content::surface::Surface;

/// A part that is no larger than this, or whose hollows are no deeper than this, is taken as its hull.
const SMALL_M: f32 = 0.6;
const SHALLOW_M: f32 = 0.06;
/// A hull keeps all its corners up to so many.
const MOST_CORNERS: usize = 64;
/// Any other part gets a slab this thick behind each triangle.
const SLAB_M: f32 = 0.03;
/// Vertices this near are one.
const WELD_M: f32 = 0.0005;

/// A connected part of a mesh.
pub(super) struct Island {
    triangles: Vec<[Vec3; 3]>,
    /// The index of one of the surfaces that it is in.
    pub surface: usize,
}

fn welded(point: Vec3) -> [i32; 3] {
    (point / WELD_M).round().as_ivec3().into()
}

/// Whether every edge has a triangle on each side, so that no back can be seen.
pub(super) fn is_closed<'a>(surfaces: impl Iterator<Item = &'a Surface>) -> bool {
    let mut edges = BTreeMap::<_, i32>::new();
    for [a, b, c] in surfaces.flat_map(|it| {
        it.triangles
            .iter()
            .map(|&corners| it.corners(corners).map(welded))
    }) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    edges.values().all(|&it| it == 0)
}

/// Materials split a mesh into surfaces, so a part may run through several.
pub(super) fn islands(surfaces: &[Surface]) -> Vec<Island> {
    let triangles = surfaces.iter().enumerate().flat_map(|(index, it)| {
        it.triangles
            .iter()
            .map(move |&corners| (index, it.corners(corners)))
    });
    let triangles = Vec::from_iter(triangles);
    let mut at_corner = BTreeMap::<_, Vec<usize>>::new();
    for (index, (_, corners)) in triangles.iter().enumerate() {
        corners
            .iter()
            .for_each(|&it| at_corner.entry(welded(it)).or_default().push(index));
    }
    let (mut is_seen, mut islands) = (vec![false; triangles.len()], Vec::new());
    for first in 0..triangles.len() {
        let (mut edge, mut own) = (vec![first], Vec::new());
        while let Some(index) = edge.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                own.push(triangles[index].1);
                edge.extend(
                    triangles[index]
                        .1
                        .iter()
                        .filter_map(|&it| at_corner.remove(&welded(it)))
                        .flatten(),
                );
            }
        }
        islands.extend((!own.is_empty()).then_some(Island {
            triangles: own,
            surface: triangles[first].0,
        }));
    }
    islands
}

pub(super) fn hull(points: impl Iterator<Item = Vec3>) -> Option<Convex> {
    let points: Vec<Vec3> = BTreeMap::from_iter(points.map(|it| (welded(it), it)))
        .into_values()
        .collect();
    match points.len() <= MOST_CORNERS {
        true => Convex::around(&points),
        false => Convex::around_outermost(&points),
    }
}

impl Island {
    /// They are made as they are asked for, so that too many can be refused early.
    pub fn solids(&self) -> impl Iterator<Item = Convex> {
        let whole = hull(self.triangles.iter().flatten().copied()).filter(|hull| {
            // A room's walls lie on its hull, but face inwards.
            let is_skin = |&[a, b, c]: &[Vec3; 3]| {
                let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a));
                let mut near = hull
                    .faces
                    .iter()
                    .filter(|it| it.plane.height_of(middle) > -SHALLOW_M);
                near.any(|it| it.plane.normal.dot(normal) >= -normal.length() / 2.0)
            };
            hull.size().max_element() <= SMALL_M || self.triangles.iter().all(is_skin)
        });
        let slabs = self
            .triangles
            .iter()
            .take(if whole.is_some() { 0 } else { usize::MAX })
            .filter_map(|&[a, b, c]| {
                let behind = (b - a).cross(c - a).try_normalize()? * -SLAB_M;
                Convex::around(&[a, b, c, a + behind, b + behind, c + behind])
            });
        whole.into_iter().chain(slabs)
    }
}
