//! Smooth movement: walking, running, striding over a gap, and the dash.

use bevy::prelude::*;

use super::Player;
use crate::base::math::{TICK_S, level};
use crate::input::Command;
use crate::rules::judge::RulesEnv;
use crate::rules::tick::TickInput;
use crate::state::parts::{Footing, Game, Gesture, MoveCause, Phase, Stride};
use crate::state::settings::{Controllers, Locomotion, Settings, WalkTowards};

/// A stride over a gap is never slower than this.
const SLOWEST_LEAP_M_S: f32 = 2.0;

pub(super) fn walk(
    player: Single<(Player, &mut Stride, &Gesture)>,
    settings: Single<&Settings>,
    input: Res<TickInput>,
    env: RulesEnv,
) {
    let (mut player, mut stride, &gesture) = player.into_inner();
    let side = settings.wrist_hand();
    let is_walking = settings.locomotion == Locomotion::Smooth
        && (settings.controllers == Controllers::Both || gesture == Gesture::Walking);
    let stick = if is_walking {
        input.controls.sticks[side]
    } else {
        Vec2::ZERO
    };
    let push = settings.past_dead_zone(stick);
    let hand = player
        .hand(side)
        .filter(|_| settings.walk_towards == WalkTowards::Hand);
    let heading = Quat::from_rotation_y(hand.map_or(player.head(), |hand| hand.pose).heading());
    let top_m_s = if input.controls.run {
        settings.run_speed.max(settings.walk_speed)
    } else {
        settings.walk_speed
    };
    let pace = env.judge(&player).pace;
    let wanted = heading * Vec3::new(push.x, 0.0, -push.y) * top_m_s * pace;
    let ramp_m_s = if stride.0.length() > settings.walk_speed {
        settings.run_speed.max(top_m_s)
    } else {
        top_m_s
    };
    stride.0 = stride
        .0
        .move_towards(wanted, ramp_m_s * TICK_S / settings.ramp_seconds);
    let spare_m_s = (env.library.tuning.teleport.pace_m_s * pace - stride.0.length()).max(0.0);
    player.stance.teleport_debt_m = (player.stance.teleport_debt_m - spare_m_s * TICK_S).max(0.0);

    let is_on_foot = matches!(*player.footing, Footing::Grounded | Footing::Falling { .. });
    if stride.0 == Vec3::ZERO || !is_on_foot {
        return;
    }
    let body = player.body();
    let feet = env.physics.walk(body, stride.0 * TICK_S);
    player.shift(MoveCause::Walk, level(feet - body.feet));
    player.feet.position = feet;
    if env.physics.floor(feet).is_none()
        && env.physics.floor(body.feet).is_some()
        && let Some(far_side) = env.judge(&player).across_gap(feet, stride.0.normalize())
    {
        *player.footing = Footing::Gliding {
            corners: vec![far_side],
            speed_m_s: stride.0.length().max(SLOWEST_LEAP_M_S),
            cause: MoveCause::Walk,
        };
    }
}

/// No ramp carries on through a pause or a lost life.
pub(super) fn halt(mut stride: Single<&mut Stride>, game: Single<&Game>, input: Res<TickInput>) {
    if game.phase != Phase::Play || input.commands.contains(&Command::Refocus) {
        stride.0 = Vec3::ZERO;
    }
}

pub(super) fn glide(mut player: Single<Player>, env: RulesEnv) {
    let mut feet = player.feet.position;
    let Footing::Gliding {
        corners,
        speed_m_s,
        cause,
    } = &mut *player.footing
    else {
        return;
    };
    let (mut left_m, cause) = (*speed_m_s * TICK_S, *cause);
    while let Some(&corner) = corners.last()
        && left_m > 0.0
    {
        let distance_m = feet.distance(corner);
        feet = feet.move_towards(corner, left_m);
        if distance_m <= left_m {
            corners.pop();
        }
        left_m -= distance_m;
    }
    let is_over = corners.is_empty();
    // A door may have swung into the way since it was judged.
    let is_blocked = !env
        .physics
        .is_clear(player.feet.position + Vec3::Y * 0.6, feet + Vec3::Y * 0.6);
    if !is_blocked {
        player.carry_to(cause, feet);
    }
    if is_over || is_blocked {
        *player.footing = Footing::Grounded;
    }
}
