//! The whole story, played by the bot.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::math::Vec3;
use skerry::base::math::Tick;
use skerry::history::{Cursor, Record};
use skerry::input::{Command, Input};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind, Manner};
use skerry::state::parts::{Cutscene, CutsceneKind, CutsceneState, Phase};
use skerry::state::{Event, HandAction, ObjectId};

use crate::harness::{content, shipped};

const STORY: [&str; 5] = ["boathouse", "landing", "works", "wreck", "lantern"];
const LONGEST_RUN: Tick = Tick(90 * 60 * 40);

fn start(stages: Vec<Arc<Stage>>, settings: &str) -> Session {
    let route = stages.iter().map(|it| it.level.name.clone()).collect();
    let first = Opening::of(stages[0].clone(), 0);
    let mut opening = Opening {
        stages,
        route,
        ..first
    };
    for change in settings.split_whitespace() {
        (opening
            .settings
            .apply(&change.parse().unwrap(), &content().presets))
        .unwrap();
    }
    Session::start(content(), opening, None).unwrap()
}

/// Plays to the end, and gives every event. `meddle` sees each input before the rules do.
fn play(
    settings: &str,
    manner: Manner,
    mut meddle: impl FnMut(&Session, &mut Input),
) -> Vec<Event> {
    let mut session = start(STORY.map(shipped).into(), settings);
    let mut bot = Bot::new(BotKind::Win, 0).in_manner(manner);
    let (mut cursor, mut events) = (Cursor::default(), Vec::new());
    while session.game().phase != Phase::Win {
        assert!(
            session.game().phase != Phase::Lose && session.history().tick() < LONGEST_RUN,
            "with `{settings}`, in {}: {:?} at {:?}",
            session.stage().level.name,
            session.game(),
            session.history().objects()[ObjectId::PLAYER].place,
        );
        let mut input = bot.input(&session);
        meddle(&session, &mut input);
        session.tick(input).unwrap();
        for record in session.history().read(&mut cursor) {
            if let Record::Frame(frame) = &**record {
                events.extend(frame.context.iter().cloned());
            }
        }
    }
    events
}

fn is_won(settings: &str) {
    play(settings, Manner::WalksOn, |_, _| {});
}

#[test]
fn it_is_won_by_teleport_alone_on_hard() {
    is_won("locomotion=teleport difficulty=hard");
}

#[test]
fn it_is_won_seated_with_one_controller() {
    is_won("controllers=one posture=seated");
}

/// The flags that were raised, each of which must have been raised once, and the objectives that were met.
fn story_state(events: &[Event]) -> (BTreeSet<&str>, Vec<&str>) {
    let (mut flags, mut objectives) = (BTreeSet::new(), Vec::new());
    for event in events {
        match event {
            Event::Signal { flag, .. } => assert!(flags.insert(flag.as_str())),
            Event::Objective { text } => objectives.push(text.as_str()),
            _ => {}
        }
    }
    (flags, objectives)
}

#[test]
fn watching_skipping_and_wrecking_every_scene_come_to_the_same_story() {
    let watched = play("", Manner::Watches, |_, _| {});
    let skipped = play("", Manner::WalksOn, |_, input| {
        input.commands.push(Command::Skip)
    });
    let wrecked = play("", Manner::Wrecks, |_, _| {});
    assert_eq!(story_state(&watched), story_state(&skipped));
    assert_eq!(story_state(&watched), story_state(&wrecked));

    let count =
        |events: &[Event], is_it: fn(&Event) -> bool| events.iter().filter(|it| is_it(it)).count();
    assert!(
        count(&skipped, |it| matches!(
            it,
            Event::TimelineEnd {
                was_skipped: false,
                ..
            }
        )) < 10
    );
    let is_fetch = |it: &Event| {
        matches!(
            it,
            Event::Handle {
                deed: HandAction::Pull,
                ..
            }
        )
    };
    assert!(count(&wrecked, is_fetch) >= count(&watched, is_fetch) + 3);

    let content = content();
    let signals = content.timelines.values().flat_map(|it| &it.signal);
    assert_eq!(
        story_state(&watched).0,
        signals.map(|it| it.flag.as_str()).collect()
    );
    let begun = watched.iter().filter_map(|it| match it {
        Event::TimelineStart { name } => Some(name),
        _ => None,
    });
    let begun: BTreeSet<&ObjectId> = begun.collect();
    for stage in STORY.map(shipped) {
        let unseen = stage
            .level
            .scenes
            .iter()
            .map(|(id, _)| id)
            .filter(|id| !begun.contains(id));
        assert_eq!(
            Vec::from_iter(unseen),
            [] as [&ObjectId; 0],
            "in {}",
            stage.level.name
        );
    }
    let met = watched.iter().filter_map(|it| match it {
        Event::Telegraph { archetype, .. } => Some(archetype),
        _ => None,
    });
    assert_eq!(
        BTreeSet::from_iter(met),
        (content.archetypes.keys().filter(|it| *it != "sparrer")).collect()
    );
}

