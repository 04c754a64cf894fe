//! `skerry trenchbroom`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::ensure;

use super::Folders;
use crate::base::user_file::{FileBatch, MayReplace, fingerprint};
use crate::content::map;

/// Has the fingerprint of each file as it was written, so that an edit can be told from an old version.
const RECORD: &str = "skerry-files.json";

pub(super) fn run(folder: &Path, folders: &Folders) -> anyhow::Result<()> {
    let is_anothers = folder.join("GameConfig.cfg").exists() && !folder.join("Skerry.fgd").exists();
    ensure!(
        !is_anothers,
        "{}: another game's configuration is there; give a folder named Skerry",
        folder.display()
    );
    let record = fs::read(folder.join(RECORD)).unwrap_or_default();
    let mut written: BTreeMap<String, u64> = serde_json::from_slice(&record).unwrap_or_default();
    let mut batch = FileBatch::default();
    for (name, bytes) in map::game_files(&*folders.content()?)? {
        let path = folder.join(&name);
        let before = written.insert(name, fingerprint(&bytes));
        if !fs::read(&path).is_ok_and(|there| there == bytes) {
            let may_replace = MayReplace::Unchanged(before.unwrap_or_default());
            batch.add_bytes(&path, may_replace, &bytes)?;
        }
    }
    let as_read = MayReplace::Unchanged(fingerprint(&record));
    batch.add_bytes(
        &folder.join(RECORD),
        as_read,
        &serde_json::to_vec(&written)?,
    )?;
    batch.commit()?;
    Ok(writeln!(io::stdout(), "{}", folder.display())?)
}
