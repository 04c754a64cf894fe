//! Where things are on the player. The rules, the view, desktop mode and the bots all go by these.

use bevy::prelude::*;

use super::physics::Physics;
use super::two_hands;
use crate::base::math::{Place, Pose};
use crate::base::{Poses, Side, Sided};
use crate::history::History;
use crate::state::parts::{Hands, Holster, Torso};
use crate::state::settings::Wearing;
use crate::state::{ObjectId, Objects};

pub const CHEST_BELOW_HEAD_M: f32 = 0.35;
// From the palm.
const FINGERTIP: Vec3 = Vec3::new(0.0, 0.03, -0.13);
/// The wrist instrument is tipped this far towards the thumb, so that less of a twist shows it.
const WRIST_TILT_DEG: f32 = 35.0;
const WRIST_BEHIND_PALM_M: f32 = 0.125;
const WRIST_ABOVE_BONE_M: f32 = 0.052;
/// From the eyes to a right palm.
const REACHING: Vec3 = Vec3::new(0.03, -0.07, -0.6);
/// From the eyes, with a lean.
const STRETCH_M: f32 = 1.3;

/// The player's head, torso and hands, in the world.
#[derive(Clone, Copy, Debug)]
pub struct TrackedBody {
    pub head: Pose,
    pub torso: Place,
    /// Where the real hands are.
    pub hands: Sided<Option<Pose>>,
    /// Where they are seen and act. The world, or the other hand, may have them somewhere else.
    pub gloves: Sided<Option<Pose>>,
    pub wearing: Wearing,
}

impl TrackedBody {
    /// `poses` and `torso` are in the play space, which is at `rig`.
    pub fn new(rig: Place, poses: &Poses, torso: Torso, states: &Hands, wearing: Wearing) -> Self {
        let hands = poses.hands.map(|hand| Some(rig.pose() * hand?.pose));
        let aims = two_hands::aims(hands, states);
        let placed = Sided::from_fn(|side| {
            Some(states[side].held_back.unwrap_or(aims[side]?)).filter(|_| hands[side].is_some())
        });
        Self {
            head: rig.pose() * poses.head,
            torso: rig.place(torso.place(poses.head)),
            hands,
            gloves: two_hands::joined(placed, hands, states),
            wearing,
        }
    }

    pub fn of(history: &History) -> Self {
        let player = history.player();
        Self::new(
            player.rig,
            &player.poses,
            player.torso,
            player.hands,
            history.settings().wearing(),
        )
    }
}

/// The tip of a pointing forefinger.
pub fn fingertip(hand: Pose) -> Pose {
    Pose::new(hand.point(FINGERTIP), hand.rotation)
}

/// From the head: an arm that is stretched out along the line of sight, as desktop mode's is to use
/// something. It stops short of whatever is in the way.
pub fn reaching(side: Side, head: Pose, physics: &Physics) -> Pose {
    let furthest = REACHING * side.mirror();
    let room_m = physics
        .ray(head.position, head.point(furthest * 1.25))
        .map(|it| it.point.distance(head.position));
    let palm = furthest.clamp_length_max(room_m.map_or(f32::MAX, |it| it * 0.8));
    Pose::facing(palm, Vec3::NEG_Z * 3.0 - palm)
}

/// An empty socket that takes what this hand holds, and that is in front of the head and within a stretch of it.
pub fn socket_in_reach(objects: &Objects, side: Side, head: Pose) -> Option<(&ObjectId, Vec3)> {
    let mut things = objects.values().filter_map(|it| it.thing.as_ref());
    let held = things.find(|it| it.holder.hand() == Some(side))?;
    let sockets = objects.iter().filter_map(|(id, it)| {
        let (socket, at) = (it.socket.as_ref()?, it.place?.position);
        (!socket.is_filled && socket.takes == held.kind && at.distance(head.position) < STRETCH_M)
            .then_some((id, at))
    });
    let off_gaze = |&(_, at): &(_, Vec3)| head.forward().angle_between(at - head.position);
    sockets
        .min_by(|a, b| off_gaze(a).total_cmp(&off_gaze(b)))
        .filter(|it| off_gaze(it) < 0.6)
}

/// The wrist instrument's face, which looks along its +Z and reads along the forearm, like a watch.
pub fn wrist(hand: Pose, side: Side, wearing: Wearing) -> Pose {
    let outwards = Vec2::from_angle(WRIST_TILT_DEG.to_radians()).extend(0.0) * side.mirror();
    let rightwards = Vec3::Z * side.sign();
    let axes = Mat3::from_cols(rightwards, outwards.cross(rightwards), outwards);
    hand * wearing.wrist_turn(side)
        * Pose::new(
            Vec3::Z * WRIST_BEHIND_PALM_M + outwards * WRIST_ABOVE_BONE_M,
            Quat::from_mat3(&axes),
        )
}

/// A holster, and the way that its thing hangs. They are measured from the eyes, so they suit any height or posture.
pub fn holster(torso: Place, holster: Holster, wearing: Wearing) -> Pose {
    let Wearing {
        main_hand,
        belt,
        shoulders,
        ..
    } = wearing;
    let (side, from_head, pitch_deg): (Side, Vec3, f32) = match holster {
        Holster::MainHip => (main_hand, Vec3::new(0.25, -0.65, 0.0) + belt, -80.0),
        Holster::OffHip => (main_hand.other(), Vec3::new(0.25, -0.65, 0.0) + belt, 0.0),
        Holster::MainShoulder => (main_hand, Vec3::new(0.2, -0.1, 0.2) + shoulders, -100.0),
        Holster::OffShoulder => (
            main_hand.other(),
            Vec3::new(0.2, -0.1, 0.2) + shoulders,
            -100.0,
        ),
        Holster::Pouch => (main_hand, Vec3::new(0.0, -0.55, -0.14) + belt, 0.0),
    };
    torso.pose()
        * Pose::new(
            from_head * side.mirror(),
            Quat::from_rotation_x(pitch_deg.to_radians()),
        )
}
