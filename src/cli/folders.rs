//! Where a command finds the player's data, and the content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use bevy::log::info;
use clap::Args;

use crate::content::{Content, Files, Problem};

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

    fn overrides(&self) -> anyhow::Result<PathBuf> {
        Ok(self.data()?.join("overrides"))
    }

    /// From the bottom: the embedded files, installed mods by name, the player's overrides, and what was named.
    pub fn files(&self) -> anyhow::Result<Files> {
        let installed = std::fs::read_dir(self.data()?.join("mods"))
            .into_iter()
            .flatten()
            .flatten();
        let installed = installed
            .filter(|it| !it.file_name().to_string_lossy().starts_with('.'))
            .map(|it| it.path());
        let mut installed: Vec<PathBuf> = installed.filter(|it| it.is_dir()).collect();
        installed.sort();
        let add_mod = |files: Files, folder: &PathBuf| {
            info!("mod: {}", folder.display());
            files.with_mod(folder)
        };
        let overrides = Some(self.overrides()?).filter(|folder| folder.is_dir());
        let files = installed.iter().try_fold(Files::default(), add_mod)?;
        let files = overrides
            .iter()
            .try_fold(files, |files, folder| files.overlaid(folder))?;
        let files = self.mods.iter().try_fold(files, add_mod)?;
        Ok(self
            .assets
            .iter()
            .try_fold(files, |files, folder| files.overlaid(folder))?)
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
        Ok(Arc::new(
            Content::load(self.files()?).map_err(|it| it.advised(advice))?,
        ))
    }
}
