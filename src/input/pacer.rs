//! The fixed timestep. It works out which ticks are due on each displayed frame.

use std::time::Duration;

use crate::base::math::TICK_HZ;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_HZ as u64);
/// A fifth of a second. Past this the game slows rather than skips, so that no hitch can swallow
/// a wind-up whole.
const MOST_TICKS_A_FRAME: u32 = 18;

/// Times are on any one steady clock: the runtime's in a headset, and the app's in desktop mode.
#[derive(Default)]
pub struct Pacer {
    last_tick: Option<Duration>,
    since_last_tick: Duration,
}

impl Pacer {
    /// The time of each tick that is due by `now`.
    pub fn advance(&mut self, now: Duration) -> impl Iterator<Item = Duration> + use<> {
        let last = self.last_tick.unwrap_or(now.saturating_sub(TICK));
        let last = last.max(now.saturating_sub(TICK * MOST_TICKS_A_FRAME));
        let due = (now.saturating_sub(last).as_nanos() / TICK.as_nanos()) as u32;
        self.last_tick = Some(last + TICK * due);
        self.since_last_tick = now.saturating_sub(last + TICK * due);
        (1..=due).map(move |tick| last + TICK * tick)
    }

    /// Stops the ticks. They start again from the next [`advance`](Self::advance), with none owed.
    pub fn pause(&mut self) {
        self.last_tick = None;
    }

    /// How far the frame is from the latest tick to the next, from 0 to 1.
    pub fn overstep(&self) -> f32 {
        self.since_last_tick.div_duration_f32(TICK)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_long_stall_owes_only_a_bounded_number_of_ticks() {
        let mut pacer = Pacer::default();
        assert_eq!(pacer.advance(Duration::from_secs(1)).count(), 1);
        assert_eq!(pacer.advance(Duration::from_secs(60)).count(), 18);
        assert_eq!(pacer.advance(Duration::from_secs(60)).count(), 0);
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn any_display_rate_gives_ninety_even_ticks_a_second(hz in 6..240u32) {
            let mut pacer = Pacer::default();
            let frames = (hz..=hz * 3).map(|frame| Duration::from_secs(frame.into()) / hz);
            let ticks: Vec<Duration> = frames.flat_map(|now| pacer.advance(now)).collect();
            prop_assert_eq!(ticks.len(), 181);
            prop_assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] == TICK));
        }
    }
}
