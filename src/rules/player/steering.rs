//! The main hand's stick: sideways to turn, forward to aim a teleport, and back to crouch.

use bevy::prelude::*;

use super::{Player, PlayerItem};
use crate::base::math::{Pose, TICK_S, level};
use crate::content::tuning::StickTuning;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::judge::{Landing, RulesEnv};
use crate::rules::tick::{RunTick, TickInput, TickPhase};
use crate::state::parts::{Footing, Game, Gesture, MoveCause, Phase};
use crate::state::settings::{Controllers, Crouch, Locomotion, Settings, Switch, Turning};
use crate::state::{Event, ObjectId, PlayerAction, Refusal};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, steer.in_set(TickPhase::Steer));
}

fn steer(
    player: Single<(Player, &mut Gesture)>,
    game: Single<(&Game, &Settings)>,
    input: Res<TickInput>,
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
) {
    let (mut player, mut gesture) = player.into_inner();
    let (game, settings) = *game;
    let (tuning, stick) = (
        &env.library.tuning,
        settings.unless_resting(input.controls.sticks[settings.handedness]),
    );
    let is_one_stick_walking =
        settings.controllers == Controllers::One && settings.locomotion == Locomotion::Smooth;
    let before = *gesture;
    *gesture = match next_gesture(before, stick, settings.teleport_facing, &tuning.sticks) {
        Gesture::Aiming { .. } | Gesture::Back if game.phase != Phase::Play => Gesture::Spent,
        Gesture::Aiming { .. } if is_one_stick_walking => Gesture::Walking,
        Gesture::Aiming { .. } if !settings.teleports() => Gesture::Spent,
        next => next,
    };
    match (before, *gesture, settings.turn) {
        (Gesture::Aiming { .. }, Gesture::Centred, _) if game.phase == Phase::Play => {
            context.push(teleport(&mut player, before, settings, &env));
        }
        (Gesture::Centred, Gesture::Turning, Turning::Snap | Turning::AboutFace) => {
            let size = if settings.turn == Turning::Snap {
                settings.snap_degrees
            } else {
                180.0
            };
            let degrees = -stick.x.signum() * size;
            player.turn(MoveCause::SnapTurn, degrees.to_radians());
            context.push(Event::Turn {
                actor: ObjectId::player(),
                degrees,
            });
        }
        (_, Gesture::Turning, Turning::Smooth) => {
            let push = settings.past_dead_zone(stick).x;
            player.turn(
                MoveCause::SmoothTurn,
                (-push * settings.turn_speed * TICK_S).to_radians(),
            );
        }
        (Gesture::Centred, Gesture::Back, _) if settings.crouch == Crouch::Button => {
            player.stance.is_crouched ^= true;
            let change_m =
                tuning.body.crouch_m * if player.stance.is_crouched { -1.0 } else { 1.0 };
            player.stance.lift_m += change_m;
            player.shift(MoveCause::Crouch, Vec3::Y * change_m);
        }
        _ => {}
    }
}

/// The first push decides a gesture, and it lasts until the stick is centred. So one gesture never
/// both turns and teleports, and jitter at the threshold does nothing.
fn next_gesture(gesture: Gesture, stick: Vec2, facing: Switch, tuning: &StickTuning) -> Gesture {
    let is_pushed = stick.length() >= tuning.engage;
    let aiming = Gesture::Aiming {
        stick_rad: Vec2::Y.angle_to(stick),
    };
    match gesture {
        _ if stick.length() < tuning.release => Gesture::Centred,
        Gesture::Centred if is_pushed && stick.x.abs() >= stick.y.abs() => Gesture::Turning,
        Gesture::Centred if is_pushed && stick.y > 0.0 => aiming,
        Gesture::Centred if is_pushed => Gesture::Back,
        Gesture::Aiming { .. } if is_pushed && facing == Switch::On => aiming,
        Gesture::Aiming { .. } if stick.y <= -tuning.engage => Gesture::Spent,
        _ => gesture,
    }
}

/// The heading that a teleport would leave the player with, if they have chosen to pick one.
pub fn facing_on_landing(gesture: Gesture, hand: Pose, settings: &Settings) -> Option<f32> {
    match (gesture, settings.teleport_facing) {
        (Gesture::Aiming { stick_rad }, Switch::On) => Some(hand.heading() + stick_rad),
        _ => None,
    }
}

fn teleport(
    player: &mut PlayerItem,
    gesture: Gesture,
    settings: &Settings,
    env: &RulesEnv,
) -> Event {
    let hand = player.hand(settings.handedness).ok_or(Refusal::Untracked);
    let landing = hand.and_then(|hand| {
        let landing = env
            .judge(player)
            .teleport(player.head().position, hand.pose)
            .landing?;
        if let Some(yaw_rad) = facing_on_landing(gesture, hand.pose, settings) {
            player.turn(MoveCause::Teleport, yaw_rad - player.head().heading());
        }
        Ok(landing)
    });
    land(player, landing, settings, env)
}

/// Takes the player to a landing, by blink or by dash, and says what came of it.
pub fn land(
    player: &mut PlayerItem,
    landing: Result<Landing, Refusal>,
    settings: &Settings,
    env: &RulesEnv,
) -> Event {
    let (actor, from, tuning) = (
        ObjectId::player(),
        player.feet.position,
        &env.library.tuning.teleport,
    );
    let Landing { feet: to, way } = match landing {
        Ok(landing) => landing,
        Err(reason) => {
            return Event::Refused {
                actor,
                deed: PlayerAction::Teleport,
                reason,
            };
        }
    };
    player.stance.teleport_debt_m = from.distance(to);
    let Some(mut corners) = way.filter(|_| settings.locomotion == Locomotion::Dash) else {
        player.jump_to(MoveCause::Teleport, to);
        return Event::Teleport { actor, from, to };
    };
    // A lean is taken out first, so that the head ends over the marker.
    player.shift(MoveCause::Dash, level(from - player.head().position));
    corners.reverse();
    *player.footing = Footing::Gliding {
        corners,
        speed_m_s: tuning.dash_m_s,
        cause: MoveCause::Dash,
    };
    Event::Dash { actor, from, to }
}
