//! A level as it is written.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::encounters::EncounterEntry;
use super::entries::*;
use super::names::{Named, Names};
use super::posts::PostEntry;
use super::props::{PropEntry, Sign};
use super::scenes::SceneEntry;
use super::soundscape::{MusicEntry, RoomEntry};
use super::{Level, Post, Reader, read_each};
use crate::content::look::Sky;
use crate::content::model::{Lamp, VentEntry, assemble};
use crate::content::shape::ShapeEntry;
use crate::content::{Content, ContentError, Source};
use crate::math::Place;

/// Triggers, things and fixtures together.
const MOST_OBJECTS: usize = 512;
/// Of each: enemies with those in reserve, terns, points of cover, and entrances.
const MOST_OF_A_KIND: usize = 512;
/// Of each: props, scenes, signs, rooms and posts.
const MOST_FOR_THE_STORY: usize = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelFile {
    title: String,
    start: Spanned<PlaceEntry>,
    #[serde(default)]
    sea_m: f32,
    sky: Option<Sky>,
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
    encounters: Vec<EncounterEntry>,
    #[serde(default)]
    cover: Vec<Spanned<Vec3>>,
    #[serde(default)]
    terns: Vec<PlaceEntry>,
    #[serde(default)]
    posts: Vec<Spanned<PostEntry>>,
    #[serde(default)]
    vents: Vec<VentEntry>,
    #[serde(default)]
    props: Vec<PropEntry>,
    #[serde(default)]
    signs: Vec<Spanned<Sign>>,
    #[serde(default)]
    scenes: Vec<SceneEntry>,
    ambience: Option<Spanned<String>>,
    #[serde(default)]
    rooms: Vec<RoomEntry>,
    #[serde(default)]
    music: MusicEntry,
    #[serde(default)]
    objectives: Vec<ObjectiveEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaceEntry {
    at: Vec3,
    #[serde(default)]
    yaw: f32,
}

impl PlaceEntry {
    fn place(&self) -> Place {
        Place::new(self.at, self.yaw.to_radians())
    }
}

impl LevelFile {
    fn is_within_limits(&self) -> bool {
        let total = |count: fn(&EncounterEntry) -> usize| self.encounters.iter().map(count).sum();
        let (reserves, entrances): (usize, usize) =
            (total(|e| e.enemies.len()), total(|e| e.entrances.len()));
        let enemies = self.enemies.len() + reserves;
        let kinds = [enemies, entrances, self.terns.len(), self.cover.len()];
        let story = [
            self.props.len(),
            self.scenes.len(),
            self.signs.len(),
            self.rooms.len(),
            self.posts.len(),
        ];
        self.triggers.len() + self.things.len() + self.fixtures.len() <= MOST_OBJECTS
            && kinds.iter().all(|&count| count <= MOST_OF_A_KIND)
            && story.iter().all(|&count| count <= MOST_FOR_THE_STORY)
    }

    fn declare(&self, names: &mut Names) -> Result<(), ContentError> {
        let kind_of = |prop: &PropEntry| prop.takes.as_ref().map_or(Named::Prop, |_| Named::Socket);
        let all = (self.triggers.iter().map(|it| (&it.name, Named::Trigger)))
            .chain(self.enemies.iter().map(|it| (&it.name, Named::Enemy)))
            .chain(self.things.iter().map(|it| (&it.name, Named::Thing)))
            .chain(self.fixtures.iter().map(|it| (&it.name, Named::Fixture)))
            .chain(self.props.iter().map(|it| (&it.name, kind_of(it))))
            .chain(self.scenes.iter().map(|it| (&it.name, Named::Scene)));
        read_each(all, |(name, kind)| names.declare(name, kind))?;
        for encounter in &self.encounters {
            let members = read_each(encounter.member_names(), |it| {
                names.declare(&it, Named::Enemy)
            })?;
            names.declare(&encounter.name, Named::Encounter(members))?;
        }
        Ok(())
    }
}

impl Level {
    /// Reads a level from its text.
    pub fn parse(name: String, source: &Source, content: &Content) -> Result<Self, ContentError> {
        let file: LevelFile = source.toml()?;
        if !file.is_within_limits() {
            return Err(source.whole().error(format!(
                "the limits are {MOST_OF_A_KIND} each of enemies, entrances, terns and points of \
                 cover, {MOST_FOR_THE_STORY} each of props, scenes, signs, rooms and posts, and \
                 {MOST_OBJECTS} other objects"
            )));
        }
        let prefab = |name: &_| Ok(source.look_up(name, "prefab", &content.prefabs)?.1.clone());
        let fittings = (&file.lamps[..], &file.vents[..]);
        let scenery = assemble(source, &file.shapes, fittings, &content.look, prefab)?;
        let mut names = Names::new(source, content);
        file.declare(&mut names)?;
        let reader = Reader {
            source,
            content,
            names,
        };
        let mut enemies = read_each(file.enemies, |entry| reader.enemy(entry))?;
        let cover = file.cover.iter();
        let mut level = Self {
            name,
            title: file.title,
            origin: source.whole().clone(),
            file: None,
            text: Some(source.text().into()),
            start: file.start.get_ref().place(),
            start_origin: source.at(file.start.span()),
            sea_m: file.sea_m,
            own_sky: file.sky,
            scenery,
            triggers: read_each(file.triggers, |entry| reader.trigger(entry))?,
            encounters: read_each(file.encounters, |it| reader.encounter(it, &mut enemies))?,
            enemies,
            cover: cover
                .map(|at| (*at.get_ref(), source.at(at.span())))
                .collect(),
            perches: file.terns.iter().map(PlaceEntry::place).collect(),
            things: read_each(file.things, |entry| reader.thing(entry))?,
            fixtures: Vec::new(),
            posts: read_each(file.posts, |entry| reader.post(entry))?,
            props: read_each(file.props, |entry| reader.prop(entry))?,
            signs: read_each(file.signs, |entry| reader.sign(entry))?,
            scenes: Vec::new(),
            soundscape: reader.soundscape(file.ambience, file.rooms, file.music)?,
            objectives: read_each(file.objectives, |entry| reader.objective(entry))?,
        };
        if level.posts.is_empty() {
            let post = Post::outdoors(level.start.position, level.start_origin.clone(), content);
            level.posts.push(post);
        }
        read_each(file.fixtures, |entry| reader.fixture(entry, &mut level))?;
        level.scenes = read_each(file.scenes, |entry| reader.scene(entry, &level))?;
        Ok(level)
    }
}
