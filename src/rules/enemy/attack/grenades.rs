//! Grenades. One lands and stays where the player stood as it left, unless a hand takes it.

use bevy::prelude::*;

use super::{CombatParam, Landed};
use crate::base::math::{Parabola, Place, Pose, TICK_S, Tick, level, nearest_on};
use crate::content::Library;
use crate::content::archetype::GrenadeThrow;
use crate::content::thing::GRENADE;
use crate::rules::enemy::{Active, Struck};
use crate::rules::judge::RulesEnv;
use crate::rules::physics::{BodyHandle, Physics};
use crate::rules::player::{PlayerReadOnly, PlayerReadOnlyItem};
use crate::state::parts::{
    ActiveAttack, Clock, DamagePermit, Enemy, Game, Grenade, Holder, Phase, Rig, Thing,
};
use crate::state::{Cause, Event, ObjectId};

/// From the floor to the middle of a grenade that lies on it.
const RESTING: Vec3 = Vec3::new(0.0, 0.1, 0.0);
/// If the usual arc is blocked, a flatter and then a higher one are tried.
const FLIGHT_SHARES: [f32; 3] = [1.0, 0.6, 1.35];
/// A blast reaches this far above and below its mark.
const BLAST_HEIGHT_M: f32 = 2.0;
const TUMBLE_RAD_S: f32 = 5.0;

fn clear_arc(
    from: Vec3,
    to: Vec3,
    flight_s: f32,
    physics: &Physics,
    library: &Library,
) -> Option<Parabola> {
    let mut arcs = FLIGHT_SHARES.into_iter().map(|share| Parabola {
        from,
        to,
        seconds: flight_s * share,
        gravity_m_s2: library.tuning.body.gravity_m_s2,
    });
    arcs.find(|arc| arc.legs(12).all(|[from, to]| physics.is_clear(from, to)))
}

/// A way from an enemy's hand to the floor under the player's head.
pub(super) fn arc(
    lob: &GrenadeThrow,
    place: Place,
    player: &PlayerReadOnlyItem,
    env: &RulesEnv,
) -> Option<Parabola> {
    let (from, head) = (place.pose().point(lob.muzzle), player.head().position);
    // A player who leans over a crate stands beside it.
    let under_head = player.floor_under_head() + RESTING;
    let is_over_floor =
        env.physics.is_clear(head, under_head) && env.physics.floor(under_head).is_some();
    let to = if is_over_floor {
        under_head
    } else {
        player.feet.position + RESTING
    };
    clear_arc(from, to, lob.flight_s, &env.physics, &env.library)
        .filter(|_| env.physics.is_clear(place.position.with_y(from.y), from))
}

pub(super) fn throw(
    lob: &GrenadeThrow,
    blow: &mut ActiveAttack,
    permit: DamagePermit,
    place: Place,
    combat: &mut CombatParam,
) {
    let now = combat.env.clock.now;
    if now < blow.swings_at {
        blow.aim = combat.player.head().position;
    }
    if now != blow.swings_at {
        return;
    }
    let Some(arc) = arc(lob, place, &combat.player, &combat.env) else {
        return combat.context.push(permit.missed());
    };
    let id = combat.rng.new_id(GRENADE);
    combat.context.push(permit.launched(&id, arc.from));
    let thing = Thing {
        kind: GRENADE.into(),
        holder: following(&arc, 0.0),
    };
    let grenade = Grenade {
        permit,
        mark: arc.to - RESTING,
        blast_m: lob.blast_m,
        bursts_at: now.after(arc.seconds + lob.fuse_s),
        flight: Some((arc, now)),
        is_caught: false,
        caught_fuse_s: lob.caught_fuse_s,
        returned_damage: lob.returned_damage,
    };
    combat.commands.spawn((id, thing, grenade));
}

fn following(arc: &Parabola, flown_s: f32) -> Holder {
    let turn = Quat::from_rotation_x(flown_s.min(arc.seconds) * TUMBLE_RAD_S);
    Holder::at_rest(Pose::new(arc.position(flown_s), turn))
}

/// Where a grenade is. One that is in a hand or a holster is taken to be at the player's head.
fn position(thing: &Thing, player: &PlayerReadOnlyItem) -> Vec3 {
    match thing.holder {
        Holder::Loose { pose, .. } => pose.position,
        _ => player.head().position,
    }
}

