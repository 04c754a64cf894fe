//! Damage and death.

use bevy::prelude::*;

use super::chronicle::Context;
use crate::state::parts::Health;
use crate::state::{Cause, Event, ObjectId, Spot};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_damage);
}

#[derive(EntityEvent)]
pub(super) struct Hurt {
    pub entity: Entity,
    pub amount: u16,
    pub cause: Cause,
    pub spot: Option<Spot>,
}

impl Hurt {
    pub fn new(entity: Entity, amount: u16, cause: Cause) -> Self {
        Self {
            entity,
            amount,
            cause,
            spot: None,
        }
    }
}

/// Someone's health has run out. Score, lives and loot observe this, and the view's effects
/// follow the [`Event::Death`] that goes with it.
#[derive(EntityEvent)]
pub(super) struct Died {
    pub entity: Entity,
}

fn take_damage(
    hurt: On<Hurt>,
    mut bodies: Query<(&ObjectId, &mut Health)>,
    mut context: ResMut<Context>,
    mut commands: Commands,
) -> Result {
    let (id, mut health) = bodies.get_mut(hurt.entity)?;
    let amount = hurt.amount.min(health.points);
    if amount == 0 {
        return Ok(());
    }
    health.points -= amount;
    let (target, cause) = (id.clone(), hurt.cause.clone());
    context.push(Event::Damage {
        target: target.clone(),
        amount,
        spot: hurt.spot,
        cause: cause.clone(),
    });
    if !health.is_alive() {
        context.push(Event::Death { target, cause });
        commands.trigger(Died {
            entity: hurt.entity,
        });
    }
    Ok(())
}
