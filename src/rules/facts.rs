//! Takes stock of what has come to pass, for every condition to be judged by.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::enemy::Active;
use super::tick::{RunTick, TickPhase};
use crate::content::level::Level;
use crate::state::ObjectId;
use crate::state::parts::{
    Awareness, CutsceneState, Health, Holder, Socket, Story, Thing, Travel, TriggerState,
};

/// A fixture has been worked once it has gone this share of its way.
const WORKED_FROM: f32 = 0.95;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        (take_stock, sound_alarm)
            .chain()
            .in_set(TickPhase::RecordFacts),
    )
    .add_observer(forget);
}

/// Some condition names this object.
#[derive(Component)]
pub(super) struct Awaited;

pub(super) fn mark_awaited(world: &mut World, level: &Level) {
    let awaited: BTreeSet<&ObjectId> = level.awaited().collect();
    let mut objects = world.query::<(Entity, &ObjectId)>();
    let named = objects.iter(world).filter(|(_, id)| awaited.contains(id));
    let marks: Vec<_> = named.map(|(entity, _)| (entity, Awaited)).collect();
    world.insert_batch(marks);
}

fn take_stock(
    objects: Query<
        (
            &ObjectId,
            AnyOf<(
                &TriggerState,
                &Travel,
                &Thing,
                &Health,
                &Socket,
                &CutsceneState,
            )>,
        ),
        With<Awaited>,
    >,
    mut story: Single<&mut Story>,
) {
    for (id, (trigger, travel, thing, health, socket, cutscene_state)) in &objects {
        let is_so = trigger.is_some_and(|&it| it != TriggerState::Ready)
            || travel.is_some_and(|it| it.share >= WORKED_FROM)
            || thing.is_some_and(|it| matches!(it.holder, Holder::Hand { .. }))
            || health.is_some_and(|it| !it.is_alive())
            || socket.is_some_and(|it| it.is_filled)
            || matches!(cutscene_state, Some(CutsceneState::Ended { .. }));
        match (is_so, story.facts.contains(id)) {
            (true, false) => _ = story.facts.insert(id.clone()),
            (false, true) => _ = story.facts.remove(id),
            _ => {}
        }
    }
}

fn sound_alarm(enemies: Query<&Awareness, With<Active>>, story: Single<&mut Story>) {
    let is_alarmed = enemies.iter().any(|it| *it == Awareness::Combat);
    story
        .into_inner()
        .map_unchanged(|it| &mut it.is_alarmed)
        .set_if_neq(is_alarmed);
}

fn forget(
    gone: On<Remove, Awaited>,
    ids: Query<&ObjectId>,
    mut story: Single<&mut Story>,
) -> Result {
    story.facts.remove(ids.get(gone.entity)?);
    Ok(())
}
