//! The one camera of a monitor or a video.

use bevy::prelude::*;

use super::{CameraSettings, Drawn, NEAR_M, SecondaryCamera};
use crate::frame::{FlatScreen, FramePhase};
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            (zoom, measure).chain().in_set(FramePhase::Perform),
            follow_head.in_set(FramePhase::Draw),
        ),
    );
}

/// It sees what [`Drawn`]'s head does, with the player's field of view.
#[derive(Component)]
#[require(CameraSettings, Projection::Perspective(PerspectiveProjection { near: NEAR_M, ..default() }))]
pub struct ScreenCamera;

fn zoom(mut projection: Single<&mut Projection, With<ScreenCamera>>, settings: Single<&Settings>) {
    if let Projection::Perspective(perspective) = &mut **projection {
        perspective.fov = settings.field_of_view.to_radians();
    }
}

/// A gunner's camera counts too.
fn measure(
    projection: Single<&Projection, (With<CameraSettings>, Without<SecondaryCamera>)>,
    mut screen: If<ResMut<FlatScreen>>,
) {
    if let Projection::Perspective(perspective) = *projection {
        screen.half_size_m =
            ops::tan(perspective.fov / 2.0) * Vec2::new(perspective.aspect_ratio, 1.0);
    }
}

fn follow_head(mut camera: Single<&mut Transform, With<ScreenCamera>>, drawn: Res<Drawn>) {
    **camera = drawn.head.into();
}
