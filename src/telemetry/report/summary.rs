//! What a report keeps of a run. The frames of a whole study would not fit in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use maud::Markup;

use super::statistics::{Estimate, missed_percent, percentile_of};
use super::{Figures, Run, details};
use crate::content::Content;
use crate::frame::timings::{HitchCause, NoteKind};
use crate::telemetry::RunInfo;
use crate::telemetry::study::measures::MeasureReadings;

/// The column and title of each figure of a condition's frames.
pub const FRAME_FIGURES: [(&str, &str); 6] = [
    ("frames", "Frames"),
    ("missed_percent", "Refreshes missed, %"),
    ("cpu_ms_median", "Frame time, median, ms"),
    ("cpu_ms_p99", "Frame time, p99, ms"),
    ("gpu_ms_p99", "GPU time, p99, ms"),
    (
        "pose_age_ms_median",
        "Pose to predicted display, median, ms",
    ),
];

pub struct RunSummary {
    pub folder: PathBuf,
    pub name: String,
    pub figures: Figures,
    pub(super) about: RunInfo,
    pub(super) length_s: f64,
    pub(super) frames: usize,
    pub(super) levels: Vec<String>,
    pub(super) medians: [(&'static str, Option<Estimate>); 2],
    pub(super) commonest_hitch: Option<HitchCause>,
    /// Of the last time that each of a trial's conditions was begun.
    pub(super) conditions: BTreeMap<String, MeasureReadings>,
    pub(super) details: Option<Markup>,
}

impl RunSummary {
    /// It has details if it is given the content to draw their maps from.
    pub(super) fn of(folder: &Path, run: &Run, content: Option<&Content>) -> Self {
        let (figures, frames) = (Figures::of(run), &run.frames);
        let median = |values: &[f32]| {
            Estimate::of_run(&frames.time_s, |range| percentile_of(&values[range], 0.5))
        };
        Self {
            folder: folder.into(),
            name: run.name.clone(),
            about: run.about.clone(),
            length_s: run.length_s(),
            frames: frames.time_s.len(),
            levels: Vec::from_iter(BTreeSet::from_iter(
                run.level_entries().map(|(name, _)| name.clone()),
            )),
            medians: [
                ("Frame time", median(&frames.cpu_ms)),
                ("GPU time", median(&frames.gpu_ms)),
            ],
            commonest_hitch: run.hitch_causes().first().map(|it| it.0),
            conditions: by_condition(run),
            details: content.map(|it| details::section(run, &figures, it)),
            figures,
        }
    }
}

fn by_condition(run: &Run) -> BTreeMap<String, MeasureReadings> {
    let frames = &run.frames;
    let starts = Vec::from_iter(run.notes.iter().filter_map(|note| match &note.what {
        NoteKind::Condition { name } => {
            Some((name, frames.time_s.partition_point(|&it| it < note.time_s)))
        }
        _ => None,
    }));
    let ends = starts
        .iter()
        .skip(1)
        .map(|it| it.1)
        .chain([frames.time_s.len()]);
    let readings = |(&(name, start), end): (&(&String, usize), usize)| {
        // What a frame has as missed was missed by the one before.
        let own = Vec::from_iter(
            (start + 1..end).filter(|&it| frames.is_on_course[it - 1] && frames.is_on_course[it]),
        );
        let of = |column: &[f32]| Vec::from_iter(own.iter().map(|&it| column[it]));
        let figures = [
            Some(own.len() as f32),
            missed_percent(&of(&frames.missed)),
            percentile_of(&of(&frames.cpu_ms), 0.5),
            percentile_of(&of(&frames.cpu_ms), 0.99),
            percentile_of(&of(&frames.gpu_ms), 0.99),
            percentile_of(&of(&frames.pose_age_ms), 0.5),
        ];
        let named = FRAME_FIGURES.into_iter().zip(figures);
        let rounded = named.filter_map(|((column, _), it)| {
            Some((column.into(), (f64::from(it?) * 1e3).round() / 1e3))
        });
        (name.clone(), rounded.collect())
    };
    starts.iter().zip(ends).map(readings).collect()
}
