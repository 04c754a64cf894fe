//! What a person does and no bot would: tilt, glance aside and edge past a drop, at any angle.

use std::f32::consts::PI;

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::Side;
use skerry::base::Side::{Left, Right};
use skerry::base::math::{turn_between, yaw_of};
use skerry::content::{Content, Files};
use skerry::rules::Opening;
use skerry::state::parts::{Footing, Grasp, Holster};

use crate::harness::{Scene, enemy, named_stage, seeded};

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

/// At the foot of a ladder 4 m high, with both hands empty.
fn at_a_ladder() -> Scene {
    let mut scene = Scene::new(
        "{ box = [4, 4, 4], at = [0, 0, -2.6], paint = 'flags' }",
        "fixtures = [{ name = 'ladder', kind = 'ladder', at = [0, 0, -0.55], rise_m = 4 }]",
    );
    scene.grab(Right, scene.holster(Holster::MainHip));
    scene.squeeze(Right, false);
    scene
}

fn move_hand(scene: &mut Scene, side: Side, by: Vec3) {
    for _ in 0..30 {
        scene.input.poses.hands[side]
            .as_mut()
            .unwrap()
            .pose
            .position += by / 30.0;
        scene.tick();
    }
}

fn holds_a_rung(scene: &Scene, side: Side) -> bool {
    matches!(
        scene.session.history().player().hands[side].grasp,
        Grasp::Rung { .. }
    )
}

fn any_offset() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-0.8..0.8f32).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_closed_hand_keeps_its_hold_wherever_it_and_the_head_go(
        moves in prop::collection::vec((any_offset(), any_turn(), any_turn()), 3),
    ) {
        let lever = "fixtures = [{ name = 'it', kind = 'lever', at = [-0.3, 1, -0.4] }]";
        let (mut at_ladder, mut at_lever) = (at_a_ladder(), Scene::new("", lever));
        at_ladder.grab(Left, Vec3::new(-0.1, 1.7, -0.55));
        move_hand(&mut at_ladder, Left, Vec3::NEG_Y * 0.5);
        let (object, content) = (at_lever.object("it"), at_lever.session.content());
        let fixture = object.fixture.as_ref().unwrap();
        let mechanism = &content.mechanisms[fixture];
        let handle = mechanism.pose(fixture, object.place.unwrap(), 0.0).point(mechanism.handle);
        at_lever.grab(Left, handle);
        for (by, (_, hand), (_, head)) in moves {
            for scene in [&mut at_ladder, &mut at_lever] {
                scene.input.poses.hands[Left].as_mut().unwrap().pose.rotation = hand;
                move_hand(scene, Left, by);
                look(scene, head);
            }
            let player = at_ladder.session.history().player();
            prop_assert!(holds_a_rung(&at_ladder, Left) && *player.footing == Footing::Climbing);
            let player = at_lever.session.history().player();
            prop_assert!(matches!(player.hands[Left].grasp, Grasp::Handle(_)), "the lever");
        }
    }
}

/// On a floor 3 m up, whose edge is at z = -1.
fn on_a_ledge(shapes: &str) -> Scene {
    let text = format!(
        "title = 'Ledge'\nsea_m = -9\nstart = {{ at = [0, 0, 0] }}\nshapes = [\
         {{ box = [20, 1, 20], at = [0, -4, 0], paint = 'flags' }}, \
         {{ box = [4, 3, 4], at = [0, -3, 1], paint = 'flags' }}, {shapes}]"
    );
    let (source, content) = (
        skerry::content::Source::new("ledge", text),
        crate::harness::content(),
    );
    let level = skerry::content::level::Level::parse("ledge".into(), &source, &content).unwrap();
    Scene::on(
        skerry::rules::stage::Stage::build(level, &content)
            .unwrap()
            .into(),
        0,
    )
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn edging_past_a_drop_or_its_corner_ends_on_the_top_or_the_bottom(past_m in 0.0..0.3f32, x in 1.7..2.2f32) {
        let mut scene = on_a_ledge("").with("locomotion=smooth");
        scene.walk_to([x.min(1.9), -0.8]);
        let goal = Vec2::new(x, -1.0 - past_m);
        while scene.feet().xz().distance(goal) > 0.01 && scene.feet().y > -0.01 {
            scene.input.controls.sticks[Left] = (goal - scene.feet().xz()).normalize() * Vec2::new(0.3, -0.3);
            scene.tick();
        }
        scene.walk(Vec2::ZERO, 2.0);
        let height_m = scene.feet().y;
        prop_assert!(height_m.abs() < 0.01 || (height_m + 3.0).abs() < 0.01, "{}", scene.feet());
    }
}

#[test]
fn an_enemy_that_cannot_get_at_the_player_does_not_just_stand_there() {
    let pen = "{ box = [0.3, 1, 6], at = [-3, 0, 0], repeat = 2, step = [6, 0, 0], paint = 'brick' },\
        { box = [6, 1, 0.3], at = [0, 0, -3], repeat = 2, step = [0, 0, 6], paint = 'brick' }";
    // The Duellist has nothing to throw.
    let files = Files::default().with_mod(Path::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/docs/example-mod"
    )));
    let content = Arc::new(Content::load(files.unwrap()).unwrap());
    let stage = named_stage(
        "test",
        &content,
        pen,
        &enemy("guard", "duellist", [0.0, -7.0]),
    );
    let mut scene = Scene::open(content, Opening::of(stage.unwrap().into(), 0));
    scene.wait(10.0);
    let mut last = (scene.place("guard").position, 0);
    for second in 0..30 {
        scene.wait(1.0);
        assert_eq!(
            scene.object("guard").awareness,
            Some(skerry::state::parts::Awareness::Combat)
        );
        if scene.place("guard").position.distance(last.0) > 0.5 {
            last = (scene.place("guard").position, second);
        }
        assert!(
            second - last.1 < 7,
            "it has stood at {} since second {}",
            last.0,
            last.1
        );
    }
}
