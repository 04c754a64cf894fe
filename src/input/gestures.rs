//! Makes a controller's buttons of a bare hand. `docs/playing.md` lists the gestures.

use std::time::Duration;

use bevy::prelude::*;

use super::Controls;
use crate::base::math::turn_between;
use crate::base::{Curls, Side};

/// Each pair is where a finger begins to count as such, and where it stops, so that jitter does nothing.
const CURLED: [f32; 2] = [0.6, 0.4];
const STRAIGHT: [f32; 2] = [0.3, 0.55];
const PINCHED_M: [f32; 2] = [0.018, 0.035];
const ROLLED_RAD: [f32; 2] = [0.9, 0.5];
/// A hand that is closing passes through pointing with two fingers, but does not stay there this long.
const POINTING: Duration = Duration::from_millis(250);
/// Nor does its forefinger trail the others by this long.
const ARMING: Duration = Duration::from_millis(180);

/// What is measured of a bare hand.
#[derive(Clone, Copy, Debug)]
pub struct BareHand {
    pub curls: Curls,
    /// From the thumb's tip to the forefinger's.
    pub pinch_m: f32,
    /// About its own forward, to the left.
    pub roll_rad: f32,
}

/// Follows one hand.
#[derive(Clone, Copy, Default)]
pub struct GestureReader {
    is_squeezing: bool,
    is_pressing: bool,
    /// A fist pulls the trigger only with a forefinger that has been held straight since it closed.
    arms_at: Option<Duration>,
    is_armed: bool,
    stick: FingerStick,
}

/// Two fingers that point are the stick.
#[derive(Clone, Copy, Default, PartialEq)]
enum FingerStick {
    #[default]
    Centred,
    Pointing {
        since: Duration,
    },
    Aiming {
        roll_rad: f32,
    },
    /// The aim is being called off, perhaps so as to turn.
    Back {
        roll_rad: Option<f32>,
    },
    Turning {
        roll_rad: f32,
        way: f32,
    },
    /// It has been let go by closing the hand, and that fist is no grab.
    Closed,
}

impl GestureReader {
    /// Sets one hand's controls. A hand that is not seen keeps its grip, and calls off any aim.
    pub fn read(
        &mut self,
        hand: Option<BareHand>,
        now: Duration,
        side: Side,
        controls: &mut Controls,
    ) {
        match hand {
            Some(hand) => {
                self.stick = self.next_stick(hand, now);
                self.follow_fingers(hand, now);
            }
            None if matches!(self.stick, FingerStick::Aiming { .. }) => {
                self.stick = FingerStick::Back { roll_rad: None }
            }
            None => self.stick = FingerStick::Centred,
        }
        controls.triggers[side] = f32::from(self.is_pressing);
        controls.squeezes[side] = f32::from(self.is_squeezing);
        controls.curls[side] = hand.map(|it| it.curls);
        controls.sticks[side] = match self.stick {
            FingerStick::Aiming { .. } => Vec2::Y,
            FingerStick::Back { .. } => Vec2::NEG_Y,
            FingerStick::Turning { way, .. } => Vec2::X * way,
            FingerStick::Centred | FingerStick::Pointing { .. } | FingerStick::Closed => Vec2::ZERO,
        };
    }

    fn follow_fingers(&mut self, hand: BareHand, now: Duration) {
        let [_, forefinger, middle, ring, little] = hand.curls.0;
        let is_steering = !matches!(
            self.stick,
            FingerStick::Centred | FingerStick::Pointing { .. }
        );
        self.is_squeezing = match self.is_squeezing {
            true => ring.midpoint(little) > CURLED[1],
            false => middle.min(ring.midpoint(little)) > CURLED[0] && !is_steering,
        };
        let is_free = self.stick == FingerStick::Centred;
        let is_gripping = self.is_squeezing && (is_free || self.stick == FingerStick::Closed);
        self.arms_at =
            (is_gripping && forefinger < STRAIGHT[0]).then(|| self.arms_at.unwrap_or(now + ARMING));
        self.is_armed = is_gripping && (self.is_armed || self.arms_at.is_some_and(|it| now >= it));
        let slack = usize::from(self.is_pressing);
        self.is_pressing = match self.is_squeezing {
            true => self.is_armed && forefinger > CURLED[slack],
            false => is_free && hand.pinch_m < PINCHED_M[slack] && middle < CURLED[1],
        };
    }

