//! Other eyes, GPUs and controllers than Monado's, and the settings that fit the game to them.

use bevy::prelude::*;
use image::RgbImage;
use skerry::base::Side::{self, Left, Right};
use skerry::history::file::{Entry, EntryReader};
use skerry::rules::anatomy::fingertip;

use super::{RANGE, assert_shows_and_ends, run_json};
use crate::harness::display::{difference, shows_the_world};
use crate::harness::imitation::{Optics, Quirks, with_imitation};
use crate::harness::monado::with_headset;

#[test]
fn wide_canted_eyes_show_the_same_world_in_the_same_place() {
    with_imitation(default(), |sandbox, _| {
        // Monado's compositor bends a canted picture, so this takes the game's own of the left eye.
        let seen_through = |optics| {
            let hidden_extensions = vec!["XR_KHR_visibility_mask".into()];
            sandbox.imitate(Quirks {
                optics: Some(optics),
                eye_size: Some([600, 600]),
                hidden_extensions,
                ..default()
            });
            // So that neither run has the card of controls.
            sandbox.write("data/played-headset", "");
            sandbox.run(&format!("play {RANGE} --seconds 4 --screenshot eye.png"));
            image::open(sandbox.path("eye.png")).unwrap().to_rgb8()
        };
        let plain = Optics {
            half_view_rad: 0.7,
            cant_rad: 0.0,
        };
        let wide = Optics {
            half_view_rad: 1.2,
            cant_rad: 0.17,
        };
        let [ahead, canted] = [plain, wide].map(|optics| (seen_through(optics), optics));
        let expected = straightened(&ahead.0, ahead.1);
        let right = difference(&expected, &straightened(&canted.0, canted.1));
        let uncanted = difference(
            &expected,
            &straightened(
                &canted.0,
                Optics {
                    cant_rad: 0.0,
                    ..wide
                },
            ),
        );

        assert!(right < uncanted / 3.0, "{right} against {uncanted}");
    });
}

/// What a left eye's picture shows of the 70° straight ahead.
fn straightened(picture: &RgbImage, optics: Optics) -> RgbImage {
    RgbImage::from_fn(100, 100, |x, y| {
        let way = Vec3::new(x as f32 - 49.5, y as f32 - 49.5, -70.0);
        let way = Quat::from_rotation_y(-optics.cant_rad) * way;
        let at = way.xy() / -way.z / ops::tan(optics.half_view_rad) / 2.0 + 0.5;
        image::imageops::sample_bilinear(picture, at.x, at.y).unwrap()
    })
}

#[test]
fn eyes_too_large_for_the_gpus_memory_are_drawn_as_large_as_will_fit() {
    let quirks = Quirks {
        eye_size: Some([5000, 4000]),
        gpu_memory_bytes: Some(220_000_000),
        ..default()
    };
    with_imitation(quirks, |sandbox, headset| {
        let log = assert_shows_and_ends(sandbox.play(RANGE), headset);
        assert!(log.contains("frames are 1250 × 1000"), "{log}");
    });
}

#[test]
fn a_window_whose_swapchain_blocks_holds_up_nothing_but_itself() {
    with_imitation(
        Quirks {
            window_blocks_ms: 600_000,
            ..default()
        },
        |sandbox, headset| {
            let game = sandbox.play("--level range");
            let has_picture = || shows_the_world(&headset.display.photograph(0, 1280, 720));
            game.wait_for_frame("forty frames", |frame| {
                frame["frame"] > 40.0 && frame["fade"] == 0.0
            });
            assert!(!has_picture());

            sandbox.imitate(default());
            game.wait_until("the mirror", has_picture);
            headset.display.take_window(701, 403);
            game.wait_until("a smaller mirror", || {
                shows_the_world(&headset.display.photograph(0, 701, 403))
            });
            assert!(!assert_shows_and_ends(game, headset).contains("mirror"));
        },
    );
}

#[test]
fn a_gpu_that_makes_no_device_is_an_error_with_a_remedy() {
    with_imitation(
        Quirks {
            refuses_device: true,
            ..default()
        },
        |sandbox, _| {
            sandbox
                .run("play --desktop")
                .assert_failed_saying(&["no GPU answers", "Vulkan driver"]);
            sandbox
                .run("play --vr")
                .assert_failed_saying(&["cannot draw with this GPU", "graphics driver"]);
        },
    );
}

