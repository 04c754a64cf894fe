//! How the `sneak` bot gets about unseen, and stops a guard from behind.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::f32::consts::FRAC_PI_4;

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::BotKnowledge;
use super::planner::BotTask;
use super::travel::Way;
use crate::base::math::{Tick, level};
use crate::content::archetype::RemovableRole;
use crate::state::parts::{Awareness, Lantern};
use crate::state::{Object, ObjectId};

/// It plans this far along its way, over at most so many places that are a stride apart.
const HORIZON_M: f32 = 12.0;
const MOST_PLACES: usize = 900;
const STRIDE_M: f32 = 0.75;
/// What a stride costs where it would be seen, in strides.
const SEEN_COST: f32 = 25.0;
/// An enemy may walk this far, and turn this far, before the bot can move again.
const MARGIN_M: f32 = 1.2;
const MARGIN_RAD: f32 = 0.3;
/// It waits this long for a guard to look away, and thinks again this often.
const PATIENCE_S: f32 = 25.0;
const RETHINK_S: f32 = 0.5;
/// It goes for the key of a guard that is within this walk, for this long.
const STALKING_M: f32 = 10.0;
const STALKING_S: f32 = 60.0;
const BEHIND_M: f32 = 1.3;

#[derive(Default)]
pub(super) struct Creeper {
    /// The end of its next move, or none while it waits, and when it will think again.
    plan: (Option<Vec3>, Tick),
    waits_until: Option<Tick>,
}

impl Creeper {
    /// A silent move towards the end of `way`, unless it is better to wait.
    pub fn next_leg(&mut self, way: &Way, known: &BotKnowledge) -> Option<Way> {
        let has_arrived = (self.plan.0).is_some_and(|it| level(it - known.feet).length() < 0.3);
        if known.now >= self.plan.1 || has_arrived {
            self.plan = (self.choose(way, known), known.now.after(RETHINK_S));
        }
        Some(Way::straight(known.feet, self.plan.0?))
    }

    fn choose(&mut self, way: &Way, known: &BotKnowledge) -> Option<Vec3> {
        let hop_m = known.session.content().tactics.stealth.quiet_hop_m - 0.3;
        let goal = way.along(way.open_length_m(known).min(HORIZON_M));
        let is_in_one_hop =
            |&at: &Vec3| at.distance(known.feet) <= hop_m && is_walkable(known.feet, at, known);
        let path = least_seen_path(goal, known).unwrap_or_default();
        let next = path.into_iter().take_while(is_in_one_hop).last();
        let next = next
            .filter(|_| way.length_m() > hop_m)
            .unwrap_or(way.along(hop_m));
        if !is_watched(next, known) || is_watched(known.feet, known) {
            self.waits_until = None;
            return Some(next);
        }
        let until = *self.waits_until.get_or_insert(known.now.after(PATIENCE_S));
        (known.now >= until).then_some(next)
    }
}

fn is_walkable(from: Vec3, to: Vec3, known: &BotKnowledge) -> bool {
    let hip = Vec3::Y * 0.7;
    (known.session.judge().physics).is_wide_open(from + hip, to + hip, 0.1)
}

/// Whether someone with a shuttered lantern might be seen or heard, if they went there.
fn is_watched(feet: Vec3, known: &BotKnowledge) -> bool {
    let (judge, head) = (
        known.session.judge(),
        feet + Vec3::Y * known.settings.eye_height_m(),
    );
    let sees = |enemy: &Object| {
        let (senses, place) = (&known.archetype(enemy)?.senses, enemy.place?);
        let eye = senses.eye(place);
        let is_in_cone = enemy.enemy.as_ref()?.wakes.is_empty()
            && eye.distance(head) < senses.sight_m + MARGIN_M
            && senses.outside_cone_rad(place, head) < MARGIN_RAD
            && judge.physics.is_clear(eye, head);
        let exposure = is_in_cone.then(|| judge.exposure(head, Lantern::Shuttered))?;
        let sight_m = enemy.ai.as_ref()?.sight_m(senses, exposure, known.now);
        Some(eye.distance(head) < sight_m + MARGIN_M)
    };
    let hears_wading = |enemy: &Object| {
        let tuning = &known.session.content().tactics.stealth;
        let hearing_m = known.archetype(enemy)?.senses.hearing_m * tuning.footfall_share;
        Some(enemy.place?.position.distance(feet) < hearing_m * tuning.wading_loudness)
    };
    let is_wading = feet.y < judge.physics.sea_m;
    known
        .enemies()
        .any(|(_, it)| sees(it) == Some(true) || is_wading && hears_wading(it) == Some(true))
}