/// A grenade has a rigid body only while it is off its arc.
pub(super) fn fly(
    mut grenades: Query<(Entity, &mut Grenade, &mut Thing, Option<&BodyHandle>)>,
    enemies: Query<(&Enemy, &Place), With<Active>>,
    (player, clock): (Single<PlayerReadOnly>, Single<&Clock>),
    (library, mut physics): (Res<Library>, ResMut<Physics>),
    mut commands: Commands,
) {
    let now = clock.now;
    for (entity, mut grenade, mut thing, body) in &mut grenades {
        let at = position(&thing, &player);
        match (thing.holder, grenade.flight) {
            (Holder::Loose { .. }, Some((arc, since))) => {
                let flown_s = now.seconds_since(since);
                if physics.is_clear(at, arc.position(flown_s + TICK_S)) {
                    thing.holder = following(&arc, flown_s);
                } else {
                    grenade.flight = None;
                }
            }
            (
                Holder::Loose {
                    velocity_m_s,
                    since,
                    ..
                },
                None,
            ) if since == now => {
                let arc = assisted(at, velocity_m_s, enemies.iter(), &physics, &library);
                grenade.flight = arc.map(|arc| (arc, now));
            }
            (Holder::Loose { .. }, None) => {}
            _ => catch(&mut grenade, now),
        }
        let under = grenade.flight.map_or(at, |(arc, _)| arc.to);
        let floor = physics.ray(under, under - Vec3::Y * 4.0 * BLAST_HEIGHT_M);
        grenade.mark = floor.map_or(under, |floor| floor.point);
        match (grenade.flight, body) {
            (None, None) => {
                _ = commands
                    .entity(entity)
                    .insert(physics.add_thing(&library.things[GRENADE]))
            }
            (Some(_), Some(_)) => _ = commands.entity(entity).remove::<BodyHandle>(),
            _ => {}
        }
    }
}

fn catch(grenade: &mut Grenade, now: Tick) {
    grenade.flight = None;
    if !std::mem::replace(&mut grenade.is_caught, true) {
        grenade.bursts_at = now.after(grenade.caught_fuse_s);
    }
}

/// Few people can throw straight in VR, so a throw that is about right goes to the enemy.
fn assisted<'a>(
    from: Vec3,
    velocity: Vec3,
    enemies: impl Iterator<Item = (&'a Enemy, &'a Place)>,
    physics: &Physics,
    library: &Library,
) -> Option<Parabola> {
    let tuning = &library.fights.throwing_back;
    let aims = enemies.map(|(enemy, place)| {
        let height_m = library.archetypes[&enemy.archetype].body.height_m;
        let miss_rad = level(velocity).angle_between(level(place.position - from));
        (miss_rad, place.position + Vec3::Y * height_m / 2.0)
    });
    let near = aims.filter(|&(miss_rad, to)| {
        level(velocity).length() >= tuning.least_m_s
            && miss_rad <= tuning.assist_deg.to_radians()
            && from.distance(to) <= tuning.furthest_m
    });
    let (_, to) = near.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    clear_arc(from, to, tuning.flight_s, physics, library)
}

/// One that is thrown back bursts on the first enemy that it meets, and then spares the player.
pub(super) fn burst(
    grenades: Query<(Entity, &ObjectId, &Grenade, &Thing)>,
    enemies: Query<(Entity, &Enemy, &Place), (With<Active>, Without<Rig>)>,
    game: Single<&Game>,
    mut combat: CombatParam,
) {
    let (now, head) = (combat.env.clock.now, combat.player.head().position);
    for (entity, id, grenade, thing) in &grenades {
        let at = position(thing, &combat.player);
        let enemies = enemies
            .iter()
            .filter(|_| grenade.is_caught)
            .map(|(entity, enemy, place)| {
                let body = &combat.env.library.archetypes[&enemy.archetype].body;
                let spine =
                    nearest_on(place.position, place.position + Vec3::Y * body.height_m, at);
                (entity, spine, spine.distance(at) - body.radius_m)
            });
        let is_loose = matches!(thing.holder, Holder::Loose { .. });
        let has_struck = is_loose && enemies.clone().any(|(.., gap_m)| gap_m <= RESTING.y);
        let has_arrived = grenade.is_caught
            && grenade
                .flight
                .is_some_and(|(arc, since)| now >= since.after(arc.seconds));
        if !has_struck && !has_arrived && now < grenade.bursts_at && game.phase == Phase::Play {
            continue;
        }
        let is_exposed = |point| combat.env.physics.is_clear(at + RESTING, point);
        for (victim, ..) in
            enemies.filter(|&(_, spine, gap_m)| gap_m <= grenade.blast_m && is_exposed(spine))
        {
            combat.commands.trigger(Struck {
                entity: victim,
                amount: grenade.returned_damage,
                cause: Cause::Grenade {
                    missile: id.clone(),
                },
                line: None,
                stagger: 1.0,
                blamed_on: combat.player.feet.position,
            });
        }
        let offset = combat.player.floor_under_head() - grenade.mark;
        let is_on_mark =
            level(offset).length() <= grenade.blast_m && offset.y.abs() <= BLAST_HEIGHT_M;
        if is_on_mark && !has_struck && !has_arrived && is_exposed(head) {
            let permit = grenade.permit.clone();
            combat.commands.trigger(Landed { permit, from: at });
        }
        combat.context.push(Event::Blast {
            missile: id.clone(),
            at,
        });
        combat.commands.entity(entity).despawn();
    }
}
