//! The teleport arc and its marker: a ring where the player would land, or a cross where they cannot.
//! While it recharges the cross is small and upright, so that nothing rests on colour alone.

use bevy::prelude::*;

use super::follow::Played;
use super::props::{PropMaker, shown};
use super::render::tint;
use crate::base::math::{Place, Pose};
use crate::frame::{FramePhase, Live};
use crate::rules::facing_on_landing;
use crate::state::Refusal;
use crate::state::parts::Gesture;
use crate::state::settings::Settings;

const DASHES: usize = 24;
/// The share of its stretch of the arc that each dash covers.
const DASH_SHARE: f32 = 0.6;
const VALID: Vec3 = Vec3::new(0.25, 0.9, 0.8);
const RECHARGING: Vec3 = Vec3::splat(0.5);
const INVALID: Vec3 = Vec3::new(1.0, 0.12, 0.08);
const UPRIGHT: Transform = Transform {
    // An eighth of a turn about Z.
    rotation: Quat::from_xyzw(0.0, 0.0, 0.382_683_4, 0.923_879_5),
    scale: Vec3::splat(0.6),
    ..Transform::IDENTITY
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_marker)
        .add_systems(Update, show_marker.in_set(FramePhase::Draw));
}

#[derive(Component, Clone, Copy)]
enum MarkerPart {
    Dash(usize),
    Ring,
    /// Which way the player will face.
    Arrow,
    Cross,
}

fn spawn_marker(mut maker: PropMaker) {
    let dashes = (0..DASHES).map(|index| ("beam", MarkerPart::Dash(index)));
    let ends = [
        ("landing-ring", MarkerPart::Ring),
        ("landing-arrow", MarkerPart::Arrow),
        ("landing-cross", MarkerPart::Cross),
    ];
    for (prefab, part) in dashes.chain(ends) {
        maker.spawn(prefab, (part, Visibility::Hidden, tint(VALID)));
    }
}

fn show_marker(
    mut parts: Query<(
        &MarkerPart,
        &mut Transform,
        &mut Visibility,
        &mut bevy::mesh::MeshTag,
    )>,
    gesture: Single<&Gesture>,
    settings: Single<&Settings>,
    drawn: Res<Played>,
    live: Live,
) {
    let hand =
        drawn.hands[settings.handedness].filter(|_| matches!(**gesture, Gesture::Aiming { .. }));
    let teleport = hand.map(|hand| live.judge().teleport(drawn.head.position, hand));
    for (&part, mut transform, mut visibility, mut tag) in &mut parts {
        let placed = teleport.as_ref().and_then(|teleport| {
            let along = |share: f32| point_along(&teleport.arc, share);
            *tag = tint(match teleport.landing {
                Ok(_) => VALID,
                Err(Refusal::NotReady) => RECHARGING,
                Err(_) => INVALID,
            });
            match (part, teleport.landing.as_ref().map(|landing| landing.feet)) {
                (MarkerPart::Dash(index), _) => {
                    let [from, to] = [1.0 - DASH_SHARE, 1.0]
                        .map(|end| along((index as f32 + end) / DASHES as f32));
                    let width = 0.6 + from.distance(drawn.head.position) * 0.7;
                    Some(beam(from, to, width))
                }
                (MarkerPart::Ring, Ok(feet)) => Some(Transform::from_translation(feet)),
                (MarkerPart::Cross, Err(refusal)) => {
                    // As far along as can be seen, because an arc into the sea often ends behind an edge.
                    let is_seen = |&&point: &&Vec3| {
                        live.judge().physics.is_clear(
                            drawn.head.position,
                            point.move_towards(drawn.head.position, 0.1),
                        )
                    };
                    let end = teleport
                        .arc
                        .iter()
                        .rfind(is_seen)?
                        .move_towards(drawn.head.position, 0.25);
                    let cross = Transform::from(Pose::facing(end, end - drawn.head.position));
                    Some(if *refusal == Refusal::NotReady {
                        cross * UPRIGHT
                    } else {
                        cross
                    })
                }
                (MarkerPart::Arrow, Ok(feet)) => Some(
                    Place::new(feet, facing_on_landing(**gesture, hand?, &settings)?)
                        .pose()
                        .into(),
                ),
                (MarkerPart::Ring | MarkerPart::Arrow | MarkerPart::Cross, _) => None,
            }
        });
        visibility.set_if_neq(shown(placed.is_some()));
        if let Some(placed) = placed {
            *transform = placed;
        }
    }
}

/// Stretches the `beam` prefab, which is a metre long, between two points.
pub(super) fn beam(from: Vec3, to: Vec3, width: f32) -> Transform {
    let scale = Vec3::new(width, width, from.distance(to).max(0.001));
    Transform::from(Pose::facing(from, to - from)).with_scale(scale)
}

fn point_along(points: &[Vec3], share: f32) -> Vec3 {
    let last = points.len() - 1;
    let at = share * last as f32;
    let index = (at as usize).min(last);
    points[index].lerp(points[(index + 1).min(last)], at.fract())
}
