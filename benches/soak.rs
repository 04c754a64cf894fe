//! An hour of game time, drawn small: the `human` bot plays the story over and over. Memory should stay
//! flat, and no pipeline should be built once play has begun.
//!
//!     cargo bench --profile dev --bench soak

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use skerry::app::offscreen::{Offscreen, story};
use skerry::base::Side;
use skerry::content::{Content, Files};
use skerry::frame::Live;
use skerry::input::{Command, Feed};
use skerry::session::bot::BotKind;
use skerry::telemetry::report::Run;

/// The most that one frame may cover.
const STEP: Duration = Duration::from_millis(200);
const MINUTES: u32 = 60;

fn resident_mb() -> anyhow::Result<f32> {
    let status =
        std::fs::read_to_string("/proc/self/status").context("this benchmark needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(line
        .context("no VmRSS")?
        .trim_end_matches("kB")
        .trim()
        .parse::<f32>()?
        / 1000.0)
}

fn play_again(live: Live, mut feed: ResMut<Feed>) -> bool {
    let is_over = live.game().phase.is_over() && !feed.has_commands();
    if is_over {
        feed.command(Command::Enter(
            live.content().tuning.game.first_level.clone(),
        ));
    }
    is_over
}

fn main() -> anyhow::Result<()> {
    let (content, folder) = (
        Arc::new(Content::load(Files::default())?),
        tempfile::tempdir()?,
    );
    // One eye is enough to use every pipeline.
    let mut game = Offscreen::start(
        content.clone(),
        story(&content, BotKind::Human)?,
        UVec2::splat(16),
        &[Side::Left],
        folder.path(),
    )?;
    let (mut peaks_mb, mut stories) = ([0f32; 4], 0);
    for minute in 0..MINUTES {
        for _ in 0..Duration::from_secs(60).div_duration_f32(STEP) as u32 {
            game.frame(STEP)?;
            stories += u32::from(
                game.app
                    .world_mut()
                    .run_system_once(play_again)
                    .is_ok_and(|it| it),
            );
        }
        let peak_mb = &mut peaks_mb[(minute * 4 / MINUTES) as usize];
        *peak_mb = peak_mb.max(resident_mb()?);
    }
    game.finish()?;
    let frames = Run::read(folder.path(), &content.budgets)?.frames;
    let built: f32 = frames.pipelines_built.iter().sum();
    println!(
        "{stories} stories won or lost in {} frames, and {built} pipelines built during play",
        frames.time_s.len()
    );
    println!("the most resident memory in each quarter of the hour, in MB: {peaks_mb:.0?}");
    ensure!(
        stories > 0 && built == 0.0 && peaks_mb[3] < peaks_mb[0] * 1.05,
        "the targets are no pipelines, and 5%"
    );
    Ok(())
}
