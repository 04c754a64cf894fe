//! The vertices of one face of a painted piece, with what `shaders/surface.wgsl` needs for its pattern and its wear.

use bevy::prelude::*;

use super::mesh::Vertex;
use crate::base::math::Face;
use crate::content::bake::UvChart;
use crate::content::piece::Piece;

/// Edges are worn, and so paler. They are also duller, or their highlights would be thin enough to shimmer.
const CHAMFER_PALENESS: f32 = 1.25;
const CHAMFER_SHEEN: f32 = 0.6;
/// No two pieces are painted quite alike.
const PAINT_SPREAD: f32 = 0.14;
/// Half the size of a face, where it has no edge to wear.
const EDGELESS_M: f32 = 1000.0;

/// What a face of the scenery has from the bake.
#[derive(Clone, Copy)]
pub struct BakedFace<'a> {
    pub chart: &'a UvChart,
    pub reflection: u8,
}

pub(super) fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

pub(super) fn vertices(
    piece: &Piece,
    face: &Face,
    baked: Option<BakedFace>,
) -> impl Iterator<Item = Vertex> {
    let Piece { pose, paint, .. } = piece;
    let seed = pose.position.dot(Vec3::new(127.1, 311.7, 74.7)).to_bits();
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let (tone, seed) = (1.0 + (rng.f32() - 0.5) * PAINT_SPREAD, rng.u8(..));
    let (tone, sheen) = match face.is_chamfer {
        true => (tone * CHAMFER_PALENESS, paint.sheen * CHAMFER_SHEEN),
        false => (tone, paint.sheen),
    };
    let Rect { min, max } = baked.map(|it| it.chart.bounds()).unwrap_or_default();
    let (places, pattern) = layout(piece, face);
    (face.corners.iter().zip(places)).map(move |(&corner, place)| {
        let position = pose.point(corner);
        let texel = baked.map_or(Vec2::ZERO, |it| it.chart.texel(position));
        Vertex {
            position: position.into(),
            normal: piece
                .normal_at(position, pose.rotation * face.plane.normal)
                .into(),
            paint: (*paint.colour * tone).extend(paint.glow).into(),
            courses: [place.x, place.y, pattern.x, pattern.y],
            light: texel.extend(sheen).into(),
            chart: [min.x, min.y, max.x, max.y],
            finish: [paint.metallic, paint.transmission, paint.grain, paint.bump]
                .map(|it| byte(*it)),
            seed,
            sway: byte(piece.sway.dot(corner.extend(1.0)) * 2.0),
            afloat: byte(piece.is_afloat.into()),
            reflection: baked.map_or(0, |it| it.reflection),
            ..default()
        }
    })
}

/// Each corner's place on the face in metres, and the last two numbers of [`Vertex::courses`].
fn layout(piece: &Piece, face: &Face) -> (Vec<Vec2>, Vec2) {
    let (normal, is_level) = (face.plane.normal, face.plane.normal.y.abs() > 0.999);
    let is_curved = piece.round.is_some() && !is_level;
    // Courses run level on a wall or a roof, and along the piece's own X on a floor.
    let along = if is_level {
        Vec3::X
    } else {
        Vec3::Y.cross(normal).normalize_or(Vec3::X)
    };
    let origin = piece.pose.rotation.inverse() * piece.pose.position;
    let radius_m = if is_curved {
        piece.form.size().x / 2.0
    } else {
        0.0
    };
    let place = |&corner: &Vec3| {
        let flat = Vec2::new(
            (origin + corner).dot(along),
            (origin + corner).dot(normal.cross(along)),
        );
        if !is_curved {
            return flat;
        }
        let turn_rad = ops::atan2(normal.x, normal.z)
            + ops::atan2(corner.dot(along), corner.xz().dot(normal.xz().normalize()));
        Vec2::new(turn_rad * radius_m, origin.y + corner.y)
    };
    let places = Vec::from_iter(face.corners.iter().map(place));
    if piece.paint.courses.y > 0.0 && !face.is_chamfer {
        return (places, piece.paint.courses);
    }
    let bounds = (places.iter()).fold(Rect::EMPTY, |bounds, &it| bounds.union_point(it));
    let is_on_an_edge =
        |it: &Vec2| ((it - bounds.center()).abs() - bounds.half_size()).max_element() > -0.04;
    let is_worn = !piece.is_sharp
        && !face.is_chamfer
        && (is_curved || places.len() == 4 && places.iter().all(is_on_an_edge));
    let (middle, half_m) = match (is_worn, is_curved) {
        (true, true) => (
            bounds.center().with_x(0.0),
            bounds.half_size().with_x(EDGELESS_M),
        ),
        (true, false) => (bounds.center(), bounds.half_size()),
        (false, _) => (Vec2::ZERO, Vec2::splat(EDGELESS_M)),
    };
    // Grain runs along the first of the two, so that is the longer.
    let is_upright = is_curved || bounds.height() > bounds.width();
    let turned = |it: Vec2| if is_upright { it.yx() } else { it };
    (
        places.into_iter().map(|it| turned(it - middle)).collect(),
        -turned(half_m),
    )
}
