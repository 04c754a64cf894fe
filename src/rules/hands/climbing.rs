//! Climbing a ladder hand over hand.

use bevy::prelude::*;

use super::HandsParam;
use crate::base::Side;
use crate::base::math::TICK_S;
use crate::rules::judge::Landing;
use crate::rules::player::land;
use crate::state::parts::{Buttons, Footing, Grasp, Hands, MoveCause};
use crate::state::settings::Grip;

/// No arm pulls faster than this. It bounds what a glitch in the tracking can do to the view.
const FASTEST_M_S: f32 = 3.0;
/// Once the eyes are this far above the top, the player is put on it.
const OVER_THE_TOP_M: f32 = 0.5;

/// The body goes straight up or down, by as much as keeps the hand on its rung. A closed hand keeps
/// its hold wherever it goes, until the player is put on the top or teleports away.
pub(super) fn climb(mut hands: HandsParam, buttons: Single<&Buttons>) {
    let HandsParam {
        player,
        states,
        env,
        settings,
        context,
        presses,
        ..
    } = &mut hands;
    let holds = Side::BOTH.map(|side| match &states[side].grasp {
        Grasp::Rung { ladder, since, .. } => Some((side, *since, env.stage.level.fixture(ladder)?)),
        _ => None,
    });
    if player.is_in_transit() {
        return leave(states);
    }
    if holds.iter().all(Option::is_none) && *player.footing == Footing::Climbing {
        *player.footing = Footing::Grounded;
    }
    // After a pause the player hangs where they were, and only a closed hand hauls again.
    let can_haul = |side| {
        let is_closed = settings.grip == Grip::Toggle || buttons.squeezes[side];
        is_closed && !presses.is_after_pause && player.hand(side).is_some()
    };
    let hauling = holds
        .into_iter()
        .flatten()
        .filter(|&(side, ..)| can_haul(side));
    let hauling = hauling.max_by_key(|&(_, since, _)| since);
    let mut haul = None;
    for side in Side::BOTH {
        let (Grasp::Rung { height_m, .. }, Some(hand)) =
            (&mut states[side].grasp, player.hand(side))
        else {
            continue;
        };
        let stray_m = *height_m - hand.pose.position.y;
        match hauling.filter(|&(hauler, ..)| hauler == side) {
            Some((.., ladder)) if stray_m.abs() <= env.library.tuning.hands.let_go_m => {
                haul = Some((ladder, stray_m))
            }
            // It slides along the ladder, so that taking the weight again moves nothing.
            _ => *height_m = hand.pose.position.y,
        }
    }
    let Some((ladder, stray_m)) = haul else {
        return;
    };

    let [bottom, top] = ladder.part.ends(ladder.place);
    let body = player.body();
    let rise_m = stray_m.clamp(-FASTEST_M_S * TICK_S, FASTEST_M_S * TICK_S);
    let feet = body.feet.with_y((body.feet.y + rise_m).max(bottom.y));
    *player.footing = Footing::Climbing;
    if env.physics.fits(body.at(feet))
        && env
            .physics
            .is_clear(body.feet + Vec3::Y * 0.02, feet + Vec3::Y * 0.02)
    {
        player.carry_to(MoveCause::Climb, feet);
        let spare = hauling.map(|(side, ..)| &mut states[side.other()].grasp);
        if let Some(Grasp::Rung { height_m, .. }) = spare {
            *height_m += feet.y - body.feet.y;
        }
    }
    if rise_m > 0.0
        && feet.y < top.y - 0.1
        && player.head().position.y > top.y + OVER_THE_TOP_M
        && let Some(feet) = env.physics.standing_place(body.at(top))
    {
        leave(states);
        context.push(land(player, Ok(Landing { feet, way: None }), settings, env));
    }
}

fn leave(states: &mut Hands) {
    for side in Side::BOTH {
        if matches!(states[side].grasp, Grasp::Rung { .. }) {
            states[side].grasp = Grasp::Free;
        }
    }
}