#[test]
fn the_hold_settings_move_and_turn_both_hands_as_mirror_images() {
    with_headset(|sandbox, headset| {
        let hands_with = |settings: &str| {
            std::fs::remove_file(sandbox.path("frames.csv")).ok();
            let game = sandbox.play(&format!("{RANGE} {settings}"));
            game.settle();
            assert_shows_and_ends(game, headset);
            let entries = EntryReader::open(&sandbox.path("run")).unwrap().flatten();
            let hands = entries.filter_map(|entry| match entry {
                Entry::Input(input) => Some(input.poses.hands),
                _ => None,
            });
            hands.last().unwrap().map(|hand| hand.unwrap().pose)
        };
        let plain = hands_with("");
        let fitted = hands_with(
            "--set hold_forward=4 --set hold_up=2 --set hold_inward=3 --set hold_pitch=30 --set hold_yaw=20 --set hold_roll=10",
        );
        let [left, right] = Side::BOTH.map(|side| plain[side].inverse() * fitted[side]);
        assert!(
            right
                .position
                .abs_diff_eq(Vec3::new(-0.03, 0.02, -0.04), 0.002),
            "{right:?}"
        );
        // Inwards by 20° and up by 30°.
        assert!(
            right
                .forward()
                .abs_diff_eq(Vec3::new(-0.296, 0.5, -0.814), 0.01),
            "{right:?}"
        );
        assert!((right.rotation * Vec3::X).y > 0.1, "its top leans inwards");
        for point in [Vec3::ZERO, Vec3::Y, Vec3::Z] {
            assert!(
                (left.point(point) * Left.mirror())
                    .abs_diff_eq(right.point(point) * Right.mirror(), 0.01)
            );
        }
    });
}

#[test]
fn the_resolution_and_depth_are_changed_from_the_menu_and_take_effect_at_once() {
    with_imitation(
        Quirks {
            eye_size: Some([200, 300]),
            ..default()
        },
        |sandbox, headset| {
            let game = sandbox.play("--level range");
            headset.display.take_window(320, 180);
            game.settle();
            headset.act(|rig| rig.hands[Right].b = true);
            game.wait_for_event("phase");
            // In centimetres from the menu's middle, to the right and up.
            let mut touch = |x: f32, y: f32| {
                for depth_cm in [5.0, -1.0, 5.0] {
                    let tip = Vec3::new(x, 160.0 + y, depth_cm - 65.0) / 100.0;
                    headset.act(|rig| {
                        rig.hands[Right].pose.position = tip - fingertip(default()).position
                    });
                    game.settle();
                }
            };
            let wait_for_frames = |kind: &str| {
                game.wait_until(kind, || {
                    game.output().contains(&format!("frames are {kind}"))
                })
            };
            wait_for_frames("200 × 300, without depth");
            let [settings, display, sharper, depth] =
                [(0.0, -3.8), (15.0, 12.0), (18.0, -0.8), (18.0, -4.7)];
            for (x, y) in [settings, display, sharper] {
                touch(x, y);
            }
            wait_for_frames("220 × 330, without depth");
            touch(depth.0, depth.1);
            wait_for_frames("220 × 330, with depth");

            game.wait_until("the mirror", || {
                shows_the_world(&headset.display.photograph(0, 320, 180))
            });
            assert_shows_and_ends(game, headset);
            assert_eq!(run_json(sandbox)["eye_size"], serde_json::json!([220, 330]));
            let saved = std::fs::read_to_string(sandbox.path("data/settings.toml")).unwrap();
            assert!(
                saved.contains("render_scale = 1.1\nsubmit_depth = \"on\""),
                "{saved}"
            );
        },
    );
}

#[test]
fn foveation_shows_the_same_picture_with_the_same_middle() {
    with_imitation(
        Quirks {
            eye_size: Some([400, 400]),
            ..default()
        },
        |sandbox, _| {
            // So that neither run has the card of controls.
            sandbox.write("data/played-headset", "");
            let [whole, foveated] = ["off", "high"].map(|choice| {
                let flags = format!(
                    "{RANGE} --set quality=full --set submit_depth=on --set foveation={choice}"
                );
                let game = sandbox.play(&format!("{flags} --screenshot {choice}.png --seconds 3"));
                super::assert_ended_cleanly(&game.finish());
                image::open(sandbox.path(&format!("{choice}.png")))
                    .unwrap()
                    .to_rgb8()
            });
            let middle =
                |it: &RgbImage| image::imageops::crop_imm(it, 140, 140, 120, 120).to_image();
            let (in_all, in_middle) = (
                difference(&whole, &foveated),
                difference(&middle(&whole), &middle(&foveated)),
            );
            assert!(shows_the_world(&foveated));
            assert!(
                (0.005..0.12).contains(&in_all) && in_middle < 0.005,
                "{in_all} {in_middle}"
            );
        },
    );
}
