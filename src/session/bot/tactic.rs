//! A bot chooses whom to fight, and how: by what the enemy is open to, and by what it has left.

use bevy::prelude::*;

use super::swinging::hook_reach_m;
use super::{BotKind, BotKnowledge};
use crate::base::math::{level, turn_between, yaw_of};
use crate::content::archetype::{Archetype, AttackKind, Riposte};
use crate::state::parts::{Awareness, Holder};
use crate::state::{Object, ObjectId};

/// Near enough that a walking target cannot step out of a flare's way.
const FIRING_RANGE_M: f32 = 7.0;
/// A boss whose own attacks must be sent back is faced from this far off.
const BOSS_RANGE_M: f32 = 11.0;
const CRACK_M: f32 = 0.1;
/// With no flares, it dazzles only what it can get to in time.
const LUNGE_M: f32 = 4.0;
/// It dazzles an enemy with this much armour, and saves its flares.
const WELL_ARMOURED: f32 = 0.5;

/// Each point is the enemy's weak point, or its chest.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tactic<'a> {
    Shoot(Vec3),
    Strike(Vec3),
    /// Get to this place on the floor, with the hook out.
    CloseIn(Vec3),
    Bat(Vec3),
    Guard(Vec3),
    Dazzle(Vec3),
    /// Face it, with the pistol loaded.
    AwaitOpening(Vec3),
    /// Face it, with a hand free.
    AwaitGrenade(Vec3),
    ReturnGrenade(&'a ObjectId, Vec3),
}

impl<'a> BotKnowledge<'a> {
    pub fn archetype(&self, enemy: &Object) -> Option<&'a Archetype> {
        Some(&self.session.content().archetypes[&enemy.enemy.as_ref()?.archetype])
    }

    /// What a boss's present phase asks for.
    fn riposte(&self, enemy: &Object) -> Option<Riposte> {
        Some(self.archetype(enemy)?.answer(enemy.health?)?.by)
    }

    /// Whether it is firing rivets that the hook can send back, or is about to.
    pub fn can_be_batted(&self, enemy: &Object) -> bool {
        let blow = enemy.attack.as_ref().and_then(|it| it.blow.as_ref());
        (blow.zip(self.archetype(enemy))).is_some_and(|(blow, archetype)| {
            matches!(&archetype.weapons[blow.weapon].kind, AttackKind::Rivets(it) if it.returned_damage.is_some())
        })
    }
}

/// The nearest enemy in plain sight that is hunting the bot or is its quarry.
pub(super) fn choose_target<'a>(
    known: &BotKnowledge<'a>,
    is_quarry: impl Fn(&ObjectId) -> bool,
    eyes: Vec3,
) -> Option<&'a Object> {
    let (physics, shoulder) = (known.session.judge().physics, eyes - Vec3::Y * 0.3);
    let targets = known.enemies().filter(|(id, enemy)| {
        let is_fighting = enemy.awareness == Some(Awareness::Combat);
        let range_m = match known.riposte(enemy) {
            Some(Riposte::Grenade | Riposte::Rivet) if is_fighting => BOSS_RANGE_M,
            _ => FIRING_RANGE_M,
        };
        // One that is seen through a crack cannot be hit, and only a fighter will come out.
        let is_in_sight = |chest: Vec3| {
            chest.distance(known.feet) < range_m
                && physics.is_clear(shoulder, chest)
                && (is_fighting || physics.is_wide_open(shoulder, chest, CRACK_M / 2.0))
        };
        (is_fighting || is_quarry(id)) && known.session.landmark(enemy).is_some_and(is_in_sight)
    });
    known.nearest(targets).map(|(_, enemy)| enemy)
}

/// A grenade that is there to be had, while a boss asks for one.
pub(super) fn grenade_to_return<'a>(known: &BotKnowledge<'a>) -> Option<Tactic<'a>> {
    let (_, boss) = known
        .enemies()
        .find(|(_, it)| known.riposte(it) == Some(Riposte::Grenade))?;
    let (id, _) = known.noticed().find(|(id, it)| {
        let is_spent = |it: &Object| {
            it.grenade.as_ref().is_some_and(|it| it.is_caught)
                && matches!(
                    it.thing.as_ref().map(|it| it.holder),
                    Some(Holder::Loose { .. })
                )
        };
        it.grenade.is_some() && known.object(id).is_some_and(|it| !is_spent(it))
    })?;
    Some(Tactic::ReturnGrenade(id, known.session.landmark(boss)?))
}

pub(super) fn against<'a>(
    enemy: &Object,
    kind: BotKind,
    known: &BotKnowledge,
) -> Option<Tactic<'a>> {
    let (archetype, at) = (known.archetype(enemy)?, known.session.landmark(enemy)?);
    let (place, has_flares) = (enemy.place?, known.pistol.flares > 0);
    let head = known.session.history().player().head().position;
    let gap_m = level(place.position - head).length();
    let reach_m = hook_reach_m(known.session.content()) + archetype.body.radius_m;
    let hit = match () {
        () if has_flares => Tactic::Shoot(at),
        () if known.can_be_batted(enemy) && gap_m > reach_m => Tactic::Bat(at),
        () if gap_m <= reach_m => Tactic::Strike(at),
        () => Tactic::CloseIn(place.position.move_towards(known.feet, reach_m - 0.7)),
    };
    let tuning = &known.session.content().tactics.dazzling;
    let can_dazzle = archetype.dazzled_s(enemy.health?).is_some()
        && known.now >= enemy.ai.as_ref()?.wary_until
        && gap_m
            < if has_flares {
                tuning.range_m - 1.0
            } else {
                LUNGE_M
            }
        && turn_between(place.yaw_rad, yaw_of(head - place.position)).abs()
            < tuning.cone_deg.to_radians() / 3.0;
    let is_open = known.now < enemy.attack.as_ref()?.open_until;
    let is_asleep = enemy.awareness != Some(Awareness::Combat);
    match (kind, known.riposte(enemy)) {
        (BotKind::Rush, _) => None,
        (BotKind::Stand, _) => has_flares.then_some(hit),
        (BotKind::Guard, _) => (gap_m < LUNGE_M).then_some(Tactic::Guard(at)),
        (_, Some(_)) if is_asleep => Some(hit),
        (_, Some(Riposte::Grenade)) => Some(Tactic::AwaitGrenade(at)),
        (_, Some(Riposte::Rivet)) => Some(Tactic::Bat(at)),
        _ if is_open => Some(hit),
        (_, Some(Riposte::Counter)) if can_dazzle => Some(Tactic::Dazzle(at)),
        (_, Some(Riposte::Counter)) => Some(Tactic::AwaitOpening(at)),
        _ if can_dazzle && archetype.body.armour >= WELL_ARMOURED => Some(Tactic::Dazzle(at)),
        _ => Some(hit),
    }
}
