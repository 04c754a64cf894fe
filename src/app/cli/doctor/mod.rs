//! `skerry doctor`. `hardware.rs` and `data.rs` have its checks, and `bundle.rs` packs them up to send.

mod bundle;
mod data;
mod hardware;

use std::io::{self, Write};
use std::path::Path;

use anyhow::ensure;

use super::Folders;
use crate::base::SetupError;

/// A check's name, and what it found. That is `None` if an earlier fault made the check impossible.
type Diagnosis = (&'static str, Option<Result<String, SetupError>>);

pub(super) fn run(pack: Option<&Path>, folders: &Folders) -> anyhow::Result<()> {
    pack.map(bundle::check).transpose()?;
    let mut findings = Vec::from(hardware::check(folders)?);
    findings.extend(data::check(folders)?);
    let mut report: String = findings.iter().map(line).collect();
    if let Some(path) = pack {
        bundle::write(path, &report, &folders.data()?)?;
        report += &format!(
            "\nAll this and the latest logs are in {}.\n",
            path.display()
        );
    }
    io::stdout().write_all(report.as_bytes())?;
    let faults = findings
        .iter()
        .filter(|(_, finding)| matches!(finding, Some(Err(_))))
        .count();
    ensure!(faults == 0, "{faults} of {} checks failed", findings.len());
    Ok(())
}

fn line((name, finding): &Diagnosis) -> String {
    match finding {
        Some(Ok(found)) => format!("{name:<12} ok       {found}\n"),
        Some(Err(SetupError { what, remedy })) => {
            let text = format!("{what}\n{remedy}.").replace('\n', &format!("\n{:22}", ""));
            format!("{name:<12} FAULT    {text}\n")
        }
        None => format!("{name:<12} unknown  another fault is in the way\n"),
    }
}
