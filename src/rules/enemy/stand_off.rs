//! No tree can leave an enemy in a stand-off. One that has the player in sight and close by, and
//! can neither attack nor bring itself to move, tries somewhere else.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::blackboard::Facts;
use super::perception::Sighting;
use super::{Motion, Orders};
use crate::base::math::{Tick, level};
use crate::content::archetype::Archetype;
use crate::rules::stage::Navmesh;
use crate::state::parts::{AiState, EnemyPosture, Rng, Stalemate};

const PATIENCE_S: f32 = 4.0;
/// Further off than this, and out of its weapon's range, it is keeping its distance.
const CLOSE_BY_M: f32 = 8.0;
/// It has moved once it has gone this far.
const MOVED_M: f32 = 0.5;
const SIDESTEP_M: f32 = 2.0;
const SIDESTEP_S: f32 = 2.5;
const WITHIN_M: f32 = 0.2;

/// What a tick's facts say of a stand-off.
pub(super) struct StandOff<'a> {
    archetype: &'a Archetype,
    is_in_sight: bool,
    is_held_up: bool,
    feet: Vec3,
    now: Tick,
}

impl<'a> StandOff<'a> {
    pub fn of(facts: &Facts<'a>, ai: &AiState, is_fighting: bool) -> Self {
        let (feet, now) = (facts.place.position, facts.now);
        let range_m = facts.archetype.weapons[0].range_m.max(CLOSE_BY_M);
        let is_close = ai.lead.is_some_and(|lead| lead.distance(feet) < range_m);
        let has_attacked = facts.attack.blow.is_some();
        let is_in_sight = facts.sighting != Sighting::Nothing;
        Self {
            archetype: facts.archetype,
            is_in_sight,
            is_held_up: is_fighting && is_close && is_in_sight && !has_attacked,
            feet,
            now,
        }
    }

    /// Keeps count of how long it has stood, and takes over its legs when that is too long.
    pub fn end(
        self,
        orders: &mut Orders,
        ai: &mut AiState,
        rng: &mut Rng,
        navmesh: &Navmesh,
        is_waiting_its_turn: impl FnOnce() -> bool,
    ) {
        let Self { feet, now, .. } = self;
        let is_idle = self.is_held_up && orders.bearing == EnemyPosture::Upright;
        ai.stall = match ai.stall {
            Some(Stalemate::Sidestepping { until, .. })
                if now < until && orders.attack.is_none() =>
            {
                ai.stall
            }
            _ if !is_idle => None,
            Some(Stalemate::Standing { at, since }) if at.distance(feet) < MOVED_M => {
                let mut sidestep = || {
                    let towards = level(ai.lead? - feet).normalize_or(Vec3::X);
                    let turn = Quat::from_rotation_y((rng.roll() * 2.0 - 1.0) * FRAC_PI_2 * 1.5);
                    let to = navmesh.nearest(feet + turn * towards * SIDESTEP_M)?;
                    let until = now.after(SIDESTEP_S);
                    (to.distance(feet) > MOVED_M * 2.0)
                        .then_some(Stalemate::Sidestepping { to, until })
                };
                match now >= since.after(PATIENCE_S) {
                    true if is_waiting_its_turn() => None,
                    true => sidestep().or(ai.stall),
                    false => ai.stall,
                }
            }
            _ => Some(Stalemate::Standing {
                at: feet,
                since: now,
            }),
        };
        if let Some(Stalemate::Sidestepping { to, .. }) = ai.stall {
            // It does not lose the player just because it has turned to go.
            if self.is_in_sight {
                ai.track(now, &self.archetype.senses);
            }
            orders.motion = Motion::Go {
                to,
                speed_m_s: self.archetype.body.search_m_s,
                within_m: WITHIN_M,
            };
        }
    }
}
