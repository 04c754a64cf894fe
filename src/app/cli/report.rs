//! `skerry report`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;

use super::Folders;
use crate::base::user_file::FileBatch;
use crate::telemetry::folder::{ABOUT, ANSWERS, FRAMES, NOTES, SSQ_SHEET};
use crate::telemetry::report::{self, Report};

#[derive(Args)]
pub(super) struct ReportOptions {
    /// A run's telemetry folder, or a folder of them, such as a study
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Write the page there
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write a study's results, participants and contrasts there, as CSV
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Also write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Exit with status 1 if a budget is broken
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(options: &ReportOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let found = Report::read(&options.folders, &content)?;
    for path in [&options.output].into_iter().chain(&options.trace) {
        ensure!(
            !is_data_of(&found.folders, path),
            "{}: that is one of a run's own files; choose another name",
            path.display()
        );
    }
    let mut batch = FileBatch::default();
    batch.add_bytes(&options.output, report::PAGE_KIND, found.page().as_bytes())?;
    if let Some(path) = &options.trace {
        let with_frames = Vec::from_iter(found.runs.iter().map(|it| it.folder.clone()));
        batch.add(path, report::TRACE_KIND, |file| {
            report::write_trace(&with_frames, BufWriter::new(file))
        })?;
    }
    if let Some(folder) = &options.tables {
        ensure!(
            !found.studies.is_empty(),
            "`--tables` needs a study, and these folders have no {ANSWERS}"
        );
        for (name, kind, bytes) in report::results::tables(&found.studies)? {
            batch.add_bytes(&folder.join(name), kind, &bytes)?;
        }
    }
    batch.commit()?;

    for omission in &found.omissions {
        writeln!(io::stdout(), "{omission}")?;
    }
    for study in &found.studies {
        let simulated = if study.study.is_simulated {
            " (simulated)"
        } else {
            ""
        };
        writeln!(
            io::stdout(),
            "{}{simulated}. {}",
            study.name_among(&found.studies).escape_debug(),
            study.tally()
        )?;
    }
    let mut broken = 0;
    for run in &found.runs {
        let faults = run.figures.faults();
        let verdict = if faults.is_empty() {
            "within budget"
        } else {
            "over budget"
        };
        let lines: String = faults.iter().map(|fault| format!("\n  {fault}")).collect();
        writeln!(
            io::stdout(),
            "{}: {verdict}{lines}",
            run.name.escape_debug()
        )?;
        broken += faults.len();
    }
    ensure!(!options.strict || broken == 0, "budgets broken: {broken}");
    Ok(())
}

fn is_data_of(folders: &[PathBuf], path: &Path) -> bool {
    let names = [ABOUT, FRAMES, NOTES, ANSWERS, SSQ_SHEET];
    let mut files = folders
        .iter()
        .flat_map(|folder| names.map(|name| folder.join(name)));
    path.canonicalize()
        .is_ok_and(|path| files.any(|file| file.canonicalize().is_ok_and(|it| it == path)))
}
