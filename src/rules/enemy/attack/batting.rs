//! A swung hook sends a rivet back at whoever fired it.

use bevy::prelude::*;

use super::CombatParam;
use crate::base::math::{Place, TICK_S, yaw_of};
use crate::rules::enemy::damage::THROUGH_ARMOUR;
use crate::rules::enemy::{Active, Struck, strikes};
use crate::state::parts::{Enemy, EnemyPosture, Rig, Rivet};
use crate::state::{Cause, Event, HandAction, ObjectId};

/// It is sent at this share of the enemy's height, which shows over its cover.
const CHEST: f32 = 0.8;

pub(super) fn bat(
    mut rivets: Query<(&ObjectId, &mut Rivet, &mut Place), (Without<Rig>, Without<Active>)>,
    enemies: Query<(&ObjectId, &Enemy, &Place), With<Active>>,
    mut combat: CombatParam,
) {
    let library = combat.env.library.clone();
    for (id, mut rivet, mut place) in &mut rivets {
        let (at, batting) = (place.position, &library.tactics.batting);
        let can_return = rivet.returned_damage.is_some() && !rivet.is_returned;
        let Some(hand) = combat.guard.bats(at, batting).filter(|_| can_return) else {
            continue;
        };
        let shooter = enemies.iter().find(|(id, ..)| **id == rivet.permit.actor);
        let way = shooter.map_or(-rivet.velocity, |(_, enemy, feet)| {
            feet.position + Vec3::Y * library.archetypes[&enemy.archetype].body.height_m * CHEST
                - at
        });
        (rivet.velocity, rivet.is_returned) = (way.normalize_or_zero() * batting.return_m_s, true);
        place.yaw_rad = yaw_of(way);
        combat.context.push(Event::Bat {
            missile: id.clone(),
            at,
        });
        combat.note_hook(hand, HandAction::Parry);
    }
}

/// It looks ahead over the path that the rivet is about to fly.
pub(super) fn strike_home(
    rivets: Query<(Entity, &ObjectId, &Rivet, &Place)>,
    enemies: Query<(Entity, &Enemy, &Place, &EnemyPosture), With<Active>>,
    mut combat: CombatParam,
) {
    for (entity, id, rivet, place) in rivets.iter().filter(|(_, _, it, _)| it.is_returned) {
        let (from, to) = (place.position, place.position + rivet.velocity * TICK_S);
        let hit = enemies.iter().find_map(|(victim, enemy, feet, &posture)| {
            let body = &combat.env.library.archetypes[&enemy.archetype].body;
            let at = strikes(from, to, rivet.radius_m, feet.position, (body, posture))?;
            combat
                .env
                .physics
                .is_clear(from, at)
                .then_some((victim, at))
        });
        if let Some((victim, at)) = hit {
            combat.commands.trigger(Struck {
                entity: victim,
                amount: rivet.returned_damage.unwrap_or_default(),
                cause: Cause::Rivet {
                    missile: id.clone(),
                },
                line: Dir3::new(rivet.velocity)
                    .ok()
                    .map(|way| Ray3d::new(at, way)),
                blamed_on: combat.player.feet.position,
                stagger: THROUGH_ARMOUR,
            });
            combat.commands.entity(entity).despawn();
        }
    }
}
