//! The torso, estimated from the head and hands. What is worn goes by it, and not by the gaze.

use bevy::prelude::*;

use super::anatomy;
use crate::base::math::{Place, Pose, TICK_S, level, turn_between, yaw_of};
use crate::base::{Poses, Side};
use crate::state::parts::{Holster, Torso};
use crate::state::settings::Wearing;

/// From between the eyes to the pivot that the head nods and turns on.
const PIVOT: Vec3 = Vec3::new(0.0, -0.075, 0.08);
/// The furthest that a head turns on its shoulders.
const NECK_DEG: f32 = 85.0;
/// The sine of the steepest gaze that says anything of the body.
const STEEPEST_GAZE: f32 = 0.9;
const SETTLING_PER_S: f32 = 2.0;
/// Nearer than this it is settled, so that a still player's frames stay small.
const SETTLED_RAD: f32 = 0.01;
const SHOULDER_M: f32 = 0.18;
const ALONG_GAZE_DEG: f32 = 30.0;
/// A hand this near a holster is resting on it.
const AT_HOLSTER_M: f32 = 0.2;

impl Torso {
    /// Square to that head.
    pub fn under(head: Pose) -> Self {
        Self {
            heading_rad: head.heading(),
        }
    }

    /// The way that it faces, at the point where the eyes would be if the head faced that way too.
    /// Both that and `head` are in the play space.
    pub fn place(self, head: Pose) -> Place {
        let upright = Quat::from_rotation_y(self.heading_rad);
        Place::new(head.point(PIVOT) - upright * PIVOT, self.heading_rad)
    }

    /// One tick later. It turns only as far as the head and the hands agree, so neither a glance nor
    /// a reach moves it.
    pub fn following(self, before: &Poses, now: &Poses, wearing: Wearing) -> Self {
        let hands = Side::BOTH
            .into_iter()
            .filter_map(|side| Some(swivel(before.hands[side]?.pose, now.hands[side]?.pose)));
        let mut heading_rad = self.heading_rad + hands.fold(swivel(before.head, now.head), agreed);
        if now.head.forward().y.abs() < STEEPEST_GAZE {
            let gaze_rad = turn_between(heading_rad, now.head.heading());
            let off_rad = Self { heading_rad }
                .turn_to_hands(now, wearing)
                .map_or(gaze_rad, |hands_rad| agreed(gaze_rad, hands_rad));
            let settling_rad =
                off_rad * SETTLING_PER_S * TICK_S * f32::from(off_rad.abs() > SETTLED_RAD);
            let neck_rad = NECK_DEG.to_radians();
            heading_rad += settling_rad.clamp(gaze_rad - neck_rad, gaze_rad + neck_rad);
        }
        Self {
            heading_rad: turn_between(0.0, heading_rad),
        }
    }

    /// The turn that would bring it square to the hands, if any is tracked.
    fn turn_to_hands(self, poses: &Poses, wearing: Wearing) -> Option<f32> {
        let torso = self.place(poses.head);
        let hands = Side::BOTH.map(|side| Some((side, poses.hands[side]?.pose.position)));
        let is_at_hip = |&&(side, hand): &&(Side, Vec3)| {
            let own = if side == wearing.main_hand {
                Holster::MainHip
            } else {
                Holster::OffHip
            };
            let hip = anatomy::holster(torso, own, wearing);
            hip.position.distance(hand) < AT_HOLSTER_M
        };
        let way = match hands {
            [None, None] => return None,
            // That hand has found the belt where it is.
            _ if hands.iter().flatten().filter(is_at_hip).count() == 1 => return Some(0.0),
            [Some((_, left)), Some((_, right))] => {
                left.midpoint(right) - torso.position + Vec3::Y.cross(right - left)
            }
            [Some((side, hand)), None] | [None, Some((side, hand))] => {
                let reach = hand - torso.pose().point(Vec3::X * SHOULDER_M * side.sign());
                let aim = poses.hands[side]?.pose.forward();
                let is_aimed =
                    aim.angle_between(poses.head.forward()) < ALONG_GAZE_DEG.to_radians();
                // A hand that is drawn in to the chest can still point the way.
                if is_aimed && level(reach).length() <= SHOULDER_M {
                    aim
                } else {
                    reach
                }
            }
        };
        let is_telling = level(way).length() > SHOULDER_M;
        Some(turn_between(self.heading_rad, yaw_of(way)) * f32::from(is_telling))
    }
}

/// How far something has turned about the vertical.
fn swivel(from: Pose, to: Pose) -> f32 {
    if from.rotation == to.rotation {
        return 0.0;
    }
    let turn = to.rotation * from.rotation.inverse();
    turn_between(0.0, 2.0 * ops::atan2(turn.y, turn.w))
}

/// The lesser of two turns, or none if they are opposed.
fn agreed(a_rad: f32, b_rad: f32) -> f32 {
    a_rad.clamp(b_rad.min(0.0), b_rad.max(0.0))
}
