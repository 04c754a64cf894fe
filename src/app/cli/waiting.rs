//! Waits for a headset that the runtime expects, as Virtual Desktop's does until the headset connects.
//!
//! The game's own window cannot open yet, because the runtime has not chosen the GPU, and a process can start
//! winit only once. So the window that says what is happening is a second process.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio, Termination};
use std::time::{Duration, Instant};
use std::{env, thread};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::Folders;
use crate::app::engine;
use crate::content::language::{Languages, Phrase, phrase};
use crate::content::settings_file::SettingsFile;
use crate::state::settings::Settings;
use crate::tools;
use crate::view::ActiveLanguage;
use crate::xr::Runtime;

/// The hidden command that shows the window.
pub(super) const COMMAND: &str = "waiting-window";
/// Its exit status if the player would sooner quit than wait.
const QUIT: u8 = 3;
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// With no window there is nobody to ask, and a script must not hang.
const UNASKED_PATIENCE: Duration = Duration::from_secs(30);

/// The player has closed the window. It ends the command, and is no failure.
#[derive(Debug, thiserror::Error)]
#[error("the player has quit")]
pub(super) struct QuitWhileWaiting;

/// Waits until the headset answers, or it has been too long.
pub(super) fn for_a_while(runtime: &Runtime) {
    info!("waiting up to {UNASKED_PATIENCE:?} for the headset");
    let began = Instant::now();
    while runtime.expects_a_headset() && began.elapsed() < UNASKED_PATIENCE {
        thread::sleep(LOOK_EVERY);
    }
}

/// Waits until the headset answers, or the player chooses to do without it.
pub(super) fn in_a_window(runtime: &Runtime, data: &Path) -> anyhow::Result<()> {
    info!("waiting for the headset");
    let mut window = Command::new(env::current_exe()?)
        .arg("--data-dir")
        .arg(data)
        .args([COMMAND, "--", &runtime.name])
        .stdin(Stdio::piped())
        .spawn()?;
    while runtime.expects_a_headset() && window.try_wait()?.is_none() {
        thread::sleep(LOOK_EVERY);
    }
    // This closes its standard input.
    anyhow::ensure!(window.wait()?.code() != Some(QUIT.into()), QuitWhileWaiting);
    Ok(())
}

/// Shows the window until the player chooses, or standard input is closed.
pub(super) fn show_window(runtime: String, folders: &Folders) -> ExitCode {
    // The game then meets the same fault, and reports it.
    let languages = folders
        .files()
        .ok()
        .and_then(|it| Languages::load(&it).ok());
    let (Ok(mut app), Ok(languages)) = (
        engine::on_desktop(true),
        languages.map_or_else(|| Languages::load(&default()), Ok),
    ) else {
        return ExitCode::FAILURE;
    };
    let saved = folders
        .data()
        .map(|it| SettingsFile::in_folder(&it).salvage().0)
        .unwrap_or_default();
    let settings = Settings::default()
        .after(&saved, &default())
        .unwrap_or_default();
    let input = thread::spawn(|| io::stdin().read_to_end(&mut Vec::new()));
    let close_with_input = move |mut exit: MessageWriter<AppExit>| {
        exit.write_batch(input.is_finished().then_some(AppExit::Success));
    };
    app.world_mut().spawn((Camera2d, Msaa::Off));
    app.insert_resource(bevy::winit::WinitSettings {
        focused_mode: bevy::winit::UpdateMode::reactive_low_power(LOOK_EVERY),
        unfocused_mode: bevy::winit::UpdateMode::reactive_low_power(LOOK_EVERY),
    })
    .insert_resource(ClearColor(Color::BLACK))
    .insert_resource(ActiveLanguage(languages.chosen(settings.language).clone()))
    .insert_resource(AwaitedRuntime(runtime))
    .add_plugins(tools::egui_plugin)
    .add_systems(Update, close_with_input)
    .add_systems(EguiPrimaryContextPass, offer_desktop);
    app.run().report()
}

/// The runtime's name.
#[derive(Resource)]
struct AwaitedRuntime(String);

fn offer_desktop(
    mut contexts: EguiContexts,
    (runtime, keys, language): (
        Res<AwaitedRuntime>,
        Res<ButtonInput<KeyCode>>,
        Res<ActiveLanguage>,
    ),
    mut closes: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let (mut plays, mut quits) = (
        keys.just_pressed(KeyCode::Enter),
        keys.just_pressed(KeyCode::Escape) || closes.read().count() > 0,
    );
    let words = |phrase: Phrase, size_px| egui::RichText::new(language.say(phrase)).size(size_px);
    let page = egui::Window::new("waiting")
        .title_bar(false)
        .resizable(false)
        .default_width(640.0);
    page.anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
        .show(contexts.ctx_mut()?, |ui| {
            (
                ui.spacing_mut().item_spacing.y,
                ui.spacing_mut().button_padding,
            ) = (24.0, egui::vec2(24.0, 12.0));
            ui.vertical_centered(|ui| {
                ui.add_space(24.0);
                ui.label(words("window-waiting".into(), 40.0));
                ui.label(words("window-plug-in".into(), 22.0));
                plays |= ui.button(words("window-desktop".into(), 22.0)).clicked();
                quits |= ui.button(words("window-quit".into(), 22.0)).clicked();
                ui.label(words(
                    phrase!("window-runtime", name = Phrase::verbatim(&runtime.0)),
                    16.0,
                ));
                ui.add_space(8.0);
            });
        });
    exit.write_batch(
        plays
            .then_some(AppExit::Success)
            .or(quits.then(|| AppExit::from_code(QUIT))),
    );
    Ok(())
}
