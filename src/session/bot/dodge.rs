//! A bot gets out of the way of an attack, once a person would have had time to react.

use bevy::prelude::*;

use super::BotKnowledge;
use crate::base::math::{Tick, level};
use crate::content::archetype::AttackKind;
use crate::state::parts::Tool;

const REACTION_S: f32 = 0.25;
const STEP_M: f32 = 3.2;
/// From straight across the line of the attack, towards straight away from it.
const BACK_RAD: [f32; 3] = [0.0, 0.6, 1.2];

#[derive(Default)]
pub(super) struct Dodger {
    /// When the latest threat that it has got away from began.
    answered: Tick,
    /// It goes left and right by turns, so that it stays about where it is.
    goes_left: bool,
}

pub(super) enum Threat {
    /// A warning that has shown for long enough to act on.
    Attack { since: Tick, from: Vec3 },
    /// It is standing in one.
    Hazard,
}

impl Dodger {
    /// A wind-up that is aimed about here, or a grenade or a hazard whose mark it is standing on.
    pub fn threat(&self, known: &BotKnowledge) -> Option<Threat> {
        let wind_ups = known.enemies().filter_map(|(_, object)| {
            let blow = object.attack.as_ref()?.blow.as_ref()?;
            let is_aimed = match known.archetype(object)?.weapons[blow.weapon].kind {
                AttackKind::Melee(_) => true,
                // With the hook out, it stands and bats them.
                AttackKind::Rivets(_) => {
                    !(known.can_be_batted(object) && known.has_hold_of(&Tool::Hook.id()))
                }
                // A grenade has no mark until it is in the air.
                AttackKind::Grenade(_) => false,
            };
            let is_new = blow.began_at > self.answered && known.now < blow.ends_at;
            (is_aimed && is_new).then_some((blow.began_at, object.place?.position))
        });
        let grenades = known.noticed().filter_map(|(_, object)| {
            let grenade = object.grenade.as_ref()?;
            let (arc, since) = grenade.flight?;
            let is_on_mark = grenade.mark.distance(known.feet) < grenade.blast_m + 0.3;
            is_on_mark.then_some((since, arc.from))
        });
        let is_burning = known.session.judge().is_in_hazard(known.feet);
        let mut attacks = wind_ups.chain(grenades);
        let attack = attacks.find(|(since, _)| known.now >= since.after(REACTION_S));
        (attack.map(|(since, from)| Threat::Attack { since, from }))
            .or(is_burning.then_some(Threat::Hazard))
    }

    /// Places to go to, best first.
    pub fn refuges(
        &self,
        threat: &Threat,
        known: &BotKnowledge,
    ) -> impl Iterator<Item = Vec3> + use<> {
        let (feet, side) = (known.feet, if self.goes_left { -1.0 } else { 1.0 });
        let away = match *threat {
            Threat::Attack { from, .. } => level(feet - from).normalize_or(Vec3::Z),
            Threat::Hazard => -known.rig.forward(),
        };
        BACK_RAD.into_iter().flat_map(move |back_rad| {
            let across = away.cross(Vec3::Y) * ops::cos(back_rad) * side;
            [across, -across].map(|across| feet + (across + away * ops::sin(back_rad)) * STEP_M)
        })
    }

    pub fn has_answered(&mut self, threat: &Threat) {
        if let Threat::Attack { since, .. } = *threat {
            self.answered = self.answered.max(since);
        }
        self.goes_left ^= true;
    }
}
