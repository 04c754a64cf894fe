//! The size of a recording in which the head and hands never keep still, and the time to seek in it.
//!
//!     cargo bench --profile dev --bench recording

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use skerry::base::math::{TICK_HZ, Tick};
use skerry::content::{Content, Files};
use skerry::history::file::RecordingReader;
use skerry::input::Command;
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};

const SEEKS: u32 = 200;

fn record(
    minutes: u32,
    path: &Path,
    content: &Arc<Content>,
    stage: &Arc<Stage>,
) -> anyhow::Result<()> {
    let mut session = Session::start(content.clone(), Opening::of(stage.clone(), 0), Some(path))?;
    let mut bot = Bot::new(BotKind::Wander, 0);
    for _ in 0..minutes * 60 * TICK_HZ {
        // It keeps still once the game is over, which would flatter the size.
        if session.game().phase.is_over() {
            session.command(Command::Enter(stage.level.name.clone()));
        }
        session.tick(bot.input(&session))?;
    }
    Ok(session.finish()?)
}

fn main() -> anyhow::Result<()> {
    let (content, folder) = (
        Arc::new(Content::load(Files::default())?),
        tempfile::tempdir()?,
    );
    let (stage, path) = (
        Arc::new(Stage::load("landing", &content)?),
        folder.path().join("run"),
    );
    let mut seeks_ms = Vec::new();
    for minutes in [6, 60] {
        record(minutes, &path, &content, &stage)?;
        let mb_a_minute = path.metadata()?.len() as f32 / 1e6 / minutes as f32;
        let (began, mut rng) = (Instant::now(), fastrand::Rng::with_seed(0));
        let reader = RecordingReader::open(&path)?;
        let opened = began.elapsed();
        (0..SEEKS).try_for_each(|_| reader.seek(Tick(rng.u32(..reader.last.0))).map(drop))?;
        let seek_ms = (began.elapsed() - opened).as_secs_f32() * 1000.0 / SEEKS as f32;
        println!(
            "{minutes} minutes: {mb_a_minute:.2} MB a minute, {opened:.0?} to open, {seek_ms:.1} ms a seek"
        );
        ensure!(mb_a_minute <= 2.0, "the target is 2 MB a minute");
        seeks_ms.push(seek_ms);
    }
    ensure!(
        seeks_ms[1] <= seeks_ms[0] * 2.0,
        "the target is at most twice as slow"
    );
    Ok(())
}
