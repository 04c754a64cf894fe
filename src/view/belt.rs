//! The belt, with its holster, its hook and its pouch, on the estimated body.

use bevy::prelude::*;

use super::Played;
use super::props::PropMaker;
use crate::frame::FramePhase;
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut maker: PropMaker| {
        _ = maker.spawn("belt", Belt)
    })
    .add_systems(Update, wear.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct Belt;

/// The prefab is for a right-handed player, and its origin is at the eyes.
fn wear(
    mut belt: Single<&mut Transform, With<Belt>>,
    settings: Single<&Settings>,
    played: Res<Played>,
) {
    **belt = Transform::from(played.torso.pose())
        * Transform::from_translation(settings.wearing().belt)
            .with_scale(settings.handedness.mirror());
}
