//! Lays a recorded state over a fresh world of its level, and builds again all that follows from
//! that state, physics included. Whatever a later build has added to the level is left as it starts.

use bevy::prelude::*;

use super::enemy::{self, Active};
use super::facts::Awaited;
use super::physics::{BodyHandle, Physics};
use super::stage::OnStage;
use super::{LevelWorld, fixtures, player, tide};
use crate::content::Library;
use crate::content::level::Waves;
use crate::state::parts::{AiState, Game, Thing, Tool};
use crate::state::{Object, ObjectId, Objects};

pub(super) fn restore(level_world: &mut LevelWorld, saved: &Objects) {
    let world = &mut level_world.world;
    let (library, stage) = (
        world.resource::<Library>().clone(),
        world.resource::<OnStage>().clone(),
    );
    let mut physics = world
        .remove_resource::<Physics>()
        .expect("a level has physics");
    for (id, object) in saved.iter().filter(|_| stage.level.waves.is_some()) {
        if let Some(enemy) = object
            .enemy
            .as_ref()
            .filter(|it| it.encounter == Some(Waves::encounter()))
        {
            world.spawn(enemy::bundle(id.clone(), enemy.clone(), &library));
        }
    }
    let mut ids = world.query::<(Entity, &ObjectId)>();
    let fresh: Vec<_> = ids
        .iter(world)
        .map(|(entity, id)| (entity, id.clone()))
        .collect();
    for (entity, id) in &fresh {
        let mut entity = world.entity_mut(*entity);
        let body = entity.get::<BodyHandle>().copied();
        match (saved.get(id), body) {
            (Some(object), _) => {
                let ai = entity.get::<AiState>().cloned();
                object.copy_to(&mut entity);
                if let Some(fresh_mind) = ai {
                    wake(&mut entity, object, fresh_mind, stage.level.cover.len());
                }
                if let Some((pose, body)) = fixtures::pose_of(object, &library).zip(body) {
                    physics.put(body, pose);
                }
            }
            // It has sunk, or gone into a socket. A tool cannot be lost, so one that is missing is new.
            (None, Some(body)) if entity.contains::<Thing>() && !entity.contains::<Tool>() => {
                physics.remove(body);
                entity.despawn();
            }
            (None, _) => {}
        }
    }
    // Any other enemy or fixture has since been taken out of the level.
    let made_in_play = saved.iter().filter(|(id, it)| {
        it.enemy.is_none() && it.fixture.is_none() && fresh.iter().all(|(_, other)| other != *id)
    });
    for (id, object) in made_in_play {
        let mut entity = world.spawn(id.clone());
        object.copy_to(&mut entity);
        // A grenade is given a body when it needs one.
        if let (Some(thing), None) = (&object.thing, &object.grenade) {
            entity.insert((physics.add_thing(&library.things[&thing.kind]), Awaited));
        }
    }
    physics.sea_m = tide::sea_in(saved, &stage.level);
    physics.step();
    world.insert_resource(physics);
    player::restore_play_space(world);
    let mut game = level_world.part_mut::<Game>(level_world.game);
    game.objectives_done = game.objectives_done.min(stage.level.objectives.len());
}

/// A mind that was made for other trees, or other cover, starts afresh.
fn wake(enemy: &mut EntityWorldMut, saved: &Object, fresh: AiState, covers: usize) {
    let fits = |ai: &AiState| {
        ai.nodes.len() == fresh.nodes.len()
            && ai.tree < fresh.nodes.len()
            && ai.cover.is_none_or(|index| index < covers)
    };
    let is_alive = saved.health.is_some_and(|it| it.is_alive());
    if is_alive && !saved.ai.as_ref().is_some_and(fits) {
        enemy.insert(fresh);
    }
    match saved.is_standing() {
        true => enemy.insert(Active),
        false => enemy.remove::<Active>(),
    };
}
