//! Loads and checks everything that a designer writes, before play. Most files here read one kind of
//! content file. The light baker, and the player's settings file, are here too.
//!
//! Start with [`Content::load`]. `files.rs` finds a file among the mods, and `problem.rs` has the errors.
//! `docs/content.md` has the formats.

pub mod animation;
pub mod archetype;
pub mod audio_file;
pub mod bake;
pub mod bindings;
pub mod budgets;
pub mod fights;
mod files;
mod fit;
pub mod fixture;
mod gltf;
pub mod handling;
pub mod keys;
pub mod language;
pub mod level;
pub mod look;
pub mod map;
pub mod material;
pub mod model;
mod mods;
pub mod mortar;
pub mod pack;
mod packing;
pub mod particles;
pub mod piece;
mod placed_thing;
pub mod prefab;
mod problem;
pub mod questionnaire;
pub mod released;
pub mod settings_file;
mod shape;
pub mod sound;
mod source;
pub mod substance;
pub mod surface;
pub mod tactics;
mod telegraphs;
pub mod thing;
pub mod timeline;
pub mod tree;
pub mod tuning;
mod watcher;
pub mod wrapping;
pub mod wrist;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::{Deref, Resource};

pub use files::{Files, has_extension, is_model_file, within};
pub(crate) use problem::unknown;
pub use problem::{ContentError, Origin, Problem, ProblemKind, Problems, Reason};
pub use source::Source;
pub use watcher::FileWatcher;

use archetype::Archetype;
use bindings::Profile;
use budgets::Budgets;
use fights::Fights;
use fixture::Mechanisms;
use handling::Handling;
use keys::KeyBindings;
use language::Languages;
use look::Look;
use mortar::Mortar;
use prefab::Prefabs;
use sound::Sounds;
use tactics::Tactics;
use thing::{ThingKind, ThingParts};
use timeline::Timeline;
use tuning::Tuning;

use crate::base::math::digest;

use crate::state::settings::{Preset, Presets};
use pack::Pack;

/// The content that every level shares.
pub struct Content {
    pub files: Files,
    pub tuning: Tuning,
    pub handling: Handling,
    pub tactics: Tactics,
    pub fights: Fights,
    pub mortar: Mortar,
    pub look: Look,
    pub prefabs: Prefabs,
    pub archetypes: BTreeMap<String, Archetype>,
    pub things: BTreeMap<String, ThingKind>,
    pub mechanisms: Mechanisms,
    pub presets: Presets,
    pub sounds: Sounds,
    pub timelines: BTreeMap<String, Timeline>,
    /// A page at a time.
    pub credits: Vec<String>,
    pub languages: Languages,
    pub profiles: Vec<Profile>,
    pub keys: KeyBindings,
    pub budgets: Budgets,
    pub wrist_pages: BTreeMap<String, wrist::WristPage>,
    /// A digest of each file that the rules read, by its path.
    pub manifest: BTreeMap<String, u64>,
    /// The data files, as they were when it was loaded.
    data: Pack,
}

impl Content {
    /// Reads it all, and stops at the first file that is at fault.
    pub fn load(files: Files) -> Result<Self, ContentError> {
        let look = Look::load(&files)?;
        let prefabs = Prefabs::load(&files, &look)?;
        let sounds = Sounds::load(&files)?;
        let timelines = timeline::load_all(&files, &sounds)?;
        let materials = material::load_all(&files, &look, &sounds)?;
        let things = thing::load_all(
            &files,
            ThingParts {
                prefabs: &prefabs,
                materials: &materials,
                sounds: &sounds,
            },
        )?;
        let archetypes = archetype::load_all(&files, &prefabs, &sounds, &things)?;
        sounds.check_all_are_used(|cue| {
            let mut weapons = archetypes.values().flat_map(|archetype| &archetype.weapons);
            let mut clips = timelines.values().flat_map(Timeline::audio_clips);
            weapons.any(|weapon| [&weapon.warning.sound, &weapon.strike_sound].contains(&cue))
                || clips.any(|clip| clip.sound.as_ref() == Some(cue))
 || materials.values().flat_map(|it| it.cues()).any(|it| it == cue)
 || things.values().any(|it| it.shaken.as_ref() == Some(cue))
// An earlier build may have played it.
|| files.past_sound_lengths_s().is_some()
        })?;
        let content = Self {
            tuning: Tuning::load(&files)?,
            handling: Handling::load(&files)?,
            tactics: Tactics::load(&files)?,
            fights: Fights::load(&files)?,
            mortar: Mortar::load(&files)?,
            archetypes,
            things,
            mechanisms: Mechanisms::load(&files, &prefabs)?,
            presets: load_presets(&files)?,
            languages: Languages::load(&files)?,
            profiles: bindings::load_all(&files)?,
            keys: KeyBindings::load(&files)?,
            budgets: Budgets::load(&files)?,
            wrist_pages: wrist::load_all(&files)?,
            credits: files.read("credits.toml")?.toml::<Credits>()?.pages,
            manifest: manifest_of(&files, &timelines, &prefabs),
            data: packing::gather(&files, &prefabs, sounds.lengths_by_path())?,
            timelines,
            look,
            prefabs,
            sounds,
            files,
        };
        content.check_mods().map(|()| content)
    }

    /// With the same build, the same digest means the same game.
    pub fn digest(&self) -> u64 {
        digest(&self.manifest)
    }
}

/// How a file's lines end makes no difference, and nor do bindings, sounds and shaders.
fn manifest_of(
    files: &Files,
    timelines: &BTreeMap<String, Timeline>,
    prefabs: &Prefabs,
) -> BTreeMap<String, u64> {
    let folders = ["prefabs", "enemies", "timelines"].map(|it| (it, "toml"));
    let listed = folders
        .into_iter()
        .chain([("trees", "xml")])
        .flat_map(|(folder, kind)| files.list(folder, kind).into_values());
    let single = [
        "tuning",
        "handling",
        "materials",
        "fights",
        "tactics",
        "mortar",
        "things",
        "fixtures",
        "presets",
    ]
    .map(|name| format!("{name}.toml"));
    let digests = listed
        .chain(files.levels().into_values())
        .chain(single)
        .map(|path| {
            // One that cannot be read is reported by whatever needs it.
            let text = files.read(&path).map(|it| packing::plain_text(&it));
            (path, digest(&text.ok()))
        });
    let models = prefabs
        .model_files()
        .map(|(path, bytes)| (path.to_owned(), xxhash_rust::xxh3::xxh3_64(bytes)));
    // Speech sets these.
    let lengths_s: Vec<f32> = timelines.values().map(|it| it.length_s).collect();
    digests
        .chain(models)
        .filter(|(path, _)| !files.is_since_release(path))
        .map(|(path, digest)| (path.to_lowercase(), digest))
        .chain([("voices".into(), digest(&lengths_s))])
        .collect()
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Credits {
    pages: Vec<String>,
}

fn load_presets(files: &Files) -> Result<Presets, ContentError> {
    let source = files.read("presets.toml")?;
    let load = |(preset, table): (Preset, settings_file::Table)| match table.get("preset") {
        Some(inner) => Err(source
            .at(inner.span())
            .error("a preset cannot choose another")),
        None => Ok((preset, settings_file::changes_in(&table, &source)?)),
    };
    source
        .toml::<BTreeMap<Preset, settings_file::Table>>()?
        .into_iter()
        .map(load)
        .collect()
}

/// The [`Content`], as the rules' world and the view's world both hold it.
#[derive(Resource, Clone, Deref)]
pub struct Library(pub Arc<Content>);
