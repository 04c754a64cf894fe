//! The tutorial's recording, and what counts as having done each step.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::math::Pose;
use skerry::history::History;
use skerry::session::tutorial::{GhostClip, StepWatcher, TutorialStep, record};
use skerry::state::parts::{Awareness, Holster};
use skerry::state::settings::Settings;

use crate::harness::{Scene, content, shipped};

fn done_in(clip: &GhostClip) -> Vec<TutorialStep> {
    let does = |&step: &TutorialStep| {
        let (mut history, mut watcher) = (History::default(), StepWatcher::default());
        clip.records.iter().any(|record| {
            history.append(record.clone());
            watcher.sees(step, record, &history, &content())
        })
    };
    TutorialStep::ALL.into_iter().filter(does).collect()
}

#[test]
fn the_ghost_really_does_each_step_with_either_hand_and_any_way_of_moving_and_no_other_passes_for_it()
 {
    for changes in [
        ["preset=gentle", "handedness=right"],
        ["preset=moderate", "turn=off"],
        ["preset=intense", "handedness=left"],
    ] {
        let mut settings = Settings::default();
        changes.iter().for_each(|it| {
            settings
                .apply(&it.parse().unwrap(), &content().presets)
                .unwrap()
        });
        for clip in record(&content(), settings).unwrap() {
            // These begin by taking something, or by firing.
            let wanted = match clip.step {
                TutorialStep::Pull | TutorialStep::Parry | TutorialStep::Shutter => {
                    vec![TutorialStep::Grab, clip.step]
                }
                TutorialStep::Reload => vec![TutorialStep::Fire, TutorialStep::Reload],
                // Only leaving the level ends it.
                TutorialStep::Leave => vec![TutorialStep::Move],
                step => vec![step],
            };
            assert_eq!(done_in(&clip), wanted, "{changes:?}");
        }
    }
}

#[test]
fn each_target_can_be_seen_from_the_boathouses_start_and_the_way_out_from_its_door() {
    let scene = Scene::on(shipped("boathouse"), 0);
    let (head, physics) = (scene.head().position, scene.session.judge().physics);
    let targets = Vec::from_iter(
        TutorialStep::ALL
            .iter()
            .filter_map(|it| it.target(&scene.session)),
    );
    let [indoors @ .., door, jetty] = &targets[..] else {
        panic!("{targets:?}");
    };
    assert_eq!(indoors.len(), 4);
    for at in indoors.iter().chain([door]) {
        assert!(physics.is_clear(head, at.move_towards(head, 0.15)), "{at}");
    }
    assert!(physics.is_clear(door.move_towards(*jetty, 0.3), *jetty));
}

#[test]
fn the_sparrer_sleeps_until_the_hook_is_drawn_and_its_blows_do_no_harm_and_can_be_parried() {
    let mut scene = Scene::on(shipped("boathouse"), 0).with("locomotion=smooth");
    scene.walk_to([0.0, 31.6]);
    scene.wait(3.0);
    assert_eq!(scene.awareness("lesson-parry"), Awareness::Calm);
    scene.grab(Side::Left, scene.holster(Holster::MainShoulder));
    scene.reach(Side::Left, scene.feet() + Vec3::Y * 0.7);
    scene.wait_for("swing");
    scene.wait(0.5);
    scene.wait_for("swing");
    let (head, way) = (
        scene.head().position,
        (scene.at("lesson-parry") - scene.feet()).normalize(),
    );
    let across = way.cross(Vec3::Y);
    scene.hold_at(
        Side::Left,
        Pose::facing(head + way * 0.35 - across * 0.4, across),
    );
    scene.wait(0.3);
    assert_eq!((scene.count("parry"), scene.health("player")), (1, 100));
}
