//! The night watch: its waves, its scores, and the recordings that prove them.

use std::collections::BTreeMap;
use std::sync::Arc;

use skerry::content::level::WATCH_LEVEL;
use skerry::rules::Opening;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::session::saves::{Purpose, Saves, recorder_at};
use skerry::state::Event;
use skerry::state::parts::Phase;

use crate::harness::{Scene, content, shipped, stage};

const ARENA: &str = "[waves]\nentrances = [[0, 0, 12], [0, 0, -12]]\nat_once = 2\nrest_s = 1\n\
    first_budget = 1\nextra_budget = 1\nwave_score = 10\ngoal_score = 7\nvariety = 4\n\
    kinds = [{ archetype = 'watchman', cost = 1 }]\ngoals = [{ text = 'Shoot one', means = 'flare' }]";

/// The archetypes of each of the first waves that the bot meets.
fn musters(seed: u64, kind: BotKind) -> Vec<Vec<String>> {
    let (mut scene, mut waves) = (
        Scene::on(shipped(WATCH_LEVEL), seed).with("difficulty=story"),
        Vec::new(),
    );
    let mut bot = Bot::new(kind, 0);
    while waves.len() < 4 {
        assert!(scene.phase() != Phase::Lose && scene.now().seconds() < 600.0);
        scene.input = bot.input(&scene.session);
        scene.tick();
        if usize::from(scene.object("game").watch.as_ref().unwrap().wave) > waves.len() {
            let living = scene
                .session
                .history()
                .objects()
                .values()
                .filter(|it| it.health.is_some_and(|it| it.is_alive()));
            let mut kinds =
                Vec::from_iter(living.filter_map(|it| Some(it.enemy.as_ref()?.archetype.clone())));
            kinds.sort();
            waves.push(kinds);
        }
    }
    waves
}

#[test]
fn the_waves_grow_and_follow_from_the_seed_however_they_are_fought() {
    let waves = musters(1, BotKind::Win);
    assert_eq!(waves, musters(1, BotKind::Human));
    assert!((2..5).any(|seed| musters(seed, BotKind::Win) != waves));
    let kinds = &shipped(WATCH_LEVEL)
        .level
        .waves
        .as_ref()
        .unwrap()
        .kinds
        .iter()
        .map(|it| (it.archetype.clone(), it.cost))
        .collect::<BTreeMap<_, _>>();
    let cost = |wave: &[String]| wave.iter().map(|it| kinds[it]).sum::<f32>();
    assert!(cost(&waves[3]) > cost(&waves[0]));
}

#[test]
fn goals_waves_and_a_change_of_means_are_all_rewarded() {
    let mut scene = Scene::on(Arc::new(stage("", ARENA).unwrap()), 0).with("difficulty=story");
    scene.let_play(BotKind::Win, 120.0);
    let scores = Vec::from_iter(scene.events.iter().filter_map(|(_, it)| match it {
        Event::Score { amount, target, .. } => Some((*amount, target.is_some())),
        _ => None,
    }));
    assert_eq!(scores[..3], [(100, true), (7, false), (10, false)]);
    // Its flares run out, and it takes to the hook.
    let for_enemies = scores
        .iter()
        .filter(|(_, is_for_an_enemy)| *is_for_an_enemy);
    assert!(for_enemies.count() > scene.count("death"));
}

#[test]
fn nobody_can_sit_a_watch_out() {
    let mut scene = Scene::on(shipped(WATCH_LEVEL), 0);
    scene.wait_until("the fall", |it| it.phase() == Phase::Down);
}

#[test]
fn the_best_watches_are_kept_each_as_the_recording_that_has_its_score() {
    let folder = tempfile::tempdir().unwrap();
    let (saves, arena) = (
        Saves::in_folder(folder.path()),
        Arc::new(stage("", ARENA).unwrap()),
    );
    let stand = |seconds: f64| {
        let recorder = recorder_at(saves.new_file(Purpose::Watch, None), None);
        let mut session = Session::start_with(content(), Opening::of(arena.clone(), 0), recorder);
        let mut bot = Bot::new(BotKind::Win, 0);
        session.commit();
        while session.history().tick().seconds() < seconds {
            session.tick(bot.input(&session)).unwrap();
        }
        session.finish().unwrap();
        session.game().score
    };
    let best = stand(30.0);
    (0..12).for_each(|_| _ = stand(0.5));
    let kept = saves.watches();
    assert!(
        best > 0 && kept[0].score == best && kept.len() < 13,
        "{kept:?}"
    );
}
