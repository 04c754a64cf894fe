//! The main hand's stick: sideways to turn, and forward to aim a teleport.

use bevy::prelude::*;

use super::body::past_dead_zone;
use super::{Player, PlayerItem};
use crate::content::tuning::StickTuning;
use crate::history::parts::{Game, Gesture, Phase};
use crate::history::{Deed, Event, ObjectId, Refusal};
use crate::math::TICK_S;
use crate::rules::chronicle::Context;
use crate::rules::judge::Bench;
use crate::rules::tick::{RunTick, Step, TickInput};
use crate::settings::{Settings, Turning};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, steer.in_set(Step::Steer));
}

fn steer(
    player: Single<(Player, &mut Gesture)>,
    game: Single<(&Game, &Settings)>,
    input: Res<TickInput>,
    bench: Bench,
    mut context: ResMut<Context>,
) {
    let (mut player, mut gesture) = player.into_inner();
    let (game, settings) = *game;
    let tuning = &bench.library.tuning;
    let stick = input.controls.sticks[settings.handedness];
    let before = *gesture;
    *gesture = match next_gesture(before, stick, &tuning.sticks) {
        Gesture::Aiming if game.phase != Phase::Play => Gesture::Spent,
        next => next,
    };
    match (before, *gesture, settings.turn) {
        (Gesture::Aiming, Gesture::Centred, _) if game.phase == Phase::Play => {
            context.push(teleport(&mut player, settings, &bench));
        }
        (Gesture::Centred, Gesture::Turning, Turning::Snap) => {
            let degrees = -stick.x.signum() * settings.snap_degrees;
            turn(&mut player, degrees);
            let actor = ObjectId::player();
            context.push(Event::Turn { actor, degrees });
        }
        (_, Gesture::Turning, Turning::Smooth) => {
            let push = past_dead_zone(stick, tuning.sticks.dead_zone).x;
            turn(&mut player, -push * tuning.body.turn_deg_s * TICK_S);
        }
        _ => {}
    }
}

/// The first push decides a gesture, and it lasts until the stick is centred. So one gesture never
/// both turns and teleports, and jitter at the threshold does nothing.
fn next_gesture(gesture: Gesture, stick: Vec2, tuning: &StickTuning) -> Gesture {
    let is_pushed = stick.length() >= tuning.engage;
    match gesture {
        _ if stick.length() < tuning.release => Gesture::Centred,
        Gesture::Centred if is_pushed && stick.x.abs() >= stick.y.abs() => Gesture::Turning,
        Gesture::Centred if is_pushed && stick.y > 0.0 => Gesture::Aiming,
        Gesture::Aiming if stick.y <= -tuning.engage => Gesture::Spent,
        _ => gesture,
    }
}

/// Turns the play space about the head, so that the head stays where it is.
fn turn(player: &mut PlayerItem, degrees: f32) {
    let head = player.head().position;
    player.rig.0 = player.rig.turned_about(head, degrees.to_radians());
}

fn teleport(player: &mut PlayerItem, settings: &Settings, bench: &Bench) -> Event {
    let (actor, from) = (ObjectId::player(), player.feet.position);
    let hand = player.hand(settings.handedness).ok_or(Refusal::Untracked);
    match hand.and_then(|hand| {
        bench
            .judge(from)
            .teleport(player.head().position, hand)
            .landing
    }) {
        Ok(to) => {
            player.jump_to(to);
            Event::Teleport { actor, from, to }
        }
        Err(reason) => Event::Refused {
            actor,
            deed: Deed::Teleport,
            reason,
        },
    }
}
