//! The command line. `docs/commands.md` is its manual.
//!
//! `Cli` lists the commands, and each has a file of its own.

mod audit;
mod bake;
mod check;
mod doctor;
mod edit;
mod exclude;
mod export;
mod extract;
mod folders;
mod history;
mod join;
mod launch;
mod play;
mod replay;
mod report;
mod run;
mod scenario;
mod score;
mod simulate;
mod terminal;
mod translate;
mod tree;
mod trenchbroom;
mod tune;
mod waiting;

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use bevy::log::error;
use clap::{CommandFactory, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::telemetry::log;
use folders::Folders;
use run::RunOptions;

const EXAMPLES: &str = "\
Examples:
  skerry                                 Play, in a headset if there is one
  skerry doctor                          Find out why the headset does not answer
  skerry --desktop --level slipway       Meet each kind of enemy, in desktop mode
  skerry join 192.168.1.20               Man the mortar in a friend's game
  skerry replay run.skerry --mark 1      Watch a recording from its first mark
  skerry --assets mine --level pier      Play a level of your own, and see each edit at once
  skerry check --assets mine             Find every problem in it
  skerry simulate --bot win              Have a bot play the story, with no picture";

/// A first-person VR game on a lighthouse rock. With no command, it plays.
#[derive(Parser)]
#[command(name = "skerry", version = crate::base::build::name(), after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    play: play::PlayOptions,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play in a headset, waiting for one if the runtime expects it, or else on the desktop
    #[command(
        after_help = "Examples:\n  skerry play --set preset=moderate\n  skerry play --desktop --level landing --record run.skerry"
    )]
    Play(play::PlayOptions),
    /// Run the rules with no window, GPU or audio, as fast as they go
    #[command(after_help = "Example:\n  skerry simulate --level works --bot win --gunner-bot")]
    Simulate(RunOptions),
    /// Run scenarios, which are tests of play in plain text, with no window
    #[command(
        after_help = "Examples:\n  skerry scenario tests/scenarios\n  skerry scenario ladder.scenario --watch"
    )]
    Scenario(scenario::ScenarioOptions),
    /// Join a hosted game as a harbour gunner
    #[command(after_help = "Example:\n  skerry join 192.168.1.20 --code 1234-5678 --name Ann")]
    Join(join::JoinOptions),
    /// Check the runtime, headset, controllers, GPU, audio, settings, mods and saves
    #[command(after_help = "Example:\n  skerry doctor --pack report.txt")]
    Doctor {
        /// Also write the findings and the latest logs to one file to send, with no user name in it
        #[arg(long, value_name = "FILE")]
        pack: Option<PathBuf>,
    },
    /// Print a recording's events as JSON Lines
    #[command(after_help = "Example:\n  skerry history run.skerry")]
    History {
        /// A recording or a save
        file: PathBuf,
    },
    /// Show a recording, save part of it as a video or a scenario, or check that its inputs give the same states again
    #[command(
        after_help = "Examples:\n  skerry replay run.skerry --camera chase\n  skerry replay run.skerry --mark 1 --seconds 10 --video fault.mp4\n  skerry replay run.skerry --verify"
    )]
    Replay(replay::ReplayOptions),
    /// Check that a recording keeps the promises: no forced move of the view, no unannounced hit
    #[command(after_help = "Example:\n  skerry audit run.skerry")]
    Audit {
        /// A recording or a save
        file: PathBuf,
    },
    /// Run a comfort or latency trial with one participant
    #[command(
        after_help = "Examples:\n  skerry tune vignette --dry-run 12\n  skerry tune vignette --study pilot --participant p01\n  skerry tune vignette --study pilot --resume"
    )]
    Tune(tune::TuneOptions),
    /// Leave a participant out of a study's results, and keep the reason
    #[command(after_help = "Example:\n  skerry exclude pilot p03 --reason unwell")]
    Exclude {
        /// The study's folder
        study: PathBuf,
        participant: String,
        /// The report gives it
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Write one HTML page on a study, or on the telemetry of one or more runs
    #[command(
        after_help = "Examples:\n  skerry report telemetry -o report.html\n  skerry report pilot -o pilot.html --tables tables"
    )]
    Report(report::ReportOptions),
    /// Score sickness questionnaires (SSQ and VRSQ)
    #[command(after_help = "Example:\n  skerry score answers.csv")]
    Score {
        /// A CSV or .xlsx file, with a column for the participant and one for each item
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// How the answers are numbered. It is needed only if none of them is 0
        #[arg(long)]
        coding: Option<crate::tools::scoring::Coding>,
    },
    /// Trace a level's light, and keep it for every later run
    #[command(
        after_help = "Examples:\n  skerry bake pier --assets mine\n  skerry bake pier.map --draft"
    )]
    Bake(bake::BakeOptions),
    /// Write a level, as it is at its start, as glTF for Blender or another engine
    #[command(after_help = "Example:\n  skerry export landing -o landing.glb")]
    Export(export::ExportOptions),
    /// Report every problem in content, with its file and line
    #[command(after_help = "Examples:\n  skerry check pier.map\n  skerry check --mod my-mod")]
    Check {
        /// One file, or a folder of content. Without it, all that the game would read
        path: Option<PathBuf>,
    },
    /// Open the tree and particle editors
    #[command(
        after_help = "Examples:\n  skerry edit --assets mine\n  skerry edit mine/trees/sentry.xml"
    )]
    Edit(edit::EditOptions),
    /// Copy built-in files out, to edit: to --assets or --mod, or else to your overrides
    #[command(
        after_help = "Examples:\n  skerry extract xr-config/desktop.toml\n  skerry extract enemies/riveter.toml trees/riveter.xml --assets mine"
    )]
    Extract {
        /// With none, they are listed
        paths: Vec<String>,
    },
    /// Print what a language has yet to translate, as Fluent
    #[command(
        after_help = "Examples:\n  skerry translate fr >> mine/languages/fr.ftl\n  skerry translate fr --content --mod mine"
    )]
    Translate(translate::TranslateOptions),
    /// Write TrenchBroom's game configuration, entity definitions and textures
    #[command(after_help = "Example:\n  skerry trenchbroom ~/.TrenchBroom/games/Skerry")]
    Trenchbroom {
        /// A folder named Skerry in TrenchBroom's `games`
        folder: PathBuf,
    },
    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  skerry completions bash > ~/.local/share/bash-completion/completions/skerry"
    )]
    Completions { shell: clap_complete::Shell },
    /// Work with behaviour trees
    #[command(subcommand)]
    Tree(tree::TreeCommand),
    #[command(name = waiting::COMMAND, hide = true)]
    WaitingWindow { runtime: String },
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|n| Duration::try_from_secs_f64(n).ok());
    seconds.ok_or("give a number of seconds, zero or more")
}

