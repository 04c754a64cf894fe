//! What is to be checked. A file may be anywhere, and is read as if it were in its proper place.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::content::questionnaire::QUESTIONNAIRES;
use crate::content::{Content, ContentError, Files, Origin, has_extension};

const FOLDERS: [&str; 8] = [
    "levels",
    "prefabs",
    "enemies",
    "animations",
    "timelines",
    "trees",
    "wrist",
    "protocols",
];
/// The keys that give away a file that is in no such folder. It is of the kind that it has most keys of.
const TELLTALES: [(&str, &[&str]); 9] = [
    (
        "levels",
        &[
            "title",
            "start",
            "sea_m",
            "shapes",
            "lamps",
            "vents",
            "objectives",
            "triggers",
            "enemies",
        ],
    ),
    (
        "protocols",
        &[
            "title",
            "seconds",
            "rest_seconds",
            "rating_every_seconds",
            "settings",
            "conditions",
            "staircase",
        ],
    ),
    (
        QUESTIONNAIRES,
        &["title", "source", "question", "scale", "items", "scores"],
    ),
    ("enemies", &["body", "senses", "attack"]),
    ("animations", &["stride_m"]),
    ("prefabs", &["shapes", "joints", "lamps", "vents"]),
    (
        "timelines",
        &[
            "audio",
            "animation",
            "activation",
            "light",
            "signal",
            "camera",
        ],
    ),
    ("wrist", &["rows"]),
    ("xr-config/bindings", &["profile", "left", "right"]),
];

pub struct CheckTarget {
    pub(super) files: Files,
    /// The same, if it is a folder that someone might install.
    pub(super) as_a_mod: Option<Files>,
    scope: CheckScope,
}

enum CheckScope {
    Everything,
    /// By its name or its path.
    Level(String),
    /// With the files that it names.
    Protocol(PathBuf),
    /// A file that levels may use.
    Shared(PathBuf),
}

impl CheckTarget {
    pub fn everything(files: Files) -> Self {
        Self {
            files,
            as_a_mod: None,
            scope: CheckScope::Everything,
        }
    }

    /// One file, or a folder of content.
    pub fn at(path: &Path, mut files: Files) -> Result<Self, ContentError> {
        if path.is_dir() {
            return Ok(Self {
                as_a_mod: Some(files.clone().with_mod(path)?),
                ..Self::everything(files.overlaid(path)?)
            });
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let whole = std::path::absolute(path).unwrap_or(path.into());
        let parent = whole.parent().and_then(Path::file_name).unwrap_or_default();
        let in_place = FOLDERS.into_iter().find(|it| parent == *it);
        if in_place.is_some() {
            // Its neighbours are what it is most likely to name.
            let root = path
                .ancestors()
                .nth(2)
                .filter(|it| it.is_dir())
                .map_or(whole.ancestors().nth(2).unwrap_or(&whole), |it| it);
            files = files.overlaid(root)?;
        }
        let single = [name.to_string(), format!("xr-config/{name}")]
            .into_iter()
            .find(|it| Files::default().read(it).is_ok());
        let is_model = has_extension(path, "glb") || has_extension(path, "gltf");
        let folder = match in_place {
            _ if has_extension(path, "map") => "levels",
            _ if has_extension(path, "xml") => "trees",
            _ if has_extension(path, "ftl") && parent == "content" => "languages/content",
            _ if has_extension(path, "ftl") => "languages",
            _ if is_model => "prefabs",
            // A protocol's questionnaires may lie beside it.
            Some("protocols") if folder_by_its_keys(path).is_ok_and(|it| it == QUESTIONNAIRES) => {
                QUESTIONNAIRES
            }
            Some(folder) => folder,
            None if single.is_some() => "",
            None => folder_by_its_keys(path)?,
        };
        // A file that is not there would otherwise pass.
        if is_model {
            Files::bytes_from_disk(path)?;
        } else {
            Files::read_from_disk(path)?;
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let proper = match folder {
            "levels" => {
                // One in its folder has its bake in `light`, unless it was baked as a file.
                let is_named = in_place == Some("levels") && !path.with_extension("light").exists();
                let name = if is_named {
                    stem.into()
                } else {
                    path.display().to_string()
                };
                return Ok(Self {
                    files,
                    as_a_mod: None,
                    scope: CheckScope::Level(name),
                });
            }
            "protocols" => {
                return Ok(Self {
                    files,
                    as_a_mod: None,
                    scope: CheckScope::Protocol(path.into()),
                });
            }
            "" => single.unwrap_or_default(),
            _ if is_model => format!("prefabs/{name}"),
            "languages" | "languages/content" => format!("{folder}/{stem}.ftl"),
            "trees" => format!("trees/{stem}.xml"),
            _ => format!("{folder}/{stem}.toml"),
        };
        Ok(Self {
            files: files.with_stray(proper, path),
            as_a_mod: None,
            scope: CheckScope::Shared(path.into()),
        })
    }

    pub(super) fn levels(&self, content: &Content) -> Vec<String> {
        match &self.scope {
            CheckScope::Everything => content.files.levels().into_keys().collect(),
            CheckScope::Level(name) => vec![name.clone()],
            CheckScope::Shared(_) | CheckScope::Protocol(_) => Vec::new(),
        }
    }

    /// Whether it is all the game's own content, and nothing else.
    pub(super) fn is_the_game(&self) -> bool {
        matches!(self.scope, CheckScope::Everything) && self.files.is_bare()
    }

    pub(super) fn protocol(&self) -> Option<&Path> {
        match &self.scope {
            CheckScope::Protocol(path) => Some(path),
            _ => None,
        }
    }

    /// Whether a problem in what levels share is one that was asked about.
    pub(super) fn covers(&self, origin: &Origin) -> bool {
        match &self.scope {
            CheckScope::Everything => true,
            CheckScope::Level(_) | CheckScope::Protocol(_) => false,
            CheckScope::Shared(path) => {
                Path::new(origin.file_name()).file_stem() == path.file_stem()
            }
        }
    }
}

fn folder_by_its_keys(path: &Path) -> Result<&'static str, ContentError> {
    let source = Files::read_from_disk(path)?;
    let table: toml::Table = if has_extension(path, "toml") {
        source.toml()?
    } else {
        toml::Table::new()
    };
    let count = |keys: &[&str]| keys.iter().filter(|&&key| table.contains_key(key)).count();
    // Of equals, the kind with the fewest keys of its own fits best.
    let best = TELLTALES
        .into_iter()
        .max_by_key(|(_, keys)| (count(keys), Reverse(keys.len())));
    best.filter(|(_, keys)| count(keys) > 0)
        .map(|(folder, _)| folder)
        .ok_or_else(|| {
            source.whole().top().error(format!(
                "cannot tell what kind of content this is; put it in one of the folders {}",
                FOLDERS.join(", ")
            ))
        })
}
