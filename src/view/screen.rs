//! The cameras that follow the head where there is no headset: a monitor's or a video's, and a simulated pair of eyes.

use bevy::camera::RenderTarget;
use bevy::prelude::*;

use super::{CameraSettings, Drawn, NEAR_M, SecondaryCamera};
use crate::base::Side;
use crate::base::math::Pose;
use crate::frame::{FlatScreen, FramePhase};
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            (zoom, measure).chain().in_set(FramePhase::Perform),
            (follow_head, place_eyes).in_set(FramePhase::Draw),
        ),
    );
}

/// It sees what [`Drawn`]'s head does, with the player's field of view.
#[derive(Component)]
#[require(CameraSettings, Projection::Perspective(PerspectiveProjection { near: NEAR_M, ..default() }))]
pub struct ScreenCamera;

/// On the camera that draws this eye.
#[derive(Component)]
pub struct SimulatedEye(pub Side);

impl SimulatedEye {
    /// From top to bottom.
    pub const FOV_DEG: f32 = 100.0;
    const APART_M: f32 = 0.064;

    pub fn camera(side: Side, target: RenderTarget) -> impl Bundle {
        let perspective = PerspectiveProjection {
            fov: Self::FOV_DEG.to_radians(),
            near: NEAR_M,
            ..default()
        };
        (
            Self(side),
            Camera {
                order: side as isize,
                ..default()
            },
            target,
            Projection::Perspective(perspective),
            CameraSettings::default(),
        )
    }
}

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

fn place_eyes(mut eyes: Query<(&SimulatedEye, &mut Transform)>, drawn: Res<Drawn>) {
    for (eye, mut transform) in &mut eyes {
        let aside = Vec3::X * eye.0.sign() * SimulatedEye::APART_M / 2.0;
        *transform = (drawn.head * Pose::new(aside, Quat::IDENTITY)).into();
    }
}
