//! How long a report on ten hours of made-up frames takes.
//!
//!     cargo bench --profile dev --bench report

use std::time::Instant;

use anyhow::ensure;
use bevy::prelude::*;
use skerry::base::math::Pose;
use skerry::base::profiler::CostCategory;
use skerry::content::{Content, Files};
use skerry::frame::timings::{FrameRow, NoteKind};
use skerry::telemetry::RunInfo;
use skerry::telemetry::folder::{Destination, Folder};
use skerry::telemetry::report::{Figures, Run, page};

const FRAMES: u64 = 10 * 3600 * 90;

fn main() -> anyhow::Result<()> {
    let (content, place) = (Content::load(Files::default())?, tempfile::tempdir()?);
    let mut folder = Folder::create(
        &Destination::Asked(place.path().into()),
        &RunInfo::new(&content.budgets),
    )?;
    let mut rng = fastrand::Rng::with_seed(0);
    for frame in 0..FRAMES {
        let mut row = FrameRow {
            frame,
            time_s: frame as f64 / 90.0,
            cpu_ms: 4.0 + rng.f32(),
            gpu_ms: Some(6.0 + rng.f32()),
            pose_age_ms: Some(20.0 + rng.f32()),
            missed: Some(0),
            period_ms: Some(1000.0 / 90.0),
            head: Some(Pose::new(
                Vec3::new(rng.f32() * 8.0, 1.6, rng.f32() * -30.0),
                Quat::IDENTITY,
            )),
            ..default()
        };
        CostCategory::ALL
            .iter()
            .for_each(|&it| row.spent[it] = rng.f32() * 0.2);
        let level = (frame == 0).then(|| {
            row.note(NoteKind::Level {
                name: "range".into(),
            })
        });
        folder.write(&row, level.as_slice())?;
    }
    folder.flush()?;

    let began = Instant::now();
    let runs = [Run::read(place.path(), &content.budgets)?];
    let html = page(&runs, &[Figures::of(&runs[0])], &content);
    let seconds = began.elapsed().as_secs_f32();
    println!(
        "{FRAMES} frames took {seconds:.1} s, and made a page of {} kB",
        html.len() / 1000
    );
    ensure!(seconds < 30.0, "the target is seconds, not minutes");
    Ok(())
}
