//! Reads the input: which buttons have just gone down or come up, and whether the wrist is looked at.

use bevy::prelude::*;

use crate::base::math::Pose;
use crate::base::{Curls, Poses, Side, Sided};
use crate::content::Library;
use crate::input::Command;
use crate::rules::anatomy;
use crate::rules::tick::{RunTick, TickInput, TickPhase};
use crate::state::parts::{Buttons, Fingers, Game, Gesture, Glance, Grasp, Hands, Phase};
use crate::state::settings::Settings;
use crate::state::settings::Wearing;

/// The wrist wakes within the first angle and sleeps past the second, so that it never flickers.
const GAZE_DEG: [f32; 2] = [30.0, 45.0];
const FACING_DEG: [f32; 2] = [50.0, 70.0];
const TOUCH_M: [f32; 2] = [0.04, 0.08];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Presses>().add_systems(
        RunTick,
        (read_buttons, glance).chain().in_set(TickPhase::Read),
    );
}

/// The buttons that went down on this tick. Whatever acts on a press takes it, so it acts once.
#[derive(Resource, Default)]
pub struct Presses {
    pub triggers: Sided<bool>,
    pub squeezes: Sided<bool>,
    /// The squeezes that came up.
    pub releases: Sided<bool>,
    pub menu: bool,
    /// The hands may be anywhere, because the game has not been following them.
    pub is_after_pause: bool,
}

fn read_buttons(
    player: Single<(&mut Buttons, &mut Fingers, &mut Gesture)>,
    game: Single<&Game>,
    (input, library): (Res<TickInput>, Res<Library>),
    mut presses: ResMut<Presses>,
) {
    let (mut held, mut fingers, mut gesture) = player.into_inner();
    let (controls, tuning) = (input.controls, &library.tuning.hands);
    let down = |values: Sided<f32>, were_down: Sided<bool>| {
        Sided::from_fn(|side| {
            values[side]
                >= if were_down[side] {
                    tuning.release
                } else {
                    tuning.press
                }
        })
    };
    let now = Buttons {
        triggers: down(controls.triggers, held.triggers),
        squeezes: down(controls.squeezes, held.squeezes),
        menu: controls.menu,
    };
    let mut before = std::mem::replace(&mut *held, now);
    // What the hands did while the game was not listening is not a press, a release or a gesture.
    let is_refocused = input.commands.iter().any(|command| {
        matches!(
            command,
            Command::Refocus | Command::Handover | Command::Enter(_)
        )
    });
    if is_refocused {
        (before, *gesture) = (now, Gesture::Spent);
    }
    let rose =
        |now: Sided<bool>, before: Sided<bool>| Sided::from_fn(|side| now[side] && !before[side]);
    *presses = Presses {
        triggers: rose(now.triggers, before.triggers),
        squeezes: rose(now.squeezes, before.squeezes),
        releases: rose(before.squeezes, now.squeezes),
        menu: now.menu && !before.menu,
        is_after_pause: is_refocused || game.phase != Phase::Play,
    };
    fingers.0 = Sided::from_fn(|side| {
        let thumb = (controls.sticks[side].length() * 8.0).round().min(8.0) / 8.0;
        controls.curls[side].unwrap_or(Curls::of(
            thumb,
            controls.triggers[side],
            controls.squeezes[side],
        ))
    });
}

/// While the wrist is awake, a fingertip on it or its own hand's trigger opens the menu.
fn glance(
    (mut glance, hands): (Single<&mut Glance>, Single<&Hands>),
    game: Single<(&Game, &Settings)>,
    input: Res<TickInput>,
    mut presses: ResMut<Presses>,
) {
    let (game, settings) = *game;
    let (before, side) = (**glance, settings.wrist_hand());
    // Someone who looks at a hand on a shaft, a rung or a handle is watching its work.
    **glance = match hands[side].grasp {
        Grasp::Free => next_glance(before, &input.poses, side, settings.wearing()),
        _ => Glance::Away,
    };
    if game.phase == Phase::Play && **glance != Glance::Away {
        let is_tapped = **glance == Glance::Touching && before == Glance::Looking;
        presses.menu |= is_tapped || std::mem::take(&mut presses.triggers[side]);
    }
}

fn next_glance(before: Glance, poses: &Poses, side: Side, wearing: Wearing) -> Glance {
    let Some(face) = poses.hands[side].map(|hand| anatomy::wrist(hand.pose, side, wearing)) else {
        return Glance::Away;
    };
    let slack = usize::from(before != Glance::Away);
    let to_face = face.position - poses.head.position;
    let within = |pose: Pose, limit_deg: f32| {
        pose.forward().angle_between(to_face) <= limit_deg.to_radians()
    };
    let finger = poses.hands[side.other()].map(|hand| anatomy::fingertip(hand.pose).position);
    let touch_m = TOUCH_M[usize::from(before == Glance::Touching)];
    if !(within(poses.head, GAZE_DEG[slack]) && within(face, FACING_DEG[slack])) {
        Glance::Away
    } else if finger.is_some_and(|finger| finger.distance(face.position) < touch_m) {
        Glance::Touching
    } else {
        Glance::Looking
    }
}
