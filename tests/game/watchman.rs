//! The Watchman, and the pistol that stops it.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::math::Tick;
use skerry::input::Command;
use skerry::state::parts::{Awareness, Holster, Phase};

use crate::harness::{Scene, assert_near, block};

/// A Watchman named `w`, that far to the north. At yaw 180 it faces the player.
fn watchman(distance_m: f32, yaw: f32) -> String {
    format!(
        "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [0, 0, -{distance_m}]\nyaw = {yaw}\n"
    )
}

#[test]
fn it_sees_for_15_metres_in_a_110_degree_cone_unless_a_wall_is_in_the_way() {
    let wall = "{ box = [3, 3, 0.3], at = [0, 0, -4], paint = 'brick' }";
    let cases = [
        (14.8, 180.0, "", true),
        (15.2, 180.0, "", false),
        (8.0, 127.0, "", true),
        (8.0, 123.0, "", false),
        (8.0, 180.0, wall, false),
    ];
    for (distance_m, yaw, shapes, is_seen) in cases {
        let scene = Scene::new(shapes, &watchman(distance_m, yaw));
        assert_eq!(
            scene.awareness("w") == Awareness::Combat,
            is_seen,
            "{distance_m} m, yaw {yaw}"
        );
    }
}

#[test]
fn it_walks_its_patrol_over_and_over() {
    let mut scene = Scene::new(
        "",
        &(watchman(18.0, 0.0) + "patrol = [[-3, 0, -18], [3, 0, -18]]"),
    );
    let mut ends = Vec::new();
    for _ in 0..300 {
        scene.wait(0.1);
        let x = scene.place("w").position.x;
        if x.abs() > 2.4 {
            ends.push(x > 0.0);
        }
    }
    ends.dedup();
    assert_eq!(ends[..4], [false, true, false, true]);
}

#[test]
fn it_chases_at_3_5_metres_a_second_and_stops_at_1_8() {
    let mut scene = Scene::new("", &watchman(12.0, 180.0));
    let before = scene.place("w").position;
    scene.wait(2.0);
    assert_near(scene.place("w").position.distance(before), 7.0, 0.1);
    scene.wait(3.0);
    assert_near(scene.place("w").position.length(), 1.8, 0.05);
}

#[test]
fn it_comes_round_an_obstacle() {
    let fence = "{ box = [8, 1, 0.3], at = [0, 0, -4], paint = 'brick' }";
    let mut scene = Scene::new(fence, &watchman(8.0, 180.0));
    while scene.count("damage") == 0 {
        scene.tick();
        let at = scene.place("w").position;
        assert!(
            at.x.abs() > 4.2 || (at.z + 4.0).abs() > 0.3,
            "it is in the fence at {at}"
        );
        assert!(scene.session.history().tick() < Tick(900));
    }
}

#[test]
fn it_strikes_every_1_3_seconds_after_its_wind_up_and_lands_mid_swing() {
    let mut scene = Scene::new("", &watchman(3.0, 180.0));
    let [first, swing, blow, second] =
        ["telegraph", "swing", "damage", "telegraph"].map(|kind| scene.wait_for(kind).0);
    assert_eq!([swing - first, blow - first, second - first], [58, 72, 117]);
    assert_eq!(scene.health("player"), 75);
}

#[test]
fn the_blow_misses_a_player_who_steps_back_steps_aside_or_teleports() {
    let dodges: [fn(&mut Scene); 3] = [
        |scene| scene.walk(Vec2::NEG_Y, 0.3),
        |scene| scene.walk(Vec2::X, 0.4),
        |scene| scene.teleport(Vec3::X),
    ];
    for dodge in dodges {
        let mut scene = Scene::new("", &watchman(3.0, 180.0)).with("locomotion=smooth");
        scene.wait_for("telegraph");
        // About as long as a person takes to react.
        scene.wait(0.22);
        dodge(&mut scene);
        scene.wait_for("miss");
        assert_eq!(scene.health("player"), 100);
    }
}

#[test]
fn it_looks_into_a_shot_finds_nobody_and_goes_back_to_its_post() {
    let screen = "{ box = [0.3, 3, 30], at = [-2, 0, 0], paint = 'brick' }, { box = [12, 3, 0.3], at = [4, 0, -8], paint = 'brick' }";
    let mut scene = Scene::new(screen, &watchman(10.0, 0.0));
    scene.point(Vec3::Y);
    scene.pull_trigger(Side::Right);
    assert_eq!(scene.awareness("w"), Awareness::Alert);
    for way in [Vec3::Z, Vec3::Z, Vec3::Z, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        scene.teleport(way + Vec3::Y * 0.15);
    }
    while scene.place("w").position.length() > 0.6 {
        assert_eq!(
            scene.awareness("w"),
            Awareness::Alert,
            "at {}",
            scene.place("w").position
        );
        scene.tick();
    }
    scene.wait(35.0);
    assert_eq!(
        (scene.awareness("w"), scene.count("awareness")),
        (Awareness::Calm, 2)
    );
    assert_near(scene.place("w").position.z, -10.0, 0.6);
}

