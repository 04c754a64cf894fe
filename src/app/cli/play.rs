//! `skerry play`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use bevy::prelude::*;
use clap::Args;

use super::launch::{DisplayOptions, Launch};
use super::{Folders, RunOptions};
use crate::app::saving::LessonFile;
use crate::base::math::Ticks;
use crate::content::FileWatcher;
use crate::content::keys::DesktopAction;
use crate::desktop::MonitorDefaults;
use crate::frame::{
    ActionPressed, HotReloader, InjectedStall, LivePlugin, Mode, Notice, SaveContext,
};
use crate::history::file::Recorder;
use crate::rules::Opening;
use crate::session::bot::Bot;
use crate::session::saves::{Purpose, Saves, recorder_at};
use crate::session::tutorial::TutorialStep;
use crate::session::{Continuation, LevelLoader, Recorded, Session};
use crate::state::settings::Change;
use crate::telemetry::folder::Destination;
use crate::view::tutorial::Tutorial;

#[derive(Args, Default, PartialEq)]
pub(super) struct PlayOptions {
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    screen: DisplayOptions,
    /// Start in desktop mode's simulator, as F4 does
    #[arg(long, conflicts_with_all = ["vr", "no_window", "bot"])]
    simulator: bool,
    /// Let the bot play this many seconds of the game before the first picture
    #[arg(long, value_name = "N", value_parser = super::seconds, requires = "bot")]
    ahead: Option<Duration>,
    /// Write telemetry there, instead of in the data folder
    #[arg(long, value_name = "DIR")]
    telemetry: Option<PathBuf>,
    /// While a bot plays, hold up one group on every 30th frame, to check that telemetry blames it
    #[arg(long, value_name = "GROUP=MS", requires = "bot")]
    stall: Option<InjectedStall>,
}

pub(super) fn run(mut options: PlayOptions, folders: &Folders) -> anyhow::Result<()> {
    options.screen.desktop |= options.simulator;
    let mut launch = Launch::new(options.screen, folders)?;
    let (content, run) = (launch.content.clone(), options.run);
    let recorded = run.recorded(&content)?;
    let save = recorded
        .as_ref()
        .map(|it| run.continuation(it, folders))
        .transpose()?;
    let news = save.as_ref().and_then(Continuation::news);
    let route = run.route(content.tuning.game.story());
    let mut first = route.clone();
    // A bot that plays ahead does not wait for a thread.
    let plays_ahead = options.ahead.is_some() || run.checkpoint.is_some();
    let mut later = first.split_off(if plays_ahead || recorded.is_some() {
        first.len()
    } else {
        1
    });
    if run.level.is_none() && recorded.is_none() {
        later.extend(content.side_levels());
    }
    let opening = recorded
        .is_none()
        .then(|| run.opening(&content, &first, &route, &launch.saved))
        .transpose()?;
    let is_chosen = |default: &Change| {
        launch
            .saved
            .iter()
            .chain(&run.set)
            .any(|it| it.key == default.key)
    };
    let monitor_defaults = MonitorDefaults(
        Change::for_a_monitor()
            .into_iter()
            .filter(|it| !is_chosen(it))
            .collect(),
    );
    let app = launch.open()?;
    let settings = run.settings(&content, &launch.saved)?;

    let saves = Saves::in_folder(&folders.data()?);
    let is_story = run.level.is_none()
        && run.bot.is_none()
        && recorded.as_ref().is_none_or(Recorded::is_story);
    let is_a_watch = run.bot.is_none()
        && opening.as_ref().is_some_and(|it| {
            it.stages[0].level.waves.is_some() && it.stages[0].level.file.is_none()
        });
    let purpose = if is_story {
        Purpose::Story
    } else if is_a_watch {
        Purpose::Watch
    } else {
        Purpose::Other
    };
    let is_resumed = recorded.is_some() || run.checkpoint.is_some();
    let recorder = match (&run.record, &save) {
        (Some(path), Some(save)) => Some(save.recorder(path)?),
        (Some(path), None) => Some(Recorder::create(path)?),
        (None, save) => recorder_at(saves.new_file(purpose, run.from.as_deref()), save.as_ref()),
    };
    let mut session = match save {
        Some(save) => save.start(|| Ok(recorder))?,
        None => Session::start_with(
            content.clone(),
            Opening {
                settings,
                ..opening.context("no level")?
            },
            recorder,
        ),
    };
    session
        .recorder()
        .inspect(|it| info!("recording: {}", it.path.display()));
    if is_story && run.record.is_none() {
        saves.keep_newest(&session);
    }
    run.play_to_checkpoint(&mut session)?;
    if is_resumed {
        session.hand_to_player(&settings);
    }
    let mut crew = run.crew(&session)?;
    let mut bot = run.bot.map(|kind| Bot::new(kind, run.seed));
    if let Some((bot, ahead)) = bot.as_mut().zip(options.ahead) {
        for _ in 0..Ticks::from_seconds(ahead.as_secs_f32()).0 {
            let mut input = bot.input(&session);
            input.commands.extend(crew.commands(&session));
            session.tick(input)?;
        }
    }
    let is_new_story = is_story && !is_resumed;
    launch.needs_set_up = is_new_story && launch.lacks_set_up();
    launch.show_controls = bot.is_none() && is_first_start(&folders.data()?, launch.mode);
    let is_new_to_the_desktop =
        is_new_story && launch.show_controls && launch.mode == Mode::Desktop;
    let lessons = LessonFile::in_folder(&folders.data()?);
    let first_step = (launch.needs_set_up || is_new_to_the_desktop).then_some(TutorialStep::ALL[0]);
    let tutorial =
        Tutorial::from(first_step.or(lessons.load().filter(|_| is_story && bot.is_none())));
    (launch.ending.after, launch.ending.with_the_level) =
        (run.seconds, run.level.is_some() && !is_a_watch);
    if let Some(folder) = options.telemetry {
        launch.telemetry = Some(Destination::Asked(folder));
    }
    let level_file = session.stage().level.file.as_deref();
    let edited: Vec<&Path> = folders.edited().collect();
    let watcher = (level_file.is_some() || !edited.is_empty())
        .then(|| FileWatcher::start(&edited, level_file));
    let watcher = watcher.and_then(|it| {
        it.inspect_err(|cause| warn!("edits will not be reloaded: {cause}"))
            .ok()
    });
    let session = LivePlugin::new(session, bot, LevelLoader::start(later, &content), crew);
    launch.run(app, session, |app| {
        app.insert_resource(SaveContext {
            saves,
            purpose,
            installed: content,
            asked_for: run.record,
            own_settings: settings,
        })
        .insert_resource(monitor_defaults)
        .insert_resource(lessons)
        .insert_resource(tutorial);
        if options.simulator {
            app.add_systems(Startup, |mut commands: Commands| {
                commands.trigger(ActionPressed(DesktopAction::Simulator))
            });
        }
        if let Some(watcher) = watcher {
            app.insert_resource(HotReloader::new(watcher));
        }
        if let Some(stall) = options.stall {
            app.insert_resource(stall);
        }
        if let Some(news) = news {
            app.add_systems(Startup, move |mut commands: Commands| {
                commands.trigger(Notice::of(news.clone()))
            });
        }
    })
}

/// Leaves a mark, so that it is true once for each mode.
fn is_first_start(data: &Path, mode: Mode) -> bool {
    File::create_new(data.join(format!("played-{mode:?}").to_lowercase())).is_ok()
}
