//! `skerry audit`, on honest recordings and on doctored ones.

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::math::{Place, Tick};
use skerry::history::Frame;
use skerry::history::audit::{Audit, FindingKind};
use skerry::rules::Opening;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{MoveCause, Moves, Rig};
use skerry::state::{Cause, Event, ObjectId};

use crate::harness::process::{Ran, Sandbox};
use crate::harness::recorded::{STORY, doctor};
use crate::harness::{content, seeded, shipped};

/// The `idle` bot walks up to the first enemy and is beaten.
fn audit_of_a_beating(change: impl FnMut(&mut Frame)) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write(
        "yard.toml",
        "title = 'Yard'\nstart = { at = [0, 1, 0] }\nshapes = [{ box = [30, 1, 30], paint = 'flags' }]\n\
         enemies = [{ name = 'w', archetype = 'watchman', at = [0, 1, -9], yaw = 180 }]",
    );
    sandbox.run("simulate --level yard.toml --bot idle --seconds 25 --record run");
    doctor(&sandbox.path("run"), &sandbox.path("doctored"), change);
    sandbox.run("audit doctored")
}

#[test]
fn the_bots_story_and_its_beating_keep_both_promises() {
    let story = Audit::of(&STORY.path).unwrap();
    assert!(
        story.moves > 100 && story.violations().count() == 0,
        "{:?}",
        story.findings
    );
    let beating = audit_of_a_beating(|_| {});
    assert_eq!(beating.status, Some(0), "{beating:?}");
    assert!(!beating.stdout.contains("over 0 hits"), "{beating:?}");
}

#[test]
fn a_forced_move_is_found_at_its_tick_whatever_cause_it_claims() {
    use MoveCause::*;
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level range --bot idle --seconds 5 --set locomotion=smooth --set turn=smooth --record run");
    let claims = [
        Walk,
        Dash,
        SmoothTurn,
        Climb,
        Gravity,
        Floor,
        Platform,
        Teleport,
        SnapTurn,
        Crouch,
        Recentre,
        Calibration,
        Arrival,
    ];
    for claim in claims.map(Some).into_iter().chain([None]) {
        for forced in [
            Place::new(Vec3::X * 0.01, 0.0),
            Place::new(Vec3::Y * 0.1, 0.0),
            Place::new(Vec3::ZERO, 0.02),
        ] {
            doctor(&sandbox.path("run"), &sandbox.path("doctored"), |frame| {
                if frame.tick == Tick(200) {
                    let player = frame.changed.entry(ObjectId::player()).or_default();
                    (player.rig, player.moves) =
                        (Some(Rig(forced)), Some(Moves(claim.into_iter().collect())));
                }
            });
            let audit = Audit::of(&sandbox.path("doctored")).unwrap();
            let found: Vec<_> = audit.violations().map(|it| (it.tick, it.kind)).collect();
            assert_eq!(
                found,
                [(Tick(200), FindingKind::ForcedMove)],
                "{claim:?} {forced:?}"
            );
        }
    }
    sandbox
        .run("audit doctored")
        .assert_failed_saying(&["first at tick 200"]);
}

#[test]
fn a_hit_with_no_telegraph_with_a_late_one_or_with_no_event_at_all_fails() {
    let is_telegraph = |event: &mut Event| matches!(event, Event::Telegraph { .. });
    let unannounced =
        audit_of_a_beating(|frame| _ = frame.context.extract_if(.., is_telegraph).count());
    unannounced.assert_failed_saying(&["first at tick", "had no telegraph"]);

    let mut held = Vec::new();
    let late = audit_of_a_beating(|frame| {
        held.extend(frame.context.extract_if(.., is_telegraph));
        if frame
            .context
            .iter()
            .any(|it| matches!(it, Event::Swing { .. }))
        {
            frame.context.splice(..0, held.drain(..));
        }
    });
    late.assert_failed_saying(&["s after the telegraph"]);

    let silent = audit_of_a_beating(|frame| {
        frame.context.retain(|it| {
            !matches!(
                it,
                Event::Damage {
                    cause: Cause::Blow { .. },
                    ..
                }
            )
        })
    });
    silent.assert_failed_saying(&["nothing hit the player"]);
}

#[test]
fn hazards_and_falls_are_listed_apart_and_break_no_promise() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ledge.toml",
        "title = 'Ledge'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
         shapes = [{ box = [1.5, 1, 1.5], at = [0, -1, 0], paint = 'flags' }]\n\
         triggers = [{ name = 'steam', effect = { hurt = 1 }, at = [0, 0, 0], size = [1, 1, 1], prefab = 'flame' }]",
    );
    sandbox.run("simulate --level ledge.toml --bot wander --set locomotion=smooth --seconds 30 --record run");
    let ran = sandbox.run("audit run");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    let (hazards, falls) = ran
        .stdout
        .split_once("Hazards:")
        .unwrap()
        .1
        .split_once("Falls:")
        .unwrap();
    assert!(
        hazards.contains("the hazard `steam`") && falls.contains("into the sea"),
        "{ran:?}"
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn random_play_with_any_settings_is_never_taken_for_a_violation(
        seed: u64,
        level in prop::sample::select(&["range", "landing", "works", "boathouse"][..]),
        preset in prop::sample::select(&["gentle", "moderate", "intense"][..]),
        others in prop::sample::subsequence(
            &["crouch=button", "controllers=one", "handedness=left", "teleport_facing=on", "ramp_seconds=0.6", "posture=seated", "turn=about_face"][..],
            0..5,
        ),
    ) {
        let (sandbox, mut opening) = (Sandbox::new(), Opening::of(shipped(level), seed));
        for change in [&*format!("preset={preset}")].into_iter().chain(others) {
            opening.settings.apply(&change.parse().unwrap(), &content().presets).unwrap();
        }
        let mut session = Session::start(content(), opening, Some(&sandbox.path("run"))).unwrap();
        let mut bot = Bot::new(BotKind::Wander, seed);
        for _ in 0..4000 {
            session.tick(bot.input(&session)).unwrap();
        }
        session.finish().unwrap();
        let audit = Audit::of(&sandbox.path("run")).unwrap();
        prop_assert!(audit.moves > 0 && audit.violations().count() == 0, "{:?}", audit.violations().collect::<Vec<_>>());
    }
}
