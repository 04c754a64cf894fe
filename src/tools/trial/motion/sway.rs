//! Head sway in a quiet stand, on the level.

use bevy::prelude::*;

use crate::base::math::TICK_S;

/// The path is taken between means of this many ticks, a tenth of a second, or the tracker's jitter would be most of it.
const SMOOTHING_TICKS: usize = 9;

/// In the order of [`SWAY`](crate::telemetry::study::measures::SWAY), from the head's position on each tick.
pub fn figures(heads: &[Vec3]) -> Option<[f64; 2]> {
    let mean = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    let first = heads.first()?.xz();
    let points_mm = Vec::from_iter(heads.iter().map(|it| (it.xz() - first) * 1000.0));
    let middle = mean(&points_mm);
    let spread: f32 = points_mm.iter().map(|it| it.distance_squared(middle)).sum();
    let smooth = Vec::from_iter(points_mm.chunks_exact(SMOOTHING_TICKS).map(mean));
    let path_mm: f32 = smooth.windows(2).map(|it| it[0].distance(it[1])).sum();
    let seconds = (smooth.len().saturating_sub(1) * SMOOTHING_TICKS) as f32 * TICK_S;
    (seconds > 0.0)
        .then(|| [(spread / heads.len() as f32).sqrt(), path_mm / seconds].map(f64::from))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    #[test]
    fn a_head_that_circles_at_8_mm_every_4_s_sways_by_that_radius_and_at_that_speed() {
        let head = |tick: u16| {
            let turn = Quat::from_rotation_y(f32::from(tick) * TICK_S * TAU / 4.0);
            Vec3::new(0.7, 1.6, -1.1) + turn * Vec3::X * 0.008
        };
        let [rms_mm, speed_mm_s] = figures(&Vec::from_iter((0..1800).map(head))).unwrap();
        assert!((rms_mm - 8.0).abs() < 0.01 && (speed_mm_s - f64::from(TAU * 2.0)).abs() < 0.05);
    }
}
