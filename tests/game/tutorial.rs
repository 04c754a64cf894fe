//! The tutorial's recording, and what counts as having done each step.

use skerry::history::History;
use skerry::session::tutorial::{GhostClip, StepWatcher, TutorialStep, record};
use skerry::state::settings::Settings;

use crate::harness::content;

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
                step => vec![step],
            };
            assert_eq!(done_in(&clip), wanted, "{changes:?}");
        }
    }
}
