//! A swapchain for depth, with which a runtime can reproject a late frame for the head's movement
//! as well as its turning.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::{MainWorld, Render, RenderApp};
use bevy_mod_openxr::exts::OxrEnabledExtensions;
use bevy_mod_openxr::resources::{
    OxrCurrentSessionConfig, OxrFrameState, OxrSwapchain, OxrSwapchainImages,
};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_openxr::types::SwapchainCreateInfo;
use bevy_mod_xr::camera::XrCamera;
use bevy_mod_xr::session::XrSessionCreated;
use openxr::{SwapchainCreateFlags, SwapchainUsageFlags};

use super::frame::{FrameCall, give_image_back, take_image};
use super::lifecycle::{is_running, or_give_up};
use crate::base::profiler::Profiler;
use crate::telemetry::RunSetup;
use crate::view::DepthTarget;

pub(super) fn plugin(app: &mut App) {
    let is_drawing = |frame: Res<OxrFrameState>| frame.should_render;
    let calls = (
        acquire.pipe(or_give_up).in_set(FrameCall::AcquireDepth),
        release.pipe(or_give_up).in_set(FrameCall::ReleaseDepth),
    );
    let is_wanted = || {
        is_running
            .and_then(|depth: Option<Res<Depth>>| depth.is_some_and(|depth| !depth.is_refused))
            .and_then(is_drawing)
    };
    app.add_systems(XrSessionCreated, make)
        .sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, hand_over)
        .add_systems(
            Render,
            (calls.0.run_if(is_wanted()), calls.1.run_if(is_wanted())),
        );
}

/// Absent where the runtime takes no depth.
#[derive(Resource)]
pub(super) struct Depth {
    swapchain: OxrSwapchain,
    images: OxrSwapchainImages,
    /// The swapchain is then kept, because the GPU may still be drawing to it.
    is_refused: bool,
}

/// The swapchain, if depth is being submitted.
pub(super) fn submitted(world: &World) -> Option<&OxrSwapchain> {
    let depth = world.get_resource::<Depth>()?;
    (!depth.is_refused).then_some(&depth.swapchain)
}

/// No more depth is drawn for the runtime, or submitted.
pub(super) fn withdraw(
    mut depth: ResMut<Depth>,
    eyes: Query<Entity, With<DepthTarget>>,
    mut commands: Commands,
) {
    depth.is_refused = true;
    for eye in &eyes {
        commands.entity(eye).remove::<DepthTarget>();
    }
}

fn make(
    (session, config): (If<Res<OxrSession>>, If<Res<OxrCurrentSessionConfig>>),
    (extensions, device): (Res<OxrEnabledExtensions>, Res<RenderDevice>),
    mut setup: ResMut<RunSetup>,
    mut commands: Commands,
) -> Result {
    let (format, size) = (CORE_3D_DEPTH_FORMAT, config.resolution);
    if !extensions.khr_composition_layer_depth
        || !session.enumerate_swapchain_formats()?.contains(&format)
    {
        info!("depth: the runtime takes none");
        return Ok(());
    }
    let swapchain = session.create_swapchain(SwapchainCreateInfo {
        create_flags: SwapchainCreateFlags::EMPTY,
        usage_flags: SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        format,
        sample_count: 1,
        width: size.x,
        height: size.y,
        face_count: 1,
        array_size: 2,
        mip_count: 1,
    });
    let Ok(swapchain) = swapchain
        .inspect_err(|cause| warn!("depth: the runtime makes no swapchain for it ({cause})"))
    else {
        return Ok(());
    };
    let images = swapchain.enumerate_images(device.wgpu_device(), format, size)?;
    commands.insert_resource(Depth {
        swapchain,
        images,
        is_refused: false,
    });
    info!(
        "depth: submitted as {}",
        setup.depth_format.insert(format!("{format:?}"))
    );
    Ok(())
}

fn hand_over(mut main_world: ResMut<MainWorld>, mut commands: Commands) {
    if let Some(depth) = main_world.remove_resource::<Depth>() {
        commands.insert_resource(depth);
    }
}

fn acquire(
    eyes: Query<(Entity, &XrCamera)>,
    (mut depth, profiler): (ResMut<Depth>, Res<Profiler>),
    mut commands: Commands,
) -> openxr::Result<()> {
    let index = take_image(&mut depth.swapchain, &profiler)?;
    for (entity, eye) in &eyes {
        let layer = depth.images[index].create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: eye.0,
            array_layer_count: Some(1),
            ..default()
        });
        commands.entity(entity).insert(DepthTarget(layer.into()));
    }
    Ok(())
}

fn release(mut depth: ResMut<Depth>, profiler: Res<Profiler>) -> openxr::Result<()> {
    give_image_back(&mut depth.swapchain, &profiler)
}
