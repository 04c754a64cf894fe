//! `skerry check`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::bail;

use super::Folders;
use crate::content::ContentError;
use crate::tools::check::{CheckTarget, Findings};

pub(super) fn findings(path: Option<&Path>, folders: &Folders) -> anyhow::Result<Findings> {
    let target = folders.files().and_then(|files| match path {
        Some(path) => Ok(CheckTarget::at(path, files)?),
        None => Ok(CheckTarget::everything(files)),
    });
    Ok(match target {
        Ok(target) => Findings::of(target),
        Err(error) => error.downcast::<ContentError>()?.into(),
    })
}

pub(super) fn run(path: Option<&Path>, folders: &Folders) -> anyhow::Result<()> {
    let findings = findings(path, folders)?;
    let mut out = io::stdout().lock();
    let warnings = findings
        .warnings
        .iter()
        .map(|it| format!("{}: warning: {}", it.origin, it.cause));
    let printed = warnings
        .chain(findings.problems.iter().map(ToString::to_string))
        .try_for_each(|line| writeln!(out, "{line}"));
    match findings.problems.len() {
        0 => Ok(printed.and_then(|()| writeln!(out, "no problems"))?),
        1 => bail!("there is 1 problem"),
        count => bail!("there are {count} problems"),
    }
}
