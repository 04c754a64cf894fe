//! What a person does and no bot would: tilt, glance aside, use both hands, and walk out of bounds.

use std::f32::consts::PI;

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::history::parts::Holster;
use skerry::input::Side::{self, Left};
use skerry::math::{Pose, turn_between, yaw_of};

use crate::harness::{Scene, assert_near, seeded};

fn turned(yaw_deg: f32, pitch_deg: f32, roll_deg: f32) -> Quat {
    let [yaw, pitch, roll] = [yaw_deg, pitch_deg, roll_deg].map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

fn any_turn() -> impl Strategy<Value = (f32, Quat)> {
    let angles = (-180.0..180.0f32, -85.0..85.0f32, -180.0..180.0f32);
    angles.prop_map(|(yaw, pitch, roll)| (yaw.to_radians(), turned(yaw, pitch, roll)))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn walking_goes_where_the_head_or_the_hand_points_at_any_pitch_and_roll(
        (yaw_rad, rotation) in any_turn(), is_by_hand: bool,
    ) {
        let mut scene = Scene::new("", "").with("locomotion=smooth");
        if is_by_hand {
            scene = scene.with("walk_towards=hand");
            scene.input.poses.hands[Left].as_mut().unwrap().pose.rotation = rotation;
        } else {
            scene.input.poses.head.rotation = rotation;
        }
        scene.walk(Vec2::Y, 0.5);
        prop_assert!(turn_between(yaw_of(scene.feet()), yaw_rad).abs() < PI / 36.0);
    }
}

/// Turns the head alone, over half a second.
fn look(scene: &mut Scene, rotation: Quat) {
    let from = scene.input.poses.head.rotation;
    for tick in 1..=45 {
        scene.input.poses.head.rotation = from.slerp(rotation, tick as f32 / 45.0);
        scene.tick();
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_hand_at_the_hip_finds_the_lantern_however_long_the_head_looks_aside(
        yaw_deg in -70.0..70.0f32, pitch_deg in -45.0..45.0f32, roll_deg in -25.0..25.0f32,
    ) {
        let mut scene = Scene::new("", "");
        scene.reach(Left, scene.holster(Holster::OffHip));
        look(&mut scene, turned(yaw_deg, pitch_deg, roll_deg));
        scene.wait(5.0);
        scene.squeeze(Left, true);
        prop_assert_eq!(scene.holder("lantern#0").hand(), Some(Left));
    }
}

#[test]
fn the_belt_stays_for_a_glance_and_goes_round_with_the_whole_body() {
    let mut scene = Scene::new("", "");
    look(&mut scene, turned(60.0, -20.0, 0.0));
    scene.wait(3.0);
    assert_near(scene.torso().yaw_rad.to_degrees(), 0.0, 5.0);
    look(&mut scene, Quat::IDENTITY);

    let step = Pose::new(Vec3::ZERO, turned(-2.0, 0.0, 0.0));
    for _ in 0..75 {
        let poses = &mut scene.input.poses;
        poses.head = step * poses.head;
        for side in Side::BOTH {
            poses.hands[side] = poses.hands[side].map(|hand| (step * hand.pose).into());
        }
        scene.tick();
    }
    assert_near(scene.torso().yaw_rad.to_degrees(), -150.0, 5.0);
}
