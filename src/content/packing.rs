//! Which of the content a recording carries. It is the data that a mod could replace, so whatever a
//! mod is kept from is left out, and comes from the build that reads the recording.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use toml_edit::DocumentMut;

use super::files::{LARGEST_FILE_BYTES, SIDE_FILES};
use super::mods::{FOR_THE_WARNINGS, PROTECTED_TUNING, THEIR_PAINTS};
use super::pack::Pack;
use super::prefab::Prefabs;
use super::{Content, ContentError, Files, Origin, Source, has_extension, is_model_file, map};
use crate::base::math::digest;

const FOLDERS: [(&str, &[&str]); 7] = [
    ("animations", &["toml"]),
    ("enemies", &["toml"]),
    ("levels", &["toml", "map"]),
    ("prefabs", &["toml", "glb", "gltf"]),
    ("timelines", &["toml"]),
    ("trees", &["xml"]),
    ("wrist", &["toml"]),
];
const SINGLES: [&str; 5] = [
    "fights.toml",
    "handling.toml",
    "mortar.toml",
    "tactics.toml",
    "tuning.toml",
];
/// Each layer of these adds to those below.
const CATALOGUES: [&str; 6] = [
    "captions.toml",
    "look.toml",
    "materials.toml",
    "particles.toml",
    "sounds.toml",
    "things.toml",
];

fn is_carried(path: &str) -> bool {
    let Some((folder, file)) = path.split_once('/') else {
        return SINGLES.contains(&path) || CATALOGUES.contains(&path);
    };
    let (name, extension) = file.rsplit_once('.').unwrap_or_default();
    let is_warning = folder == "prefabs" && FOR_THE_WARNINGS.contains(&name);
    let is_data = |&(own, kinds): &(&str, &[&str])| own == folder && kinds.contains(&extension);
    let is_plain = FOLDERS.iter().any(is_data) && !name.contains('/');
    (is_plain || folder == "prefabs" && SIDE_FILES.contains(&extension))
        && !is_warning
        && file == file.to_lowercase()
}

/// How a file's lines end makes no difference.
pub(super) fn plain_text(source: &Source) -> String {
    source.unmarked().replace('\r', "")
}

/// Everything that a recording could need, as it is now, before any edit can get between.
pub(super) fn gather(
    files: &Files,
    prefabs: &Prefabs,
    sound_lengths_s: Vec<(String, f32)>,
) -> Result<Pack, ContentError> {
    let listed = FOLDERS
        .iter()
        .flat_map(|(folder, kinds)| files.list_any(folder, kinds).into_values());
    let singles = listed
        .filter(|path| !is_model_file(path))
        .chain(SINGLES.map(String::from));
    // One that cannot be read is reported by whatever needs it.
    let singles = singles.map(|path| (Vec::from_iter(files.read(&path).ok()), path));
    let catalogues = CATALOGUES.map(|path| (files.layers(path).unwrap_or_default(), path.into()));
    let (mut pack, mut bytes) = (
        Pack {
            files: Vec::new(),
            sound_lengths_s,
        },
        0,
    );
    let models = prefabs.model_files().map(|(path, bytes)| {
        (
            vec![Source::new(path, BASE64_STANDARD.encode(bytes))],
            path.into(),
        )
    });
    for (layers, path) in singles.chain(catalogues).chain(models) {
        let path = path.to_lowercase();
        for source in layers.iter().filter(|_| is_carried(&path)) {
            bytes += source.text().len();
            pack.files.push((
                path.clone(),
                without_protected(&path, plain_text(source)).into(),
            ));
            let count = pack.files.len().max(pack.sound_lengths_s.len());
            if bytes > Pack::MOST_BYTES {
                let limit = Pack::MOST_BYTES >> 20;
                return Err(source
                    .whole()
                    .error(format!("this makes more than {limit} MiB of data files")));
            }
            if count > Pack::MOST_FILES {
                let limit = Pack::MOST_FILES;
                return Err(source
                    .whole()
                    .error(format!("this makes more than {limit} data files or sounds")));
            }
        }
    }
    Ok(pack)
}

