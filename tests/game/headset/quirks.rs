//! What other runtimes do and Monado does not, caused by the imitation in `tests/imitation`.

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};
use skerry::history::file::{Entry, EntryReader};

use super::{RANGE, answer_until, assert_shows_and_ends, run_json};
use crate::harness::imitation::{Quirks, Smoothing, with_imitation};
use crate::harness::monado::with_headset;
use crate::harness::process::Sandbox;

fn recentres(sandbox: &Sandbox) -> usize {
    let history = sandbox.history("run");
    history
        .iter()
        .filter(|event| event["causes"][0] == "recentre")
        .count()
}

#[test]
fn with_each_optional_extension_hidden_in_turn_and_then_all_of_them_a_run_plays() {
    with_imitation(default(), |sandbox, headset| {
        let optional = skerry::xr::optional_extensions();
        assert!(optional.contains(&"XR_KHR_convert_timespec_time".into()));
        for hidden_extensions in optional.chunks(1).chain([&optional[..]]) {
            sandbox.imitate(Quirks {
                hidden_extensions: hidden_extensions.into(),
                ..default()
            });
            std::fs::remove_file(sandbox.path("frames.csv")).ok();
            let log = assert_shows_and_ends(sandbox.play(RANGE), headset);
            let missing = run_json(sandbox)["missing_extensions"].to_string();
            for name in hidden_extensions {
                assert!(missing.contains(name), "{name} is not among {missing}");
                assert!(
                    log.contains(name),
                    "the log does not say that {name} is missing:\n{log}"
                );
            }
        }
    });
}

#[test]
fn while_the_link_is_down_the_game_waits_and_then_goes_on_from_the_same_tick() {
    with_imitation(default(), |sandbox, headset| {
        let game = sandbox.play(RANGE);
        sandbox.imitate(Quirks {
            is_link_down: true,
            ..default()
        });
        let paused = game.wait_for_frame("a pause", |frame| frame["paused"] == 1.0);
        assert_eq!(game.settle()["tick"], paused["tick"]);

        sandbox.imitate(default());
        let resumed = game.wait_for_frame("play to resume", |frame| frame["paused"] == 0.0);
        assert_eq!(resumed["tick"], paused["tick"] + 1.0);
        assert_shows_and_ends(game, headset);
    });
}

#[test]
fn a_press_overrules_a_presence_sensor_that_always_reads_absent() {
    with_imitation(
        Quirks {
            is_always_absent: true,
            ..default()
        },
        |sandbox, headset| {
            let game = sandbox.launch(&format!("play {RANGE} --record run --telemetry ."), ".");
            game.wait_until("the focus", || game.output().contains("session: FOCUSED"));
            game.settle();
            assert_eq!(game.settle()["tick"], 0.0);

            headset.act(|rig| rig.hands[Right].trigger = 1.0);
            // A controller that is put down can press its own trigger, so play waits in the menu.
            assert_eq!(game.wait_for_event("phase")["phase"], "menu");
            headset.act(|rig| (rig.hands[Right].trigger, rig.hands[Right].b) = (0.0, true));
            game.wait_for_frame("play", |frame| frame["paused"] == 0.0);
            assert_shows_and_ends(game, headset);
            assert!(
                sandbox
                    .history("run")
                    .iter()
                    .all(|event| event["kind"] != "shot")
            );
        },
    );
}

#[test]
fn a_stage_that_cannot_be_located_is_given_up_and_a_change_to_it_is_then_no_recentre() {
    let lost = Quirks {
        is_stage_lost: true,
        ..default()
    };
    with_imitation(lost.clone(), |sandbox, headset| {
        let game = sandbox.play(RANGE);
        headset.act(|rig| rig.head.rotation = Quat::from_rotation_y(0.7));
        let before = game.settle();
        assert!((1.4..1.8).contains(&before["head_y"]), "{before:?}");

        sandbox.imitate(Quirks {
            stage_changes: 1,
            ..lost
        });
        game.wait_until("the change", || game.output().contains("STAGE has changed"));
        assert_eq!(game.settle()["rig_yaw_deg"], before["rig_yaw_deg"]);
        assert_shows_and_ends(game, headset);
    });
}

#[test]
fn a_change_to_the_stage_that_is_in_use_is_a_recentre() {
    with_imitation(default(), |sandbox, headset| {
        let game = sandbox.play(RANGE);
        headset.act(|rig| rig.head.rotation = Quat::from_rotation_y(0.7));
        game.settle();
        sandbox.imitate(Quirks {
            stage_changes: 1,
            ..default()
        });
        game.wait_until("the recentre", || recentres(sandbox) == 1);
    });
}

#[test]
fn the_game_goes_on_when_the_eyes_cannot_be_located_once() {
    with_imitation(default(), |sandbox, headset| {
        let game = sandbox.play(RANGE);
        sandbox.imitate(Quirks {
            view_failures: 1,
            ..default()
        });
        game.wait_until("the failure", || {
            game.output().contains("xrLocateViews fails")
        });
        game.settle();
        assert_shows_and_ends(game, headset);
    });
}

#[test]
fn the_other_controllers_work_when_one_profile_is_refused() {
    let refused_profile = Some("/interaction_profiles/htc/vive_controller".into());
    with_imitation(
        Quirks {
            refused_profile,
            ..default()
        },
        |sandbox, headset| {
            let game = sandbox.play(RANGE);
            game.settle();
            headset.act(|rig| rig.hands[Right].trigger = 1.0);
            game.wait_for_event("shot");
            assert!(assert_shows_and_ends(game, headset).contains("vive.toml:"));
        },
    );
}

