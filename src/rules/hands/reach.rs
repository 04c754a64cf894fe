//! Chooses what a hand means: the nearest thing within its reach, or else what it points at.

use bevy::prelude::*;

use super::HandsParam;
use crate::base::Side;
use crate::base::math::{Place, Pose, nearest_on};
use crate::rules::anatomy::TrackedBody;
use crate::rules::fixtures::Fixtures;
use crate::rules::judge::Judge;
use crate::state::ObjectId;
use crate::state::parts::{Fixture, FixtureKind, Grasp, Holder, Thing, Tool, Travel};

/// A pointing hand may miss by this much, and by this much more for each metre.
const AIM_SLACK_M: f32 = 0.15;
const AIM_SPREAD: f32 = 0.12;
/// Whatever is further off than a pull by this much is not looked at at all.
const LONGEST_THING_M: f32 = 2.0;
/// A handle sits in its door, so the line to it need only be clear to this near.
const SURFACE_M: f32 = 0.1;
/// And a thing only touches its shelf.
const SKIN_M: f32 = 0.005;
const LAST_RANK: f32 = 3.0;

/// Something that a hand could take or work.
pub struct HandTarget {
    pub id: ObjectId,
    pub what: TargetKind,
    pub is_near: bool,
}

#[derive(Clone, Copy)]
pub enum TargetKind {
    Thing {
        holder: Holder,
        tool: Option<Tool>,
        pose: Pose,
    },
    Fixture(FixtureKind),
}

struct Candidate<'a> {
    id: &'a ObjectId,
    what: TargetKind,
    /// Its nearest point to the hand, or to the line along which the hand points.
    point: Vec3,
    /// A thing that is partly hidden can be pointed at if this can be seen.
    top: Option<Vec3>,
    /// Where that line meets it, if it is a door. Pointing anywhere on one will do.
    leaf: Option<Vec3>,
    /// How far off it can be pointed at.
    range_m: f32,
}

impl HandsParam<'_, '_> {
    /// What this hand would take or work, if the player pressed now.
    pub fn target(&self, fixtures: &Fixtures, side: Side) -> Option<HandTarget> {
        let things = self
            .things
            .iter()
            .filter(|(.., tool)| tool.is_none_or(|&it| self.is_in_stock(it)));
        let things = things.map(|(id, thing, _)| (id, thing));
        let best = self
            .judge()
            .hand_target(&self.tracked_body(), side, things, fixtures.iter());
        let is_free = self.states[side].grasp == Grasp::Free;
        let Some(held) = self.held(side) else {
            return best.filter(|_| is_free);
        };
        // A full hand can still press what it touches, so that one hand is enough. What it holds may get there first.
        let is_touched =
            |it: &HandTarget| is_free && it.is_near && matches!(it.what, TargetKind::Fixture(_));
        best.filter(is_touched)
            .or_else(|| {
                let (mut at_the_tip, tip) = (
                    self.tracked_body(),
                    self.env.library.things[&held.thing.kind].tip,
                );
                at_the_tip.gloves[side] = Some(Pose::new(held.pose.point(tip), held.pose.rotation));
                self.judge()
                    .hand_target(&at_the_tip, side, std::iter::empty(), fixtures.iter())
                    .filter(is_touched)
            })
            .or_else(|| {
                let hooked = fixtures
                    .iter()
                    .filter(|(_, it, ..)| it.is_hooked && held.tool == Some(Tool::Hook));
                self.judge()
                    .hand_target(&self.tracked_body(), side, std::iter::empty(), hooked)
            })
    }

    fn is_in_stock(&self, tool: Tool) -> bool {
        self.stocks
            .iter()
            .any(|(&other, in_stock)| other == tool && in_stock.0)
    }
}

