//! A level as it is written.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::course::CourseEntry;
use super::encounters::EncounterEntry;
use super::entries::*;
use super::names::{Named, Names};
use super::posts::PostEntry;
use super::props::{PropEntry, Sign};
use super::scenes::SceneEntry;
use super::soundscape::{MusicEntry, RoomEntry};
use super::tide::TideEntry;
use super::waves::WavesEntry;
use super::{Level, LevelReader, read_each};
use crate::base::math::Place;
use crate::content::look::Sky;
use crate::content::model::{Lamp, VentEntry, assemble};
use crate::content::placed_thing::{MOST_THINGS, ThingEntry};
use crate::content::problem::within_limits;
use crate::content::shape::ShapeEntry;
use crate::content::{Content, ContentError, Problems, Source};

/// Triggers and fixtures together.
const MOST_OBJECTS: usize = 512;
/// Of each: enemies with those in reserve, terns, points of cover, and entrances.
const MOST_OF_A_KIND: usize = 512;
/// Of each: props, scenes, signs, rooms, posts and turns of the tide.
const MOST_FOR_THE_STORY: usize = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelFile {
    title: String,
    start: Spanned<StartEntry>,
    #[serde(default)]
    sea_m: f32,
    #[serde(default)]
    tide: Vec<Spanned<TideEntry>>,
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
    waves: Option<Spanned<WavesEntry>>,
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
    course: Option<Spanned<CourseEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaceEntry {
    at: Vec3,
    #[serde(default)]
    yaw: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartEntry {
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    or_near: bool,
}

impl PlaceEntry {
    fn place(&self) -> Place {
        Place::new(self.at, self.yaw.to_radians())
    }
}

impl LevelFile {
    fn check_limits(&self, source: &Source) -> Result<(), ContentError> {
        let total = |count: fn(&EncounterEntry) -> usize| self.encounters.iter().map(count).sum();
        let (reserves, entrances): (usize, usize) =
            (total(|e| e.enemies.len()), total(|e| e.entrances.len()));
        let entrances = entrances
            + self
                .waves
                .as_ref()
                .map_or(0, |it| it.get_ref().entrances.len());
        let objects = self.triggers.len() + self.fixtures.len();
        within_limits(
            source.whole(),
            &[
                (self.enemies.len() + reserves, MOST_OF_A_KIND, "enemies"),
                (entrances, MOST_OF_A_KIND, "entrances"),
                (self.terns.len(), MOST_OF_A_KIND, "terns"),
                (self.cover.len(), MOST_OF_A_KIND, "points of cover"),
                (objects, MOST_OBJECTS, "triggers and fixtures"),
                (self.things.len(), MOST_THINGS, "things"),
                (self.props.len(), MOST_FOR_THE_STORY, "props"),
                (self.scenes.len(), MOST_FOR_THE_STORY, "scenes"),
                (self.signs.len(), MOST_FOR_THE_STORY, "signs"),
                (self.rooms.len(), MOST_FOR_THE_STORY, "rooms"),
                (self.posts.len(), MOST_FOR_THE_STORY, "posts"),
                (self.tide.len(), MOST_FOR_THE_STORY, "turns of the tide"),
            ],
        )
    }

    fn declare(&self, names: &mut Names) -> Result<(), ContentError> {
        let kind_of = |prop: &PropEntry| prop.takes.as_ref().map_or(Named::Prop, |_| Named::Socket);
        let all = (self.triggers.iter().map(|it| (&it.name, Named::Trigger)))
            .chain(self.enemies.iter().map(|it| (&it.name, Named::Enemy)))
            .chain(
                self.things
                    .iter()
                    .filter_map(|it| Some((it.name.as_ref()?, Named::Thing))),
            )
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
        file.check_limits(source)?;
        let prefab = |name: &_| Ok(source.look_up(name, "prefab", &content.prefabs)?.1.clone());
        let fittings = (&file.lamps[..], &file.vents[..]);
        let mut problems = Problems::default();
        let scenery = problems.note(assemble(
            source,
            &file.shapes,
            fittings,
            &content.look,
            prefab,
        ));

        let mut names = Names::new(source, content);
        if problems.note(file.declare(&mut names)).is_none() {
            problems.verdict()?;
        }
        let reader = LevelReader {
            source,
            content,
            names,
        };
        let mut enemies = problems.sift(file.enemies.into_iter().map(|it| reader.enemy(it)));
        let (start, cover, prop_count) =
            (file.start.get_ref(), file.cover.iter(), file.props.len());
        let mut level = Self {
            name,
            title: file.title,
            origin: source.whole().clone(),
            file: None,
            text: Some(source.text().into()),
            start: Place::new(start.at, start.yaw.to_radians()),
            start_origin: source.at(file.start.span()),
            is_start_sought: start.or_near,
            warnings: Vec::new(),
            sea_m: file.sea_m,
            tide: problems.sift(file.tide.into_iter().map(|it| reader.tide(it, file.sea_m))),
            own_sky: file.sky,
            scenery: scenery.unwrap_or_default(),
            triggers: problems.sift(file.triggers.into_iter().map(|it| reader.trigger(it))),
            encounters: problems.sift(
                file.encounters
                    .into_iter()
                    .map(|it| reader.encounter(it, &mut enemies)),
            ),
            waves: None,
            enemies,
            cover: cover
                .map(|at| (*at.get_ref(), source.at(at.span())))
                .collect(),
            perches: file.terns.iter().map(PlaceEntry::place).collect(),
            things: Vec::new(),
            fixtures: Vec::new(),
            posts: problems.sift(file.posts.into_iter().map(|it| reader.post(it))),
            props: problems.sift(file.props.into_iter().map(|it| reader.prop(it))),
            signs: problems.sift(file.signs.into_iter().map(|it| reader.sign(it))),
            scenes: Vec::new(),
            soundscape: problems
                .note(reader.soundscape(file.ambience, file.rooms, file.music))
                .unwrap_or_default(),
            objectives: problems.sift(file.objectives.into_iter().map(|it| reader.objective(it))),
            course: file.course.and_then(|it| problems.note(reader.course(it))),
        };
        problems.sift(
            file.fixtures
                .into_iter()
                .map(|it| reader.fixture(it, &mut level)),
        );
        level.waves = file
            .waves
            .and_then(|it| problems.note(reader.waves(it, &mut level.encounters)));
        level.things = problems
            .note(reader.things(&file.things, &level.scenery.things))
            .unwrap_or_default();
        // A scene would be blamed for a prop that is at fault.
        if level.props.len() == prop_count {
            level.scenes =
                problems.sift(file.scenes.into_iter().map(|it| reader.scene(it, &level)));
        }
        problems.verdict().map(|()| level)
    }
}
