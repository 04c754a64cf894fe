//! Encounters, and enemies among each other and among doors.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::Event;
use skerry::state::parts::{Phase, Presence};

use skerry::rules::stage::OpenDoors;

use crate::harness::{Scene, block, content, enemy, stage};

/// A wall across the level with a door in it at `[0, z]`, and a button for that at the player's hand.
fn wall_with_a_door(z: f32, half_width_m: f32, height_m: f32) -> (String, String) {
    let side = |sign: f32| {
        block(
            [half_width_m - 0.72, height_m, 0.2],
            [sign * (half_width_m + 0.72) / 2.0, z],
        )
    };
    let fixtures = format!(
        "fixtures = [{{ name = 'door', kind = 'door', at = [0, 0, {z}] }}, \
         {{ name = 'button', kind = 'button', at = [-0.6, 0, -0.5], drives = 'door' }}]\n"
    );
    (side(-1.0) + &side(1.0), fixtures)
}

fn work_the_door(scene: &mut Scene) {
    scene.point_at(Side::Left, Vec3::new(-0.6, 1.1, -0.46));
    scene.pull_trigger(Side::Left);
}

#[test]
fn twelve_enemies_with_the_largest_among_them_all_get_through_one_door_and_none_leaves_the_mesh() {
    let (wall, fixtures) = wall_with_a_door(-6.0, 20.0, 3.0);
    let names: Vec<String> = (0..12).map(|number| format!("e{number}")).collect();
    let kinds = ["warden", "fender"].into_iter().chain(["watchman"; 10]);
    // The player stays hidden in a booth, and a shot brings them.
    let spots = (0..12u8).map(|n| [f32::from(n % 6) * 1.5 - 3.7, -8.5 - f32::from(n / 6) * 1.4]);
    let enemies = names
        .iter()
        .zip(kinds)
        .zip(spots)
        .map(|((name, kind), at)| enemy(name, kind, at));
    let hiding = [-0.9, 0.5]
        .map(|at| block([1.5, 3.5, 0.1], [-0.2, at]) + &block([0.1, 3.5, 1.5], [at, -0.2]))
        .concat();
    let mut scene = Scene::new(
        &(wall + &hiding),
        &(fixtures + &enemies.collect::<String>()),
    );
    work_the_door(&mut scene);
    scene.wait(1.0);
    scene.shoot_at(Vec3::Y * 9.0);
    let mut are_through = [false; 12];
    scene.wait_until("all are through", |scene| {
        for (name, is_through) in names.iter().zip(&mut are_through) {
            let at = scene.at(name);
            let nearest = scene.session.stage().navmesh.nearest(at).unwrap();
            assert!(
                nearest.xz().distance(at.xz()) < 0.02,
                "{name} is off the mesh at {at}"
            );
            assert!(
                (at.z + 6.0).abs() > 0.15 || at.x.abs() < 0.4,
                "{name} is in the wall at {at}"
            );
            *is_through |= at.z > -5.5;
        }
        are_through == [true; 12]
    });
}

#[test]
fn when_a_door_closes_mid_chase_they_take_another_way() {
    for is_shut_again in [false, true] {
        let (fence, fixtures) = wall_with_a_door(-4.0, 6.0, 1.0);
        let late = "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [3, 0, -13]\npatrol = [[3, 0, -14], [2.5, 0, -12]]";
        let mut scene = Scene::new(&fence, &(fixtures + late));
        work_the_door(&mut scene);
        scene.wait_for("awareness");
        scene.wait(0.5);
        assert_eq!(scene.travel("door"), 1.0);
        if is_shut_again {
            work_the_door(&mut scene);
        }
        scene.wait_until("it is past the fence", |scene| scene.at("w").z > -4.0);
        assert_eq!(
            scene.at("w").x.abs() > 6.0,
            is_shut_again,
            "at {}",
            scene.at("w")
        );
        scene.wait_for("telegraph");
    }
}

