//! The virtual hands of desktop mode. They really move, a tick at a time, so that a key does what a
//! hand would do and the rules cannot tell the difference.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::base::math::{Pose, TICK_S};
use crate::base::{Hand, Side, Sided};
use crate::input::Controls;
use crate::rules::{anatomy, muzzle};
use crate::state::parts::{Holster, Torso};
use crate::state::settings::Wearing;

/// The pistol crosses the line of sight at this distance.
const AIMING_M: f32 = 8.0;
/// The share of the way to its spot that an idle hand goes in a tick.
const DRIFT: f32 = 0.2;

/// The wrist is held as far off as makes the view twice this high, if the arm reaches, and this far in from its corner.
const CORNER_HEIGHT_M: f32 = 0.3;
const ARM_M: f32 = 0.7;
const CORNER_INSET_M: Vec2 = Vec2::new(0.1, 0.075);
/// So that the hand hangs out of the view.
const CORNER_TILT_RAD: f32 = 0.2;

/// Somewhere for a hand to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum HandGoal {
    Rest,
    Carrying,
    Aiming,
    /// With the wrist instrument in a bottom corner of a view of this half size.
    InTheCorner(Vec2),
    /// The forearm across the view, with the back of the wrist to the face.
    Wrist,
    /// Out along the line of sight, in this pose from the head.
    Reaching(Pose),
    /// At this point in the play space.
    At(Vec3),
    /// High enough that a lantern hangs in view.
    Lighting,
    /// Back and up: the end of a flick, and the start of a throw or a blow.
    Cocked,
    Struck,
    /// With the hook's head on the line of sight, and then drawn back from there.
    Hooking,
    Hauling,
    Guard,
    Holster(Holster),
    OtherHand,
}

/// One step of a movement.
#[derive(Clone, Copy, Debug)]
pub(super) enum ArmStep {
    /// Goes there in so many ticks.
    Move(HandGoal, u8),
    Squeeze(bool),
    Trigger,
    /// Lets go while moving forward fast.
    Fling {
        squeeze: bool,
    },
}

#[derive(Default)]
pub(super) struct Arms {
    /// From the head.
    hands: Sided<Hand>,
    is_squeezing: Sided<bool>,
    beats: VecDeque<(Side, ArmStep)>,
}

impl Arms {
    pub fn is_busy(&self) -> bool {
        !self.beats.is_empty()
    }

    pub fn perform(&mut self, side: Side, beats: impl IntoIterator<Item = ArmStep>) {
        self.beats
            .extend(beats.into_iter().map(|beat| (side, beat)));
    }

    /// Moves on by a tick. A hand that has nothing to do drifts to its `idle` spot.
    pub fn tick(
        &mut self,
        (head, torso): (Pose, Torso),
        wearing: Wearing,
        idle: Sided<HandGoal>,
        controls: &mut Controls,
    ) {
        const THROW: Vec3 = Vec3::new(0.0, 1.5, -7.0);
        let beat = self.beats.pop_front();
        for side in Side::BOTH {
            let before = self.hands[side].pose;
            let towards =
                |spot, share| before.lerp(self.pose_at(spot, side, (head, torso), wearing), share);
            let mut hand = Hand::from(before);
            match beat
                .filter(|(performer, _)| *performer == side)
                .map(|(_, beat)| beat)
            {
                None => hand.pose = towards(idle[side], DRIFT),
                Some(ArmStep::Move(spot, ticks)) => {
                    hand = Hand::moved(before, towards(spot, 1.0 / f32::from(ticks)), TICK_S);
                    if ticks > 1 {
                        self.beats
                            .push_front((side, ArmStep::Move(spot, ticks - 1)));
                    }
                }
                Some(ArmStep::Squeeze(is_down)) => self.is_squeezing[side] = is_down,
                Some(ArmStep::Trigger) => controls.triggers[side] = 1.0,
                Some(ArmStep::Fling { squeeze }) => {
                    (self.is_squeezing[side], hand.velocity_m_s) = (squeeze, THROW)
                }
            }
            self.hands[side] = hand;
            controls.squeezes[side] = f32::from(self.is_squeezing[side]);
        }
    }

    /// The hands, in the play space. Turning the head adds nothing to their velocities.
    pub fn hands(&self, head: Pose) -> Sided<Option<Hand>> {
        self.hands.map(|hand| {
            Some(Hand {
                pose: head * hand.pose,
                velocity_m_s: head.rotation * hand.velocity_m_s,
                spin_rad_s: head.rotation * hand.spin_rad_s,
            })
        })
    }

    /// A spot, from the head. Each is written for a right hand, and mirrored.
    fn pose_at(
        &self,
        spot: HandGoal,
        side: Side,
        (head, torso): (Pose, Torso),
        wearing: Wearing,
    ) -> Pose {
        let held = |palm: [f32; 3], [yaw, pitch, roll]: [f32; 3]| {
            let [yaw, pitch, roll] =
                [yaw * side.sign(), pitch, roll * side.sign()].map(f32::to_radians);
            Pose::new(
                Vec3::from(palm) * side.mirror(),
                Pose::turned(Vec3::new(yaw, pitch, roll)),
            )
        };
        match spot {
            HandGoal::Rest => held([0.25, -0.42, -0.25], [0.0, -35.0, 0.0]),
            HandGoal::Carrying => held([0.24, -0.16, -0.5], [8.0, 15.0, 0.0]),
            HandGoal::Aiming => Pose::aimed(
                Vec3::new(0.18, -0.22, -0.42) * side.mirror(),
                Vec3::NEG_Z * AIMING_M,
                muzzle,
            ),
            HandGoal::InTheCorner(half_size_m) => {
                let ahead_m = (CORNER_HEIGHT_M / half_size_m.y).min(ARM_M);
                let from_the_middle =
                    (half_size_m * ahead_m - CORNER_INSET_M) * Vec2::new(side.sign(), -1.0);
                let face = Pose::new(
                    from_the_middle.extend(-ahead_m),
                    Quat::from_rotation_z(CORNER_TILT_RAD * side.sign()),
                );
                face * anatomy::wrist(Pose::default(), side, wearing).inverse()
            }
            HandGoal::Wrist => {
                held([-0.08, -0.075, -0.34], [90.0, 0.0, 130.0])
                    * wearing.wrist_turn(side).inverse()
            }
            HandGoal::Reaching(pose) => pose,
            HandGoal::At(point) => Pose::facing(head.inverse().point(point), Vec3::NEG_Z),
            HandGoal::Lighting => held([0.36, 0.0, -0.5], [50.0, 0.0, 0.0]),
            HandGoal::Cocked => held([0.24, 0.02, -0.28], [0.0, 65.0, 0.0]),
            HandGoal::Struck => held([0.05, -0.3, -0.65], [5.0, -12.0, 0.0]),
            HandGoal::Hooking => held([0.15, -0.12, -0.7], [8.0, 10.0, 0.0]),
            HandGoal::Hauling => held([0.25, -0.2, 0.15], [8.0, 10.0, 0.0]),
            HandGoal::Guard => held([0.35, -0.08, -0.4], [85.0, 15.0, 0.0]),
            HandGoal::Holster(holster) => {
                head.inverse() * anatomy::holster(torso.place(head), holster, wearing)
            }
            HandGoal::OtherHand => self.hands[side.other()].pose,
        }
    }
}
