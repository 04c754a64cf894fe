//! Tells the log and `run.json` what the runtime and the headset are, so that one run says it all.

use bevy::prelude::*;

use super::display::SAME_RATE_HZ;
use super::runtime::Runtime;
use crate::base::Side;
use crate::content::Library;
use crate::frame::FramePhase;
use crate::input::ActiveControllers;
use crate::telemetry::RunSetup;
use crate::view::Judder;

pub(super) fn plugin(app: &mut App) {
    let changing = (
        note_controllers.run_if(resource_changed::<ActiveControllers>),
        note_rate,
    );
    app.add_systems(Startup, note_runtime)
        .add_systems(Update, changing.in_set(FramePhase::Conduct));
}

fn note_runtime(runtime: Res<Runtime>, mut setup: ResMut<RunSetup>) {
    setup.missing_extensions = runtime.missing_extensions();
    info!("runtime: {}", setup.runtime.insert(runtime.name.clone()));
    info!(
        "extensions that are missing: {:?}",
        setup.missing_extensions
    );
}

/// One that goes to sleep is not forgotten.
fn note_controllers(
    controllers: Res<ActiveControllers>,
    library: Res<Library>,
    mut setup: ResMut<RunSetup>,
) {
    for (side, noted) in Side::BOTH.into_iter().zip(&mut setup.controllers) {
        if let Some(profile) = controllers.profiles(&library)[side] {
            *noted = Some(profile.name.clone());
        }
    }
}

fn note_rate(judder: Res<Judder>, mut setup: ResMut<RunSetup>) {
    let rate_hz = judder
        .period_ms
        .filter(|_| !judder.is_half_rate)
        .map(|period_ms| 1000.0 / period_ms);
    if let Some(rate_hz) = rate_hz
        && setup
            .display_hz
            .is_none_or(|noted_hz| (noted_hz - rate_hz).abs() > SAME_RATE_HZ)
    {
        info!(
            "display: {:.0} Hz",
            setup.display_hz.insert(rate_hz.round())
        );
    }
}
