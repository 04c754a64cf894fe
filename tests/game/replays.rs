//! Replaying, verifying and taking over.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use skerry::base::math::{TICK_S, Tick, digest};
use skerry::history::History;
use skerry::history::audit::Audit;
use skerry::history::file::{Entry, Recorder};
use skerry::session::bot::{Bot, BotKind, Manner};
use skerry::session::{GameView, Recorded, Replay, Verdict, verify};
use skerry::state::parts::{Holder, Phase, TriggerEffect};
use skerry::state::{Object, ObjectId};

use crate::harness::process::Sandbox;
use crate::harness::recorded::{STORY, chapters, doctor, entries};
use crate::harness::{content, shipped};

fn story() -> Arc<Recorded> {
    let built = [chapters(), vec![shipped("range")]].concat();
    Recorded::open(&STORY.path, &content(), &built)
        .unwrap()
        .into()
}

/// Lets it catch up with its thread.
fn run_to(replay: &mut Replay, tick: Tick) {
    while replay.history().tick() != tick {
        replay.advance(0.0).unwrap();
        std::thread::yield_now();
    }
}

#[test]
fn a_replay_of_the_whole_story_gives_every_state_of_the_live_run_and_so_does_any_seek() {
    let mut replay = Replay::new(story(), Tick(0)).unwrap();
    let mut cursor = replay.history().end();
    for (&(records, state), tick) in STORY.digests.iter().zip(1..) {
        replay.step(true);
        run_to(&mut replay, Tick(tick));
        assert_eq!(
            digest(&replay.history().read(&mut cursor).collect::<Vec<_>>()),
            records,
            "tick {tick}"
        );
        assert!(
            state.is_none_or(|it| it == replay.history().state_hash()),
            "tick {tick}"
        );
    }
    assert!(replay.is_at_end() && replay.game().phase == Phase::Win);

    let mut sampled: Vec<_> = STORY
        .digests
        .iter()
        .zip(1..)
        .filter_map(|(&(_, hash), tick)| Some((Tick(tick), hash?)))
        .collect();
    fastrand::Rng::with_seed(1).shuffle(&mut sampled);
    for &(tick, state) in &sampled[..150] {
        replay.seek(tick);
        run_to(&mut replay, tick);
        assert_eq!(
            (replay.history().state_hash(), &*replay.stage().level.name),
            (state, replay.history().level())
        );
    }
}

#[test]
fn a_replay_keeps_to_its_speed_and_stands_still_when_paused() {
    let mut replay = Replay::new(story(), Tick(1000)).unwrap();
    replay.speed = 4.0;
    replay.advance(5.1 * TICK_S).unwrap();
    run_to(&mut replay, Tick(1020));
    replay.step(false);
    run_to(&mut replay, Tick(1019));
    replay.advance(1.0).unwrap();
    assert_eq!((replay.tick(), replay.is_paused), (Tick(1019), true));
}

#[test]
fn the_story_verifies_in_a_new_process() {
    let sandbox = Sandbox::new();
    fs::copy(&STORY.path, sandbox.path("run")).unwrap();
    let ran = sandbox.run("replay run --verify");
    assert!(
        ran.status == Some(0)
            && ran
                .stdout
                .contains(&format!("all {} ticks", STORY.digests.len())),
        "{ran:?}"
    );
}

#[test]
fn verifying_names_the_first_tick_and_object_that_differ_or_the_build_or_content() {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level slipway --seconds 6 --record run");
    doctor(&sandbox.path("run"), &sandbox.path("doctored"), |frame| {
        if frame.tick >= Tick(321) {
            frame.changed.entry(ObjectId::player()).or_default().health =
                Some(skerry::state::parts::Health::full(7));
        }
    });
    sandbox
        .run("replay doctored --verify")
        .assert_failed_saying(&["differs at tick 321", "`player`: its `health`"]);

    sandbox.edit("tuning.toml", "lives = 3", "lives = 4");
    assert_eq!(
        sandbox.run("replay run --verify --assets mod").status,
        Some(0)
    );
    sandbox.edit("tuning.toml", "decay_s = 60", "decay_s = 50");
    sandbox.run("simulate --level range --seconds 2 --assets mod --record own");
    assert_eq!(
        sandbox.run("replay own --verify --assets mod").status,
        Some(0)
    );
    sandbox
        .run("replay own --verify")
        .assert_failed_saying(&["other content"]);
    sandbox.write(
        "same/tuning.toml",
        content()
            .files
            .read("tuning.toml")
            .unwrap()
            .text()
            .replace('\n', "\r\n"),
    );
    assert_eq!(
        sandbox.run("replay run --verify --assets same").status,
        Some(0)
    );

    let mut older = entries(&sandbox.path("run"));
    let Entry::Header(header) = &mut older[1] else {
        panic!("the header follows the pack")
    };
    header.build = "0.0.1 (abc)".into();
    let recorder = Recorder::create(&sandbox.path("older")).unwrap();
    recorder.append(older);
    recorder.finish().unwrap();
    sandbox
        .run("replay older --verify")
        .assert_failed_saying(&["another build, 0.0.1 (abc)"]);
}

