//! The story's busiest fight in stereo: the time that a frame takes, and its picture.
//!
//!     cargo bench --profile dev --bench stereo -- [--full] [--frames N] [--out DIR]

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Context;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use clap::Parser;
use skerry::app::offscreen::{Offscreen, story};
use skerry::base::Side;
use skerry::base::math::{TICK_HZ, percentile};
use skerry::content::{Content, Files};
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{Awareness, Presence};
use skerry::telemetry::folder::FRAMES;
use skerry::view::SimulatedEye;

const WARMING_FRAMES: u32 = 8;

#[derive(Parser)]
struct Options {
    /// Draw 2016 × 2240 pixels an eye, and not 480 × 540
    #[arg(long)]
    full: bool,
    #[arg(long, default_value_t = 20)]
    frames: u32,
    /// Save the picture and the telemetry there
    #[arg(long, default_value = "target/stereo")]
    out: PathBuf,
    /// Cargo gives this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The first tick with the most enemies fighting, in front of the bot and near it.
fn busiest_tick(content: &Arc<Content>) -> anyhow::Result<u32> {
    let (mut session, mut bot) = story(content, BotKind::Win)?;
    let mut busiest = (0, 0);
    while !session.game().phase.is_over() {
        session.tick(bot.input(&session))?;
        let objects = session.history().objects();
        let head = objects["player"].rig.context("no rig")?.pose() * bot.poses().head;
        let fighting = objects.values().filter(|it| {
            it.awareness == Some(Awareness::Combat)
                && it.presence == Some(Presence::Present)
                && it.health.is_some_and(|it| it.is_alive())
        });
        let ways = fighting.filter_map(|it| Some(it.place?.position - head.position));
        let seen = ways
            .filter(|way| way.length() < 20.0 && way.angle_between(head.forward()) < 0.8)
            .count();
        if seen > busiest.0 {
            busiest = (seen, session.history().tick().0);
        }
    }
    println!(
        "the busiest fight has {} enemies in view, at tick {}",
        busiest.0, busiest.1
    );
    Ok(busiest.1)
}

fn played_to(tick: u32, content: &Arc<Content>) -> anyhow::Result<(Session, Bot)> {
    let (mut session, mut bot) = story(content, BotKind::Win)?;
    while session.history().tick().0 < tick {
        session.tick(bot.input(&session))?;
    }
    Ok((session, bot))
}

/// The median of whole frames, and of the GPU's own timestamps, in milliseconds.
fn measure(mut game: Offscreen, frames: u32, folder: &Path) -> anyhow::Result<(f32, Option<f32>)> {
    let mut times_ms = Vec::new();
    for frame in 0..WARMING_FRAMES + frames {
        let began = Instant::now();
        game.frame(Duration::from_secs(1) / TICK_HZ)?;
        times_ms.extend((frame >= WARMING_FRAMES).then(|| began.elapsed().as_secs_f32() * 1000.0));
    }
    let (save, saved) = mpsc::channel();
    let world = game.app.world_mut();
    let eyes: Vec<_> = world
        .query::<(&SimulatedEye, &RenderTarget)>()
        .iter(world)
        .map(|(&SimulatedEye(side), target)| (side, target.clone()))
        .collect();
    for (side, target) in eyes {
        let save = save.clone();
        let keep = move |shot: On<ScreenshotCaptured>| _ = save.send((side, shot.image.clone()));
        world.spawn(Screenshot(target)).observe(keep);
    }
    let mut eyes = Vec::new();
    for _ in 0..50 {
        game.frame(Duration::ZERO)?;
        std::thread::sleep(Duration::from_millis(150));
        eyes.extend(saved.try_iter());
        if eyes.len() == 2 {
            break;
        }
    }
    let size = eyes.get(1).context("no picture came")?.1.size();
    let mut both = image::RgbImage::new(size.x * 2, size.y);
    for (side, eye) in eyes {
        let left = i64::from(size.x) * side as i64;
        image::imageops::replace(&mut both, &eye.try_into_dynamic()?.to_rgb8(), left, 0);
    }
    both.save(folder.with_extension("png"))?;
    game.finish()?;
    let mut rows = csv::Reader::from_path(folder.join(FRAMES))?;
    let rows = rows.deserialize::<HashMap<String, Option<f32>>>();
    let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
    let timed = rows
        .iter()
        .skip(WARMING_FRAMES as usize)
        .take(frames as usize);
    let gpu_ms = percentile(
        &mut timed.filter_map(|row| row["gpu_ms"]).collect::<Vec<_>>(),
        0.5,
    );
    Ok((percentile(&mut times_ms, 0.5).context("no frames")?, gpu_ms))
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let size = if options.full {
        UVec2::new(2016, 2240)
    } else {
        UVec2::new(480, 540)
    };
    let content = Arc::new(Content::load(Files::default())?);
    let tick = busiest_tick(&content)?;
    println!(
        "{} × {} an eye with 4× MSAA, on {}",
        size.x,
        size.y,
        skerry::view::Gpu::open(default())?.describe()
    );
    let folder = options.out.join("skerry");
    let game = Offscreen::start(
        content.clone(),
        played_to(tick, &content)?,
        size,
        &Side::BOTH,
        &folder,
    )?;
    let (whole_ms, gpu_ms) = measure(game, options.frames, &folder)?;
    let gpu = gpu_ms.map_or("no GPU timestamps".into(), |ms| {
        format!("{ms:.2} ms on the GPU")
    });
    println!(
        "{whole_ms:.2} ms a frame, {gpu}; see {}",
        folder.with_extension("png").display()
    );
    Ok(())
}
