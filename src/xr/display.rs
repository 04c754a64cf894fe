//! What some runtimes offer of the display: the mask of its optics, and a choice of refresh rate.

use bevy::prelude::*;
use bevy_mod_openxr::exts::OxrEnabledExtensions;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::camera::XrCamera;
use openxr::{ViewConfigurationType, VisibilityMaskTypeKHR};

use super::lifecycle::{MaskChanged, is_running};
use crate::frame::{FramePhase, Notice};
use crate::state::settings::{RefreshRate, Settings};
use crate::view::{CameraSettings, LodMesh};

/// A runtime may give 90 Hz as 89.91.
pub(super) const SAME_RATE_HZ: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(fit_masks).add_systems(
        Update,
        ask_for_rate.run_if(is_running).in_set(FramePhase::Sample),
    );
}

fn fit_masks(
    _: On<MaskChanged>,
    mut eyes: Query<(&XrCamera, &mut CameraSettings)>,
    (session, extensions): (Res<OxrSession>, Res<OxrEnabledExtensions>),
    mut meshes: ResMut<Assets<LodMesh>>,
) -> Result {
    for (eye, mut camera_settings) in eyes.iter_mut().filter(|_| extensions.khr_visibility_mask) {
        let hidden = VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH;
        let mask = session.get_visibility_mask_khr(
            ViewConfigurationType::PRIMARY_STEREO,
            eye.0,
            hidden,
        )?;
        info!(
            "visibility mask: {} triangles for eye {}",
            mask.indices.len() / 3,
            eye.0
        );
        let corners = mask
            .vertices
            .iter()
            .map(|at| (Vec3::new(at.x, at.y, 0.0), Vec2::ZERO));
        let is_empty = mask.indices.is_empty() || mask.vertices.is_empty();
        camera_settings.mask =
            (!is_empty).then(|| meshes.add(LodMesh::of_corners(corners, mask.indices)));
    }
    Ok(())
}

fn ask_for_rate(
    settings: Single<&Settings>,
    (session, extensions): (Res<OxrSession>, Res<OxrEnabledExtensions>),
    mut asked: Local<Option<RefreshRate>>,
    mut commands: Commands,
) -> Result {
    let wanted = settings.refresh_rate;
    asked.take_if(|_| session.is_added());
    if asked.replace(wanted).unwrap_or(RefreshRate::Runtime) == wanted {
        return Ok(());
    }
    let offered = match extensions.fb_display_refresh_rate {
        true => session.enumerate_display_refresh_rates()?,
        false => Vec::new(),
    };
    match choose(wanted, &offered) {
        Some(rate_hz) => {
            info!("refresh rate: asked for {rate_hz} Hz, of {offered:?}");
            session.request_display_refresh_rate(rate_hz)?;
        }
        None if wanted == RefreshRate::Runtime => {}
        None => {
            warn!(
                "refresh rate: the runtime offers {offered:?}, and not {} Hz",
                wanted as u8
            );
            commands.trigger(Notice::of("notice-no-refresh-rate"));
        }
    }
    Ok(())
}

fn choose(wanted: RefreshRate, offered_hz: &[f32]) -> Option<f32> {
    let no_preference = offered_hz.first().map(|_| 0.0);
    let mut rates_hz = offered_hz.iter().copied().chain(no_preference);
    rates_hz.find(|rate_hz| (rate_hz - f32::from(wanted as u8)).abs() < SAME_RATE_HZ)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_rate_on_offer_is_asked_for_and_by_the_runtimes_own_figure() {
        use RefreshRate::*;
        let chosen = [Hz90, Hz144, Runtime].map(|wanted| choose(wanted, &[72.0, 89.91]));
        assert_eq!(chosen, [Some(89.91), None, Some(0.0)]);
        assert_eq!(choose(Runtime, &[]), None);
    }
}
