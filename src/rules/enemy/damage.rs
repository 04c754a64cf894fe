//! What a hit does to an enemy: its armour, its weak point's hitbox, its flinch, its phases and its fall.

use bevy::math::bounding::{BoundingSphere, RayCast3d};
use bevy::prelude::*;

use super::Active;
use crate::base::math::{Place, level};
use crate::content::Library;
use crate::content::archetype::{Archetype, EnemyBody, Flinches, Riposte, WeakPoint};
use crate::rules::delta_recorder::FrameContext;
use crate::rules::health::Hurt;
use crate::state::parts::{
    ActiveAttack, AiState, Attack, Clock, Enemy, EnemyPosture, Health, Stripped,
};
use crate::state::settings::Settings;
use crate::state::{Cause, Event, HitZone, ObjectId};

/// A blow this heavy staggers an enemy even where it is armoured.
pub(super) const THROUGH_ARMOUR: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_hit);
}

/// The player has hit an enemy.
#[derive(EntityEvent)]
pub(in crate::rules) struct Struck {
    pub entity: Entity,
    pub amount: u16,
    pub cause: Cause,
    /// Where it struck and which way it was going. A blast has no line, and no armour stops it.
    pub line: Option<Ray3d>,
    /// Where the enemy will look for whoever did it.
    pub blamed_on: Vec3,
    /// How long it reels, as a share of the usual time.
    pub stagger: f32,
}

fn take_hit(
    struck: On<Struck>,
    mut enemies: Query<(
        (&ObjectId, &Enemy, &Place, &Health, Has<Stripped>),
        &mut AiState,
        &mut Attack,
    )>,
    game: Single<(&Clock, &Settings)>,
    library: Res<Library>,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) -> Result {
    let ((id, enemy, &place, &health, is_stripped), mut ai, mut attack) =
        enemies.get_mut(struck.entity)?;
    let ((clock, settings), archetype) = (*game, &library.archetypes[&enemy.archetype]);
    let is_counter = clock.now < std::mem::take(&mut attack.open_until);
    let answer = archetype.answer(health).map(|it| it.by);
    let is_answered = answer.map(|it| match it {
        Riposte::Grenade => matches!(struck.cause, Cause::Grenade { .. }),
        Riposte::Rivet => matches!(struck.cause, Cause::Rivet { .. }),
        Riposte::Counter => is_counter,
    });
    let (spot, factor) = match struck.line {
        _ if is_answered == Some(false) => (
            Some(HitZone::Armour),
            library.tactics.leniency(settings.difficulty).unanswered,
        ),
        Some(_) if answer == Some(Riposte::Rivet) => (Some(HitZone::WeakPoint), 1.0),
        Some(_) if is_counter => (Some(HitZone::WeakPoint), library.tactics.counter_factor),
        Some(line) => spot_hit(
            line,
            place,
            archetype,
            !is_stripped && archetype.is_shut(&attack, clock.now),
        ),
        None => (None, 1.0),
    };
    let toughness = library.fights.pressure(settings.difficulty).toughness;
    let amount = (f32::from(struck.amount) * factor / toughness).ceil() as u16;
    // No hit carries over into a phase that asks for something else.
    let amount = amount.min(answer.map_or(u16::MAX, |_| {
        (health.points - archetype.points_at_next_phase(health)).max(1)
    }));
    context.extend(struck.line.map(|line| Event::Jolt {
        actor: id.clone(),
        at: line.origin,
        way: *line.direction,
    }));
    commands.trigger(Hurt {
        spot,
        ..Hurt::new(struck.entity, amount, struck.cause.clone())
    });
    commands.run_system_cached_with(super::battering::batter, (struck.entity, struck.line));
    if let (Cause::Hook, Some(line)) = (&struck.cause, struck.line) {
        commands.run_system_cached_with(super::stripping::tear_plate, (struck.entity, line));
    }
    ai.suspect(struck.blamed_on, clock.now);

    let points = health.points.saturating_sub(amount);
    let flinches = match archetype.body.flinches {
        Flinches::Always => true,
        Flinches::WhenPierced => spot != Some(HitZone::Armour) || struck.stagger >= THROUGH_ARMOUR,
        Flinches::Never => false,
    };
    let is_heavy =
        |it: &ActiveAttack| archetype.weapons[it.weapon].is_heavy && clock.now < it.ends_at;
    let is_braced = attack.blow.as_ref().is_some_and(is_heavy)
        && struck.line.is_some()
        && struck.stagger < THROUGH_ARMOUR;
    if flinches && !is_braced && points > 0 {
        let flinch_s = library.fights.enemies.flinch_s * struck.stagger;
        context.push(attack.flinch(id, clock.now, flinch_s));
    }
    let phase = archetype.phase(Health { points, ..health });
    if phase != archetype.phase(health) && points > 0 {
        context.push(Event::Rally {
            actor: id.clone(),
            number: phase + 1,
        });
    }
    Ok(())
}

/// Whether a hit goes this near to a point of the body, from that point's own side.
pub(super) fn is_on_line(line: Ray3d, place: Place, at: Vec3, radius_m: f32) -> bool {
    let outwards = place.pose().rotation * level(at);
    let miss = (place.pose().point(at) - line.origin).reject_from_normalized(*line.direction);
    miss.length() <= radius_m && line.direction.dot(outwards) <= 0.0
}

/// Where a hit lands, and what that multiplies it by.
fn spot_hit(
    line: Ray3d,
    place: Place,
    archetype: &Archetype,
    is_covered: bool,
) -> (Option<HitZone>, f32) {
    let is_hit = |weak: &&WeakPoint| !is_covered && is_on_line(line, place, weak.at, weak.radius_m);
    match (
        archetype.weak_point.as_ref().filter(is_hit),
        archetype.body.armour,
    ) {
        (Some(weak), _) => (Some(HitZone::WeakPoint), weak.factor),
        (None, armour) => ((armour > 0.0).then_some(HitZone::Armour), 1.0 - armour),
    }
}

pub(in crate::rules) fn fall(
    In(dead): In<Entity>,
    mut enemies: Query<(&ObjectId, &mut AiState, &mut Attack, &mut EnemyPosture)>,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    if let Ok((id, mut ai, mut attack, mut bearing)) = enemies.get_mut(dead) {
        let cancel = |blow: ActiveAttack| Event::Cancel {
            attack: blow.id,
            actor: id.clone(),
        };
        context.extend(attack.blow.take().map(cancel));
        (*ai, *bearing) = default();
        commands.entity(dead).remove::<Active>();
    }
}

/// Where a projectile's path over one tick meets a body, which is taken as an upright capsule.
pub(in crate::rules) fn strikes(
    from: Vec3,
    to: Vec3,
    radius_m: f32,
    feet: Vec3,
    (body, bearing): (&EnemyBody, EnemyPosture),
) -> Option<Vec3> {
    let (direction, length) = Dir3::new_and_length(to - from).ok()?;
    let (low, high) = (
        feet.y + body.radius_m,
        feet.y + body.height_in(bearing) - body.radius_m,
    );
    let level_with_it = feet.with_y(from.y.midpoint(to.y).max(low).min(high));
    let slice = BoundingSphere::new(level_with_it, body.radius_m + radius_m);
    let distance = RayCast3d::new(from, direction, length).sphere_intersection_at(&slice)?;
    Some(from + direction * distance)
}
