//! `skerry extract`.

use std::io::{self, Write};

use anyhow::Context;

use super::Folders;
use crate::base::build::shipped_files;
use crate::base::user_file::{FileBatch, MayReplace};
use crate::content::{unknown, within};

pub(super) fn run(paths: &[String], folders: &Folders) -> anyhow::Result<()> {
    let (files, folder, mut out) = (shipped_files(), folders.writable()?, io::stdout());
    if paths.is_empty() {
        return Ok(files.keys().try_for_each(|path| writeln!(out, "{path}"))?);
    }
    let (mut batch, mut copies) = (FileBatch::default(), Vec::new());
    for path in paths {
        let path = path.replace('\\', "/").to_lowercase();
        let bytes = files
            .get(&path)
            .with_context(|| unknown("built-in file", &path, files.keys()).text)?;
        let copy = within(&folder, folder.join(path))?;
        if !copies.contains(&copy) {
            batch.add_bytes(&copy, MayReplace::Nothing, bytes)?;
            copies.push(copy);
        }
    }
    batch.commit()?;
    Ok(copies
        .iter()
        .try_for_each(|copy| writeln!(out, "{}", copy.display()))?)
}
