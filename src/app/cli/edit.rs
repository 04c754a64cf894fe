//! `skerry edit`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::Folders;
use super::launch::{DisplayOptions, Launch};
use crate::content::{Content, Files};
use crate::frame::{LivePlugin, Mode};
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::{Crew, LevelLoader, Session};
use crate::state::settings::Settings;
use crate::tools::editor::Editor;

/// Where emitters are previewed.
const BACKDROP: &str = "range";

#[derive(Args)]
pub(super) struct EditOptions {
    /// A file of trees or of emitters to open, which is saved where it is
    file: Option<PathBuf>,
    /// Close after this long
    #[arg(long, value_name = "N", value_parser = super::seconds)]
    seconds: Option<Duration>,
}

pub(super) fn run(options: EditOptions, folders: &Folders) -> anyhow::Result<()> {
    let editor = Editor::open(
        folders.files()?,
        folders.writable()?,
        options.file.as_deref(),
    )?;
    // The backdrop is the game's own, so that a file at fault can be opened and mended.
    let content = Arc::new(Content::load(Files::default())?);
    let settings = Settings {
        volume: 0.0,
        ..Settings::default()
    };
    let opening = Opening {
        settings,
        ..Opening::of(Stage::load(BACKDROP, &content)?.into(), 0)
    };
    let session = Session::start(content.clone(), opening, None)?;

    let mut launch = Launch::with_content(content, DisplayOptions::default(), folders)?;
    let app = launch.open_window(Mode::Editor)?;
    launch.ending.after = options.seconds;
    launch.run(
        app,
        LivePlugin::new(session, None, LevelLoader::default(), Crew::default()),
        |app| _ = app.insert_resource(editor),
    )
}
