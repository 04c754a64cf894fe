//! The teleport: its arc, where it lands, and whether a body could get there.

use bevy::prelude::*;

use super::Judge;
use crate::base::math::{Place, Pose, level, path_length};
use crate::rules::physics::RayHit;
use crate::state::Refusal;
use crate::state::parts::{Fixture, FixtureKind};

const ARC_STEP_S: f32 = 0.03;
const MOST_ARC_STEPS: usize = 200;
/// How far back a landing may be moved, to make room for the body.
const NUDGES_M: [f32; 4] = [0.0, 0.15, 0.3, 0.45];
/// The way is tried in paces shorter than the body is wide, so that no wall is missed.
const PACE_M: f32 = 0.1;
/// An arc that passes this near a ladder takes it.
const LADDER_CATCH_M: f32 = 0.35;

/// What a teleport would do.
pub struct Teleport {
    /// From the hand to wherever the arc ends.
    pub arc: Vec<Vec3>,
    pub landing: Result<Landing, Refusal>,
}

#[derive(Clone, Debug)]
pub struct Landing {
    pub feet: Vec3,
    /// The way that a body would go, which a dash follows. A ladder has none.
    pub way: Option<Vec<Vec3>>,
}

enum ArcEnd {
    Solid(RayHit),
    Ladder(Result<Landing, Refusal>),
    Nothing,
}