impl Judge<'_> {
    /// What a hand means, among these things and fixtures.
    pub fn hand_target<'a>(
        &self,
        tracked_body: &TrackedBody,
        side: Side,
        things: impl Iterator<Item = (&'a ObjectId, &'a Thing)>,
        fixtures: impl Iterator<Item = (&'a ObjectId, &'a Fixture, Place, Travel)>,
    ) -> Option<HandTarget> {
        let (hand, content) = (tracked_body.gloves[side]?, self.content);
        let tuning = &content.tuning.hands;
        let things = things.filter_map(|(id, thing)| {
            if let Holder::Loose { pose, .. } = thing.holder
                && pose.position.distance(hand.position) > tuning.pull_m + LONGEST_THING_M
            {
                return None;
            }
            let pose = self
                .pose_of(thing, tracked_body)
                .filter(|_| thing.holder.hand() != Some(side))?;
            let kind = &content.things[&thing.kind];
            let centre = pose.point(kind.centre_of_mass);
            let is_close =
                centre.distance(hand.position) < kind.hull.size().length() + tuning.reach_m;
            let (point, range_m) = match thing.holder {
                // A holstered thing is taken at its holster, and anything else anywhere on it.
                Holder::Holster(_) => (pose.position, 0.0),
                Holder::Loose { .. } if kind.is_debris => (centre, 0.0),
                Holder::Loose { .. } if kind.mass_kg > content.handling.weight.pull_kg => {
                    (centre, tuning.use_m)
                }
                Holder::Loose { .. } => (centre, tuning.pull_m),
                Holder::Hand { .. } | Holder::Flying { .. } => (centre, 0.0),
            };
            let is_touchable = is_close && !matches!(thing.holder, Holder::Holster(_));
            let nearest =
                is_touchable.then(|| pose.point(kind.nearest(pose.inverse().point(hand.position))));
            let nearest = nearest.filter(|it| it.distance(hand.position) <= tuning.reach_m);
            let [a, b] = kind.spine.map(|end| pose.point(end));
            let on_pole = (kind.is_pole() && range_m > 0.0).then(|| {
                nearest_on(
                    a,
                    b,
                    hand.point(Vec3::NEG_Z * centre.distance(hand.position)),
                )
            });
            Some(Candidate {
                id,
                what: TargetKind::Thing {
                    holder: thing.holder,
                    tool: kind.tool,
                    pose,
                },
                point: nearest.or(on_pole).unwrap_or(point),
                top: nearest
                    .is_none()
                    .then(|| centre + Vec3::Y * (pose.rotation * kind.hull.size()).y.abs() * 0.45),
                leaf: None,
                range_m,
            })
        });
        let handles = fixtures.filter_map(|(id, fixture, place, travel)| {
            Some(Candidate {
                leaf: fixture.leaf_ahead(place, travel, hand, content),
                id,
                what: TargetKind::Fixture(fixture.kind),
                point: fixture.handle(place, travel, hand, content)?,
                top: None,
                range_m: tuning.use_m,
            })
        });

        let ranked = things.chain(handles).filter_map(|candidate| {
            let on_leaf = candidate
                .leaf
                .filter(|it| it.distance(hand.position) <= candidate.range_m);
            let by_its_point =
                rank(&candidate, hand, tuning.reach_m).map(|rank| (rank, candidate.point));
            let (rank, point) = by_its_point.or(on_leaf.map(|point| (LAST_RANK, point)))?;
            let is_seen = |point| self.physics.is_clear(hand.position, point);
            let is_seen = match candidate.what {
                TargetKind::Thing { .. } => {
                    is_seen(point.move_towards(hand.position, SKIN_M))
                        || candidate.top.is_some_and(is_seen)
                }
                TargetKind::Fixture(_) => is_seen(point.move_towards(hand.position, SURFACE_M)),
            };
            is_seen.then_some((rank, candidate))
        });
        let (rank, best) = ranked.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        Some(HandTarget {
            id: best.id.clone(),
            what: best.what,
            is_near: rank <= 1.0,
        })
    }
}

/// Up to 1 for what is within reach, and from 1 to 2 for what is pointed at. Lower is better.
fn rank(candidate: &Candidate, hand: Pose, reach_m: f32) -> Option<f32> {
    let offset = candidate.point - hand.position;
    let gap_m = offset.length();
    let ahead_m = offset.dot(hand.forward());
    let miss = offset.reject_from(hand.forward()).length() / (AIM_SLACK_M + AIM_SPREAD * ahead_m);
    if gap_m <= reach_m {
        Some(gap_m / reach_m)
    } else {
        (ahead_m > 0.0 && gap_m <= candidate.range_m && miss < 1.0).then_some(1.001 + miss)
    }
}