/// A* over strides on the navmesh, whose own search cannot put a price on being seen.
fn least_seen_path(goal: Vec3, known: &BotKnowledge) -> Option<Vec<Vec3>> {
    let (navmesh, open) = (&known.session.stage().navmesh, known.doors(|_, it| it));
    let cell = |at: Vec3| {
        (at / Vec3::new(0.8, 2.0, 0.8) / STRIDE_M)
            .round()
            .as_ivec3()
            .to_array()
    };
    // Each place, and the index of the one before it.
    let mut places = vec![(known.feet, 0)];
    let mut costs = BTreeMap::from([(cell(known.feet), 0.0)]);
    let mut queue = BinaryHeap::from([Reverse((FloatOrd(0.0), 0))]);
    for _ in 0..MOST_PLACES {
        let Reverse((_, index)) = queue.pop()?;
        let (from, _) = places[index];
        if from.distance(goal) < STRIDE_M * 1.5 && is_walkable(from, goal, known) {
            let back = std::iter::successors(Some(index), |&it| Some(places[it].1));
            let mut path = Vec::from_iter(back.take_while(|&it| it != 0).map(|it| places[it].0));
            path.reverse();
            path.push(goal);
            return Some(path);
        }
        let stride_cost = if is_watched(from, known) {
            SEEN_COST
        } else {
            1.0
        };
        for turn in 0..8u8 {
            let stride = Quat::from_rotation_y(f32::from(turn) * FRAC_PI_4) * Vec3::X * STRIDE_M;
            let Some(to) = navmesh.step(from, stride, open) else {
                continue;
            };
            let cost = costs[&cell(from)] + from.distance(to) * stride_cost;
            if costs.get(&cell(to)).is_none_or(|&it| cost < it - STRIDE_M)
                && is_walkable(from, to, known)
            {
                costs.insert(cell(to), cost);
                queue.push(Reverse((FloatOrd(cost + to.distance(goal)), places.len())));
                places.push((to, index));
            }
        }
    }
    None
}

/// When it will give up on each guard that it has gone after.
#[derive(Default)]
pub(super) struct Stalker(BTreeMap<ObjectId, Tick>);

impl Stalker {
    /// Pulling the key of the nearest guard that is worth going after.
    pub fn prey<'a>(&mut self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let is_prey = |(id, enemy): &(&ObjectId, &Object)| {
            self.0.get(*id).is_none_or(|&until| known.now < until)
                && key_of(enemy, known).is_some_and(|(_, behind)| {
                    behind.distance(known.feet) < STALKING_M
                        && Way::to(behind, known).is_some_and(|it| {
                            it.length_m() < STALKING_M && it.first_shut_door(known).is_none()
                        })
                })
        };
        let (id, enemy) = known.nearest(known.enemies().filter(is_prey))?;
        self.0
            .entry(id.clone())
            .or_insert(known.now.after(STALKING_S));
        to_pull_key(enemy, known)
    }
}

pub(super) fn to_pull_key<'a>(enemy: &Object, known: &BotKnowledge) -> Option<BotTask<'a>> {
    key_of(enemy, known).map(|(key, floor)| BotTask::PullKey(key, floor))
}

/// The key in an unwary enemy's back, and the floor from which to pull it.
fn key_of(enemy: &Object, known: &BotKnowledge) -> Option<(Vec3, Vec3)> {
    let (key, pose) = (
        known.archetype(enemy)?.removable(RemovableRole::Key)?,
        enemy.place?.pose(),
    );
    (enemy.awareness != Some(Awareness::Combat))
        .then(|| (pose.point(key.at), pose.point(Vec3::Z * BEHIND_M)))
}
