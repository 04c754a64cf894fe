//! `settings.toml`, which holds only what the player has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};
use toml_edit::DocumentMut;

use super::{Content, ContentError, Files, Source, unknown};
use crate::base::user_file;
use crate::base::user_file::MayReplace;
use crate::state::settings::{
    Change, ContentName, LANGUAGE, Presets, SettingSpec, Settings, WRIST_PAGE,
};

const VERSION: i64 = 1;

/// Settings as they are written in a file.
pub type Table = BTreeMap<String, Spanned<Value>>;

/// The changes that a table makes, with its preset first so that the others override that.
pub fn changes_in(table: &Table, source: &Source) -> Result<Vec<Change>, ContentError> {
    let (changes, faults) = sift(table, source);
    ContentError::unless_none(faults).map(|()| changes)
}

/// The same for those that are sound, and what is wrong with the rest.
fn sift(table: &Table, source: &Source) -> (Vec<Change>, Vec<ContentError>) {
    let (mut changes, mut faults) = (Vec::new(), Vec::new());
    for (key, value) in table {
        match Change::checked(key, &text_of(value.get_ref())) {
            Ok(change) => changes.push(change),
            Err(cause) => faults.push(source.at(value.span()).error(cause)),
        }
    }
    changes.sort_by_key(|change| !change.is_preset());
    (changes, faults)
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Boolean(is_on) => if *is_on { "on" } else { "off" }.into(),
        other => other.to_string(),
    }
}

impl Content {
    /// For a setting whose values are up to the content: what they are, and each one.
    fn choices_of(&self, key: &str) -> Option<(&'static str, Vec<&str>)> {
        const SYSTEM: &ContentName = &ContentName::SYSTEM;
        match key {
            WRIST_PAGE => Some((
                "page of the wrist",
                self.wrist_pages.keys().map(|it| &**it).collect(),
            )),
            LANGUAGE => Some((
                "language",
                [SYSTEM.as_str()]
                    .into_iter()
                    .chain(self.languages.all.keys().map(|it| &**it))
                    .collect(),
            )),
            _ => None,
        }
    }

    /// The change that moves a setting on by so many notches.
    pub fn stepped(&self, entry: &SettingSpec, settings: &Settings, notches: i32) -> Change {
        let Some((_, names)) = self.choices_of(entry.key) else {
            return entry.stepped(settings, notches);
        };
        let index = names
            .iter()
            .position(|&it| it == (entry.read)(settings))
            .unwrap_or(0) as i32;
        Change::of(
            entry.key,
            names[(index + notches).rem_euclid(names.len() as i32) as usize],
        )
    }

    /// The defaults, then what was saved, then what was asked for on top of that.
    pub fn settings_after(&self, saved: &[Change], asked: &[Change]) -> anyhow::Result<Settings> {
        for change in asked {
            if let Some((noun, names)) = self.choices_of(&change.key)
                && !names.contains(&&*change.value.to_lowercase())
            {
                anyhow::bail!(unknown(noun, &change.value, names).text);
            }
        }
        let mut asked = asked.to_vec();
        asked.sort_by_key(|change| !change.is_preset());
        let tuned = Change::tuned(self.tuning.sticks.dead_zone, self.keys.vertical_fov_deg);
        let gentle = [Change::of("preset", "gentle")];
        Settings::default().after(
            gentle.iter().chain(&tuned).chain(saved).chain(&asked),
            &self.presets,
        )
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
        let source = self.read()?;
        changes_in(&table_in(&source)?, &source)
    }

    /// All that can be made out of it, and the first thing that is wrong.
    pub fn salvage(&self) -> (Vec<Change>, Option<ContentError>) {
        let fault = match self.load() {
            Ok(changes) => return (changes, None),
            Err(fault) => fault,
        };
        // Each setting has a line to itself, so one that is garbled need not cost the rest.
        let whole = self
            .read()
            .map(|it| it.unmarked().to_owned())
            .unwrap_or_default();
        let lines = whole.lines().map(|line| Source::new("", line.into()));
        let sound = lines.flat_map(|line| sift(&line.toml().unwrap_or_default(), &line).0);
        let mut changes: Vec<Change> = sound.collect();
        changes.sort_by_key(|change| !change.is_preset());
        (changes, Some(fault))
    }

    /// Adds one change, and keeps the rest of the file as it is, comments and bad values and all.
    /// The file is replaced in one step, and not at all if it is not TOML or is of a later version.
    pub fn save(&self, change: &Change, presets: &Presets) -> anyhow::Result<()> {
        let source = self.read()?;
        table_in(&source)?;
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

    fn read(&self) -> Result<Source, ContentError> {
        match self.exists() {
            true => Files::read_from_disk(&self.0),
            false => Ok(Source::new(
                self.0.display(),
                format!("version = {VERSION}\n"),
            )),
        }
    }
}

fn table_in(source: &Source) -> Result<Table, ContentError> {
    let mut table: Table = source.toml()?;
    let version = table.remove("version");
    if let Some(version) = version.filter(|v| text_of(v.get_ref()) != VERSION.to_string()) {
        let cause = format!("this build reads version {VERSION} settings; update Skerry");
        return Err(source.at(version.span()).error(cause));
    }
    Ok(table)
}
