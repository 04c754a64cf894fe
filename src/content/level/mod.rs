//! `levels/`: scenery, the objects in it, its scenes and its objectives.
//!
//! Start with [`Level`]. `file.rs` has it as it is written.

mod course;
mod encounters;
mod entries;
mod file;
mod names;
mod posts;
mod props;
mod scenes;
mod soundscape;
mod things;
mod tide;
mod waves;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Vec3;

pub use course::{TRIAL_LEVEL, TrialCourse};
pub use encounters::Encounter;
pub use posts::Post;
pub use props::{Beam, Prop, PropLook, Sign, Slate};
pub use soundscape::Soundscape;
pub use things::LevelThing;
pub use tide::TideTurn;
pub use waves::{WATCH_LEVEL, WaveGoal, WaveKind, Waves};

use super::look::Sky;
use super::model::Model;
use super::pack::LevelSource;
use super::problem::unknown;
use super::{
    Content, ContentError, Files, Origin, Problem, ProblemKind, Source, has_extension, map,
};
use crate::base::math::Place;
use crate::state::ObjectId;
use crate::state::parts::{Condition, Cutscene, Enemy, Fixture, Trigger};
use names::Names;

/// A level, with every name in it checked.
pub struct Level {
    pub name: String,
    pub title: String,
    pub origin: Origin,
    /// Its path, if it is not one of the content's own.
    pub file: Option<PathBuf>,
    /// As it was written, if it is not one of the content's own.
    pub text: Option<Arc<str>>,
    pub start: Place,
    pub start_origin: Origin,
    /// Whether the start is only a hint, near which to find room.
    pub is_start_sought: bool,
    /// What was made do with, in a level from another editor.
    pub warnings: Vec<Problem>,
    /// The height of the sea, before any tide.
    pub sea_m: f32,
    pub tide: Vec<TideTurn>,
    own_sky: Option<Sky>,
    pub scenery: Model,
    pub triggers: Vec<Marker<Trigger>>,
    pub enemies: Vec<Marker<Enemy>>,
    pub things: Vec<Marker<LevelThing>>,
    pub fixtures: Vec<Marker<Fixture>>,
    pub encounters: Vec<Encounter>,
    pub waves: Option<Waves>,
    /// Where an enemy may shelter.
    pub cover: Vec<(Vec3, Origin)>,
    /// The terns' perches.
    pub perches: Vec<Place>,
    /// Once it is a stage, there is at least one.
    pub posts: Vec<Post>,
    pub props: Vec<Prop>,
    pub signs: Vec<(Sign, Origin)>,
    pub scenes: Vec<(ObjectId, Cutscene)>,
    pub soundscape: Soundscape,
    pub objectives: Vec<Objective>,
    pub course: Option<TrialCourse>,
}

/// An object that the level starts with.
pub struct Marker<T> {
    pub id: ObjectId,
    pub origin: Origin,
    pub place: Place,
    pub part: T,
}

/// A step towards winning.
pub struct Objective {
    pub text: String,
    pub origin: Origin,
    /// For a player who is stuck.
    pub hint: Option<String>,
    pub when: Vec<Condition>,
    /// The trigger that it is to `reach`. Having passed a checkpoint earlier is not going there now.
    pub reach: Option<ObjectId>,
    /// It is passed over if the player gets on without it.
    pub is_optional: bool,
}

impl Objective {
    pub fn names(&self, id: &ObjectId) -> bool {
        self.when.iter().any(|it| it.objects().contains(id))
    }
}

/// Reads a level's entries, once all their names are known.
struct LevelReader<'a> {
    source: &'a Source,
    content: &'a Content,
    names: Names<'a>,
}

fn read_each<E, T>(
    entries: impl IntoIterator<Item = E>,
    read: impl FnMut(E) -> Result<T, ContentError>,
) -> Result<Vec<T>, ContentError> {
    ContentError::gather(entries.into_iter().map(read))
}

impl Level {
    /// Reads the level of that name in `levels/`, or the file at that path.
    pub fn load(name_or_path: &str, content: &Content) -> Result<Self, ContentError> {
        let paths = content.files.levels();
        let name = name_or_path.to_lowercase();
        if let Some(path) = paths.get(&name) {
            let level = Self::read(name, &content.files.read(path)?, content)?;
            return Ok(Self {
                text: None,
                ..level
            });
        }
        let path = Path::new(name_or_path);
        if path.extension().is_none() && !path.exists() || content.files.carried().is_some() {
            let origin = Origin::file(format!("levels/{name}.toml"));
            return Err(origin.error(unknown("level", name_or_path, paths.keys())));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let root = path
            .parent()
            .filter(|it| it.ends_with("levels"))
            .and_then(Path::parent);
        let root = root.filter(|&root| content.files.folders().all(|it| it != root));
        let advice = |it: &Problem| {
            let is_unknown_name = matches!(it.kind, ProblemKind::UnknownName(_));
            let root = Path::new(".").join(root.filter(|_| is_unknown_name)?);
            Some(format!(
                "if that is one of your own, add `--assets {}`",
                root.display()
            ))
        };
        let level = Self::read(name.into(), &Files::read_from_disk(path)?, content);
        Ok(Self {
            file: Some(path.to_owned()),
            ..level.map_err(|it| it.advised(advice))?
        })
    }

    /// Reads a level that a recording names, or holds. Its name is never taken as a path.
    pub fn recorded(source: &LevelSource, content: &Content) -> Result<Self, ContentError> {
        let name = &source.name;
        match &source.text {
            Some(text) => Self::parse(name.clone(), &Source::new(name, text.to_string()), content),
            None if content.files.levels().contains_key(name) => Self::load(name, content),
            None => Err(Origin::file(format!("levels/{name}.toml"))
                .error("the recording names this level, and it is not installed")),
        }
    }

    fn read(name: String, source: &Source, content: &Content) -> Result<Self, ContentError> {
        if !has_extension(source.whole().file_name(), "map") {
            return Self::parse(name, source, content);
        }
        let (native, warnings) = map::translate(&name, source, content)?;
        Ok(Self {
            warnings,
            ..Self::parse(name, &native, content)?
        })
    }

    pub fn fixture(&self, id: &ObjectId) -> Option<&Marker<Fixture>> {
        self.fixtures.iter().find(|marker| marker.id == *id)
    }

    pub fn trigger(&self, id: &ObjectId) -> Option<&Marker<Trigger>> {
        self.triggers.iter().find(|marker| marker.id == *id)
    }

    pub fn prop(&self, id: &ObjectId) -> Option<&Prop> {
        self.props.iter().find(|prop| prop.id == *id)
    }

    pub fn sky<'a>(&'a self, content: &'a Content) -> &'a Sky {
        self.own_sky.as_ref().unwrap_or(&content.look.sky)
    }

    /// Every object that something waits on.
    pub fn awaited(&self) -> impl Iterator<Item = &ObjectId> {
        let conditions = (self.objectives.iter().flat_map(|it| &it.when))
            .chain(self.scenes.iter().flat_map(|(_, scene)| &scene.when))
            .chain(self.fixtures.iter().flat_map(|it| &it.part.needs))
            .chain(self.enemies.iter().flat_map(|it| &it.part.wakes))
            .chain(self.encounters.iter().map(|it| &it.trigger))
            .chain(self.tide.iter().flat_map(|it| &it.when))
            .chain(self.soundscape.conditions());
        let keys = self.fixtures.iter().filter_map(|it| it.part.key.as_ref());
        conditions.flat_map(Condition::objects).chain(keys)
    }
}
