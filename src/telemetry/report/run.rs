//! One telemetry folder, of any version, read into columns.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::base::profiler::CostCategory;
use crate::base::spreadsheet::Spreadsheet;
use crate::content::budgets::Budgets;
use crate::frame::timings::{Hitch, HitchCause, Note, NoteKind};
use crate::telemetry::RunInfo;
use crate::telemetry::folder::{FRAMES, NOTES};
use crate::telemetry::study::folder_name;

const LONGEST_NOTE_BYTES: u64 = 1 << 20;

/// A value for each frame, with NaN where it was not measured.
pub type Column = Vec<f32>;

#[derive(Default)]
pub struct Frames {
    pub time_s: Vec<f64>,
    pub cpu_ms: Column,
    pub gpu_ms: Column,
    pub pose_age_ms: Column,
    pub input_to_display_ms: Column,
    pub missed: Column,
    pub period_ms: Column,
    pub head_x: Column,
    pub head_y: Column,
    pub head_z: Column,
    pub quality: Column,
    pub dose: Column,
    pub pipelines_built: Column,
    pub head_lost: Column,
    /// Whether it is of a trial's course, with no menu up. Before version 3, any frame with no menu up.
    pub is_on_course: Vec<bool>,
    /// For each of [`CostCategory::GROUPS`].
    pub groups: [Column; 9],
}

pub struct Run {
    pub name: String,
    pub about: RunInfo,
    pub budgets: Budgets,
    /// Without those that warmed the pipelines.
    pub frames: Frames,
    pub notes: Vec<Note>,
}

#[derive(Debug, thiserror::Error)]
#[error("there are no frames after the start-up")]
pub(super) struct NoFrames;

impl Run {
    /// A run that kept no budgets of its own is judged by `budgets`.
    pub fn read(folder: &Path, budgets: &Budgets) -> anyhow::Result<Self> {
        let within = |name| move || folder.join(name).display().to_string();
        let about = RunInfo::read(folder)?;
        let frames = read_frames(&folder.join(FRAMES)).with_context(within(FRAMES))?;
        let mut notes = read_notes(&folder.join(NOTES)).with_context(within(NOTES))?;
        // The file's times are rounded.
        let began_s = frames.time_s[0] - 1e-3;
        notes.retain(|note| note.time_s >= began_s || note.what.stands());
        Ok(Self {
            name: about
                .participant
                .clone()
                .unwrap_or_else(|| folder_name(folder)),
            budgets: about.budgets.clone().unwrap_or_else(|| budgets.clone()),
            about,
            frames,
            notes,
        })
    }

    pub fn hitches(&self) -> impl Iterator<Item = (&Note, &Hitch)> {
        self.notes.iter().filter_map(|note| match &note.what {
            NoteKind::Hitch(hitch) => Some((note, hitch)),
            _ => None,
        })
    }

