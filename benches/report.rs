//! How long a report takes: on ten hours of made-up frames, and on a study of 100 simulated participants.
//!
//!     cargo bench --profile dev --bench report

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use bevy::prelude::*;
use skerry::base::math::Pose;
use skerry::base::profiler::CostCategory;
use skerry::content::{Content, Files};
use skerry::frame::timings::{FrameRow, NoteKind};
use skerry::rules::stage::Stage;
use skerry::telemetry::RunInfo;
use skerry::telemetry::folder::{Destination, FRAMES, Folder, NOTES};
use skerry::telemetry::report::{Report, results};
use skerry::telemetry::study::run_folders;
use skerry::tools::trial::Protocol;
use skerry::tools::trial::dry_run::DryRun;

const FRAMES_A_MINUTE: u64 = 60 * 90;

fn main() -> anyhow::Result<()> {
    let (content, place) = (
        Arc::new(Content::load(Files::default())?),
        tempfile::tempdir()?,
    );
    let [run, sitting, study] = ["run", "sitting", "study"].map(|it| place.path().join(it));
    write_frames(&run, 600 * FRAMES_A_MINUTE, &[], &content)?;
    time("Ten hours of frames", &run, &content)?;

    let protocol = Protocol::load("locomotion", &content)?;
    let stage = Arc::new(Stage::load(&protocol.level, &content)?);
    let settings = content.settings_after(&[], &[])?;
    DryRun::new(protocol, content.clone(), stage, settings).take(100, &study)?;
    time("100 participants", &study, &content)?;

    write_frames(
        &sitting,
        20 * FRAMES_A_MINUTE,
        &["teleport", "smooth"],
        &content,
    )?;
    for folder in run_folders(&study)? {
        for name in [FRAMES, NOTES] {
            fs::hard_link(sitting.join(name), folder.join(name))?;
        }
    }
    time(
        "100 participants, each with 20 minutes of frames",
        &study,
        &content,
    )
}

fn time(what: &str, folder: &Path, content: &Content) -> anyhow::Result<()> {
    let began = Instant::now();
    let report = Report::read(&[folder.into()], content)?;
    let page_kb = report.page().len() / 1000;
    results::tables(&report.studies)?;
    let seconds = began.elapsed().as_secs_f32();
    println!("{what}: {seconds:.1} s, for a page of {page_kb} kB");
    ensure!(seconds < 30.0, "the target is seconds, not minutes");
    Ok(())
}

/// The conditions have equal shares of the frames.
fn write_frames(
    path: &Path,
    count: u64,
    conditions: &[&str],
    content: &Content,
) -> anyhow::Result<()> {
    let mut folder = Folder::create(&Destination::Asked(path.into()), &RunInfo::new(content))?;
    let share = count / conditions.len().max(1) as u64;
    let mut rng = fastrand::Rng::with_seed(0);
    for frame in 0..count {
        let condition = conditions.get((frame / share) as usize).copied();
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
            condition: condition.map(Into::into),
            ..default()
        };
        CostCategory::ALL
            .iter()
            .for_each(|&it| row.spent[it] = rng.f32() * 0.2);
        let notes = [
            (frame == 0).then(|| NoteKind::Level {
                name: "range".into(),
            }),
            condition
                .filter(|_| frame % share == 0)
                .map(|it| NoteKind::Condition { name: it.into() }),
        ];
        folder.write(
            &row,
            &Vec::from_iter(notes.into_iter().flatten().map(|it| row.note(it))),
        )?;
    }
    Ok(folder.flush()?)
}
