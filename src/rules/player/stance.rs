//! Keeps the play space true to the body: through recentres, jumps in the tracking, and changes of posture.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;

use super::Player;
use crate::base::math::{Place, Pose, level, turn_between};
use crate::base::{Poses, Side, Sided};
use crate::content::Library;
use crate::content::tuning::BodyTuning;
use crate::input::Command;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::judge::RulesEnv;
use crate::rules::physics::Body;
use crate::rules::tick::{RunTick, TickInput, TickPhase};
use crate::state::parts::{Footing, MoveCause, Torso};
use crate::state::settings::{Crouch, Posture, Settings};
use crate::state::{Event, ObjectId};

/// From the eyes to the top of the head.
const CROWN_M: f32 = 0.12;
/// A hand that keeps its place beside the head to within this has moved as one with it.
const RIGID_M: f32 = 0.05;
const SHORTEST_BODY_M: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        take_poses,
        follow_poses,
        arrive,
        lift,
        fit_height,
        super::walking::halt,
    )
        .chain();
    app.init_resource::<PosesBefore>()
        .add_systems(RunTick, systems.in_set(TickPhase::Track));
}

/// The poses on the tick before, in the play space.
#[derive(Resource, Default)]
struct PosesBefore(Poses);

fn take_poses(
    mut poses: Single<&mut Poses>,
    settings: Single<&Settings>,
    input: Res<TickInput>,
    mut before: ResMut<PosesBefore>,
) {
    before.0 = std::mem::replace(&mut **poses, input.poses);
    poses.hands = Sided::from_fn(|side| poses.hands[side].filter(|_| settings.uses(side)));
}

/// The torso follows the head and hands, unless it is the whole space that has moved.
fn follow_poses(
    mut player: Single<Player>,
    settings: Single<&Settings>,
    before: Res<PosesBefore>,
    input: Res<TickInput>,
    library: Res<Library>,
) {
    let head = player.poses.head;
    let turn_rad = if input.commands.contains(&Command::Recentre) {
        std::mem::replace(&mut player.stance.forward_rad, head.heading()) - head.heading()
    } else if *player.footing != Footing::Arriving
        && (input.commands.contains(&Command::Handover)
            || has_jumped(&before.0, player.poses, &library.tuning.body))
    {
        let turn_rad = before.0.head.heading() - head.heading();
        player.stance.forward_rad = turn_between(turn_rad, player.stance.forward_rad);
        turn_rad
    } else {
        *player.torso = match *player.footing {
            Footing::Arriving => Torso::under(head),
            _ => player
                .torso
                .following(&before.0, player.poses, settings.wearing()),
        };
        return;
    };
    *player.torso = Torso::under(head);
    let footing = player.footing.clone();
    let feet = player.feet.position;
    player.turn(MoveCause::Recentre, turn_rad);
    player.jump_to(MoveCause::Recentre, feet);
    *player.footing = footing;
}

/// No person moves like this, so the tracking's origin has.
fn has_jumped(before: &Poses, after: &Poses, body: &BodyTuning) -> bool {
    let head_m = level(after.head.position - before.head.position).length();
    // A head that tips through the vertical swings its heading, and hardly turns.
    let heading_rad = turn_between(before.head.heading(), after.head.heading()).abs();
    if heading_rad.min(before.head.rotation.angle_between(after.head.rotation)) < FRAC_PI_4 {
        return head_m > body.origin_jump_m;
    }
    // A turn of the whole space can leave the head where it was, but it takes the hands with it.
    let upright = |head: Pose| Place::new(level(head.position), head.heading()).pose();
    let jump = upright(after.head) * upright(before.head).inverse();
    let came_along = |&side: &Side| {
        let hands = before.hands[side].zip(after.hands[side]);
        hands.is_some_and(|(from, to)| {
            jump.point(from.pose.position).distance(to.pose.position) < RIGID_M
        })
    };
    let space_m = if Side::BOTH.iter().any(came_along) {
        jump.position.length()
    } else {
        0.0
    };
    head_m.max(space_m) > body.turned_origin_jump_m
}

fn arrive(mut player: Single<Player>, mut context: ResMut<FrameContext>) {
    if *player.footing == Footing::Arriving {
        let at = player.feet.position;
        player.jump_to(MoveCause::Arrival, at);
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
    player.shift(MoveCause::Calibration, Vec3::Y * change_m);
}

/// Under a low roof the body stays short, and it is the head alone that meets the roof.
fn fit_height(mut player: Single<Player>, env: RulesEnv) {
    let crown_m = player.poses.head.position.y + player.stance.lift_m + CROWN_M;
    // In steps, so that the part does not change with every nod.
    let height_m = ((crown_m * 20.0).ceil() / 20.0)
        .max(SHORTEST_BODY_M)
        .min(env.library.tuning.body.height_m);
    if height_m <= player.stance.height_m
        || env.physics.fits(Body {
            height_m,
            ..player.body()
        })
    {
        player.stance.height_m = height_m;
    }
}
