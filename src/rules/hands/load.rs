//! What the thing in a hand does to it: how hard it is to move, and how it hangs.

use bevy::prelude::*;

use crate::base::Hand;
use crate::base::math::{Pose, TICK_S};
use crate::content::Content;
use crate::content::thing::ThingKind;
use crate::rules::physics::BodyMotion;

/// The radius of gyration of a hand, which sets how readily it turns to lie flat on a surface.
const GYRATION_M: f32 = 0.1;
/// The share of its gap that a hand closes in a tick, and the fastest that it does so.
const CLOSING: f32 = 0.5;
const CLOSING_M_S: f32 = 4.0;
const CLOSING_RAD_S: f32 = 15.0;
const MOST_DROOP_RAD: f32 = 0.6;

/// Whether it lags and hangs in a hand.
pub fn is_heavy(kind: &ThingKind, content: &Content) -> bool {
    kind.tool.is_none() && kind.mass_kg > content.handling.weight.light_kg
}

/// A hand, with whatever it holds.
#[derive(Clone, Copy)]
pub(super) struct HandLoad {
    pub mass_kg: f32,
    pub inertia_kg_m2: f32,
    pub is_heavy: bool,
    most_m_s2: f32,
    most_rad_s2: f32,
    sag_m: f32,
    /// From the palm to the centre of mass, times the angle that each metre of that gives.
    droop: Vec3,
}

impl HandLoad {
    pub fn new(held: Option<(&ThingKind, Pose)>, is_supported: bool, content: &Content) -> Self {
        let (arm, weight) = (&content.handling.arm, &content.handling.weight);
        let strength = if is_supported { weight.two_hands } else { 1.0 };
        let (held_kg, lever, spread_m2) = held.map_or((0.0, Vec3::ZERO, 0.0), |(kind, offset)| {
            (
                kind.mass_kg,
                offset.point(kind.centre_of_mass),
                kind.hull.size().length_squared() / 12.0,
            )
        });
        let mass_kg = arm.mass_kg + held_kg;
        let inertia_kg_m2 =
            arm.mass_kg * GYRATION_M * GYRATION_M + held_kg * (lever.length_squared() + spread_m2);
        let is_heavy = held.is_some_and(|(kind, _)| is_heavy(kind, content));
        let hanging_kg = held_kg * f32::from(is_heavy) / strength;
        Self {
            mass_kg,
            inertia_kg_m2,
            is_heavy,
            most_m_s2: arm.force_n * strength.min(2.0) / mass_kg,
            most_rad_s2: arm.torque_n_m * strength / inertia_kg_m2,
            sag_m: weight.sag_m_per_kg * hanging_kg,
            droop: lever * hanging_kg / strength
                * content.tuning.body.gravity_m_s2
                * weight.droop_deg_per_n_m.to_radians(),
        }
    }

    /// Where it settles, when the real hand is at `aim`.
    pub fn hanging(self, aim: Pose) -> Pose {
        if !self.is_heavy {
            return aim;
        }
        let lever = aim.rotation * self.droop;
        let most_rad = lever
            .normalize_or(Vec3::NEG_Y)
            .angle_between(Vec3::NEG_Y)
            .min(MOST_DROOP_RAD);
        let turn = lever.cross(Vec3::NEG_Y).clamp_length_max(most_rad);
        Pose::new(
            aim.position - Vec3::Y * self.sag_m,
            Quat::from_scaled_axis(turn) * aim.rotation,
        )
    }

    /// The velocity and spin that keep a body up with an aim that goes from one pose to another on this tick.
    pub fn chasing(self, body: Pose, [from, to]: [Pose; 2]) -> [Vec3; 2] {
        let (following, gap) = (Hand::moved(from, to, TICK_S), Hand::moved(body, from, 1.0));
        // No faster than it could stop from, so that a weight does not overshoot.
        let closing = |gap: Vec3, most_s2: f32, fastest: f32| {
            (gap * CLOSING / TICK_S).clamp_length_max((most_s2 * gap.length()).sqrt().min(fastest))
        };
        let (most_m_s2, most_rad_s2) = match self.is_heavy {
            true => (self.most_m_s2, self.most_rad_s2),
            false => (f32::MAX.sqrt(), f32::MAX.sqrt()),
        };
        [
            following.velocity_m_s + closing(gap.velocity_m_s, most_m_s2, CLOSING_M_S),
            following.spin_rad_s + closing(gap.spin_rad_s, most_rad_s2, CLOSING_RAD_S),
        ]
    }

    /// As near to `wanted` as an arm's force and torque can bring a body in a tick.
    pub fn within_strength(self, body: BodyMotion, wanted: [Vec3; 2]) -> [Vec3; 2] {
        [
            body.velocity_m_s
                .move_towards(wanted[0], self.most_m_s2 * TICK_S),
            body.spin_rad_s
                .move_towards(wanted[1], self.most_rad_s2 * TICK_S),
        ]
    }
}
