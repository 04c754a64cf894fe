//! The tracked head and hands.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sided;
use super::math::Pose;

/// The head and hands, in the play space.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Poses {
    pub head: Pose,
    /// A hand that is not tracked is `None`.
    pub hands: Sided<Option<Hand>>,
}

impl Poses {
    /// Part of the way to `other`, which says which hands are tracked.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let hand = |side| {
            let to: Hand = other.hands[side]?;
            let from = self.hands[side].unwrap_or(to);
            Some(Hand {
                pose: from.pose.lerp(to.pose, share),
                ..to
            })
        };
        Self {
            head: self.head.lerp(other.head, share),
            hands: Sided::from_fn(hand),
        }
    }
}

impl Default for Poses {
    /// Standing in the middle of the play space.
    fn default() -> Self {
        Self {
            head: Pose::new(Vec3::Y * 1.65, Quat::IDENTITY),
            hands: Sided::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hand {
    /// At the palm, facing where the hand points, with the thumb up.
    pub pose: Pose,
    pub velocity_m_s: Vec3,
    pub spin_rad_s: Vec3,
}

impl Hand {
    /// One that has come from one pose to another in this time.
    pub fn moved(from: Pose, to: Pose, seconds: f32) -> Self {
        let turn = to.rotation * from.rotation.inverse();
        Self {
            pose: to,
            velocity_m_s: (to.position - from.position) / seconds,
            // The short way round.
            spin_rad_s: (turn * turn.w.signum()).to_scaled_axis() / seconds,
        }
    }

    /// The velocity of a point that moves with the hand: v + ω × r.
    pub fn velocity_at(self, point: Vec3) -> Vec3 {
        self.velocity_m_s + self.spin_rad_s.cross(point - self.pose.position)
    }
}

impl From<Pose> for Hand {
    fn from(pose: Pose) -> Self {
        Self { pose, ..default() }
    }
}

/// How far the thumb and each finger, from the forefinger to the little one, is curled, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredCurls")]
pub struct Curls(pub [f32; 5]);

impl Curls {
    /// With the last three fingers as one.
    pub fn of(thumb: f32, forefinger: f32, others: f32) -> Self {
        Self([thumb, forefinger, others, others, others])
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredCurls {
    Five([f32; 5]),
    /// Before version 5 of recordings: the forefinger, the other fingers and the thumb.
    Three([f32; 3]),
}

impl From<StoredCurls> for Curls {
    fn from(stored: StoredCurls) -> Self {
        match stored {
            StoredCurls::Five(curls) => Self(curls),
            StoredCurls::Three([forefinger, others, thumb]) => Self::of(thumb, forefinger, others),
        }
    }
}
