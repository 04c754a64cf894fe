//! Catching a grenade. It comes too fast for a well-timed squeeze, so a closed hand is enough.

use bevy::prelude::*;

use super::HandsParam;
use crate::base::Side;
use crate::content::thing::GRENADE;
use crate::rules::judge::Judge;
use crate::state::parts::{Buttons, Grasp, Grenade, Holder};
use crate::state::{HandAction, ObjectId};

pub(super) fn catch(
    mut hands: HandsParam,
    buttons: Single<&Buttons>,
    grenades: Query<(&ObjectId, &Grenade)>,
) {
    let (library, now) = (hands.env.library.clone(), hands.env.clock.now);
    for (id, grenade) in grenades.iter().filter(|(_, grenade)| !grenade.is_caught) {
        let Some((arc, since)) = grenade.flight else {
            continue;
        };
        let at = arc.position(now.seconds_since(since));
        let can_catch = |&side: &Side| {
            let is_there = |hand: Vec3| {
                hand.distance(at) <= library.fights.throwing_back.catch_m
                    && hands
                        .judge()
                        .check_reach(hands.player.head().position, hand)
                        .is_ok()
            };
            buttons.squeezes[side]
                && matches!(hands.states[side].grasp, Grasp::Free | Grasp::Tether(_))
                && hands
                    .player
                    .hand(side)
                    .is_some_and(|hand| is_there(hand.pose.position))
                && hands.held(side).is_none()
        };
        let is_taken = |side| hands.held(side).is_some_and(|held| held.id == *id);
        if let Some(side) = Side::BOTH.into_iter().find(can_catch)
            && !is_taken(side.other())
        {
            let offset = Judge::snug(&library.things[GRENADE], side);
            hands.states[side].grasp = Grasp::Free;
            hands.give(id, Holder::Hand { side, offset });
            hands.note(side, HandAction::Grab, Some(id.clone()));
        }
    }
}
