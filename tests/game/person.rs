//! What a person does and no bot would: tilt, glance aside, use both hands, and walk out of bounds.

use std::f32::consts::PI;

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::input::Side::Left;
use skerry::math::{turn_between, yaw_of};

use crate::harness::{Scene, seeded};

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
