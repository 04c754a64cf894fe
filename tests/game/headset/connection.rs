//! A headset that is late, goes away or comes back.

use bevy::prelude::*;
use image::imageops::crop_imm;
use skerry::base::Side::Right;

use super::{RANGE, assert_shows_and_ends, run_json};
use crate::harness::Playing;
use crate::harness::display::{share_of, shows_the_world};
use crate::harness::imitation::{Absence, Quirks, with_imitation};
use crate::harness::monado::Headset;
use crate::harness::process::Sandbox;

fn away(absence: Absence) -> Quirks {
    Quirks {
        headset_away: Some(absence),
        ..default()
    }
}

/// Starts the game as a double-click does, and waits until its window has words in it.
fn start_waiting<'a>(sandbox: &'a Sandbox, headset: &Headset) -> Playing<'a> {
    let game = sandbox.launch("play --level range --record run --telemetry .", ".");
    let is_cream = |[r, g, b]: [u8; 3]| r > 220 && g > 210 && b > 180;
    game.wait_until("words in the window", || {
        share_of(&headset.display.photograph(0, 1280, 720), is_cream) > 0.002
    });
    assert!(game.output().contains("waiting for the headset"));
    game
}

#[test]
fn the_game_waits_for_a_headset_that_is_late_and_its_window_says_whenever_there_is_none() {
    with_imitation(away(Absence::Announced), |sandbox, headset| {
        let game = start_waiting(sandbox, headset);
        sandbox.imitate(default());
        game.wait_until("the mirror", || {
            shows_the_world(&headset.display.photograph(0, 1280, 720))
        });

        let has_notice = || {
            let window = headset.display.photograph(0, 1280, 720);
            share_of(&crop_imm(&window, 590, 345, 100, 30).to_image(), |rgb| {
                rgb.iter().all(|&c| c < 40)
            }) > 0.3
        };
        assert!(!has_notice());
        sandbox.imitate(away(Absence::Announced));
        game.wait_until("the window to say that it has gone", has_notice);
        sandbox.imitate(default());
        game.wait_until("the notice to go", || !has_notice());
        assert_shows_and_ends(game, headset);
        assert_eq!(run_json(sandbox)["mode"], "headset");
    });
}

#[test]
fn while_it_waits_enter_plays_on_the_desktop_and_escape_quits() {
    with_imitation(away(Absence::Announced), |sandbox, headset| {
        let press = |key| {
            headset.display.take_window(1280, 720);
            headset.display.xdotool(&format!("key {key}"));
        };
        let game = start_waiting(sandbox, headset);
        press("Escape");
        assert_eq!(game.finish().status, Some(0));
        assert!(!sandbox.path("run").exists());

        let game = start_waiting(sandbox, headset);
        press("Return");
        game.wait_for_frame("play", |frame| frame["tick"] > 0.0);
        assert_eq!(run_json(sandbox)["mode"], "desktop");
    });
}

#[test]
fn when_a_lost_headset_comes_back_play_goes_on_from_the_same_tick() {
    with_imitation(default(), |sandbox, headset| {
        let game = sandbox.play(RANGE);
        for (earlier, absence) in [Absence::Announced, Absence::Sudden]
            .into_iter()
            .enumerate()
        {
            sandbox.imitate(away(absence));
            game.wait_until("the loss", || {
                game.output().matches("the headset has gone").count() > earlier
            });
            // Long enough for many ticks, and for several looks for the headset.
            std::thread::sleep(std::time::Duration::from_secs(2));
            let last = game.frames().pop().unwrap();

            sandbox.imitate(default());
            let resumed = game.wait_for_frame("play to resume", |frame| frame["paused"] == 0.0);
            assert_eq!(resumed["tick"], last["tick"] + 1.0);
            game.settle();
            headset.act(|rig| rig.hands[Right].trigger = 1.0);
            game.wait_for_deeds("fire", earlier + 1);
            headset.act(|rig| rig.hands[Right].trigger = 0.0);
        }
        assert_shows_and_ends(game, headset);
        assert!(
            sandbox
                .run("replay run --verify")
                .stdout
                .starts_with("verified")
        );
    });
}

#[test]
fn a_run_plays_on_an_imitation_of_each_common_runtime() {
    with_imitation(default(), |sandbox, headset| {
        for runtime in [
            Quirks::virtual_desktop(),
            Quirks::meta_link(),
            Quirks::steam_vr(),
            Quirks::wivrn(),
        ] {
            sandbox.imitate(runtime.clone());
            std::fs::remove_file(sandbox.path("frames.csv")).ok();
            let game = sandbox.launch(&format!("play {RANGE} --record run --telemetry ."), ".");
            if runtime.headset_away.is_some() {
                game.wait_until("the wait", || game.output().contains("for the headset"));
                sandbox.imitate(Quirks {
                    headset_away: None,
                    ..runtime
                });
            }
            game.wait_for_frame("play", |frame| frame["tick"] > 0.0);
            game.settle();
            headset.act(|rig| rig.hands[Right].trigger = 1.0);
            game.wait_for_event("shot");
            headset.act(|rig| rig.hands[Right].trigger = 0.0);
            assert_shows_and_ends(game, headset);
        }
    });
}
