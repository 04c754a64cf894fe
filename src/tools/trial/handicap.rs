//! Added latency and dropped frames. Only a trial can ask for them.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use super::Trial;
use super::protocol::MOST_LATENCY_MS;
use crate::base::Poses;
use crate::base::math::Pose;
use crate::base::profiler::{CostCategory, Profiler};
use crate::content::budgets::DESKTOP_PERIOD_MS;
use crate::input::Feed;
use crate::view::Judder;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Handicap {
    pub latency: Duration,
    /// After so many frames, one is held past its refresh.
    pub drop_every: Option<u32>,
}

/// In the play space, from where the head is to where it is drawn from.
#[derive(Resource, Default)]
pub struct Lag(pub Pose);

/// The latest poses, each with its frame's time.
#[derive(Default)]
pub(super) struct DelayLine(VecDeque<(Duration, Poses)>);

impl DelayLine {
    /// Takes in the poses at `now`, and gives them as they were `latency` before.
    fn pass(&mut self, now: Duration, poses: Poses, latency: Duration) -> Poses {
        self.0.push_back((now, poses));
        let kept = Duration::from_secs_f32(MOST_LATENCY_MS / 1000.0);
        while self.0.get(1).is_some_and(|&(time, _)| time + kept < now) {
            self.0.pop_front();
        }
        let then = now.saturating_sub(latency);
        let next = self.0.partition_point(|&(time, _)| time <= then);
        let ((from_time, from), Some(&(to_time, to))) =
            (self.0[next.saturating_sub(1)], self.0.get(next))
        else {
            return poses;
        };
        let share = then
            .saturating_sub(from_time)
            .div_duration_f32((to_time - from_time).max(Duration::from_nanos(1)));
        from.lerp(to, share)
    }
}

pub(super) fn delay(
    trial: Res<Trial>,
    mut line: Local<DelayLine>,
    mut feed: ResMut<Feed>,
    mut lag: ResMut<Lag>,
) {
    let (latency, tracked) = (trial.handicap().latency, feed.newest);
    if feed.is_paused() {
        (*line, *lag) = default();
        return;
    }
    feed.newest = line.pass(feed.now(), tracked, latency);
    lag.0 = feed.newest.head * tracked.head.inverse();
}

pub(super) fn drop_frames(
    trial: Res<Trial>,
    frames: Res<FrameCount>,
    judder: Res<Judder>,
    profiler: Res<Profiler>,
) {
    if trial
        .handicap()
        .drop_every
        .is_some_and(|every| frames.0.is_multiple_of(every))
    {
        let period =
            Duration::from_secs_f32(judder.period_ms.unwrap_or(DESKTOP_PERIOD_MS) / 1000.0);
        profiler.time(CostCategory::Trial, || std::thread::sleep(period));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_steady_turn_is_drawn_as_it_was_that_long_ago_at_any_rate(hz in 60..150u32, latency_ms in 0..500u64) {
            let (mut line, latency) = (DelayLine::default(), Duration::from_millis(latency_ms));
            for frame in 0..hz * 2 {
                let now = Duration::from_secs(frame.into()) / hz;
                let head = Pose::new(Vec3::ZERO, Quat::from_rotation_y(now.as_secs_f32()));
                let drawn = line.pass(now, Poses { head, ..default() }, latency);
                prop_assert!((drawn.head.heading() - now.saturating_sub(latency).as_secs_f32()).abs() < 2e-4);
            }
            prop_assert!(line.0.len() < hz as usize);
        }
    }
}
