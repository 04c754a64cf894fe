//! The path of a thing that is lobbed.

use bevy::math::FloatPow;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A free flight between two points that takes a set time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parabola {
    pub from: Vec3,
    pub to: Vec3,
    pub seconds: f32,
    pub gravity_m_s2: f32,
}

impl Parabola {
    /// The flight that rises to the height `apex_m`, if neither end is above that.
    pub fn over(from: Vec3, to: Vec3, apex_m: f32, seconds: f32) -> Option<Self> {
        // Each half takes the square root of twice its height over the gravity.
        let roots = (apex_m - from.y).sqrt() + (apex_m - to.y).sqrt();
        let gravity_m_s2 = 2.0 * (roots / seconds).squared();
        gravity_m_s2.is_finite().then_some(Self {
            from,
            to,
            seconds,
            gravity_m_s2,
        })
    }

    /// Where it is after so long. It stays where it lands.
    pub fn position(&self, flown_s: f32) -> Vec3 {
        let flown_s = flown_s.min(self.seconds);
        let rise_m = self.gravity_m_s2 * flown_s * (self.seconds - flown_s) / 2.0;
        self.from.lerp(self.to, flown_s / self.seconds) + Vec3::Y * rise_m
    }

    /// So many straight legs that follow it from end to end.
    pub fn legs(&self, count: u8) -> impl Iterator<Item = [Vec3; 2]> {
        let at = move |step| self.position(self.seconds * f32::from(step) / f32::from(count));
        (0..count).map(move |step| [at(step), at(step + 1)])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_lob_falls_under_gravity_alone_and_lands_on_its_mark(
            to in prop::array::uniform3(-20.0..20.0f32), seconds in 0.5..3.0f32,
        ) {
            let lob = Parabola { from: Vec3::Y, to: to.into(), seconds, gravity_m_s2: 9.81 };
            let [a, b, c] = [0.0, 0.2, 0.4].map(|flown_s| lob.position(flown_s));
            prop_assert!(((a - 2.0 * b + c) / 0.04).distance(Vec3::NEG_Y * 9.81) < 0.01);
            prop_assert!(lob.position(seconds + 1.0).distance(lob.to) < 1e-4);
        }

        #[test]
        fn a_flight_over_an_apex_peaks_there_unless_its_end_is_higher(to_m in -40f32..40.0, apex_m in 0.5f32..30.0) {
            let arc = Parabola::over(Vec3::ZERO, Vec3::new(20.0, to_m, 0.0), apex_m, 2.0);
            prop_assert_eq!(arc.is_some(), to_m <= apex_m);
            if let Some(arc) = arc {
                let peak_m = arc.legs(250).map(|[_, end]| end.y).fold(0.0, f32::max);
                prop_assert!((peak_m - apex_m).abs() < 0.01);
            }
        }
    }
}