    /// How many each cause made, the most first.
    pub fn hitch_causes(&self) -> Vec<(HitchCause, usize)> {
        let mut counts = BTreeMap::new();
        self.hitches()
            .for_each(|(_, hitch)| *counts.entry(hitch.cause).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// Each level that was entered, with the time, in order.
    pub fn level_entries(&self) -> impl Iterator<Item = (&String, f64)> {
        self.notes.iter().filter_map(|note| match &note.what {
            NoteKind::Level { name } => Some((name, note.time_s)),
            _ => None,
        })
    }

    /// The worst first. A hitch's number is its place in this list, from 1.
    pub fn worst_hitches(&self) -> Vec<(&Note, &Hitch)> {
        let mut worst: Vec<_> = self.hitches().collect();
        worst.sort_by(|(_, a), (_, b)| b.length_ms.total_cmp(&a.length_ms));
        worst
    }

    /// The share of its length for which the runtime kept to half rate, if the run says.
    pub fn half_rate_share(&self) -> Option<f32> {
        let (first_s, last_s) = (*self.frames.time_s.first()?, *self.frames.time_s.last()?);
        let changes = Vec::from_iter(self.notes.iter().filter_map(|note| match note.what {
            NoteKind::Rate { is_halved } => Some((note.time_s.max(first_s).min(last_s), is_halved)),
            _ => None,
        }));
        let ends_s = changes
            .iter()
            .skip(1)
            .map(|&(time_s, _)| time_s)
            .chain([last_s]);
        let halved = changes
            .iter()
            .zip(ends_s)
            .filter(|((_, is_halved), _)| *is_halved);
        let halved_s = halved.fold(0.0, |sum_s, ((start_s, _), end_s)| sum_s + end_s - start_s);
        (!changes.is_empty() && last_s > first_s).then(|| (halved_s / (last_s - first_s)) as f32)
    }

    pub fn length_s(&self) -> f64 {
        self.frames.time_s[self.frames.time_s.len() - 1] - self.frames.time_s[0]
    }
}

fn open_if_there(path: &Path) -> io::Result<Option<BufReader<File>>> {
    path.exists()
        .then(|| File::open(path).map(BufReader::new))
        .transpose()
}

pub(super) fn open_frames(path: &Path) -> anyhow::Result<Spreadsheet<BufReader<File>>> {
    Spreadsheet::open(
        BufReader::with_capacity(1 << 16, File::open(path)?),
        "time_s",
    )
}

fn read_frames(path: &Path) -> anyhow::Result<Frames> {
    let (mut sheet, mut it) = (open_frames(path)?, Frames::default());
    sheet.needed_column("cpu_ms")?;
    let (time, warming) = (sheet.needed_column("time_s")?, sheet.column("warming")?);
    let (paused, condition) = (sheet.column("paused")?, sheet.column("condition")?);
    let named = [
        ("cpu_ms", &mut it.cpu_ms),
        ("gpu_ms", &mut it.gpu_ms),
        ("pose_age_ms", &mut it.pose_age_ms),
        ("input_to_display_ms", &mut it.input_to_display_ms),
        ("missed", &mut it.missed),
        ("period_ms", &mut it.period_ms),
        ("head_x", &mut it.head_x),
        ("head_y", &mut it.head_y),
        ("head_z", &mut it.head_z),
        ("quality", &mut it.quality),
        ("dose", &mut it.dose),
        ("pipelines_built", &mut it.pipelines_built),
        ("head_lost", &mut it.head_lost),
    ];
    let named = named.into_iter().chain(
        CostCategory::GROUPS
            .map(CostCategory::column)
            .into_iter()
            .zip(&mut it.groups),
    );
    let columns = named.map(|(name, values)| Ok((sheet.column(name)?, values)));
    let mut columns = columns.collect::<anyhow::Result<Vec<_>>>()?;
    let mut was_warming = false;
    sheet.each_row(|row| {
        let cell = |column: Option<usize>| column.map_or(Ok(None), |it| row.number(it));
        // What the next frame has as missed was missed by this one.
        let is_warming = cell(warming)? == Some(1.0);
        if std::mem::replace(&mut was_warming, is_warming) || is_warming {
            return Ok(());
        }
        let time_s = row.number(time)?.context("`time_s` is blank")?;
        ensure!(
            it.time_s.last().is_none_or(|&last_s| last_s <= time_s),
            "`time_s` goes back; sort the rows by it"
        );
        it.time_s.push(time_s);
        let has_condition = condition.is_none_or(|it| !row.text(it).is_empty());
        it.is_on_course
            .push(has_condition && cell(paused)? != Some(1.0));
        for (column, values) in &mut columns {
            values.push(cell(*column)?.map_or(f32::NAN, |value| value as f32));
        }
        Ok(())
    })?;
    ensure!(!it.time_s.is_empty(), NoFrames);
    Ok(it)
}

pub(super) fn read_notes(path: &Path) -> anyhow::Result<Vec<Note>> {
    let (Some(mut file), mut notes) = (open_if_there(path)?, Vec::new()) else {
        return Ok(Vec::new());
    };
    for number in 1.. {
        let mut line = Vec::new();
        io::Read::take(&mut file, LONGEST_NOTE_BYTES).read_until(b'\n', &mut line)?;
        match serde_json::from_slice(&line) {
            Ok(note) => notes.push(note),
            // The last line of a run that was killed may be cut off.
            Err(_) if !line.ends_with(b"\n") && file.fill_buf()?.is_empty() => break,
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(cause) => bail!("line {number}: {cause}"),
        }
    }
    Ok(notes)
}
