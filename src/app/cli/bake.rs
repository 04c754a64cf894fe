//! `skerry bake`.

use std::io::{self, Write};

use clap::Args;

use super::Folders;
use crate::base::user_file;
use crate::content::bake::{BakeQuality, Lighting, file};
use crate::content::level::Level;

#[derive(Args)]
pub(super) struct BakeOptions {
    #[arg(value_name = "NAME|FILE")]
    level: String,
    /// Trace far fewer rays, for a quick look
    #[arg(long)]
    draft: bool,
    /// Bake nothing, and fail if the level's bake is missing or stale
    #[arg(long, conflicts_with = "draft")]
    check: bool,
}

pub(super) fn run(options: &BakeOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let level = Level::load(&options.level, &content)?;
    if options.check {
        let quality = file::load(&level, &content)?.layout.quality;
        return Ok(writeln!(io::stdout(), "fresh ({quality:?})")?);
    }
    for warning in &level.warnings {
        writeln!(io::stderr(), "warning: {warning}")?;
    }
    let path = file::path(&level, &folders.writable()?)?;
    user_file::check(&path, file::KIND)?;

    let bar = super::progress_bar(level.name.clone())?;
    let quality = if options.draft {
        BakeQuality::Draft
    } else {
        BakeQuality::Full
    };
    let lighting = Lighting::bake(&level, &content, quality, &bar);
    bar.finish();
    let bytes = file::to_bytes(&lighting, &level, &content)?;
    user_file::write(&path, file::KIND, &bytes)?;
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}
