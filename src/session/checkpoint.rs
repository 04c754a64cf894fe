//! Lays what a player had done by a checkpoint over a new version of its level, if that is sound:
//! if the level can be finished from there as surely as from its start.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use bevy::math::Vec3;

use crate::content::Content;
use crate::content::level::{Level, Objective};
use crate::history::Start;
use crate::rules::stage::Stage;
use crate::rules::stage::reach::ReachableArea;
use crate::state::parts::{Holder, Keyhole, Presence, Rig, TriggerEffect, TriggerState};
use crate::state::{Object, ObjectId};

/// A thing or a fixture can be got at from a floor this near.
const WORKED_FROM_M: f32 = 3.0;

/// `arrival` is the new level's start state, for a player who brings what they had in `saved`.
pub(super) fn carry_over(
    saved: &Start,
    (old_stage, old_content): (&Stage, &Content),
    mut arrival: Start,
    (stage, content): (&Stage, &Content),
) -> Option<Start> {
    let (old, new) = (&old_stage.level, &stage.level);
    let game = saved.objects[ObjectId::GAME].game.as_ref()?;
    let is_checkpoint = |effect| effect == TriggerEffect::Checkpoint;
    let (name, _) = saved.objects.iter().find(|(_, object)| {
        object.place == Some(game.checkpoint)
            && object
                .trigger
                .as_ref()
                .is_some_and(|it| is_checkpoint(it.effect))
    })?;
    let checkpoint = new
        .triggers
        .iter()
        .find(|it| it.id == *name && is_checkpoint(it.part.effect))?;
    let done = objectives_done(old, new, game.objectives_done)?;
    // Something new that the level waits on may lie behind the player.
    let known: BTreeSet<&ObjectId> = old.awaited().collect();
    if !new.awaited().all(|id| known.contains(id)) {
        return None;
    }

    let spent = saved
        .objects
        .iter()
        .filter(|(_, it)| it.trigger_state == Some(TriggerState::Spent));
    let keys: BTreeSet<ObjectId> = spent.map(|(id, _)| id.clone()).collect();
    let from_start = ReachableArea::of(stage, content);
    let from_there = ReachableArea::from(checkpoint.place.position, keys.clone(), stage, content);
    let before_the_edit = LazyCell::new(|| {
        ReachableArea::from(game.checkpoint.position, keys, old_stage, old_content)
    });
    let is_lost = |id: &ObjectId| reaches(&from_start, new, id) && !reaches(&from_there, new, id);
    let mut needed = new.objectives[done..]
        .iter()
        .flat_map(|it| &it.when)
        .flat_map(|it| it.objects());
    // An objective can hang on anything, by way of a socket, a scene or a door.
    let is_cut_off = |id| is_lost(id) && !was_left_behind(id, saved, old, &before_the_edit);
    if !from_start.enters(checkpoint) || needed.any(is_lost) || ids_in(new).any(is_cut_off) {
        return None;
    }

    let is_used_up =
        |id: &ObjectId| old.things.iter().any(|it| it.id == *id) && !saved.objects.contains_key(id);
    arrival.objects.retain(|id, _| !is_used_up(id));
    for (id, object) in &mut arrival.objects {
        saved
            .objects
            .get(id)
            .inspect(|before| take_progress(object, before));
    }
    let game = arrival.objects.get_mut(ObjectId::GAME)?.game.as_mut()?;
    (game.objectives_done, game.checkpoint) = (done, checkpoint.place);
    let player = arrival.objects.get_mut(ObjectId::PLAYER)?;
    (player.place, player.rig) = (Some(checkpoint.place), Some(Rig(checkpoint.place)));
    Some(arrival)
}

/// How many of the new level's objectives are done, if all of them are old ones in the old order
/// and one is left to do.
fn objectives_done(old: &Level, new: &Level, old_done: usize) -> Option<usize> {
    let mut later = old.objectives.iter().enumerate();
    let was_done =
        |objective: &Objective| Some(later.find(|(_, it)| it.when == objective.when)?.0 < old_done);
    let were_done: Vec<bool> = new.objectives.iter().map(was_done).collect::<Option<_>>()?;
    were_done.iter().position(|was_done| !was_done)
}

/// All that is used from nearby, and where.
fn placed_in(level: &Level) -> impl Iterator<Item = (&ObjectId, Vec3)> {
    let things = level.things.iter().map(|it| (&it.id, it.place.position));
    let fixtures = level.fixtures.iter().map(|it| (&it.id, it.place.position));
    let enemies = level.enemies.iter().map(|it| (&it.id, it.place.position));
    let props = level.props.iter().map(|it| (&it.id, it.pose.position));
    things.chain(fixtures).chain(enemies).chain(props)
}

fn ids_in(level: &Level) -> impl Iterator<Item = &ObjectId> {
    let triggers = level.triggers.iter().map(|it| &it.id);
    triggers.chain(placed_in(level).map(|(id, _)| id))
}

fn reaches(reach: &ReachableArea, level: &Level, id: &ObjectId) -> bool {
    level
        .triggers
        .iter()
        .any(|it| it.id == *id && reach.enters(it))
        || placed_in(level).any(|(own, at)| own == id && reach.is_near(at, WORKED_FROM_M))
}

/// Whether the player had done with it, or already could not have gone back for it.
fn was_left_behind(id: &ObjectId, saved: &Start, old: &Level, reach: &ReachableArea) -> bool {
    let object = saved.objects.get(id).map(|it| &**it);
    let is_over = |it: &Object| {
        it.trigger_state == Some(TriggerState::Spent) || it.health.is_some_and(|it| !it.is_alive())
    };
    match object.and_then(|it| it.thing.as_ref()).map(|it| it.holder) {
        Some(Holder::Loose { pose, .. }) => !reach.is_near(pose.position, WORKED_FROM_M),
        Some(_) => true,
        None if object.is_some_and(is_over) || old.things.iter().any(|it| it.id == *id) => true,
        None => ids_in(old).any(|it| it == id) && !reaches(reach, old, id),
    }
}

/// It keeps its new place, and all else that the level says of it.
fn take_progress(object: &mut Object, before: &Object) {
    object.trigger_state = object
        .trigger_state
        .map(|own| before.trigger_state.unwrap_or(own));
    object.travel = object.travel.map(|own| before.travel.unwrap_or(own));
    object.cutscene_state = object
        .cutscene_state
        .map(|own| before.cutscene_state.unwrap_or(own));
    // A lock that was not a thing's, and whose fixture has moved, was opened all the same.
    let has_moved = before.travel.is_some_and(|it| it.share > 0.0);
    let opened = has_moved.then_some(Keyhole::Keyed {
        is_in_front: true,
        share: 1.0,
    });
    object.keyhole = object
        .keyhole
        .map(|own| before.keyhole.or(opened).unwrap_or(own));
    if let (Some(socket), Some(before)) = (&mut object.socket, &before.socket) {
        socket.is_filled = before.is_filled;
    }
    if let (Some(thing), Some(before)) = (&mut object.thing, &before.thing)
        && matches!(before.holder, Holder::Hand { .. } | Holder::Holster(_))
    {
        thing.holder = before.holder;
    }
    let (Some(enemy), Some(was)) = (&mut object.enemy, &before.enemy) else {
        return;
    };
    if was.wakes.is_empty() {
        enemy.wakes.clear();
    }
    if before.health.is_some_and(|it| !it.is_alive()) {
        (object.health, object.presence) = (before.health, before.presence);
    } else if object.presence == Some(Presence::Reserve)
        && before.presence != Some(Presence::Reserve)
    {
        object.presence = Some(Presence::Called);
    }
}
