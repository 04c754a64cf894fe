//! The Riveter, and the cover that it asks for.

use bevy::prelude::*;
use skerry::state::parts::EnemyPosture;

use crate::harness::{Scene, assert_near, block, enemy};

/// A crate on the player's side of each point of cover.
fn yard(points: &[[f32; 2]], shapes: &str, rest: &str) -> Scene {
    let crates: String = points
        .iter()
        .map(|&[x, z]| block([1.6, 1.0, 0.6], [x, z + 1.0]))
        .collect();
    let cover: Vec<[f32; 3]> = points.iter().map(|&[x, z]| [x, 0.0, z]).collect();
    Scene::new(&(crates + shapes), &format!("cover = {cover:?}\n{rest}"))
}

fn cover(scene: &Scene, id: &str) -> Option<usize> {
    scene.object(id).ai.as_ref().unwrap().cover
}

fn riveter() -> String {
    enemy("r", "riveter", [0.0, -13.0])
}

/// The player can duck behind this.
fn parapet() -> String {
    block([4.0, 1.3, 0.3], [0.0, -0.6])
}

#[test]
fn each_takes_the_free_point_in_range_that_shields_it_and_is_nearest_to_the_player() {
    let points = [[-3.0, -12.0], [3.0, -9.0], [0.0, -4.0]];
    let mut scene = yard(
        &points,
        "",
        &(riveter() + &enemy("s", "riveter", [1.5, -13.0])),
    );
    scene.wait(0.1);
    assert_eq!([cover(&scene, "r"), cover(&scene, "s")], [Some(1), Some(0)]);
    scene.wait_for("telegraph");
    scene.wait(1.0);
    assert!(scene.at("r").distance(Vec3::new(3.0, 0.0, -9.0)) < 0.15);

    for shapes in [String::new(), block([2.0, 1.55, 0.6], [0.0, -9.0])] {
        let mut scene = Scene::new(&shapes, &format!("cover = [[0, 0, -10]]\n{}", riveter()));
        scene.wait_for("telegraph");
        assert_eq!(
            cover(&scene, "r"),
            None,
            "nothing shields it, or it cannot fire over"
        );
    }
}

#[test]
fn a_reinforcement_searches_further_than_one_that_was_posted() {
    let hut = block([4.0, 4.0, 0.3], [0.0, -16.0]);
    let encounter = "[[triggers]]\nname = 'here'\neffect = 'zone'\nat = [0, 0, 0]\n[[encounters]]\n\
                     name = 'e'\ntrigger = 'here'\nenemies = ['riveter']\nentrances = [[0, 0, -17.5]]\n";
    let mut scene = yard(&[[4.0, -4.0]], &hut, &(riveter() + encounter));
    scene.wait(1.0);
    assert_eq!([cover(&scene, "r"), cover(&scene, "e-1")], [None, Some(0)]);
}

#[test]
fn from_cover_it_aims_fires_six_slow_rivets_crouches_to_reload_and_stands_again() {
    let mut scene = yard(&[[0.0, -11.0]], "", &riveter());
    scene.wait_for("launch");
    let rivet = scene.ids("rivet").remove(0);
    let from = scene.at(&rivet);
    scene.wait(0.5);
    assert_near(scene.at(&rivet).distance(from), 4.0, 0.05);
    scene.wait_for("reload");
    assert_eq!(
        (scene.count("launch"), scene.bearing("r")),
        (6, EnemyPosture::Reloading)
    );
    scene.shoot("r");
    assert_eq!(
        scene.count("flinch"),
        0,
        "a crouch is below the line to a standing chest"
    );
    let stood_s = scene.wait_until("it stands", |scene| {
        scene.bearing("r") == EnemyPosture::Upright
    });
    assert_near(stood_s, 1.6, 0.1);
    assert_eq!(scene.health("player"), 100 - 6 * 6);
    scene.wait(0.1);
    assert_eq!(scene.wind_ups(), [(0.5, false); 2]);
}

