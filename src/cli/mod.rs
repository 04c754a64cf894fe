//! The command line. `docs/commands.md` is its manual.

mod bake;
mod doctor;
mod history;
mod launch;
mod play;
mod report;
mod score;
mod simulate;
mod tree;
mod tune;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use bevy::log::error;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::content::{Content, Files};
use crate::history::parts::Phase;
use crate::input::bot::BotKind;
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::settings::{Change, Settings};
use crate::telemetry::log;

/// A first-person VR game on a lighthouse rock. With no command, it plays.
#[derive(Parser)]
#[command(name = "skerry", version = crate::BUILD)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    play: play::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Play in a headset if one answers, and otherwise on the desktop
    Play(play::Options),
    /// Run the rules with no window, GPU or audio, as fast as they go
    Simulate(RunOptions),
    /// Check the loader, runtime, headset, controllers, GPU and audio
    Doctor,
    /// Print a recording's events as JSON Lines
    History {
        /// A file written by --record
        file: PathBuf,
    },
    /// Run a comfort or latency trial with one participant
    Tune(tune::Options),
    /// Write one HTML page on the telemetry of one or more runs
    Report(report::Options),
    /// Score sickness questionnaires (SSQ and VRSQ)
    Score {
        /// A CSV file with the columns participant and q1 to q16
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Trace a level's light, and keep it for every later run
    Bake(bake::Options),
    /// Work with behaviour trees
    #[command(subcommand)]
    Tree(tree::Command),
}

#[derive(Args)]
struct Folders {
    /// Keep settings and logs here instead of in the platform's own folder
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Lay this folder's files over the embedded content
    #[arg(long, global = true, value_name = "DIR")]
    assets: Option<PathBuf>,
}

impl Folders {
    fn data(&self) -> anyhow::Result<PathBuf> {
        let own =
            || directories::ProjectDirs::from("", "", "Skerry").map(|d| d.data_local_dir().into());
        self.data_dir
            .clone()
            .or_else(own)
            .context("there is no home folder; give --data-dir")
    }

    fn overrides(&self) -> anyhow::Result<PathBuf> {
        Ok(self.data()?.join("overrides"))
    }

    fn content(&self) -> anyhow::Result<Arc<Content>> {
        let overrides = Some(self.overrides()?).filter(|folder| folder.is_dir());
        let mut overlays = overrides.iter().chain(&self.assets);
        let files = overlays.try_fold(Files::default(), |files, folder| files.overlaid(folder))?;
        Ok(Arc::new(Content::load(files)?))
    }
}

/// What `play` and `simulate` share.
#[derive(Args, Default, PartialEq)]
struct RunOptions {
    /// Start there at once, and end when that level ends
    #[arg(long, value_name = "NAME|FILE")]
    level: Option<String>,
    /// The rules' random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this long: wall time for play, and game time for simulate
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Let a bot play
    #[arg(long, ignore_case = true)]
    bot: Option<BotKind>,
    /// Change a setting for this run, such as preset=moderate or handedness=left
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    /// Write a recording there
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl RunOptions {
    /// The defaults, then what was saved, then what was asked for on the command line.
    fn settings(&self, content: &Content, saved: &[Change]) -> anyhow::Result<Settings> {
        let mut settings = Settings::default();
        let mut asked = self.set.clone();
        asked.sort_by_key(|change| !change.is_preset());
        for change in [Change::of("preset", "gentle")]
            .iter()
            .chain(saved)
            .chain(&asked)
        {
            settings
                .apply(change, &content.presets)
                .map_err(anyhow::Error::msg)?;
        }
        Ok(settings)
    }

    /// A run that starts in the first of `stages`, at once if a level was named and else behind the menu.
    fn opening(
        &self,
        content: &Content,
        stages: &[String],
        route: &[String],
        saved: &[Change],
    ) -> anyhow::Result<Opening> {
        let stages = stages
            .iter()
            .map(|it| Stage::load(it, content).map(Arc::new));
        Ok(Opening {
            stages: stages.collect::<Result<_, _>>()?,
            route: route.to_vec(),
            phase: self.level.as_ref().map_or(Phase::Menu, |_| Phase::Play),
            seed: self.seed,
            settings: self.settings(content, saved)?,
        })
    }

    /// The named level alone, or else the story's, after `home`.
    fn route(&self, content: &Content, home: Option<&String>) -> Vec<String> {
        let game = &content.tuning.game;
        let story = home
            .into_iter()
            .chain([&game.first_level])
            .chain(&game.later_levels);
        match &self.level {
            Some(level) => vec![level.clone()],
            None => story.map(|name| name.to_lowercase()).collect(),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|n| Duration::try_from_secs_f64(n).ok());
    seconds.ok_or("give a number of seconds, zero or more")
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Cli {
        command,
        folders,
        play,
    } = Cli::parse();
    if command.is_some() && play != play::Options::default() {
        let advice = "a command's options go after the command";
        Cli::command()
            .error(clap::error::ErrorKind::ArgumentConflict, advice)
            .exit();
    }
    match command.unwrap_or(Command::Play(play)) {
        Command::Play(options) => logged(&folders, "play", || play::run(options, &folders)),
        Command::Simulate(options) => {
            logged(&folders, "simulate", || simulate::run(&options, &folders))
        }
        Command::Tune(options) => logged(&folders, "tune", || tune::run(options, &folders)),
        Command::Report(options) => exit_status(report::run(&options, &folders), complain),
        Command::Score { files } => exit_status(score::run(&files), complain),
        Command::Bake(options) => exit_status(bake::run(&options, &folders), complain),
        Command::Tree(command) => exit_status(tree::run(command), complain),
        Command::Doctor => exit_status(doctor::run(&folders), complain),
        Command::History { file } => exit_status(history::run(&file), complain),
    }
}

/// Runs a command with a log, which also gets its failure.
fn logged(folders: &Folders, name: &str, command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    match folders.data() {
        Ok(data) => {
            let _log = log::start(&data.join("logs"), name);
            exit_status(command(), |message| error!("{message}"))
        }
        Err(error) => exit_status(Err(error), complain),
    }
}

fn exit_status(result: anyhow::Result<()>, report: impl FnOnce(String)) -> ExitCode {
    let is_pipe_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        // The reader, such as `head`, has had all that it wants.
        Err(error) if !error.downcast_ref().is_some_and(is_pipe_closed) => {
            report(format!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn complain(message: String) {
    writeln!(io::stderr(), "error: {message}").ok();
}
