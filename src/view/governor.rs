//! Dynamic resolution and detail. It lowers them when the GPU is short of time, and raises them when it has time to spare.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::{CameraSettings, Judder, Overload, SecondaryCamera};
use crate::content::Library;
use crate::content::budgets::{Governing, Grade};
use crate::frame::{FlatScreen, FramePhase};
use crate::state::settings::{Foveation, QualityChoice, Settings};

/// A step up that lasts this long has held.
const HELD_S: f32 = 20.0;
/// A whole level or more, so that a step which never holds is all but never tried.
const LONGEST_PATIENCE_S: f32 = 600.0;
/// So many overloaded frames, close together, cost a level.
const SUSTAINED_FRAMES: f32 = 5.0;
/// With less of the period than this, the GPU is not why a refresh was missed.
const LEAST_TO_BLAME: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Quality>()
        .init_resource::<GpuTime>()
        .add_systems(Update, govern.in_set(FramePhase::Follow));
}

/// While this exists, neither quality nor the vignette adapts, so that a trial's conditions stay as set.
#[derive(Resource)]
pub struct Frozen;

/// The latest frame that the GPU has timed: its quality level, and its milliseconds.
#[derive(Resource, Clone, Default)]
pub struct GpuTime(pub Arc<Mutex<Option<(usize, f32)>>>);

#[derive(Resource)]
pub struct Quality {
    /// 0 is the best.
    pub level: usize,
    pub grade: Grade,
    /// The share of the period that the GPU took, if it has timed a frame since the last.
    pub load: Option<f32>,
}

impl FromWorld for Quality {
    fn from_world(world: &mut World) -> Self {
        let grade = world.resource::<Library>().budgets.governor.grades[0];
        Self {
            level: 0,
            grade,
            load: None,
        }
    }
}

#[derive(Default)]
struct Governor {
    level: usize,
    /// How long there has been time to spare.
    easy_s: f32,
    /// Since the latest step up, until it has held.
    since_up_s: Option<f32>,
    failed_steps: i32,
    overload: Overload,
    /// Whether a refresh has been missed since the last frame that was noted.
    has_missed: bool,
}

impl Governor {
    /// Takes in a frame that was drawn at the present level, and took this share of the period.
    fn note(&mut self, load: f32, period_s: f32, rules: &Governing) {
        self.since_up_s = self.since_up_s.map(|since_s| since_s + period_s);
        if self
            .since_up_s
            .take_if(|since_s| *since_s > HELD_S)
            .is_some()
        {
            self.failed_steps = 0;
        }
        self.easy_s = if load < rules.up_below {
            self.easy_s + period_s
        } else {
            0.0
        };
        let patience_s =
            (rules.patience_s * ops::powf(2.0, self.failed_steps as f32)).min(LONGEST_PATIENCE_S);
        // A frame can be late with the GPU well within the period, because the CPU's work comes first.
        let is_late = std::mem::take(&mut self.has_missed) && load > LEAST_TO_BLAME;
        let is_sustained = self
            .overload
            .reaches(SUSTAINED_FRAMES, is_late || load > rules.down_past);
        if is_sustained {
            self.easy_s = 0.0;
        }
        if is_sustained && self.level + 1 < rules.grades.len() {
            self.level += 1;
            self.failed_steps += i32::from(self.since_up_s.take().is_some());
        } else if self.level > 0 && self.easy_s >= patience_s {
            // At worst, the cost goes with the pixels.
            let growth = rules.grades[self.level - 1].pixels() / rules.grades[self.level].pixels();
            if load * growth < rules.down_past {
                self.level -= 1;
                (self.easy_s, self.since_up_s) = (0.0, Some(0.0));
            }
        }
    }
}

