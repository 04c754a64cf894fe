//! What answers an enemy other than a flare, and how it answers back.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::math::Pose;
use skerry::state::Cause;
use skerry::state::parts::{Holster, Phase};

use crate::harness::{Scene, block, content, enemy};

/// With the hook in the left hand, held low.
fn facing(archetype: &str, away_m: f32, difficulty: &str) -> Scene {
    let mut scene = Scene::new("", &enemy("e", archetype, [0.0, -away_m]))
        .with(&format!("difficulty={difficulty}"));
    scene.grab(Side::Left, scene.holster(Holster::MainShoulder));
    hold_hook(&mut scene, 0.8);
    scene
}

/// Across the body. At 1.6 m it guards the head.
fn hold_hook(scene: &mut Scene, height_m: f32) {
    scene.hold_at(
        Side::Left,
        Pose::facing(Vec3::new(-0.4, height_m, -0.4), Vec3::X),
    );
}

/// Brings the hook to that height so long after the next wind-up begins, and lowers it once the blow has landed.
fn meet_blow(scene: &mut Scene, after_s: f32, height_m: f32) {
    scene.wait_for("telegraph");
    scene.wait(after_s);
    hold_hook(scene, height_m);
    scene.wait_for("swing");
    scene.wait(0.22);
    hold_hook(scene, 0.8);
}

#[test]
fn a_parry_needs_aim_and_timing_and_a_hook_that_is_early_only_blocks() {
    for (difficulty, after_s, height_m, parries, health) in [
        ("normal", 0.45, 1.6, 1, 100),
        ("normal", 0.45, 0.8, 0, 75),
        ("normal", 0.17, 1.6, 0, 85),
        ("story", 0.02, 1.6, 1, 100),
        ("hard", 0.35, 1.6, 0, 79),
        ("hard", 0.55, 1.6, 1, 100),
    ] {
        let mut scene = facing("watchman", 3.0, difficulty);
        meet_blow(&mut scene, after_s, height_m);
        assert_eq!(
            (scene.count("parry"), scene.health("player")),
            (parries, health),
            "{difficulty} {after_s}"
        );
    }
}

#[test]
fn a_hook_that_points_at_the_attacker_stops_nothing_and_parries_when_it_is_turned_across() {
    let mut scene = facing("watchman", 3.0, "normal");
    scene.reach(Side::Left, Vec3::new(-0.2, 1.45, -0.4));
    scene.wait_for("damage");
    meet_blow(&mut scene, 0.3, 1.6);
    assert_eq!((scene.health("player"), scene.count("parry")), (75, 1));
}

#[test]
fn a_hook_that_is_held_still_never_parries_and_loses_the_fight() {
    for difficulty in ["story", "normal"] {
        let mut scene = facing("watchman", 3.0, difficulty);
        hold_hook(&mut scene, 1.6);
        scene.wait_until("the fall", |it| it.phase() == Phase::Down);
        assert!(scene.count("parry") == 0 && scene.count("block") > 1);
    }
}

#[test]
fn a_parry_opens_the_enemy_to_one_counter() {
    let mut scene = facing("watchman", 3.0, "normal");
    meet_blow(&mut scene, 0.3, 1.6);
    scene.shoot("e");
    assert_eq!(scene.health("e"), 20);
}

#[test]
fn a_watchman_that_is_parried_twice_sweeps_through_the_hook_and_through_a_flare_and_then_starts_afresh()
 {
    let mut scene = facing("watchman", 3.0, "normal");
    (0..2).for_each(|_| meet_blow(&mut scene, 0.3, 1.6));
    scene.wait_for("telegraph");
    scene.shoot("e");
    hold_hook(&mut scene, 1.6);
    scene.wait_for("damage");
    assert_eq!(
        [
            scene.count("parry"),
            scene.count("flinch"),
            scene.count("block")
        ],
        [2, 0, 0]
    );
    assert_eq!((scene.health("player"), scene.health("e")), (65, 60));
    hold_hook(&mut scene, 0.8);
    meet_blow(&mut scene, 0.3, 1.6);
    assert_eq!(scene.count("parry"), 3);
}

#[test]
fn nothing_parries_the_wardens_hammer() {
    let mut scene = facing("warden", 2.0, "story");
    meet_blow(&mut scene, 0.6, 1.6);
    assert_eq!((scene.count("parry"), scene.health("player")), (0, 79));
}

/// A wall round the start, too high to step over.
const PEN: &str = "{ box = [8, 1, 0.3], at = [0, 0, -4], repeat = 2, step = [0, 0, 8], paint = 'brick' },\
    { box = [0.3, 1, 8], at = [-4, 0, 0], repeat = 2, step = [8, 0, 0], paint = 'brick' },";

#[test]
fn a_player_who_camps_where_a_watchman_cannot_walk_is_pelted_until_they_fall() {
    let mut scene = Scene::new(PEN, &enemy("e", "watchman", [0.0, -8.0]));
    scene.wait_until("the fall", |it| it.phase() == Phase::Down);
    assert_eq!(scene.count("launch"), 7);
    assert!(
        matches!(&scene.session.game().defeat, Some(Cause::Blow { actor, .. }) if actor.to_string() == "e")
    );
}

#[test]
fn no_kind_of_enemy_can_be_waited_out_where_it_cannot_walk() {
    for kind in content().archetypes.keys().filter(|it| *it != "sparrer") {
        let mut scene = Scene::new(PEN, &enemy("e", kind, [0.0, -5.5]));
        scene.wait(90.0);
        assert_eq!(scene.phase(), Phase::Down, "{kind}");
    }
}

