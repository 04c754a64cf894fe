//! The two eyes' cameras. They and the hands are posed in the render world, from the last
//! sampling before the frame is drawn.

use bevy::camera::{ManualTextureViewHandle, RenderTarget};
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::view::ExtractedView;
use bevy::render::{Extract, Render, RenderApp};
use bevy_mod_openxr::resources::{OxrFrameState, OxrViews};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::camera::{Fov, XrCamera, XrProjection, calculate_projection};
use bevy_mod_xr::session::XrRenderSystems;
use bevy_mod_xr::spaces::{XrPrimaryReferenceSpace, XrSpace};

use super::frame::FrameCall;
use super::lifecycle::{MaskChanged, is_running};
use super::locate;
use super::mirror::{EyeShot, LatestShot};
use super::swapchains::EyeSize;
use super::tracking::Sampled;
use crate::base::math::Pose;
use crate::base::profiler::{CostCategory, Profiler};
use crate::base::{Side, Sided};
use crate::input::Feed;
use crate::tools::trial::Lag;
use crate::view::{CameraSettings, Drawn, LateHands, NEAR_M};

pub(super) fn plugin(app: &mut App) {
    let posing = (pose_eyes, pose_hands)
        .after(FrameCall::LocateEyes)
        .in_set(XrRenderSystems::PreRender);
    app.sub_app_mut(RenderApp)
        .init_resource::<FramePoses>()
        .add_systems(ExtractSchedule, note_poses)
        .add_systems(Render, posing.run_if(is_running));
}

/// How the main world posed this frame.
#[derive(Resource, Default)]
pub(super) struct FramePoses {
    /// From where the runtime has an eye to where it is drawn from.
    pub world_from_tracked: Pose,
    /// Each grip's space, and where it then was, if the glove is wherever that is.
    grips: Sided<Option<(XrSpace, Pose)>>,
}

/// They need a target, so they wait for the first swapchains.
pub(super) fn spawn_eyes(
    _: On<Insert, EyeSize>,
    eyes: Query<(), With<XrCamera>>,
    mut commands: Commands,
) {
    for eye in (0..2).filter(|_| eyes.is_empty()) {
        commands.spawn((
            XrCamera(eye),
            Camera {
                order: eye as isize,
                is_active: false,
                ..default()
            },
            CameraSettings::default(),
            RenderTarget::TextureView(ManualTextureViewHandle(eye)),
            Projection::custom(XrProjection::default()),
        ));
    }
    commands.trigger(MaskChanged);
}

fn note_poses(
    (drawn, feed): (Extract<Res<Drawn>>, Extract<Res<Feed>>),
    (sampled, lag): (Extract<Res<Sampled>>, Extract<Option<Res<Lag>>>),
    mut posed: ResMut<FramePoses>,
) {
    posed.world_from_tracked = drawn.rig.pose() * lag.as_ref().map_or(default(), |lag| lag.0);
    posed.grips = Sided::from_fn(|side| {
        // A wall, a bot or a trial's added latency may have the glove somewhere else.
        let (space, grip, hand) = sampled.hands[side]?;
        let is_stopped = drawn.gloves[side]?
            .position
            .distance(drawn.hands[side]?.position)
            > 0.001;
        (feed.newest.hands[side] == Some(hand) && !is_stopped).then_some((space, grip))
    });
}

fn pose_eyes(
    mut eyes: Query<(&XrCamera, &mut ExtractedView)>,
    views: Res<OxrViews>,
    (posed, latest): (Res<FramePoses>, Option<Res<LatestShot>>),
) {
    for (eye, mut camera) in &mut eyes {
        if let Some(&openxr::View { pose, fov }) = views.get(eye.0 as usize) {
            let openxr::Fovf {
                angle_left,
                angle_right,
                angle_up,
                angle_down,
            } = fov;
            let fov = Fov {
                angle_left,
                angle_right,
                angle_down,
                angle_up,
            };
            if let (0, Some(Ok(mut latest))) = (eye.0, latest.as_ref().map(|shot| shot.0.lock())) {
                let edges = Rect::new(
                    ops::tan(angle_left),
                    ops::tan(angle_down),
                    ops::tan(angle_right),
                    ops::tan(angle_up),
                );
                *latest = Some(EyeShot {
                    rotation: locate::pose(pose).rotation,
                    edges,
                });
            }
            camera.clip_from_view = calculate_projection(NEAR_M, fov);
            camera.world_from_view =
                Transform::from(posed.world_from_tracked * locate::pose(pose)).into();
        }
    }
}

fn pose_hands(
    (session, floor): (Res<OxrSession>, Res<XrPrimaryReferenceSpace>),
    (frame, posed, profiler): (Res<OxrFrameState>, Res<FramePoses>, Res<Profiler>),
    mut late: ResMut<LateHands>,
) {
    for side in Side::BOTH {
        let moved = posed.grips[side].and_then(|(space, then)| {
            let locate = || locate::space(&session, &space, &floor, frame.predicted_display_time);
            let now = profiler.time(CostCategory::Locate, locate)?.motion.pose;
            let rig = posed.world_from_tracked;
            Some(rig * now * (rig * then).inverse())
        });
        let Pose { position, rotation } = moved.unwrap_or_default();
        late.0[side] = Affine3A::from_rotation_translation(rotation, position);
    }
}
