//! Letting go: into a holster, or into the world with the hand's motion.

use bevy::prelude::*;

use super::throwing::Swings;
use super::{HandsParam, Held, supporting};
use crate::base::{Hand, Side};
use crate::rules::anatomy;
use crate::rules::player::Respawned;
use crate::state::HandAction;
use crate::state::parts::{Buttons, Grasp, Hands, Holder, Holster, Tool};
use crate::state::settings::Grip;

/// A thing let go this near a free holster, and no faster than this, goes into it.
const HOLSTER_M: f32 = 0.22;
const IN_HOLSTER_M: f32 = 0.1;
const STOWING_M_S: f32 = 2.0;

pub(super) fn let_go(mut hands: HandsParam, buttons: Single<&Buttons>, swings: Res<Swings>) {
    for side in Side::BOTH {
        // A hand that was opened during a pause drops no thing and leaves no ladder, but a handle would follow it.
        let is_open = hands.settings.grip == Grip::Hold && !buttons.squeezes[side];
        let has_left_handle = is_open
            && hands.presses.is_after_pause
            && matches!(hands.states[side].grasp, Grasp::Handle(_));
        if has_left_handle || !hands.settings.uses(side) {
            hands.states[side] = default();
        }
        // A hand that is not tracked keeps what it has, so that lost tracking throws nothing.
        let Some(hand) = hands.player.hand(side) else {
            continue;
        };
        let held = hands.held(side);
        if held.is_none() && hands.states[side].grasp == Grasp::Free {
            continue;
        }
        // A single press lets go too: of anything right in a holster, and anywhere of what has no trigger.
        let is_press_free = held.as_ref().is_some_and(|held| {
            held.tool.is_none_or(Tool::is_ammunition)
                || free_holster(&hands, hand, IN_HOLSTER_M).is_some()
        });
        let is_let_go = match hands.settings.grip {
            Grip::Hold => hands.presses.releases[side],
            Grip::Toggle => std::mem::take(&mut hands.presses.squeezes[side]),
        } || is_press_free && std::mem::take(&mut hands.presses.triggers[side]);
        if !is_let_go {
            continue;
        }
        hands.states[side].grasp = Grasp::Free;
        if let Some(held) = held.filter(|held| !supporting::hand_over(&mut hands, side, held)) {
            let holder = match (held.tool, free_holster(&hands, hand, HOLSTER_M)) {
                (Some(tool), _) if tool.is_ammunition() => Holder::Holster(tool.holster()),
                (_, Some(holster)) => Holder::Holster(holster),
                (_, None) => thrown(&hands, side, &held, &swings),
            };
            let deed = if matches!(holder, Holder::Holster(_)) {
                HandAction::Stow
            } else {
                HandAction::Release
            };
            hands.give(&held.id, holder);
            hands.note(side, deed, Some(held.id));
        }
    }
}

/// It leaves from where it is seen, but with the real hand's motion, so that a weight's lag costs a throw nothing.
fn thrown(hands: &HandsParam, side: Side, held: &Held, swings: &Swings) -> Holder {
    let (kind, mut pose) = (&hands.env.library.things[&held.thing.kind], held.pose);
    let centre = held
        .offset()
        .map_or(Vec3::ZERO, |offset| offset.point(kind.centre_of_mass));
    let [velocity_m_s, spin_rad_s] = swings
        .throw(side, centre)
        .map(|it| hands.player.rig().pose().rotation * it);
    let fastest_m_s = (2.0 * hands.env.library.handling.arm.throw_j / kind.mass_kg).sqrt();
    let palm = hands.tracked_body().gloves[side].map_or(pose.position, |glove| glove.position);
    let centre = pose.point(kind.centre_of_mass);
    if !hands.env.physics.is_clear(palm, centre) {
        pose.position += palm - centre;
    }
    Holder::Loose {
        pose,
        velocity_m_s: velocity_m_s.clamp_length_max(fastest_m_s)
            + hands.player.momentum.velocity_m_s,
        spin_rad_s,
        since: hands.env.clock.now,
    }
}

fn free_holster(hands: &HandsParam, hand: Hand, within_m: f32) -> Option<Holster> {
    let torso = hands.tracked_body().torso;
    let gap_m = |&holster: &Holster| {
        anatomy::holster(torso, holster, hands.settings.wearing())
            .position
            .distance(hand.pose.position)
    };
    let is_free = |&holster: &Holster| {
        hands
            .things
            .iter()
            .all(|(_, t, _)| t.holder != Holder::Holster(holster))
    };
    let near = Holster::GENERAL
        .into_iter()
        .filter(|holster| gap_m(holster) < within_m && is_free(holster));
    near.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
        .filter(|_| hand.velocity_m_s.length() < STOWING_M_S)
}

/// Nothing that stays in the level is still held at the checkpoint.
pub(super) fn drop_grasps(_: On<Respawned>, mut hands: Single<&mut Hands>) {
    **hands = Hands::default();
}
