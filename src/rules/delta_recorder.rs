//! Records the rules' world as start states, and as a delta for each tick.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use super::stage::OnStage;
use crate::base::math::Tick;
use crate::history::{Frame, Start};
use crate::state::{Event, Object, ObjectId, Objects, Part, PartVisitor};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PendingDelta>()
        .add_observer(note_removal);
}

/// What has happened so far on this tick.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct FrameContext(pub Vec<Event>);

/// Remembers what was last written, so that a frame holds only what changed.
#[derive(Resource, Default)]
struct PendingDelta {
    written: EntityHashMap<Box<Object>>,
    changed: EntityHashMap<(ObjectId, Box<Object>)>,
    removed: Vec<ObjectId>,
}

/// The writer for one level's world.
pub(super) struct DeltaRecorder(Schedule);

impl PartVisitor for DeltaRecorder {
    fn visit<P: Part>(&mut self) {
        self.0.add_systems(note::<P>);
    }
}

impl DeltaRecorder {
    pub fn start(world: &mut World, tick: Tick) -> (Self, Start) {
        let mut delta_recorder = Self(Schedule::default());
        delta_recorder.0.set_executor(SingleThreadedExecutor::new());
        Object::visit_parts(&mut delta_recorder);
        world.insert_resource(PendingDelta::default());
        let start = Start {
            tick,
            level: world.resource::<OnStage>().level.name.clone(),
            objects: delta_recorder.changes(world),
            lately: Vec::new(),
        };
        (delta_recorder, start)
    }

    pub fn frame(&mut self, world: &mut World, tick: Tick) -> Frame {
        let mut removed = std::mem::take(&mut world.resource_mut::<PendingDelta>().removed);
        removed.sort_unstable();
        Frame {
            tick,
            changed: self.changes(world),
            removed,
            context: std::mem::take(&mut world.resource_mut::<FrameContext>().0),
        }
    }

    fn changes(&mut self, world: &mut World) -> Objects {
        self.0.run(world);
        let changed = &mut world.resource_mut::<PendingDelta>().changed;
        changed.drain().map(|(_, change)| change).collect()
    }
}

fn note<P: Part>(
    touched: Query<(Entity, &ObjectId, &P), Changed<P>>,
    mut delta: ResMut<PendingDelta>,
) {
    let PendingDelta {
        written, changed, ..
    } = &mut *delta;
    for (entity, id, part) in &touched {
        let last = P::slot(written.entry(entity).or_default());
        if last.as_ref() != Some(part) {
            *last = Some(part.clone());
            let (_, change) = changed
                .entry(entity)
                .or_insert_with(|| (id.clone(), default()));
            *P::slot(change) = Some(part.clone());
        }
    }
}

/// An object that came and went within one tick was never written, and leaves no trace.
fn note_removal(
    gone: On<Remove, ObjectId>,
    ids: Query<&ObjectId>,
    mut delta: ResMut<PendingDelta>,
) {
    if delta.written.remove(&gone.entity).is_some() {
        delta.removed.extend(ids.get(gone.entity).cloned());
    }
}
