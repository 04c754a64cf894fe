//! The real binary under Monado, with OpenXR's and Vulkan's validation layers on.

mod connection;
mod hands;
mod hardware;
mod platforms;
mod playing;
mod quirks;
mod runtime;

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
