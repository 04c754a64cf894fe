//! Rivets: slow, straight and in bursts, at an aim that only creeps after the player.

use bevy::prelude::*;

use super::{AttackerItem, CombatParam, Landed};
use crate::base::math::{Place, TICK_S, Ticks, level, nearest_on, yaw_of};
use crate::content::archetype::Rivets;
use crate::rules::anatomy::CHEST_BELOW_HEAD_M;
use crate::rules::enemy::perception::Sighting;
use crate::rules::judge::RulesEnv;
use crate::state::parts::{ActiveAttack, DamagePermit, Game, Phase, Rig, Rivet};
use crate::state::{Event, ObjectId};

/// What a rivet can hit hangs from the real head, so that ducking and leaning work.
const TRUNK_BELOW_HEAD_M: [f32; 2] = [0.08, 0.85];
const TRUNK_RADIUS_M: f32 = 0.18;
/// A gun is not fired into something this near its muzzle.
const ROOM_M: f32 = 1.0;
const FURTHEST_M: f32 = 40.0;

/// At the chest if it can be, because nobody likes a thing flying at their eyes.
pub(super) fn aim(from: Vec3, head: Vec3, env: &RulesEnv) -> Vec3 {
    let chest = head - Vec3::Y * CHEST_BELOW_HEAD_M;
    if env.physics.is_clear(from, chest) {
        chest
    } else {
        head
    }
}

/// Whether a gun can be brought to bear on `target` from here.
pub fn has_room(gun: &Rivets, feet: Vec3, target: Vec3, env: &RulesEnv) -> bool {
    let muzzle = Place::new(feet, yaw_of(target - feet))
        .pose()
        .point(gun.muzzle);
    env.physics
        .is_clear(feet.with_y(muzzle.y), muzzle.move_towards(target, ROOM_M))
}

pub(super) fn fire(
    gun: &Rivets,
    blow: &mut ActiveAttack,
    permit: DamagePermit,
    it: &mut AttackerItem,
    combat: &mut CombatParam,
) {
    let (env, now) = (&combat.env, combat.env.clock.now);
    let muzzle = it.place.pose().point(gun.muzzle);
    // The barrel may be through a wall, or past a player who has come very close.
    let breech = it.place.position.with_y(muzzle.y);
    let is_past_aim = level(blow.aim - breech).length() < level(gun.muzzle).length() + 0.2;
    let from = if is_past_aim || !env.physics.is_clear(breech, muzzle) {
        breech
    } else {
        muzzle
    };
    if *it.sighting == Sighting::Seen && now < blow.ends_at {
        let wanted = aim(from, combat.player.head().position, env);
        blow.aim = blow.aim.move_towards(wanted, gun.tracking_m_s * TICK_S);
    }
    if now == blow.swings_at {
        it.attack.reload_left = Ticks::from_seconds(gun.reload_s).0;
    }
    let (count, length) = (u32::from(gun.count), blow.ends_at.0 - blow.swings_at.0);
    for _ in (0..count).filter(|shot| blow.swings_at + Ticks(length * shot / count) == now) {
        let id = combat.rng.new_id("rivet");
        let rivet = Rivet {
            permit: permit.clone(),
            velocity: (blow.aim - from).normalize_or(it.place.forward()) * gun.speed_m_s,
            radius_m: gun.radius_m,
            spent_at: now.after(FURTHEST_M / gun.speed_m_s),
            returned_damage: gun.returned_damage,
            is_returned: false,
            prefab: gun.prefab.as_ref().map(|it| it.get_ref().clone()),
        };
        combat.context.push(permit.launched(&id, from));
        combat
            .commands
            .spawn((id, Place::new(from, yaw_of(rivet.velocity)), rivet));
    }
}

pub(super) fn fly(
    mut rivets: Query<(Entity, &ObjectId, &Rivet, &mut Place), Without<Rig>>,
    game: Single<&Game>,
    mut combat: CombatParam,
) {
    let head = combat.player.head().position;
    let [top, bottom] = TRUNK_BELOW_HEAD_M
        .map(|below_m| head.with_y((head.y - below_m).max(combat.player.feet.position.y)));
    for (entity, id, rivet, mut place) in &mut rivets {
        let from = place.position;
        let wall = combat.env.physics.ray(from, from + rivet.velocity * TICK_S);
        place.position = wall.map_or(from + rivet.velocity * TICK_S, |wall| wall.point);
        let passing = nearest_on(from, place.position, nearest_on(top, bottom, from));
        if !rivet.is_returned
            && passing.distance(nearest_on(top, bottom, passing)) <= TRUNK_RADIUS_M + rivet.radius_m
        {
            combat.commands.trigger(Landed {
                permit: rivet.permit.clone(),
                from: from - rivet.velocity,
            });
        } else if let Some(wall) = wall {
            combat.context.push(Event::Ricochet {
                missile: id.clone(),
                at: wall.point + wall.normal * 0.05,
            });
        } else if combat.env.clock.now < rivet.spent_at && game.phase == Phase::Play {
            continue;
        }
        combat.commands.entity(entity).despawn();
    }
}
