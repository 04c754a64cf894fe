//! What a person sees and does in the headset.

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};
use skerry::base::math::Pose;
use skerry::rules::anatomy;

use super::{answer, assert_ended_cleanly, pointing_at};
use crate::harness::assert_near;
use crate::harness::display::{
    difference, is_health_green, share_of, shows_the_boathouse, shows_the_world,
};
use crate::harness::monado::{Headset, with_headset};

#[test]
fn a_player_looks_round_teleports_shoots_and_reads_the_wrist() {
    with_headset(|sandbox, headset| {
        let game =
            sandbox.play("--vr --no-window --level range --screenshot last.png --seconds 600");
        let still = game.wait_for_frame("the fade to lift", |frame| frame["fade"] == 0.0);
        game.settle();
        assert!(game.output().contains("session: FOCUSED"));
        let [left, right] = headset.eyes();
        assert!(shows_the_world(&left) && shows_the_world(&right));
        assert!(difference(&left, &right) > 0.01, "the eyes see the same");
        assert_near(still["head_y"], 1.6, 0.001);
        for column in ["cpu_ms", "pose_age_ms", "missed", "period_ms", "xr_end_ms"] {
            assert!(still.contains_key(column), "{column} is empty");
        }
        for offered in [
            "depth: none is submitted",
            "triangles for eye 0",
            "triangles for eye 1",
        ] {
            assert!(game.output().contains(offered), "{}", game.output());
        }
        assert_eq!(left.get_pixel(1, 1).0, [0; 3], "the mask hides the corner");

        let [yaw, pitch, roll] = [30f32, -10.0, 5.0].map(f32::to_radians);
        let leaning = Pose::new(
            Vec3::new(0.3, 1.4, -0.2),
            Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
        );
        let upright = headset.head;
        headset.act(|rig| rig.head = leaning);
        let moved = game.wait_for_frame("the head to move", |frame| frame["head_x"] > 0.1);
        let expected = [
            ("head_x", 0.3),
            ("head_y", 1.4),
            ("head_z", -0.2),
            ("rig_x", 0.0),
            ("vignette", 0.0),
        ];
        let angles = [
            ("head_yaw_deg", 30.0),
            ("head_pitch_deg", -10.0),
            ("head_roll_deg", 5.0),
        ];
        for (column, value) in expected.into_iter().chain(angles) {
            assert_near(moved[column], value, 0.01);
        }

        headset.act(|rig| (rig.head, rig.hands[Right].stick) = (upright, Vec2::Y));
        game.settle();
        headset.act(|rig| rig.hands[Right].stick = Vec2::ZERO);
        let landed = game.wait_for_frame("the teleport", |frame| frame["head_z"] < -2.0);
        assert_eq!(landed["fade"], 1.0, "the jump is behind a blink");
        assert_near(
            landed["head_z"],
            game.wait_for_event("teleport")["to"][2].as_f64().unwrap(),
            0.001,
        );

        headset.act(|rig| rig.hands[Right].trigger = 1.0);
        assert_eq!(game.wait_for_event("shot")["actor"], "player");

        assert_eq!(share_of(&headset.eyes()[0], is_health_green), 0.0);
        let across = Quat::from_euler(
            EulerRot::YXZ,
            -90f32.to_radians(),
            0.0,
            -130f32.to_radians(),
        );
        headset.act(|rig| rig.hands[Left].pose = Pose::new(Vec3::new(0.1, 1.55, -0.3), across));
        let shows_wrist = |eye: &_| share_of(eye, is_health_green) > 0.001;
        game.wait_until("the wrist", || headset.eyes().iter().all(shows_wrist));

        let frames = game.frames();
        let answered = frames
            .iter()
            .filter(|it| it.contains_key("input_to_display_ms"));
        assert_eq!(
            answered.count(),
            3,
            "the stick went out and came back, and the trigger was pulled"
        );
        assert!(
            frames
                .iter()
                .all(|it| it["warming"] == 1.0 || it["pipelines_built"] == 0.0)
        );

        game.interrupt();
        assert_ended_cleanly(&game.finish());
    });
}

#[test]
fn the_first_start_mirrors_an_eye_and_asks_its_questions_by_ray_and_by_finger() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("");
        headset
            .display
            .xdotool("search --sync --name ^Skerry$ windowsize 320 180");
        assert_eq!(game.settle()["paused"], 1.0);
        game.wait_until("the mirror", || {
            shows_the_boathouse(&headset.display.photograph(0, 320, 180))
        });

        headset.act(|rig| rig.hands[Left].pose = pointing_at(1.0, Vec3::new(-0.05, 1.5, -0.2)));
        game.settle();
        headset.act(|rig| rig.hands[Left].trigger = 1.0);
        assert_eq!(game.wait_for_event("setting")["change"]["value"], "seated");

        // Seated, the play space and the menu are raised together, so the hands need not move.
        let tip = anatomy::fingertip(Pose::default()).position;
        for _height_hand_help_preset_and_begin in 0..5 {
            for depth_m in [0.05, -0.01] {
                let palm = answer(0.0) + Vec3::Z * depth_m - tip;
                headset.act(|rig| rig.hands[Right].pose = Pose::new(palm, Quat::IDENTITY));
                game.settle();
            }
        }
        assert_eq!(game.wait_for_event("phase")["phase"], "play");
        assert_near(game.settle()["head_y"], 1.4 + 1.65, 0.002);

        game.interrupt();
        assert_ended_cleanly(&game.finish());
        assert_eq!(
            std::fs::read_to_string(sandbox.path("data/settings.toml")).unwrap(),
            "version = 1\nposture = \"seated\"\nseated_eyes = 1.60\nhandedness = \"right\"\npreset = \"gentle\"\n"
        );
    });
}