#[test]
fn two_who_meet_head_on_go_round_each_other_without_touching() {
    let walker = |name: &str, x: f32| {
        format!(
            "[[enemies]]\nname = '{name}'\narchetype = 'watchman'\nat = [{x}, 0, -18]\npatrol = [[{}, 0, -18]]\n",
            -x
        )
    };
    let mut scene = Scene::new("", &(walker("a", -4.0) + &walker("b", 4.0)));
    scene.wait_until("they have passed", |scene| {
        assert!(scene.at("a").distance(scene.at("b")) > 0.69);
        scene.at("a").x > 3.0 && scene.at("b").x < -3.0
    });
}

#[test]
fn a_pack_spreads_round_the_player_and_none_is_pushed_into_their_face() {
    let names: Vec<String> = (0..8).map(|number| format!("e{number}")).collect();
    let spots = (0..8u8).map(|n| [f32::from(n % 2) - 0.5, -5.0 - f32::from(n / 2)]);
    let pack: String = names
        .iter()
        .zip(spots)
        .map(|(name, at)| enemy(name, "watchman", at))
        .collect();
    let mut scene = Scene::new("", &pack).with("difficulty=story");
    for _ in 0..540 {
        scene.tick();
        assert!(names.iter().all(|name| scene.at(name).length() > 1.1));
    }
    for (index, a) in names.iter().enumerate() {
        assert!(
            names[..index]
                .iter()
                .all(|b| scene.at(a).distance(scene.at(b)) > 0.55)
        );
    }
}

#[test]
fn an_enemy_that_the_player_lands_beside_backs_off() {
    let mut scene = Scene::new("", &enemy("f", "fender", [0.0, -3.0]));
    scene.move_head(Vec3::new(0.0, 1.65, -2.2));
    scene.wait(0.3);
    assert!(scene.at("f").distance(scene.feet()) > 1.35);
}

fn encounter(entrances: &str, more: &str) -> String {
    format!(
        "[[triggers]]\nname = 'line'\neffect = 'zone'\nat = [0, 0, -2]\n[[encounters]]\nname = 'e'\n\
         trigger = 'line'\nenemies = ['watchman', 'watchman', 'watchman']\nentrances = {entrances}\n{more}"
    )
}

#[test]
fn nobody_comes_in_while_the_entrance_is_in_view() {
    let mut scene = Scene::new("", &encounter("[[0, 0, -12]]", ""));
    let objects = scene.session.history().objects().len();
    scene.move_head(Vec3::new(0.0, 1.65, -1.5));
    for turn_deg in [0.0f32, 60.0, 110.0] {
        scene.input.poses.head.rotation = Quat::from_rotation_y(turn_deg.to_radians());
        scene.wait(1.0);
    }
    assert_eq!(scene.object("e-1").presence, Some(Presence::Called));
    scene.input.poses.head.rotation = Quat::from_rotation_y(2.6);
    scene.wait(0.2);
    assert_eq!(scene.object("e-1").presence, Some(Presence::Present));
    assert_eq!(
        scene.session.history().objects().len(),
        objects,
        "they were all made with the level"
    );
}

#[test]
fn nobody_comes_in_behind_a_window() {
    let wall = block([9.0, 1.3, 0.2], [0.0, -8.0])
        + "{ box = [9, 2, 0.2], at = [0, 1.8, -8], paint = 'brick' }";
    let mut scene = Scene::new(&wall, &encounter("[[0, 0, -9]]", ""));
    scene.move_head(Vec3::new(0.0, 1.65, -1.5));
    scene.wait(1.0);
    assert_eq!(scene.object("e-1").presence, Some(Presence::Called));
}

#[test]
fn a_door_in_the_side_of_a_narrow_corridor_does_not_cut_it() {
    let (wall, fixtures) = wall_with_a_door(-6.0, 20.0, 3.0);
    let walker = "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [-4, 0, -6.75]\npatrol = [[4, 0, -6.75]]";
    let mut scene = Scene::new(
        &(wall + &block([40.0, 3.0, 0.2], [0.0, -7.5])),
        &(fixtures + walker),
    );
    scene.wait_until("it has passed", |scene| scene.at("w").x > 3.0);
}

