//! The top layer. It reads the command line, and puts the engine, a driver, the session and the view together.
//!
//! Start with `cli/mod.rs` for the commands, and `GameApp::install` for the plugins of a running game.

pub mod cli;
mod display;
mod ending;
pub mod engine;
mod export;
pub mod offscreen;

mod saving;

use bevy::prelude::*;

pub use ending::{Ending, SCREENSHOT_KIND};

use crate::content::Library;
use crate::content::settings_file::SettingsFile;
use crate::frame::{FlatScreen, LivePlugin, Mode, phases};
use crate::view::{AudioChoice, MenuScreen, ShowControls};
use crate::{desktop, telemetry, tools};

use crate::{view, xr};

/// Everything that one run is made of.
pub(crate) struct GameApp {
    pub mode: Mode,
    pub session: LivePlugin,
    pub library: Library,
    pub ending: Ending,
    pub show_controls: bool,
    /// Whether to ask about posture, height, hand and preset.
    pub needs_set_up: bool,
    pub settings_file: SettingsFile,
    pub overrides: std::path::PathBuf,
    pub audio_device: Option<String>,
    pub telemetry: telemetry::WriterChannels,
}

impl GameApp {
    /// Adds the game to an app from [`engine`].
    pub fn install(self, app: &mut App) {
        engine::share_profiler(app, self.session.profiler());
        app.insert_resource(self.mode)
            .insert_resource(saving::Saver::start(
                self.settings_file,
                self.overrides,
                self.library.clone(),
            ))
            .insert_resource(MenuScreen::first(self.needs_set_up))
            .insert_resource(self.library)
            .insert_resource(self.ending)
            .insert_resource(AudioChoice {
                asked: self.audio_device,
                headset: None,
            })
            .insert_resource(ShowControls(self.show_controls))
            .add_plugins((
                phases::plugin,
                self.session,
                view::plugin,
                ending::plugin,
                saving::plugin,
                tools::trial::plugin,
            ));
        if app.is_plugin_added::<bevy::winit::WinitPlugin>() {
            app.add_plugins(tools::plugin);
        }
        if matches!(self.mode, Mode::Desktop | Mode::Gunner) {
            app.init_resource::<FlatScreen>();
        }
        match self.mode {
            Mode::Headset => app.add_plugins(xr::plugin),
            Mode::Desktop => app.add_plugins(desktop::plugin),
            Mode::Gunner => {
                app.add_plugins((view::spectator::joined::plugin, desktop::gunner::plugin))
            }
            Mode::Editor => app.add_plugins(tools::editor::plugin),
            Mode::Offscreen => app.add_plugins(offscreen::plugin),
        };
        telemetry::install(app, self.telemetry);
        if self.mode == Mode::Headset {
            app.add_plugins(xr::timing::telemetry_plugin);
        }
    }
}
