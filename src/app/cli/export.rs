//! `skerry export`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::Folders;
use crate::base::user_file::{self, MayReplace};
use crate::content::level::Level;
use crate::tools::export::level_as_glb;

#[derive(Args)]
pub(super) struct ExportOptions {
    #[arg(value_name = "NAME|FILE")]
    level: String,
    /// The .glb file to write. It must not be there yet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub(super) fn run(options: &ExportOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let level = Level::load(&options.level, &content)?;
    // A .glb that is there may be a designer's own model.
    user_file::write(
        &options.output,
        MayReplace::Nothing,
        &level_as_glb(&level, &content)?,
    )?;
    Ok(writeln!(io::stdout(), "{}", options.output.display())?)
}
