//! The window gives up its own frames, and its sharpness, before the headset has to.

use bevy::prelude::*;

use crate::content::Library;
use crate::content::budgets::Governing;
use crate::frame::FramePhase;
use crate::frame::timings::RecentFrames;
use crate::tools::Resting;
use crate::view::{Judder, Overload, Quality};

/// How many of the headset's frames each picture lasts, and the share of its width that is drawn.
const STEPS: [(u32, f32); 7] = [
    (1, 1.0),
    (2, 1.0),
    (3, 0.75),
    (4, 0.6),
    (6, 0.5),
    (15, 0.5),
    (60, 0.5),
];
/// However slow the headset is, the window is not left to look as if it had hung.
const LONGEST_REST_S: f32 = 0.7;
/// So many overloaded frames, close together, cost a step. The governor waits for more.
const SUSTAINED_FRAMES: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<WindowPace>()
        .add_systems(Update, pace.in_set(FramePhase::Conduct));
}

#[derive(Resource, Default)]
pub(super) struct WindowPace {
    step: usize,
    /// How long there has been time to spare.
    easy_s: f32,
    /// The frames and the seconds since the last picture.
    rested: (u32, f32),
    overload: Overload,
}

impl WindowPace {
    pub fn scale(&self) -> f32 {
        STEPS[self.step].1
    }

    /// Takes in a frame that took this share of the period. It gives way at a lighter load than the governor.
    fn note(&mut self, load: f32, period_s: f32, rules: &Governing) {
        let is_overloaded = load > rules.up_below.midpoint(rules.down_past);
        // One late frame, as Wi-Fi gives now and then, says nothing either way.
        if !is_overloaded {
            self.easy_s = if load < rules.up_below {
                self.easy_s + period_s
            } else {
                0.0
            };
        }
        if self.overload.reaches(SUSTAINED_FRAMES, is_overloaded) {
            (self.step, self.easy_s) = ((self.step + 1).min(STEPS.len() - 1), 0.0);
        } else if self.easy_s >= rules.patience_s {
            (self.step, self.easy_s) = (self.step.saturating_sub(1), 0.0);
        }
    }

    /// Whether a frame that took this long is one with a picture.
    fn is_due(&mut self, frame_s: f32) -> bool {
        let (frames, seconds) = (self.rested.0 + 1, self.rested.1 + frame_s);
        let is_due = frames >= STEPS[self.step].0 || seconds >= LONGEST_REST_S;
        self.rested = if is_due { (0, 0.0) } else { (frames, seconds) };
        is_due
    }
}

fn pace(
    (recent, library, time): (Res<RecentFrames>, Res<Library>, Res<Time<Real>>),
    (quality, judder): (Res<Quality>, Res<Judder>),
    (mut pace, mut seen): (ResMut<WindowPace>, Local<u64>),
    mut commands: Commands,
) {
    // The CPU's times come some frames late, by way of the telemetry.
    let unseen = recent.rows.iter().rev().take_while(|row| row.frame > *seen);
    let cpu_loads = unseen.map(|row| row.spent.work_ms() / row.budget_period_ms());

    let load = cpu_loads
        .chain(quality.load)
        .fold(f32::from(judder.has_missed()), f32::max);
    *seen = recent.rows.back().map_or(0, |row| row.frame);
    pace.note(
        load,
        judder.period_ms.unwrap_or(0.0) / 1000.0,
        &library.budgets.governor,
    );
    match pace.is_due(time.delta_secs()) {
        true => commands.remove_resource::<Resting>(),
        false => commands.insert_resource(Resting),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn a_miss_every_two_seconds_neither_slows_the_window_nor_keeps_it_from_recovering() {
        let rules = Content::load(Files::default()).unwrap().budgets.governor;
        for step in [0, STEPS.len() - 1] {
            let mut pace = WindowPace { step, ..default() };
            for frame in 0..90 * 30 {
                pace.note(if frame % 180 == 0 { 1.0 } else { 0.4 }, 0.011, &rules);
                assert!(pace.step <= step);
            }
            assert_eq!(pace.step, 0);
        }
    }

    #[test]
    fn the_window_slows_while_the_headset_still_has_time_and_recovers_when_it_has_more() {
        let rules = Content::load(Files::default()).unwrap().budgets.governor;
        let mut pace = WindowPace::default();
        let mut pictures_after = |frames: u16, load: f32| {
            (0..frames).for_each(|_| pace.note(load, 0.011, &rules));
            (0..180).filter(|_| pace.is_due(0.011)).count()
        };
        assert_eq!(pictures_after(3, rules.down_past - 0.02), 90);
        assert_eq!(pictures_after(20, rules.down_past - 0.02), 3);
        assert_eq!(pictures_after(2000, rules.up_below + 0.02), 3);
        assert_eq!(pictures_after(2000, 0.4), 180);
    }
}