#[test]
fn a_player_who_ducks_at_the_wind_up_takes_no_rivet() {
    let mut scene = yard(&[[0.0, -11.0]], &parapet(), &riveter());
    scene.wait_for("telegraph");
    scene.wait(0.25);
    scene.move_head(Vec3::Y);
    scene.wait(3.0);
    assert_eq!((scene.count("launch"), scene.health("player")), (6, 100));
}

#[test]
fn with_the_player_out_of_sight_it_hides_for_6_seconds_and_then_moves_to_nearer_cover() {
    let mut scene = yard(&[[0.0, -10.0], [2.0, -4.0]], &parapet(), &riveter());
    scene.wait_for("telegraph");
    scene.move_head(Vec3::Y);
    scene.wait_until("it hides", |scene| {
        scene.bearing("r") == EnemyPosture::Crouched
    });
    assert_eq!(cover(&scene, "r"), Some(0));
    let hid_s = scene.wait_until("it moves", |scene| cover(scene, "r") == Some(1));
    assert_near(hid_s, 6.0, 0.05);
    scene.wait_until("it is there", |scene| {
        scene.at("r").distance(Vec3::new(2.0, 0.0, -4.0)) < 0.15
    });
}

#[test]
fn with_no_nearer_cover_it_goes_to_look_and_runs_back_once_it_has_found_the_player() {
    let mut scene = yard(&[[0.0, -10.0]], &parapet(), &riveter());
    scene.wait_for("telegraph");
    scene.move_head(Vec3::Y);
    scene.wait_for("telegraph");
    assert!(scene.at("r").length() < 5.0);
    scene.wait_until("it is back", |scene| {
        scene.at("r").distance(Vec3::NEG_Z * 10.0) < 0.15
    });
}

#[test]
fn it_stays_in_its_cover_if_the_hidden_player_is_on_another_floor() {
    let gallery = block([3.0, 2.0, 3.0], [0.0, -11.0])
        + "{ box = [3, 1, 0.3], at = [0, 2, -9.7], paint = 'brick' }, \
           { wedge = [2, 2, 5], at = [0, 0, -15], yaw = 180, paint = 'brick' },"
        + &block([1.6, 1.0, 0.6], [4.0, -3.0])
        + &block([4.0, 1.5, 0.3], [0.0, -0.5]);
    let posted = "cover = [[0, 2, -10.6], [4, 0, -4]]\n[[enemies]]\nname = 'r'\narchetype = 'riveter'\nat = [0, 2, -11.5]\nyaw = 180";
    let mut scene = Scene::new(&gallery, posted);
    scene.wait_for("telegraph");
    scene.move_head(Vec3::Y);
    scene.wait(20.0);
    assert_eq!(
        (cover(&scene, "r"), scene.bearing("r")),
        (Some(0), EnemyPosture::Crouched)
    );
}

#[test]
fn it_leaves_cover_that_is_flanked_or_too_far() {
    let (flanking, retreating) = ([Vec3::X, Vec3::NEG_Z, Vec3::NEG_Z], [Vec3::Z; 2]);
    for ways in [&flanking[..], &retreating] {
        let mut scene = yard(&[[0.0, -8.0]], "", &riveter());
        scene.wait_for("telegraph");
        assert_eq!(cover(&scene, "r"), Some(0));
        for &way in ways {
            scene.teleport(way + Vec3::Y * 0.15);
        }
        scene.wait_until("it gives up its cover", |scene| cover(scene, "r").is_none());
        scene.wait_for("telegraph");
        let blow = scene.object("r").attack.as_ref().unwrap().blow.as_ref();
        assert_eq!(
            (blow.unwrap().weapon, cover(&scene, "r")),
            (1, None),
            "it fires from the open"
        );
    }
}

#[test]
fn with_no_cover_it_advances_and_fires_in_the_open_after_a_shorter_aim() {
    let mut scene = Scene::new("", &riveter());
    scene.wait_for("telegraph");
    let first_m = scene.at("r").length();
    scene.wait_for("telegraph");
    assert!(scene.at("r").length() < first_m - 2.0);
    assert_eq!(scene.wind_ups(), [(0.35, false); 2]);
    assert_eq!(scene.count("reload"), 1);
}
