//! The driver for a headset, on OpenXR. `bevy_mod_openxr` makes the device, the session and the swapchain.
//! Its event polling and frame loop panic when a call fails, so those are Skerry's own.
//!
//! Start with `frame.rs` for the frame loop, `lifecycle.rs` for the session, and `tracking.rs` for input.

mod actions;
mod audio;
mod coasting;
mod depth;
mod display;
mod eyes;
mod floor;
mod force_grip;
mod frame;
mod half_rate;
mod layer;
mod lifecycle;
mod locate;
mod mirror;
pub mod probe;
mod reading;
mod run_setup;
pub mod timing;
mod tracking;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_mod_openxr::exts::OxrExtensions;
use bevy_mod_openxr::init::OxrInitPlugin;
use bevy_mod_openxr::resources::{OxrInstance, OxrSessionConfig};
use bevy_mod_openxr::types::AppInfo;
use bevy_mod_xr::camera::XrCameraPlugin;
use bevy_mod_xr::session::XrSessionPlugin;
use wgpu::TextureFormat;

/// Plays in the headset.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        session_plugin,
        tracking::plugin,
        audio::plugin,
        eyes::plugin,
        (depth::plugin, display::plugin),
        timing::plugin,
        run_setup::plugin,
    ));
    if app.is_plugin_added::<bevy::winit::WinitPlugin>() {
        app.add_plugins(mirror::plugin);
    }
}

/// Keeps a session running with its actions bound, and no more.
pub fn session_plugin(app: &mut App) {
    // Of the formats that the runtime supports, the last in this list is used.
    let formats = vec![TextureFormat::Bgra8UnormSrgb, TextureFormat::Rgba8UnormSrgb];
    app.insert_resource(OxrSessionConfig {
        formats: Some(formats),
        ..default()
    })
    .add_plugins((lifecycle::plugin, frame::plugin, actions::plugin))
    .add_plugins((floor::plugin, XrCameraPlugin));
}

/// Has the runtime, and not Bevy, make the GPU device.
pub fn render_to_headset(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let init = OxrInitPlugin {
        app_info: AppInfo {
            name: "Skerry".into(),
            version: default(),
        },
        exts: wanted_extensions(),
        synchronous_pipeline_compilation: true,
        ..default()
    };
    plugins
        .disable::<RenderPlugin>()
        .add_before::<RenderPlugin>(XrSessionPlugin { auto_handle: false })
        .add_before::<RenderPlugin>(init)
}

/// The game plays with any of these missing.
fn wanted_extensions() -> OxrExtensions {
    let mut exts = OxrExtensions::default();
    exts.ext_local_floor = true;
    exts.khr_composition_layer_depth = true;
    exts.khr_visibility_mask = true;
    exts.fb_display_refresh_rate = true;
    exts.ext_user_presence = true;
    exts.ext_hp_mixed_reality_controller = true;
    exts.oculus_audio_device_guid = true;
    exts.bd_controller_interaction = true;
    exts.khr_generic_controller = true;
    // The runtime's clock, by which the age of a pose is measured.
    exts.khr_convert_timespec_time = cfg!(unix);
    #[cfg(windows)]
    {
        exts.khr_win32_convert_performance_counter_time = true;
    }
    exts
}

/// The names of the extensions that the game uses if the runtime has them.
pub fn optional_extensions() -> Vec<String> {
    OxrExtensions::default().unavailable_exts(&wanted_extensions())
}

/// Whether the runtime gave an app from [`render_to_headset`] its GPU device.
pub fn has_started(app: &App) -> bool {
    app.world().contains_resource::<OxrInstance>()
}