#[test]
fn a_recording_holds_a_level_of_its_own_and_content_that_was_laid_over() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mod/enemies/bosun.toml",
        content()
            .files
            .read("enemies/watchman.toml")
            .unwrap()
            .text(),
    );
    let level = content()
        .files
        .read("levels/slipway.toml")
        .unwrap()
        .text()
        .to_owned();
    sandbox.write("mine.toml", &level);
    sandbox.write(
        "mod/levels/slipway.toml",
        level.replace("\"watchman\"", "\"bosun\""),
    );
    sandbox.run("simulate --level mine.toml --seconds 2 --record own");
    sandbox.run("simulate --level slipway --assets mod --seconds 2 --record modded");
    fs::remove_file(sandbox.path("mine.toml")).unwrap();
    assert_eq!(sandbox.run("replay own --verify").status, Some(0));
    assert_eq!(sandbox.run("replay modded --verify").status, Some(0));
}

/// The ticks of the story at which something is in the air, an attack is under way, or a scene is.
fn busy_ticks() -> [Vec<Tick>; 3] {
    let (mut history, mut found) = (History::default(), [const { Vec::new() }; 3]);
    let is_thrown = |it: &Object| {
        it.thing.as_ref().is_some_and(|it| match it.holder {
            Holder::Loose { velocity_m_s, .. } => velocity_m_s.length() > 2.0,
            other => matches!(other, Holder::Flying { .. }),
        })
    };
    let is_attacking = |it: &Object| it.attack.as_ref().is_some_and(|it| it.blow.is_some());
    let is_acting = |it: &Object| {
        it.cutscene_state.is_some_and(|it| it.is_playing())
            && it.scene.as_ref().is_some_and(|it| it.look_at.is_some())
    };
    for entry in story().reader.entries().unwrap() {
        if let Entry::Record(record) = entry {
            history.append(record);
            for (ticks, holds) in found.iter_mut().zip([
                &is_thrown as &dyn Fn(&Object) -> bool,
                &is_attacking,
                &is_acting,
            ]) {
                ticks.extend(
                    history
                        .objects()
                        .values()
                        .any(|it| holds(it))
                        .then(|| history.tick()),
                );
            }
        }
    }
    found
}

#[test]
fn taking_over_at_100_ticks_mid_throw_attack_and_scene_leaves_the_same_state_and_a_game_that_the_bot_wins()
 {
    let (recorded, mut rng) = (story(), fastrand::Rng::with_seed(7));
    let anywhere = (0..recorded.reader.last.0).map(Tick).collect();
    let kinds = busy_ticks().into_iter().chain([anywhere]);
    let ticks: Vec<Tick> = kinds
        .flat_map(|ticks| {
            (0..25)
                .map(|_| ticks[rng.usize(..ticks.len())])
                .collect::<Vec<_>>()
        })
        .collect();
    let take_over = |(index, &tick): (usize, &Tick)| {
        let mut session = recorded.take_over(tick, None).unwrap();
        assert_eq!(
            session.history().state_hash(),
            recorded.reader.seek(tick).unwrap().history.state_hash(),
            "{tick:?}"
        );
        let (level, mut bot) = (
            session.history().level().to_owned(),
            Bot::new(BotKind::Win, 0).in_manner(Manner::WalksOn),
        );
        // Playing on is slow, so only some do. The next level starts afresh.
        let is_done = |history: &History| {
            index % 9 != 0 || history.game().phase == Phase::Win || history.level() != level
        };
        while !is_done(session.history()) {
            assert!(
                session.game().phase != Phase::Lose
                    && session.history().tick() < tick.after(1500.0),
                "from {tick:?} in {level}, it ends in {} at {} with {:?}",
                session.history().level(),
                session.history().player().feet.position,
                session.game()
            );
            session.tick(bot.input(&session)).unwrap();
        }
    };
    std::thread::scope(|scope| {
        for half in 0..2 {
            let ticks = &ticks;
            scope.spawn(move || {
                ticks
                    .iter()
                    .enumerate()
                    .skip(half)
                    .step_by(2)
                    .for_each(take_over)
            });
        }
    });
}

