//! A level made ready for play: its scenery's solids and its navmesh.

mod doorways;
mod holes;
mod navmesh;
mod polygon;

use std::sync::Arc;

use bevy::prelude::*;

pub use doorways::OpenDoors;
pub use navmesh::Navmesh;

use super::space::{Body, Space};
use crate::content::level::Level;
use crate::content::{Content, ContentError, Origin, Source};
use crate::history::file::LevelSource;
use crate::history::parts::{Effect, FixtureKind};

/// A level, and the answers to any question about its shape. It never changes.
pub struct Stage {
    pub level: Level,
    /// The scenery alone, without the fixtures' moving parts.
    pub scenery: Space,
    pub navmesh: Navmesh,
}

/// The stage that the rules are on.
#[derive(Resource, Clone, Deref)]
pub(super) struct OnStage(pub Arc<Stage>);

impl Stage {
    /// Reads and builds the level of that name, or the file at that path.
    pub fn load(name_or_path: &str, content: &Content) -> Result<Self, ContentError> {
        Self::build(Level::load(name_or_path, content)?, content)
    }

    /// Builds a level that a recording names, or holds. Its name is never taken as a path.
    pub fn recorded(source: &LevelSource, content: &Content) -> Result<Self, ContentError> {
        let name = &source.name;
        let level = match &source.text {
            Some(text) => Level::parse(name.clone(), &Source::new(name, text.to_string()), content),
            None if content.files.list("levels", "toml").contains_key(name) => {
                Level::load(name, content)
            }
            None => Err(Origin::file(format!("levels/{name}.toml"))
                .error("the recording needs this level; lay it over with --assets")),
        };
        Self::build(level?, content)
    }

    /// Builds a level, and checks that everyone in it has somewhere to stand.
    pub fn build(mut level: Level, content: &Content) -> Result<Self, ContentError> {
        let space = Space::new(&level, &content.tuning.body);
        let settle = |at: Vec3, origin: &Origin| {
            let body = Body {
                feet: at,
                height_m: content.tuning.body.height_m,
            };
            match space.standing_place(body) {
                None => Err(origin.error(format!("a body has no floor or no room at {at}"))),
                Some(feet) if feet.y < level.sea_m + 0.01 => Err(origin.error(format!(
                    "the floor at {at} is not above the sea; lower `sea_m`"
                ))),
                Some(feet) => Ok(feet),
            }
        };
        level.start.position = settle(level.start.position, &level.start_origin)?;
        for trigger in &mut level.triggers {
            if trigger.part.effect == Effect::Checkpoint {
                trigger.place.position = settle(trigger.place.position, &trigger.origin)?;
            }
        }
        for (at, origin) in &mut level.cover {
            *at = settle(*at, origin)?;
        }
        for post in &mut level.posts {
            post.at = settle(post.at, &post.origin)?;
        }
        for encounter in &mut level.encounters {
            for at in &mut encounter.entrances {
                *at = settle(*at, &encounter.origin)?;
            }
        }
        for enemy in &mut level.enemies {
            enemy.place.position = settle(enemy.place.position, &enemy.origin)?;
        }
        for ladder in level
            .fixtures
            .iter()
            .filter(|marker| marker.part.kind == FixtureKind::Ladder)
        {
            for end in ladder.part.ends(ladder.place) {
                settle(end, &ladder.origin)?;
            }
        }

        let navmesh = Navmesh::build(&level, content).map_err(|cause| {
            level
                .origin
                .error(format!("cannot build the navmesh: {cause}"))
        })?;
        for enemy in &level.enemies {
            let post = enemy.place.position;
            for &point in enemy.part.patrol.iter().chain([&post]) {
                if !navmesh.holds(point) || navmesh.path(post, point).is_none() {
                    return Err(enemy
                        .origin
                        .error(format!("`{}` cannot walk at {point}", enemy.id)));
                }
            }
        }
        let entrances = level
            .encounters
            .iter()
            .flat_map(|encounter| encounter.entrances.iter().map(|at| (at, &encounter.origin)));
        let mut places = level
            .cover
            .iter()
            .map(|(at, origin)| (at, origin))
            .chain(entrances);
        if let Some((at, origin)) = places.find(|(at, _)| !navmesh.holds(**at)) {
            return Err(origin.error(format!("an enemy cannot stand at {at}")));
        }
        Ok(Self {
            level,
            scenery: space,
            navmesh,
        })
    }
}