/// Desktop mode has no period to keep to, so there it stays at its best.
fn govern(
    mut eyes: Query<&mut CameraSettings, Without<SecondaryCamera>>,
    (settings, frozen): (Single<&Settings>, Option<Res<Frozen>>),
    (gpu, judder, library): (Res<GpuTime>, Res<Judder>, Res<Library>),
    screen: Option<Res<FlatScreen>>,
    mut governor: Local<Governor>,
    mut quality: ResMut<Quality>,
) {
    let (rules, timed) = (
        &library.budgets.governor,
        gpu.0.lock().ok().and_then(|mut it| it.take()),
    );
    quality.load = timed
        .zip(judder.period_ms)
        .map(|((_, gpu_ms), period_ms)| gpu_ms / period_ms);
    governor.has_missed |= judder.has_missed();
    if frozen.is_some() || settings.quality == QualityChoice::Full {
        *governor = default();
    } else if let Some(((level, gpu_ms), period_ms)) = timed.zip(judder.period_ms)
        && level == governor.level
    {
        governor.note(gpu_ms / period_ms, period_ms / 1000.0, rules);
    }
    (quality.level, quality.grade) = (governor.level, rules.grades[governor.level]);
    let foveation = match settings.foveation {
        // The whole of a monitor can be looked at.
        _ if screen.is_some() => None,
        Foveation::Automatic => quality.grade.foveation,
        chosen => Some(chosen),
    };
    for mut eye in &mut eyes {
        (eye.scale, eye.fovea) = (quality.grade.scale, foveation.and_then(Foveation::fovea));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::content::{Content, Files};

    static RULES: LazyLock<Governing> =
        LazyLock::new(|| Content::load(Files::default()).unwrap().budgets.governor);

    /// The level after each frame of so many seconds at 90 Hz.
    fn run(governor: &mut Governor, seconds: usize, load_at: impl Fn(usize) -> f32) -> Vec<usize> {
        let frame = |_| {
            governor.note(load_at(governor.level), 1.0 / 90.0, &RULES);
            governor.level
        };
        (0..seconds * 90).map(frame).collect()
    }

    fn changes(levels: &[usize]) -> usize {
        levels.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    #[test]
    fn quality_falls_within_a_few_slow_frames_rests_in_between_and_climbs_a_level_at_a_time() {
        let mut governor = Governor::default();
        let fall = run(&mut governor, 1, |_| 0.91);
        assert_eq!([3, 4, 9, 24, 89].map(|frame| fall[frame]), [0, 1, 2, 5, 5]);
        assert_eq!(changes(&run(&mut governor, 60, |_| 0.71)), 0);
        let climb = run(&mut governor, 20, |_| 0.3);
        assert_eq!([2, 4, 7, 16].map(|second| climb[second * 90]), [5, 4, 3, 0]);
    }

    #[test]
    fn steady_misses_cost_a_level_if_the_gpu_has_a_part_in_them_and_a_spike_or_a_rare_miss_does_not()
     {
        let level_after = |load: f32, spike: f32, every: usize| {
            let mut governor = Governor::default();
            for frame in 0..900 {
                governor.has_missed = frame % every == 0;
                governor.note(
                    if governor.has_missed { spike } else { load },
                    1.0 / 90.0,
                    &RULES,
                );
            }
            governor.level
        };
        // 5 ms on the CPU, and then 8 ms on the GPU.
        assert!(level_after(0.72, 0.72, 2) > 0);
        assert_eq!(level_after(0.72, 3.0, 270), 0);
        assert_eq!(level_after(0.2, 0.2, 2), 0);
    }

    #[test]
    fn a_step_up_that_never_holds_is_tried_ever_more_seldom() {
        let levels = run(
            &mut default(),
            1200,
            |level| if level == 0 { 1.2 } else { 0.4 },
        );
        assert!(changes(&levels[600 * 90..]) <= 2 && changes(&levels) > 2);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::base::math::seeded() })]

        #[test]
        fn under_any_steady_load_it_comes_to_rest(fixed in 0.0..0.8f32, by_pixel in 0.0..3f32, first in 0..6usize) {
            let mut governor = Governor { level: first, ..default() };
            let levels = run(&mut governor, 90, |level| fixed + by_pixel * RULES.grades[level].pixels());
            prop_assert_eq!(changes(&levels[30 * 90..]), 0);
        }
    }
}
