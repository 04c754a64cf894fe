//! A bot goes for flares and medicine.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::BotKnowledge;
use super::planner::BotTask;
use super::travel::Way;
use crate::base::math::{TICK_S, level};
use crate::state::ObjectId;
use crate::state::parts::{TriggerEffect, TriggerState};

/// A pickup that is further off than this is not worth the walk.
const ERRAND_M: f32 = 20.0;
/// Nor is one that has not come to hand in this long.
const ERRAND_S: f32 = 25.0;
const AT_HAND_M: f32 = 3.0;
const HEADROOM_M: f32 = 0.8;
/// With no more than this share of its health, it goes for medicine.
const HURT: f32 = 0.5;

/// How long it has spent on each pickup, in seconds.
#[derive(Default)]
pub(super) struct Errands(BTreeMap<ObjectId, f32>);

impl Errands {
    /// The nearest flares, if the pistol is empty.
    pub fn flares<'a>(&mut self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        (known.pistol.flares == 0)
            .then(|| self.nearest(|it| matches!(it, TriggerEffect::Flares(_)), known))?
    }

    /// The nearest medicine, if it is hurt and nothing is hunting it.
    pub fn medicine<'a>(&mut self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let is_due =
            known.session.history().player().health.share() <= HURT && !known.is_fighting();
        is_due.then(|| self.nearest(|it| matches!(it, TriggerEffect::Health(_)), known))?
    }

    /// A pickup that would do some good, and that it is passing anyway.
    pub fn at_hand<'a>(&mut self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let head = known.session.history().player().head().position;
        let is_at_hand = |at: Vec3| {
            level(at - known.feet).length() < AT_HAND_M
                && (at.y - known.feet.y).abs() < 1.3
                && known.session.judge().physics.is_clear(head, at)
                && is_in_the_open(at, known)
        };
        let mut useful = known
            .objects()
            .filter(|(id, it)| known.has_use_for(it) && self.has_patience(id));
        let (id, _) = useful.find(|(id, _)| known.hold_of(id).is_some_and(is_at_hand))?;
        Some(self.take(id))
    }

    fn nearest<'a>(
        &mut self,
        is_wanted: impl Fn(TriggerEffect) -> bool,
        known: &BotKnowledge<'a>,
    ) -> Option<BotTask<'a>> {
        let pickups = known.objects().filter(|(_, it)| {
            it.trigger.as_ref().is_some_and(|it| is_wanted(it.effect))
                && it.trigger_state != Some(TriggerState::Spent)
        });
        let ways = pickups.filter_map(|(id, pickup)| {
            let at =
                Some(pickup.place?.position).filter(|it| it.distance(known.feet) < ERRAND_M)?;
            let thing = known.thing_of(id);
            let is_worth_it = thing.is_none_or(|it| self.has_patience(it))
                && is_in_the_open(at + Vec3::Y * 0.02, known);
            let length_m = is_worth_it.then(|| Way::to(at, known))??.length_m();
            (length_m < ERRAND_M).then_some((thing, at, length_m))
        });
        let (thing, at, _) = ways.min_by(|(.., a), (.., b)| a.total_cmp(b))?;
        Some(thing.map_or(BotTask::Go(at), |it| self.take(it)))
    }

    /// A pickup may lie where it cannot be had, as under a fallen enemy's parts.
    fn has_patience(&self, thing: &ObjectId) -> bool {
        self.0.get(thing).is_none_or(|&it| it < ERRAND_S)
    }

    fn take<'a>(&mut self, thing: &'a ObjectId) -> BotTask<'a> {
        *self.0.entry(thing.clone()).or_default() += TICK_S;
        BotTask::Take(thing)
    }
}

/// A bot does not go through drawers.
fn is_in_the_open(at: Vec3, known: &BotKnowledge) -> bool {
    (known.session.judge().physics).is_clear(at, at + Vec3::Y * HEADROOM_M)
}
