//! OpenXR's frame loop: wait, begin, acquire, draw, release, end.

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::texture::ManualTextureViews;
use bevy::render::{Render, RenderApp};
use bevy_mod_openxr::layer_builder::ProjectionLayer;
use bevy_mod_openxr::render::{
    add_texture_view, end_frame, init_views, update_views, update_views_render_world,
};
use bevy_mod_openxr::resources::{
    OxrCurrentSessionConfig, OxrFrameState, OxrFrameStream, OxrFrameWaiter, OxrRenderLayers,
    OxrSwapchain, OxrSwapchainImages, OxrViews,
};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::camera::XrCamera;
use bevy_mod_xr::session::{XrFirst, XrHandleEvents, XrRenderSystems, XrSessionCreated};
use bevy_mod_xr::spaces::XrPrimaryReferenceSpace;

use super::lifecycle::{is_running, or_give_up};
use super::locate;

pub(super) fn plugin(app: &mut App) {
    let waiting = wait
        .pipe(or_give_up)
        .run_if(is_running)
        .in_set(FrameCall::Wait);
    let locating = (locate_eyes.pipe(or_give_up), update_views)
        .chain()
        .run_if(is_running);
    app.add_plugins((
        ExtractResourcePlugin::<OxrFrameState>::default(),
        ExtractResourcePlugin::<OxrViews>::default(),
    ))
    .init_resource::<OxrViews>()
    .add_systems(
        XrSessionCreated,
        init_views::<true>.run_if(resource_exists::<OxrSession>),
    )
    .add_systems(
        XrFirst,
        (waiting, open_eyes)
            .chain()
            .in_set(XrHandleEvents::FrameLoop),
    )
    .add_systems(PostUpdate, locating.before(TransformSystems::Propagate));

    // The eyes are located once more, as late as can be.
    let locating = (locate_eyes.pipe(or_give_up), update_views_render_world).chain();
    let before = (
        begin.pipe(or_give_up),
        locating.in_set(FrameCall::LocateEyes),
    );
    let after = (
        release.pipe(or_give_up).in_set(FrameCall::Release),
        end_frame.in_set(FrameCall::End),
    );
    app.sub_app_mut(RenderApp)
        .insert_resource(OxrRenderLayers(vec![Box::new(ProjectionLayer)]))
        .add_systems(
            Render,
            before
                .chain()
                .distributive_run_if(is_running)
                .in_set(XrRenderSystems::PreRender),
        )
        .add_systems(
            Render,
            after
                .chain()
                .distributive_run_if(is_running)
                .in_set(XrRenderSystems::PostRender),
        );
}

/// The calls that telemetry takes its times round.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum FrameCall {
    Wait,
    LocateEyes,
    Release,
    End,
}

fn wait(mut waiter: ResMut<OxrFrameWaiter>, mut commands: Commands) -> openxr::Result<()> {
    commands.insert_resource(OxrFrameState(waiter.wait()?));
    Ok(())
}

/// An eye draws only into an image that has been acquired for it.
fn open_eyes(mut eyes: Query<&mut Camera, With<XrCamera>>, frame: Option<Res<OxrFrameState>>) {
    let is_drawing = frame.is_some_and(|frame| frame.is_changed() && frame.should_render);
    for mut eye in &mut eyes {
        eye.is_active = is_drawing;
    }
}

fn locate_eyes(
    session: Res<OxrSession>,
    floor: Res<XrPrimaryReferenceSpace>,
    frame: Res<OxrFrameState>,
    mut views: ResMut<OxrViews>,
) -> openxr::Result<()> {
    if let Some(eyes) = locate::eyes(&session, &floor, frame.predicted_display_time)? {
        views.0 = eyes.to_vec();
    }
    Ok(())
}

fn begin(
    (mut stream, mut swapchain): (ResMut<OxrFrameStream>, ResMut<OxrSwapchain>),
    (images, config): (Res<OxrSwapchainImages>, Res<OxrCurrentSessionConfig>),
    frame: Res<OxrFrameState>,
    mut targets: ResMut<ManualTextureViews>,
) -> openxr::Result<()> {
    stream.begin()?;
    if frame.should_render {
        let image = &images[raw(swapchain.acquire_image())? as usize];
        raw(swapchain.wait_image(openxr::Duration::INFINITE))?;
        for eye in 0..2 {
            add_texture_view(&mut targets, image, &config, eye);
        }
    }
    Ok(())
}

fn release(mut swapchain: ResMut<OxrSwapchain>, frame: Res<OxrFrameState>) -> openxr::Result<()> {
    if frame.should_render {
        raw(swapchain.release_image())
    } else {
        Ok(())
    }
}

/// The runtime's own code for a swapchain's failure.
fn raw<T>(result: bevy_mod_openxr::types::Result<T>) -> openxr::Result<T> {
    result.map_err(|error| match error {
        bevy_mod_openxr::error::OxrError::OpenXrError(code) => code,
        _ => openxr::sys::Result::ERROR_RUNTIME_FAILURE,
    })
}
