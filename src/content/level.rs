//! `levels/`: scenery, triggers, enemies and objectives.

use std::collections::BTreeMap;
use std::path::Path;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::model::{Lamp, Model, assemble};
use super::shape::ShapeEntry;
use super::source::unknown;
use super::{Content, ContentError, Files, Origin, Source};
use crate::history::ObjectId;
use crate::history::parts::{Effect, Enemy, Trigger};
use crate::math::Place;

const MOST_TRIGGERS: usize = 512;
const MOST_ENEMIES: usize = 64;
/// Three lines of the wrist instrument.
const LONGEST_OBJECTIVE_CHARS: usize = 56;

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
    objectives: Vec<ObjectiveEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartEntry {
    at: Vec3,
    #[serde(default)]
    yaw: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TriggerEntry {
    name: Spanned<String>,
    effect: Effect,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    size: Option<Vec3>,
    prefab: Option<Spanned<String>>,
    restock_s: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EnemyEntry {
    name: Spanned<String>,
    archetype: Spanned<String>,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    patrol: Vec<Vec3>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectiveEntry {
    text: Spanned<String>,
    reach: Option<Spanned<String>>,
    #[serde(default)]
    defeat: Vec<Spanned<String>>,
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

    /// Reads a level from its text.
    pub fn parse(name: String, source: &Source, content: &Content) -> Result<Self, ContentError> {
        let file: LevelFile = source.toml()?;
        if file.triggers.len() > MOST_TRIGGERS || file.enemies.len() > MOST_ENEMIES {
            let cause =
                format!("the limits are {MOST_TRIGGERS} triggers and {MOST_ENEMIES} enemies");
            return Err(source.whole().error(cause));
        }
        let prefab = |name: &_| Ok(source.look_up(name, "prefab", &content.prefabs)?.1.clone());
        let mut reader = Reader {
            source,
            content,
            triggers: BTreeMap::new(),
            enemies: BTreeMap::new(),
        };
        let start = file.start.get_ref();
        Ok(Self {
            name,
            title: file.title,
            origin: source.whole().clone(),
            start: Place::new(start.at, start.yaw.to_radians()),
            start_origin: source.at(file.start.span()),
            sea_m: file.sea_m,
            scenery: assemble(source, &file.shapes, &file.lamps, &content.look, prefab)?,
            triggers: read_each(file.triggers, |entry| reader.trigger(entry))?,
            enemies: read_each(file.enemies, |entry| reader.enemy(entry))?,
            objectives: read_each(file.objectives, |entry| reader.objective(entry))?,
        })
    }
}

fn read_each<E, T>(
    entries: Vec<E>,
    read: impl FnMut(E) -> Result<T, ContentError>,
) -> Result<Vec<T>, ContentError> {
    entries.into_iter().map(read).collect()
}

/// Checks a level's entries, and remembers their names for the objectives.
struct Reader<'a> {
    source: &'a Source,
    content: &'a Content,
    triggers: BTreeMap<String, ObjectId>,
    enemies: BTreeMap<String, ObjectId>,
}

impl Reader<'_> {
    fn new_id(&self, name: &Spanned<String>) -> Result<(ObjectId, Origin), ContentError> {
        let origin = self.source.at(name.span());
        let name = name.get_ref().to_lowercase();
        if self.triggers.contains_key(&name) || self.enemies.contains_key(&name) {
            return Err(origin.error(format!("the name `{name}` is used twice")));
        }
        let id = ObjectId::authored(&name).map_err(|cause| origin.error(cause))?;
        Ok((id, origin))
    }

    fn trigger(&mut self, entry: TriggerEntry) -> Result<Marker<Trigger>, ContentError> {
        let (id, origin) = self.new_id(&entry.name)?;
        let prefabs = &self.content.prefabs;
        let prefab = entry
            .prefab
            .map(|name| self.source.look_up(&name, "prefab", prefabs));
        let prefab = prefab.transpose()?.map(|(name, _)| name.clone());
        if prefab.is_none() && !matches!(entry.effect, Effect::Zone | Effect::Checkpoint) {
            return Err(origin.error("a pickup or hazard needs a `prefab`, so that it can be seen"));
        }
        let size = entry.size.unwrap_or(Trigger::PICKUP_SIZE);
        if size.min_element() <= 0.0 {
            return Err(origin.error("every part of this trigger's `size` must be above zero"));
        }
        self.triggers.insert(id.to_string(), id.clone());
        Ok(Marker {
            id,
            origin,
            place: Place::new(entry.at, entry.yaw.to_radians()),
            part: Trigger {
                effect: entry.effect,
                size,
                prefab,
                restock_s: entry.restock_s,
            },
        })
    }

    fn enemy(&mut self, entry: EnemyEntry) -> Result<Marker<Enemy>, ContentError> {
        let (id, origin) = self.new_id(&entry.name)?;
        let archetypes = &self.content.archetypes;
        let (archetype, _) = self
            .source
            .look_up(&entry.archetype, "archetype", archetypes)?;
        let place = Place::new(entry.at, entry.yaw.to_radians());
        self.enemies.insert(id.to_string(), id.clone());
        Ok(Marker {
            id,
            origin,
            place,
            part: Enemy {
                archetype: archetype.clone(),
                post: place,
                patrol: entry.patrol,
            },
        })
    }

    fn objective(&self, entry: ObjectiveEntry) -> Result<Objective, ContentError> {
        let origin = self.source.at(entry.text.span());
        let text = entry.text.into_inner();
        if text.chars().count() > LONGEST_OBJECTIVE_CHARS {
            let cause = format!("the wrist has room for {LONGEST_OBJECTIVE_CHARS} characters");
            return Err(origin.error(cause));
        }
        let find = |name, noun, known| {
            let found = self.source.look_up(&name, noun, known);
            found.map(|(_, id): (_, &ObjectId)| id.clone())
        };
        let goal = match (entry.reach, entry.defeat.is_empty()) {
            (Some(trigger), true) => Goal::Reach(find(trigger, "trigger", &self.triggers)?),
            (None, false) => Goal::Defeat(read_each(entry.defeat, |name| {
                find(name, "enemy", &self.enemies)
            })?),
            _ => return Err(origin.error("an objective has either `reach` or `defeat`")),
        };
        Ok(Objective { text, goal })
    }
}
