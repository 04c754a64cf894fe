//! What enemies see, hear and remember.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::state::parts::{Awareness, Holster};

use crate::harness::{Scene, assert_near, block, enemy};

/// At first it faces away, and it turns round at the end of a short patrol.
const TURNING_ROUND: &str = "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [0, 0, -12]\n\
                             patrol = [[0, 0, -13], [0, 0, -10]]\n";

#[test]
fn a_shuttered_lantern_is_not_seen_from_where_an_open_one_is() {
    for (is_shuttered, expected) in [(false, Awareness::Combat), (true, Awareness::Calm)] {
        let mut scene = Scene::new("", TURNING_ROUND);
        if is_shuttered {
            scene.reach(Side::Left, scene.holster(Holster::OffHip));
            scene.pull_trigger(Side::Left);
        }
        scene.wait(6.0);
        assert_eq!(scene.awareness("w"), expected);
    }
}

#[test]
fn ducking_behind_a_crate_hides_the_player_until_they_stand() {
    let mut scene = Scene::new(&block([2.0, 1.2, 0.5], [0.0, -0.8]), TURNING_ROUND);
    scene.move_head(Vec3::Y * 0.95);
    scene.wait(5.0);
    assert_eq!(scene.count("awareness"), 0);
    scene.move_head(Vec3::Y * 1.65);
    assert_eq!(scene.awareness("w"), Awareness::Combat);
}

#[test]
fn a_thrown_bottle_draws_an_enemy_to_where_it_lands() {
    let bottle = "things = [{ name = 'b', kind = 'bottle', at = [-0.4, 0, -0.3] }]\n";
    let guard = "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [0, 0, -10]\n";
    let mut scene = Scene::new("", &format!("{bottle}{guard}"));
    scene.wait(1.0);
    scene.grab(Side::Left, scene.thing("b").position);
    scene.reach(Side::Left, Vec3::new(-0.3, 1.6, -0.3));
    scene.swing(Side::Left, Vec3::new(-5.0, 4.0, -9.0));
    scene.squeeze(Side::Left, false);
    scene.wait_for("awareness");
    let broke_at = scene.events.iter().find_map(|(_, it)| match it {
        skerry::state::Event::Break { at, .. } => Some(*at),
        _ => None,
    });
    let lead = scene.object("w").ai.as_ref().unwrap().lead.unwrap();
    assert!(scene.awareness("w") == Awareness::Alert && lead.distance(broke_at.unwrap()) < 0.3);
    scene.wait_until("it gets there", |scene| scene.at("w").x < -4.0);
}

#[test]
fn a_last_known_position_stays_where_it_was_and_fades() {
    // A cage of low walls keeps it from ever getting there.
    let cage = [[0.0, -8.0], [0.0, -12.0]]
        .map(|at| block([4.0, 1.0, 0.3], at))
        .concat()
        + &[[-2.0, -10.0], [2.0, -10.0]]
            .map(|at| block([0.3, 1.0, 4.3], at))
            .concat();
    let shapes = cage + &block([3.0, 3.0, 0.3], [4.0, -1.0]);
    let mut scene = Scene::new(&shapes, &enemy("w", "watchman", [0.0, -10.0]));
    scene.move_head(Vec3::new(4.5, 1.65, 0.0));
    scene.wait_until("it loses track", |scene| {
        scene.awareness("w") == Awareness::Alert
    });
    let ai = |scene: &Scene| scene.object("w").ai.clone().unwrap();
    let lost = ai(&scene);
    scene.move_head(Vec3::new(5.0, 1.65, 0.0));
    scene.wait(1.5);
    assert_eq!(ai(&scene).lead, lost.lead);
    assert_near(ai(&scene).certainty(scene.now(), 40.0), 0.95, 0.01);
    scene.wait_until("it gives up", |scene| {
        scene.awareness("w") == Awareness::Calm
    });
}
