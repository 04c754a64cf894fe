//! Pulling a distant thing to the hand.

use bevy::prelude::*;

use super::HandsParam;
use crate::base::Side;
use crate::rules::judge::Judge;
use crate::state::HandAction;
use crate::state::parts::{Grasp, Holder};

/// A flick brings a tethered thing, and the hand catches it.
pub(super) fn pull(mut hands: HandsParam) {
    let (library, now) = (hands.env.library.clone(), hands.env.clock.now);
    let tuning = &library.tuning.hands;
    for side in Side::BOTH {
        if let (Grasp::Tether(id), Some(hand)) =
            (hands.states[side].grasp.clone(), hands.player.hand(side))
        {
            let holder = hands
                .things
                .iter()
                .find(|(other, ..)| **other == id)
                .map(|(_, thing, _)| thing.holder);
            let Some(Holder::Loose { pose: from, .. }) = holder else {
                hands.states[side].grasp = Grasp::Free;
                continue;
            };
            let back_and_up = ((hand.pose.position - from.position).normalize_or_zero() + Vec3::Y)
                .normalize_or_zero();
            let is_flick = hand.velocity_m_s.dot(back_and_up)
                >= tuning.flick_m_s * std::f32::consts::FRAC_1_SQRT_2
                || hand.spin_rad_s.length() >= tuning.flick_rad_s;
            if is_flick
                && hands
                    .env
                    .physics
                    .is_clear(hand.pose.position, from.position + Vec3::Y * 0.1)
                && hands
                    .judge()
                    .check_reach(hands.player.head().position, hand.pose.position)
                    .is_ok()
            {
                hands.states[side].grasp = Grasp::Free;
                hands.give(
                    &id,
                    Holder::Flying {
                        side,
                        from,
                        since: now,
                    },
                );
                hands.note(side, HandAction::Pull, Some(id));
            }
        }
        if let Some(held) = hands.held(side)
            && matches!(held.thing.holder, Holder::Flying { since, .. } if now >= since.after(tuning.flight_s))
        {
            let offset = Judge::snug(&library.things[&held.thing.kind], side);
            hands.give(&held.id, Holder::Hand { side, offset });
            hands.note(side, HandAction::Grab, Some(held.id));
        }
    }
}
