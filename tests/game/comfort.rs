//! The motion dose.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::state::parts::Dose;

use crate::harness::{Scene, assert_near};

fn dose(scene: &Scene) -> Dose {
    scene.object("player").dose.unwrap()
}

#[test]
fn real_motion_teleports_and_snap_turns_add_nothing() {
    let mut scene = Scene::new("", "");
    scene.move_head(Vec3::new(1.0, 1.2, 1.0));
    scene.teleport(Vec3::NEG_Z);
    scene.push(Side::Right, Vec2::X, 0.1);
    assert_eq!(
        (
            dose(&scene).units,
            scene.count("teleport"),
            scene.count("turn")
        ),
        (0.0, 1, 1)
    );
}

#[test]
fn the_dose_follows_its_formula_becomes_high_and_settles_in_a_break_and_changes_no_setting() {
    let mut scene = Scene::new("", "")
        .with("preset=intense")
        .with("turn_speed=90");
    let settings = scene.object("game").settings;
    // One unit a second from walking, and one from turning.
    scene.input.controls.sticks[Side::Right] = Vec2::X;
    scene.walk(Vec2::Y, 30.0);
    assert_near(
        dose(&scene).units,
        2.0 * 60.0 * (1.0 - f64::from(bevy::math::ops::exp(-0.5))),
        0.1,
    );
    assert!(dose(&scene).is_high);

    scene.input.controls = default();
    scene.input.controls.menu = true;
    scene.wait(20.0);
    assert!(
        dose(&scene).is_high,
        "it does not settle as soon as it is under the limit"
    );
    scene.wait(10.0);
    assert_eq!(
        (
            dose(&scene).is_high,
            scene.count("dose"),
            scene.object("game").settings
        ),
        (false, 2, settings)
    );
}
