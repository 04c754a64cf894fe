//! The glove's joints, and poses of them. All of it is for a right hand, which the left mirrors.

use bevy::prelude::*;

use crate::base::Curls;
use crate::base::math::Pose;
use crate::content::animation::{ClipTime, JointPose};
use crate::content::prefab::Prefab;

/// In the order of [`Curls`].
const DIGITS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];
/// From the knuckle out. The last only marks the fingertip.
const BONES: [&str; 4] = ["1", "2", "3", "tip"];
/// The sleeve turns by this share of what the hand does, and the wrist bends by the rest.
const SLEEVE_SHARE: f32 = 0.3;

/// Each joint, from its parent.
pub(super) type GlovePose = Vec<Transform>;

/// A joint or a clip that a mod's glove lacks is left at rest.
pub(super) struct GloveSkeleton<'a> {
    prefab: &'a Prefab,
    pub digits: [Option<[usize; 4]>; 5],
    open: GlovePose,
    fist: GlovePose,
}

impl<'a> GloveSkeleton<'a> {
    pub fn of(prefab: &'a Prefab) -> Self {
        let digit = |digit: &str| {
            let own = |bone: &str| {
                prefab
                    .joints
                    .iter()
                    .position(|it| it.name.split_once('-') == Some((digit, bone)))
            };
            let [a, b, c, tip] = BONES.map(own);
            Some([a?, b?, c?, tip?])
        };
        let mut skeleton = Self {
            prefab,
            digits: DIGITS.map(digit),
            open: Vec::new(),
            fist: Vec::new(),
        };
        [skeleton.open, skeleton.fist] =
            ["open", "fist"].map(|name| skeleton.blended(&[(name, 1.0)]));
        skeleton
    }

    pub fn has(&self, clip: &str) -> bool {
        self.prefab
            .animation
            .as_ref()
            .is_some_and(|it| it.get(clip).is_some())
    }

    /// Each of these clips in turn, by its weight.
    pub fn blended(&self, clips: &[(&str, f32)]) -> GlovePose {
        let mut pose = JointPose::default();
        pose.reset(self.prefab.joints.len());
        for &(name, weight) in clips {
            if let Some(clip) = self.prefab.animation.as_ref().and_then(|it| it.get(name)) {
                pose.blend(clip, ClipTime::Once(1.0), weight);
            }
        }
        (0..self.prefab.joints.len())
            .map(|index| pose.joint(index, self.prefab))
            .collect()
    }

    pub fn curled(&self, curls: Curls) -> GlovePose {
        let mut pose = self.open.clone();
        for (joints, curl) in self.digits.iter().zip(curls.0) {
            joints
                .iter()
                .flatten()
                .for_each(|&joint| self.curl(&mut pose, joint, curl));
        }
        pose
    }

    /// Turns one joint this share of the way from an open hand to a fist.
    pub fn curl(&self, pose: &mut GlovePose, joint: usize, share: f32) {
        pose[joint].rotation = self.open[joint]
            .rotation
            .slerp(self.fist[joint].rotation, share);
    }

    /// A joint, in the glove.
    pub fn placed(&self, pose: &GlovePose, joint: usize) -> Transform {
        self.prefab.joints[joint]
            .parent
            .map_or(pose[joint], |parent| {
                self.placed(pose, parent) * pose[joint]
            })
    }

    /// Moves the hand in the glove's own space, with the sleeve following it at the wrist.
    pub fn shift(&self, pose: &mut GlovePose, shift: Pose) {
        let Some((hand, forearm)) = self.wrist() else {
            return;
        };
        let wanted = Transform::from(shift) * self.placed(pose, hand);
        let turn = Quat::IDENTITY.slerp(shift.rotation, SLEEVE_SHARE) * pose[forearm].rotation;
        pose[forearm] =
            Transform::from_translation(wanted.translation - turn * pose[hand].translation)
                .with_rotation(turn);
        pose[hand].rotation = turn.inverse() * wanted.rotation;
    }

    /// How the forearm has moved from its rest.
    pub fn forearm(&self, pose: &GlovePose) -> Pose {
        self.wrist().map_or(Pose::default(), |(_, forearm)| {
            let (now, rest) = (pose[forearm], self.prefab.joints[forearm].at);
            Pose::new(now.translation - now.rotation * rest, now.rotation)
        })
    }

    /// The hand, and the forearm that is its parent and has none.
    fn wrist(&self) -> Option<(usize, usize)> {
        let joints = &self.prefab.joints;
        let hand = joints.iter().position(|it| it.name == "hand")?;
        joints[hand]
            .parent
            .filter(|&it| joints[it].parent.is_none())
            .map(|forearm| (hand, forearm))
    }
}
