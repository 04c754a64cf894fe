//! `skerry tune`.

use std::io::{self, Write};
use std::path::PathBuf;

use bevy::log::info;
use clap::Args;

use super::launch::{DisplayOptions, Launch};
use super::{Folders, RunOptions};
use crate::frame::LivePlugin;
use crate::session::{Crew, Session};
use crate::state::parts::Phase;
use crate::state::settings::Change;
use crate::telemetry::folder::Destination;
use crate::tools::trial::{Protocol, Sitting, Trial};

#[derive(Args)]
pub(super) struct TuneOptions {
    /// locomotion, vignette, latency, or a file of your own
    protocol: String,
    /// A name or a code. By default, P and their number
    #[arg(long, value_name = "NAME")]
    participant: Option<String>,
    /// Keep the study there, instead of in the data folder's `trials`
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// Change one of the participant's own settings, such as posture=seated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    #[command(flatten)]
    screen: DisplayOptions,
}

pub(super) fn run(options: TuneOptions, folders: &Folders) -> anyhow::Result<()> {
    let mut launch = Launch::with_content(folders.content()?, options.screen, folders)?;
    let content = launch.content.clone();
    let protocol = Protocol::load(&options.protocol, &content)?;
    let course = [content.tuning.game.practice_level.clone()];
    let run = RunOptions {
        set: options.set,
        ..Default::default()
    };
    // What one participant keeps goes into `settings.toml`, and must not become part of the next one's conditions.
    // A condition that walks does only that, unless it says otherwise.
    launch.saved = vec![Change::of("smooth_teleport", "off")];
    let mut opening = run.opening(&content, &course, &course, &launch.saved)?;
    let app = launch.open()?;
    (opening.settings, opening.phase) = (run.settings(&content, &launch.saved)?, Phase::Menu);
    let settings = opening.settings;
    let session = Session::start(content, opening, None)?;

    let study = options
        .study
        .unwrap_or(folders.data()?.join("trials").join(&protocol.name));
    let sitting = Sitting::claim(&study)?;
    let participant = options
        .participant
        .unwrap_or_else(|| format!("P{}", sitting.number));
    info!(
        "trial: `{}`, for participant number {}",
        protocol.title, sitting.number
    );
    launch.telemetry = Destination::Asked(sitting.folder.clone());
    launch.about.participant = Some(participant.clone());
    launch.about.protocol = Some(format!("{:016x}", protocol.digest));
    let trial = Trial::new(protocol, participant, &sitting, settings);
    let played = launch.run(
        app,
        LivePlugin::new(session, None, Default::default(), Crew::default()),
        |app| trial.install(app),
    );
    match sitting.finish()? {
        Some(folder) => writeln!(io::stdout(), "{}", folder.display())?,
        None => info!("nobody agreed to take part, so nothing is kept"),
    }
    played
}
