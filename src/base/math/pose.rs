//! Where a thing is and which way it faces.

use std::f32::consts::{PI, TAU};
use std::ops::Mul;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The sines of 4° and 1°.
const NEARLY_VERTICAL: [f32; 2] = [0.07, 0.017];

/// A position and any rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// At `position`, with no roll, facing along `direction`.
    pub fn facing(position: Vec3, direction: Vec3) -> Self {
        let pitch = pitch_of(direction);
        let rotation = Quat::from_rotation_y(yaw_of(direction)) * Quat::from_rotation_x(pitch);
        Self { position, rotation }
    }

    /// At `position`, turned so that a line forward from `origin` of it, such as a muzzle, meets `mark`.
    pub fn aimed(position: Vec3, mark: Vec3, origin: fn(Self) -> Self) -> Self {
        let closer = |pose: Self, _| Self::facing(position, mark - origin(pose).position);
        (0..4).fold(Self::facing(position, mark - position), closer)
    }

    /// The rotation of a yaw to the left, then a pitch upwards, then a roll to the left.
    pub fn turned(angles_rad: Vec3) -> Quat {
        Quat::from_euler(EulerRot::YXZ, angles_rad.x, angles_rad.y, angles_rad.z)
    }

    /// What it has been [`turned`](Self::turned) by.
    pub fn angles(self) -> Vec3 {
        self.rotation.to_euler(EulerRot::YXZ).into()
    }

    pub fn forward(self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Which way it points on the level, whatever its pitch and roll. Straight up or down that is
    /// no way at all, so within a few degrees of there its top edge takes over.
    pub fn heading(self) -> f32 {
        let forward = self.forward();
        let by_top = self.rotation * Vec3::Y * -forward.y.signum();
        let [from, to] = NEARLY_VERTICAL;
        let share = f32::inverse_lerp(from, to, level(forward).length()).clamp(0.0, 1.0);
        yaw_of(level(forward).normalize_or_zero().lerp(by_top, share))
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.normalize().inverse();
        Self::new(rotation * -self.position, rotation)
    }

    /// To a quarter of a millimetre and a fiftieth of a degree, which a recording stores in far less room.
    pub fn rounded(self) -> Self {
        let round = |steps: f32| move |x: f32| (x * steps).round() / steps + 0.0;
        Self::new(
            self.position.map(round(4096.0)),
            Quat::from_vec4(Vec4::from(self.rotation).map(round(8192.0))),
        )
    }

    /// Part of the way to `other`.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self::new(
            self.position.lerp(other.position, share),
            self.rotation.slerp(other.rotation, share),
        )
    }

    /// Takes a point from this pose's own space to its parent's.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, local: Self) -> Self {
        Self::new(self.point(local.position), self.rotation * local.rotation)
    }
}

impl From<Pose> for Transform {
    fn from(pose: Pose) -> Self {
        Self::from_translation(pose.position).with_rotation(pose.rotation)
    }
}

/// A position and a heading. The play space is one of these, so it cannot tilt or roll.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub position: Vec3,
    pub yaw_rad: f32,
}

impl Place {
    pub fn new(position: Vec3, yaw_rad: f32) -> Self {
        let yaw_rad = turn_between(0.0, yaw_rad);
        Self { position, yaw_rad }
    }

    pub fn pose(self) -> Pose {
        Pose::new(self.position, Quat::from_rotation_y(self.yaw_rad))
    }

    pub fn forward(self) -> Vec3 {
        self.pose().forward()
    }

    /// Takes a place from this one's own space to its parent's.
    pub fn place(self, local: Self) -> Self {
        Self::new(
            self.pose().point(local.position),
            self.yaw_rad + local.yaw_rad,
        )
    }

    /// Turned about the upright line through `pivot`.
    pub fn turned_about(self, pivot: Vec3, angle_rad: f32) -> Self {
        let swung = pivot + Quat::from_rotation_y(angle_rad) * (self.position - pivot);
        Self::new(swung.with_y(self.position.y), self.yaw_rad + angle_rad)
    }

    /// Part of the way to `other`, turning the short way round.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self::new(
            self.position + (other.position - self.position) * share,
            self.yaw_rad + turn_between(self.yaw_rad, other.yaw_rad) * share,
        )
    }
}

/// `vector` without its height.
pub fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// The point of the line from `a` to `b` that is nearest to `point`.
pub fn nearest_on(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(f32::EPSILON);
    a.lerp(b, share.clamp(0.0, 1.0))
}

/// The heading of `direction`.
pub fn yaw_of(direction: Vec3) -> f32 {
    ops::atan2(-direction.x, -direction.z)
}

/// The angle of `direction` above the horizontal.
pub fn pitch_of(direction: Vec3) -> f32 {
    ops::atan2(direction.y, level(direction).length())
}

/// The shortest turn from one heading to another.
pub fn turn_between(from_rad: f32, to_rad: f32) -> f32 {
    let turn = to_rad - from_rad;
    if turn.abs() <= PI {
        turn
    } else {
        (turn + PI).rem_euclid(TAU) - PI
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(-3.0..3.0f32).prop_map(Vec3::from)
    }

    proptest! {
            #![proptest_config(crate::base::math::seeded())]

            #[test]
            fn turning_about_a_point_leaves_it_still(
                origin in point(), head in point(), yaw in -PI..PI, angle in -TAU..TAU,
            ) {
                let rig = Place::new(origin * 20.0, yaw);
                let before = rig.pose().point(head);
                let after = rig.turned_about(before, angle).pose().point(head);
                prop_assert!(before.distance(after) < 1e-4);
            }

            #[test]
            fn a_heading_is_where_it_points_at_any_pitch_and_roll(
                yaw in -PI..PI, pitch_deg in -85.9..85.9f32, roll in -PI..PI, is_up: bool,
            ) {
                let error = |pitch: f32, roll| {
                    let pose = Pose::new(Vec3::ZERO, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll));
                    turn_between(pose.heading(), yaw).abs().to_degrees()
                };
                prop_assert!(error(pitch_deg.to_radians(), roll) < 0.1);
                let vertical = if is_up { PI / 2.0 } else { -PI / 2.0 };
                prop_assert!(error(vertical, 0.0).max(error(vertical * 0.97, 0.0)) < 0.1);
            }

    #[test]
            fn a_turn_is_short_and_arrives(from in -20.0..20.0f32, to in -20.0..20.0f32) {
                let turn = turn_between(from, to);
                prop_assert!(turn.abs() <= PI);
                prop_assert!(Vec2::from_angle(from + turn).distance(Vec2::from_angle(to)) < 1e-4);
            }

            #[test]
            fn a_pose_faces_where_it_is_told(direction in point()) {
                let faced = Pose::facing(Vec3::ZERO, direction).forward();
                prop_assert!(faced.distance(direction.normalize()) < 1e-4);
            }
        }
}
