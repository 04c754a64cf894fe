//! Pickups and keys that are things. A trigger puts its thing out, and is set off when a hand takes that.

use bevy::prelude::*;

use super::recovery::free_holster;
use crate::base::math::Place;
use crate::content::Library;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::triggers::Supplies;
use crate::state::parts::{
    Clock, Contents, Fixture, Holder, Keyhole, Thing, Trigger, TriggerEffect, TriggerState,
};
use crate::state::{Event, ObjectId};

/// A key that a lock still needs is always somewhere, even in a save that was made before keys were things.
pub(super) fn put_out(
    triggers: Query<(&ObjectId, &Place, &Trigger, &TriggerState)>,
    locks: Query<(&Fixture, &Keyhole)>,
    (things, pickups): (Query<&Thing>, Query<&Contents>),
    mut commands: Commands,
) {
    for (id, place, trigger, &state) in &triggers {
        let Some(kind) = &trigger.thing else {
            continue;
        };
        let is_waited_for = || {
            locks
                .iter()
                .any(|(fixture, &it)| it == Keyhole::Empty && fixture.key.as_ref() == Some(id))
        };
        let is_ready = state == TriggerState::Ready;
        if (is_ready || is_waited_for()) && pickups.iter().all(|it| it.trigger != *id) {
            let holster = (!is_ready)
                .then(|| free_holster(None, Vec::from_iter(&things).into_iter()))
                .flatten();
            let contents = Contents {
                trigger: id.clone(),
                effect: trigger.effect,
                used_at: None,
            };
            super::spawn(
                &mut commands,
                kind,
                holster.unwrap_or(Holder::at_rest(place.pose())),
                contents,
            );
        }
    }
}

/// Flares and medicine are put away after a moment in the hand. What would be wasted stays a thing, for later.
pub(super) fn take(
    mut pickups: Query<(Entity, &Thing, &mut Contents)>,
    mut triggers: Query<(&ObjectId, &Trigger, &mut TriggerState)>,
    (clock, library): (Single<&Clock>, Res<Library>),
    mut supplies: Supplies,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    for (entity, thing, mut contents) in &mut pickups {
        let is_item = contents.effect == TriggerEffect::Item;
        let is_in_hand = matches!(thing.holder, Holder::Hand { .. });
        let is_useful =
            is_in_hand && (is_item || !supplies.would_waste(contents.effect, &contents.trigger));
        let used_at = is_useful.then(|| {
            contents.used_at.unwrap_or(
                clock
                    .now
                    .after(library.handling.things.use_s * f32::from(!is_item)),
            )
        });
        if contents.used_at != used_at {
            contents.used_at = used_at;
        }
        if used_at.is_none_or(|it| clock.now < it) {
            continue;
        }
        let ready = triggers
            .iter_mut()
            .find(|(id, _, state)| **id == contents.trigger && **state == TriggerState::Ready);
        if is_item && ready.is_none() {
            continue;
        }
        if let Some((_, trigger, mut state)) = ready {
            *state = trigger.after_use(clock.now);
        }
        supplies.give(contents.effect);
        context.push(Event::Pickup {
            actor: ObjectId::player(),
            pickup: contents.trigger.clone(),
            effect: contents.effect,
        });
        if !is_item {
            commands.entity(entity).despawn();
        }
    }
}
