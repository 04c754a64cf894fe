//! Marks what the tutorial's step is about, and leads the eye to it.

use bevy::prelude::*;

use super::beacons::GLOW;
use super::particles::ParticleEmitter;
use super::props::PropMaker;
use super::tutorial::Tutorial;
use super::{Drawn, chevrons};
use crate::frame::{FramePhase, Live};

/// The halo's width, for each metre that it is away.
const HALO_SPREAD: f32 = 0.35;
/// It is in view within this angle of the gaze.
const VIEW_RAD: f32 = 0.6;
/// Chevrons stay for this long before they are laid afresh.
const CHEVRONS_S: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (mark, lead_to).in_set(FramePhase::Draw));
}

#[derive(Component)]
struct TargetGlow;

#[derive(Component, Clone)]
struct LessonChevron;

fn mark(
    (tutorial, drawn): (Res<Tutorial>, Res<Drawn>),
    glow: Option<Single<(Entity, &mut Transform), With<TargetGlow>>>,
    mut maker: PropMaker,
) {
    match (tutorial.target, glow.map(Single::into_inner)) {
        (Some(at), Some((_, mut transform))) => {
            transform.translation = at;
            transform.scale = Vec3::splat(HALO_SPREAD * at.distance(drawn.head.position));
        }
        (Some(at), None) => {
            let halo = maker.props.halo(at, HALO_SPREAD, GLOW);
            let motes = ParticleEmitter::of(&maker.library, "beacon");
            maker.commands.spawn((halo, motes, TargetGlow));
        }
        (None, Some((glow, _))) => maker.commands.entity(glow).despawn(),
        (None, None) => {}
    }
}

fn lead_to(
    (tutorial, drawn, live, time): (Res<Tutorial>, Res<Drawn>, Live, Res<Time<Real>>),
    laid: Query<Entity, With<LessonChevron>>,
    mut laid_s: Local<f32>,
    mut maker: PropMaker,
) {
    let head = drawn.head;
    let is_unseen = |&at: &Vec3| head.forward().angle_between(at - head.position) > VIEW_RAD;
    let unseen = tutorial.target.filter(is_unseen);
    *laid_s += time.delta_secs();
    if unseen.is_some() && !laid.is_empty() && *laid_s < CHEVRONS_S {
        return;
    }
    for chevron in &laid {
        maker.commands.entity(chevron).despawn();
    }
    if let Some(at) = unseen {
        *laid_s = 0.0;
        chevrons::lay(
            (head, at),
            (GLOW, LessonChevron),
            live.judge().physics,
            &mut maker,
        );
    }
}