#[test]
fn a_swung_hook_bats_a_rivet_back_through_its_riveter_and_a_still_one_does_not() {
    for (spin_rad_s, health) in [(3.0, 0), (0.0, 80)] {
        let mut scene = facing("riveter", 6.0, "normal");
        hold_hook(&mut scene, 1.25);
        scene.input.poses.hands[Side::Left]
            .as_mut()
            .unwrap()
            .spin_rad_s = Vec3::Y * spin_rad_s;
        scene.wait_for("launch");
        scene.wait(2.0);
        assert_eq!(scene.health("e"), health);
        assert_eq!(scene.health("player") == 100, health == 0);
    }
}

/// Shuts the lantern on the belt, and opens it again.
fn flash(scene: &mut Scene) {
    scene.reach(Side::Left, scene.holster(Holster::OffHip));
    (0..2).for_each(|_| scene.pull_trigger(Side::Left));
}

#[test]
fn a_flash_of_the_lantern_stops_a_dredgers_pounce_and_opens_it_but_not_twice_running_or_from_afar()
{
    let mut scene = Scene::new("", &enemy("e", "dredger", [0.0, -3.0]));
    scene.wait_for("telegraph");
    flash(&mut scene);
    scene.point(Vec3::NEG_Z);
    let whole = scene.health("e");
    scene.shoot_at(scene.session.landmark(scene.object("e")).unwrap());
    assert_eq!(
        (scene.health("player"), whole - scene.health("e")),
        (100, 80)
    );
    flash(&mut scene);
    assert_eq!(scene.count("dazzle"), 1);
    for (archetype, away_m) in [("dredger", 9.0), ("watchman", 3.0), ("warden", 3.0)] {
        let mut scene = Scene::new("", &enemy("e", archetype, [0.0, -away_m]));
        flash(&mut scene);
        assert_eq!(scene.count("dazzle"), 0);
    }
}

/// A Watchman with its back 1 m from the player, and another that would hear a shot or a blow.
fn behind_a_watchman() -> Scene {
    let standing =
        |name, at| format!("[[enemies]]\nname = '{name}'\narchetype = 'watchman'\nat = {at}\n");
    Scene::new(
        "",
        &(standing("e", "[0, 0, -1.2]") + &standing("other", "[3, 0, -4]")),
    )
}

#[test]
fn the_key_from_a_watchmans_back_stops_it_unheard_and_comes_to_the_hand_by_a_grip_or_a_press() {
    let key = Vec3::new(0.0, 1.38, -0.66);
    let ways: [fn(&mut Scene, Vec3); 2] = [
        |scene, key| scene.grab(Side::Left, key + Vec3::Z * 0.1),
        |scene, key| {
            scene.point_at(Side::Left, key);
            scene.pull_trigger(Side::Left)
        },
    ];
    for take in ways {
        let mut scene = behind_a_watchman();
        take(&mut scene, key);
        scene.wait(2.0);
        assert_eq!((scene.health("e"), scene.count("awareness")), (0, 0));
        assert_eq!(
            scene.holder(&scene.ids("winding-key")[0]).hand(),
            Some(Side::Left)
        );
    }
}

#[test]
fn a_key_cannot_be_had_from_in_front() {
    let mut scene = Scene::new("", &enemy("e", "watchman", [0.0, -0.85]));
    scene.hold_at(
        Side::Left,
        Pose::facing(Vec3::new(0.0, 1.38, -0.4), Vec3::NEG_Z),
    );
    scene.pull_trigger(Side::Left);
    assert_eq!(scene.health("e"), 100);
}

#[test]
fn the_hook_tears_the_door_from_a_fenders_firebox_for_good_and_stops_it_for_a_while() {
    let mut scene = facing("fender", 1.9, "normal");
    scene.reach(Side::Left, Vec3::new(0.0, 1.3, -0.4));
    scene.input.poses.hands[Side::Left]
        .as_mut()
        .unwrap()
        .spin_rad_s = Vec3::X * 3.0;
    scene.wait_for("strip");
    hold_hook(&mut scene, 0.8);
    scene.wait(0.7);
    let before = scene.health("e");
    (0..2).for_each(|_| scene.shoot_at(scene.at("e") + Vec3::new(0.0, 1.25, 0.5)));
    assert_eq!(
        (before - scene.health("e"), scene.count("telegraph")),
        (160, 0)
    );
    assert!(scene.thing(&scene.ids("firebox-door")[0]).position.y < 0.5);
}

#[test]
fn a_thing_is_heard_to_land_from_as_far_as_its_material_carries() {
    for (kind, away_m, is_heard) in [
        ("log", 8.0, true),
        ("log", 12.0, false),
        ("cog", 12.0, true),
        ("book", 5.0, false),
    ] {
        let mut scene = Scene::new(
            &block([0.1, 1.2, 0.1], [-0.3, -0.4]),
            &format!(
                "things = [{{ name = 'it', kind = '{kind}', at = [-0.3, 1.2, -0.4] }}]\n\
                 enemies = [{{ name = 'e', archetype = 'watchman', at = [0, 0, -{away_m}] }}]"
            ),
        );
        scene.grab(Side::Left, scene.thing("it").position);
        scene.reach(Side::Left, Vec3::new(0.2, 1.6, -0.4));
        scene.wait(0.3);
        scene.squeeze(Side::Left, false);
        scene.wait_for("knock");
        scene.wait(1.0);
        assert_eq!(scene.count("awareness") > 0, is_heard, "{kind} at {away_m}");
    }
}
