//! One telemetry folder, of any version, read into columns.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::sittings::SittingSummary;
use crate::base::profiler::CostCategory;
use crate::base::spreadsheet::Spreadsheet;
use crate::content::budgets::Budgets;
use crate::frame::timings::{Hitch, Note, NoteKind};
use crate::telemetry::folder::{ABOUT, ANSWERS, FRAMES, NOTES};
use crate::telemetry::{RunInfo, VERSION};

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
    /// If it is a trial's.
    pub sitting: Option<SittingSummary>,
}

/// `folder` if it is a run's, and otherwise each run's folder in it.
pub fn folders_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let is_run = |folder: &PathBuf| folder.join(FRAMES).is_file();
    let entries = fs::read_dir(folder)
        .with_context(|| format!("{}: cannot open this folder", folder.display()))?;
    let mut found: Vec<PathBuf> = match is_run(&folder.into()) {
        true => vec![folder.into()],
        false => entries
            .flatten()
            .map(|it| it.path())
            .filter(is_run)
            .collect(),
    };
    ensure!(
        !found.is_empty(),
        "{}: there is no {FRAMES} in it, or in any folder in it",
        folder.display()
    );
    found.sort();
    Ok(found)
}

impl Run {
    /// A run that kept no budgets of its own is judged by `budgets`.
    pub fn read(folder: &Path, budgets: &Budgets) -> anyhow::Result<Self> {
        let within = |name| move || folder.join(name).display().to_string();
        let about = read_about(&folder.join(ABOUT)).with_context(within(ABOUT))?;
        let frames = read_frames(&folder.join(FRAMES)).with_context(within(FRAMES))?;
        let mut notes = read_notes(&folder.join(NOTES)).with_context(within(NOTES))?;
        // The file's times are rounded.
        let began_s = frames.time_s[0] - 1e-3;
        notes.retain(|note| note.time_s >= began_s || note.what.stands());
        let answers = Some(folder.join(ANSWERS)).filter(|path| path.exists());
        let sitting = answers.map(|path| SittingSummary::read(&path)).transpose();
        let own_name = std::path::absolute(folder)?
            .file_name()
            .map(|it| it.to_string_lossy().into_owned());
        Ok(Self {
            name: about
                .participant
                .clone()
                .or(own_name)
                .unwrap_or_else(|| folder.display().to_string()),
            budgets: about.budgets.clone().unwrap_or_else(|| budgets.clone()),
            about,
            frames,
            notes,
            sitting: sitting.with_context(within(ANSWERS))?,
        })
    }

    pub fn hitches(&self) -> impl Iterator<Item = (&Note, &Hitch)> {
        self.notes.iter().filter_map(|note| match &note.what {
            NoteKind::Hitch(hitch) => Some((note, hitch)),
            _ => None,
        })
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

fn read_about(path: &Path) -> anyhow::Result<RunInfo> {
    if !path.exists() {
        return Ok(RunInfo::default());
    }
    let source = crate::content::Files::read_from_disk(path)?;
    let about: serde_json::Value = serde_json::from_str(source.unmarked())?;
    if let Some(version) = about["version"].as_u64().filter(|&it| it > VERSION.into()) {
        bail!(
            "this is version {version} telemetry, and this build reads up to version {VERSION}; update Skerry"
        );
    }
    Ok(serde_json::from_value(about)?)
}

pub(super) fn open_frames(path: &Path) -> anyhow::Result<Spreadsheet<BufReader<File>>> {
    Spreadsheet::open(
        BufReader::with_capacity(1 << 16, File::open(path)?),
        "time_s",
    )
}

/// Calls `read` on each whole row. A run that was killed may have left the last one short.
pub(super) fn each_row<R: BufRead>(
    sheet: &mut Spreadsheet<R>,
    mut read: impl FnMut(&Spreadsheet<R>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    while sheet.advance()? {
        if sheet.is_short() {
            let line = sheet.line();
            ensure!(!sheet.advance()?, "line {line} has too few cells");
        } else {
            read(sheet).with_context(|| format!("line {}", sheet.line()))?;
        }
    }
    Ok(())
}

fn read_frames(path: &Path) -> anyhow::Result<Frames> {
    let (mut sheet, mut it) = (open_frames(path)?, Frames::default());
    sheet.needed_column("cpu_ms")?;
    let (time, warming) = (sheet.needed_column("time_s")?, sheet.column("warming")?);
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
    each_row(&mut sheet, |row| {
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
        for (column, values) in &mut columns {
            values.push(cell(*column)?.map_or(f32::NAN, |value| value as f32));
        }
        Ok(())
    })?;
    ensure!(
        !it.time_s.is_empty(),
        "there are no frames after the start-up"
    );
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
