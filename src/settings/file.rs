//! `settings.toml`, which holds only what the player has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};
use toml_edit::DocumentMut;

use super::{Change, Presets, Settings};
use crate::content::{ContentError, Files, Source};
use crate::user_file::{self, MayReplace};

const VERSION: i64 = 1;

/// Settings as they are written in a file.
pub type Table = BTreeMap<String, Spanned<Value>>;

/// The changes that a table makes, with its preset first so that the others override that.
pub fn changes_in(table: &Table, source: &Source) -> Result<Vec<Change>, ContentError> {
    let change = |(key, value): (&String, &Spanned<Value>)| {
        Change::checked(key, &text_of(value.get_ref()))
            .map_err(|cause| source.at(value.span()).error(cause))
    };
    let mut changes = table.iter().map(change).collect::<Result<Vec<_>, _>>()?;
    changes.sort_by_key(|change| !change.is_preset());
    Ok(changes)
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Boolean(is_on) => if *is_on { "on" } else { "off" }.into(),
        other => other.to_string(),
    }
}

/// The player's settings file, whether or not it is there yet.
#[derive(Clone)]
pub struct SettingsFile(PathBuf);

impl SettingsFile {
    pub fn in_folder(data: &Path) -> Self {
        Self(data.join("settings.toml"))
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// What the player has changed.
    pub fn load(&self) -> Result<Vec<Change>, ContentError> {
        Ok(self.read()?.1)
    }

    /// Adds one change, and keeps the rest of the file as it is, comments and all. The file is
    /// replaced in one step, and not at all if there is a fault in it.
    pub fn save(&self, change: &Change, presets: &Presets) -> anyhow::Result<()> {
        let (source, _) = self.read()?;
        let mut document: DocumentMut = source.text().parse()?;
        let mut chosen = Settings::default();
        chosen.apply(change, presets).map_err(anyhow::Error::msg)?;
        let implied = presets.get(&chosen.preset).filter(|_| change.is_preset());
        let outdated: Vec<&Change> = implied.into_iter().flatten().chain([change]).collect();
        document.retain(|key, _| {
            key == change.key || !outdated.iter().any(|c| c.key.eq_ignore_ascii_case(key))
        });

        let mut value = change
            .value
            .parse()
            .unwrap_or_else(|_| toml_edit::Value::from(&change.value));
        if let Some(old) = document.get(&change.key).and_then(|item| item.as_value()) {
            *value.decor_mut() = old.decor().clone();
        }
        document[&change.key] = value.into();
        let as_read = MayReplace::Unchanged(user_file::fingerprint(source.text().as_bytes()));
        user_file::write(&self.0, as_read, document.to_string().as_bytes())
    }

    fn read(&self) -> Result<(Source, Vec<Change>), ContentError> {
        let source = if self.exists() {
            Files::read_from_disk(&self.0)?
        } else {
            Source::new(self.0.display(), format!("version = {VERSION}\n"))
        };
        let mut table: Table = source.toml()?;
        if let Some(version) = table
            .remove("version")
            .filter(|v| text_of(v.get_ref()) != VERSION.to_string())
        {
            let cause = format!("this build reads version {VERSION} settings; update Skerry");
            return Err(source.at(version.span()).error(cause));
        }
        let changes = changes_in(&table, &source)?;
        Ok((source, changes))
    }
}
