//! Where held things are.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::Judge;
use crate::base::math::Pose;
use crate::content::thing::ThingKind;
use crate::rules::anatomy::{self, TrackedBody};
use crate::state::parts::{Holder, Thing};

/// How far off a wall a hand or a tip is stopped.
const STAND_OFF_M: f32 = 0.03;
const FLIGHT_ARC_M: f32 = 0.25;

impl Judge<'_> {
    /// Where a hand is seen and acts: where it really is, unless that would put it, or the tip of
    /// what it holds, through a wall.
    pub fn stopped(&self, head: Vec3, hand: Pose, held: Option<&Thing>) -> Pose {
        let tip = match held.map(|thing| (thing, thing.holder)) {
            Some((thing, Holder::Hand { offset, .. })) => {
                offset.point(self.content.things[&thing.kind].tip)
            }
            _ => anatomy::fingertip(Pose::default()).position,
        };
        let short_of_wall = |from, to| {
            let wall = self.physics.ray(from, to);
            wall.map_or(to, |wall| wall.point + wall.normal * STAND_OFF_M)
        };
        let shoulder = if self.can_lean_to(head) {
            head
        } else {
            self.neck(head)
        };
        let mut hand = Pose::new(short_of_wall(shoulder, hand.position), hand.rotation);
        let tip = hand.point(tip);
        if let Some(wall) = self.physics.ray(hand.position, tip) {
            let depth_m = (wall.point - tip).dot(wall.normal) + STAND_OFF_M;
            hand.position = short_of_wall(hand.position, hand.position + wall.normal * depth_m);
        }
        hand
    }

    /// Where a thing is, or `None` if it is with a hand that is not tracked.
    pub fn pose_of(&self, thing: &Thing, tracked_body: &TrackedBody) -> Option<Pose> {
        let kind = &self.content.things[&thing.kind];
        let in_hand = |side, offset: Pose| {
            Some(
                self.stopped(
                    tracked_body.head.position,
                    tracked_body.hands[side]?,
                    Some(thing),
                ) * offset,
            )
        };
        match thing.holder {
            Holder::Loose { pose, .. } => Some(pose),
            Holder::Holster(holster) => Some(anatomy::holster(
                tracked_body.torso,
                holster,
                tracked_body.main_hand,
            )),
            Holder::Hand { side, offset } => in_hand(side, offset),
            Holder::Flying { side, from, since } => {
                let flown_s = self.now.seconds_since(since);
                let share = (flown_s / self.content.tuning.hands.flight_s).min(1.0);
                let mut pose = from.lerp(in_hand(side, Self::snug(kind))?, share);
                pose.position.y += ops::sin(share * PI) * FLIGHT_ARC_M;
                Some(pose)
            }
        }
    }

    /// A thing's pose from the palm, when it settles into the hand. A tool's origin is its grip.
    pub(in crate::rules) fn snug(kind: &ThingKind) -> Pose {
        let before_palm = Vec3::NEG_Z * kind.hull.breadth() / 2.0 - kind.centre_of_mass;
        Pose::new(
            if kind.tool.is_some() {
                Vec3::ZERO
            } else {
                before_palm
            },
            Quat::IDENTITY,
        )
    }
}
