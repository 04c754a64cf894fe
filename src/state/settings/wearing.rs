//! Where the player has chosen to wear things, so that they can reach them.

use bevy::prelude::*;

use super::Settings;
use crate::base::Side;
use crate::base::math::Pose;

/// What is brought round from a shoulder also comes down, out of the face.
const SHOULDER_DROP: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct Wearing {
    pub main_hand: Side,
    /// From their usual places, in the torso's axes.
    pub belt: Vec3,
    pub shoulders: Vec3,
    /// Round the arm, towards the thumb and on to the inside of the wrist.
    wrist_turn_rad: f32,
}

impl Wearing {
    /// In the hand's own axes.
    pub fn wrist_turn(self, side: Side) -> Pose {
        Pose::new(
            Vec3::ZERO,
            Quat::from_rotation_z(self.wrist_turn_rad * side.sign()),
        )
    }
}

impl Settings {
    pub fn wearing(&self) -> Wearing {
        Wearing {
            main_hand: self.handedness,
            belt: Vec3::new(0.0, self.belt_up, -self.belt_forward) / 100.0,
            shoulders: Vec3::new(0.0, -SHOULDER_DROP, -1.0) * self.shoulders_forward / 100.0,
            wrist_turn_rad: self.wrist_turn.to_radians(),
        }
    }
}
