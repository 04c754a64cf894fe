//! What the game gives the runtime, and how it takes what the runtime does.

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};
use skerry::base::math::Place;
use skerry::base::math::Pose;
use skerry::history::file::{Entry, EntryReader};
use skerry::rules::anatomy;
use skerry::state::parts::Holster;

use super::assert_ended_cleanly;
use crate::harness::assert_near;
use crate::harness::display::share_of;
use crate::harness::monado::{Headset, with_headset};

fn reach_for_the_lantern(rig: &mut Headset) {
    rig.hands[Left].pose = anatomy::holster(
        Place::new(rig.head.position, 0.0),
        Holster::OffHip,
        skerry::state::settings::Settings::default().wearing(),
    );
}

#[test]
fn when_another_program_takes_the_focus_ticks_stop_and_held_things_stay_held() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--no-window --level range");
        headset.act(reach_for_the_lantern);
        game.settle();
        headset.act(|rig| rig.hands[Left].squeeze = 1.0);
        game.wait_for_deeds("grab", 1);

        let other = sandbox.start("play --no-window --level range");
        let paused = game.wait_for_frame("a pause", |frame| frame["paused"] == 1.0);
        headset.act(|rig| rig.hands[Left].squeeze = 0.0);
        assert_eq!(game.settle()["tick"], paused["tick"]);
        drop(other);
        let resumed = game.wait_for_frame("play to resume", |frame| frame["paused"] == 0.0);
        assert_eq!(resumed["tick"], paused["tick"] + 1.0);

        game.settle();
        game.interrupt();
        assert_ended_cleanly(&game.finish());
        assert!(
            sandbox
                .history("run")
                .iter()
                .all(|event| event["deed"] != "release" && event["deed"] != "stow")
        );
    });
}

#[test]
fn on_an_index_a_resting_hand_takes_nothing_and_a_squeeze_holds_until_the_fingers_open() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--no-window --level range");
        let hip = anatomy::holster(
            skerry::base::math::Place::new(headset.head.position, 0.0),
            Holster::OffHip,
            skerry::state::settings::Settings::default().wearing(),
        );
        let deeds = || {
            Vec::from_iter(
                sandbox
                    .history("run")
                    .iter()
                    .filter_map(|event| Some(event["deed"].as_str()?.to_owned())),
            )
        };
        headset.act(|rig| rig.hands[Left].pose = hip);
        game.settle();
        // The other hand's shots show how far the recording has got.
        let mut shots = 0;
        let mut deeds_after = |is_resting, squeeze| {
            headset.act(|rig| {
                (rig.hands[Left].is_resting, rig.hands[Left].squeeze) = (is_resting, squeeze)
            });
            game.settle();
            headset.act(|rig| rig.hands[Right].trigger = 1.0);
            shots += 1;
            game.wait_for_deeds("fire", shots);
            headset.act(|rig| rig.hands[Right].trigger = 0.0);
            Vec::from_iter(
                deeds()
                    .into_iter()
                    .filter(|deed| deed != "fire" && deed != "open"),
            )
        };
        assert!(deeds_after(true, 0.0).is_empty());
        assert_eq!(deeds_after(true, 0.5), ["grab"]);
        assert_eq!(deeds_after(true, 0.0), ["grab"]);
        assert_eq!(deeds_after(false, 0.0), ["grab", "stow"]);
    });
}

#[test]
fn a_recentre_happens_once_behind_a_fade_and_makes_the_gaze_forward() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--no-window --level range");
        headset.act(|rig| rig.head.rotation = Quat::from_rotation_y(40f32.to_radians()));
        game.wait_for_frame("the fade to lift", |frame| {
            frame["fade"] == 0.0 && frame["head_yaw_deg"] > 39.0
        });
        headset.control(sandbox, &["-c"]);
        let recentred = game.wait_for_frame("the recentre", |frame| frame["rig_yaw_deg"] != 0.0);
        assert_near(recentred["head_yaw_deg"], 0.0, 0.1);
        assert_eq!(recentred["fade"], 1.0);

        game.settle();
        game.interrupt();
        assert_ended_cleanly(&game.finish());
        let history = sandbox.history("run");
        assert_eq!(
            history
                .iter()
                .filter(|event| event["causes"][0] == "recentre")
                .count(),
            1
        );
    });
}

