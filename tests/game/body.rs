//! Walking, floors and walls, over ranges of sizes and settings. Single cases are in `tests/scenarios/body`.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::input::Command;
use skerry::state::parts::Phase;

use crate::harness::{Scene, assert_near};

const WALL: &str = "{ box = [40, 3, 0.2], at = [0, 0, -1.1], paint = 'brick' }";

fn walking(shapes: &str) -> Scene {
    Scene::new(shapes, "").with("locomotion=smooth")
}

#[test]
fn steps_of_the_greatest_height_are_climbed_and_no_higher() {
    for (rise, top) in [(0.4, 1.2), (0.45, 0.0)] {
        let mut scene = walking(&format!(
            "{{ box = [4, {rise}, 9], at = [0, 0, -5.5], repeat = 3, step = [0, {rise}, -0.4], paint = 'flags' }}"
        ));
        scene.walk(Vec2::Y, 3.0);
        assert_near(scene.rig().position.y, top, 0.002);
    }
}

#[test]
fn a_slope_of_45_degrees_is_climbed_and_one_of_50_is_not() {
    for (height, is_climbed) in [(3.0, true), (3.6, false)] {
        let mut scene = walking(&format!(
            "{{ wedge = [4, {height}, 3], at = [0, 0, -2.5], paint = 'flags' }}"
        ));
        scene.walk(Vec2::Y, 1.5);
        assert_near(scene.feet().y, if is_climbed { 2.0 } else { 0.0 }, 0.03);
    }
}

#[test]
fn sliding_along_a_wall_keeps_the_speed_along_it() {
    for degrees in [5.0f32, 20.0, 45.0, 65.0, 80.0] {
        let mut scene = walking(WALL);
        scene.walk(Vec2::Y, 1.0);
        let stick = Vec2::from_angle(degrees.to_radians());
        scene.walk(stick, 3.0);
        assert!(
            scene.feet().x >= 0.9 * stick.x * 6.0,
            "{degrees}°: {}",
            scene.feet()
        );
        assert!(scene.feet().z > -0.801);
    }
}

#[test]
fn walking_off_a_ledge_falls_under_gravity_and_the_sea_takes_a_life() {
    let mut scene = walking("");
    scene.input.controls.sticks[Side::Left] = Vec2::Y;
    while scene.feet().y > -0.0005 {
        scene.tick();
    }
    scene.wait(0.5);
    assert_near(scene.rig().position.y, -0.5 * 9.81 * 0.25, 0.15);
    scene.wait_for("death");
    assert_eq!(
        (scene.phase(), scene.session.game().lives),
        (Phase::Down, 2)
    );
}

#[test]
fn walking_can_follow_the_hand_run_and_ramp() {
    let mut scene = walking("").with("walk_towards=hand").with("run_speed=5.5");
    scene.point(Vec3::X);
    scene.input.controls.run = true;
    scene.walk(Vec2::Y, 1.0);
    assert_near(scene.feet().x, 5.5, 0.01);

    let mut scene = walking("").with("ramp_seconds=0.5");
    scene.input.controls.sticks[Side::Left] = Vec2::Y;
    scene.wait(0.5);
    assert_near(scene.feet().z, -0.5, 0.02);
}

#[test]
fn every_way_of_moving_crosses_a_gap_of_one_and_a_half_metres_and_no_wider() {
    for (gap_m, is_crossed) in [(1.5, true), (2.0, false)] {
        let far_side = format!(
            "{{ box = [9, 1, 9], at = [0, -1, {}], paint = 'flags' }}",
            -24.5 - gap_m
        );
        for (way, controllers) in [
            ("teleport", "both"),
            ("dash", "both"),
            ("smooth", "both"),
            ("smooth", "one"),
        ] {
            let mut scene = walking(&far_side);
            scene.walk(Vec2::Y, 9.5);
            scene = scene
                .with(&format!("locomotion={way}"))
                .with(&format!("controllers={controllers}"));
            match (way, controllers) {
                ("smooth", "both") => scene.walk(Vec2::Y, 2.0),
                ("smooth", _) => scene.push(Side::Right, Vec2::Y, 2.0),
                _ => scene.teleport(Vec3::NEG_Z),
            }
            scene.wait(1.0);
            let feet = scene.feet();
            assert_eq!(
                feet.z < -20.0 - gap_m && feet.y > -0.01,
                is_crossed,
                "{way}, {gap_m} m: {feet}"
            );
        }
    }
}

#[test]
fn seated_and_very_short_players_see_from_a_standing_height() {
    for (posture, real_m, seen_m) in [
        ("seated", 1.1, 1.65),
        ("standing", 0.8, 1.4),
        ("standing", 1.8, 1.8),
    ] {
        let mut scene = Scene::new("", "").with(&format!("posture={posture}"));
        scene.input.poses.head.position.y = real_m;
        scene.command(Command::Set(
            scene.object("game").settings.unwrap().calibration(real_m),
        ));
        assert_near(scene.head().position.y, seen_m, 0.001);
    }
}

#[test]
fn a_speed_ramp_does_not_carry_on_after_a_pause() {
    let mut scene = walking("").with("ramp_seconds=1");
    scene.walk(Vec2::Y, 1.0);
    scene.input.controls.menu = true;
    scene.tick();
    let rig = scene.rig();
    scene.command(Command::Resume);
    scene.wait(1.0);
    assert_eq!(scene.rig(), rig);
}

#[test]
fn a_small_rock_is_walked_and_teleported_over() {
    let rock = "{ rock = [3, 0.3, 0.7], at = [0, 0, -1.5], paint = 'rock' }";
    let (mut walked, mut teleported) = (walking(rock), walking(rock));
    walked.walk(Vec2::Y, 1.5);
    teleported.teleport(Vec3::NEG_Z);
    assert!(walked.feet().distance(Vec3::NEG_Z * 3.0) < 0.01 && teleported.feet().z < -3.0);
}
