//! The driver for a headset, on OpenXR. `bevy_mod_openxr` wraps the runtime's objects and images for Bevy.
//! Its start-up cannot wait for a headset, and its frame loop panics when a call fails, so those are Skerry's own.
//!
//! Start with `runtime.rs` and `session.rs` for start-up, `frame.rs` for the frame loop, and `tracking.rs` for input.

mod actions;
mod audio;
mod coasting;
mod display;
mod eye_size;
mod eyes;
mod floor;
mod force_grip;
mod frame;
mod half_rate;
mod hand_tracking;
mod layer;
mod lifecycle;
mod locate;
mod mirror;
mod presence;
mod reading;
mod run_setup;
mod runtime;
mod session;
mod spaces;
mod swapchains;
pub mod timing;
mod tracking;
mod vulkan;

use bevy::prelude::*;
use bevy_mod_xr::camera::XrCameraPlugin;
use bevy_mod_xr::session::XrSessionPlugin;

pub use runtime::{Runtime, RuntimeBinding, loader, optional_extensions};

/// Plays in the headset, on an app that has had [`keep_a_session`].
pub fn plugin(app: &mut App) {
    app.add_plugins((
        (spaces::plugin, tracking::plugin, hand_tracking::plugin),
        audio::plugin,
        eyes::plugin,
        display::plugin,
        timing::plugin,
        run_setup::plugin,
    ));
    if app.is_plugin_added::<bevy::winit::WinitPlugin>() {
        app.add_plugins(mirror::plugin);
    }
}

/// Keeps a session running with its actions bound, and no more.
pub fn keep_a_session(app: &mut App, binding: RuntimeBinding) {
    binding.install(app);
    app.add_plugins((XrSessionPlugin { auto_handle: false }, XrCameraPlugin))
        .add_plugins((
            lifecycle::plugin,
            session::plugin,
            swapchains::plugin,
            frame::plugin,
        ))
        .add_plugins((actions::plugin, floor::plugin))
        .add_observer(eyes::spawn_eyes);
}
