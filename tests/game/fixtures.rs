//! Doors, levers, cranks, buttons, lifts and ladders.

use std::f32::consts::TAU;

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};
use skerry::input::Command;
use skerry::state::parts::Holster;
use skerry::state::{Event, HandAction, Refusal};

use crate::harness::{Scene, assert_near};

const DOOR_WALL: &str = "{ box = [9, 3, 0.15], at = [-5.2, 0, -0.6], repeat = 2, step = [10.4, 0, 0], paint = 'brick' }";
const DOOR: &str = "{ name = 'door', kind = 'door', at = [0, 0, -0.6]";
const KNOB: Vec3 = Vec3::new(0.45, 1.05, -0.55);
const LIFT: &str = "{ name = 'lift', kind = 'lift', at = [0, -0.05, 0], rise_m = 3 }";
const TOWER: &str = "{ box = [4, 3, 4], at = [0, 0, -2.7], paint = 'brick' }";
const LADDER: &str =
    "fixtures = [{ name = 'ladder', kind = 'ladder', at = [0, 0, -0.6], rise_m = 3 }]";

fn refusals(scene: &Scene) -> Vec<Refusal> {
    let reason = |(_, event): &(_, Event)| {
        if let Event::Refused { reason, .. } = event {
            Some(*reason)
        } else {
            None
        }
    };
    scene.events.iter().filter_map(reason).collect()
}

/// Moves the left hand through these points, taking a few ticks over each.
fn trace(scene: &mut Scene, points: impl IntoIterator<Item = Vec3>) {
    for point in points {
        scene.reach(Left, point);
        scene.wait(0.04);
    }
}

#[test]
fn a_door_bars_the_way_until_it_is_swung_by_hand() {
    let mut scene =
        Scene::new(DOOR_WALL, &format!("fixtures = [{DOOR} }}]")).with("locomotion=smooth");
    // Hands that were held out would push it open.
    for side in [Left, Right] {
        scene.reach(side, Vec3::new(0.3 * side.sign(), 1.2, 0.2));
    }
    scene.walk(Vec2::Y, 1.0);
    assert!(scene.feet().z > -0.4);
    scene.grab(Left, KNOB);
    let hinge = Vec3::new(-0.57, 1.05, -0.6);
    trace(
        &mut scene,
        (0..=18)
            .map(|step| hinge + Quat::from_rotation_y((step as f32 * 5.0).to_radians()) * Vec3::X),
    );
    assert_near(scene.travel("door"), 0.9, 0.01);
    scene.walk(Vec2::Y, 1.0);
    assert!(scene.feet().z < -2.0);
}

#[test]
fn a_closing_door_stops_at_the_player_and_never_pushes() {
    let mut scene =
        Scene::new(DOOR_WALL, &format!("fixtures = [{DOOR} }}]")).with("locomotion=smooth");
    scene.point_at(Left, KNOB);
    scene.pull_trigger(Left);
    scene.wait(1.0);
    scene.walk(Vec2::Y, 0.5);
    let rig = scene.rig();
    scene.point_at(Left, Vec3::new(-0.75, 1.05, -1.6));
    scene.pull_trigger(Left);
    scene.wait(2.0);
    assert!(
        (0.3..0.8).contains(&scene.travel("door")),
        "{}",
        scene.travel("door")
    );
    assert_eq!(scene.rig(), rig);
}

