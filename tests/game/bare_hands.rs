//! The story with no controllers: a bot says what it wants pressed, and fingers must make the gesture.

use std::time::Duration;

use bevy::prelude::*;
use skerry::app::offscreen::story;
use skerry::base::math::TICK_S;
use skerry::base::{Curls, Side, Sided};
use skerry::input::{BareHand, Controls, GestureReader, Input};
use skerry::session::bot::BotKind;
use skerry::state::parts::Phase;

use crate::harness::content;

const OPEN: [f32; 5] = [0.0; 5];
const FIST: [f32; 5] = [1.0; 5];
const ONE_OUT: [f32; 5] = [1.0, 0.0, 1.0, 1.0, 1.0];
const TWO_OUT: [f32; 5] = [1.0, 0.0, 0.0, 1.0, 1.0];

#[derive(Clone, Copy, PartialEq, Debug)]
struct Pressed {
    trigger: bool,
    squeeze: bool,
    stick: bool,
}

fn pressed(controls: &Controls, side: Side) -> Pressed {
    let stick = controls.sticks[side] != Vec2::ZERO;
    Pressed {
        trigger: controls.triggers[side] > 0.5 && !stick,
        squeeze: controls.squeezes[side] > 0.5,
        stick,
    }
}

/// The next shape on the way from what a hand presses to what is wanted.
fn gesture(now: Pressed, wanted: Pressed, ticks_tried: u32) -> BareHand {
    let curls = match wanted {
        Pressed { stick: true, .. } if now.squeeze == wanted.squeeze => TWO_OUT,
        _ if now.stick => FIST,
        Pressed { squeeze: false, .. } => OPEN,
        _ if !now.squeeze => [OPEN, FIST][ticks_tried as usize % 2],
        _ if wanted.trigger && ticks_tried % 30 > 20 => FIST,
        _ => ONE_OUT,
    };
    let is_pinching = wanted.trigger && !wanted.squeeze;
    BareHand {
        curls: Curls(curls),
        pinch_m: if is_pinching { 0.01 } else { 0.06 },
        roll_rad: 0.0,
    }
}

#[test]
fn the_story_is_won_by_gestures_alone() {
    let (mut session, mut bot) = story(&content(), BotKind::Win).unwrap();
    let (mut readers, mut controls) = (Sided::<GestureReader>::default(), Controls::default());
    let mut shapes = Sided::from_fn(|_| None);
    while !session.game().phase.is_over() && session.history().tick().seconds() < 2400.0 {
        let wish = bot.input(&session);
        for ticks_tried in 0.. {
            assert!(ticks_tried < 90, "no gesture gives {:?}", wish.controls);
            let time =
                Duration::from_secs_f64(f64::from(session.history().tick().0) * f64::from(TICK_S));
            for side in Side::BOTH {
                let (now, wanted) = (pressed(&controls, side), pressed(&wish.controls, side));
                if now != wanted {
                    shapes[side] = Some(gesture(now, wanted, ticks_tried));
                }
                readers[side].read(shapes[side], time, side, &mut controls);
            }
            session
                .tick(Input {
                    controls,
                    ..wish.clone()
                })
                .unwrap();
            if Side::BOTH
                .iter()
                .all(|&side| pressed(&controls, side) == pressed(&wish.controls, side))
            {
                break;
            }
        }
    }
    assert_eq!(
        session.game().phase,
        Phase::Win,
        "in {}",
        session.stage().level.name
    );
}
