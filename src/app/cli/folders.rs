//! Where a command finds the player's data, and the content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use bevy::log::{error, info, warn};
use clap::Args;

use crate::base::build::shipped_files;
use crate::content::{Content, ContentError, Files, Problem};
use crate::rules::stage::Stage;

#[derive(Args)]
pub(super) struct Folders {
    /// Keep settings, saves, logs, telemetry and mods here instead of in the platform's own folder
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Lay this folder's files over the embedded content. Edits to it show as you play
    #[arg(long, global = true, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Use this mod, besides those in the data folder's `mods`
    #[arg(long = "mod", global = true, value_name = "DIR")]
    mods: Vec<PathBuf>,
}

impl Folders {
    pub fn data(&self) -> anyhow::Result<PathBuf> {
        let own =
            || directories::ProjectDirs::from("", "", "Skerry").map(|d| d.data_local_dir().into());
        self.data_dir
            .clone()
            .or_else(own)
            .context("there is no home folder; give --data-dir")
    }

    /// Those that were named on the command line, and so may be being worked on.
    pub fn edited(&self) -> impl Iterator<Item = &Path> {
        self.mods.iter().chain(&self.assets).map(PathBuf::as_path)
    }

    /// Where a bake or an editor writes: the uppermost of those, or else the player's own overrides.
    pub fn writable(&self) -> anyhow::Result<PathBuf> {
        self.edited()
            .last()
            .map_or_else(|| self.overrides(), |it| Ok(it.into()))
    }

    pub fn overrides(&self) -> anyhow::Result<PathBuf> {
        Ok(self.data()?.join("overrides"))
    }

    /// The mods in the data folder by name, and then the player's overrides.
    fn installed(&self) -> anyhow::Result<Vec<PathBuf>> {
        let mods = std::fs::read_dir(self.data()?.join("mods"))
            .into_iter()
            .flatten()
            .flatten();
        let mods = mods.filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
        let mut installed: Vec<PathBuf> = mods.map(|it| it.path()).collect();
        installed.sort();
        installed.push(self.overrides()?);
        installed.retain(|it| it.is_dir());
        Ok(installed)
    }

    /// From the bottom: the embedded files, what is installed, and what was named.
    pub fn files(&self) -> anyhow::Result<Files> {
        let installed = self.installed()?;
        installed
            .iter()
            .chain(&self.mods)
            .for_each(|folder| info!("mod: {}", folder.display()));
        Ok(self.files_with(&installed)?)
    }

    fn files_with(&self, installed: &[PathBuf]) -> Result<Files, ContentError> {
        let overrides = self.overrides().ok();
        let mut files = Files::default();
        for folder in installed.iter().chain(&self.mods) {
            files = match Some(folder) == overrides.as_ref() {
                true => files.overlaid(folder)?,
                false => files.with_mod(folder)?,
            };
        }
        self.assets
            .iter()
            .try_fold(files, |files, folder| files.overlaid(folder))
    }

    /// The content, less each installed folder that would stop the story. It also gives the names of those.
    /// A fault in what was named on the command line is still an error.
    pub fn playable_content(&self) -> anyhow::Result<(Arc<Content>, Vec<String>)> {
        let (mut kept, mut left_out) = (self.installed()?, Vec::new());
        let load = |installed: &[PathBuf]| {
            let content = Content::load(self.files_with(installed)?)?;
            if installed.iter().any(|folder| replaces_embedded(folder)) {
                ContentError::gather(
                    content
                        .tuning
                        .game
                        .story()
                        .map(|it| Stage::load(&it, &content)),
                )?;
            }
            Ok::<_, ContentError>(content)
        };
        loop {
            let error = match load(&kept) {
                Ok(content) => {
                    kept.iter()
                        .chain(&self.mods)
                        .for_each(|folder| info!("mod: {}", folder.display()));
                    return Ok((content.into(), left_out));
                }
                Err(error) => error,
            };
            let is_blamed = |folder: &Path| {
                error
                    .problems()
                    .iter()
                    .any(|it| Path::new(it.origin.file_name()).starts_with(folder))
            };
            // A fault may show in a file of the game's own, as when a mod's prefab blocks a level's start.
            let first_to_fail = || {
                (0..=kept.len())
                    .find(|&count| load(&kept[..count]).is_err())?
                    .checked_sub(1)
            };
            let culprit = kept.iter().position(|folder| is_blamed(folder));
            let Some(index) =
                culprit.or_else(|| first_to_fail().filter(|_| !self.edited().any(is_blamed)))
            else {
                return Err(error.into());
            };
            let folder = kept.remove(index);
            error!("{error}\n{} is left out", folder.display());
            left_out.push(
                folder
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
            );
        }
    }

    pub fn content(&self) -> anyhow::Result<Arc<Content>> {
        let installed = self.data()?.join("mods");
        let advice = |it: &Problem| {
            Path::new(it.origin.file_name())
                .starts_with(&installed)
                .then(|| {
                    format!(
                        "to play without this mod, move it out of {}",
                        installed.display()
                    )
                })
        };
        let files = self.files()?;
        files
            .misplaced()
            .iter()
            .for_each(|problem| warn!("{problem}"));
        Ok(Arc::new(
            Content::load(files).map_err(|it| it.advised(advice))?,
        ))
    }
}

/// A folder that only adds files, or changes bindings, cannot spoil the story's levels.
fn replaces_embedded(folder: &Path) -> bool {
    let own = Files::default();
    let with_folder = own.clone().overlaid(folder).unwrap_or_default();
    let is_replaced = |path: &String| {
        with_folder
            .bytes(path)
            .next()
            .is_some_and(|it| it.is_ok_and(|(origin, _)| origin.file_name() != path))
            && !path.ends_with(".ogg")
            && !path.ends_with(".light")
    };
    let listed = |files: &Files| {
        [
            files.levels(),
            files.prefabs(),
            files.list("enemies", "toml"),
        ]
    };
    listed(&with_folder)
        .iter()
        .zip(listed(&own))
        .any(|(all, own)| own.iter().any(|(name, path)| all[name] != *path))
        || shipped_files()
            .keys()
            .filter(|it| !it.starts_with("xr-config/"))
            .any(is_replaced)
}
