//! Walking, floors and walls.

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
fn the_stick_does_not_walk_by_default() {
    let mut scene = Scene::new("", "");
    scene.walk(Vec2::Y, 1.0);
    assert_eq!(scene.rig().position.xz(), Vec2::ZERO);
}

#[test]
fn smooth_walking_covers_two_metres_a_second_the_way_the_head_faces() {
    let mut scene = walking("");
    scene.input.poses.head.rotation = Quat::from_rotation_y(90f32.to_radians());
    scene.walk(Vec2::Y, 2.0);
    assert_near(scene.head().position.x, -4.0, 0.01);
    assert_near(scene.head().position.z, 0.0, 0.01);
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
fn the_body_follows_the_head_round_the_room_and_up_a_step() {
    let mut scene = Scene::new(
        "{ box = [4, 0.3, 4], at = [0, 0, -3], paint = 'flags' }",
        "",
    );
    scene.move_head(Vec3::new(0.5, 1.65, -1.5));
    assert!(scene.feet().distance(Vec3::new(0.5, 0.3, -1.5)) < 0.01);
    assert!(scene.rig().position.distance(Vec3::Y * 0.3) < 0.001);
}

#[test]
fn leaning_over_a_table_does_not_push_back() {
    let mut scene = Scene::new(
        "{ box = [2, 0.8, 1], at = [0, 0, -1], paint = 'timber' }",
        "",
    );
    scene.move_head(Vec3::new(0.0, 1.4, -0.9));
    assert!(scene.rig().position.length() < 0.001);
    assert_eq!(scene.session.judge().wall_fade(scene.head().position), 0.0);
}

#[test]
fn the_view_is_black_before_either_eye_is_in_a_wall_and_stays_black_beyond_it() {
    let mut scene = Scene::new(WALL, "");
    for (z, fade) in [
        (-0.7, 0.0),
        (-0.94, 1.0),
        (-1.1, 1.0),
        (-1.8, 1.0),
        (-0.7, 0.0),
    ] {
        scene.move_head(Vec3::new(0.0, 1.65, z));
        assert_eq!(
            scene.session.judge().wall_fade(scene.head().position),
            fade,
            "at {z}"
        );
    }
}

#[test]
fn with_the_head_through_a_wall_teleporting_and_firing_are_refused() {
    let mut scene = Scene::new(WALL, "");
    scene.move_head(Vec3::new(0.0, 1.65, -1.6));
    scene.teleport(Vec3::NEG_Z);
    scene.pull_trigger(Side::Right);
    assert_eq!(
        (
            scene.count("refused"),
            scene.count("teleport"),
            scene.count("shot")
        ),
        (2, 0, 0)
    );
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
fn looking_over_an_edge_is_not_a_fall() {
    let mut scene = walking("");
    scene.walk(Vec2::Y, 9.95);
    scene.move_head(Vec3::new(0.0, 1.5, -0.5));
    scene.wait(1.0);
    assert_near(scene.rig().position.y, 0.0, 0.001);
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
fn standing_up_under_a_low_roof_leaves_the_feet_on_the_floor() {
    let mut scene = walking("{ box = [4, 0.2, 4], at = [0, 1.2, -3], paint = 'timber' }");
    scene.walk(Vec2::Y, 1.0);
    assert_near(scene.feet().z, -0.8, 0.01);
    scene.move_head(Vec3::Y);
    scene.walk(Vec2::Y, 1.0);
    scene.move_head(Vec3::Y * 1.65);
    scene.wait(1.0);
    assert!(
        scene.feet().distance(Vec3::NEG_Z * 2.8) < 0.01 && scene.rig().position.y.abs() < 0.001
    );
    assert_eq!(scene.session.judge().wall_fade(scene.head().position), 1.0);
}

#[test]
fn the_button_crouches_and_stands_if_it_is_chosen() {
    for (setting, crouched_m) in [("crouch=button", 1.05), ("crouch=real", 1.65)] {
        let mut scene = Scene::new("", "").with(setting);
        for height_m in [crouched_m, 1.65] {
            scene.push(Side::Right, Vec2::NEG_Y, 0.1);
            assert_near(scene.head().position.y, height_m, 0.001);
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
fn entering_a_level_while_crouched_does_not_move_the_floor() {
    let mut scene = Scene::new("", "");
    scene.move_head(Vec3::new(0.3, 0.9, 0.0));
    scene.input.controls.menu = true;
    scene.tick();
    scene.command(Command::Enter("test".into()));
    assert_eq!(scene.count("level_start"), 2);
    assert!(scene.head().position.distance(Vec3::Y * 0.9) < 0.001);
}

#[test]
fn a_crack_in_a_wall_is_no_way_through() {
    let mut scene = Scene::new(
        "{ box = [4, 3, 0.2], at = [-2.02, 0, -0.6], repeat = 2, step = [4.04, 0, 0], paint = 'brick' }",
        "",
    );
    scene.move_head(Vec3::new(0.0, 1.65, -1.5));
    assert!(scene.feet().z > -0.4);
    assert_eq!(scene.session.judge().wall_fade(scene.head().position), 1.0);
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
