//! Takes the player through a door from one level's world to the next. All that crosses is parts
//! of objects, so the new start state holds every bit of it.

use std::collections::BTreeSet;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use super::Venue;
use super::facts::Awaited;
use super::space::Space;
use crate::content::Library;
use crate::state::ObjectId;
use crate::state::parts::{
    Buttons, Chance, Clock, Game, Gesture, Grenade, Health, Holder, Lantern, Pistol, Playback,
    Scene, SceneKind, Story, Thing, Tool,
};

pub(super) fn bring(from: &mut Venue, to: &mut Venue) {
    let (game, now) = (
        from.part::<Game>(from.game),
        from.part::<Clock>(from.game).now,
    );
    let mut next = to.part_mut::<Game>(to.game);
    (next.score, next.lives) = (game.score, game.lives);
    (next.since, next.progressed_at) = (now, now);
    to.part_mut::<Clock>(to.game).now = now;
    to.part_mut::<Story>(to.game).flags = from.part::<Story>(from.game).flags.clone();
    copy::<Health>(from, to);
    copy::<Pistol>(from, to);
    copy::<Lantern>(from, to);
    copy::<Buttons>(from, to);
    // The stick that was walking or aiming does nothing more until it has been let go.
    *to.part_mut(to.player) = Gesture::Spent;
    bring_tools(&mut from.world, &mut to.world);
    bring_things(&mut from.world, to);
}

fn copy<P: Component<Mutability = Mutable> + Clone>(from: &Venue, to: &mut Venue) {
    to.part_mut::<P>(to.player)
        .clone_from(from.part(from.player));
}

/// A tool that was left lying turns up in a holster, as it would have anyway.
fn bring_tools(from: &mut World, to: &mut World) {
    for (tool, thing) in from.query::<(&Tool, &Thing)>().iter(from) {
        let mut tools = to.query::<(&Tool, &mut Thing)>();
        for (_, mut twin) in tools.iter_mut(to).filter(|it| it.0 == tool) {
            twin.holder = thing.holder;
        }
    }
}

fn bring_things(from: &mut World, to: &mut Venue) {
    let library = from.resource::<Library>().clone();
    let mut ids = to.world.query::<&ObjectId>();
    let taken: BTreeSet<ObjectId> = ids.iter(&to.world).cloned().collect();
    let mut brought = BTreeSet::new();
    let mut things =
        from.query_filtered::<(&ObjectId, &Thing), (Without<Tool>, Without<Grenade>)>();
    for (id, thing) in things.iter(from) {
        if matches!(thing.holder, Holder::Loose { .. }) {
            continue;
        }
        let id = match taken.contains(id) {
            true => to.part_mut::<Chance>(to.game).new_id(&thing.kind),
            false => id.clone(),
        };
        let body = (to.world.resource_mut::<Space>()).add_thing(&library.things[&thing.kind]);
        to.world.spawn((id.clone(), thing.clone(), body, Awaited));
        brought.insert(id);
    }
    for (id, scene, &playback) in from.query::<(&ObjectId, &Scene, &Playback)>().iter(from) {
        let named = scene.when.iter().flat_map(|it| it.objects());
        let mut used = named.chain(scene.cast.values()).peekable();
        let comes_along = used.peek().is_some() && used.all(|id| brought.contains(id));
        if scene.kind == SceneKind::Again && comes_along && !taken.contains(id) {
            to.world.spawn((id.clone(), scene.clone(), playback));
        }
    }
}
