//! Turning and teleporting.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::input::Side;
use skerry::math::level;
use skerry::rules::stage::Stage;

use crate::harness::{Scene, assert_near, content, seeded};

#[test]
fn snap_turn_off_centre_keeps_the_head_still() {
    let mut scene = Scene::new("", "");
    scene.move_head(Vec3::new(1.5, 1.65, 0.0));
    let before = scene.head().position;
    scene.input.controls.sticks[Side::Right] = Vec2::new(0.75, 0.65);
    scene.tick();
    assert_near(scene.rig().yaw_rad.to_degrees(), -45.0, 0.001);
    assert!(scene.head().position.distance(before) < 0.001);
}

#[test]
fn a_stick_that_jitters_at_the_threshold_turns_once() {
    let mut scene = Scene::new("", "").with("snap_degrees=30");
    for tick in 0..90 {
        scene.input.controls.sticks[Side::Right] =
            Vec2::NEG_X * if tick % 2 == 0 { 0.75 } else { 0.6 };
        scene.tick();
    }
    assert_near(scene.rig().yaw_rad.to_degrees(), 30.0, 0.001);
}

#[test]
fn one_gesture_never_both_turns_and_teleports() {
    for (first, then, turns, teleports) in [(Vec2::X, Vec2::Y, 1, 0), (Vec2::Y, Vec2::X, 0, 1)] {
        let mut scene = Scene::new("", "");
        scene.input.controls.sticks[Side::Right] = first;
        scene.wait(0.2);
        scene.push(Side::Right, then, 0.2);
        assert_eq!(
            (scene.count("turn"), scene.count("teleport")),
            (turns, teleports)
        );
    }
}

#[test]
fn turning_can_be_smooth_or_off() {
    for (setting, degrees) in [("turn=smooth", -120.0), ("turn=off", 0.0)] {
        let mut scene = Scene::new("", "").with(setting);
        scene.push(Side::Right, Vec2::X, 1.0);
        assert_near(scene.rig().yaw_rad.to_degrees(), degrees, 0.01);
    }
}

#[test]
fn left_handed_play_swaps_the_sticks_and_the_pistol() {
    let mut scene = Scene::new("", "").with("handedness=left");
    for (side, count) in [(Side::Right, 0), (Side::Left, 1)] {
        scene.push(side, Vec2::X, 0.1);
        scene.pull_trigger(side);
        assert_eq!((scene.count("turn"), scene.count("shot")), (count, count));
    }
}

#[test]
fn the_longest_teleport_is_five_metres() {
    let mut scene = Scene::new("", "");
    scene.teleport(Vec3::new(0.0, 0.7, -1.0));
    assert_near(scene.feet().length(), 5.0, 0.01);
}

#[test]
fn a_teleport_at_a_wall_lands_at_its_foot() {
    let mut scene = Scene::new(
        "{ box = [9, 3, 1], at = [0, 0, -2.5], paint = 'brick' }",
        "",
    );
    scene.teleport(Vec3::NEG_Z);
    assert_near(scene.feet().z, -1.75, 0.01);
}

#[test]
fn trying_a_teleport_changes_nothing() {
    let [mut tried, mut left_alone] = [(); 2].map(|()| Scene::new("", ""));
    assert!(
        tried
            .session
            .judge()
            .teleport(tried.head().position, tried.hand())
            .landing
            .is_ok()
    );
    tried.tick();
    left_alone.tick();
    assert_eq!(
        tried.session.history().state_hash(),
        left_alone.session.history().state_hash()
    );
}

static LANDING: LazyLock<Arc<Stage>> =
    LazyLock::new(|| Arc::new(Stage::load("landing", &content()).unwrap()));

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn what_the_marker_shows_is_where_the_head_arrives(
        aims in prop::collection::vec((-1.2..1.2f32, -1.0..1.5f32), 25),
    ) {
        let mut scene = Scene::on(LANDING.clone(), 0);
        for (across, up) in aims {
            scene.point(Vec3::new(across, up, -1.0));
            scene.input.controls.sticks[Side::Right] = Vec2::Y;
            scene.tick();
            scene.input = scene.input.clone().quantised();
            let before = scene.feet();
            let marker = scene.session.judge().teleport(scene.head().position, scene.hand()).landing;
            scene.input.controls.sticks[Side::Right] = Vec2::ZERO;
            scene.wait(0.05);
            let expected = marker.unwrap_or(before);
            prop_assert!(scene.feet().distance(expected) < 0.002, "{} is not {expected}", scene.feet());
            prop_assert!(level(scene.head().position - expected).length() < 0.002);
        }
    }
}
