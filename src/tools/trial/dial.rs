//! The sticks and triggers, as they work a rating's dial.

use bevy::prelude::*;

use super::Trial;
use crate::base::Side;
use crate::frame::Live;
use crate::input::Feed;
use crate::view::ActivePrompt;

/// A dial ignores the trigger for this long, because it may come up while the participant is firing.
const GUARD_S: f32 = 0.8;

#[derive(Default)]
pub(super) struct DialControls {
    push: i16,
    is_pulled: bool,
    shown_s: f32,
}

/// Reads each tick's input, so that a flick within one frame still counts.
pub(super) fn work(
    (feed, live, time): (Res<Feed>, Live, Res<Time<Real>>),
    (mut last, active_prompt): (Local<DialControls>, Res<ActivePrompt>),
    mut trial: ResMut<Trial>,
) {
    let (tuning, settings) = (&live.content().tuning, live.history().settings());
    let has_dial = active_prompt.0.as_ref().is_some_and(|it| it.dial.is_some());
    last.shown_s = (last.shown_s + time.delta_secs()) * f32::from(has_dial);
    for controls in feed.due().iter().map(|it| it.controls) {
        let sticks = controls.sticks.map(|stick| settings.unless_resting(stick));
        let x = sticks[Side::Left].x + sticks[Side::Right].x;
        let least_x = if last.push == 0 {
            tuning.sticks.engage
        } else {
            tuning.sticks.release
        };
        let least_pull = if last.is_pulled {
            tuning.hands.release
        } else {
            tuning.hands.press
        };
        let push = x.signum() as i16 * i16::from(x.abs() > least_x);
        let is_pulled =
            controls.triggers[Side::Left].max(controls.triggers[Side::Right]) > least_pull;
        if push != last.push {
            trial.turn_dial(push);
        }
        if is_pulled && !last.is_pulled && last.shown_s > GUARD_S {
            trial.confirm_dial();
            last.shown_s = 0.0;
        }
        (last.push, last.is_pulled) = (push, is_pulled);
    }
}
