//! The gaze that subtitles and captions drift after, as nothing else may.

use std::f32::consts::FRAC_PI_4;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::placing::{Attended, give_way, on_screen, stand};
use crate::base::math::{Pose, turn_between, yaw_of};
use crate::content::language::Phrase;
use crate::frame::{FlatScreen, FramePhase, Live};

use crate::state::parts::Glance;
use crate::state::settings::Settings;
use crate::view::Drawn;

const DRIFT_PER_S: f32 = 3.0;
/// On a flat screen, a line is as large as it would be in a view this high at a metre.
const SCREEN_HEIGHT_M: f32 = 1.15;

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

/// Stands the lines that drift after the gaze.
#[derive(SystemParam)]
pub(super) struct LinePlacer<'w, 's> {
    drawn: Res<'w, Drawn>,
    settings: Single<'w, 's, &'static Settings>,
    glance: Single<'w, 's, &'static Glance>,
    screen: Option<Res<'w, FlatScreen>>,
    live: Live<'w>,
}

impl LinePlacer<'_, '_> {
    /// A line that is `size_m` at a metre, as near to the `wanted` way as hides nothing that is being
    /// looked at. Other lines take up `before_rad`, at the least text size, between it and the gaze.
    /// On a flat screen, the lines stack up from its bottom edge.
    pub fn stand(&self, wanted: Pose, distance_m: f32, size_m: Vec2, before_rad: f32) -> Transform {
        let (side, text_size) = (self.settings.wrist_hand(), self.settings.text_size);
        if let Some(screen) = &self.screen {
            let scale = text_size / SCREEN_HEIGHT_M;
            let (share, up) = (Vec2::new(0.9, size_m.y * scale), 2.0 * before_rad * scale);
            return on_screen(
                self.drawn.head,
                **screen,
                size_m,
                share,
                Vec2::Y * (up / (1.0 - share.y) - 1.0),
            );
        }
        let wrist = self.drawn.gloves[side]
            .filter(|_| **self.glance != Glance::Away)
            .map(|hand| Attended::wrist(hand, side, &self.settings));
        let extent_rad = [size_m.y / 2.0, before_rad].map(|it| it * text_size);
        let facing = give_way(wanted, extent_rad, self.drawn.head, wrist);
        stand(
            facing,
            distance_m,
            size_m,
            text_size * distance_m,
            self.live.judge().physics,
        )
    }
}

fn drift(drawn: Res<Drawn>, time: Res<Time<Real>>, mut drift: ResMut<Drift>) {
    let level_gaze = Pose::facing(Vec3::ZERO, drawn.head.forward()).rotation;
    let gaze = drawn.rig.pose().rotation.inverse() * level_gaze;
    drift.0.smooth_nudge(&gaze, DRIFT_PER_S, time.delta_secs());
}

pub(super) fn arrow(head: Pose, source: Vec3) -> char {
    let eighths = turn_between(head.heading(), yaw_of(source - head.position)) / FRAC_PI_4;
    ARROWS[eighths.round().rem_euclid(8.0) as usize]
}

/// With an arrow on each side, to where it comes from.
pub(super) fn between_arrows(words: Phrase, head: Pose, at: Vec3) -> Phrase {
    let arrow = Phrase::verbatim(arrow(head, at));
    Phrase::Joined(vec![arrow.clone(), words, arrow], "  ")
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