#[test]
fn through_a_locked_door_nothing_can_be_grabbed_used_fired_or_teleported_to() {
    let rest = format!(
        "triggers = [{{ name = 'key', effect = 'item', prefab = 'key', at = [0, 0, 4] }}]\n\
         things = [{{ name = 'it', kind = 'bottle', at = [0, 0, -2] }}]\n\
         fixtures = [{DOOR}, key = 'key' }}, {{ name = 'button', kind = 'button', at = [0.3, 0, -1.3] }}]"
    );
    let mut scene = Scene::new(DOOR_WALL, &rest);
    scene.grab(Left, KNOB);
    assert_eq!(refusals(&scene), [Refusal::Locked]);
    scene.squeeze(Left, false);
    for head_z in [0.0, -0.9] {
        scene.move_head(Vec3::new(0.0, 1.65, head_z));
        scene.events.clear();
        scene.hold_at(
            Left,
            skerry::base::math::Pose::facing(Vec3::new(0.0, 0.6, -1.0), Vec3::new(0.0, -0.5, -1.0)),
        );
        scene.squeeze(Left, true);
        scene.squeeze(Left, false);
        scene.reach(Left, Vec3::new(0.3, 1.12, -1.18));
        scene.pull_trigger(Left);
        scene.reach(Right, Vec3::new(-0.2, 1.3, -1.0));
        scene.pull_trigger(Right);
        scene.push(Right, Vec2::Y, 0.1);
        assert_eq!(
            refusals(&scene),
            [Refusal::Obstructed; 4],
            "with the head at {head_z}"
        );
        assert_eq!(scene.handled(HandAction::Work), 0);
    }

    scene.move_head(Vec3::new(0.0, 1.65, 3.5));
    scene.move_head(Vec3::new(0.0, 1.65, 0.0));
    scene.point_at(Left, KNOB);
    scene.pull_trigger(Left);
    scene.wait(1.0);
    assert_eq!(scene.travel("door"), 1.0, "the key unlocks it");
}

/// Standing on a lift, with a control that drives it just ahead.
fn on_lift(control: &str) -> Scene {
    let control =
        format!("{{ name = 'control', kind = '{control}', at = [0, 0, -1.3], drives = 'lift' }}");
    let mut scene = Scene::new("", &format!("fixtures = [{LIFT}, {control}]"));
    scene.move_head(Vec3::new(0.0, 1.65, -0.7));
    scene
}

#[test]
fn a_lift_moves_only_when_worked_and_carries_the_feet_for_a_minute() {
    let mut scene = on_lift("button");
    scene.wait(5.0);
    assert_eq!(scene.travel("lift"), 0.0);
    scene.reach(Left, Vec3::new(0.0, 1.12, -1.17));
    scene.point(Vec3::Z);
    for _ in 0..5400 {
        scene.tick();
        let platform_m = 0.05 + scene.travel("lift") * 3.0;
        assert_near(scene.feet().y, platform_m.into(), 0.02);
        assert_near(scene.rig().position.y, platform_m.into(), 0.02);
    }
    assert_eq!(
        (scene.travel("lift"), scene.handled(HandAction::Work)),
        (1.0, 1)
    );
}

#[test]
fn a_lift_that_is_coming_down_carries_the_feet_too() {
    let mut scene = on_lift("lever");
    for handle_z in [-1.58, -1.02] {
        scene.point_at(Left, Vec3::new(0.0, 1.25, handle_z));
        scene.pull_trigger(Left);
        for _ in 0..90 {
            scene.tick();
            assert_near(
                scene.rig().position.y,
                (0.05 + scene.travel("lift") * 3.0).into(),
                0.02,
            );
        }
    }
    scene.wait(2.0);
    assert_eq!(
        (scene.travel("lift"), scene.handled(HandAction::Work)),
        (0.0, 2)
    );
}

#[test]
fn a_crank_follows_the_hand_round_and_winds_the_lift_with_it() {
    let mut scene = on_lift("crank");
    scene.move_head(Vec3::new(1.3, 1.65, -0.7));
    let server = Vec3::new(0.0, 1.1, -1.1);
    scene.grab(Left, server + Vec3::Y * 0.2);
    trace(
        &mut scene,
        (0..=24)
            .map(|step| server + Quat::from_rotation_z(-TAU * step as f32 / 24.0) * Vec3::Y * 0.2),
    );
    scene.wait(2.0);
    assert_near(scene.travel("control"), 1.0 / 3.0, 0.005);
    assert_near(scene.travel("lift"), 1.0 / 3.0, 0.005);
    assert_eq!(scene.handled(HandAction::Work), 8, "each notch is felt");
}

