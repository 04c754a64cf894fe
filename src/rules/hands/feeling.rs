//! What comes of a hand, or the thing in it, meeting something: a touch, a knock, a breakage or a blow.

use bevy::prelude::*;

use super::{HandContacts, HandsParam};
use crate::base::math::Tick;
use crate::base::{Side, Sided};
use crate::rules::physics::{Contact, Touched};
use crate::rules::things::Impact;
use crate::state::HandAction;
use crate::state::parts::Tool;

/// A hand that meets something again this soon is only bumping along it.
const CHATTER_S: f32 = 0.15;

pub(super) fn feel(
    mut hands: HandsParam,
    contacts: Res<HandContacts>,
    mut quiet_until: Local<Sided<Tick>>,
    mut commands: Commands,
) {
    for side in Side::BOTH {
        let (Some(hand), was_touching) = (hands.player.hand(side), hands.states[side].is_at_wall)
        else {
            continue;
        };
        hands.states[side].is_at_wall = !contacts[side].is_empty();
        // By the runtime's velocities, so that neither walking into a wall nor a jump in the tracking is a blow.
        let speed_of = |it: &Contact| -hand.velocity_at(it.point).dot(it.normal);
        let Some(hardest) = contacts[side]
            .iter()
            .max_by(|a, b| speed_of(a).total_cmp(&speed_of(b)))
            .filter(|_| !was_touching)
        else {
            continue;
        };
        let now = hands.env.clock.now;
        if now < std::mem::replace(&mut quiet_until[side], now.after(CHATTER_S)) {
            continue;
        }
        // A fist that is closed on a weight hits as hard as the weight does.
        let held = hands
            .held(side)
            .filter(|_| !hardest.is_bare || matches!(hardest.other, Touched::Enemy(_)));
        hands.note(
            side,
            HandAction::Touch,
            held.as_ref().map(|it| it.id.clone()),
        );
        // The hook's own blows are in `hand_tools/hook.rs`.
        let is_hooked = |it: &super::Held| {
            it.tool == Some(Tool::Hook) && matches!(hardest.other, Touched::Enemy(_))
        };
        if let Some(held) = held.filter(|it| !is_hooked(it)) {
            commands.trigger(Impact {
                entity: held.entity,
                pose: held.pose,
                at: hardest.point,
                velocity_m_s: -hardest.normal * speed_of(hardest).max(0.0),
                other: hardest.other,
            });
        }
    }
}