#[test]
fn an_encounter_waits_for_its_trigger_uses_a_hidden_entrance_and_keeps_to_its_number() {
    let rest = "at_once = 1\n[[objectives]]\ntext = 'a'\ndefeat = ['e']\n\
                [[triggers]]\nname = 'tin'\neffect = { flares = 9 }\nprefab = 'flare-tin'\nat = [0, 0, 0]\nrestock_s = 1";
    let level = encounter("[[4, 0, -8], [-4, 0, -10]]", rest);
    let mut scene = Scene::new(&block([5.0, 3.0, 0.3], [-4.0, -9.0]), &level);
    scene.wait(3.0);
    assert_eq!(scene.count("reinforcement"), 0);
    scene.move_head(Vec3::new(0.0, 1.65, -1.1));
    scene.wait_until("one comes", |scene| scene.count("reinforcement") == 1);
    assert!(scene.at("e-1").x < -3.0);
    let mut bot = Bot::new(BotKind::Win, 0);
    while scene.phase() != Phase::Win {
        assert!(scene.now().seconds() < 120.0);
        scene.input = bot.input(&scene.session);
        scene.tick();
    }
    let order = scene.events.iter().filter_map(|(_, event)| match event {
        Event::Reinforcement { .. } => Some('+'),
        Event::Death { target, .. } if !target.is_player() => Some('-'),
        _ => None,
    });
    assert_eq!(order.collect::<String>(), "+-+-+-");
    assert_eq!(
        scene.session.game().score,
        300 + u32::from(content().tuning.game.objective_score)
    );
}

#[test]
fn a_doorway_is_on_the_navmesh_however_the_grid_falls_and_is_shut_until_it_is_open() {
    let walls =
        block([19.35, 3.0, 0.3], [-10.325, -4.0]) + &block([19.35, 3.0, 0.3], [10.325, -4.0]);
    for (step, archetype) in (0..24).zip(["watchman", "warden"].into_iter().cycle()) {
        // The grid starts at the furthest solid.
        let [x, z] = [0.013, 0.029].map(|it| -21.0 - it * step as f32);
        let rest = "fixtures = [{ name = 'door', kind = 'door', at = [0, 0, -4] }]\n".to_owned()
            + &enemy("it", archetype, [0.0, -12.0]);
        let stage = stage(&(walls.clone() + &block([0.1; 3], [x, z])), &rest).unwrap();
        let path = |open| {
            stage
                .navmesh
                .path_through(Vec3::X, Vec3::new(2.0, 0.0, -9.0), OpenDoors(open))
        };
        assert!(path(0).is_none() && path(1).is_some(), "step {step}");
    }
}

#[test]
fn distant_calm_minds_take_turns_to_think_and_all_of_them_keep_walking() {
    let guard = |number: u8| {
        let x = f32::from(number) * 2.0 - 36.0;
        format!(
            "{{ name = 'g{number}', archetype = 'watchman', at = [{x}, 0, -60], patrol = [[{x}, 0, -75], [{x}, 0, -60]] }},"
        )
    };
    let mut scene = Scene::new(
        "{ box = [80, 1, 30], at = [0, -1, -65], paint = 'flags' }",
        &format!("enemies = [{}]", (0..36).map(guard).collect::<String>()),
    );
    let has_thought = |scene: &Scene| {
        let minds = (0..36).filter_map(|it| scene.object(&format!("g{it}")).ai.as_ref());
        minds
            .filter(|ai| ai.nodes.iter().any(|&node| node != 0))
            .count()
    };
    for quotas in 1..=3 {
        assert_eq!(
            has_thought(&scene),
            quotas * content().fights.quotas.distant_minds
        );
        scene.tick();
    }
    scene.wait(6.0);
    assert!((0..36).all(|it| scene.at(&format!("g{it}")).z < -62.0));
}
