//! Promise 2: every hit was announced, for long enough to get out of the way.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use skerry::base::math::Tick;
use skerry::rules::stage::Stage;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::{Cause, Event};

use crate::harness::{Scene, block, enemy, stage};

const ARCHETYPES: [&str; 4] = ["watchman", "riveter", "fender", "warden"];
const DIFFICULTIES: [&str; 3] = ["difficulty=story", "difficulty=normal", "difficulty=hard"];

/// For each archetype, three of it round the player, in a walled yard with some cover.
static YARDS: LazyLock<[Arc<Stage>; 4]> = LazyLock::new(|| {
    ARCHETYPES.map(|archetype| {
        let walls = [-12.0, 12.0]
            .map(|at| block([24.0, 2.0, 0.3], [0.0, at]) + &block([0.3, 2.0, 24.0], [at, 0.0]));
        let spots = [("a", [0.0, -8.0]), ("b", [7.0, 2.0]), ("c", [-5.0, 6.0])];
        let enemies = spots.map(|(name, at)| enemy(name, archetype, at)).concat();
        let shapes = walls.concat() + &block([1.5, 1.0, 0.6], [2.0, -6.0]);
        Arc::new(stage(&shapes, &format!("cover = [[2.2, 0, -7]]\n{enemies}")).unwrap())
    })
});

fn fight(yard: usize, difficulty: &str, mut bot: Bot, seed: u64, seconds: f64) -> Scene {
    let mut scene = Scene::on(YARDS[yard].clone(), seed).with(difficulty);
    while scene.now().seconds() < seconds {
        scene.input = bot.input(&scene.session);
        scene.tick();
    }
    scene
}

/// The tick, the attack and the amount of each hit on the player.
fn hits(scene: &Scene) -> impl Iterator<Item = (Tick, String, u32)> {
    scene.events.iter().filter_map(|(tick, event)| match event {
        Event::Damage {
            target,
            amount,
            cause,
            ..
        } if target.is_player() => {
            let Cause::Blow { attack, actor, .. } = cause else {
                panic!("the player was hurt by {cause:?}");
            };
            Some((*tick, format!("{actor} {attack}"), u32::from(*amount)))
        }
        _ => None,
    })
}

#[test]
fn for_every_archetype_and_difficulty_each_hit_follows_its_own_telegraph_by_at_least_0_3_seconds() {
    for (yard, difficulty) in (0..4).flat_map(|yard| DIFFICULTIES.map(|d| (yard, d))) {
        let mut count = 0;
        for seed in 0..12 {
            let scene = fight(
                yard,
                difficulty,
                Bot::new(BotKind::Wander, seed),
                seed,
                30.0,
            );
            let mut earliest = HashMap::new();
            for (tick, event) in &scene.events {
                if let Event::Telegraph {
                    attack,
                    actor,
                    is_off_axis,
                    ..
                } = event
                {
                    let least_s = if *is_off_axis { 0.8 } else { 0.3 };
                    assert!(
                        earliest
                            .insert(format!("{actor} {attack}"), tick.after(least_s))
                            .is_none()
                    );
                }
            }
            for (tick, attack, _) in hits(&scene) {
                assert!(tick >= earliest[&attack], "{attack}, seed {seed}");
                count += 1;
            }
        }
        assert!(
            count >= 10,
            "only {count} hits by {} on {difficulty}",
            ARCHETYPES[yard]
        );
    }
}

#[test]
fn a_bot_that_reacts_after_250_ms_takes_far_less_damage_than_one_that_does_not() {
    for (yard, archetype) in ARCHETYPES.iter().enumerate() {
        let [heedless, wary] = [false, true].map(|heeds| {
            let fights = DIFFICULTIES.map(|difficulty| {
                fight(
                    yard,
                    difficulty,
                    Bot::new(BotKind::Idle, 0).heeding_warnings(heeds),
                    0,
                    20.0,
                )
            });
            fights
                .iter()
                .flat_map(hits)
                .map(|(.., amount)| amount)
                .sum::<u32>()
        });
        println!("{archetype}: {heedless} damage when heedless, and {wary} when wary");
        assert!(
            heedless >= 300 && wary * 3 < heedless,
            "{archetype}: {heedless} and {wary}"
        );
    }
}

#[test]
fn a_wind_up_from_more_than_45_degrees_off_lasts_0_8_seconds_and_the_setting_stretches_it() {
    let cases = [
        (40.0f32, 1.0, 58, false),
        (50.0, 1.0, 72, true),
        (180.0, 1.0, 72, true),
        (0.0, 3.0, 176, false),
        (180.0, 3.0, 216, true),
    ];
    for (turn_deg, stretch, ticks, is_off_axis) in cases {
        let mut scene = Scene::new("", &enemy("w", "watchman", [0.0, -4.0]))
            .with(&format!("wind_up_stretch={stretch}"));
        scene.input.poses.head.rotation = Quat::from_rotation_y(turn_deg.to_radians());
        let [began, swung] = ["telegraph", "swing"].map(|kind| scene.wait_for(kind).0);
        assert_eq!(
            (swung - began, scene.wind_ups()[0].1),
            (ticks, is_off_axis),
            "at {turn_deg}°"
        );
    }
}

#[test]
fn difficulty_sets_how_many_attack_at_once_and_how_far_apart_and_everyone_gets_a_turn() {
    for (difficulty, most, spacing) in [("story", 1, 180), ("normal", 2, 117), ("hard", 3, 32)] {
        let names = ["a", "b", "c", "d"];
        let spots = names.iter().zip([-3.0, -1.0, 1.0, 3.0]);
        let gunners: String = spots
            .map(|(name, x)| enemy(name, "fender", [x, -13.5]))
            .collect();
        // They shoot over this, and cannot get past it.
        let shapes = block([40.0, 1.0, 0.3], [0.0, -12.0]);
        let mut scene = Scene::new(&shapes, &gunners).with(&format!("difficulty={difficulty}"));
        let mut seen_most = 0;
        while scene.now().seconds() < 7.0 {
            let attack = |name: &&str| scene.object(name).attack.clone().unwrap();
            let blows = names.iter().filter_map(|name| attack(name).blow);
            seen_most = seen_most.max(blows.filter(|blow| scene.now() <= blow.ends_at).count());
            scene.tick();
        }
        let gaps: Vec<u32> = scene
            .ticks_of("telegraph")
            .windows(2)
            .map(|pair| pair[1].0 - pair[0].0)
            .collect();
        assert_eq!(
            (seen_most, gaps.into_iter().min()),
            (most, Some(spacing)),
            "{difficulty}"
        );
        assert!(names.iter().all(|name| {
            scene
                .object(name)
                .attack
                .as_ref()
                .unwrap()
                .announced_at
                .is_some()
        }));
    }
}

#[test]
fn only_hard_changes_what_it_takes_to_stop_an_enemy() {
    for (difficulty, health) in DIFFICULTIES.into_iter().zip([60, 60, 68]) {
        let mut scene = Scene::new("", &enemy("w", "watchman", [0.0, -9.0])).with(difficulty);
        scene.shoot("w");
        assert_eq!(scene.health("w"), health);
    }
}