#[test]
fn a_lost_controller_is_shown_in_blue() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--no-window --level range");
        // Side on, because from behind its own sleeve hides it.
        let side_on = Pose::new(Vec3::new(0.05, 1.55, -0.3), Quat::from_rotation_y(-1.5));
        headset.act(|rig| rig.hands[Left].pose = side_on);
        game.wait_for_frame("the fade to lift", |frame| frame["fade"] == 0.0);
        game.settle();
        let blue = |headset: &Headset| share_of(&headset.eyes()[0], |[r, _, b]| b > 170 && r < 120);
        assert!(blue(headset) < 0.002);
        headset.act(|rig| rig.hands[Left].is_off = true);
        game.wait_until("a blue glove", || blue(headset) > 0.01);
    });
}

#[test]
fn linear_grey_reaches_the_compositor_as_srgb_128() {
    with_headset(|sandbox, headset| {
        sandbox.edit(
            "shaders/sky.wgsl",
            "return colour;",
            "return vec4f(vec3f(0.214), 1.0);",
        );
        let game = sandbox.play("--no-window --level range --assets mod");
        // The card of controls stands wherever the head first points.
        game.settle();
        headset.act(|rig| rig.head.rotation = Quat::from_rotation_x(1.4));
        game.wait_until("grey", || {
            headset
                .eyes()
                .iter()
                .all(|eye| share_of(eye, |rgb| rgb.iter().all(|c| c.abs_diff(128) <= 2)) > 0.9)
        });
    });
}

#[test]
fn when_the_runtime_hangs_the_run_is_already_on_disk() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--no-window --level range");
        game.settle();
        headset.service.signal("STOP");
        game.wait_until("every tick that was shown", || {
            let inputs = EntryReader::open(&sandbox.path("run"))
                .unwrap()
                .flatten()
                .filter(|e| matches!(e, Entry::Input(_)));
            inputs.count() as f64 >= game.frames().last().unwrap()["tick"]
        });
    });
}

#[test]
fn doctor_names_the_runtime_and_the_controllers() {
    with_headset(|sandbox, _| {
        let report = sandbox.run("doctor").stdout;
        for (check, found) in [
            ("runtime", "Monado"),
            ("headset", "Remote HMD"),
            ("controllers", "Valve Index"),
        ] {
            let line = report.lines().find(|line| line.starts_with(check));
            assert!(
                line.is_some_and(|line| line.contains(" ok ") && line.contains(found)),
                "{report}"
            );
        }
    });
}

#[test]
fn a_binding_that_only_the_runtime_can_fault_is_named_by_its_line() {
    with_headset(|sandbox, _| {
        let line = sandbox.edit(
            "xr-config/bindings/touch.toml",
            "right/input/b/click",
            "right/input/x/click",
        );
        let ran = sandbox.run("play --no-window --level range --assets mod --seconds 1");
        let named = format!("touch.toml:{line}:");
        assert!(
            ran.stderr.lines().any(
                |said| said.contains(&named) && said.contains("/user/hand/right/input/x/click")
            ),
            "{}",
            ran.stderr
        );
        assert_eq!(ran.status, Some(0));
    });
}

#[test]
fn when_the_runtime_is_killed_the_game_says_so_and_closes_its_recording() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--no-window --level range");
        game.settle();
        headset.service.signal("KILL");
        game.finish()
            .assert_failed_saying(&["the OpenXR runtime stopped answering"]);
        let history = sandbox.run("history run");
        assert_eq!((history.status, history.stderr.as_str()), (Some(0), ""));
    });
}

#[test]
fn a_stall_in_one_group_is_blamed_on_it_and_every_missed_frame_has_a_cause() {
    with_headset(|sandbox, _| {
        let game = sandbox.play(
            "--no-window --level range --bot wander --stall navigation=900 --set refresh_rate=144",
        );
        let stalled = game.wait_for_frame("a stall", |it| {
            it["navigation_ms"] >= 900.0 && it["warming"] == 0.0
        });
        game.settle();
        let (frames, hitches) = (game.frames(), game.notes("hitch"));
        let hitch_on = |frame: f64| {
            hitches
                .iter()
                .find(|it| it["frame"].as_f64() == Some(frame))
        };
        assert_eq!(hitch_on(stalled["frame"]).unwrap()["cause"], "navigation");
        let mut late = frames.iter().filter(|it| it.get("missed") > Some(&0.0));
        assert!(late.all(|it| hitch_on(it["frame"] - 1.0).is_some()));
        assert!(
            game.output().contains("and not 144 Hz"),
            "{}",
            game.output()
        );
        game.interrupt();
        assert_ended_cleanly(&game.finish());
    });
}
