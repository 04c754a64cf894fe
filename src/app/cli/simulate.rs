//! `skerry simulate`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use bevy::log::info;
use serde::Serialize;

use super::{Folders, RunOptions};
use crate::base::math::Ticks;
use crate::content::settings_file::SettingsFile;
use crate::input::Command;
use crate::session::Session;
use crate::session::bot::{Bot, BotKind};
use crate::state::parts::Phase;

/// A bot that can neither win nor lose stops here, unless `--seconds` says otherwise.
pub(super) const LONGEST_RUN: Duration = Duration::from_secs(60 * 60);

#[derive(Serialize)]
struct Summary {
    outcome: &'static str,
    ticks: u32,
    state_hash: String,
    levels: Vec<String>,
}

pub(super) fn run(options: &RunOptions, folders: &Folders) -> anyhow::Result<()> {
    info!("runtime and GPU: none, in a simulation");
    let content = folders.content()?;
    let saved = SettingsFile::in_folder(&folders.data()?).load()?;
    let mut session = match options.recorded(&content)? {
        Some(recorded) => {
            let mut session = options
                .continuation(&recorded, folders)?
                .start_in(options.record.as_deref())?;
            options
                .set
                .iter()
                .for_each(|change| session.command(Command::Set(change.clone())));
            session
        }
        None => {
            let route = options.route(content.tuning.game.chapters());
            let opening = options.opening(&content, &route, &route, &saved)?;
            Session::start(content, opening, options.record.as_deref())?
        }
    };
    options.play_to_checkpoint(&mut session)?;
    let mut bot = Bot::new(options.bot.unwrap_or(BotKind::Win), options.seed);
    let limit = session.history().tick()
        + Ticks::from_seconds(options.seconds.unwrap_or(LONGEST_RUN).as_secs_f32());

    let mut crew = options.crew(&session)?;
    // An older recording is replaced only by a run that has come to its end.
    if options.record.as_ref().is_some_and(|path| !path.exists()) {
        session.commit();
    }
    let (began, first) = (Instant::now(), session.history().tick());
    let mut levels: Vec<String> = Vec::new();
    let outcome = loop {
        let here = &session.stage().level.name;
        if levels.last() != Some(here) {
            levels.push(here.clone());
        }
        match session.game().phase {
            Phase::Win => break "win",
            Phase::Lose => break "lose",
            _ if session.history().tick() >= limit => break "timeout",
            _ => {}
        }
        let mut input = bot.input(&session);
        input.commands.extend(crew.commands(&session));
        session.tick(input)?;
        crew.publish(&session);
        if options.host {
            let due = Duration::from_secs_f64(session.history().tick().seconds() - first.seconds());
            std::thread::sleep(due.saturating_sub(began.elapsed()));
        }
    };
    session.finish()?;
    crew.finish();
    let summary = Summary {
        outcome,
        ticks: session.history().tick().0,
        state_hash: format!("{:016x}", session.history().state_hash()),
        levels,
    };
    Ok(writeln!(
        io::stdout(),
        "{}",
        serde_json::to_string(&summary)?
    )?)
}
