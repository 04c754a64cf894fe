//! `skerry scenario`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use bevy::tasks::TaskPool;
use clap::Args;
use walkdir::WalkDir;

use super::{Folders, replay};
use crate::base::user_file::fingerprint;
use crate::content::has_extension;
use crate::tools::scenario::{EXTENSION, Scenario, StageCache};

#[derive(Args)]
pub(super) struct ScenarioOptions {
    /// A scenario, or a folder of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run one scenario, and then show it as a replay
    #[arg(long)]
    pub watch: bool,
    /// Keep one scenario's recording there, whether it passes or fails
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub(super) fn run(options: &ScenarioOptions, folders: &Folders) -> anyhow::Result<()> {
    let files = files_in(&options.paths)?;
    let is_kept = options.watch || options.record.is_some();
    ensure!(
        files.len() == 1 || !is_kept,
        "--watch and --record take one scenario, and there are {}",
        files.len()
    );
    let (stages, shelf) = (
        &StageCache::new(folders.content()?),
        &folders.data()?.join("scenarios"),
    );
    let recording_of = &|file: &Path| {
        options
            .record
            .clone()
            .unwrap_or_else(|| shelf.join(recording_name(file)))
    };
    let verdicts = TaskPool::new().scope(|scope| {
        for file in &files {
            scope.spawn(async move { verdict(file, stages, &recording_of(file), is_kept) });
        }
    });

    let (mut out, mut failed) = (io::stdout(), 0);
    for verdict in &verdicts {
        let fault = verdict
            .as_ref()
            .map_or_else(|error| Some(format!("{error:#}")), Clone::clone);
        if let Some(fault) = fault {
            writeln!(out, "{fault}\n")?;
            failed += 1;
        }
    }
    writeln!(out, "{} passed, {failed} failed", files.len() - failed)?;
    if options.watch && verdicts[0].is_ok() {
        replay::watch(recording_of(&files[0]), folders)?;
    }
    match failed {
        0 => Ok(()),
        _ => Err(AlreadyReported.into()),
    }
}

/// The output has said all that there is to say of a failure.
#[derive(Debug, thiserror::Error)]
#[error("a scenario failed")]
pub(super) struct AlreadyReported;

/// What to say of it, if it ran and failed.
fn verdict(
    file: &Path,
    stages: &StageCache,
    recording: &Path,
    is_kept: bool,
) -> anyhow::Result<Option<String>> {
    let scenario = Scenario::read(file)?;
    // Someone may only want to look at it.
    if !is_kept {
        scenario.check_it_expects_something()?;
    }
    let Some(failure) = scenario.run(stages, is_kept.then_some(recording))? else {
        return Ok(None);
    };
    // It goes the same way each time, so only one that fails pays for a recording.
    let recorded = if is_kept {
        Ok(None)
    } else {
        scenario.run(stages, Some(recording))
    };
    Ok(Some(match recorded {
        Ok(_) => format!(
            "{failure}\n  watch it: skerry replay \"{}\" --tick {}",
            recording.display(),
            failure.tick.lead_up().0
        ),
        Err(error) => format!("{failure}\n  there is no recording: {error:#}"),
    }))
}

/// Two folders may each have a scenario of this name.
fn recording_name(file: &Path) -> String {
    let whole = std::path::absolute(file).unwrap_or_default();
    let stem = file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|it: char| !it.is_alphanumeric(), "-");
    format!(
        "{stem}-{:06x}.skerry",
        fingerprint(whole.as_os_str().as_encoded_bytes()) >> 40
    )
}

fn files_in(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        let is_hidden = |it: &walkdir::DirEntry| {
            it.depth() > 0 && it.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|it| !is_hidden(it))
        {
            let entry = entry.map_err(|error| anyhow!("{error}"))?;
            if !entry.path().is_dir()
                && (entry.depth() == 0 || has_extension(entry.path(), EXTENSION))
            {
                files.push(entry.into_path());
            }
        }
        ensure!(
            files.len() > before,
            "{}: there is no .{EXTENSION} file in it",
            path.display()
        );
    }
    Ok(files)
}
