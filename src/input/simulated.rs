//! A headset and two controllers that are not there. Scenarios and the desktop's simulator move these.

use bevy::prelude::*;
use clap::ValueEnum;

use super::Controls;
use crate::base::math::{Place, Pose};
use crate::base::{Hand, Poses, Side, Sided};

/// From the eyes to a right palm that is held before the chest.
const READY_PALM: Vec3 = Vec3::new(0.18, -0.25, -0.35);

/// Something that can be moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum BodyPart {
    /// The head and both hands together.
    #[default]
    Body,
    Head,
    Left,
    Right,
}

impl BodyPart {
    pub fn hand(self) -> Option<Side> {
        match self {
            Self::Left => Some(Side::Left),
            Self::Right => Some(Side::Right),
            Self::Body | Self::Head => None,
        }
    }
}

impl From<Side> for BodyPart {
    fn from(side: Side) -> Self {
        match side {
            Side::Left => Self::Left,
            Side::Right => Self::Right,
        }
    }
}

/// Poses are in the play space.
#[derive(Clone, Debug)]
pub struct SimulatedDevices {
    head: Pose,
    hands: Sided<Pose>,
    pub controls: Controls,
    pub is_head_tracked: bool,
    pub is_hand_tracked: Sided<bool>,
    pub has_focus: bool,
    /// The hands as they were last sampled.
    sampled: Sided<Pose>,
}

impl SimulatedDevices {
    /// Someone with their hands before their chest.
    pub fn ready(head: Pose) -> Self {
        Self::at(Poses {
            head,
            hands: default(),
        })
    }

    /// A hand that these poses lack is before the chest.
    pub fn at(poses: Poses) -> Self {
        let hands = Sided::from_fn(|side: Side| {
            let ready = upright(poses.head) * Pose::new(READY_PALM * side.mirror(), Quat::IDENTITY);
            poses.hands[side].map_or(ready, |hand| hand.pose)
        });
        Self {
            head: poses.head,
            hands,
            controls: default(),
            is_head_tracked: true,
            is_hand_tracked: Sided::from_fn(|_| true),
            has_focus: true,
            sampled: hands,
        }
    }

    /// The body is at the eyes, and is upright.
    pub fn pose(&self, part: BodyPart) -> Pose {
        match part.hand() {
            Some(side) => self.hands[side],
            None if part == BodyPart::Head => self.head,
            None => upright(self.head),
        }
    }

    pub fn put(&mut self, part: BodyPart, pose: Pose) {
        let unit = |pose: Pose| Pose::new(pose.position, pose.rotation.normalize());
        match part.hand() {
            Some(side) => self.hands[side] = unit(pose),
            None if part == BodyPart::Head => self.head = unit(pose),
            None => {
                let step = upright(pose) * upright(self.head).inverse();
                self.head = unit(step * self.head);
                self.hands = self.hands.map(|hand| unit(step * hand));
            }
        }
    }

    /// Stands straight where it is, with the eyes this high and the hands ready, and lets go of everything.
    pub fn relax(&mut self, eyes_m: f32) {
        let head = Pose::new(
            self.head.position.with_y(eyes_m),
            upright(self.head).rotation,
        );
        *self = Self {
            is_head_tracked: self.is_head_tracked,
            is_hand_tracked: self.is_hand_tracked,
            has_focus: self.has_focus,
            ..Self::ready(head)
        };
    }

    /// Whether the game would run. It stops without the head or the focus.
    pub fn is_attended(&self) -> bool {
        self.is_head_tracked && self.has_focus
    }

    /// What a runtime would report, so many seconds after it last did.
    pub fn sample(&mut self, seconds: f32) -> Poses {
        let before = std::mem::replace(&mut self.sampled, self.hands);
        Poses {
            head: self.head,
            hands: Sided::from_fn(|side| {
                self.is_hand_tracked[side]
                    .then(|| Hand::moved(before[side], self.hands[side], seconds))
            }),
        }
    }
}

fn upright(pose: Pose) -> Pose {
    Place::new(pose.position, pose.heading()).pose()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn the_body_takes_a_tilted_head_and_the_hands_along_as_they_are(
            angles in prop::array::uniform3(-1.4..1.4f32), to in prop::array::uniform4(-3.0..3.0f32),
        ) {
            let mut devices = SimulatedDevices::ready(Pose::new(Vec3::Y, Pose::turned(angles.into())));
            let from_head = |it: &SimulatedDevices| (it.head.inverse() * it.hands[Side::Left]).position;
            let (before, pitch) = (from_head(&devices), devices.head.forward().y);
            let wanted = Place::new(Vec3::from_slice(&to), to[3]).pose();
            devices.put(BodyPart::Body, wanted);
            let body = devices.pose(BodyPart::Body);
            prop_assert!(body.point(Vec3::X).distance(wanted.point(Vec3::X)) < 1e-3);
            prop_assert!(from_head(&devices).distance(before) < 1e-4);
            prop_assert!((devices.head.forward().y - pitch).abs() < 1e-4);
        }
    }
}
