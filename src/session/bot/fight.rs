//! A bot carries out a tactic.

use bevy::prelude::*;

use super::puppet::Puppet;
use super::tactic::Tactic;
use super::travel::Traveller;
use super::{BotKnowledge, hands, swinging, tasks};
use crate::rules::muzzle;
use crate::state::Object;
use crate::state::parts::{Awareness, Tool};

pub(super) fn carry_out(
    tactic: Tactic,
    known: &BotKnowledge,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) {
    let faces_with = |tool, at, puppet: &mut Puppet| {
        puppet.look_at(at);
        hands::draw(tool, known, puppet)
    };
    match tactic {
        Tactic::Shoot(at) if hands::draw(Tool::Pistol, known, puppet) => {
            shoot_at(at, known, puppet)
        }
        Tactic::Strike(at) if faces_with(Tool::Hook, at, puppet) => {
            swinging::strike(at, known, puppet)
        }
        Tactic::Bat(at) if faces_with(Tool::Hook, at, puppet) => swinging::bat(at, known, puppet),
        Tactic::Guard(at) if faces_with(Tool::Hook, at, puppet) => swinging::guard(at, puppet),
        Tactic::CloseIn(floor) if hands::draw(Tool::Hook, known, puppet) => {
            tasks::go(floor, known, traveller, puppet);
        }
        Tactic::Shoot(_)
        | Tactic::Strike(_)
        | Tactic::Bat(_)
        | Tactic::Guard(_)
        | Tactic::CloseIn(_) => {}
        Tactic::Dazzle(at) => {
            puppet.look_at(at);
            hands::work_shutter(known, puppet);
        }
        Tactic::AwaitOpening(at) => {
            let tool = if known.pistol.flares > 0 {
                Tool::Pistol
            } else {
                Tool::Hook
            };
            if faces_with(tool, at, puppet) && tool == Tool::Pistol && known.pistol.loaded == 0 {
                puppet.dip_to_pouch();
            }
        }
        Tactic::AwaitGrenade(at) => {
            puppet.look_at(at);
            hands::empty_hand(known, puppet);
        }
        Tactic::ReturnGrenade(id, at) if known.hand_with(id).is_some() => {
            puppet.look_at(at);
            if known.has_hold_of(id) {
                swinging::throw(at, known, puppet);
            }
        }
        Tactic::ReturnGrenade(id, _) => {
            let mark = known
                .object(id)
                .and_then(|it| Some(it.grenade.as_ref()?.mark));
            if let Some(mark) = mark.filter(|_| hands::empty_hand(known, puppet)) {
                puppet.look_at(mark);
                hands::point_at(mark + Vec3::Y * 0.1, known, puppet);
                if known.has_in_focus(known.working_hand(), id) {
                    puppet.press(known.working_hand(), known.now);
                }
            }
        }
    }
}

fn shoot_at(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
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
        Some(it.stripped.is_none() && known.archetype(it)?.is_shut(it.attack.as_ref()?, known.now))
    };
    known.enemies().any(|(_, it)| {
        it.awareness == Some(Awareness::Combat)
            && is_shut(it) == Some(true)
            && known.session.landmark(it) == Some(target)
    })
}
