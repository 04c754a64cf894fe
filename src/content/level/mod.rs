//! `levels/`: scenery, triggers, enemies and objectives.

mod entries;

use std::path::Path;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::model::{Lamp, Model, assemble};
use super::shape::ShapeEntry;
use super::source::unknown;
use super::{Content, ContentError, Files, Origin, Source};
use crate::history::ObjectId;
use crate::history::parts::{Enemy, Fixture, Thing, Trigger};
use crate::math::Place;
use entries::*;

/// Triggers, things and fixtures together.
const MOST_OBJECTS: usize = 512;
const MOST_ENEMIES: usize = 64;

/// A level, with every name in it checked.
pub struct Level {
    pub name: String,
    pub title: String,
    pub origin: Origin,
    pub start: Place,
    pub start_origin: Origin,
    /// The height of the sea.
    pub sea_m: f32,
    pub scenery: Model,
    pub triggers: Vec<Marker<Trigger>>,
    pub enemies: Vec<Marker<Enemy>>,
    pub things: Vec<Marker<Thing>>,
    pub fixtures: Vec<Marker<Fixture>>,
    pub objectives: Vec<Objective>,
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
    /// For a player who is stuck.
    pub hint: Option<String>,
    pub goal: Goal,
}

pub enum Goal {
    /// Stand in a zone, or set off a pickup or checkpoint.
    Reach(ObjectId),
    Defeat(Vec<ObjectId>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelFile {
    title: String,
    start: Spanned<StartEntry>,
    #[serde(default)]
    sea_m: f32,
    shapes: Vec<Spanned<ShapeEntry>>,
    #[serde(default)]
    lamps: Vec<Spanned<Lamp>>,
    #[serde(default)]
    triggers: Vec<TriggerEntry>,
    #[serde(default)]
    enemies: Vec<EnemyEntry>,
    #[serde(default)]
    things: Vec<ThingEntry>,
    #[serde(default)]
    fixtures: Vec<FixtureEntry>,
    #[serde(default)]
    objectives: Vec<ObjectiveEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartEntry {
    at: Vec3,
    #[serde(default)]
    yaw: f32,
}

impl Level {
    /// Reads the level of that name in `levels/`, or the file at that path.
    pub fn load(name_or_path: &str, content: &Content) -> Result<Self, ContentError> {
        let paths = content.files.list("levels", "toml");
        let name = name_or_path.to_lowercase();
        if let Some(path) = paths.get(&name) {
            return Self::parse(name, &content.files.read(path)?, content);
        }
        let path = Path::new(name_or_path);
        if path.extension().is_none() && !path.exists() {
            let origin = Origin::file(format!("levels/{name}.toml"));
            return Err(origin.error(unknown("level", name_or_path, paths.keys())));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::parse(name.into(), &Files::read_from_disk(path)?, content)
    }

    pub fn fixture(&self, id: &ObjectId) -> Option<&Marker<Fixture>> {
        self.fixtures.iter().find(|marker| marker.id == *id)
    }

    /// Reads a level from its text.
    pub fn parse(name: String, source: &Source, content: &Content) -> Result<Self, ContentError> {
        let file: LevelFile = source.toml()?;
        if file.triggers.len() + file.things.len() + file.fixtures.len() > MOST_OBJECTS
            || file.enemies.len() > MOST_ENEMIES
        {
            let cause =
                format!("the limits are {MOST_ENEMIES} enemies and {MOST_OBJECTS} other objects");
            return Err(source.whole().error(cause));
        }
        let prefab = |name: &_| Ok(source.look_up(name, "prefab", &content.prefabs)?.1.clone());
        let mut scenery = assemble(source, &file.shapes, &file.lamps, &content.look, prefab)?;
        let mut reader = Reader::new(source, content);
        let start = file.start.get_ref();
        Ok(Self {
            name,
            title: file.title,
            origin: source.whole().clone(),
            start: Place::new(start.at, start.yaw.to_radians()),
            start_origin: source.at(file.start.span()),
            sea_m: file.sea_m,
            triggers: read_each(file.triggers, |entry| reader.trigger(entry))?,
            enemies: read_each(file.enemies, |entry| reader.enemy(entry))?,
            things: read_each(file.things, |entry| reader.thing(entry))?,
            fixtures: read_each(file.fixtures, |entry| reader.fixture(entry, &mut scenery))?,
            scenery,
            objectives: read_each(file.objectives, |entry| reader.objective(entry))?,
        })
    }
}
