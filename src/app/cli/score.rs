//! `skerry score`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;

use crate::tools::scoring::{Coding, Scores};

/// A file of the wrong kind would otherwise fill the screen.
const MOST_FAULTS_SHOWN: usize = 40;

/// Scores each row that is whole, and names the fault in each that is not.
pub(super) fn run(paths: &[PathBuf], coding: Option<Coding>) -> anyhow::Result<()> {
    let mut scores = Scores::default();
    paths
        .iter()
        .try_for_each(|path| scores.read(path, coding))?;
    scores.write(io::stdout().lock())?;
    scores
        .remarks
        .iter()
        .try_for_each(|it| writeln!(io::stderr(), "{it}"))?;
    let mut faults = scores.faults;
    let more = faults.split_off(faults.len().min(MOST_FAULTS_SHOWN)).len();
    faults.extend((more > 0).then(|| format!("and {more} more")));
    ensure!(
        faults.is_empty(),
        "some rows were not scored\n{}",
        faults.join("\n")
    );
    Ok(())
}
