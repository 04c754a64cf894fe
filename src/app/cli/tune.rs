//! `skerry tune`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::log::info;
use clap::{Args, value_parser};

use super::Folders;
use super::launch::{DisplayOptions, Launch};
use crate::content::Content;
use crate::frame::{LivePlugin, Mode};
use crate::rules::stage::Stage;
use crate::session::{Crew, Session};
use crate::state::settings::Change;
use crate::tools::trial::dry_run::DryRun;
use crate::tools::trial::{Admission, Procedure, Protocol, SittingKeeper, Trial, check_writable};

#[derive(Args)]
pub(super) struct TuneOptions {
    /// locomotion, vignette, latency, or a file of your own
    protocol: String,
    /// A name or a code. By default, P and the first free number. If their sitting was cut off, it is resumed
    #[arg(long, value_name = "NAME")]
    participant: Option<String>,
    /// Keep the study there, instead of in the data folder's `trials`
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// Bring a participant back for their session with this number
    #[arg(long, value_name = "N", requires = "participant", value_parser = value_parser!(u16).range(1..))]
    session: Option<u16>,
    /// Go on with the latest sitting that was cut off
    #[arg(long)]
    resume: bool,
    /// Give this participant the order of conditions of one who dropped out
    #[arg(long, value_name = "NAME", conflicts_with_all = ["session", "resume"])]
    replaces: Option<String>,
    /// Take so many simulated participants through it, with no window
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=2000),
        conflicts_with_all = ["participant", "resume", "replaces", "DisplayOptions"])]
    dry_run: Option<u16>,
    /// Change one of the participant's own settings, such as posture=seated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    #[command(flatten)]
    screen: DisplayOptions,
}

/// What one participant keeps goes into `settings.toml`, and must not become part of the next one's conditions, so
/// these stand in for it. A condition that walks does only that, unless it says otherwise.
fn starting_settings() -> Vec<Change> {
    vec![Change::of("smooth_teleport", "off")]
}

pub(super) fn run(options: TuneOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let protocol = Protocol::load(&options.protocol, &content)?;
    let stage = Arc::new(Stage::load(&protocol.level, &content)?);
    let settings = content.settings_after(&starting_settings(), &options.set)?;
    match options.dry_run {
        Some(count) => pilot(
            DryRun::new(protocol, content, stage, settings),
            count,
            options.study.as_deref(),
        ),
        None => sit(options, protocol, stage, content, folders),
    }
}

/// With no study, it keeps nothing.
fn pilot(mut dry_run: DryRun, count: u16, study: Option<&Path>) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    dry_run.take(count.into(), study.unwrap_or(scratch.path()))?;
    Ok(write!(io::stdout(), "{dry_run}")?)
}

fn sit(
    options: TuneOptions,
    mut protocol: Protocol,
    stage: Arc<Stage>,
    content: Arc<Content>,
    folders: &Folders,
) -> anyhow::Result<()> {
    let admission = Admission {
        study: options
            .study
            .unwrap_or(folders.data()?.join("trials").join(&protocol.name)),
        participant: options.participant,
        session: options.session.map(usize::from),
        must_resume: options.resume,
        replaces: options.replaces,
    };
    let enrolment = admission.enrol(&protocol)?;
    check_writable(&admission.study)?;
    let resuming = enrolment
        .resumes
        .as_ref()
        .map(|it| format!(", resuming sitting {it}"));
    info!(
        "trial: `{}`, session {}{}",
        protocol.title,
        enrolment.session,
        resuming.unwrap_or_default()
    );

    let mut launch = Launch::with_content(content.clone(), options.screen, folders)?;
    (launch.saved, launch.telemetry) = (starting_settings(), None);
    let app = launch.open()?;
    // On the desktop, the window is the participant's.
    launch.screen.panel |= launch.mode == Mode::Headset;
    let mut settings = content.settings_after(&launch.saved, &options.set)?;
    // The sitting records the language that was read, and not just that it was the system's.
    protocol.language = content.languages.chosen(settings.language).clone();
    settings.language = protocol
        .language
        .tag
        .clone()
        .try_into()
        .map_err(anyhow::Error::msg)?;
    let keeper = SittingKeeper::new(admission, content.clone(), stage);
    let session = Session::start(content, keeper.opening(settings), None)?;
    let trial = Trial::new(
        Procedure::new(protocol, &enrolment),
        Some(keeper.clone()),
        settings,
    );
    let live = LivePlugin::new(session, None, Default::default(), Crew::default());
    let played = launch.run(app, live, |app| trial.install(app));
    match keeper.finish()? {
        Some(folder) => writeln!(io::stdout(), "{}", folder.display())?,
        None => info!("nobody agreed to take part, so nothing is kept"),
    }
    played
}
