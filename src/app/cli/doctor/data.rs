//! Checks what is in the player's data folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::Diagnosis;
use crate::app::cli::{Folders, check};
use crate::base::SetupError;

use crate::base::user_file::{self, MayReplace};
use crate::content::has_extension;
use crate::content::settings_file::SettingsFile;
use crate::history::file::RecordingReader;
use crate::session::saves::{Save, Saves};

pub(super) fn check(folders: &Folders) -> anyhow::Result<[Diagnosis; 3]> {
    let data = folders.data()?;
    Ok([
        ("settings", Some(settings(&data))),
        (
            "mods",
            Some(unpacked(&data.join("mods")).and_then(|()| mods(folders))),
        ),
        ("saves", Some(saves(&data))),
    ])
}

fn settings(data: &Path) -> Result<String, SetupError> {
    let changes = SettingsFile::in_folder(data).load().map_err(|fault| {
        SetupError::new(
            fault.to_string(),
            "Correct that, or delete the file to go back to the defaults",
        )
    })?;
    Ok(format!("{} changed", changes.len()))
}

/// The game takes no notice of a mod that is still in its archive.
fn unpacked(mods: &Path) -> Result<(), SetupError> {
    let is_stray = |path: &PathBuf| {
        ["zip", "7z", "rar"]
            .iter()
            .any(|kind| has_extension(path, kind))
    };
    let entries = fs::read_dir(mods).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(is_stray)
        .min()
        .map_or(Ok(()), |stray| {
            Err(SetupError::new(
                format!("{} is not used", stray.display()),
                "Unpack each mod into a folder of its own, such as mods/NAME/levels",
            ))
        })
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
        true => Ok(format!(
            "{} can be loaded{}",
            listed.len(),
            String::from_iter(listed.iter().filter_map(damage))
        )),
        false => Err(SetupError::new(
            faults.join("\n"),
            "The other saves are not affected. Move these away to stop this message",
        )),
    }
}

/// A save that a crash has cut short still loads, as far as it goes.
fn damage(save: &Save) -> Option<String> {
    let damage = RecordingReader::open(&save.path).ok()?.damage?;
    Some(format!(
        "; {} is not whole ({damage})",
        save.path.file_name()?.display()
    ))
}
