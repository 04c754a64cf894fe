//! `skerry report`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;

use super::Folders;
use crate::base::user_file::FileBatch;
use crate::telemetry::report;
use crate::telemetry::report::{Figures, Run};

#[derive(Args)]
pub(super) struct ReportOptions {
    /// A run's telemetry folder, or a folder of them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Write the page there
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Exit with status 1 if a budget is broken
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(options: &ReportOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let found = options
        .folders
        .iter()
        .map(|folder| report::folders_in(folder));
    let found = found.collect::<anyhow::Result<Vec<_>>>()?.concat();
    for path in [&options.output].into_iter().chain(&options.trace) {
        ensure!(
            !is_data_of(&found, path),
            "{}: that is one of a run's own files; choose another name",
            path.display()
        );
    }
    let runs = found
        .iter()
        .map(|folder| Run::read(folder, &content.budgets));
    let runs = runs.collect::<anyhow::Result<Vec<_>>>()?;
    let figures: Vec<Figures> = runs.iter().map(Figures::of).collect();
    let (mut batch, page) = (
        FileBatch::default(),
        report::page(&runs, &figures, &content),
    );
    batch.add_bytes(&options.output, report::PAGE_KIND, page.as_bytes())?;
    if let Some(path) = &options.trace {
        batch.add(path, report::TRACE_KIND, |file| {
            report::write_trace(&found, BufWriter::new(file))
        })?;
    }
    batch.commit()?;

    let mut broken = 0;
    for (run, faults) in runs.iter().zip(figures.iter().map(Figures::faults)) {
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
    use crate::telemetry::folder::{ABOUT, ANSWERS, FRAMES, NOTES};
    let names = [ABOUT, FRAMES, NOTES, ANSWERS, "ssq.csv"];
    let mut files = folders
        .iter()
        .flat_map(|folder| names.map(|name| folder.join(name)));
    path.canonicalize()
        .is_ok_and(|path| files.any(|file| file.canonicalize().is_ok_and(|it| it == path)))
}
