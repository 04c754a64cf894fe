//! The simulator's cameras: the head, both eyes side by side, or the body from outside.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::window::PrimaryWindow;

use super::Simulator;
use crate::base::Side;
use crate::frame::{FramePhase, Live};
use crate::input::BodyPart;
use crate::view::spectator::Chase;
use crate::view::{CameraSettings, Drawn, NEAR_M, ScreenCamera, SecondaryCamera, SimulatedEye};

/// From ahead and to one side, where both hands and the belt can be seen.
const OUTSIDE_RAD: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            set_up_cameras.in_set(FramePhase::Conduct),
            watch_from_outside.in_set(FramePhase::Draw),
        ),
    );
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum SimulatorView {
    #[default]
    Head,
    BothEyes,
    Outside,
}

impl SimulatorView {
    pub const ALL: [(Self, &str); 3] = [
        (Self::Head, "Head"),
        (Self::BothEyes, "Both eyes"),
        (Self::Outside, "Outside"),
    ];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}

#[derive(Component, Default)]
struct Outside(Chase);

fn set_up_cameras(
    (simulator, window): (Option<Res<Simulator>>, Single<&Window, With<PrimaryWindow>>),
    cameras: Query<Entity, Or<(With<ScreenCamera>, With<SimulatedEye>, With<Outside>)>>,
    mut images: If<ResMut<Assets<Image>>>,
    mut shown: Local<(SimulatorView, UVec2)>,
    mut commands: Commands,
) {
    let view = simulator.map_or(default(), |it| it.view);
    let eye_size = (window.physical_size() / UVec2::new(2, 1)).max(UVec2::ONE)
        * u32::from(view == SimulatorView::BothEyes);
    if std::mem::replace(&mut *shown, (view, eye_size)) == (view, eye_size) {
        return;
    }
    cameras
        .iter()
        .for_each(|camera| commands.entity(camera).despawn());
    match view {
        SimulatorView::Head => _ = commands.spawn(ScreenCamera),
        SimulatorView::BothEyes => {
            for side in Side::BOTH {
                let picture = Image::new_target_texture(
                    eye_size.x,
                    eye_size.y,
                    TextureFormat::Rgba8UnormSrgb,
                    None,
                );
                commands.spawn(SimulatedEye::camera(
                    side,
                    RenderTarget::Image(images.add(picture).into()),
                ));
            }
        }
        SimulatorView::Outside => {
            let projection = Projection::Perspective(PerspectiveProjection {
                fov: 1.0,
                near: NEAR_M,
                ..default()
            });
            commands.spawn((
                Outside::default(),
                SecondaryCamera,
                CameraSettings::default(),
                projection,
            ));
        }
    }
}

/// It goes by the play space and not by the head, so that the body is seen to move and turn in the room.
fn watch_from_outside(
    camera: Single<(&mut Outside, &mut Transform)>,
    (simulator, drawn): (If<Res<Simulator>>, Res<Drawn>),
    (live, time): (Live, Res<Time<Real>>),
) {
    let (mut outside, mut transform) = camera.into_inner();
    let mut chest = drawn.rig.pose() * simulator.devices.pose(BodyPart::Body);
    chest.position.y -= 0.4;
    outside.0.face(drawn.rig.yaw_rad + OUTSIDE_RAD);
    *transform = outside
        .0
        .pose(
            chest,
            Quat::IDENTITY,
            time.delta_secs(),
            live.judge().physics,
        )
        .into();
}
