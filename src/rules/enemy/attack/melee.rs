//! A melee attack. It goes where it was aimed, so that stepping aside works.

use bevy::prelude::*;

use super::{AttackerItem, CombatParam, Landed, scaled};
use crate::base::Side;
use crate::base::math::{Place, Tick, level, turn_between, yaw_of};
use crate::content::archetype::{Archetype, Melee};
use crate::rules::stage::Navmesh;
use crate::state::parts::{ActiveAttack, DamagePermit};
use crate::state::{Event, HandAction};

/// A blow can reach a player whose floor is this much higher or lower.
pub const REACH_UP_M: f32 = 1.3;

/// A lunge stops when its aim is within this share of its reach.
const LUNGED_SHARE: f32 = 0.7;
/// Its way is tried in strides of this length.
const STRIDE_M: f32 = 0.4;

impl Melee {
    /// The velocity of an enemy that is there, if it is in the middle of a lunge.
    pub(in crate::rules::enemy) fn lunge(
        &self,
        blow: &ActiveAttack,
        feet: Vec3,
        now: Tick,
    ) -> Option<Vec3> {
        let way = level(blow.aim - feet);
        let is_leaping = self.lunge_m > 0.0 && (blow.swings_at..blow.lands_at).contains(&now);
        (is_leaping && way.length() > self.reach_m * LUNGED_SHARE)
            .then(|| way.normalize() * self.lunge_m / blow.lands_at.seconds_since(blow.swings_at))
    }

    /// Whether there is floor for any lunge that it needs, to come within reach of `target`.
    pub(super) fn has_a_run_at(&self, feet: Vec3, target: Vec3, navmesh: &Navmesh) -> bool {
        let way = level(target - feet);
        let strides = ((way.length() - self.reach_m).min(self.lunge_m) / STRIDE_M).ceil() as u16;
        (1..=strides).all(|it| navmesh.holds(feet + way.normalize() * STRIDE_M * f32::from(it)))
    }
}

pub(super) fn swing(
    (melee, archetype): (&Melee, &Archetype),
    blow: &mut ActiveAttack,
    permit: DamagePermit,
    it: &mut AttackerItem,
    combat: &mut CombatParam,
) {
    let (head, now) = (combat.player.head().position, combat.env.clock.now);
    let hand = (combat.guard).parries(
        head,
        it.place.position,
        combat.env.library.tuning.hook.guard_m,
    );
    blow.guarded_since = hand.map(|_| blow.guarded_since.unwrap_or(now));
    if now != blow.lands_at {
        return;
    }
    let from = archetype.senses.eye(*it.place);
    if !is_under(melee, *it.place, combat.player.floor_under_head())
        || !combat.env.physics.is_clear(from, head)
    {
        return combat.context.push(permit.missed());
    }
    let hand = hand.filter(|_| !archetype.weapons[blow.weapon].is_heavy);
    it.attack.foiled = it.attack.foiled.saturating_add(hand.is_some().into());
    match hand {
        Some(hand) if is_timely(blow, combat) => parry(hand, permit, it, combat),
        Some(hand) => block(hand, permit, from, combat),
        None => combat.commands.trigger(Landed { permit, from }),
    }
}

/// A hook that was up before the wind-up began is never timely, however long the window.
fn is_timely(blow: &ActiveAttack, combat: &CombatParam) -> bool {
    let window_s = combat.leniency().parry_s * combat.settings.wind_up_stretch;
    (blow.guarded_since).is_some_and(|it| it > blow.began_at && blow.lands_at <= it.after(window_s))
}

fn parry(hand: Side, permit: DamagePermit, it: &mut AttackerItem, combat: &mut CombatParam) {
    let stagger_s = combat.env.library.tuning.hook.stagger_s;
    it.attack.open_up(combat.env.clock.now.after(stagger_s));
    combat.context.push(Event::Parry {
        attack: permit.attack,
        actor: permit.actor,
    });
    combat.note_hook(hand, HandAction::Parry);
}

fn block(hand: Side, mut permit: DamagePermit, from: Vec3, combat: &mut CombatParam) {
    permit.damage = scaled(permit.damage, combat.env.library.tactics.blocked_share);
    combat.context.push(Event::Block {
        attack: permit.attack.clone(),
        actor: permit.actor.clone(),
    });
    combat.note_hook(hand, HandAction::Block);
    combat.commands.trigger(Landed { permit, from });
}

/// Whether someone standing at `feet` is in the fan that a blow sweeps.
fn is_under(melee: &Melee, attacker: Place, feet: Vec3) -> bool {
    let offset = feet - attacker.position;
    let off_axis_rad = turn_between(attacker.yaw_rad, yaw_of(offset)).abs();
    level(offset).length() <= melee.reach_m
        && offset.y.abs() <= REACH_UP_M
        && off_axis_rad <= melee.arc_deg.to_radians() / 2.0
}
