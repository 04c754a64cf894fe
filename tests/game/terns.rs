//! Terns.

use std::sync::Arc;

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::Side;
use skerry::state::parts::{Awareness, Course};

use crate::harness::{Scene, block, seeded, stage};

fn terns(perches: &[[f32; 2]]) -> String {
    let perches: Vec<String> = perches
        .iter()
        .map(|[x, z]| format!("{{ at = [{x}, 0, {z}] }}"))
        .collect();
    format!("terns = [{}]\n", perches.join(","))
}

fn bird(scene: &Scene, number: usize) -> Vec3 {
    scene
        .object(&format!("tern#{number}"))
        .tern
        .unwrap()
        .position(scene.session.clock().now, 0.0)
}

fn is_perched(scene: &Scene) -> bool {
    scene.object("tern#1").tern.unwrap().course == Course::Perched
}

#[test]
fn with_the_player_at_4_minus_7_a_bird_at_10_minus_3_makes_for_16_1_and_7_metres_up() {
    let mut scene = Scene::new("", &terns(&[[10.0, -3.0]]));
    scene.move_head(Vec3::new(4.0, 1.65, -7.0));
    assert!(is_perched(&scene));
    scene.shoot_at(Vec3::new(4.0, 9.0, -9.0));
    let far_end = Vec3::new(16.0, 7.0, 1.0);
    assert!(
        scene
            .object("tern#1")
            .tern
            .unwrap()
            .far_end
            .distance(far_end)
            < 1e-3
    );
    scene.wait(2.0);
    assert!(bird(&scene, 1).distance(far_end) < 1.5);
}

#[test]
fn the_alarm_spreads_from_bird_to_bird_and_gives_the_player_away() {
    let flock = terns(&[[0.0, -6.0], [0.0, -8.5], [0.0, -11.0], [0.0, -15.0]]);
    let mut scene = Scene::new(
        "",
        &(flock + "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [8, 0, -19]"),
    );
    scene.move_head(Vec3::new(0.0, 1.65, -1.5));
    scene.wait(1.0);
    let ticks = scene.ticks_of("startle");
    let gaps: Vec<u32> = ticks.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert_eq!(gaps, [14, 14], "the fourth is too far from the third");
    assert_eq!(scene.awareness("w"), Awareness::Alert);
    assert!(
        scene
            .object("w")
            .ai
            .as_ref()
            .unwrap()
            .lead
            .unwrap()
            .distance(scene.feet())
            < 0.5
    );
}

#[test]
fn an_enemy_walks_through_a_flock_and_no_bird_stirs() {
    let walker = "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [-5, 0, -18]\npatrol = [[5, 0, -18]]";
    let mut scene = Scene::new("", &(terns(&[[0.0, -18.0]]) + walker));
    scene.wait_until("it has passed", |scene| scene.at("w").x > 3.0);
    assert_eq!(scene.count("startle"), 0);
}

#[test]
fn a_bird_stays_up_while_the_player_is_near_and_comes_back_once_they_have_left() {
    let mut scene = Scene::new("", &terns(&[[0.0, -4.0]])).with("locomotion=smooth");
    scene.wait(20.0);
    assert!(bird(&scene, 1).y > 6.9);
    scene.push(Side::Left, Vec2::NEG_Y, 4.0);
    scene.wait_until("it is back", is_perched);
    assert_eq!(bird(&scene, 1), Vec3::NEG_Z * 4.0);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_bird_ever_flies_through_a_wall_or_a_roof(
        walls in prop::collection::vec((-9.0..9.0f32, -14.0..-5.5f32, 1.0..9.0f32), 1..8),
        roof_m in 2.0..9.0f32,
    ) {
        let shapes: String = walls.into_iter().map(|(x, z, high)| block([3.0, high, 0.1], [x, z])).collect();
        let roof = format!("{{ box = [6, 0.1, 9], at = [3, {roof_m}, -6], paint = 'slate' }}");
        let perches = [[-4.0, -4.0], [-2.0, -5.0], [0.0, -4.0], [2.0, -5.0], [4.0, -4.0]];
        let stage = Arc::new(stage(&(shapes + &roof), &terns(&perches)).unwrap());
        let mut scene = Scene::on(stage.clone(), 0).with("locomotion=smooth");
        for tick in 0..1100 {
            scene.input.controls.sticks[Side::Left] = Vec2::NEG_Y * f32::from(tick < 400);
            let before = [1, 2, 3, 4, 5].map(|number| bird(&scene, number) + Vec3::Y * 0.15);
            scene.tick();
            for (from, number) in before.into_iter().zip(1..) {
                let to = bird(&scene, number) + Vec3::Y * 0.15;
                prop_assert!(stage.scenery.is_clear(from, to) && from.distance(to) < 0.2);
            }
        }
        prop_assert!(scene.count("startle") == 5 && is_perched(&scene));
    }
}
