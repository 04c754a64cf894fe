//! The story's busiest fight in stereo: the time that a frame takes, what its passes do, and its picture.
//!
//!     cargo bench --profile dev --bench stereo -- [--full] [--frames N] [--tick N] [--set KEY=VALUE] [--out DIR]

mod fight;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Context;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use clap::Parser;
use cpu_time::ThreadTime;
use fight::{busiest_tick, played_to};
use skerry::app::offscreen::Offscreen;
use skerry::base::Side;
use skerry::base::math::{TICK_HZ, percentile};
use skerry::content::{Content, Files};
use skerry::state::settings::Change;
use skerry::telemetry::folder::FRAMES;
use skerry::view::SimulatedEye;

const WARMING_FRAMES: u32 = 8;
/// A runtime's swapchain has two more images than a frame draws to.
const SPARE_BYTES_A_PIXEL: f64 = 8.0;

#[derive(Parser)]
struct Options {
    /// Draw 2016 × 2240 pixels an eye, and not 480 × 540
    #[arg(long)]
    full: bool,
    #[arg(long, default_value_t = 20)]
    frames: u32,
    /// Draw this tick of the `win` bot's story, and do not search for the busiest
    #[arg(long)]
    tick: Option<u32>,
    /// Change a setting, such as foveation=high
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    /// Save the picture and the telemetry there
    #[arg(long, default_value = "target/stereo")]
    out: PathBuf,
    /// Cargo gives this
    #[arg(long, hide = true)]
    bench: bool,
}

/// In milliseconds: each whole frame, and the CPU time of the one thread that the game runs on.
fn time_frames(game: &mut Offscreen, frames: u32) -> anyhow::Result<(Vec<f32>, Vec<f32>)> {
    let timed = (0..WARMING_FRAMES + frames).map(|_| {
        let (began, cpu) = (Instant::now(), ThreadTime::now());
        game.submit(Duration::from_secs(1) / TICK_HZ);
        let cpu = cpu.elapsed();
        game.wait()?;
        anyhow::Ok(
            [began.elapsed(), cpu]
                .map(|it| it.as_secs_f32() * 1000.0)
                .into(),
        )
    });
    let timed: Vec<(f32, f32)> = timed.collect::<Result<_, _>>()?;
    Ok(timed.into_iter().skip(WARMING_FRAMES as usize).unzip())
}

fn print_passes(game: &mut Offscreen, size: UVec2) -> anyhow::Result<()> {
    let (counts, pixels) = (
        game.count_passes()?,
        f64::from(size.element_product()) * 2.0,
    );
    let mut passes = BTreeMap::<_, (u32, f64)>::new();
    for (label, fragments) in counts.fragments {
        let (count, shaded) = passes.entry(label).or_default();
        (*count, *shaded) = (*count + 1, *shaded + fragments as f64 / pixels);
    }
    for (label, (count, shaded)) in passes {
        println!("{label}: {count} passes, and {shaded:.2} fragments for each eye pixel");
    }
    let bytes = counts.bytes as f64 / pixels + SPARE_BYTES_A_PIXEL;
    println!("{bytes:.1} bytes for each eye pixel, with three images in the swapchain");
    Ok(())
}

fn photograph(game: &mut Offscreen, path: &Path) -> anyhow::Result<()> {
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
    Ok(both.save(path)?)
}

/// The median of the GPU's own timestamps.
fn gpu_ms(folder: &Path, frames: u32) -> anyhow::Result<Option<f32>> {
    let mut rows = csv::Reader::from_path(folder.join(FRAMES))?;
    let rows = rows.deserialize::<HashMap<String, Option<f32>>>();
    let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
    let timed = rows
        .iter()
        .skip(WARMING_FRAMES as usize)
        .take(frames as usize);
    let mut times_ms = Vec::from_iter(timed.filter_map(|row| row["gpu_ms"]));
    Ok(percentile(&mut times_ms, 0.5))
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let size = if options.full {
        UVec2::new(2016, 2240)
    } else {
        UVec2::new(480, 540)
    };
    let content = Arc::new(Content::load(Files::default())?);
    let tick = options.tick.map_or_else(|| busiest_tick(&content), Ok)?;
    println!(
        "{} × {} an eye with 4× MSAA, on {}",
        size.x,
        size.y,
        skerry::view::Gpu::open(default())?.describe()
    );
    let folder = options.out.join("skerry");
    let mut game = Offscreen::start(
        content.clone(),
        played_to(tick, &options.set, &content)?,
        size,
        &Side::BOTH,
        &folder,
    )?;
    let (mut whole_ms, mut cpu_ms) = time_frames(&mut game, options.frames)?;
    print_passes(&mut game, size)?;
    photograph(&mut game, &folder.with_extension("png"))?;
    game.finish()?;
    let gpu = gpu_ms(&folder, options.frames)?.map_or("no GPU timestamps".into(), |ms| {
        format!("{ms:.2} ms on the GPU")
    });
    let whole_ms = percentile(&mut whole_ms, 0.5).context("no frames")?;
    let [median_ms, p99_ms] = [0.5, 0.99].map(|it| percentile(&mut cpu_ms, it).unwrap_or_default());
    println!(
        "the game's thread, with its calls to the driver: {median_ms:.2} ms, and {p99_ms:.2} at p99"
    );
    println!(
        "{whole_ms:.2} ms a frame, {gpu}; see {}",
        folder.with_extension("png").display()
    );
    Ok(())
}
