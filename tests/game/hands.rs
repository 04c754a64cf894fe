//! Grabbing, carrying, throwing, pulling, holsters, the pistol's reload, the lantern and the wrist.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::Side::{Left, Right};
use skerry::base::math::Pose;
use skerry::rules::{anatomy, muzzle};
use skerry::state::HandAction;
use skerry::state::parts::{Glance, Holder, Holster, Phase};

use crate::harness::Scene;

const PISTOL: &str = "pistol#0";
const TABLE: &str = "{ box = [1, 1, 0.5], at = [0, 0, -0.6], paint = 'timber' }";
const ON_TABLE: Vec3 = Vec3::new(0.0, 1.1, -0.5);

/// With a thing named `it` on the table.
fn at_table(kind: &str) -> Scene {
    let mut scene = Scene::new(
        TABLE,
        &format!("things = [{{ name = 'it', kind = '{kind}', at = [0, 1, -0.5] }}]"),
    );
    scene.wait(0.5);
    scene
}

#[test]
fn a_noisy_squeeze_and_release_is_one_grab_and_one_release() {
    let mut scene = at_table("bottle");
    scene.reach(Left, ON_TABLE);
    for step in (0..50).chain((0..50).rev()) {
        scene.input.controls.squeezes[Left] =
            step as f32 / 50.0 + if step % 2 == 0 { 0.1 } else { -0.1 };
        scene.tick();
    }
    assert_eq!(
        (
            scene.handled(HandAction::Grab),
            scene.handled(HandAction::Release)
        ),
        (1, 1)
    );
}

#[test]
fn a_box_dropped_inside_the_body_does_not_move_the_player() {
    let mut scene = at_table("box");
    scene.grab(Left, ON_TABLE);
    scene.reach(Left, Vec3::new(0.0, 1.3, 0.0));
    let (rig, feet) = (scene.rig(), scene.feet());
    scene.squeeze(Left, false);
    scene.wait(2.0);
    assert_eq!((scene.rig(), scene.feet()), (rig, feet));
    assert!(scene.thing("it").position.length() < 0.2 && scene.count("knock") > 0);
}

#[test]
fn a_flick_pulls_a_distant_thing_and_so_does_a_single_press() {
    let far = "things = [{ name = 'it', kind = 'bottle', at = [1, 0, -5] }]";
    let [mut flicked, mut pressed] = [(); 2].map(|()| Scene::new("", far));
    flicked.point_at(Left, Vec3::new(1.0, 0.1, -5.0));
    flicked.squeeze(Left, true);
    flicked.wait(1.0);
    assert_eq!(flicked.holder("it").hand(), None);
    flicked.input.poses.hands[Left]
        .as_mut()
        .unwrap()
        .velocity_m_s = Vec3::new(0.0, 0.8, 0.8);
    pressed.point_at(Left, Vec3::new(1.0, 0.1, -5.0));
    pressed.pull_trigger(Left);
    for mut scene in [flicked, pressed] {
        scene.wait(0.5);
        assert!(matches!(
            scene.holder("it"),
            Holder::Hand { side: Left, .. }
        ));
    }
}

#[test]
fn a_held_thing_stops_at_a_wall_and_is_felt_to_and_drops_on_this_side() {
    let wall = "{ box = [9, 3, 0.1], at = [0, 0, -0.95], paint = 'brick' }";
    let mut scene = Scene::new(wall, "");
    scene.reach(Right, Vec3::new(0.0, 1.4, -1.2));
    assert!(muzzle(scene.thing(PISTOL)).position.z > -0.9);
    assert_eq!(scene.handled(HandAction::Touch), 1);
    scene.squeeze(Right, true);
    scene.squeeze(Right, false);
    scene.wait(1.0);
    assert!(scene.thing(PISTOL).position.z > -0.9);
}

#[test]
fn holsters_take_one_thing_each_and_give_it_back() {
    let mut scene = at_table("bottle");
    scene.grab(Left, ON_TABLE);
    let shoulder = scene.holster(Holster::OffShoulder);
    scene.reach(Left, shoulder);
    scene.grab(Right, shoulder);
    scene.input.controls.squeezes = default();
    scene.tick();
    let owners = [scene.holder("it"), scene.holder(PISTOL)];
    assert!(
        matches!(
            owners,
            [Holder::Holster(Holster::OffShoulder), Holder::Loose { .. }]
        ),
        "{owners:?}"
    );

    scene.wait(3.1);
    assert_eq!(
        scene.holder(PISTOL),
        Holder::Holster(Holster::MainHip),
        "a dropped tool comes back"
    );
    scene.input.controls.squeezes = skerry::base::Sided::from_fn(|_| 1.0);
    scene.tick();
    assert!(matches!(scene.holder("it"), Holder::Hand { .. }));
}

