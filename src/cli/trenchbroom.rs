//! `skerry trenchbroom`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::Folders;
use crate::content::{map, write_atomically};

pub(super) fn run(folder: &Path, folders: &Folders) -> anyhow::Result<()> {
    let is_anothers = folder.join("GameConfig.cfg").exists() && !folder.join("Skerry.fgd").exists();
    ensure!(
        !is_anothers,
        "{}: another game's configuration is there; give a folder named Skerry",
        folder.display()
    );
    for (name, bytes) in map::game_files(&*folders.content()?)? {
        let path = folder.join(name);
        write_atomically(&path, &bytes)
            .with_context(|| format!("{}: cannot write this", path.display()))?;
    }
    Ok(writeln!(io::stdout(), "{}", folder.display())?)
}
