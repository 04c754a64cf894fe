//! Climbing a ladder hand over hand.

use bevy::prelude::*;

use super::Handler;
use crate::history::parts::{Buttons, Footing, Grasp, Mover};
use crate::input::Side;
use crate::math::{TICK_S, level};
use crate::rules::judge::Landing;
use crate::rules::player::land;
use crate::settings::Grip;

/// No arm pulls faster than this. It bounds what a glitch in the tracking can do to the view.
const FASTEST_M_S: f32 = 3.0;
/// Once the eyes are this far above the top, the player is put on it.
const OVER_THE_TOP_M: f32 = 0.5;

/// The body goes straight up or down, by as much as keeps the hand on its rung.
pub(super) fn climb(mut handler: Handler, buttons: Single<&Buttons>) {
    let Handler {
        player,
        hands,
        bench,
        settings,
        context,
        presses,
        ..
    } = &mut handler;
    let hold = Side::BOTH
        .into_iter()
        .find_map(|side| match &hands[side].grasp {
            Grasp::Rung { ladder, height_m } => {
                Some((side, *height_m, bench.stage.level.fixture(ladder)?))
            }
            _ => None,
        });
    let Some((side, rung_m, ladder)) = hold else {
        if *player.footing == Footing::Climbing {
            *player.footing = Footing::Grounded;
        }
        return;
    };
    let Some(hand) = player.hand(side).map(|hand| hand.pose.position) else {
        return;
    };
    // After a pause the player hangs where they were, and only a closed hand hauls again.
    if presses.is_after_pause || settings.grip == Grip::Hold && !buttons.squeezes[side] {
        hands[side].grasp = Grasp::Rung {
            ladder: ladder.id.clone(),
            height_m: hand.y,
        };
        return;
    }
    let stray = ladder.part.nearest_rung(ladder.place, hand).with_y(rung_m) - hand;
    if level(stray).length().max(stray.y.abs()) > bench.library.tuning.hands.let_go_m {
        hands[side].grasp = Grasp::Free;
        return;
    }

    let [bottom, top] = ladder.part.ends(ladder.place);
    let body = player.body();
    let rise_m = stray.y.clamp(-FASTEST_M_S * TICK_S, FASTEST_M_S * TICK_S);
    let feet = body.feet.with_y((body.feet.y + rise_m).max(bottom.y));
    *player.footing = Footing::Climbing;
    if bench.space.fits(body.at(feet))
        && bench
            .space
            .is_clear(body.feet + Vec3::Y * 0.02, feet + Vec3::Y * 0.02)
    {
        player.carry_to(Mover::Climb, feet);
    }
    if rise_m > 0.0
        && feet.y < top.y - 0.1
        && player.head().position.y > top.y + OVER_THE_TOP_M
        && let Some(feet) = bench.space.standing_place(body.at(top))
    {
        hands[side].grasp = Grasp::Free;
        context.push(land(
            player,
            Ok(Landing { feet, way: None }),
            settings,
            bench,
        ));
    }
}
