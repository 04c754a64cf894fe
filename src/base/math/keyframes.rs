//! A value that changes with time, by way of keys.

use bevy::prelude::*;
use serde::Deserialize;

/// How a value gets to a key from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Curve {
    /// It flows through each key, but comes to rest at the ends and wherever it turns back.
    #[default]
    Bezier,
    Linear,
    Step,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keyframe<T> {
    pub s: f32,
    pub to: T,
    #[serde(default)]
    pub curve: Curve,
}

/// At least one key, each later than the last.
#[derive(Clone, Debug, Deref, Deserialize)]
#[serde(try_from = "Vec<Keyframe<T>>")]
pub struct Keyframes<T>(Vec<Keyframe<T>>);

impl<T> TryFrom<Vec<Keyframe<T>>> for Keyframes<T> {
    type Error = &'static str;

    fn try_from(keys: Vec<Keyframe<T>>) -> Result<Self, &'static str> {
        let is_in_order = keys.is_sorted_by(|a, b| a.s < b.s);
        if keys.first().is_some_and(|first| first.s >= 0.0) && is_in_order {
            Ok(Self(keys))
        } else {
            Err("give at least one key, with each `s` later than the last and none below 0")
        }
    }
}

impl<T: Copy> Keyframes<T> {
    pub fn end_s(&self) -> f32 {
        self.last().map_or(0.0, |key| key.s)
    }

    fn part_at(&self, time_s: f32, part: impl Fn(T) -> f32) -> f32 {
        let next = self.partition_point(|key| key.s <= time_s);
        if next == 0 || next == self.len() {
            return part(self[next.saturating_sub(1)].to);
        }
        let slope = |to: usize| {
            let (from, to) = (self.get(to.checked_sub(1)?)?, self.get(to)?);
            Some((part(to.to) - part(from.to)) / (to.s - from.s))
        };
        // The harmonic mean of the slopes either side, which cannot overshoot (Fritsch and Butland).
        let tangent = |key: usize| match (slope(key), slope(key + 1)) {
            (Some(a), Some(b)) if a * b > 0.0 => 2.0 * a * b / (a + b),
            _ => 0.0,
        };
        let (from, to) = (self[next - 1], self[next]);
        let (a, b, span_s) = (part(from.to), part(to.to), to.s - from.s);
        let share = (time_s - from.s) / span_s;
        match to.curve {
            Curve::Step => a,
            Curve::Linear => a.lerp(b, share),
            Curve::Bezier => {
                let [out, back] = [next - 1, next].map(|key| tangent(key) * span_s / 3.0);
                CubicSegment::new_bezier([a, a + out, b - back, b]).position(share)
            }
        }
    }
}

impl Keyframes<f32> {
    pub fn at(&self, time_s: f32) -> f32 {
        self.part_at(time_s, |value| value)
    }
}

impl Keyframes<Vec3> {
    pub fn at(&self, time_s: f32) -> Vec3 {
        [0, 1, 2]
            .map(|axis| self.part_at(time_s, |value| value[axis]))
            .into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn keys(points: &[(f32, f32)], curve: Curve) -> Keyframes<f32> {
        let keys = points.iter().map(|&(s, to)| Keyframe { s, to, curve });
        keys.collect::<Vec<_>>().try_into().unwrap()
    }

    #[test]
    fn a_bezier_eases_a_line_does_not_a_step_waits_and_all_hold_their_ends() {
        let at =
            |curve| [0.0, 1.5, 2.0, 9.0].map(|s| keys(&[(1.0, 0.0), (3.0, 32.0)], curve).at(s));
        assert_eq!(at(Curve::Bezier), [0.0, 5.0, 16.0, 32.0]);
        assert_eq!(at(Curve::Linear), [0.0, 8.0, 16.0, 32.0]);
        assert_eq!(at(Curve::Step), [0.0, 0.0, 0.0, 32.0]);
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_bezier_meets_every_key_and_never_overshoots(
            steps in prop::collection::vec((0.1..5.0f32, -50.0..50.0f32), 2..10),
            share in 0.0..1.0f32,
        ) {
            let times = steps.iter().scan(0.0, |s, &(gap_s, to)| { *s += gap_s; Some((*s, to)) });
            let points: Vec<(f32, f32)> = times.collect();
            let keys = keys(&points, Curve::Bezier);
            for pair in points.windows(2) {
                let [(from_s, a), (to_s, b)] = [pair[0], pair[1]];
                prop_assert_eq!(keys.at(from_s), a);
                let between = keys.at(from_s.lerp(to_s, share));
                prop_assert!((a.min(b) - 1e-3..=a.max(b) + 1e-3).contains(&between));
            }
        }
    }
}
