//! A brush, which is the space behind all its planes.

use bevy::math::DVec3;
use quake_map::Surface;

use crate::base::math::edges;

const MOST_FACES: usize = 128;
/// In the map's units: far beyond the largest map, and far under its finest grid.
const BOUNDLESS: f64 = 1e6;
const SAME: f64 = 1e-3;

pub(super) struct BrushSolid {
    pub corners: Vec<DVec3>,
    /// Each one's name without its folder, the one that covers most first.
    pub textures: Vec<String>,
}

pub(super) fn solid_of(faces: &[Surface]) -> Result<BrushSolid, String> {
    if faces.len() > MOST_FACES {
        return Err(format!("a brush may have at most {MOST_FACES} faces"));
    }
    let plane = |face: &Surface| {
        let [a, b, c] = face.half_space.map(DVec3::from);
        Some((a, (c - a).cross(b - a).try_normalize()?))
    };
    let planes: Vec<_> = faces
        .iter()
        .map(plane)
        .collect::<Option<_>>()
        .ok_or("a face's three points are in a line")?;
    let (mut corners, mut textures) = (Vec::<DVec3>::new(), Vec::<(String, f64)>::new());
    for (face, &(point, normal)) in faces.iter().zip(&planes) {
        let across = normal.any_orthonormal_vector() * BOUNDLESS * 2.0;
        let (up, middle) = (normal.cross(across), normal * normal.dot(point));
        let square = [-across - up, across - up, across + up, up - across].map(|it| middle + it);
        let outline = planes
            .iter()
            .fold(square.to_vec(), |outline, &other| behind(other, &outline));
        let area = outline
            .windows(2)
            .map(|it| (it[0] - outline[0]).cross(it[1] - outline[0]).length())
            .sum();
        let name = face.texture.to_string_lossy().to_lowercase();
        let name = name.rsplit('/').next().unwrap_or_default().to_owned();
        match textures.iter_mut().find(|(texture, _)| *texture == name) {
            Some((_, covered)) => *covered += area,
            None => textures.push((name, area)),
        }
        for corner in outline {
            if corners
                .iter()
                .all(|other| other.distance(corner) > SAME * 10.0)
            {
                corners.push(corner);
            }
        }
    }
    let is_closed =
        corners.len() >= 4 && corners.iter().all(|it| it.abs().max_element() < BOUNDLESS);
    if !is_closed {
        return Err("this brush's faces close round nothing".into());
    }
    textures.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let textures = textures.into_iter().rev().map(|(name, _)| name).collect();
    Ok(BrushSolid { corners, textures })
}

/// The part of a convex polygon that is behind a plane. A map's numbers are too large for `math::Plane`.
fn behind((point, normal): (DVec3, DVec3), polygon: &[DVec3]) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (a, b) in edges(polygon) {
        let [over_a, over_b] = [a, b].map(|it| normal.dot(it - point));
        kept.extend((over_a <= SAME).then_some(a));
        if over_a.min(over_b) < -SAME && over_a.max(over_b) > SAME {
            kept.push(a.lerp(b, over_a / (over_a - over_b)));
        }
    }
    kept
}
