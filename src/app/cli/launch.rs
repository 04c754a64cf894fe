//! What every command that shows the game shares: a headset or a window, sound and telemetry.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use clap::Args;
use tempfile::TempDir;

use super::{Folders, waiting};
use crate::app::{Ending, GameApp, SCREENSHOT_KIND, display, engine};
use crate::base::user_file;
use crate::content::Content;
use crate::content::language::{Phrase, phrase};
use crate::content::settings_file::SettingsFile;
use crate::frame::{LivePlugin, Mode, StartFaults};
use crate::state::settings::{Change, SettingsTab};
use crate::telemetry::folder::Destination;
use crate::telemetry::{RunInfo, TelemetryWriter};
use crate::tools::ToolPanels;
use crate::view;
use crate::xr::{self, Runtime};

#[derive(Args, Default, PartialEq)]
pub(super) struct DisplayOptions {
    /// Insist on a headset
    #[arg(long)]
    vr: bool,
    /// Play on the desktop, even if there is a headset
    #[arg(long, conflicts_with_all = ["vr", "no_window"])]
    pub desktop: bool,
    /// Play in a headset with no mirror window
    #[arg(long)]
    no_window: bool,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Open the operator's panel in the window, as F2 does
    #[arg(long, conflicts_with = "no_window")]
    pub panel: bool,
    /// Open the history browser in the window, as F3 does
    #[arg(long, conflicts_with = "no_window")]
    browser: bool,
    /// Open the debug views in the window, as F5 does
    #[arg(long, conflicts_with = "no_window")]
    debug: bool,
    /// Send sound to the device with this id. A wrong one lists them
    #[arg(long, value_name = "ID")]
    audio_device: Option<String>,
    /// Spread each frame's systems over threads, which may help where cores are many
    #[arg(long)]
    parallel: bool,
}

impl DisplayOptions {
    pub fn on_the_desktop() -> Self {
        Self {
            desktop: true,
            ..default()
        }
    }

    pub fn of_a_gunner(screenshot: Option<PathBuf>) -> Self {
        Self {
            screenshot,
            ..default()
        }
    }
}

pub(super) struct Launch {
    pub screen: DisplayOptions,
    began: Instant,
    pub content: Arc<Content>,
    pub settings_file: SettingsFile,
    data: PathBuf,
    overrides: PathBuf,
    /// What the player has changed. Once it is [`open`](Self::open), desktop mode's defaults are among them.
    pub saved: Vec<Change>,
    pub mode: Mode,
    pub ending: Ending,
    pub show_controls: bool,
    pub needs_set_up: bool,
    /// A trial has none until its participant agrees.
    pub telemetry: Option<Destination>,
    pub about: RunInfo,
    /// What it has had to start without.
    faults: Vec<Phrase>,
    /// Takes the telemetry of a window that nobody plays in, which would push real runs off the shelf.
    scratch: Option<TempDir>,
}

impl Launch {
    /// It does without an installed mod or a setting that is at fault, and the menu says so.
    pub fn new(screen: DisplayOptions, folders: &Folders) -> anyhow::Result<Self> {
        let began = Instant::now();
        let (content, left_out) = folders.playable_content()?;
        let mut launch = Self {
            began,
            ..Self::with_content(content, screen, folders)?
        };
        let mods = left_out
            .iter()
            .map(|name| phrase!("notice-mod-left-out", name = Phrase::verbatim(name)));
        launch.faults.extend(mods);
        for problem in launch.content.files.misplaced() {
            warn!("{problem}");
            let name = Path::new(problem.origin.file_name())
                .file_name()
                .unwrap_or_default();
            launch.faults.push(phrase!(
                "notice-mod-misplaced",
                name = Phrase::verbatim(name.display())
            ));
        }
        Ok(launch)
    }

