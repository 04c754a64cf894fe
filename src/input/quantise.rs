//! Rounds input to a grid, so that it is finite, compresses well, and reads back exactly.

use bevy::prelude::*;

use super::{Command, Controls, GunnerOrder, Input};
use crate::base::math::Pose;
use crate::base::{Curls, Hand, Poses};

// Powers of two, which a float holds exactly.
const STEPS_PER_METRE: f32 = 8192.0;
const STEPS_PER_ROTATION: f32 = 16384.0;
const STEPS_PER_SPEED: f32 = 128.0;
const STEPS_PER_STICK: f32 = 128.0;
const STEPS_PER_CURL: f32 = 16.0;
/// No tracked thing is further from the play space's origin, or faster, than this.
const LARGEST: f32 = 100.0;
/// A mark is in the world, which is larger, so its grid is coarser by this much.
const MARK_SCALE: f32 = 16.0;

impl Input {
    /// This input as the rules see it and a recording holds it.
    pub fn quantised(mut self) -> Self {
        for command in &mut self.commands {
            if let Command::Gunner(_, GunnerOrder::Fire(mark)) = command {
                *mark = quantised_mark(*mark);
            }
        }
        let Poses { head, hands } = self.poses;
        let hand = |hand: Hand| Hand {
            pose: pose(hand.pose),
            velocity_m_s: vector(hand.velocity_m_s, STEPS_PER_SPEED),
            spin_rad_s: vector(hand.spin_rad_s, STEPS_PER_SPEED),
        };
        let press = |value| round(value, STEPS_PER_STICK).clamp(0.0, 1.0);
        let curl = |value| round(value, STEPS_PER_CURL).clamp(0.0, 1.0);
        let stick = |stick: Vec2| stick.map(|x| round(x, STEPS_PER_STICK).clamp(-1.0, 1.0));
        Self {
            poses: Poses {
                head: pose(head),
                hands: hands.map(|tracked| tracked.map(hand)),
            },
            controls: Controls {
                sticks: self.controls.sticks.map(stick),
                triggers: self.controls.triggers.map(press),
                squeezes: self.controls.squeezes.map(press),
                curls: self.controls.curls.map(|it| Some(Curls(it?.0.map(curl)))),
                ..self.controls
            },
            commands: self.commands,
        }
    }
}

/// A gunner's mark as the rules see it, which is the one to preview.
pub fn quantised_mark(mark: Vec3) -> Vec3 {
    vector(mark / MARK_SCALE, STEPS_PER_METRE) * MARK_SCALE
}

fn pose(pose: Pose) -> Pose {
    let rounded = |raw: Vec4| raw.map(|x| round(x, STEPS_PER_ROTATION));
    let raw = Vec4::from(pose.rotation);
    // Normalising again could move it a step, and a recorded input must come through as it is.
    let is_done = raw == rounded(raw) && (raw.length() - 1.0).abs() < 2.0 / STEPS_PER_ROTATION;
    let unit = if is_done {
        raw
    } else {
        raw.normalize_or(Vec4::W)
    };
    Pose::new(
        vector(pose.position, STEPS_PER_METRE),
        Quat::from_vec4(rounded(unit)),
    )
}

fn vector(vector: Vec3, steps: f32) -> Vec3 {
    vector.map(|x| round(x, steps))
}

/// The cast turns NaN and negative zero into zero.
fn round(value: f32, steps: f32) -> f32 {
    (value.clamp(-LARGEST, LARGEST) * steps).round() as i32 as f32 / steps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn any_numbers_become_a_usable_pose(numbers in prop::array::uniform7(prop::num::f32::ANY)) {
            let raw = Pose::new(Vec3::from_slice(&numbers), Quat::from_slice(&numbers[3..]));
            let rounded = pose(raw);
            prop_assert!(rounded.position.abs().max_element() <= LARGEST);
            prop_assert!((rounded.forward().length() - 1.0).abs() < 0.01);
        }

        #[test]
        fn rounding_is_too_fine_to_notice_and_is_done_once(numbers in prop::array::uniform6(-3.0..3.0f32)) {
            let turn = Quat::from_scaled_axis(Vec3::from_slice(&numbers[3..]));
            let raw = Pose::new(Vec3::from_slice(&numbers), turn);
            let rounded = pose(raw);
            prop_assert_eq!(pose(rounded), rounded);
            prop_assert!(rounded.position.distance(raw.position) < 0.00011);
            prop_assert!(rounded.forward().distance(raw.forward()) < 0.02f32.to_radians());
        }
    }
}
