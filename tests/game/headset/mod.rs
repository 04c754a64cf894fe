//! The real binary under Monado, with OpenXR's and Vulkan's validation layers on.

mod connection;
mod hands;
mod hardware;
mod platforms;
mod playing;
mod quirks;
mod runtime;
mod trials;

use bevy::prelude::*;
use skerry::base::Side::Right;
use skerry::base::math::Pose;
use skerry::rules::anatomy;

use crate::harness::Playing;
use crate::harness::display::share_of;
use crate::harness::monado::Headset;
use crate::harness::process::{Ran, Sandbox};

#[track_caller]
fn assert_ended_cleanly(ran: &Ran) {
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(
        ran.stderr.contains("Core Validation Layer is initialized"),
        "{}",
        ran.stderr
    );
    for complaint in ["VALID_ERROR", "VALID_WARNING", "ERROR"] {
        assert!(!ran.stderr.contains(complaint), "{}", ran.stderr);
    }
}

const RANGE: &str = "--no-window --level range";

/// Both eyes show the level, and the game ends in good order when it is asked to. It gives the log.
#[track_caller]
fn assert_shows_and_ends(game: Playing, headset: &Headset) -> String {
    let is_lit = |eye: &_| share_of(eye, |[_, _, blue]| blue > 40) > 0.3;
    game.wait_until("a picture", || headset.eyes().iter().all(is_lit));
    game.interrupt();
    let ran = game.finish();
    assert_ended_cleanly(&ran);
    ran.stderr
}

fn run_json(sandbox: &Sandbox) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(sandbox.path("run.json")).unwrap()).unwrap()
}

/// On the menu, the first answer is straight ahead, and each of the others 4 cm below the last.
fn answer(index: f32) -> Vec3 {
    Vec3::new(0.0, 1.6 - index * 0.038, -0.65)
}

fn pointing_at(index: f32, palm: Vec3) -> Pose {
    let aim = |hand: Pose, _| Pose::facing(palm, answer(index) - anatomy::fingertip(hand).position);
    (0..4).fold(Pose::new(palm, Quat::IDENTITY), aim)
}

const PALM: Vec3 = Vec3::new(0.05, 1.5, -0.2);

/// Points at a trial's first answer, and pulls the trigger until a question has so many answers.
#[track_caller]
fn answer_until(game: &Playing, headset: &mut Headset, wanted: (&str, usize)) {
    headset.act(|rig| rig.hands[Right].pose = pointing_at(0.0, PALM));
    game.press_until(wanted, |is_down| {
        headset.act(|rig| rig.hands[Right].trigger = is_down.into())
    });
}
