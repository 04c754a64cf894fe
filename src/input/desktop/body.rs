//! The virtual head and hands of desktop mode.

use bevy::prelude::*;

use crate::content::keys::Keys;
use crate::input::{Poses, Side, Sided};
use crate::math::Pose;
use crate::rules::Judge;

const STEEPEST_LOOK_DEG: f32 = 85.0;
const EASE_S: f32 = 0.18;
// Where a right palm is, from the head. A left one is its mirror image.
const AIMING_PALM: Vec3 = Vec3::new(0.17, -0.2, -0.38);
const RESTING_PALM: Vec3 = Vec3::new(0.25, -0.42, -0.25);
const RAISED_PALM: Vec3 = Vec3::new(-0.08, -0.075, -0.34);
// The pistol crosses the line of sight at these distances.
const AIMING_M: f32 = 8.0;
const POINTING_M: f32 = 1.4;

/// It stands in the middle of the play space.
#[derive(Default)]
pub(super) struct VirtualBody {
    yaw_deg: f32,
    pitch_deg: f32,
    /// Each from 0 to 1.
    wrist_raised: f32,
    crouched: f32,
}

impl VirtualBody {
    /// Turns the head right and down.
    pub fn look(&mut self, by_deg: Vec2) {
        self.yaw_deg = (self.yaw_deg - by_deg.x) % 360.0;
        self.pitch_deg = (self.pitch_deg - by_deg.y).clamp(-STEEPEST_LOOK_DEG, STEEPEST_LOOK_DEG);
    }

    pub fn ease(&mut self, raise_wrist: bool, crouch: bool, delta_s: f32) {
        for (share, is_wanted) in [
            (&mut self.wrist_raised, raise_wrist),
            (&mut self.crouched, crouch),
        ] {
            let step = if is_wanted { delta_s } else { -delta_s } / EASE_S;
            *share = (*share + step).clamp(0.0, 1.0);
        }
    }

    pub fn poses(&self, keys: &Keys, main_hand: Side, is_pointing: bool) -> Poses {
        let height_m = keys
            .eye_height_m
            .lerp(keys.crouched_eye_height_m, self.crouched);
        let (yaw, pitch) = (self.yaw_deg.to_radians(), self.pitch_deg.to_radians());
        let head = Pose::new(
            Vec3::Y * height_m,
            Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0),
        );
        let hands = Sided::from_fn(|side| {
            let mirror = Vec3::new(side.sign(), 1.0, 1.0);
            let hand = if side == main_hand {
                aiming(
                    AIMING_PALM * mirror,
                    if is_pointing { POINTING_M } else { AIMING_M },
                )
            } else {
                self.off_hand(mirror)
            };
            Some((head * hand).into())
        });
        Poses { head, hands }
    }

    /// Raised, the forearm lies across the view with the back of the wrist to the face.
    fn off_hand(&self, mirror: Vec3) -> Pose {
        let [yaw, roll] = [90.0f32, 130.0].map(|deg| deg.to_radians() * mirror.x);
        let raised = Quat::from_euler(EulerRot::YXZ, yaw, 0.0, roll);
        let resting = Quat::from_rotation_x(-0.6);
        let palm = RESTING_PALM.lerp(RAISED_PALM, self.wrist_raised) * mirror;
        Pose::new(palm, resting.slerp(raised, self.wrist_raised))
    }
}

/// A hand at `palm` whose pistol points at the middle of the view, `distance_m` away.
fn aiming(palm: Vec3, distance_m: f32) -> Pose {
    let mark = Vec3::NEG_Z * distance_m;
    let roughly = Pose::facing(palm, mark - palm);
    Pose::facing(palm, mark - Judge::muzzle(roughly).position)
}
