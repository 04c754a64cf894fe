//! Level transitions: takes the player from one level's world to the next. Each part declares its
//! own [`Carry`] in `state/object.rs`. Nothing but parts crosses, so the new start state holds every bit of it.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::LevelWorld;
use super::facts::Awaited;
use super::physics::Physics;
use crate::base::math::Ticks;
use crate::content::Library;
use crate::state::parts::{
    Clock, Cutscene, CutsceneKind, Game, Gesture, Grenade, Harbour, Holder, Rng, Tally, Thing, Tool,
};
use crate::state::{Carry, Object, ObjectId, Part, PartVisitor};

/// How the next level is entered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entrance {
    Door,
    Menu,
}

pub(super) fn bring(from: &mut LevelWorld, to: &mut LevelWorld, entrance: Entrance) {
    for (old, new) in [(from.game, to.game), (from.player, to.player)] {
        carry_parts(from.world.entity(old), to.world.entity_mut(new), entrance);
    }
    let mut harbour = to.part_mut::<Harbour>(to.game);
    *harbour = harbour.clone().reloaded();
    if entrance == Entrance::Menu {
        let mut tally = to.part_mut::<Tally>(to.game);
        tally.earlier = tally.earlier + Ticks(from.part::<Clock>(from.game).now.0);
        return;
    }
    let now = to.part::<Clock>(to.game).now;
    let mut game = to.part_mut::<Game>(to.game);
    (game.since, game.progressed_at) = (now, now);
    // The stick that was walking or aiming does nothing more until it has been let go.
    *to.part_mut(to.player) = Gesture::Spent;
    bring_tools(&mut from.world, &mut to.world);
    bring_things(&mut from.world, to);
}

fn carry_parts(from: EntityRef, to: EntityWorldMut, entrance: Entrance) {
    Object::visit_parts(&mut PartCarrier { from, to, entrance });
}

struct PartCarrier<'old, 'new> {
    from: EntityRef<'old>,
    to: EntityWorldMut<'new>,
    entrance: Entrance,
}

impl PartVisitor for PartCarrier<'_, '_> {
    fn visit<P: Part>(&mut self) {
        let Some(old) = self.from.get::<P>() else {
            return;
        };
        match (P::CARRY, self.entrance) {
            (Carry::Always, _) | (Carry::ThroughDoors, Entrance::Door) => {
                _ = self.to.insert(old.clone())
            }
            (Carry::Partly(carry_over), Entrance::Door) => self
                .to
                .modify_component(|new| carry_over(old, new))
                .expect("only the game, the player and tools have parts that are partly carried"),
            (Carry::Never, _) | (Carry::ThroughDoors | Carry::Partly(_), Entrance::Menu) => {}
        }
    }
}

/// A tool that was left lying turns up in a holster, as it would have anyway.
fn bring_tools(from: &mut World, to: &mut World) {
    let mut twins = to.query::<(Entity, &Tool)>();
    for (old, tool) in from.query::<(EntityRef, &Tool)>().iter(from) {
        if let Some((twin, _)) = twins.iter(to).find(|(_, other)| *other == tool) {
            carry_parts(old, to.entity_mut(twin), Entrance::Door);
        }
    }
}

fn bring_things(from: &mut World, to: &mut LevelWorld) {
    let library = from.resource::<Library>().clone();
    let mut ids = to.world.query::<&ObjectId>();
    let taken: BTreeSet<ObjectId> = ids.iter(&to.world).cloned().collect();
    let mut brought = BTreeSet::new();
    let mut things =
        from.query_filtered::<(EntityRef, &ObjectId, &Thing), (Without<Tool>, Without<Grenade>)>();
    for (old, id, thing) in things.iter(from) {
        if matches!(thing.holder, Holder::Loose { .. }) {
            continue;
        }
        let id = match taken.contains(id) {
            true => to.part_mut::<Rng>(to.game).new_id(&thing.kind),
            false => id.clone(),
        };
        let body = (to.world.resource_mut::<Physics>()).add_thing(&library.things[&thing.kind]);
        carry_parts(
            old,
            to.world.spawn((id.clone(), body, Awaited)),
            Entrance::Door,
        );
        brought.insert(id);
    }
    for (old, id, scene) in from.query::<(EntityRef, &ObjectId, &Cutscene)>().iter(from) {
        let named = scene.when.iter().flat_map(|it| it.objects());
        let mut used = named.chain(scene.cast.values()).peekable();
        let comes_along = used.peek().is_some() && used.all(|id| brought.contains(id));
        if scene.kind == CutsceneKind::Again && comes_along && !taken.contains(id) {
            carry_parts(old, to.world.spawn(id.clone()), Entrance::Door);
        }
    }
}
