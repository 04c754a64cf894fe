//! The parts of a frame's telemetry that only the runtime knows.

use bevy::prelude::*;
use bevy::render::{Render, RenderApp};
use bevy_mod_openxr::resources::{OxrFrameState, OxrInstance, OxrViews};
use bevy_mod_xr::session::{XrFirst, XrRenderSystems, XrSessionCreated};

use super::eyes::FramePoses;
use super::frame::FrameCall;
use super::half_rate::HalfRate;
use super::lifecycle::{RateChanged, is_running};
use super::locate;
use crate::telemetry::{EndWork, OpenRow, PendingFrame, open_row};
use crate::view::{Frozen, Judder};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Refreshes>()
        .add_observer(forget_period)
        .add_systems(XrSessionCreated, |mut commands: Commands| {
            commands.trigger(RateChanged)
        })
        .add_systems(
            XrFirst,
            count_missed.after(FrameCall::Wait).run_if(is_running),
        );
}

/// Opens and closes each frame's row at the calls that `frames.csv` is defined by.
pub fn telemetry_plugin(app: &mut App) {
    let opening = open_row.after(FrameCall::Wait).before(count_missed);
    app.add_systems(XrFirst, opening.run_if(is_running));
    let noting = note_eyes
        .after(FrameCall::LocateEyes)
        .in_set(XrRenderSystems::PreRender);
    app.sub_app_mut(RenderApp)
        .configure_sets(
            Render,
            EndWork.after(FrameCall::Release).before(FrameCall::End),
        )
        .add_systems(Render, noting.run_if(is_running));
}

/// The display's refreshes, as far as the predicted display times show them.
#[derive(Resource, Default)]
struct Refreshes {
    last_display_ns: Option<i64>,
    /// The shortest period seen. A runtime may hand a slow app a multiple of the true one.
    period_ns: Option<i64>,
    half_rate: HalfRate,
}

impl Refreshes {
    /// How many went by unserved before the one at `display_ns`.
    fn missed_before(&mut self, display_ns: i64, period_ns: i64) -> Option<u32> {
        // A runtime that has no event for a change of rate gives a period that is no multiple of the last.
        let is_multiple = |&known_ns: &i64| {
            let ratio = period_ns.max(known_ns) as f64 / period_ns.min(known_ns).max(1) as f64;
            period_ns <= 0 || (ratio - ratio.round()).abs() < 0.08
        };
        self.period_ns = self
            .period_ns
            .filter(is_multiple)
            .into_iter()
            .chain([period_ns])
            .filter(|&ns| ns > 0)
            .min();
        let gap_ns = display_ns - self.last_display_ns.replace(display_ns)?;
        let refreshes = (gap_ns as f64 / self.period_ns? as f64).round() as u32;
        Some(refreshes.saturating_sub(1))
    }
}

fn count_missed(
    frame: Res<OxrFrameState>,
    mut refreshes: ResMut<Refreshes>,
    mut judder: ResMut<Judder>,
    frozen: Option<Res<Frozen>>,
) {
    let (display, period) = (frame.predicted_display_time, frame.predicted_display_period);
    let unserved = refreshes.missed_before(display.as_nanos(), period.as_nanos());
    // A trial may drop every frame on purpose, and those must count as missed.
    judder.note(match frozen {
        Some(_) => unserved,
        None => unserved.map(|unserved| refreshes.half_rate.note(unserved)),
    });
    judder.set_pace(
        refreshes.period_ns.map(|ns| ns as f32 / 1e6),
        refreshes.half_rate.is_on,
    );
}

fn forget_period(_: On<RateChanged>, mut refreshes: ResMut<Refreshes>) {
    *refreshes = default();
}

/// The eyes are located once more just before drawing, and that is the pose that the player sees.
fn note_eyes(
    views: Res<OxrViews>,
    frame: Res<OxrFrameState>,
    (instance, posed): (Res<OxrInstance>, Res<FramePoses>),
    mut row: ResMut<OpenRow>,
) {
    let Some(PendingFrame { row, .. }) = &mut row.0 else {
        return;
    };
    let [left, right] = &views[..] else {
        row.head = None;
        return;
    };
    let [left, right] = [left.pose, right.pose].map(locate::pose);

    row.head = Some(posed.world_from_tracked * left.lerp(right, 0.5));
    let age = now(&instance).map(|now| frame.predicted_display_time - now);
    row.pose_age_ms = age.map(|age| age.as_nanos() as f32 / 1e6);
}

/// The runtime's clock, if it has the extension for that. Without it, `Instance::now` panics.
fn now(instance: &OxrInstance) -> Option<openxr::Time> {
    #[cfg(windows)]
    instance.exts().khr_win32_convert_performance_counter_time?;
    #[cfg(not(windows))]
    instance.exts().khr_convert_timespec_time?;
    instance.now().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misses_are_counted_in_true_refreshes_when_the_runtime_doubles_the_period() {
        let mut refreshes = Refreshes::default();
        let frames = [(1000, 100), (1101, 100), (1399, 200), (1600, 200)];
        let missed = frames.map(|(display, period)| refreshes.missed_before(display, period));
        assert_eq!(missed, [None, Some(0), Some(2), Some(1)]);
    }

    #[test]
    fn a_display_that_goes_from_144_to_90_hz_misses_nothing() {
        let mut refreshes = Refreshes::default();
        let frames = [(0, 694), (694, 694), (1805, 1111), (2916, 1111)];
        let missed = frames.map(|(display, period)| refreshes.missed_before(display, period));
        assert_eq!(missed, [None, Some(0), Some(0), Some(0)]);
    }
}