impl Judge<'_> {
    /// Tries a teleport along the arc from `hand`.
    pub fn teleport(&self, head: Vec3, hand: Pose) -> Teleport {
        let (arc, end) = self.arc(hand);
        let landing = self
            .check_reach(head, hand.position)
            .and_then(|()| match end {
                _ if self.stance.teleport_debt_m > 0.0 => Err(Refusal::NotReady),
                ArcEnd::Nothing => Err(Refusal::NoFooting),
                ArcEnd::Ladder(landing) => landing,
                ArcEnd::Solid(hit) => {
                    let feet = self.footing(hit, -level(hand.forward()).normalize_or_zero())?;
                    let way = Some(self.way_to(feet).ok_or(Refusal::NoWay)?);
                    Ok(Landing { feet, way })
                }
            });
        Teleport { arc, landing }
    }

    /// The other end of a ladder.
    pub(in crate::rules) fn up_or_down(
        &self,
        ladder: &Fixture,
        place: Place,
    ) -> Result<Landing, Refusal> {
        let [_, far_end] = self.ends_nearest_first(ladder, place);
        let feet = self
            .physics
            .standing_place(self.body_at(far_end))
            .ok_or(Refusal::NoRoom)?;
        Ok(Landing { feet, way: None })
    }

    /// The far side of a gap that opens at `edge`, if it is near enough to stride over.
    pub(in crate::rules) fn across_gap(&self, edge: Vec3, direction: Vec3) -> Option<Vec3> {
        let paces = (self.content.tuning.body.gap_m / PACE_M).round() as u8 + 1;
        let ahead =
            (1..=paces).map(|pace| self.body_at(edge + direction * PACE_M * f32::from(pace)));
        let mut open = ahead.take_while(|&body| self.physics.fits(body));
        open.find_map(|body| self.physics.standing_place(body))
    }

    /// A thrown thing's path, which drops straight down once it is out of range.
    fn arc(&self, hand: Pose) -> (Vec<Vec3>, ArcEnd) {
        let tuning = &self.content.tuning;
        let mut velocity = hand.forward() * tuning.teleport.arc_m_s;
        let mut at = hand.position;
        let mut arc = vec![at];
        while at.y > self.lowest_m() && arc.len() < MOST_ARC_STEPS {
            let pull = Vec3::NEG_Y * tuning.body.gravity_m_s2 * ARC_STEP_S;
            let next = at + (velocity + pull / 2.0) * ARC_STEP_S;
            let within_range =
                level(next - self.feet).clamp_length_max(tuning.teleport.range_m * self.pace);
            let next = (self.feet + within_range).with_y(next.y.max(self.lowest_m()));
            velocity += pull;
            let hit = self.physics.ray(at, next);
            at = hit.map_or(next, |hit| hit.point);
            arc.push(at);
            match (self.ladder_at(at, hand), hit) {
                (Some(landing), _) => return (arc, ArcEnd::Ladder(landing)),
                (None, Some(hit)) => return (arc, ArcEnd::Solid(hit)),
                (None, None) => {}
            }
        }
        (arc, ArcEnd::Nothing)
    }

    fn ends_nearest_first(&self, ladder: &Fixture, place: Place) -> [Vec3; 2] {
        let [bottom, top] = ladder.ends(place);
        if self.feet.y < bottom.y.midpoint(top.y) {
            [bottom, top]
        } else {
            [top, bottom]
        }
    }

    /// A hand that is beside a ladder, and points away from it, does not mean it.
    fn ladder_at(&self, point: Vec3, hand: Pose) -> Option<Result<Landing, Refusal>> {
        let mut fixtures = self.stage.level.fixtures.iter();
        let ladder = fixtures.find(|marker| {
            let rung = || marker.part.nearest_rung(marker.place, point);
            let is_left_behind = || {
                let way = marker.part.nearest_rung(marker.place, hand.position) - hand.position;
                way.length() < LADDER_CATCH_M && level(way).dot(hand.forward()) < 0.0
            };
            marker.part.kind == FixtureKind::Ladder
                && !is_left_behind()
                && rung().distance(point) < LADDER_CATCH_M
                && self.physics.is_clear(point.lerp(rung(), 0.05), rung())
        })?;
        let [near_end, _] = self.ends_nearest_first(&ladder.part, ladder.place);
        let reached = self.way_to(near_end).ok_or(Refusal::NoWay);
        Some(reached.and_then(|_| self.up_or_down(&ladder.part, ladder.place)))
    }

    /// Where the body stands for an arc that ends at `hit`. One that ends on a wall lands at its foot.
    fn footing(&self, hit: RayHit, back: Vec3) -> Result<Vec3, Refusal> {
        let (physics, body) = (self.physics, &self.content.tuning.body);
        let mut floor = hit;
        if !physics.is_walkable(hit) {
            let clear_of_wall = hit.point + hit.normal * (body.radius_m + 0.05);
            let below = physics.ray(clear_of_wall, clear_of_wall.with_y(self.lowest_m()));
            floor = below
                .filter(|&floor| physics.is_walkable(floor))
                .ok_or(Refusal::NoFooting)?;
        }
        let mut nudged = NUDGES_M
            .iter()
            .map(|&nudge_m| self.body_at(floor.point + back * nudge_m));
        let feet = nudged
            .find_map(|body| physics.standing_place(body))
            .ok_or(Refusal::NoRoom)?;
        (feet.y >= self.lowest_m())
            .then_some(feet)
            .ok_or(Refusal::NoFooting)
    }

    /// The corners of a way on foot to `goal`: straight there, or by a short detour on the navmesh.
    fn way_to(&self, goal: Vec3) -> Option<Vec<Vec3>> {
        self.pace_out(&[goal]).or_else(|| {
            let mut corners = self.stage.navmesh.path(self.feet, goal)?;
            corners.push(goal);
            let length_m = path_length(&corners);
            self.pace_out(
                Some(&corners).filter(|_| length_m <= self.content.tuning.teleport.detour_m)?,
            )
        })
    }

    /// Takes the body through `corners` as walking would: up steps, over gaps and down drops.
    fn pace_out(&self, corners: &[Vec3]) -> Option<Vec<Vec3>> {
        let mut way = vec![self.feet];
        let mut feet = self.feet;
        let mut airborne_m = 0.0;
        for &corner in corners {
            while level(corner - feet).length() > 1e-3 {
                let ahead = feet.move_towards(corner.with_y(feet.y), PACE_M);
                feet = self.physics.step_to(self.body_at(feet), ahead)?;
                airborne_m = if self.physics.floor(feet).is_some() {
                    0.0
                } else {
                    airborne_m + PACE_M
                };
                if airborne_m > self.content.tuning.body.gap_m + PACE_M * 1.5 {
                    (feet, airborne_m) = (self.drop_from(feet)?, 0.0);
                }
                way.push(Some(feet).filter(|&feet| self.physics.fits(self.body_at(feet)))?);
            }
        }
        let goal = *corners.last()?;
        let landed = if airborne_m > 0.0 {
            self.drop_from(feet)?
        } else {
            feet
        };
        way.push(goal);
        ((landed.y - goal.y).abs() <= self.content.tuning.body.step_m).then_some(way)
    }

    fn drop_from(&self, feet: Vec3) -> Option<Vec3> {
        Some(self.physics.ray(feet, feet.with_y(self.lowest_m()))?.point)
    }

    /// It takes no floor that the tide has covered too deeply to wade.
    fn lowest_m(&self) -> f32 {
        let tuning = &self.content.tuning;
        (self.stage.level.sea_m)
            .max(self.physics.sea_m - tuning.body.wading_depth_m)
            .max(self.feet.y - tuning.teleport.drop_m)
    }
}
