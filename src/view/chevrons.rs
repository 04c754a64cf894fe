//! Chevrons that lead round from where the player is looking to something that is out of view. They stand still in the
//! world, and do not follow the face.

use bevy::prelude::*;

use super::props::PropMaker;
use super::render::tint;
use crate::base::math::{Pose, pitch_of, turn_between, yaw_of};
use crate::rules::physics::Physics;

const RADIUS_M: f32 = 0.9;
const SPACING_RAD: f32 = 0.2;
/// The first is this far under the gaze, clear of whatever the player is looking at.
const UNDER_GAZE_RAD: f32 = 0.2;

/// Each is given a copy of `marker`. One that would be in a wall is nearer and smaller.
pub(super) fn lay(
    (head, target): (Pose, Vec3),
    (colour, marker): (Vec3, impl Bundle + Clone),
    physics: &Physics,
    maker: &mut PropMaker,
) {
    for pose in trail(head, target) {
        let wall = physics.ray(head.position, pose.position);
        let share = wall.map_or(1.0, |wall| {
            0.85 * wall.point.distance(head.position) / RADIUS_M
        });
        let near = Pose::new(head.position.lerp(pose.position, share), pose.rotation);
        let transform = Transform::from(near).with_scale(Vec3::splat(share));
        maker.spawn("chevron", (marker.clone(), transform, tint(colour)));
    }
}

/// Each faces the head, with its +X along the way. That goes round, and never over the top.
fn trail(head: Pose, target: Vec3) -> impl Iterator<Item = Pose> {
    let way = target - head.position;
    let from = Vec2::new(head.heading(), pitch_of(head.forward()) - UNDER_GAZE_RAD);
    let sweep = Vec2::new(turn_between(from.x, yaw_of(way)), pitch_of(way) - from.y);
    let along = Quat::from_rotation_z(ops::atan2(sweep.y, -sweep.x));
    (0..(sweep.length() / SPACING_RAD) as u8).map(move |step| {
        let angles = from + sweep.normalize() * SPACING_RAD * f32::from(step);
        let facing = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
        Pose::new(
            head.position + facing * Vec3::NEG_Z * RADIUS_M,
            facing * along,
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::math::Place;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn the_trail_starts_in_view_and_each_chevron_points_on_towards_the_target(
            gaze_rad in -3.0..3.0f32, off_rad in 0.8..5.48f32, height_m in -2.0..2.0f32,
        ) {
            let head = Place::new(Vec3::ZERO, gaze_rad).pose();
            let target = Place::new(Vec3::ZERO, gaze_rad + off_rad).forward() * 5.0 + Vec3::Y * height_m;
            let trail: Vec<Pose> = trail(head, target).collect();
            prop_assert!(head.forward().angle_between(trail[0].position) < 0.25);
            prop_assert!(target.angle_between(trail[trail.len() - 1].position) < 0.41);
            for pair in trail.windows(2) {
                prop_assert!((pair[0].rotation * Vec3::X).angle_between(pair[1].position - pair[0].position) < 0.3);
            }
        }
    }
}
