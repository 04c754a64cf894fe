//! Holds each press and flick until a tick has seen it.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::Controls;
use crate::base::Sided;

/// Far more changes than a hand can make while the ticks catch up.
const MOST_WAITING: usize = 64;

/// Controls are sampled once a frame or once an event, and read once a tick. Each distinct state
/// waits its turn here, so a press that begins and ends between two ticks still reaches the rules.
pub struct Latch {
    /// How far a stick, and a trigger or a squeeze, must go to count.
    stick_engage: f32,
    press: f32,
    waiting: VecDeque<Controls>,
    last_taken: Controls,
}

impl Latch {
    pub fn new(stick_engage: f32, press: f32) -> Self {
        Self {
            stick_engage,
            press,
            waiting: default(),
            last_taken: default(),
        }
    }

    /// Notes the controls' state, and says whether the rules would take it for a change.
    pub fn sample(&mut self, controls: Controls) -> bool {
        let outline = self.outline(&controls);
        let same = |other: &Controls| self.outline(other) == outline;
        let is_change = !same(self.waiting.back().unwrap_or(&self.last_taken));
        match self.waiting.len() {
            0 if same(&self.last_taken) => self.last_taken = controls,
            length if length == MOST_WAITING || self.waiting.back().is_some_and(same) => {
                self.waiting[length - 1] = controls;
            }
            _ => self.waiting.push_back(controls),
        }
        is_change
    }

    pub fn last_taken(&self) -> Controls {
        self.last_taken
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The controls for the next tick.
    pub fn take(&mut self) -> Controls {
        self.last_taken = self.waiting.pop_front().unwrap_or(self.last_taken);
        self.last_taken
    }

    /// Drops whatever is waiting.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// What the rules would act on, without the analogue detail.
    fn outline(&self, controls: &Controls) -> ([Sided<bool>; 2], bool, Sided<IVec2>) {
        let pushed = |stick: Vec2| {
            let major = stick.abs().cmpeq(Vec2::splat(stick.abs().max_element()));
            let engaged = major & BVec2::splat(stick.length() >= self.stick_engage);
            IVec2::select(engaged, stick.signum().as_ivec2(), IVec2::ZERO)
        };
        let presses = [controls.triggers, controls.squeezes]
            .map(|both| both.map(|value| value >= self.press));
        (presses, controls.menu, controls.sticks.map(pushed))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::Side;

    fn presses(states: impl IntoIterator<Item = bool>) -> usize {
        let states: Vec<bool> = [false].into_iter().chain(states).collect();
        states.windows(2).filter(|pair| !pair[0] && pair[1]).count()
    }

    #[test]
    fn a_flick_between_ticks_is_seen_and_then_ends() {
        let mut latch = Latch::new(0.7, 0.6);
        for x in [0.3, 1.0, 0.2, 0.0] {
            let sticks = Sided::from_fn(|_| Vec2::X * x);
            latch.sample(Controls {
                sticks,
                ..default()
            });
        }
        assert_eq!(latch.take().sticks[Side::Right], Vec2::X);
        assert_eq!(latch.take().sticks[Side::Right], Vec2::ZERO);
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn every_press_reaches_a_tick_once(
            frames in prop::collection::vec((any::<bool>(), 0..3usize), 0..60),
        ) {
            let mut latch = Latch::new(0.7, 0.6);
            let mut seen = Vec::new();
            for &(menu, ticks) in &frames {
                latch.sample(Controls { menu, ..default() });
                seen.extend((0..ticks).map(|_| latch.take().menu));
            }
            seen.extend((0..MOST_WAITING).map(|_| latch.take().menu));
            prop_assert_eq!(presses(seen), presses(frames.iter().map(|frame| frame.0)));
        }
    }
}