#[test]
fn a_take_over_goes_on_in_a_new_file_that_verifies_and_the_original_is_untouched() {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level landing --bot wander --seconds 25 --record first");
    let original = fs::read(sandbox.path("first")).unwrap();
    for tick in [0, 900, 1234] {
        let ran = sandbox.run(&format!(
            "simulate --from first --tick {tick} --seconds 12 --record second"
        ));
        assert_eq!(ran.lines()[0]["ticks"], tick + 1080);
        sandbox.run("simulate --from second --bot wander --seconds 3 --record third");
        assert!(
            matches!(verify(&sandbox.path("third"), &content()).unwrap(), Verdict::Same { last, .. } if last.0 == tick + 1350)
        );
        assert_eq!(
            Audit::of(&sandbox.path("third"))
                .unwrap()
                .violations()
                .count(),
            0
        );
        let shared = |name| {
            sandbox
                .history(name)
                .into_iter()
                .filter(|it| it["tick"].as_u64() <= Some(tick.into()))
                .collect::<Vec<_>>()
        };
        assert_eq!(shared("first"), shared("third"));
    }
    sandbox
        .run("simulate --from first --record first")
        .assert_failed_saying(&["that is the original"]);
    sandbox
        .run("simulate --from first --tick 9999")
        .assert_failed_saying(&["its last is 2250"]);
    assert_eq!(fs::read(sandbox.path("first")).unwrap(), original);
}

#[test]
fn a_tester_can_start_at_every_checkpoint() {
    let stages = chapters();
    let checkpoints = stages.iter().flat_map(|stage| {
        let triggers = stage.level.triggers.iter();
        let found = triggers.filter(|it| it.part.effect == TriggerEffect::Checkpoint);
        found.map(|it| (&stage.level.name, it.id.to_string()))
    });
    let (levels, names): (Vec<_>, Vec<_>) = checkpoints.unzip();
    let sandbox = Sandbox::new();
    for (level, name) in levels.iter().zip(&names) {
        let ran = sandbox.run(&format!(
            "simulate --level {level} --checkpoint {} --bot idle --seconds 1 --record run",
            name.to_uppercase()
        ));
        assert_eq!(ran.status, Some(0), "{ran:?}");
        let history = sandbox.history("run");
        let last = |kind: &str| history.iter().rfind(|it| it["kind"] == kind).unwrap();
        let (reached, handover) = (last("checkpoint"), last("handover"));
        assert_eq!(reached["name"], **name);
        assert_eq!(handover["tick"], reached["tick"].as_u64().unwrap() + 1);
    }
    sandbox
        .run("simulate --checkpoint nowhere")
        .assert_failed_saying(&[&names.join(", ")]);
}

#[test]
fn every_attack_of_the_story_has_its_telegraph_first_and_an_end_that_names_it() {
    let mut attacks: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for entry in story().reader.entries().unwrap() {
        let Entry::Record(record) = entry else {
            continue;
        };
        for event in record.events().map(|it| serde_json::json!(it.event)) {
            if let (Some(attack), Some(kind)) = (event["attack"].as_str(), event["kind"].as_str()) {
                attacks.entry(attack.into()).or_default().push(kind.into());
            }
        }
    }
    let ends = ["damage", "miss", "parry", "flinch", "cancel", "launch"];
    for (attack, kinds) in &attacks {
        assert!(
            kinds[0] == "telegraph" && kinds.iter().any(|it| ends.contains(&it.as_str())),
            "{attack}: {kinds:?}"
        );
    }
    assert!(attacks.values().flatten().any(|it| it == "cancel"));
}
