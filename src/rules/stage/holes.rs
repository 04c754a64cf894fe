//! Joins each hole in a region of the navmesh to the region's outline.
//!
//! A region that closes round a post or a crate has a second contour, wound the other way.
//! rerecast cannot triangulate those, so each is spliced into the outline along a cut of no width.

use bevy::math::{I64Vec2, U16Vec3, Vec3Swizzles};
use rerecast::Contour;

type Ring = [(U16Vec3, u32)];

pub(super) fn bridge(contours: &mut Vec<Contour>) {
    let mut holes: Vec<Contour> = contours.extract_if(.., |c| is_hole(&c.vertices)).collect();
    // From the left, so that no hole still to be joined is ever walled in by the others.
    holes.sort_by_key(|hole| hole.vertices.iter().map(|(at, _)| at.x).min());
    for (index, hole) in holes.iter().enumerate() {
        let unjoined = holes[index..]
            .iter()
            .filter(|other| other.region == hole.region);
        let unjoined: Vec<&Ring> = unjoined.map(|other| &other.vertices[..]).collect();
        let outline = contours
            .iter_mut()
            .find(|outline| outline.region == hole.region);
        if let Some(Contour {
            vertices: outline, ..
        }) = outline
            && let Some((outer, inner)) = shortest_cut(outline, &hole.vertices, &unjoined)
        {
            let round_the_hole = hole
                .vertices
                .iter()
                .cycle()
                .skip(inner)
                .take(hole.vertices.len() + 1);
            let back_out = outline[outer];
            outline.splice(
                outer + 1..outer + 1,
                round_the_hole.copied().chain([back_out]),
            );
        }
    }
}

/// A corner of the outline and a corner of the hole that can see each other.
fn shortest_cut(outline: &Ring, hole: &Ring, obstacles: &[&Ring]) -> Option<(usize, usize)> {
    let pairs =
        (0..outline.len()).flat_map(|outer| (0..hole.len()).map(move |inner| (outer, inner)));
    let mut cuts: Vec<(usize, usize)> = pairs.collect();
    cuts.sort_by_key(|&(outer, inner)| {
        corner(outline, outer).distance_squared(corner(hole, inner))
    });
    cuts.into_iter().find(|&(outer, inner)| {
        let (from, to) = (corner(outline, outer), corner(hole, inner));
        let mut walls = obstacles
            .iter()
            .chain([&outline])
            .flat_map(|ring| edges(ring));
        opens_towards(outline, outer, to)
            && opens_towards(hole, inner, from)
            && !walls.any(|wall| blocks(wall, from, to))
    })
}

fn corner(ring: &Ring, index: usize) -> I64Vec2 {
    ring[index % ring.len()].0.xz().as_i64vec2()
}

fn edges(ring: &Ring) -> impl Iterator<Item = (I64Vec2, I64Vec2)> + '_ {
    (0..ring.len()).map(|index| (corner(ring, index), corner(ring, index + 1)))
}

/// 1 if `point` is on the walkable side of the edge from `a` to `b`, -1 if not, and 0 if in line.
fn side(a: I64Vec2, b: I64Vec2, point: I64Vec2) -> i64 {
    (point - a).perp_dot(b - a).signum()
}

fn is_hole(ring: &Ring) -> bool {
    edges(ring).map(|(a, b)| b.perp_dot(a)).sum::<i64>() < 0
}

/// Whether a line from this corner to `point` sets off over walkable ground.
fn opens_towards(ring: &Ring, index: usize, point: I64Vec2) -> bool {
    let [before, at, after] = [ring.len() - 1, 0, 1].map(|step| corner(ring, index + step));
    let sides = [side(before, at, point), side(at, after, point)];
    if side(before, at, after) >= 0 {
        sides == [1, 1]
    } else {
        sides.contains(&1)
    }
}

fn blocks((a, b): (I64Vec2, I64Vec2), from: I64Vec2, to: I64Vec2) -> bool {
    side(a, b, from) * side(a, b, to) < 0 && side(from, to, a) * side(from, to, b) <= 0
}
