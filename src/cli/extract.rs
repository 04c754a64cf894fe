//! `skerry extract`.

use std::io::{self, Write};

use anyhow::{Context, ensure};

use super::Folders;
use crate::content::{embedded_files, unknown, within, write_atomically};

pub(super) fn run(paths: &[String], folders: &Folders) -> anyhow::Result<()> {
    let (files, folder, mut out) = (embedded_files(), folders.writable()?, io::stdout());
    if paths.is_empty() {
        return Ok(files.keys().try_for_each(|path| writeln!(out, "{path}"))?);
    }
    let copy_of = |path: &String| {
        let path = path.replace('\\', "/").to_lowercase();
        let bytes = files
            .get(&path)
            .with_context(|| unknown("built-in file", &path, files.keys()))?;
        let copy = within(&folder, folder.join(path))?;
        ensure!(
            !copy.exists(),
            "{}: there is a file there already",
            copy.display()
        );
        Ok((copy, bytes))
    };
    for (copy, bytes) in paths
        .iter()
        .map(copy_of)
        .collect::<anyhow::Result<Vec<_>>>()?
    {
        write_atomically(&copy, bytes)
            .with_context(|| format!("{}: cannot write this", copy.display()))?;
        writeln!(out, "{}", copy.display())?;
    }
    Ok(())
}
