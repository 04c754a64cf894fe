//! Notices a steady half rate. For motion smoothing, a runtime may take a frame on every other refresh,
//! and make up those between. That is its own choice of pace, and not a miss on every frame.

/// So many of the latest frames are looked at.
const WINDOW: u32 = 48;
/// It begins when this many of them lasted two refreshes.
const STEADY: u32 = 44;
/// It ends after this many in a row that lasted one.
const FULL_RATE_FRAMES: u32 = 3;

#[derive(Default)]
pub struct HalfRate {
    pub is_on: bool,
    /// A bit for each of the latest frames that lasted two refreshes.
    doubled: u64,
    singles: u32,
}

impl HalfRate {
    /// Takes in the display's refreshes that went unserved before a frame. It gives how many frames
    /// were missed at the rate that the runtime is keeping.
    pub fn note(&mut self, unserved: u32) -> u32 {
        self.doubled = (self.doubled << 1 | u64::from(unserved == 1)) & ((1 << WINDOW) - 1);
        self.singles = if unserved == 0 {
            self.singles.saturating_add(1)
        } else {
            0
        };
        if self.is_on && self.singles >= FULL_RATE_FRAMES {
            (self.is_on, self.doubled) = (false, 0);
        }
        self.is_on |= self.doubled.count_ones() >= STEADY;
        if self.is_on { unserved / 2 } else { unserved }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_half_rate_misses_nothing_until_a_frame_is_later_still_and_ends_with_the_full_rate()
    {
        let mut rate = HalfRate::default();
        let missed: u32 = (0..1000).map(|_| rate.note(1)).sum();
        assert!(rate.is_on && missed < WINDOW);
        assert_eq!([3, 1, 5].map(|unserved| rate.note(unserved)), [1, 0, 2]);
        assert_eq!(
            [0, 0, 0, 1].map(|unserved| rate.note(unserved)),
            [0, 0, 0, 1]
        );
        assert!(!rate.is_on);
    }

    #[test]
    fn judder_is_not_taken_for_half_rate() {
        let mut rate = HalfRate::default();
        for frame in 0..1000 {
            let unserved = [1, 1, 1, 0][frame % 4];
            assert_eq!(rate.note(unserved), unserved);
        }
    }
}