fn without_protected(path: &str, text: String) -> String {
    let protected = match path {
        "tuning.toml" => PROTECTED_TUNING.to_vec(),
        "look.toml" => THEIR_PAINTS.map(|paint| ("paints", Some(paint))).to_vec(),
        _ => return text,
    };
    let Ok(mut document) = text.parse::<DocumentMut>() else {
        return text;
    };
    for (table, key) in protected {
        match (
            key,
            document
                .get_mut(table)
                .and_then(|it| it.as_table_like_mut()),
        ) {
            (Some(key), Some(table)) => {
                let written = table.iter().map(|(name, _)| name.to_owned());
                for name in Vec::from_iter(written.filter(|name| name.eq_ignore_ascii_case(key))) {
                    table.remove(&name);
                }
            }
            (None, Some(_)) => _ = document.remove(table),
            (_, None) => {}
        }
    }
    document.to_string()
}

/// A carried `tuning.toml`, with this build's own values for what it leaves out.
pub(super) fn with_protected(text: &str, own: &Source) -> Option<String> {
    let (mut document, own): (DocumentMut, DocumentMut) =
        (text.parse().ok()?, own.text().parse().ok()?);
    for (table, key) in PROTECTED_TUNING {
        match key {
            Some(key) => {
                let carried = document.get_mut(table)?.as_table_like_mut()?;
                carried.entry(key).or_insert(own[table][key].clone())
            }
            None => document.entry(table).or_insert(own[table].clone()),
        };
    }
    Some(document.to_string())
}

/// Refuses what no recording that Skerry wrote would hold.
pub(super) fn vet(pack: &Pack, name_of: impl Fn(&str) -> Origin) -> Result<(), ContentError> {
    let files = pack.files.iter().filter_map(|(path, text)| {
        let cause = if !is_carried(path) {
            "a recording cannot carry this file, because a mod cannot".into()
        } else if text.len() as u64 > LARGEST_FILE_BYTES && !is_model_file(path) {
            format!(
                "a content file may hold at most {} MiB",
                LARGEST_FILE_BYTES >> 20
            )
        } else {
            return None;
        };
        Some(name_of(path).error(cause))
    });
    let lengths = pack.sound_lengths_s.iter();
    let lengths =
        lengths.filter(|(_, length_s)| !(0.0..=super::audio_file::LONGEST_S).contains(length_s));
    let lengths = lengths.map(|(path, _)| name_of(path).error("no sound can be of this length"));
    ContentError::unless_none(files.chain(lengths))
}

/// Each level's name, if that is a level's path.
pub(super) fn level_in(path: &str) -> Option<&str> {
    Some(path.strip_prefix("levels/")?.rsplit_once('.')?.0)
}

impl Content {
    /// What a recording carries, of a run that can enter these levels.
    pub fn pack(&self, levels: &[impl AsRef<str>]) -> Arc<Pack> {
        if let Some(pack) = self.files.carried() {
            return pack.clone();
        }
        let files = self
            .data
            .files
            .iter()
            .filter_map(|(path, text)| match level_in(path) {
                Some(name) if levels.iter().all(|it| it.as_ref() != name) => None,
                // A map may name files of its author's, and its translation needs no importer.
                Some(name) if has_extension(path, "map") => {
                    let (native, _) =
                        map::translate(name, &Source::new(path, text.to_string()), self).ok()?;
                    Some((format!("levels/{name}.toml"), native.text().into()))
                }
                _ => Some((path.clone(), text.clone())),
            });
        Arc::new(Pack {
            files: files.collect(),
            sound_lengths_s: self.data.sound_lengths_s.clone(),
        })
    }

    /// A level of the content's own, as a recording would carry it.
    pub fn level_text(&self, name: &str) -> Option<Arc<str>> {
        let pack = self.pack(&[name]);
        let (_, text) = pack
            .files
            .iter()
            .rfind(|(path, _)| level_in(path) == Some(name))?;
        Some(text.clone())
    }

    /// Whether a recording that carries `pack` was made with this very content.
    pub fn is_in(&self, pack: &Pack) -> bool {
        let levels = pack.files.iter().filter_map(|(path, _)| level_in(path));
        *self.pack(&Vec::from_iter(levels)) == *pack
    }

    /// A digest of what the rules read and a recording does not carry.
    pub fn protected_digest(&self) -> u64 {
        let is_protected = |path: &str| !is_carried(path) && path.ends_with(".toml");
        let files = self.manifest.iter().filter(|(path, _)| is_protected(path));
        let tuning = &self.tuning;
        let tables = (
            &tuning.body,
            &tuning.sticks,
            &tuning.teleport,
            &tuning.comfort,
            &tuning.dose,
        );
        digest(&(
            Vec::from_iter(files),
            format!("{tables:?}"),
            tuning.hands.lift_m_s,
        ))
    }
}
