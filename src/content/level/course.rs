//! A closed path through a level, along which a trial's guide leads the participant.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::LevelReader;
use crate::base::math::{Place, level, yaw_of};
use crate::content::problem::first_broken;
use crate::content::{ContentError, Origin};

/// The fitting's level, and that of a protocol which names none.
pub const TRIAL_LEVEL: &str = "course";
const MOST_POINTS: usize = 256;
const SHORTEST_LEG_M: f32 = 0.5;
const LONGEST_M: f32 = 5000.0;

#[derive(Clone)]
pub struct TrialCourse {
    /// On the floor. The last leads back to the first.
    points: Vec<Vec3>,
    pub origin: Origin,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct CourseEntry(Vec<Vec3>);

impl TrialCourse {
    fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> + Clone + '_ {
        let points = self.points.iter().copied();
        points.clone().zip(points.cycle().skip(1))
    }

    pub fn length_m(&self) -> f32 {
        self.legs().map(|(from, to)| from.distance(to)).sum()
    }

    /// The place that is this far round it, facing the way on.
    pub fn at(&self, distance_m: f32) -> Place {
        let mut left_m = distance_m.rem_euclid(self.length_m());
        let mut legs = self.legs().cycle();
        let is_on = |&(from, to): &(Vec3, Vec3)| {
            let length_m = from.distance(to);
            left_m < length_m || {
                left_m -= length_m;
                false
            }
        };
        let (from, to) = legs.find(is_on).expect("it has legs, and they go round");
        Place::new(from.move_towards(to, left_m), yaw_of(to - from))
    }
}

impl LevelReader<'_> {
    pub fn course(&self, entry: Spanned<CourseEntry>) -> Result<TrialCourse, ContentError> {
        let course = TrialCourse {
            origin: self.source.at(entry.span()),
            points: entry.into_inner().0,
        };
        let is_long = |(from, to): (Vec3, Vec3)| level(to - from).length() >= SHORTEST_LEG_M;
        let rules = [
            (
                (2..=MOST_POINTS).contains(&course.points.len()),
                format!("a course has from 2 to {MOST_POINTS} points"),
            ),
            (
                course.legs().all(is_long),
                format!(
                    "each point of a course must be at least {SHORTEST_LEG_M} m from the next; the last leads back to the first, so do not repeat that"
                ),
            ),
            (
                course.length_m() <= LONGEST_M,
                format!("a course is at most {LONGEST_M} m long"),
            ),
        ];
        first_broken(&course.origin, rules).map(|()| course)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_guide_goes_round_and_round_with_no_jump(distance_m in -100.0..500f32) {
            let points = vec![Vec3::ZERO, Vec3::new(0.0, 0.0, -4.0), Vec3::new(3.0, 0.0, -4.0)];
            let course = TrialCourse { points, origin: Origin::file("") };
            let [here, next, lap_on] = [0.0, 0.1, 12.0].map(|it| course.at(distance_m + it).position);
            prop_assert!((0.03..0.101).contains(&here.distance(next)));
            prop_assert!(here.distance(lap_on) < 1e-3);
        }
    }
}