#[test]
fn a_lever_is_pulled_by_hand() {
    let mut scene = on_lift("lever");
    let pivot = Vec3::new(0.0, 0.85, -1.3);
    scene.grab(Left, pivot + Vec3::new(0.0, 0.4, -0.28));
    trace(
        &mut scene,
        (0..=8).map(|step| pivot + Vec3::new(0.0, 0.4, -0.28 + 0.08 * step as f32)),
    );
    assert_eq!(scene.travel("control"), 1.0);
}

#[test]
fn the_pistol_hand_works_what_it_touches_instead_of_firing() {
    let mut scene =
        Scene::new(DOOR_WALL, &format!("fixtures = [{DOOR} }}]")).with("controllers=one");
    scene.reach(Right, KNOB + Vec3::Z * 0.05);
    scene.pull_trigger(Right);
    scene.wait(1.0);
    assert_eq!((scene.travel("door"), scene.count("shot")), (1.0, 0));
}

#[test]
fn a_ladder_is_climbed_hand_over_hand_and_letting_go_falls() {
    let mut scene = Scene::new(TOWER, LADDER);
    scene.grab(Right, scene.holster(Holster::MainHip));
    scene.squeeze(Right, false);
    let pull_down = |scene: &mut Scene, side| {
        scene.grab(side, Vec3::new(0.0, scene.head().position.y + 0.1, -0.55));
        scene.squeeze(side.other(), false);
        for _ in 0..50 {
            scene.input.poses.hands[side]
                .as_mut()
                .unwrap()
                .pose
                .position
                .y -= 0.01;
            scene.tick();
        }
    };
    pull_down(&mut scene, Left);
    assert_near(scene.feet().y, 0.5, 0.01);
    scene.squeeze(Left, false);
    scene.wait(1.0);
    assert_near(scene.feet().y, 0.0, 0.001);
    for side in [Left, Right, Left, Right] {
        pull_down(&mut scene, side);
    }
    assert!(
        scene.feet().distance(Vec3::new(0.0, 3.0, -1.3)) < 0.01,
        "{}",
        scene.feet()
    );
}

#[test]
fn a_ladder_is_taken_up_by_teleport_and_down_by_a_single_press() {
    let mut scene = Scene::new(TOWER, LADDER);
    scene.teleport(Vec3::NEG_Z);
    assert_near(scene.feet().y, 3.0, 0.001);
    scene.point_at(Left, Vec3::new(0.0, 3.6, -0.6));
    scene.pull_trigger(Left);
    assert_near(scene.feet().y, 0.0, 0.001);
}

#[test]
fn a_pause_on_a_ladder_leaves_the_player_hanging_where_they_were() {
    let mut scene = Scene::new(TOWER, LADDER);
    scene.grab(Left, Vec3::new(0.0, 1.9, -0.55));
    scene.input.poses.hands[Left]
        .as_mut()
        .unwrap()
        .pose
        .position
        .y -= 0.4;
    scene.wait(0.5);
    let rig = scene.rig();
    scene.input.controls.squeezes[Left] = 0.0;
    scene.point(Vec3::NEG_Z);
    scene.command(Command::Refocus);
    scene.input.poses.hands[Left]
        .as_mut()
        .unwrap()
        .pose
        .position
        .y -= 0.3;
    scene.wait(1.0);
    assert_near(rig.position.y, 0.4, 0.001);
    assert_eq!(scene.rig(), rig);
}

#[test]
fn a_lever_goes_with_the_lift_when_a_button_sends_it() {
    let controls = "{ name = 'lever', kind = 'lever', at = [3, 0, 0], drives = 'lift' }, \
                    { name = 'button', kind = 'button', at = [0, 0, -1.5], drives = 'lift' }";
    let mut scene = Scene::new("", &format!("fixtures = [{LIFT}, {controls}]"));
    scene.point_at(Left, Vec3::new(0.0, 1.12, -1.4));
    scene.pull_trigger(Left);
    scene.wait(5.0);
    assert_eq!((scene.travel("lift"), scene.travel("lever")), (1.0, 1.0));
}
