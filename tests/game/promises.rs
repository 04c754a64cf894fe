//! The promises, under seeded random play.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::history::parts::{Footing, Phase};
use skerry::history::{Cause, Event};
use skerry::input::Side;
use skerry::input::bot::{Bot, BotKind};
use skerry::rules::stage::Stage;

use crate::harness::{Scene, content, seeded};

static LANDING: LazyLock<Arc<Stage>> =
    LazyLock::new(|| Arc::new(Stage::load("landing", &content()).unwrap()));

/// Plays well for a while, to get somewhere, and then at random. `check` sees the scene before
/// and after each tick of that.
fn wander<T>(
    seed: u64,
    setting: &str,
    note: impl Fn(&Scene) -> T,
    check: impl Fn(T, &Scene),
) -> Scene {
    let mut scene = Scene::on(LANDING.clone(), seed).with(setting);
    let mut bot = Bot::new(BotKind::Win, seed);
    for _ in 0..seed % 3000 {
        scene.input = bot.input(&scene.session);
        scene.tick();
    }
    bot = Bot::new(BotKind::Wander, seed);
    for _ in 0..3000 {
        let before = note(&scene);
        scene.input = bot.input(&scene.session);
        scene.tick();
        check(before, &scene);
    }
    scene
}

fn locomotion() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["locomotion=teleport", "locomotion=smooth"])
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_play_space_moves_only_at_the_players_command_or_with_the_floor(seed: u64, setting in locomotion()) {
        let note = |scene: &Scene| (scene.rig(), scene.events.len(), scene.object("player").footing);
        wander(seed, setting, note, |(before, seen, footing), scene| {
            let is_jump = |event: &Event| matches!(event, Event::Teleport { .. } | Event::Turn { .. } | Event::Arrival { .. });
            if scene.events[seen..].iter().any(|(_, event)| is_jump(event)) {
                return;
            }
            let moved = scene.rig().position - before.position;
            let is_walking = setting.ends_with("smooth") && scene.input.controls.sticks[Side::Left] != Vec2::ZERO;
            let is_falling = [footing, scene.object("player").footing] != [Some(Footing::Grounded); 2];
            assert_eq!(scene.rig().yaw_rad, before.yaw_rad);
            assert!(is_falling || moved.xz().length() <= if is_walking { 2.01 / 90.0 } else { 0.005 }, "{moved}");
            assert!(is_falling || moved.y.abs() <= 2.7 / 90.0, "{moved}");
        });
    }

    #[test]
    fn the_body_is_never_inside_the_level_or_under_the_sea_alive(seed: u64, setting in locomotion()) {
        wander(seed, setting, |_| (), |(), scene| {
            assert!(LANDING.space.clearance(scene.feet() + Vec3::Y, 1.0) > 0.15, "at {}", scene.feet());
            assert!(scene.feet().y > -0.6 || scene.phase() != Phase::Play);
        });
    }

    #[test]
    fn every_blow_was_announced(seed: u64, setting in locomotion()) {
        let mut announced = HashMap::new();
        for (tick, event) in wander(seed, setting, |_| (), |(), _| {}).events {
            match event {
                Event::Telegraph { attack, .. } => prop_assert!(announced.insert(attack, tick).is_none()),
                Event::Damage { cause: Cause::Blow { attack, .. }, .. } => {
                    prop_assert!(tick >= announced[&attack].after(0.3));
                }
                _ => {}
            }
        }
    }
}
