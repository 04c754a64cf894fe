//! `skerry translate`.

use std::io::{self, Write};

use clap::Args;

use super::Folders;
use crate::tools::check::all_wordings;

#[derive(Args)]
pub(super) struct TranslateOptions {
    /// Such as fr or pt-BR. It need have no files yet
    language: String,
    /// The story, signs and captions, and not the interface
    #[arg(long)]
    content: bool,
}

pub(super) fn run(options: &TranslateOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let language = content
        .languages
        .named_or_new(&options.language.to_lowercase())?;
    let entries = match options.content {
        true => language.content_to_translate(&all_wordings(&content)),
        false => language.interface_to_translate(),
    };
    Ok(io::stdout().write_all(entries.as_bytes())?)
}