    pub fn with_content(
        content: Arc<Content>,
        mut screen: DisplayOptions,
        folders: &Folders,
    ) -> anyhow::Result<Self> {
        screen
            .audio_device
            .as_deref()
            .map_or(Ok(()), view::check_device)?;
        if let Some(path) = &screen.screenshot {
            user_file::check(path, SCREENSHOT_KIND)?;
        }
        let settings_file = SettingsFile::in_folder(&folders.data()?);
        let (saved, fault) = settings_file.salvage();
        let fault = fault.map(|fault| {
            error!("{fault}\nthe game starts without that, and the file is left as it is");
            let line = fault.problems().first().and_then(|it| it.origin.line());
            line.map_or("notice-settings-unread".into(), |line| {
                phrase!("notice-settings-fault", line = line)
            })
        });
        Ok(Self {
            faults: Vec::from_iter(fault),
            ending: Ending {
                after: None,
                with_the_level: false,
                screenshot: screen.screenshot.take(),
            },
            screen,
            began: Instant::now(),
            saved,
            settings_file,
            data: folders.data()?,
            overrides: folders.overrides()?,
            mode: Mode::Desktop,
            show_controls: false,
            needs_set_up: false,
            telemetry: Some(Destination::shelf(folders.data()?.join("telemetry"))),
            about: RunInfo::new(&content),
            scratch: None,
            content,
        })
    }

    /// Finds a headset or a window, and starts the engine on it.
    pub fn open(&mut self) -> anyhow::Result<App> {
        let app;
        (self.mode, app) = start_engine(&self.screen, &self.data)?;
        if self.mode == Mode::Desktop {
            let after_preset = self
                .saved
                .iter()
                .take_while(|change| change.is_preset())
                .count();
            self.saved
                .splice(after_preset..after_preset, Change::for_a_monitor());
        }
        Ok(app)
    }

    /// Whether a player in a headset has yet to answer the first start's questions. Having changed a
    /// setting on a monitor is no answer.
    pub fn lacks_set_up(&self) -> bool {
        let is_an_answer = |change: &Change| {
            SettingsTab::ON_A_MONITOR
                .iter()
                .flat_map(|tab| tab.entries(true))
                .all(|it| it.key != change.key)
        };
        let is_monitors_own = !self.saved.is_empty() && !self.saved.iter().any(is_an_answer);
        self.mode == Mode::Headset && (!self.settings_file.exists() || is_monitors_own)
    }

    /// Starts the engine on a window, for a gunner or the editors.
    pub fn open_window(&mut self, mode: Mode) -> anyhow::Result<App> {
        self.mode = mode;
        self.telemetry = Some(Destination::Asked(
            self.scratch.insert(TempDir::new()?).path().into(),
        ));
        Ok(engine::on_desktop(true)?)
    }

    /// Runs the game to its end, with whatever `add` adds to it.
    pub fn run(
        self,
        mut app: App,
        session: LivePlugin,
        add: impl FnOnce(&mut App),
    ) -> anyhow::Result<()> {
        let (writer, telemetry) = TelemetryWriter::start(self.telemetry, self.about, self.began)?;
        app.insert_resource(ToolPanels {
            shows_operator: self.screen.panel,
            shows_browser: self.screen.browser,
            shows_debug: self.screen.debug,
            ..default()
        });
        let game = GameApp {
            mode: self.mode,
            library: session.library(),
            session,
            ending: self.ending,
            show_controls: self.show_controls,
            needs_set_up: self.needs_set_up,
            settings_file: self.settings_file,
            overrides: self.overrides,
            audio_device: self.screen.audio_device,
            telemetry,
        };
        game.install(&mut app);
        app.insert_resource(StartFaults(self.faults));
        add(&mut app);
        engine::run(app, self.screen.parallel).and(writer.finish())
    }
}

fn start_engine(screen: &DisplayOptions, data: &Path) -> anyhow::Result<(Mode, App)> {
    if !screen.desktop {
        let insists = screen.vr || screen.no_window;
        let runtime = xr::loader().and_then(Runtime::connect);
        let has_window = !screen.no_window
            && display::find()
                .inspect_err(|fault| warn!("no window: {}", fault.what))
                .is_ok();
        match &runtime {
            Ok(runtime) if !runtime.expects_a_headset() => {}
            Ok(runtime) if has_window && !insists => waiting::in_a_window(runtime, data)?,
            Ok(runtime) => waiting::for_a_while(runtime),
            Err(_) => {}
        }
        match runtime.and_then(|runtime| engine::in_headset(runtime, has_window)) {
            Ok(app) => return Ok((Mode::Headset, app)),
            Err(fault) if insists => return Err(fault.into()),
            Err(fault) => warn!("playing on the desktop, because {fault}"),
        }
    }
    info!("runtime: none, on the desktop");
    Ok((Mode::Desktop, engine::on_desktop(true)?))
}
