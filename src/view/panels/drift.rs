//! The gaze that subtitles and captions drift after, as nothing else may.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;

use crate::app::{FramePhase, Mode};
use crate::math::{Pose, turn_between, yaw_of};
use crate::view::Drawn;

const DRIFT_PER_S: f32 = 3.0;
/// As on a compass held flat, going round to the left: down is behind.
const ARROWS: [char; 8] = ['↑', '↖', '←', '↙', '↓', '↘', '→', '↗'];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Drift>()
        .add_systems(Update, drift.in_set(Drifting).in_set(FramePhase::Draw));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Drifting;

/// In the play space, so that a snap turn does not set it swinging.
#[derive(Resource, Default)]
pub(super) struct Drift(Quat);

impl Drift {
    /// The head, looking this far under the drifted gaze.
    pub fn under(&self, under_rad: f32, drawn: &Drawn) -> Pose {
        let gaze = drawn.rig.pose().rotation * self.0 * Vec3::NEG_Z;
        Pose::facing(drawn.head.position, gaze)
            * Pose::new(Vec3::ZERO, Quat::from_rotation_x(-under_rad))
    }
}

fn drift(drawn: Res<Drawn>, time: Res<Time<Real>>, mut drift: ResMut<Drift>) {
    let level_gaze = Pose::facing(Vec3::ZERO, drawn.head.forward()).rotation;
    let gaze = drawn.rig.pose().rotation.inverse() * level_gaze;
    drift.0.smooth_nudge(&gaze, DRIFT_PER_S, time.delta_secs());
}

/// The share of its distance at which a line stands. A desk has no depth, so there it comes nearer
/// than the pistol, which would hide it.
pub(super) fn nearness(mode: Mode, distance_m: f32) -> f32 {
    match mode {
        Mode::Headset | Mode::Offscreen => 1.0,
        Mode::Desktop | Mode::Gunner | Mode::Editor => 0.2 / distance_m,
    }
}

pub(super) fn arrow(head: Pose, source: Vec3) -> char {
    let eighths = turn_between(head.heading(), yaw_of(source - head.position)) / FRAC_PI_4;
    ARROWS[eighths.round().rem_euclid(8.0) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_points_to_its_source_whichever_way_the_head_faces() {
        let facing_east = Pose::facing(Vec3::ZERO, Vec3::X);
        let sources = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::new(-1.0, 0.0, 1.0)];
        assert_eq!(
            sources.map(|at| arrow(facing_east, at)),
            ['↑', '←', '↓', '↘']
        );
    }
}
