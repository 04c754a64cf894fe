//! A stage is a level that is ready for play: its file, its scenery's colliders and its navmesh.
//!
//! Start with [`Stage::load`].

mod doorways;
mod footing;
mod holes;
mod navmesh;
mod polygon;
pub mod reach;

use std::sync::Arc;

use bevy::prelude::*;

pub use doorways::OpenDoors;
pub use navmesh::Navmesh;

use super::physics::Physics;
use crate::content::level::Level;
use crate::content::pack::LevelSource;
use crate::content::{Content, ContentError};

/// A level, and the answers to any question about its shape. It never changes.
pub struct Stage {
    pub level: Level,
    /// The scenery alone, without the fixtures' moving parts.
    pub scenery: Physics,
    pub navmesh: Navmesh,
}

/// The stage that the rules are on.
#[derive(Resource, Clone, Deref)]
pub(super) struct OnStage(pub Arc<Stage>);

impl Stage {
    /// Reads and builds the level of that name, or the file at that path.
    pub fn load(name_or_path: &str, content: &Content) -> Result<Self, ContentError> {
        let stage = Self::build(Level::load(name_or_path, content)?, content)?;
        stage
            .level
            .warnings
            .iter()
            .for_each(|warning| warn!("{warning}"));
        Ok(stage)
    }

    pub fn recorded(source: &LevelSource, content: &Content) -> Result<Self, ContentError> {
        Self::build(Level::recorded(source, content)?, content)
    }

    /// What a recording needs, to build it again.
    pub fn source(&self) -> LevelSource {
        LevelSource {
            name: self.level.name.clone(),
            text: self.level.text.clone(),
        }
    }

    /// Builds a level, and checks that everyone in it has somewhere to stand.
    pub fn build(mut level: Level, content: &Content) -> Result<Self, ContentError> {
        let scenery = Physics::new(&level, &content.tuning.body);
        footing::settle_all(&mut level, &scenery, content)?;
        let navmesh = footing::navmesh_for(&level, content)?;
        level
            .course
            .as_ref()
            .map_or(Ok(()), |it| footing::check_course(it, &navmesh))?;
        Ok(Self {
            level,
            scenery,
            navmesh,
        })
    }
}
