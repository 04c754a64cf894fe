//! The command line. `docs/commands.md` is its manual.

mod audit;
mod bake;
mod doctor;
mod history;
mod join;
mod launch;
mod play;
mod replay;
mod report;
mod score;
mod simulate;
mod tree;
mod tune;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use bevy::log::error;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::content::{Content, Files, unknown};
use crate::history::ObjectId;
use crate::history::parts::{Consent, Effect, Phase, TriggerState};
use crate::input;
use crate::input::bot::{Bot, BotKind};
use crate::math::Tick;
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::{Crew, Recorded, Session};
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
    /// Join a hosted game as a harbour gunner
    Join(join::Options),
    /// Check the loader, runtime, headset, controllers, GPU and audio
    Doctor,
    /// Print a recording's events as JSON Lines
    History {
        /// A recording or a save
        file: PathBuf,
    },
    /// Show a recording, or check that its inputs give the same states again
    Replay(replay::Options),
    /// Check that a recording keeps the promises: no forced move of the view, no unannounced hit
    Audit {
        /// A recording or a save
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
    /// Keep settings, saves, logs and telemetry here instead of in the platform's own folder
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
    /// Go on from this recording or save, which is left as it is
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "checkpoint"])]
    from: Option<PathBuf>,
    /// With --from, take over at this tick, and not at the end
    #[arg(long, value_name = "N", requires = "from")]
    tick: Option<u32>,
    /// Start at this checkpoint. A wrong name lists them
    #[arg(long, value_name = "NAME")]
    checkpoint: Option<String>,
    /// Add a harbour gunner who fires at the player
    #[arg(long)]
    gunner_bot: bool,
    /// Let gunners join over the network at once, and print the address and the code. A simulation then keeps to real time
    #[arg(long)]
    host: bool,
    /// When hosting, listen there, and not on port 7537 of every network
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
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

    /// The named level alone, or else these.
    fn route(&self, story: impl Iterator<Item = String>) -> Vec<String> {
        self.level
            .clone()
            .map_or_else(|| story.collect(), |level| vec![level])
    }

    /// The gunners that were asked for. To ask for any is to agree to be slowed.
    fn crew(&self, session: &Session) -> anyhow::Result<Crew> {
        let mut crew = Crew::new(self.listen);
        if self.gunner_bot || self.host {
            crew.agree_to(Consent::Anyone);
        }
        if self.gunner_bot {
            crew.add_bot();
        }
        if self.host {
            let host = crew.start_hosting(session)?;
            writeln!(
                io::stdout(),
                "skerry join {} --code {}",
                host.shown_address(),
                host.code
            )?;
        }
        Ok(crew)
    }

    /// The run that `--from` goes on from, if it was given.
    fn recorded(&self, content: &Arc<Content>) -> anyhow::Result<Option<(Recorded, Tick)>> {
        let Some(path) = &self.from else {
            return Ok(None);
        };
        let recorded = Recorded::open(path, content, &[])?;
        let tick = self.tick.map_or(recorded.reel.last, Tick);
        Ok(Some((recorded, tick)))
    }

    /// Has the `win` bot play up to `--checkpoint`, so that all is as a player would find it there.
    fn play_to_checkpoint(&self, session: &mut Session) -> anyhow::Result<()> {
        let Some(wanted) = &self.checkpoint else {
            return Ok(());
        };
        let levels = session.stages().iter().map(|stage| &stage.level);
        let checkpoints = levels
            .flat_map(|it| &it.triggers)
            .filter(|it| it.part.effect == Effect::Checkpoint);
        let names: Vec<ObjectId> = checkpoints.map(|it| it.id.clone()).collect();
        let name = names
            .iter()
            .find(|it| it.to_string().eq_ignore_ascii_case(wanted));
        let name = name.with_context(|| unknown("checkpoint", wanted, &names))?;
        let mut bot = Bot::new(BotKind::Win, self.seed).calling_at(name.clone());
        while session
            .history()
            .objects()
            .get(name)
            .and_then(|it| it.trigger_state)
            != Some(TriggerState::Spent)
        {
            let is_lost = session.game().phase.is_over()
                || session.history().tick().seconds() > simulate::LONGEST_RUN.as_secs_f64();
            anyhow::ensure!(
                !is_lost,
                "the bot did not come to `{name}`; try another --seed"
            );
            session.tick(bot.input(session))?;
        }
        session.command(input::Command::Handover);
        Ok(())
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
        Command::Join(options) => logged(&folders, "join", || join::run(options, &folders)),
        Command::Tune(options) => logged(&folders, "tune", || tune::run(options, &folders)),
        Command::Replay(options) => logged(&folders, "replay", || replay::run(options, &folders)),
        Command::Audit { file } => exit_status(audit::run(&file), complain),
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
