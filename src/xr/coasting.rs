//! A hand's velocity while the cameras cannot see it, as behind the head at the top of a throw.

use std::time::Duration;

use bevy::prelude::*;

use super::locate::Located;
use crate::base::Hand;

/// After this long, an inferred velocity is mostly drift, and must not throw or strike anything.
const LONGEST: Duration = Duration::from_millis(300);

/// When a hand was last tracked, and how it then moved.
#[derive(Clone, Copy, Default)]
pub struct Coasting(Option<(Duration, Hand)>);

impl Coasting {
    /// The hand at `time`, with the velocities that can be believed.
    pub fn follow(&mut self, located: Located, time: Duration) -> Hand {
        let hand = located.motion;
        if located.is_tracked {
            self.0 = self
                .0
                .filter(|&(seen_at, _)| seen_at > time)
                .or(Some((time, hand)));
            return hand;
        }
        match self
            .0
            .filter(|&(seen_at, _)| time.abs_diff(seen_at) <= LONGEST)
        {
            // The runtime's own guess has the controller's inertial sensors behind it.
            Some(_) if hand.velocity_m_s != Vec3::ZERO => hand,
            Some((_, seen)) => Hand {
                pose: hand.pose,
                ..seen
            },
            None => hand.pose.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unseen_hand_has_the_runtimes_velocity_or_else_its_last_but_only_for_a_moment() {
        let mut coasting = Coasting::default();
        let samples = [
            (0, true, 3.0),
            (50, false, 4.0),
            (100, false, 0.0),
            (400, false, 4.0),
            (410, true, 1.0),
        ];
        let speeds = samples.map(|(ms, is_tracked, speed_m_s)| {
            let motion = Hand {
                velocity_m_s: Vec3::X * speed_m_s,
                ..default()
            };
            coasting
                .follow(Located { motion, is_tracked }, Duration::from_millis(ms))
                .velocity_m_s
                .x
        });
        assert_eq!(speeds, [3.0, 4.0, 3.0, 0.0, 1.0]);
    }
}
