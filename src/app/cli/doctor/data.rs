//! Checks what is in the player's data folder.

use std::path::Path;

use super::Diagnosis;
use crate::app::cli::{Folders, check};
use crate::base::SetupError;
use crate::base::user_file::{self, MayReplace};
use crate::content::settings_file::SettingsFile;
use crate::session::saves::Saves;

pub(super) fn check(folders: &Folders) -> anyhow::Result<[Diagnosis; 3]> {
    let data = folders.data()?;
    Ok([
        ("settings", Some(settings(&data))),
        ("mods", Some(mods(folders))),
        ("saves", Some(saves(&data))),
    ])
}

fn settings(data: &Path) -> Result<String, SetupError> {
    let changes = SettingsFile::in_folder(data).load().map_err(|fault| {
        SetupError::new(
            fault.to_string(),
            "Correct or delete that line. Until then the game plays without it",
        )
    })?;
    Ok(format!("{} changed", changes.len()))
}

fn mods(folders: &Folders) -> Result<String, SetupError> {
    let fault = |what| {
        SetupError::new(
            what,
            "Run `skerry check` for the whole list. Correct that mod, or move it away",
        )
    };
    let files = folders
        .files()
        .map_err(|error| fault(format!("{error:#}")))?;
    let names = Vec::from_iter(
        files
            .folders()
            .flat_map(Path::file_name)
            .map(|name| name.to_string_lossy()),
    );
    if names.is_empty() {
        return Ok("none".into());
    }
    let findings = check::findings(None, folders).map_err(|error| fault(format!("{error:#}")))?;
    match findings
        .problems
        .into_iter()
        .chain(files.misplaced())
        .next()
    {
        Some(problem) => Err(fault(problem.to_string())),
        None => Ok(names.join(", ")),
    }
}

fn saves(data: &Path) -> Result<String, SetupError> {
    let saves = Saves::in_folder(data);
    user_file::check(&saves.slot("doctor"), MayReplace::Nothing).map_err(|error| {
        SetupError::new(
            format!("{error:#}"),
            "Make the data folder writable, or choose another with `--data-dir`",
        )
    })?;
    let listed = saves.list();
    let faults = Vec::from_iter(listed.iter().filter_map(|save| save.progress.clone().err()));
    match faults.is_empty() {
        true => Ok(format!("{} can be loaded", listed.len())),
        false => Err(SetupError::new(
            faults.join("\n"),
            "The other saves are not affected. Move these away to stop this message",
        )),
    }
}