    fn next_stick(&self, hand: BareHand, now: Duration) -> FingerStick {
        use FingerStick::*;
        let [_, forefinger, middle, ring, little] = hand.curls.0;
        let slack = usize::from(!matches!(self.stick, Centred | Closed));
        let (are_two_out, are_two_in) = (
            forefinger.max(middle) < STRAIGHT[slack],
            ring.midpoint(little) > CURLED[slack],
        );
        let is_pointing = are_two_out && are_two_in;
        let way_from = |roll_rad: f32, is_turning: bool| {
            let rolled_rad = turn_between(roll_rad, hand.roll_rad);
            -rolled_rad.signum() * f32::from(rolled_rad.abs() > ROLLED_RAD[usize::from(is_turning)])
        };
        match self.stick {
            Centred | Closed if is_pointing => Pointing { since: now },
            Pointing { since } if is_pointing && now >= since + POINTING => Aiming {
                roll_rad: hand.roll_rad,
            },
            Aiming { .. } if !are_two_in => Back { roll_rad: None },
            Aiming { .. } if !are_two_out => Closed,
            Aiming { roll_rad } if way_from(roll_rad, false) != 0.0 => Back {
                roll_rad: Some(roll_rad),
            },
            // The rules need to see the stick centred between one gesture and the next.
            Back {
                roll_rad: Some(roll_rad),
            } => Turning { roll_rad, way: 0.0 },
            Turning { roll_rad, way } if is_pointing => Turning {
                roll_rad,
                way: way_from(roll_rad, way != 0.0),
            },
            Turning { .. } | Closed if are_two_in => Closed,
            Pointing { .. } | Aiming { .. } if is_pointing => self.stick,
            _ => Centred,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const OPEN: [f32; 5] = [0.0; 5];
    const FIST: [f32; 5] = [1.0; 5];
    const ONE_OUT: [f32; 5] = [1.0, 0.0, 1.0, 1.0, 1.0];
    const TWO_OUT: [f32; 5] = [1.0, 0.0, 0.0, 1.0, 1.0];

    /// The trigger, the squeeze and the stick after each of these shapes and rolls, each of which is held for a third of a second.
    fn act(shapes: &[([f32; 5], f32)]) -> Vec<(bool, bool, [f32; 2])> {
        let (mut reader, mut controls, mut seen) =
            (GestureReader::default(), Controls::default(), Vec::new());
        for (frame, &(curls, roll_rad)) in shapes.iter().flat_map(|it| [it; 30]).enumerate() {
            let hand = BareHand {
                curls: Curls(curls),
                pinch_m: 0.05,
                roll_rad,
            };
            reader.read(
                Some(hand),
                Duration::from_millis(11 * frame as u64),
                Side::Right,
                &mut controls,
            );
            seen.push((
                controls.triggers[Side::Right] > 0.0,
                controls.squeezes[Side::Right] > 0.0,
                controls.sticks[Side::Right].to_array(),
            ));
        }
        seen.dedup();
        seen
    }

    #[test]
    fn a_fist_grabs_without_firing_and_keeps_its_hold_through_a_shot_and_a_teleport() {
        let shapes = [OPEN, FIST, ONE_OUT, FIST, TWO_OUT, FIST, OPEN].map(|it| (it, 0.0));
        let (idle, held) = ((false, false, [0.0; 2]), (false, true, [0.0; 2]));
        assert_eq!(
            act(&shapes),
            [
                idle,
                held,
                (true, true, [0.0; 2]),
                held,
                (false, true, [0.0, 1.0]),
                held,
                idle
            ]
        );
    }

    #[test]
    fn rolling_the_wrist_calls_off_the_aim_and_turns_and_no_teleport_follows() {
        let seen = act(&[(TWO_OUT, 0.0), (TWO_OUT, -1.2), (TWO_OUT, 0.0), (FIST, 0.0)]);
        let sticks = Vec::from_iter(seen.iter().map(|it| it.2));
        assert_eq!(
            sticks,
            [
                [0.0, 0.0],
                [0.0, 1.0],
                [0.0, -1.0],
                [0.0, 0.0],
                [1.0, 0.0],
                [0.0, 0.0]
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_hand_that_closes_finger_by_finger_only_grabs(delays_ms in prop::array::uniform5(0..150u64), closing_ms in 60..250u64) {
            let (mut reader, mut controls) = (GestureReader::default(), Controls::default());
            for now_ms in (0..600u64).step_by(11) {
                let curls = Curls(delays_ms.map(|it| (now_ms.saturating_sub(it) as f32 / closing_ms as f32).min(1.0)));
                reader.read(Some(BareHand { curls, pinch_m: 0.05, roll_rad: 0.0 }), Duration::from_millis(now_ms), Side::Left, &mut controls);
                prop_assert_eq!((controls.triggers[Side::Left], controls.sticks[Side::Left]), (0.0, Vec2::ZERO));
            }
            prop_assert_eq!(controls.squeezes[Side::Left], 1.0);
        }
    }
}