#[test]
fn in_a_replay_a_recorded_head_never_moves_the_live_one() {
    with_headset(|sandbox, headset| {
        sandbox.run(
            "simulate --level range --bot wander --set preset=intense --seconds 120 --record wild",
        );
        let replay = sandbox.watch("replay wild --no-window --telemetry seen", "seen");
        let first = replay.settle();
        replay.wait_for_frame("some play", |frame| frame["tick"] > first["tick"] + 400.0);
        let pose = |it: &std::collections::HashMap<String, f64>| {
            [
                "head_x",
                "head_y",
                "head_z",
                "head_yaw_deg",
                "head_roll_deg",
                "vignette",
            ]
            .map(|name| it[name])
        };
        assert!(
            replay.frames()[first["frame"] as usize..]
                .iter()
                .all(|it| pose(it) == pose(&first))
        );
        assert!(
            headset
                .eyes()
                .iter()
                .all(|eye| share_of(eye, |[.., b]| b > 40) > 0.3)
        );

        headset.act(|rig| rig.head.position.y = 1.2);
        replay.wait_for_frame("the spectator to stoop", |frame| {
            (frame["head_y"] - first["head_y"] + 0.4).abs() < 0.001
        });
        replay.interrupt();
        assert_ended_cleanly(&replay.finish());
    });
}

#[test]
fn a_player_lets_a_gunner_in_at_the_pc_hosts_and_sends_them_all_away() {
    with_headset(|sandbox, headset| {
        let game = sandbox.play("--level range --listen 127.0.0.1:0");
        headset
            .display
            .xdotool("search --sync --name ^Skerry$ windowsize 320 180 windowfocus --sync");
        let pick = |headset: &mut Headset, index: f32| {
            headset
                .act(|rig| rig.hands[Right].pose = pointing_at(index, Vec3::new(0.05, 1.5, -0.2)));
            for trigger in [0.0, 1.0, 0.0] {
                headset.act(|rig| rig.hands[Right].trigger = trigger);
                game.settle();
            }
        };
        let press_menu = |headset: &mut Headset| {
            for is_down in [true, false] {
                headset.act(|rig| rig.hands[Right].b = is_down);
                game.settle();
            }
        };
        game.settle();
        press_menu(headset);
        pick(headset, 3.0);
        pick(headset, 2.0);
        assert_eq!(game.wait_for_event("consent")["consent"], "anyone");
        pick(headset, 2.0);
        assert_eq!(game.wait_for_event("joined")["name"], "At the PC");
        assert!(!game.output().contains("hosting at"));
        pick(headset, 3.0);
        game.wait_until("hosting", || {
            game.output().contains("hosting at 127.0.0.1:")
        });

        press_menu(headset);
        let before = game.settle();
        headset.display.xdotool("key Return");
        assert_eq!(game.wait_for_event("slowed")["actor"], "gunner#5");
        let after = game.settle();
        for column in [
            "head_x",
            "head_y",
            "head_z",
            "head_yaw_deg",
            "head_pitch_deg",
            "fade",
            "vignette",
        ] {
            assert_eq!(before[column], after[column], "{column}");
        }

        press_menu(headset);
        pick(headset, 3.0);
        pick(headset, 5.0);
        game.wait_for_event("left");
        let output = game.output();
        let address = output
            .split("hosting at ")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap();
        game.wait_until("the port to be free", || {
            std::net::UdpSocket::bind(address).is_ok()
        });
        assert!(
            game.frames()
                .iter()
                .all(|it| it["warming"] == 1.0 || it["pipelines_built"] == 0.0)
        );
        game.interrupt();
        assert_ended_cleanly(&game.finish());
    });
}

#[test]
fn beyond_a_wall_the_view_is_black_but_for_the_way_back_and_a_menu_that_works() {
    with_headset(|sandbox, headset| {
        sandbox.write(
            "wall.toml",
            "title = ''\nsea_m = -9\nstart = { at = [0, 0, 0] }\nshapes = [\
             { box = [9, 1, 9], at = [0, -1, 0], paint = 'flags' },\
             { box = [9, 3, 0.1], at = [0, 0, -0.5], paint = 'brick' }]",
        );
        sandbox.write("data/played-headset", "");
        let game = sandbox.play("--vr --no-window --level wall.toml");
        game.wait_for_frame("the fade to lift", |frame| frame["fade"] == 0.0);
        let beyond = Vec3::NEG_Z * 0.9;
        headset.act(|rig| rig.head.position += beyond);
        game.wait_for_frame("the wall", |frame| frame["fade"] == 1.0);
        let lit = |eye: &_| share_of(eye, |rgb| rgb.iter().any(|&it| it > 8));
        let is_cue = |eye: &_| (0.005..0.05).contains(&lit(eye));
        game.wait_until("the cue", || headset.eyes().iter().all(is_cue));

        headset.act(|rig| rig.hands[Right].b = true);
        game.wait_for_frame("the menu", |frame| frame["paused"] == 1.0);
        let mut hand = pointing_at(0.0, Vec3::new(0.1, 1.3, -0.1));
        hand.position += beyond;
        headset.act(|rig| (rig.hands[Right].pose, rig.hands[Right].b) = (hand, false));
        // Below the menu, only the beam is lit.
        game.wait_until("the beam", || {
            let [eye, _] = headset.eyes();
            let (width, height) = eye.dimensions();
            let below =
                image::imageops::crop_imm(&eye, width / 2, height * 7 / 10, width / 2, height / 4);
            lit(&below.to_image()) > 0.0
        });
        game.settle();
        headset.act(|rig| rig.hands[Right].trigger = 1.0);
        game.wait_for_frame("play", |frame| frame["paused"] == 0.0);
    });
}
