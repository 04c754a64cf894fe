//! A melee attack. It goes where it was aimed, so that stepping aside works.

use bevy::prelude::*;

use super::{AttackerItem, CombatParam, Landed};
use crate::base::math::{Place, level, turn_between, yaw_of};
use crate::content::archetype::{Melee, Perception};
use crate::state::Event;
use crate::state::parts::DamagePermit;

/// A blow can reach a player whose floor is this much higher or lower.
pub const REACH_UP_M: f32 = 1.3;

pub(super) fn land(
    melee: &Melee,
    senses: &Perception,
    permit: DamagePermit,
    it: &mut AttackerItem,
    combat: &mut CombatParam,
) {
    let head = combat.player.head().position;
    let eye = it.place.position + Vec3::Y * senses.eye_height_m;
    if !is_under(melee, *it.place, combat.player.floor_under_head())
        || !combat.env.physics.is_clear(eye, head)
    {
        combat.context.push(permit.missed());
    } else if let Some(parry) =
        combat
            .guard
            .parry(head, it.place.position, &combat.env.library.tuning)
    {
        it.attack.reels_until = combat.env.clock.now.after(parry.stagger_s);
        combat.context.push(Event::Parry {
            attack: permit.attack,
            actor: permit.actor,
        });
        combat.context.push(parry.hand_event);
    } else {
        combat.commands.trigger(Landed { permit, from: eye });
    }
}

/// Whether someone standing at `feet` is in the fan that a blow sweeps.
fn is_under(melee: &Melee, attacker: Place, feet: Vec3) -> bool {
    let offset = feet - attacker.position;
    let off_axis_rad = turn_between(attacker.yaw_rad, yaw_of(offset)).abs();
    level(offset).length() <= melee.reach_m
        && offset.y.abs() <= REACH_UP_M
        && off_axis_rad <= melee.arc_deg.to_radians() / 2.0
}
