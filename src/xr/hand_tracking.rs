//! `XR_EXT_hand_tracking`: a hand's joints, and the pose and the shape that are taken from them.

use std::ptr::{null, null_mut};

use bevy::prelude::*;
use bevy_mod_openxr::helper_traits::ToVec3;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_openxr::spaces::OxrSpaceExt;
use bevy_mod_xr::session::{XrPreDestroySession, XrSessionCreated};
use bevy_mod_xr::spaces::XrSpace;
use openxr::{
    HAND_JOINT_COUNT, HandJoint, HandTracker, SpaceLocationFlags, SpaceVelocityFlags, Time, sys,
};

use super::locate;
use crate::base::math::Pose;
use crate::base::{Curls, Hand, Side, Sided};
use crate::input::{BareHand, BareHands};

/// From a right palm's joint, which is inside the hand, to the middle of its fist.
const FIST: Vec3 = Vec3::new(-0.028, 0.0, -0.015);
/// The first joint of each digit, how many it has, and the sum of its bends when it is open and when it is closed.
const DIGITS: [(HandJoint, usize, [f32; 2]); 5] = [
    (HandJoint::THUMB_METACARPAL, 4, [0.3, 1.5]),
    (HandJoint::INDEX_METACARPAL, 5, [0.4, 3.1]),
    (HandJoint::MIDDLE_METACARPAL, 5, [0.4, 3.5]),
    (HandJoint::RING_METACARPAL, 5, [0.4, 3.5]),
    (HandJoint::LITTLE_METACARPAL, 5, [0.4, 3.5]),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HandTrackers>()
        .init_resource::<BareHands>()
        .add_systems(XrSessionCreated, make_trackers)
        .add_systems(XrPreDestroySession, |mut trackers: ResMut<HandTrackers>| {
            trackers.0 = default()
        });
}

/// There are none if the runtime or the headset cannot track hands.
#[derive(Resource, Default)]
pub(super) struct HandTrackers(Sided<Option<HandTracker>>);

#[derive(Clone, Copy)]
pub(super) struct TrackedHand {
    pub hand: Hand,
    pub shape: BareHand,
}

fn make_trackers(session: Res<OxrSession>, mut trackers: ResMut<HandTrackers>) {
    let instance = session.instance();
    let system = instance.system(openxr::FormFactor::HEAD_MOUNTED_DISPLAY);
    if system.and_then(|it| instance.supports_hand_tracking(it)) == Ok(true) {
        trackers.0 = Sided::from_fn(|side| {
            let hand = if side == Side::Left {
                openxr::Hand::LEFT
            } else {
                openxr::Hand::RIGHT
            };
            session
                .create_hand_tracker(hand)
                .inspect_err(|cause| warn!("the runtime will not track a hand ({cause})"))
                .ok()
        });
    }
}

impl HandTrackers {
    /// The crates' own calls leave their output uninitialised, as for [`locate`].
    pub fn locate(
        &self,
        side: Side,
        session: &OxrSession,
        base: &XrSpace,
        time: Time,
    ) -> Option<TrackedHand> {
        let (tracker, extension) = (
            self.0[side].as_ref()?,
            session.instance().exts().ext_hand_tracking.as_ref()?,
        );
        let mut joints = [sys::HandJointLocationEXT {
            location_flags: SpaceLocationFlags::EMPTY,
            pose: openxr::Posef::IDENTITY,
            radius: 0.0,
        }; HAND_JOINT_COUNT];
        let mut motions = [sys::HandJointVelocityEXT {
            // The specification forbids none at all here, although it is only an output.
            velocity_flags: SpaceVelocityFlags::LINEAR_VALID,
            linear_velocity: default(),
            angular_velocity: default(),
        }; HAND_JOINT_COUNT];
        let request = sys::HandJointsLocateInfoEXT {
            ty: sys::HandJointsLocateInfoEXT::TYPE,
            next: null(),
            base_space: base.as_raw_openxr_space(),
            time,
        };
        let mut velocities = sys::HandJointVelocitiesEXT {
            ty: sys::HandJointVelocitiesEXT::TYPE,
            next: null_mut(),
            joint_count: HAND_JOINT_COUNT as u32,
            joint_velocities: motions.as_mut_ptr(),
        };
        let mut locations = sys::HandJointLocationsEXT {
            ty: sys::HandJointLocationsEXT::TYPE,
            next: (&raw mut velocities).cast(),
            is_active: false.into(),
            joint_count: HAND_JOINT_COUNT as u32,
            joint_locations: joints.as_mut_ptr(),
        };
        // SAFETY: the session owns the tracker and the space, and both arrays have room for every joint and outlive the call.
        let code =
            unsafe { (extension.locate_hand_joints)(tracker.as_raw(), &request, &mut locations) };
        let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        let is_seen = code.into_raw() >= 0
            && locations.is_active.into()
            && joints.iter().all(|it| it.location_flags.contains(valid));
        let motion = motions[HandJoint::PALM];
        let known = |flag, vector: openxr::Vector3f| {
            if motion.velocity_flags.contains(flag) {
                vector.to_vec3()
            } else {
                Vec3::ZERO
            }
        };
        is_seen.then(|| {
            let palm = Hand {
                pose: locate::pose(joints[HandJoint::PALM].pose),
                velocity_m_s: known(SpaceVelocityFlags::LINEAR_VALID, motion.linear_velocity),
                spin_rad_s: known(SpaceVelocityFlags::ANGULAR_VALID, motion.angular_velocity),
            };
            TrackedHand::of(side, palm, &joints.map(|it| it.pose.position.to_vec3()))
        })
    }
}

impl TrackedHand {
    /// A palm's joint has -Z along the fingers and +Y out of the back of the hand, on either side.
    fn of(side: Side, palm: Hand, joints: &[Vec3; HAND_JOINT_COUNT]) -> Self {
        let thumb_up = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2 * side.sign());
        let pose = palm.pose
            * Pose::new(Vec3::ZERO, thumb_up)
            * Pose::new(FIST * side.mirror(), Quat::IDENTITY);
        let at = |joint: HandJoint| joint.into_raw() as usize;
        let curls = DIGITS.map(|(first, count, [open_rad, closed_rad])| {
            let bends = joints[at(first)..][..count]
                .windows(3)
                .map(|it| (it[1] - it[0]).angle_between(it[2] - it[1]));
            f32::inverse_lerp(open_rad, closed_rad, bends.sum()).clamp(0.0, 1.0)
        });
        Self {
            hand: Hand {
                pose,
                velocity_m_s: palm.velocity_at(pose.position),
                ..palm
            },
            shape: BareHand {
                curls: Curls(curls),
                pinch_m: joints[at(HandJoint::THUMB_TIP)]
                    .distance(joints[at(HandJoint::INDEX_TIP)]),
                roll_rad: pose.angles().z,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_that_lies_palm_down_has_its_thumb_towards_the_other_and_its_fist_underneath() {
        let straight = std::array::from_fn(|joint| Vec3::NEG_Z * joint as f32);
        for side in Side::BOTH {
            let TrackedHand { hand, shape } = TrackedHand::of(side, Hand::default(), &straight);
            assert!((hand.pose.rotation * Vec3::Y).distance(Vec3::NEG_X * side.sign()) < 1e-5);
            assert!(
                hand.pose.position.y < -0.02 && hand.pose.forward().distance(Vec3::NEG_Z) < 1e-5
            );
            assert_eq!(shape.curls, Curls::default());
        }
    }
}
