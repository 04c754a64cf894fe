//! The Fender.

use bevy::prelude::*;

use crate::harness::{Scene, assert_near, block, enemy};

#[test]
fn it_walks_past_cover_at_the_player_firing_as_it_comes_and_stops_at_its_distance() {
    let level = format!(
        "cover = [[2, 0, -8]]\n{}",
        enemy("f", "fender", [0.0, -9.0])
    );
    let mut scene =
        Scene::new(&block([1.0, 1.0, 0.6], [2.0, -7.0]), &level).with("difficulty=story");
    scene.wait_for("telegraph");
    let before = scene.at("f");
    scene.wait_for("launch");
    assert_near(scene.at("f").distance(before), 0.9 * 0.75, 0.03);
    scene.wait_until("it has closed", |scene| scene.at("f").length() < 3.51);
    scene.wait(0.5);
    assert!(scene.at("f").distance(Vec3::NEG_Z * 3.5) < 0.05);
    assert!(scene.count("telegraph") >= 2);
}

#[test]
fn its_padding_stops_most_of_a_flare_and_its_firebox_doubles_one_while_it_fires_and_it_never_flinches()
 {
    let mut scene = Scene::new("", &enemy("f", "fender", [0.0, -6.0]));
    scene.wait_for("telegraph");
    scene.shoot_at(scene.at("f") + Vec3::new(0.0, 1.27, 0.5));
    assert_eq!(scene.health("f"), 230);
    scene.shoot_at(scene.at("f") + Vec3::new(0.0, 1.27, 0.5));
    assert_eq!(scene.health("f"), 150);
    assert_eq!((scene.count("flinch"), scene.count("launch")), (0, 2));
}

#[test]
fn its_firebox_cannot_be_hit_through_its_back() {
    let mut scene = Scene::new(
        "",
        "[[enemies]]\nname = 'f'\narchetype = 'fender'\nat = [0, 0, -4]",
    );
    scene.shoot_at(Vec3::new(0.0, 1.27, -4.5));
    assert_eq!(scene.health("f"), 230);
}
