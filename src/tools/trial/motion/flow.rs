//! Optic flow: how far the scene slides across the view when the view moves.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use bevy::math::{Vec3, ops};

use crate::base::math::Pose;

/// The flow is a mean over a cone of 45° about the gaze, which every headset shows.
const EDGE_COS: f32 = FRAC_1_SQRT_2;
const DIRECTIONS: u32 = 512;
/// Each tick takes a different set of this many, so that it costs little and a third of a second has them all.
const RAYS_A_TICK: u32 = 16;
/// Nothing is looked for beyond this.
pub const FAR_M: f32 = 200.0;
/// A head in a wall sees nothing, and must not count for more than one beside it.
const NEAREST_M: f32 = 0.2;

/// Each stands for the same solid angle.
fn direction(index: u32) -> Vec3 {
    let ahead = 1.0 - (1.0 - EDGE_COS) * (index as f32 + 0.5) / DIRECTIONS as f32;
    let (sin, cos) = ops::sin_cos(index as f32 * PI * (3.0 - 5f32.sqrt()));
    let aside = (1.0 - ahead * ahead).sqrt();
    Vec3::new(aside * cos, aside * sin, -ahead)
}

/// The mean angle, in radians, through which the points seen `from` one pose move in the view on the way `to`
/// another. `distance_m` says how far off the scene is from a point in a direction, unless that is sky.
pub fn between(
    from: Pose,
    to: Pose,
    tick: u32,
    distance_m: impl Fn(Vec3, Vec3) -> Option<f32>,
) -> f32 {
    let sets = DIRECTIONS / RAYS_A_TICK;
    let slide = |ray: u32| {
        let seen = direction(ray * sets + tick % sets);
        let way = from.rotation * seen;
        let parallax = distance_m(from.position, way).map_or(Vec3::ZERO, |it| {
            (from.position - to.position) / it.max(NEAREST_M)
        });
        let after = to.rotation.inverse() * (way + parallax);
        ops::atan2(seen.cross(after).length(), seen.dot(after))
    };
    (0..RAYS_A_TICK).map(slide).sum::<f32>() / RAYS_A_TICK as f32
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::base::math::TICK_S;

    /// In degrees a second, over 320 ticks that each go from the origin to `to`.
    fn flow_deg_s(to: Pose, distance_m: impl Fn(Vec3, Vec3) -> Option<f32>) -> f32 {
        let slides = (0..320).map(|tick| between(Pose::default(), to, tick, &distance_m));
        slides.sum::<f32>().to_degrees() / (320.0 * TICK_S)
    }

    /// A turn about Y at ω moves the direction d at ω √(1 − d_y²). Over the cone, the mean of that root is 0.9288.
    #[test]
    fn a_pure_turn_gives_the_worked_answer_however_near_the_scene_is() {
        let turned = Pose::new(
            Vec3::ZERO,
            Quat::from_rotation_y(90f32.to_radians() * TICK_S),
        );
        for distance_m in [None, Some(0.5), Some(50.0)] {
            let found = flow_deg_s(turned, |_, _| distance_m);
            assert!((found - 90.0 * 0.9288).abs() < 0.1, "{found}");
        }
    }

    /// Between walls w to each side, the point at θ from ahead and φ round is w / (sin θ |cos φ|) away, and moves at
    /// v sin²θ |cos φ| / w. Over the cone, sin²θ has a mean of 0.26430 and |cos φ| of 2/π.
    #[test]
    fn a_straight_corridor_gives_the_worked_answer_and_the_sky_gives_none() {
        let walked = Pose::new(Vec3::NEG_Z * 2.0 * TICK_S, Quat::IDENTITY);
        for half_width_m in [1.0, 4.0] {
            let found = flow_deg_s(walked, |_, way| Some(half_width_m / way.x.abs()));
            let worked = (2.0 * 0.26430 * 2.0 / PI / half_width_m).to_degrees();
            assert!(
                (found / worked - 1.0).abs() < 0.015,
                "{found} against {worked}"
            );
        }
        assert_eq!(flow_deg_s(walked, |_, _| None), 0.0);
    }
}
