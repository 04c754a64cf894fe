//! Where hands can be, and where held things are.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use super::Judge;
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::thing::ThingKind;
use crate::rules::anatomy::{self, TrackedBody};
use crate::state::parts::{Holder, Thing};

/// How far off a wall a hand or a tip is stopped.
const STAND_OFF_M: f32 = 0.03;
const FLIGHT_ARC_M: f32 = 0.25;
/// An arm may come from these heights on the body, and so reach under a table.
const ARM_HEIGHTS_M: [f32; 2] = [1.1, 0.55];

impl Judge<'_> {
    /// Where a hand goes if it is put down at once: where it really is, unless that would put it, or
    /// an end of what it holds, through a wall.
    pub fn stopped(&self, head: Vec3, mut hand: Pose, held: Option<&Thing>) -> Pose {
        let short_of_wall = |from, to| {
            let wall = self.physics.ray(from, to);
            wall.map_or(to, |wall| wall.point + wall.normal * STAND_OFF_M)
        };
        if !self.has_arm_to(head, hand.position) {
            hand.position = short_of_wall(self.shoulder(head), hand.position);
        }
        for end in self.ends_of(held) {
            let end = hand.point(end);
            if let Some(wall) = self.physics.ray(hand.position, end) {
                let depth_m = (wall.point - end).dot(wall.normal) + STAND_OFF_M;
                hand.position = short_of_wall(hand.position, hand.position + wall.normal * depth_m);
            }
        }
        hand
    }

    /// Whether a hand there would be on the body's side of every wall, with all that it holds.
    pub(in crate::rules) fn is_this_side(
        &self,
        head: Vec3,
        hand: Pose,
        held: Option<&Thing>,
    ) -> bool {
        self.has_arm_to(head, hand.position)
            && self
                .ends_of(held)
                .all(|end| self.physics.is_clear(hand.position, hand.point(end)))
    }

    /// Whether there is a clear line to a point from some part of the body.
    pub(super) fn has_arm_to(&self, head: Vec3, point: Vec3) -> bool {
        let lower = ARM_HEIGHTS_M
            .into_iter()
            .filter(|&it| it < self.stance.height_m);
        self.physics.is_clear(self.shoulder(head), point)
            || lower
                .into_iter()
                .any(|up_m| self.physics.is_clear(self.feet + Vec3::Y * up_m, point))
    }

    fn shoulder(&self, head: Vec3) -> Vec3 {
        if self.can_lean_to(head) {
            head
        } else {
            self.neck(head)
        }
    }

    /// From the palm.
    fn ends_of(&self, held: Option<&Thing>) -> impl Iterator<Item = Vec3> + use<> {
        let ends = held.and_then(|thing| {
            let (Holder::Hand { offset, .. }, kind) =
                (thing.holder, &self.content.things[&thing.kind])
            else {
                return None;
            };
            let ends = if kind.is_pole() {
                kind.spine
            } else {
                [kind.centre_of_mass, kind.tip]
            };
            Some(ends.map(|end| offset.point(end)))
        });
        ends.into_iter().flatten()
    }

    /// Where a thing is, or `None` if it is with a hand that is not tracked.
    pub fn pose_of(&self, thing: &Thing, tracked_body: &TrackedBody) -> Option<Pose> {
        match thing.holder {
            Holder::Loose { pose, .. } => Some(pose),
            Holder::Holster(holster) => Some(anatomy::holster(
                tracked_body.torso,
                holster,
                tracked_body.wearing,
            )),
            Holder::Hand { side, offset } => Some(tracked_body.gloves[side]? * offset),
            Holder::Flying { side, from, since } => {
                let caught = tracked_body.gloves[side]?
                    * Self::snug(&self.content.things[&thing.kind], side);
                let share =
                    (self.now.seconds_since(since) / self.content.tuning.hands.flight_s).min(1.0);
                let mut pose = from.lerp(caught, share);
                pose.position.y += ops::sin(share * PI) * FLIGHT_ARC_M;
                Some(pose)
            }
        }
    }

    /// A thing's pose from the palm, when it comes to the hand by itself. One that fits in a fist lies along that, with its top showing.
    pub(in crate::rules) fn snug(kind: &ThingKind, side: Side) -> Pose {
        let beside = |way: Vec3| kind.seat(kind.centre_of_mass + way * kind.hull.size());
        let (seat, turn) = match () {
            () if kind.is_gripped => (Vec3::ZERO, Quat::IDENTITY),
            () if kind.is_pole() => (
                kind.seat(kind.spine[0].midpoint(kind.spine[1])),
                Quat::IDENTITY,
            ),
            () if kind.is_slender() => {
                let top_out = Quat::from_rotation_z(FRAC_PI_2 * side.sign());
                let turns = [
                    top_out,
                    Quat::IDENTITY,
                    Quat::from_rotation_x(FRAC_PI_2) * top_out,
                ];
                (
                    kind.seat(kind.centre_of_mass),
                    turns[(kind.spine[1] - kind.spine[0]).abs().max_position()],
                )
            }
            () if kind.is_two_handed => (beside(Vec3::Z), Quat::IDENTITY),
            () => (beside(Vec3::X * side.sign()), Quat::IDENTITY),
        };
        Pose::new(turn * -seat, turn)
    }
}
