//! A grip that reads as fully squeezed at a light touch, and reports force apart, as the Index's does.

use super::reading::Reading;
use crate::content::tuning::HandTuning;
use crate::state::settings::Grip;

#[derive(Clone, Copy, Default)]
pub struct ForceGrip {
    is_closed: bool,
}

impl ForceGrip {
    /// The squeeze that the rules are given. A grab starts on force, and holds for as long as the fingers touch.
    pub fn squeeze(
        &mut self,
        reading: Reading,
        grab_force: f32,
        grip: Grip,
        tuning: &HandTuning,
    ) -> f32 {
        let is_held = match grip {
            Grip::Hold => reading.squeeze >= tuning.release,
            // The next squeeze must count without the hand being opened first.
            Grip::Toggle => reading.squeeze_force >= grab_force / 2.0,
        };
        self.is_closed = reading.squeeze_force >= grab_force || self.is_closed && is_held;
        match self.is_closed {
            true => reading.squeeze.max(tuning.press.midpoint(1.0)),
            // Resting fingers still curl a little.
            false => reading.squeeze * tuning.release / 2.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn with_a_toggled_grip_each_squeeze_counts_though_the_fingers_never_leave() {
        let (tuning, mut grip) = (
            Content::load(Files::default()).unwrap().tuning.hands,
            ForceGrip::default(),
        );
        let pressed = [0.0, 0.3, 0.1, 0.0, 0.3].map(|squeeze_force| {
            let reading = Reading {
                squeeze: 1.0,
                squeeze_force,
                ..Default::default()
            };
            grip.squeeze(reading, 0.15, Grip::Toggle, &tuning) >= tuning.release
        });
        assert_eq!(pressed, [false, true, true, false, true]);
    }
}
