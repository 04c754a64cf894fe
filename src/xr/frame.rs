//! OpenXR's frame loop: wait, begin, acquire, draw, release, end.

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::texture::ManualTextureViews;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_mod_openxr::layer_builder::CompositionLayer;
use bevy_mod_openxr::resources::{
    OxrFrameState, OxrFrameStream, OxrFrameWaiter, OxrSwapchain, OxrViews,
};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::camera::XrCamera;
use bevy_mod_xr::session::{XrFirst, XrHandleEvents, XrRenderSystems};
use bevy_mod_xr::spaces::XrPrimaryReferenceSpace;
use openxr::EnvironmentBlendMode;

use super::lifecycle::{is_loss, is_running, or_fail, raw};
use super::swapchains::Swapchains;
use super::{layer, locate};
use crate::base::profiler::{CostCategory, Profiler};
use crate::view::DepthTarget;

pub(super) fn plugin(app: &mut App) {
    let waiting = wait
        .pipe(or_fail)
        .run_if(is_running)
        .in_set(FrameCall::Wait);
    app.add_plugins(ExtractResourcePlugin::<OxrFrameState>::default())
        .add_systems(
            XrFirst,
            (waiting, open_eyes)
                .chain()
                .in_set(XrHandleEvents::FrameLoop),
        );

    use FrameCall::{Acquire, Begin, End, LocateEyes, Release};
    let is_drawing =
        |frame: Option<Res<OxrFrameState>>| frame.is_some_and(|frame| frame.should_render);
    let calls = (
        begin.pipe(or_fail).in_set(Begin),
        acquire.pipe(or_fail).run_if(is_drawing).in_set(Acquire),
        locate_eyes.pipe(or_fail).in_set(LocateEyes),
        release.pipe(or_fail).run_if(is_drawing).in_set(Release),
        end.pipe(or_fail).in_set(End),
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<OxrViews>()
        // The eyes are located after the last call that can wait, as late as can be.
        .configure_sets(
            Render,
            (Begin, Acquire, LocateEyes)
                .chain()
                .in_set(XrRenderSystems::PreRender),
        )
        .configure_sets(
            Render,
            (Release, End).chain().in_set(XrRenderSystems::PostRender),
        )
        .add_systems(Render, calls.distributive_run_if(is_running))
        .add_systems(Render, forget_depth.in_set(RenderSystems::Cleanup));
}

/// The steps of the loop. Most may use the Vulkan queue, so no two can run at once.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum FrameCall {
    Wait,
    Begin,
    Acquire,
    LocateEyes,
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
    (mut swapchains, mut targets): (ResMut<Swapchains>, ResMut<ManualTextureViews>),
    eyes: Query<(Entity, &XrCamera)>,
    profiler: Res<Profiler>,
    mut commands: Commands,
) -> openxr::Result<()> {
    let image = take_image(&mut swapchains.colour.handle, &profiler)?;
    swapchains.target(image, &mut targets);
    if let Some(depth) = swapchains.depth_mut() {
        let image = take_image(&mut depth.handle, &profiler)?;
        for (entity, eye) in &eyes {
            commands
                .entity(entity)
                .insert(DepthTarget(depth.layer(image, eye.0).into()));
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

fn release(mut swapchains: ResMut<Swapchains>, profiler: Res<Profiler>) -> openxr::Result<()> {
    let give_back = |swapchain: &mut OxrSwapchain| {
        raw(profiler.time(CostCategory::Release, || swapchain.release_image()))
    };
    swapchains
        .depth_mut()
        .map(|depth| give_back(&mut depth.handle))
        .transpose()?;
    give_back(&mut swapchains.colour.handle)
}

fn end(
    (mut stream, mut swapchains): (ResMut<OxrFrameStream>, ResMut<Swapchains>),
    (frame, views, floor): (
        Res<OxrFrameState>,
        Res<OxrViews>,
        Res<XrPrimaryReferenceSpace>,
    ),
    profiler: Res<Profiler>,
) -> openxr::Result<()> {
    let ended = {
        let eyes = views.first_chunk().filter(|_| frame.should_render);
        let layer = eyes.map(|eyes| layer::projection(eyes, &floor, &swapchains));
        let layers = Vec::from_iter(layer.iter().map(|layer| layer as &dyn CompositionLayer));
        let end = || {
            stream.end(
                frame.predicted_display_time,
                EnvironmentBlendMode::OPAQUE,
                &layers,
            )
        };
        raw(profiler.time(CostCategory::End, end))
    };
    match ended {
        Ok(()) => {}
        Err(code) if is_loss(code) => return Err(code),
        // No error says which part of a layer is at fault, and depth is the part that can be done without.
        Err(code) if swapchains.depth().is_some() => {
            warn!("depth: no more is submitted, because the runtime refused a frame ({code})");
            swapchains.is_depth_refused = true;
        }
        Err(code) => error_once!("the runtime refused a frame ({code})"),
    }
    Ok(())
}

/// The next frame may have none.
fn forget_depth(eyes: Query<Entity, With<DepthTarget>>, mut commands: Commands) {
    for eye in &eyes {
        commands.entity(eye).remove::<DepthTarget>();
    }
}

/// The index of an image that is ready to be drawn to.
fn take_image(swapchain: &mut OxrSwapchain, profiler: &Profiler) -> openxr::Result<usize> {
    let index = raw(profiler.time(CostCategory::Acquire, || swapchain.acquire_image()))?;
    raw(profiler.time(CostCategory::WaitImage, || {
        swapchain.wait_image(openxr::Duration::INFINITE)
    }))?;
    Ok(index as usize)
}
