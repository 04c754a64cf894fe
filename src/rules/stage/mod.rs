//! A level made ready for play: its solid shapes and its navmesh.

mod holes;
mod navmesh;
mod space;

use std::sync::Arc;

use bevy::prelude::*;

pub use navmesh::Navmesh;
pub use space::{Hit, Space};

use crate::content::level::Level;
use crate::content::{Content, ContentError, Origin};
use crate::history::parts::Effect;

/// A level, and the answers to any question about its shape. It never changes.
pub struct Stage {
    pub level: Level,
    pub space: Space,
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

    /// Builds a level, and checks that everyone in it has somewhere to stand.
    pub fn build(mut level: Level, content: &Content) -> Result<Self, ContentError> {
        let space = Space::new(&level, &content.tuning.body);
        let settle = |at: Vec3, origin: &Origin| {
            let feet = space.standing_place(at).filter(|feet| feet.y > level.sea_m);
            feet.ok_or_else(|| origin.error(format!("a body has no floor or no room at {at}")))
        };
        level.start.position = settle(level.start.position, &level.start_origin)?;
        for trigger in &mut level.triggers {
            if trigger.part.effect == Effect::Checkpoint {
                trigger.place.position = settle(trigger.place.position, &trigger.origin)?;
            }
        }
        for enemy in &mut level.enemies {
            enemy.place.position = settle(enemy.place.position, &enemy.origin)?;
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
        Ok(Self {
            level,
            space,
            navmesh,
        })
    }
}
