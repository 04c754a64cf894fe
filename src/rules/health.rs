//! Damage and death.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::{enemy, game, loot};
use crate::state::parts::Health;
use crate::state::{Cause, Event, HitZone, ObjectId};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_damage);
}

#[derive(EntityEvent)]
pub(super) struct Hurt {
    pub entity: Entity,
    pub amount: u16,
    pub cause: Cause,
    pub spot: Option<HitZone>,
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

fn take_damage(
    hurt: On<Hurt>,
    mut bodies: Query<(&ObjectId, &mut Health)>,
    mut context: ResMut<FrameContext>,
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
        // Each of these adds events. As observers they would run in no set order.
        commands.run_system_cached_with(enemy::fall, hurt.entity);
        commands.run_system_cached_with(loot::drop_flares, hurt.entity);
        commands.run_system_cached_with(game::count_death, (hurt.entity, hurt.cause.clone()));
    }
    Ok(())
}
