//! A bot picks a target and shoots at it.

use bevy::prelude::*;

use super::BotKnowledge;
use super::puppet::Puppet;
use crate::rules::muzzle;
use crate::state::parts::Awareness;
use crate::state::{Object, ObjectId};

/// Near enough that a walking target cannot step out of a flare's way.
const FIRING_RANGE_M: f32 = 7.0;
const CRACK_M: f32 = 0.1;

/// The nearest enemy in plain sight that is hunting the bot or is its quarry, and its weak point or chest.
pub(super) fn choose_target<'a>(
    known: &BotKnowledge<'a>,
    is_quarry: impl Fn(&ObjectId) -> bool,
    eyes: Vec3,
) -> Option<(&'a Object, Vec3)> {
    let chest = |object| known.session.landmark(object);
    let (physics, shoulder) = (known.session.judge().physics, eyes - Vec3::Y * 0.3);
    let targets = known.enemies().filter(|(id, enemy)| {
        let is_fighting = enemy.awareness == Some(Awareness::Combat);
        // One that is seen through a crack cannot be hit, and only a fighter will come out.
        let is_in_sight = |chest: Vec3| {
            chest.distance(known.feet) < FIRING_RANGE_M
                && physics.is_clear(shoulder, chest)
                && (is_fighting || physics.is_wide_open(shoulder, chest, CRACK_M / 2.0))
        };
        (is_fighting || is_quarry(id)) && chest(enemy).is_some_and(is_in_sight)
    });
    let nearest = known.nearest(targets.map(|(_, enemy)| enemy));
    nearest
        .zip(nearest.and_then(chest))
        .filter(|_| known.pistol.flares > 0)
}

pub(super) fn shoot_at(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    let is_facing = puppet.look_at(target);
    puppet.is_shooting = true;
    if known.pistol.loaded == 0 {
        if known.now >= known.pistol.ready_at {
            puppet.dip_to_pouch();
        }
        return;
    }
    puppet.point(target - muzzle(puppet.hand()).position);
    let judge = known.session.judge();
    let muzzle = judge.shot(puppet.head().position, puppet.hand());
    let has_line = muzzle.is_ok_and(|at| judge.physics.is_clear(at.position, target));
    let is_ready = known.now >= known.pistol.ready_at;
    if is_facing && has_line && is_ready && !is_plated(target, known) {
        puppet.press(puppet.main_hand, known.now);
    }
}

/// Whether this is the weak point of a fighting enemy whose plate is shut, and will open when it fires.
fn is_plated(target: Vec3, known: &BotKnowledge) -> bool {
    let is_shut = |it: &Object| {
        let archetype = &known.session.content().archetypes[&it.enemy.as_ref()?.archetype];
        Some(it.stripped.is_none() && archetype.is_shut(it.attack.as_ref()?, known.now))
    };
    known.enemies().any(|(_, it)| {
        it.awareness == Some(Awareness::Combat)
            && is_shut(it) == Some(true)
            && known.session.landmark(it) == Some(target)
    })
}
