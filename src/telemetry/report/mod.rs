//! Reads telemetry folders and studies, and writes one page on them. `docs/telemetry.md` says what each figure
//! means, and `docs/results.md` how a study is analysed.
//!
//! Start with [`Report::read`], and then `page.rs`.

mod chart;
mod comparison;
mod details;
mod figures;
mod map;
mod matching;
mod page;
pub mod results;
mod run;
mod statistics;
mod summary;
mod trace;

use std::path::PathBuf;

use anyhow::ensure;
use bevy::tasks::TaskPoolBuilder;

pub use figures::Figures;
pub use page::PAGE_KIND;
pub use run::Run;
pub use summary::RunSummary;
pub use trace::{TRACE_KIND, write_trace};

use super::folder::{ANSWERS, FRAMES};
use super::study::{Study, folder_name, is_sitting, run_folders};
use crate::content::Content;
use results::StudyResults;

/// With more sittings than this, none has charts of its own.
const MOST_SITTINGS_IN_DETAIL: usize = 6;
/// Each holds one run's frames.
const MOST_READERS: usize = 8;

pub struct Report {
    /// Each run's or sitting's.
    pub folders: Vec<PathBuf>,
    /// Of those that have frames.
    pub runs: Vec<RunSummary>,
    pub studies: Vec<StudyResults>,
    /// A sentence on each sitting that has no answers, and so is in no study.
    pub omissions: Vec<String>,
}

impl Report {
    /// Each of `given` is a run's folder, or a folder of them.
    pub fn read(given: &[PathBuf], content: &Content) -> anyhow::Result<Self> {
        let mut folders = Vec::new();
        for folder in given {
            let found = run_folders(folder)?;
            ensure!(
                !found.is_empty(),
                "{}: there is no {FRAMES} or {ANSWERS} in it, or in any folder in it",
                folder.display()
            );
            folders.extend(found);
        }
        let studies = Study::read_all(&folders)?;
        let is_unread = |it: &&PathBuf| {
            is_sitting(it) && studies.iter().all(|study| !study.about.contains_key(*it))
        };
        let omission = |it: &PathBuf| {
            format!(
                "Sitting {} is left out, because its {ANSWERS} is missing or empty.",
                folder_name(it)
            )
        };
        let omissions = folders.iter().filter(is_unread).map(omission).collect();
        let are_few = folders.iter().filter(|it| is_sitting(it)).count() <= MOST_SITTINGS_IN_DETAIL;
        let threads = bevy::tasks::available_parallelism().min(MOST_READERS);
        let runs = TaskPoolBuilder::new()
            .num_threads(threads)
            .build()
            .scope(|readers| {
                for folder in folders.iter().filter(|it| it.join(FRAMES).is_file()) {
                    readers.spawn(async move {
                        match Run::read(folder, &content.budgets) {
                            // Its answers matter more than its frames.
                            Err(fault) if is_sitting(folder) && fault.is::<run::NoFrames>() => {
                                Ok(None)
                            }
                            run => anyhow::Ok(Some(RunSummary::of(
                                folder,
                                &run?,
                                (are_few || !is_sitting(folder)).then_some(content),
                            ))),
                        }
                    });
                }
            });
        let runs: Vec<_> = runs
            .into_iter()
            .filter_map(Result::transpose)
            .collect::<Result<_, _>>()?;
        let studies = studies.into_iter().map(|it| StudyResults::of(it, &runs));
        Ok(Self {
            studies: studies.collect::<Result<_, _>>()?,
            folders,
            omissions,
            runs,
        })
    }
}
