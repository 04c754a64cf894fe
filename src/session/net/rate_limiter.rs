//! Limits tries to join, so that the code cannot be guessed and the host cannot be kept busy.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::{Duration, Instant};

const MEMORY: Duration = Duration::from_secs(60);
/// Within that time: from one address without the code, and from everyone.
const MOST_FAILURES: usize = 5;
const MOST_TRIES: usize = 30;

/// Each try's time, and its address until it has shown the code.
#[derive(Default)]
pub struct RateLimiter(VecDeque<(Instant, Option<IpAddr>)>);

impl RateLimiter {
    /// Whether to hear a try. It counts as a failure until it is [`vouched for`](Self::vouch_for).
    pub fn admits(&mut self, address: IpAddr, now: Instant) -> bool {
        self.0.retain(|(at, _)| now.duration_since(*at) < MEMORY);
        let failures = self
            .0
            .iter()
            .filter(|(_, unproven)| *unproven == Some(address))
            .count();
        let admits = failures < MOST_FAILURES && self.0.len() < MOST_TRIES;
        self.0.extend(admits.then_some((now, Some(address))));
        admits
    }

    pub fn vouch_for(&mut self, address: IpAddr) {
        if let Some((_, unproven)) = self
            .0
            .iter_mut()
            .rfind(|(_, unproven)| *unproven == Some(address))
        {
            *unproven = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(last: u8) -> IpAddr {
        [192, 0, 2, last].into()
    }

    #[test]
    fn a_guesser_waits_a_minute_and_keeps_nobody_else_out() {
        let (mut rate_limiter, now) = (RateLimiter::default(), Instant::now());
        assert_eq!(
            (0..100)
                .filter(|_| rate_limiter.admits(address(1), now))
                .count(),
            MOST_FAILURES
        );
        assert!(rate_limiter.admits(address(2), now));
        assert!(rate_limiter.admits(address(1), now + MEMORY));
    }

    #[test]
    fn neither_many_addresses_nor_the_right_code_give_endless_tries() {
        let (mut rate_limiter, now) = (RateLimiter::default(), Instant::now());
        assert_eq!(
            (0..100)
                .filter(|&it| rate_limiter.admits(address(it), now))
                .count(),
            MOST_TRIES
        );

        let mut rate_limiter = RateLimiter::default();
        let mut join = || {
            rate_limiter
                .admits(address(1), now)
                .then(|| rate_limiter.vouch_for(address(1)))
        };
        assert_eq!((0..100).filter_map(|_| join()).count(), MOST_TRIES);
    }
}
