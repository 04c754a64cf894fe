//! Walking, floors and walls.

use bevy::prelude::*;
use skerry::history::parts::Phase;
use skerry::input::Side;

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