/// Each level is played twice over with the same input: with all its scenes playing from the start,
/// and with none. Its enemies and its tide are left out, because scenes wake the one and turn the other.
#[test]
fn no_scene_changes_how_a_walking_player_moves() {
    for name in STORY {
        let [mut showing, mut silent] = [true, false].map(|has_scenes| {
            let mut stage = Stage::load(name, &content()).unwrap();
            let level = &mut stage.level;
            (
                level.enemies,
                level.encounters,
                level.objectives,
                level.tide,
            ) = Default::default();
            level.scenes.retain(|_| has_scenes);
            for (_, scene) in &mut level.scenes {
                (scene.when, scene.look_at) = Default::default();
                scene.kind = CutsceneKind::Once;
            }
            level
                .fixtures
                .iter_mut()
                .for_each(|it| it.part.needs.clear());
            start(vec![stage.into()], "locomotion=smooth")
        });
        let has_more = |session: &Session| {
            let mut objects = session.history().objects().values();
            objects.any(|it| {
                let loops = |scene: &Cutscene| session.content().timelines[&scene.timeline].loops;
                !it.scene.as_ref().is_none_or(loops)
                    && !matches!(it.cutscene_state, Some(CutsceneState::Ended { .. }))
            })
        };
        let (mut bot, mut walked_m) = (Bot::new(BotKind::Wander, 1), 0.0);
        let player = |session: &Session| session.history().objects()[ObjectId::PLAYER].clone();
        while has_more(&showing) && showing.game().phase != Phase::Lose {
            let (input, before) = (bot.input(&silent), player(&silent));
            showing.tick(input.clone()).unwrap();
            silent.tick(input).unwrap();
            assert_eq!(player(&showing), player(&silent));
            walked_m += before
                .place
                .unwrap()
                .position
                .distance(player(&silent).place.unwrap().position);
        }
        assert!(
            !has_more(&showing) && walked_m > 5.0,
            "{name}: {walked_m} m"
        );
    }
}

#[test]
fn it_is_won_on_foot_with_headroom_all_along_the_way() {
    play(
        "locomotion=smooth difficulty=story",
        Manner::WalksOn,
        |session, _| {
            let feet = session.history().objects()[ObjectId::PLAYER]
                .place
                .unwrap()
                .position;
            let [knee, top] = [0.5, 2.09].map(|up_m| feet + Vec3::Y * up_m);
            assert!(
                session.judge().physics.is_clear(knee, top),
                "{feet} in {}",
                session.stage().level.name
            );
        },
    );
}

#[test]
fn rushing_standing_to_shoot_and_holding_the_hook_still_each_lose_a_chapter() {
    for (kind, chapter) in [
        (BotKind::Rush, "landing"),
        (BotKind::Guard, "landing"),
        (BotKind::Stand, "wreck"),
        (BotKind::Stand, "lantern"),
    ] {
        let (mut session, mut bot) = (start(vec![shipped(chapter)], ""), Bot::new(kind, 0));
        while !session.game().phase.is_over() && session.history().tick().seconds() < 600.0 {
            session.tick(bot.input(&session)).unwrap();
        }
        assert_eq!(session.game().phase, Phase::Lose, "{kind:?} in {chapter}");
    }
}
