//! A bot picks a target and shoots at it.

use bevy::prelude::*;

use super::Sight;
use super::puppet::Puppet;
use crate::content::level::Goal;
use crate::history::Object;
use crate::history::parts::Awareness;
use crate::rules::Judge;

/// Near enough that a walking target cannot step out of a flare's way.
const FIRING_RANGE_M: f32 = 7.0;
const CHEST: Vec3 = Vec3::new(0.0, 1.3, 0.0);

/// The chest of the nearest enemy in plain sight that is hunting the bot, or that `goal` names.
pub(super) fn choose_target(sight: &Sight, goal: &Goal) -> Option<Vec3> {
    let chest = |enemy: &Object| enemy.place.map(|place| place.position + CHEST);
    let is_in_sight = |chest: Vec3| {
        chest.distance(sight.feet) < FIRING_RANGE_M
            && sight
                .session
                .stage()
                .space
                .is_clear(sight.feet + CHEST, chest)
    };
    let targets = sight.enemies().filter(|(id, enemy)| {
        let is_named = matches!(goal, Goal::Defeat(names) if names.contains(id));
        (is_named || enemy.awareness == Some(Awareness::Combat))
            && chest(enemy).is_some_and(is_in_sight)
    });
    let nearest = sight.nearest(targets.map(|(_, enemy)| enemy));
    nearest.and_then(chest).filter(|_| sight.pistol.flares > 0)
}

pub(super) fn shoot_at(target: Vec3, sight: &Sight, puppet: &mut Puppet) {
    let is_facing = puppet.look_at(target);
    puppet.point(target - Judge::muzzle(puppet.hand()).position);
    let muzzle = sight
        .session
        .judge()
        .shot(puppet.head().position, puppet.hand());
    let has_line = muzzle.is_ok_and(|at| sight.session.stage().space.is_clear(at.position, target));
    puppet.controls.triggers[puppet.main_hand] =
        is_facing && has_line && sight.now >= sight.pistol.ready_at;
}