/// It shows only on a terminal.
fn progress_bar(name: String) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%, {eta} left")?;
    Ok(ProgressBar::no_length().with_style(style).with_prefix(name))
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    terminal::attach();
    let Cli {
        command,
        folders,
        play,
    } = Cli::try_parse().unwrap_or_else(|usage| exit_with(usage));
    if command.is_some() && play != play::PlayOptions::default() {
        let advice = "a command's options go after the command";
        exit_with(Cli::command().error(clap::error::ErrorKind::ArgumentConflict, advice));
    }
    match command.unwrap_or(CliCommand::Play(play)) {
        CliCommand::Play(options) => logged(&folders, "play", || play::run(options, &folders)),
        CliCommand::Simulate(options) => {
            logged(&folders, "simulate", || simulate::run(&options, &folders))
        }
        CliCommand::Scenario(options) if options.watch => {
            logged(&folders, "replay", || scenario::run(&options, &folders))
        }
        CliCommand::Scenario(options) => exit_status(scenario::run(&options, &folders), complain),
        CliCommand::Join(options) => logged(&folders, "join", || join::run(options, &folders)),
        CliCommand::Tune(options) => logged(&folders, "tune", || tune::run(options, &folders)),
        CliCommand::Replay(options) => {
            logged(&folders, "replay", || replay::run(options, &folders))
        }
        CliCommand::Audit { file } => exit_status(audit::run(&file), complain),
        CliCommand::Exclude {
            study,
            participant,
            reason,
        } => exit_status(exclude::run(&study, &participant, &reason), complain),
        CliCommand::Report(options) => exit_status(report::run(&options, &folders), complain),
        CliCommand::Score { files, coding } => exit_status(score::run(&files, coding), complain),
        CliCommand::Bake(options) => exit_status(bake::run(&options, &folders), complain),
        CliCommand::Translate(options) => exit_status(translate::run(&options, &folders), complain),
        CliCommand::Export(options) => exit_status(export::run(&options, &folders), complain),
        CliCommand::Check { path } => exit_status(check::run(path.as_deref(), &folders), complain),
        CliCommand::Edit(options) => logged(&folders, "edit", || edit::run(options, &folders)),
        CliCommand::Extract { paths } => exit_status(extract::run(&paths, &folders), complain),
        CliCommand::Trenchbroom { folder } => {
            exit_status(trenchbroom::run(&folder, &folders), complain)
        }
        CliCommand::Completions { shell } => exit_status(print_completions(shell), complain),
        CliCommand::Tree(command) => exit_status(tree::run(command), complain),
        CliCommand::Doctor { pack } => {
            exit_status(doctor::run(pack.as_deref(), &folders), complain)
        }
        CliCommand::History { file } => exit_status(history::run(&file), complain),
        CliCommand::WaitingWindow { runtime } => waiting::show_window(runtime, &folders),
    }
}

fn exit_with(usage: clap::Error) -> ! {
    terminal::alert(&usage.to_string());
    usage.exit()
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // It would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "skerry", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Runs a command with a log, which also gets its failure.
fn logged(folders: &Folders, name: &str, command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    let logs = match folders.data() {
        Ok(data) => data.join("logs"),
        Err(error) => return exit_status(Err(error), complain),
    };
    let _log = log::start(&logs, name);
    let alert =
        |message: &str| terminal::alert(&format!("{message}\n\nThe log is in {}", logs.display()));
    let result = panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|cause| {
        alert("Skerry has stopped, because of a fault of its own.");
        panic::resume_unwind(cause)
    });
    exit_status(result, |message| {
        error!("{message}");
        alert(&message);
    })
}

fn exit_status(result: anyhow::Result<()>, report: impl FnOnce(String)) -> ExitCode {
    let is_pipe_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if error.is::<waiting::QuitWhileWaiting>() => ExitCode::SUCCESS,
        Err(error) if error.is::<scenario::AlreadyReported>() => ExitCode::FAILURE,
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
    terminal::alert(&message);
}