#[test]
fn depth_can_be_turned_back_into_distance_and_is_not_sent_again_once_it_is_refused() {
    with_imitation(default(), |sandbox, headset| {
        let game = sandbox.play(&format!("{RANGE} --set submit_depth=on"));
        game.wait_until("depth", || game.output().contains("depth's scale"));
        sandbox.imitate(Quirks {
            refuses_depth_layer: true,
            ..default()
        });
        game.wait_until("the refusal", || game.output().contains("depth is refused"));
        game.settle();
        let log = assert_shows_and_ends(game, headset);
        assert!(log.contains("depth's scale is 0.030"), "{log}");
        assert_eq!(log.matches("imitation: depth is refused").count(), 1);
    });
}

#[test]
fn a_runtime_that_makes_no_swapchain_for_depth_gets_the_picture_alone() {
    with_imitation(
        Quirks {
            refuses_depth_swapchain: true,
            ..default()
        },
        |sandbox, headset| {
            let log = assert_shows_and_ends(
                sandbox.play(&format!("{RANGE} --set submit_depth=on")),
                headset,
            );
            assert!(log.contains("imitation: depth is refused"), "{log}");
        },
    );
}

#[test]
fn a_hand_that_goes_out_of_the_cameras_sight_keeps_its_speed_for_a_throw_and_no_longer() {
    with_imitation(default(), |sandbox, headset| {
        headset.act(|rig| rig.hands[Left].velocity_m_s = Vec3::NEG_Z * 3.0);
        let (game, height_m) = (sandbox.play(RANGE), headset.hands[Left].pose.position.y);
        game.wait_for_frame("the fade to lift", |frame| frame["fade"] == 0.0);
        sandbox.imitate(Quirks {
            hand_drift_m: Some(0.1),
            ..default()
        });
        let unseen_speeds = || {
            let entries = EntryReader::open(&sandbox.path("run")).unwrap().flatten();
            let hands = entries.filter_map(|entry| match entry {
                Entry::Input(input) => input.poses.hands[Left],
                _ => None,
            });
            let unseen = hands.filter(|hand| hand.pose.position.y > height_m + 0.05);
            Vec::from_iter(unseen.map(|hand| hand.velocity_m_s.length().round()))
        };
        game.wait_until("a second unseen", || unseen_speeds().len() > 90);
        let speeds = unseen_speeds();
        assert_eq!([speeds[0], speeds[90]], [3.0, 0.0]);
    });
}

#[test]
fn on_many_threads_a_run_plays_and_no_two_calls_share_the_queue() {
    with_imitation(
        Quirks {
            queue_call_ms: 15,
            ..default()
        },
        |sandbox, headset| {
            let game = sandbox.play(&format!("{RANGE} --parallel"));
            game.wait_for_frame("forty frames", |frame| frame["frame"] > 40.0);
            assert_shows_and_ends(game, headset);
        },
    );
}

#[test]
fn a_steady_half_rate_is_reported_as_that_whether_or_not_the_period_is_doubled() {
    with_imitation(default(), |sandbox, headset| {
        for smoothing in [Smoothing::DoublesPeriod, Smoothing::KeepsPeriod] {
            sandbox.imitate(Quirks {
                half_rate: Some(smoothing),
                ..default()
            });
            std::fs::remove_file(sandbox.path("frames.csv")).ok();
            let game = sandbox.play(RANGE);
            game.wait_until("half rate", || {
                game.notes("rate")
                    .iter()
                    .any(|note| note["is_halved"] == true)
            });
            let frame = game.wait_for_frame("a frame on time", |frame| frame["missed"] == 0.0);
            // Monado's own display is at 15 Hz.
            assert_eq!(
                [
                    frame["period_ms"].round(),
                    run_json(sandbox)["display_hz"].as_f64().unwrap()
                ],
                [67.0, 30.0]
            );
            game.wait_for_frame("a second more", |later| {
                later["time_s"] > frame["time_s"] + 1.0
            });
            assert_shows_and_ends(game, headset);
            let report = sandbox.run("report . -o report.html").stdout;
            assert!(report.contains("Time at half rate: "), "{report}");
        }
    });
}

#[test]
fn run_json_says_what_the_run_was_played_on() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play(&format!(
            "{RANGE} --set snap_degrees=30 --set submit_depth=on"
        ));
        game.wait_until("the controllers", || {
            run_json(sandbox)["controllers"][1] == "Valve Index"
        });
        let log = assert_shows_and_ends(game, headset);
        let about = run_json(sandbox);
        assert_eq!(
            [&about["mode"], &about["settings"]["snap_degrees"]],
            ["headset", "30"]
        );
        assert_eq!(about["display_hz"], 15.0);
        for field in ["runtime", "headset", "gpu", "colour_format", "depth_format"] {
            let said = about[field].as_str().expect(field);
            assert!(
                !said.is_empty() && log.contains(said),
                "{field}: {said}\n{log}"
            );
        }
        assert!(log.contains(&format!(
            "eyes: {} × {}",
            about["eye_size"][0], about["eye_size"][1]
        )));
    });
}

#[test]
fn in_a_trial_a_steady_half_rate_still_counts_as_missed_frames() {
    let half_rate = Some(Smoothing::KeepsPeriod);
    with_imitation(
        Quirks {
            half_rate,
            ..default()
        },
        |sandbox, headset| {
            let game = sandbox.launch(
                "tune latency --no-window --study study --participant p",
                "study/001",
            );
            answer_until(&game, headset, ("consent", 1));
            game.wait_until("120 misses", || {
                game.frames()
                    .iter()
                    .filter(|frame| frame.get("missed") == Some(&1.0))
                    .count()
                    > 120
            });
            assert!(
                game.notes("rate")
                    .iter()
                    .all(|note| note["is_halved"] == false)
            );
        },
    );
}
