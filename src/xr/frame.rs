//! OpenXR's frame loop: wait, begin, acquire, draw, release, end.

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::texture::ManualTextureViews;
use bevy::render::{Render, RenderApp};
use bevy_mod_openxr::environment_blend_mode::OxrEnvironmentBlendModes;
use bevy_mod_openxr::layer_builder::CompositionLayer;
use bevy_mod_openxr::render::{add_texture_view, init_views};
use bevy_mod_openxr::resources::{
    OxrCurrentSessionConfig, OxrFrameState, OxrFrameStream, OxrFrameWaiter, OxrSwapchain,
    OxrSwapchainImages, OxrViews,
};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::camera::XrCamera;
use bevy_mod_xr::session::{XrFirst, XrHandleEvents, XrRenderSystems, XrSessionCreated};
use bevy_mod_xr::spaces::XrPrimaryReferenceSpace;

use super::lifecycle::{is_loss, is_running, or_give_up};
use super::{depth, layer, locate};
use crate::base::profiler::{CostCategory, Profiler};

pub(super) fn plugin(app: &mut App) {
    let waiting = wait
        .pipe(or_give_up)
        .run_if(is_running)
        .in_set(FrameCall::Wait);
    app.add_plugins(ExtractResourcePlugin::<OxrFrameState>::default())
        .add_systems(
            XrSessionCreated,
            init_views::<true>.run_if(resource_exists::<OxrSession>),
        )
        .add_systems(
            XrFirst,
            (waiting, open_eyes)
                .chain()
                .in_set(XrHandleEvents::FrameLoop),
        );

    use FrameCall::{Acquire, AcquireDepth, Begin, End, LocateEyes, Release, ReleaseDepth};
    let calls = (
        begin.pipe(or_give_up).in_set(Begin),
        acquire.pipe(or_give_up).in_set(Acquire),
        locate_eyes.pipe(or_give_up).in_set(LocateEyes),
        release.pipe(or_give_up).in_set(Release),
        end.pipe(or_give_up).in_set(End),
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<OxrViews>()
        // The eyes are located after the last call that can wait, as late as can be.
        .configure_sets(
            Render,
            (Begin, Acquire, AcquireDepth, LocateEyes)
                .chain()
                .in_set(XrRenderSystems::PreRender),
        )
        .configure_sets(
            Render,
            (ReleaseDepth, Release, End)
                .chain()
                .in_set(XrRenderSystems::PostRender),
        )
        .add_systems(Render, calls.distributive_run_if(is_running));
}

/// The steps of the loop. Most may use the Vulkan queue, so no two can run at once.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum FrameCall {
    Wait,
    Begin,
    Acquire,
    AcquireDepth,
    LocateEyes,
    ReleaseDepth,
    Release,
    End,
}

fn wait(
    mut waiter: ResMut<OxrFrameWaiter>,
    profiler: Res<Profiler>,
    mut commands: Commands,
) -> openxr::Result<()> {
    commands.insert_resource(OxrFrameState(
        profiler.time(CostCategory::Wait, || waiter.wait())?,
    ));
    Ok(())
}

/// An eye draws only into an image that has been acquired for it.
fn open_eyes(mut eyes: Query<&mut Camera, With<XrCamera>>, frame: Option<Res<OxrFrameState>>) {
    let is_drawing = frame.is_some_and(|frame| frame.is_changed() && frame.should_render);
    for mut eye in eyes.iter_mut().filter(|eye| eye.is_active != is_drawing) {
        eye.is_active = is_drawing;
    }
}

fn begin(mut stream: ResMut<OxrFrameStream>, profiler: Res<Profiler>) -> openxr::Result<()> {
    profiler.time(CostCategory::Begin, || stream.begin())
}

fn acquire(
    mut swapchain: ResMut<OxrSwapchain>,
    (images, config): (Res<OxrSwapchainImages>, Res<OxrCurrentSessionConfig>),
    (frame, profiler): (Res<OxrFrameState>, Res<Profiler>),
    mut targets: ResMut<ManualTextureViews>,
) -> openxr::Result<()> {
    if frame.should_render {
        let image = &images[take_image(&mut swapchain, &profiler)?];
        for eye in 0..2 {
            add_texture_view(&mut targets, image, &config, eye);
        }
    }
    Ok(())
}

fn locate_eyes(
    (session, floor): (Res<OxrSession>, Res<XrPrimaryReferenceSpace>),
    (frame, profiler): (Res<OxrFrameState>, Res<Profiler>),
    mut views: ResMut<OxrViews>,
) -> openxr::Result<()> {
    let locate = || locate::eyes(&session, &floor, frame.predicted_display_time);
    match profiler.time(CostCategory::Locate, locate) {
        Ok(Some(eyes)) => views.0 = eyes.to_vec(),
        Ok(None) => {}
        Err(code) if is_loss(code) => return Err(code),
        Err(code) => {
            warn_once!("the runtime did not locate the eyes ({code}), so their last poses are used")
        }
    }
    Ok(())
}

fn release(
    mut swapchain: ResMut<OxrSwapchain>,
    frame: Res<OxrFrameState>,
    profiler: Res<Profiler>,
) -> openxr::Result<()> {
    match frame.should_render {
        true => give_image_back(&mut swapchain, &profiler),
        false => Ok(()),
    }
}

fn end(world: &mut World) -> openxr::Result<()> {
    let ended = world.resource_scope(|world, mut stream: Mut<OxrFrameStream>| {
        let frame = world.resource::<OxrFrameState>();
        let layer = layer::projection(world).filter(|_| frame.should_render);
        let layers = Vec::from_iter(layer.iter().map(|layer| layer as &dyn CompositionLayer));
        let blend = world.resource::<OxrEnvironmentBlendModes>().blend_mode();
        let end = || stream.end(frame.predicted_display_time, blend, &layers);
        raw(world.resource::<Profiler>().time(CostCategory::End, end))
    });
    match ended {
        Ok(()) => {}
        Err(code) if is_loss(code) => return Err(code),
        // No error says which part of a layer is at fault, and depth is the part that can be done without.
        Err(code) if depth::submitted(world).is_some() => {
            warn!("depth: no more is submitted, because the runtime refused a frame ({code})");
            world
                .run_system_cached(depth::withdraw)
                .expect("there is depth to withdraw");
        }
        Err(code) => error_once!("the runtime refused a frame ({code})"),
    }
    Ok(())
}

/// The index of an image that is ready to be drawn to.
pub(super) fn take_image(
    swapchain: &mut OxrSwapchain,
    profiler: &Profiler,
) -> openxr::Result<usize> {
    let index = raw(profiler.time(CostCategory::Acquire, || swapchain.acquire_image()))?;
    raw(profiler.time(CostCategory::WaitImage, || {
        swapchain.wait_image(openxr::Duration::INFINITE)
    }))?;
    Ok(index as usize)
}

pub(super) fn give_image_back(
    swapchain: &mut OxrSwapchain,
    profiler: &Profiler,
) -> openxr::Result<()> {
    raw(profiler.time(CostCategory::Release, || swapchain.release_image()))
}

/// The runtime's own code for a failure.
fn raw<T>(result: bevy_mod_openxr::types::Result<T>) -> openxr::Result<T> {
    result.map_err(|error| match error {
        bevy_mod_openxr::error::OxrError::OpenXrError(code) => code,
        _ => openxr::sys::Result::ERROR_RUNTIME_FAILURE,
    })
}
