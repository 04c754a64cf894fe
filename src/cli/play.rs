//! `skerry play`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::launch::{Launch, Screen};
use super::{Folders, RunOptions};
use crate::app::{Mode, Stall};
use crate::input::bot::Bot;
use crate::math::Ticks;
use crate::session::{LivePlugin, Loader, Session};
use crate::telemetry::folder::Destination;

#[derive(Args, Default, PartialEq)]
pub(super) struct Options {
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    screen: Screen,
    /// Let the bot play this many seconds of the game before the first picture
    #[arg(long, value_name = "N", value_parser = super::seconds, requires = "bot")]
    ahead: Option<Duration>,
    /// Write telemetry there, instead of in the data folder
    #[arg(long, value_name = "DIR")]
    telemetry: Option<PathBuf>,
    /// While a bot plays, hold up one group on every 30th frame, to check that telemetry blames it
    #[arg(long, value_name = "GROUP=MS", requires = "bot")]
    stall: Option<Stall>,
}

pub(super) fn run(options: Options, folders: &Folders) -> anyhow::Result<()> {
    let mut launch = Launch::new(options.screen, folders)?;
    let (content, run) = (launch.content.clone(), options.run);
    let tuning = &content.tuning.game;
    let route = run.route(&content, tuning.home_level.as_ref());
    let mut first = route.clone();
    first.extend(run.level.is_none().then(|| tuning.practice_level.clone()));
    // A bot that plays ahead does not wait for a thread.
    let later = first.split_off(options.ahead.map_or(1, |_| first.len()));
    let mut opening = run.opening(&content, &first, &route, &launch.saved)?;
    let app = launch.open()?;
    opening.settings = run.settings(&content, &launch.saved)?;

    let mut session = Session::start(content.clone(), opening, run.record.as_deref())?;
    let mut bot = run.bot.map(|kind| Bot::new(kind, run.seed));
    if let Some((bot, ahead)) = bot.as_mut().zip(options.ahead) {
        for _ in 0..Ticks::from_seconds(ahead.as_secs_f32()).0 {
            session.tick(bot.input(&session))?;
        }
    }
    launch.show_controls = bot.is_none() && is_first_start(&folders.data()?, launch.mode);
    launch.needs_set_up = bot.is_none() && run.level.is_none() && !launch.settings_file.exists();
    (launch.ending.after, launch.ending.with_the_level) = (run.seconds, run.level.is_some());
    if let Some(folder) = options.telemetry {
        launch.telemetry = Destination::Asked(folder);
    }
    let session = LivePlugin::new(session, bot, Loader::start(later, &content));
    launch.run(app, session, |app| {
        if let Some(stall) = options.stall {
            app.insert_resource(stall);
        }
    })
}

/// Leaves a mark, so that it is true once for each mode.
fn is_first_start(data: &Path, mode: Mode) -> bool {
    File::create_new(data.join(format!("played-{mode:?}").to_lowercase())).is_ok()
}
