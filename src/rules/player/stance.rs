//! Keeps the play space true to the body: through recentres, jumps in the tracking, and changes of posture.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;

use super::Player;
use crate::content::Library;
use crate::content::tuning::BodyTuning;
use crate::history::parts::{Footing, Mover};
use crate::history::{Event, ObjectId};
use crate::input::{Command, Poses};
use crate::math::{Pose, level, turn_between};
use crate::rules::chronicle::Context;
use crate::rules::judge::Bench;
use crate::rules::space::Body;
use crate::rules::tick::{RunTick, Step, TickInput};
use crate::settings::{Controllers, Crouch, Posture, Settings};

/// From the eyes to the top of the head.
const CROWN_M: f32 = 0.12;
const SHORTEST_BODY_M: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    let systems = (take_poses, recentre, arrive, lift, fit_height).chain();
    app.init_resource::<HeadBefore>()
        .add_systems(RunTick, systems.in_set(Step::Track));
}

/// The head on the tick before, in the play space.
#[derive(Resource, Default)]
struct HeadBefore(Pose);

fn take_poses(
    mut poses: Single<&mut Poses>,
    settings: Single<&Settings>,
    input: Res<TickInput>,
    mut before: ResMut<HeadBefore>,
) {
    before.0 = std::mem::replace(&mut **poses, input.poses).head;
    if settings.controllers == Controllers::One {
        poses.hands[settings.handedness.other()] = None;
    }
}

fn recentre(
    mut player: Single<Player>,
    before: Res<HeadBefore>,
    input: Res<TickInput>,
    library: Res<Library>,
) {
    let head = player.poses.head;
    let turn_rad = if input.commands.contains(&Command::Recentre) {
        std::mem::replace(&mut player.stance.forward_rad, head.heading()) - head.heading()
    } else if *player.footing != Footing::Arriving
        && has_jumped(before.0, head, &library.tuning.body)
    {
        let turn_rad = before.0.heading() - head.heading();
        player.stance.forward_rad = turn_between(turn_rad, player.stance.forward_rad);
        turn_rad
    } else {
        return;
    };
    let footing = player.footing.clone();
    let feet = player.feet.position;
    player.turn(Mover::Recentre, turn_rad);
    player.jump_to(Mover::Recentre, feet);
    *player.footing = footing;
}

/// No head moves like this, so the tracking's origin has.
fn has_jumped(before: Pose, after: Pose, body: &BodyTuning) -> bool {
    let has_turned = turn_between(before.heading(), after.heading()).abs() >= FRAC_PI_4;
    let limit_m = if has_turned {
        body.turned_origin_jump_m
    } else {
        body.origin_jump_m
    };
    level(after.position - before.position).length() > limit_m
}

fn arrive(mut player: Single<Player>, mut context: ResMut<Context>) {
    if *player.footing == Footing::Arriving {
        let at = player.feet.position;
        player.jump_to(Mover::Arrival, at);
        context.push(Event::Arrival {
            actor: ObjectId::player(),
            at,
        });
    }
}

/// The lift goes by the settings and never by the head, so arriving in a crouch cannot move the floor.
fn lift(mut player: Single<Player>, settings: Single<&Settings>, library: Res<Library>) {
    let body = &library.tuning.body;
    let wanted_eyes_m = match settings.posture {
        Posture::Seated => body.eyes_m,
        Posture::Standing => settings
            .standing_eyes
            .max(body.lowest_eyes_m)
            .min(body.highest_eyes_m),
    };
    player.stance.is_crouched &= settings.crouch == Crouch::Button;
    let crouch_m = if player.stance.is_crouched {
        body.crouch_m
    } else {
        0.0
    };
    let lift_m = wanted_eyes_m - settings.eye_height_m() - crouch_m;
    let change_m = lift_m - std::mem::replace(&mut player.stance.lift_m, lift_m);
    player.shift(Mover::Calibration, Vec3::Y * change_m);
}

/// Under a low roof the body stays short, and it is the head alone that meets the roof.
fn fit_height(mut player: Single<Player>, bench: Bench) {
    let crown_m = player.poses.head.position.y + player.stance.lift_m + CROWN_M;
    // In steps, so that the part does not change with every nod.
    let height_m = ((crown_m * 20.0).ceil() / 20.0)
        .max(SHORTEST_BODY_M)
        .min(bench.library.tuning.body.height_m);
    if height_m <= player.stance.height_m
        || bench.space.fits(Body {
            height_m,
            ..player.body()
        })
    {
        player.stance.height_m = height_m;
    }
}
