//! The lamps throw an automaton's shadow along the floor, where it may be seen before the automaton is.

use bevy::prelude::*;

use crate::base::math::level;
use crate::content::model::Lamp;
use crate::frame::Live;
use crate::rules::exposure::lamps_on;
use crate::view::Drawn;
use crate::view::render::CastShadow;

const TALL_M: f32 = 1.6;
const LONGEST_M: f32 = 4.0;
const SEEN_WITHIN_M: f32 = 22.0;
/// A lamp that gives this much throws half of its shadow.
const FAINT: f32 = 0.12;
const SWING_RATE: f32 = 5.0;
/// It stops this far short of a wall, so as not to show on the other side.
const SHORT_M: f32 = 0.5;

pub(super) fn cast(
    mut enemies: Query<(&mut CastShadow, &Transform, &InheritedVisibility)>,
    (live, drawn, time): (Live, Res<Drawn>, Res<Time<Real>>),
) {
    for (mut shadow, transform, visibility) in &mut enemies {
        let (feet, physics) = (transform.translation, live.judge().physics);
        if !visibility.get() || feet.distance(drawn.head.position) > SEEN_WITHIN_M {
            continue;
        }
        let thrown = thrown(feet, lamps_on(feet + Vec3::Y, &live.stage().level, physics));
        let shins = feet + Vec3::Y * 0.45;
        let wall = physics.ray(shins, shins + thrown);
        let thrown = wall.map_or(thrown, |it| it.point.move_towards(shins, SHORT_M) - shins);
        shadow
            .0
            .smooth_nudge(&thrown, SWING_RATE, time.delta_secs());
    }
}

/// From the feet to the shadow of the head. The brighter lamps count for more.
fn thrown<'a>(feet: Vec3, lamps: impl Iterator<Item = &'a Lamp>) -> Vec3 {
    let weighted = lamps.map(|lamp| {
        let length = TALL_M / (lamp.at.y - feet.y - TALL_M).max(0.3);
        let brightness = lamp.light_at(feet + Vec3::Y).max_element();
        (level(feet - lamp.at) * length)
            .clamp_length_max(LONGEST_M)
            .extend(1.0)
            * brightness
    });
    let sum: Vec4 = weighted.sum();
    sum.xyz() / (sum.w + FAINT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::look::Colour;

    #[test]
    fn a_shadow_points_away_from_the_lamp_and_is_longer_from_a_low_one() {
        let lamp = |height_m| Lamp {
            at: Vec3::new(-2.0, height_m, 0.0),
            colour: Colour(Vec3::ONE),
            power: 5.0,
            reach_m: 10.0,
            halo_m: 1.0,
        };
        let [high, low] = [4.8, 2.4].map(|it| thrown(Vec3::ZERO, [lamp(it)].iter()));
        assert!(
            high.abs_diff_eq(Vec3::X, 0.15) && low.abs_diff_eq(Vec3::X * 4.0, 0.3),
            "{high} {low}"
        );
        assert_eq!(thrown(Vec3::ZERO, [].iter()), Vec3::ZERO);
    }
}
