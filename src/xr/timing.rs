//! The parts of a frame's telemetry that only the runtime knows.

use bevy::prelude::*;
use bevy::render::{Render, RenderApp};
use bevy_mod_openxr::resources::{OxrFrameState, OxrInstance, OxrViews};
use bevy_mod_xr::session::{XrFirst, XrRenderSystems};

use super::frame::FrameCall;
use super::lifecycle::is_running;
use super::locate;
use crate::telemetry::{CloseRow, OpenRow, open_row};
use crate::view::Judder;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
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
            CloseRow.after(FrameCall::Release).before(FrameCall::End),
        )
        .add_systems(Render, noting.run_if(is_running));
}

/// The display's refreshes, as far as the predicted display times show them.
#[derive(Default)]
struct Refreshes {
    last_display_ns: Option<i64>,
    /// The shortest period seen. A runtime may hand a slow app a multiple of the true one.
    period_ns: Option<i64>,
}

impl Refreshes {
    /// How many went by unserved before the one at `display_ns`.
    fn missed_before(&mut self, display_ns: i64, period_ns: i64) -> Option<u32> {
        self.period_ns = self
            .period_ns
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
    mut refreshes: Local<Refreshes>,
    mut judder: ResMut<Judder>,
) {
    let (display, period) = (frame.predicted_display_time, frame.predicted_display_period);
    judder.note(refreshes.missed_before(display.as_nanos(), period.as_nanos()));
}

/// The eyes are located once more just before drawing, and that is the pose that the player sees.
fn note_eyes(
    views: Res<OxrViews>,
    frame: Res<OxrFrameState>,
    instance: Res<OxrInstance>,
    mut row: ResMut<OpenRow>,
) {
    let Some(row) = &mut row.0 else {
        return;
    };
    let [left, right] = &views[..] else {
        row.head = None;
        return;
    };
    let [left, right] = [left.pose, right.pose].map(locate::pose);

    row.head = Some(row.rig.pose() * left.lerp(right, 0.5));
    let age = instance.now().map(|now| frame.predicted_display_time - now);
    row.pose_age_ms = age.ok().map(|age| age.as_nanos() as f32 / 1e6);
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
}
