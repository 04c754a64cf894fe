//! Finds doorways that a standing player would have to duck through.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::content::piece::Piece;
use crate::content::{Origin, Problem};
use crate::rules::stage::Stage;
use crate::rules::stage::reach::{CELL_M, ReachableArea};

const LOWEST_M: f32 = 2.1;
/// A doorway has a jamb within this distance on each side, and headroom within it before and behind.
const JAMB_M: f32 = 1.6;
const BEYOND_M: f32 = 0.9;
/// So that a ray along a lintel's edge is still under it.
const SLACK_M: f32 = 0.01;

pub(super) fn low(stage: &Stage, reach: &ReachableArea) -> Vec<Problem> {
    let physics = &stage.scenery;
    let has_headroom =
        |feet: Vec3| physics.is_clear(feet + Vec3::Y * 0.5, feet + Vec3::Y * (LOWEST_M - SLACK_M));
    let mut lintels = BTreeMap::new();
    for feet in reach.places() {
        let waist = feet + Vec3::Y;
        // A lintel may be thinner than a cell, so it is looked for from the side.
        for through in [
            Vec3::X,
            Vec3::Z,
            Vec3::new(1.0, 0.0, 1.0).normalize(),
            Vec3::new(1.0, 0.0, -1.0).normalize(),
        ] {
            let brow = feet + Vec3::Y * (LOWEST_M - SLACK_M);
            let Some(hit) = physics
                .ray(brow, brow + through * CELL_M * 1.5)
                .filter(|it| has_headroom(feet) && it.normal.dot(through) < -0.9)
            else {
                continue;
            };
            let under = (hit.point + through * SLACK_M).with_y(waist.y);
            let (beyond, across) = (under + through * BEYOND_M, through.cross(Vec3::Y) * JAMB_M);
            let is_way_through = physics.is_clear(waist, beyond)
                && reach.is_near(beyond - Vec3::Y, CELL_M + 0.1)
                && has_headroom(beyond - Vec3::Y);
            let has_jambs = || {
                !physics.is_clear(under, under + across) && !physics.is_clear(under, under - across)
            };
            if let Some(soffit) = physics
                .ray(under, under.with_y(brow.y))
                .filter(|it| is_way_through && it.normal.y < -0.5 && has_jambs())
            {
                let pieces = stage.level.scenery.pieces.iter();
                let floor_m = physics
                    .floor(under - Vec3::Y)
                    .map_or(feet.y, |it| it.point.y);
                let lintel = pieces
                    .filter(|it| it.solid)
                    .find(|it| touches(it, soffit.point));
                lintels.extend(
                    lintel
                        .map(|it| (&it.origin, (soffit.point.y - floor_m, soffit.point)))
                        .filter(|&(_, (height_m, _))| height_m < LOWEST_M - SLACK_M),
                );
            }
        }
    }
    let describe = |(origin, (height_m, at)): (&Origin, (f32, Vec3))| {
        origin.problem(format!("the doorway under {at:.1} is too low: it is {height_m:.2} m high, and needs {LOWEST_M} m"))
    };
    lintels.into_iter().map(describe).collect()
}

fn touches(piece: &Piece, point: Vec3) -> bool {
    let local = piece.pose.inverse().point(point);
    piece
        .form
        .faces
        .iter()
        .all(|face| face.plane.height_of(local) < SLACK_M)
}
