//! What a fallen enemy leaves behind.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::triggers;
use crate::base::math::Place;
use crate::content::Library;
use crate::content::thing::LOOT;
use crate::state::parts::{Enemy, Rng, Trigger, TriggerEffect};
use crate::state::{Event, ObjectId};

pub(super) fn drop_flares(
    In(dead): In<Entity>,
    enemies: Query<(&ObjectId, &Enemy, &Place)>,
    mut rng: Single<&mut Rng>,
    library: Res<Library>,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let Ok((actor, enemy, &place)) = enemies.get(dead) else {
        return;
    };
    let flares = library.archetypes[&enemy.archetype].loot_flares;
    if flares == 0 {
        return;
    }
    let pickup = rng.new_id("loot");
    let trigger = Trigger {
        effect: TriggerEffect::Flares(flares),
        size: Trigger::PICKUP_SIZE,
        prefab: None,
        thing: Some(LOOT[usize::from(flares).min(LOOT.len()) - 1].into()),
        restock_s: None,
    };
    commands.spawn(triggers::bundle(pickup.clone(), place, trigger));
    let actor = actor.clone();
    context.push(Event::Loot { actor, pickup });
}