#[test]
fn three_flares_stop_it_and_its_death_brings_score_and_loot() {
    let mut scene = Scene::new("", &watchman(9.0, 180.0));
    for health in [60, 20, 0] {
        scene.shoot("w");
        assert_eq!(scene.health("w"), health);
    }
    assert_eq!(
        (
            scene.count("death"),
            scene.session.game().score,
            scene.flares()
        ),
        (1, 100, 3)
    );
    scene.move_head(Vec3::new(0.0, 1.65, -3.0));
    let loot = scene
        .session
        .history()
        .objects()
        .iter()
        .find(|(_, it)| it.contents.is_some());
    scene.point_at(
        skerry::base::Side::Left,
        scene.thing(&loot.unwrap().0.to_string()).position,
    );
    scene.pull_trigger(skerry::base::Side::Left);
    scene.wait_for("pickup");
    assert_eq!(scene.flares(), 4);
}

#[test]
fn a_hit_in_its_wind_up_makes_it_flinch_and_that_blow_never_lands() {
    let mut scene = Scene::new("", &watchman(9.0, 180.0));
    scene.wait_for("telegraph");
    scene.shoot("w");
    assert_eq!((scene.count("flinch"), scene.count("swing")), (1, 0));
    scene.wait_for("telegraph");
    assert_eq!(scene.health("player"), 100);
}

#[test]
fn it_keeps_chasing_while_it_waits_for_its_next_turn() {
    let mut scene = Scene::new("", &watchman(3.0, 180.0)).with("difficulty=story");
    let began = scene.wait_for("telegraph");
    scene.teleport(Vec3::Z);
    scene.wait_until("it has recovered", |scene| scene.now() > began.after(1.25));
    let before = scene.at("w");
    scene.wait(0.09);
    assert_eq!(scene.count("telegraph"), 1);
    assert_near(scene.at("w").distance(before), 0.31, 0.02);
}

#[test]
fn badly_hurt_it_flees_and_stays_away() {
    let mut scene = Scene::new("", &watchman(9.0, 180.0));
    scene.shoot("w");
    scene.shoot("w");
    scene.wait_until("it is far off", |scene| scene.at("w").length() > 11.9);
    scene.wait(15.0);
    assert!(scene.at("w").length() > 11.9 && scene.count("swing") == 0);
}

#[test]
fn badly_hurt_and_out_of_sight_it_comes_out_again() {
    let mut scene = Scene::new(&block([6.0, 3.0, 0.3], [4.0, 0.5]), &watchman(9.0, 180.0))
        .with("locomotion=smooth");
    scene.shoot("w");
    scene.shoot("w");
    scene.walk_to([0.0, 1.5]);
    scene.walk_to([4.0, 1.5]);
    scene.wait_until("it is far off", |it| it.at("w").distance(it.feet()) > 11.0);
    let hid_at = scene.now();
    scene.wait_until("it is back", |it| it.at("w").distance(it.feet()) < 7.0);
    assert!(scene.now() > hid_at.after(10.0) && scene.awareness("w") == Awareness::Alert);
}

#[test]
fn cornered_it_fights_however_badly_it_is_hurt() {
    let cell = [-1.0, 1.0]
        .map(|x| block([0.2, 3.0, 5.0], [x, -1.0]))
        .concat()
        + &block([2.0, 3.0, 0.2], [0.0, -2.3]);
    let mut scene = Scene::new(&cell, &watchman(1.6, 180.0));
    scene.shoot("w");
    scene.shoot("w");
    scene.wait_for("swing");
    assert_eq!(scene.health("w"), 20);
}

#[test]
fn a_wall_stops_a_flare_and_an_empty_pistol_fires_none() {
    let wall = "{ box = [30, 3, 0.05], at = [0, 0, -4], paint = 'brick' }";
    let mut scene = Scene::new(wall, &watchman(13.0, 0.0));
    for _ in 0..7 {
        scene.shoot("w");
    }
    assert_eq!(
        (
            scene.count("burst"),
            scene.count("refused"),
            scene.health("w")
        ),
        (6, 1, 100)
    );
}

#[test]
fn the_menu_stops_a_fight_where_it_is() {
    let mut scene = Scene::new("", &watchman(3.0, 180.0));
    scene.wait_for("telegraph");
    scene.input.controls.menu = true;
    scene.wait(5.0);
    scene.pull_trigger(Side::Right);
    assert_eq!(
        (scene.phase(), scene.health("player"), scene.count("shot")),
        (Phase::Menu, 100, 0)
    );
    scene.command(Command::Resume);
    let resumed = scene.session.history().tick();
    assert_eq!(scene.wait_for("damage").0 - resumed.0, 71);
}

/// Takes the hook from the shoulder with the left hand.
fn draw_hook(scene: &mut Scene) {
    scene.grab(Side::Left, scene.holster(Holster::MainShoulder));
}

#[test]
fn the_hook_hurts_only_when_it_is_swung() {
    let mut scene = Scene::new("", &watchman(1.6, 0.0));
    draw_hook(&mut scene);
    scene.reach(Side::Left, Vec3::new(0.0, 1.3, -0.4));
    scene.wait(0.2);
    assert_eq!(scene.health("w"), 100);
    scene.input.poses.hands[Side::Left]
        .as_mut()
        .unwrap()
        .spin_rad_s = Vec3::X * 3.0;
    scene.wait(0.2);
    assert_eq!(scene.health("w"), 65);
}
