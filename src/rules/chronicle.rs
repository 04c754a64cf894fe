//! Writes the rules' world down as start states and frames.

use bevy::prelude::*;

use super::stage::OnStage;
use crate::history::{Event, Frame, ObjectId, Objects, Start};
use crate::math::Tick;

/// What has happened so far on this tick.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Context(pub Vec<Event>);

/// Remembers what it last wrote, so that a frame holds only what changed.
#[derive(Default)]
pub(super) struct Chronicle {
    written: Objects,
}

impl Chronicle {
    pub fn start(&mut self, world: &mut World, tick: Tick) -> Start {
        self.written.clear();
        Start {
            tick,
            level: world.resource::<OnStage>().level.name.clone(),
            objects: self.changes(world).0,
        }
    }

    pub fn frame(&mut self, world: &mut World, tick: Tick) -> Frame {
        let (changed, removed) = self.changes(world);
        Frame {
            tick,
            changed,
            removed,
            context: std::mem::take(&mut world.resource_mut::<Context>().0),
        }
    }

    fn changes(&mut self, world: &mut World) -> (Objects, Vec<ObjectId>) {
        let mut changed = Objects::new();
        let mut present = Vec::new();
        for (id, entity) in world.query::<(&ObjectId, EntityRef)>().iter(world) {
            let written = self.written.entry(id.clone()).or_default();
            if let Some(changes) = written.changes_in(entity) {
                written.merge(&changes);
                changed.insert(id.clone(), changes);
            }
            present.push(id);
        }
        let mut removed = Vec::new();
        if present.len() < self.written.len() {
            present.sort_unstable();
            let gone = self
                .written
                .extract_if(.., |id, _| present.binary_search(&id).is_err());
            removed.extend(gone.map(|(id, _)| id));
        }
        (changed, removed)
    }
}
