//! The Warden, and its grenades.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use skerry::base::Side;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::Event;
use skerry::state::parts::{Grenade, Holder, Means, Phase};

use crate::harness::{Scene, enemy, stage};

/// Just as the first grenade leaves.
fn under_fire() -> (Scene, String) {
    let mut scene = Scene::new("", &enemy("w", "warden", [0.0, -9.0]));
    scene.wait_for("telegraph");
    scene.move_head(Vec3::new(0.5, 1.65, 0.0));
    scene.wait_for("launch");
    let id = scene.ids("grenade").remove(0);
    (scene, id)
}

fn grenade(scene: &Scene, id: &str) -> Grenade {
    scene.object(id).grenade.clone().unwrap()
}

/// Holds a closed hand in the grenade's way.
fn catch(scene: &mut Scene, id: &str) {
    let (arc, _) = grenade(scene, id).flight.unwrap();
    scene.squeeze(Side::Left, true);
    scene.reach(Side::Left, arc.position(arc.seconds - 0.17));
    scene.wait_until("it is caught", |scene| {
        matches!(scene.holder(id), Holder::Hand { .. })
    });
}

#[test]
fn a_grenade_lands_on_its_mark_where_the_player_stood_at_launch_and_hurts_only_there() {
    for (steps_off, health) in [(false, 65), (true, 100)] {
        let (mut scene, id) = under_fire();
        let stood = scene.feet();
        assert!(grenade(&scene, &id).mark.distance(stood) < 0.01);
        scene.move_head(Vec3::new(if steps_off { 2.6 } else { 2.4 }, 1.65, 0.0));
        assert!(scene.thing(&id).position.distance(stood) < 0.11);
        scene.wait_for("blast");
        assert_eq!((scene.health("player"), scene.health("w")), (health, 450));
    }
}

#[test]
fn a_grenade_can_be_caught_and_a_throw_that_is_about_right_goes_back_to_the_warden() {
    for (velocity, health) in [
        (Vec3::new(-1.5, 1.0, -4.0), 410),
        (Vec3::new(8.0, 3.0, 0.0), 450),
    ] {
        let (mut scene, id) = under_fire();
        catch(&mut scene, &id);
        scene.wait(0.5);
        scene.swing(Side::Left, velocity);
        scene.squeeze(Side::Left, false);
        scene.wait_until("it bursts", |scene| !scene.ids("grenade").contains(&id));
        assert_eq!((scene.health("w"), scene.health("player")), (health, 100));
        assert_eq!(scene.count("flinch"), usize::from(health < 450));
    }
}

#[test]
fn a_single_press_fetches_a_grenade_and_one_that_is_kept_goes_off_in_the_hand() {
    let (mut scene, id) = under_fire();
    scene.wait(1.5);
    scene.point_at(Side::Left, scene.thing(&id).position);
    scene.pull_trigger(Side::Left);
    let held_s = scene.wait_until("it bursts", |scene| scene.count("blast") == 1);
    assert!((3.9..4.1).contains(&held_s));
    assert_eq!(scene.health("player"), 65);
}

#[test]
fn it_fights_through_three_phases_each_with_a_tree_and_attacks_of_its_own() {
    let level = enemy("w", "warden", [0.0, -9.0])
        + "[[triggers]]\nname = 'tin'\neffect = { flares = 12 }\nprefab = 'flare-tin'\nat = [0, 0, 2]\nrestock_s = 1\n\
           [[objectives]]\ntext = 'a'\ndefeat = ['w']";
    let mut scene = Scene::on(Arc::new(stage("", &level).unwrap()), 0);
    let (mut bot, mut trees, mut attacks) =
        (Bot::new(BotKind::Win, 0), Vec::new(), BTreeSet::new());
    while scene.phase() != Phase::Win {
        assert!(scene.now().seconds() < 240.0 && scene.phase() != Phase::Lose);
        if scene.health("w") > 0 {
            trees.push(scene.object("w").ai.as_ref().unwrap().tree);
        }
        let blow = scene.object("w").attack.as_ref().unwrap().blow.as_ref();
        attacks.extend(blow.map(|blow| (scene.count("rally"), blow.weapon)));
        scene.input = bot.input(&scene.session);
        scene.tick();
    }
    trees.dedup();
    assert_eq!((trees.len(), scene.count("rally")), (3, 2));
    let [lob, volley] = [0, 2];
    assert!(
        [(0, lob), (1, volley), (2, lob)]
            .iter()
            .all(|seen| attacks.contains(seen)),
        "{attacks:?}"
    );
    assert!(!attacks.contains(&(0, volley)));
}

#[test]
fn each_phase_gives_way_to_its_own_answer_and_hardly_to_a_flare() {
    let level = enemy("w", "warden", [0.0, -9.0]) + "[[objectives]]\ntext = 'a'\ndefeat = ['w']";
    let mut scene = Scene::new("", &level);
    scene.shoot("w");
    assert_eq!(scene.health("w"), 446);
    scene.let_play(BotKind::Win, 240.0);
    let mut causes = Vec::from_iter(scene.events.iter().filter_map(|(_, it)| match it {
        Event::Damage {
            target,
            cause,
            amount,
            ..
        } if !target.is_player() && *amount > 4 => Means::of(cause),
        _ => None,
    }));
    causes.dedup();
    assert_eq!(
        (scene.phase(), &causes[..]),
        (
            Phase::Win,
            &[Means::Grenade, Means::Rivet, Means::Flare][..]
        )
    );
}