#[test]
fn left_handed_play_mirrors_the_holsters_and_the_wrist() {
    let mut scene = Scene::new("", "").with("handedness=left");
    assert_eq!(scene.holder(PISTOL).hand(), Some(Left));
    assert!(scene.thing("hook#0").position.x < 0.0 && scene.thing("lantern#0").position.x > 0.0);
    for (side, glance) in [(Left, Glance::Away), (Right, Glance::Looking)] {
        raise_wrist(&mut scene, side, 0.0);
        assert_eq!(scene.object("player").glance, Some(glance));
    }
}

fn empty_the_pistol(scene: &mut Scene) {
    for _ in 0..4 {
        scene.pull_trigger(Right);
        scene.wait(0.6);
    }
}

#[test]
fn the_pistol_is_reloaded_with_the_other_hand_or_by_dipping_it_to_the_pouch() {
    let ways: [fn(&mut Scene); 2] = [
        |scene| {
            scene.grab(Left, scene.holster(Holster::Pouch));
            scene.reach(Left, scene.hand().position);
        },
        |scene| scene.reach(Right, scene.holster(Holster::Pouch)),
    ];
    for reload in ways {
        let mut scene = Scene::new("", "");
        empty_the_pistol(&mut scene);
        assert_eq!((scene.count("shot"), scene.count("refused")), (3, 1));
        reload(&mut scene);
        scene.point(Vec3::NEG_Z);
        scene.wait(0.4);
        empty_the_pistol(&mut scene);
        assert_eq!((scene.count("shot"), scene.flares()), (6, 0));
    }
}

#[test]
fn automatic_reload_needs_no_hand() {
    let mut scene = Scene::new("", "").with("reload=automatic");
    empty_the_pistol(&mut scene);
    empty_the_pistol(&mut scene);
    assert_eq!(scene.count("shot"), 6);
}

/// Turns a wrist to the face, at that angle below the gaze.
fn raise_wrist(scene: &mut Scene, side: Side, below_deg: f32) {
    let turn = Quat::from_rotation_x(-below_deg.to_radians());
    let wearing = scene.session.history().settings().wearing();
    let face = Pose::new(scene.head().position + turn * Vec3::NEG_Z * 0.35, turn);
    scene.hold_at(
        side,
        face * anatomy::wrist(Pose::default(), side, wearing).inverse(),
    );
}

#[test]
fn the_wrist_wakes_at_a_glance_and_does_not_flicker_at_the_edge() {
    let mut scene = Scene::new("", "");
    for (below_deg, glance) in [
        (38.0, Glance::Away),
        (25.0, Glance::Looking),
        (38.0, Glance::Looking),
        (50.0, Glance::Away),
    ] {
        raise_wrist(&mut scene, Left, below_deg);
        assert_eq!(scene.object("player").glance, Some(glance), "{below_deg}°");
    }
}

#[test]
fn the_menu_opens_from_the_wrist_by_a_finger_or_with_one_hand_alone() {
    let mut scene = Scene::new("", "");
    raise_wrist(&mut scene, Left, 0.0);
    let face = scene.head().position + Vec3::NEG_Z * 0.35;
    scene.reach(Right, face - anatomy::fingertip(Pose::default()).position);
    assert_eq!(scene.phase(), Phase::Menu);

    let mut scene = Scene::new("", "").with("controllers=one");
    raise_wrist(&mut scene, Right, 0.0);
    scene.pull_trigger(Right);
    assert_eq!(
        (scene.phase(), scene.count("shot"), scene.count("point")),
        (Phase::Menu, 0, 0)
    );
}

#[test]
fn fingers_follow_the_inputs() {
    let mut scene = Scene::new("", "");
    (
        scene.input.controls.triggers[Left],
        scene.input.controls.squeezes[Left],
    ) = (0.25, 0.5);
    scene.tick();
    assert_eq!(
        scene.object("player").fingers.unwrap().0[Left].0,
        [0.0, 0.25, 0.5, 0.5, 0.5]
    );
}

#[test]
fn with_head_and_hand_through_a_wall_a_thing_still_drops_on_the_bodys_side() {
    let mut scene = Scene::new(
        "{ box = [9, 3, 0.1], at = [0, 0, -0.65], paint = 'brick' }",
        "",
    );
    scene.squeeze(Right, true);
    scene.move_head(Vec3::new(0.0, 1.65, -1.2));
    scene.squeeze(Right, false);
    scene.wait(1.0);
    assert!(scene.thing(PISTOL).position.z > -0.6);
}

#[test]
fn a_slender_thing_that_is_pulled_lands_along_the_fist() {
    for kind in ["bottle", "spanner", "telescope", "note"] {
        let mut scene = at_table(kind);
        scene.reach(Right, Vec3::new(0.4, 1.2, 0.2));
        scene.point_at(Left, scene.thing("it").position);
        scene.pull_trigger(Left);
        scene.wait(0.6);
        let [from, to] = crate::harness::content().things[kind].spine;
        let Holder::Hand { offset, .. } = scene.holder("it") else {
            panic!("the {kind} has not come");
        };
        assert!(
            (offset.rotation * (to - from)).normalize().y.abs() > 0.99,
            "{kind}"
        );
    }
}
