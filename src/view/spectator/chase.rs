//! A camera on a boom behind the player, which keeps out of walls.

use bevy::prelude::*;

use crate::base::math::{Pose, turn_between};
use crate::rules::physics::Physics;

const BOOM_M: f32 = 2.8;
/// The boom's rest, above the line of sight.
const BOOM_PITCH_RAD: f32 = -0.3;
/// Enough that the view does not fade for a wall.
const CLEARANCE_M: f32 = 0.2;
const FOLLOWING_RATE: f32 = 3.0;

/// Each is `None` until the first frame, which it jumps to.
#[derive(Default)]
pub struct Chase {
    yaw_rad: Option<f32>,
    boom_m: Option<f32>,
}

impl Chase {
    /// Swings round after the head.
    pub fn turn(&mut self, head: Pose, seconds: f32) {
        let yaw_rad = self.yaw_rad.get_or_insert(head.heading());
        *yaw_rad += turn_between(*yaw_rad, head.heading()) * following(seconds);
    }

    pub fn face(&mut self, yaw_rad: f32) {
        self.yaw_rad = Some(yaw_rad);
    }

    pub fn heading(&self) -> Quat {
        Quat::from_rotation_y(self.yaw_rad.unwrap_or(0.0))
    }

    /// `own` is the watcher's own looking round.
    pub fn pose(&mut self, head: Pose, own: Quat, seconds: f32, physics: &Physics) -> Pose {
        let rotation = self.heading() * own * Quat::from_rotation_x(BOOM_PITCH_RAD);
        let most_m = longest_boom_m(head.position, rotation * Vec3::Z, physics);
        // It pulls in at once, and lets out slowly.
        let boom_m = self.boom_m.get_or_insert(most_m);
        *boom_m = boom_m.lerp(most_m, following(seconds)).min(most_m);
        Pose::new(head.position + rotation * Vec3::Z * *boom_m, rotation)
    }
}

/// The share of the way that a camera swings after its subject in this time.
pub(super) fn following(seconds: f32) -> f32 {
    1.0 - ops::exp(-FOLLOWING_RATE * seconds)
}

/// How far the camera can go that way from the head, with room round it all the way.
fn longest_boom_m(head: Vec3, way: Vec3, physics: &Physics) -> f32 {
    let radius_m = physics.clearance(head, CLEARANCE_M) * 0.95;
    let is_open = |length_m: f32| physics.is_wide_open(head, head + way * length_m, radius_m);
    if is_open(BOOM_M) {
        return BOOM_M;
    }
    let halve = |(open_m, shut_m): (f32, f32), _| match open_m.midpoint(shut_m) {
        middle_m if is_open(middle_m) => (middle_m, shut_m),
        middle_m => (open_m, middle_m),
    };
    (0..8).fold((0.0, BOOM_M), halve).0
}
