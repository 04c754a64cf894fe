//! Turning and teleporting.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::Side;
use skerry::base::math::level;
use skerry::rules::stage::Stage;
use skerry::state::Refusal;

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
fn turning_can_be_smooth_about_face_or_off() {
    for (setting, degrees) in [
        ("turn=smooth", -120.0),
        ("turn=about_face", -180.0),
        ("turn=off", 0.0),
    ] {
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
fn teleporting_as_fast_as_possible_is_no_faster_than_running() {
    let mut scene = Scene::new("", "");
    scene.point(Vec3::new(0.0, 0.7, -1.0));
    while scene.feet().z > -19.0 {
        scene.push(Side::Right, Vec2::Y, 0.02);
    }
    let ticks = scene.ticks_of("teleport");
    assert_near(15.0 / (ticks[3].seconds() - ticks[0].seconds()), 5.4, 0.15);
}

#[test]
fn running_holds_the_teleports_recharge_back() {
    let mut scene = Scene::new("", "").with("preset=intense");
    scene.input.controls.run = true;
    scene.input.controls.sticks[Side::Left] = Vec2::Y;
    for _ in 0..20 {
        scene.push(Side::Right, Vec2::Y, 0.1);
    }
    assert_eq!(scene.count("teleport"), 1);
}

#[test]
fn a_teleport_is_refused_where_no_body_could_get() {
    let fence = "{ box = [30, 1, 0.1], at = [0, 0, -2], paint = 'timber' }";
    let crate_ = "{ box = [1, 1, 1], at = [0, 0, -2], paint = 'timber' }";
    let ledge = "{ box = [30, 0.9, 9], at = [0, 0, -6.5], paint = 'flags' }";
    for (shapes, teleports) in [(fence, 0), (ledge, 0), (crate_, 1)] {
        let mut scene = Scene::new(shapes, "");
        scene.teleport(Vec3::new(0.0, 0.5, -1.0));
        assert_eq!(scene.count("teleport"), teleports, "{shapes}");
    }
}

#[test]
fn rolling_the_stick_chooses_the_facing_if_that_is_on() {
    for (setting, degrees) in [("teleport_facing=on", 90.0), ("teleport_facing=off", 0.0)] {
        let mut scene = Scene::new("", "").with(setting);
        scene.input.controls.sticks[Side::Right] = Vec2::Y;
        scene.tick();
        scene.push(Side::Right, Vec2::NEG_X, 0.1);
        assert_eq!(scene.count("teleport"), 1);
        assert_near(scene.head().heading().to_degrees(), degrees, 0.1);
    }
}

#[test]
fn a_dash_is_seen_to_cross_the_ground_in_a_quarter_of_a_second() {
    let mut scene = Scene::new("", "").with("locomotion=dash");
    scene.teleport(Vec3::new(0.0, 0.7, -1.0));
    scene.wait(0.1);
    assert_near(scene.feet().length(), 2.2, 0.3);
    scene.wait(0.15);
    assert_near(scene.feet().length(), 5.0, 0.01);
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
        way in prop::sample::select(vec!["locomotion=teleport", "locomotion=dash"]),
        aims in prop::collection::vec((-1.2..1.2f32, -1.0..1.5f32, 0.0..1.5f32), 25),
    ) {
        let mut scene = Scene::on(LANDING.clone(), 0).with(way);
        for (across, up, rest_s) in aims {
            scene.wait(rest_s);
            if scene.health("player") < 100 {
                break;
            }
            scene.point(Vec3::new(across, up, -1.0));
            scene.input.controls.sticks[Side::Right] = Vec2::Y;
            scene.tick();
            scene.input = scene.input.clone().quantised();
            let before = scene.feet();
            let marker = scene.session.judge().teleport(scene.head().position, scene.hand()).landing;
            if marker.as_ref().is_err_and(|&reason| reason == Refusal::NotReady) {
                // It may be ready by the tick on which the stick is let go.
                scene.push(Side::Right, Vec2::NEG_Y, 0.1);
                continue;
            }
            scene.input.controls.sticks[Side::Right] = Vec2::ZERO;
            scene.wait(0.45);
            let expected = marker.map_or(before, |landing| landing.feet);
            prop_assert!(scene.feet().distance(expected) < 0.002, "{} is not {expected}", scene.feet());
            prop_assert!(level(scene.head().position - expected).length() < 0.002);
        }
    }
}
