//! Tells the log and `run.json` what the runtime and the headset are, so that one run says it all.

use bevy::prelude::*;
use bevy_mod_openxr::exts::OxrEnabledExtensions;
use bevy_mod_openxr::resources::{OxrCurrentSessionConfig, OxrInstance, OxrSystemId};
use bevy_mod_xr::session::XrSessionCreated;

use super::display::SAME_RATE_HZ;
use super::{probe, wanted_extensions};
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
    app.add_systems(XrSessionCreated, note_session)
        .add_systems(Update, changing.in_set(FramePhase::Conduct));
}

fn note_session(
    (instance, system, extensions): (
        Res<OxrInstance>,
        Res<OxrSystemId>,
        Res<OxrEnabledExtensions>,
    ),
    config: If<Res<OxrCurrentSessionConfig>>,
    mut setup: ResMut<RunSetup>,
) -> Result {
    let size = config.resolution;
    setup.runtime = Some(probe::name_of(&instance)?);
    setup.headset = Some(instance.system_properties(**system)?.system_name);
    setup.eye_size = Some(size.into());
    setup.colour_format = Some(format!("{:?}", config.format));
    setup.missing_extensions = extensions.unavailable_exts(&wanted_extensions());
    info!("eyes: {} × {}, {:?}", size.x, size.y, config.format);
    info!(
        "extensions that are missing: {:?}",
        setup.missing_extensions
    );
    Ok(())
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
