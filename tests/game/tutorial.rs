//! The tutorial's recording, and what counts as having done each step.

use skerry::history::History;
use skerry::session::tutorial::{Clip, Step, Watcher, record};
use skerry::state::settings::Settings;

use crate::harness::content;

fn done_in(clip: &Clip) -> Vec<Step> {
    let does = |&step: &Step| {
        let (mut history, mut watcher) = (History::default(), Watcher::default());
        clip.records.iter().any(|record| {
            history.append(record.clone());
            watcher.sees(step, record, &history, &content())
        })
    };
    Step::ALL.into_iter().filter(does).collect()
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
                Step::Pull | Step::Parry | Step::Shutter => vec![Step::Grab, clip.step],
                Step::Reload => vec![Step::Fire, Step::Reload],
                step => vec![step],
            };
            assert_eq!(done_in(&clip), wanted, "{changes:?}");
        }
    }
}
