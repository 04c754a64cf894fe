//! The runtime's images, which the eyes are drawn to. They are made again when the player's settings change.
//!
//! With depth as well as colour, a runtime can reproject a late frame for the head's movement, and not only its turning.

use anyhow::Context;
use bevy::camera::{CameraUpdateSystems, ManualTextureViewHandle};
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapter, RenderDevice};
use bevy::render::texture::{ManualTextureView, ManualTextureViews};
use bevy_mod_openxr::exts::OxrEnabledExtensions;
use bevy_mod_openxr::resources::{OxrSwapchain, OxrSwapchainImages};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_openxr::types::SwapchainCreateInfo;
use openxr::{SwapchainCreateFlags, SwapchainUsageFlags, ViewConfigurationType};
use wgpu::TextureFormat;

use super::eye_size::{self, EyeLimits};
use super::lifecycle::{RuntimeLink, is_loss, raw};
use super::runtime::Runtime;
use super::session::HeadsetSystem;
use crate::frame::Notice;
use crate::state::settings::{DepthChoice, Settings};
use crate::telemetry::RunSetup;

/// The first that the runtime has is used.
const COLOUR_FORMATS: [TextureFormat; 2] =
    [TextureFormat::Rgba8UnormSrgb, TextureFormat::Bgra8UnormSrgb];

/// Most runtimes accept depth, and no extension says whether one uses it. These runtimes' makers say that they do.
const USERS_OF_DEPTH: [&str; 3] = ["Oculus", "Windows Mixed Reality", "Varjo"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        fit.run_if(resource_exists::<OxrSession>)
            .before(CameraUpdateSystems),
    );
}

/// That of the latest swapchains. It is inserted again with each new set.
#[derive(Resource)]
pub(super) struct EyeSize(pub UVec2);

/// They are made in the main world, and handed over to the render world.
#[derive(Resource)]
pub(super) struct Swapchains {
    pub size: UVec2,
    pub colour: StereoSwapchain,
    depth: Option<StereoSwapchain>,
    /// Its swapchain is then kept, because the GPU may still be drawing to it.
    pub is_depth_refused: bool,
    device: RenderDevice,
}

/// Each of its images has a layer for each eye.
pub(super) struct StereoSwapchain {
    pub handle: OxrSwapchain,
    images: OxrSwapchainImages,
}

impl Swapchains {
    /// `None` unless depth is being submitted.
    pub fn depth(&self) -> Option<&StereoSwapchain> {
        self.depth.as_ref().filter(|_| !self.is_depth_refused)
    }

    pub fn depth_mut(&mut self) -> Option<&mut StereoSwapchain> {
        self.depth.as_mut().filter(|_| !self.is_depth_refused)
    }

    /// Points both eyes' cameras at this image.
    pub fn target(&self, image: usize, targets: &mut ManualTextureViews) {
        for eye in 0..2 {
            let target = ManualTextureView {
                texture_view: self.colour.layer(image, eye).into(),
                size: self.size,
                view_format: self.colour.images[image].format(),
            };
            targets.insert(ManualTextureViewHandle(eye), target);
        }
    }
}

/// A swapchain may not be destroyed while the GPU uses it.
impl Drop for Swapchains {
    fn drop(&mut self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }
}

impl StereoSwapchain {
    fn new(
        session: &OxrSession,
        device: &RenderDevice,
        format: TextureFormat,
        size: UVec2,
    ) -> openxr::Result<Self> {
        let handle = raw(session.create_swapchain(SwapchainCreateInfo {
            create_flags: SwapchainCreateFlags::EMPTY,
            usage_flags: match format.has_depth_aspect() {
                true => SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT,
                false => SwapchainUsageFlags::COLOR_ATTACHMENT | SwapchainUsageFlags::SAMPLED,
            },
            format,
            sample_count: 1,
            width: size.x,
            height: size.y,
            face_count: 1,
            array_size: 2,
            mip_count: 1,
        }))?;
        let images = raw(handle.enumerate_images(device.wgpu_device(), format, size))?;
        Ok(Self { handle, images })
    }

    pub fn layer(&self, image: usize, eye: u32) -> wgpu::TextureView {
        self.images[image].create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: eye,
            array_layer_count: Some(1),
            ..default()
        })
    }
}

/// What the player's settings ask for.
#[derive(Clone, Copy, PartialEq)]
struct SwapchainChoice {
    render_scale: f32,
    has_depth: bool,
}

fn fit(
    (session, link, runtime): (Res<OxrSession>, Res<RuntimeLink>, Res<Runtime>),
    settings: Query<&Settings>,
    mut chosen: Local<Option<SwapchainChoice>>,
    mut commands: Commands,
) {
    let settings = settings.single().copied().unwrap_or_default();
    let choice = SwapchainChoice {
        render_scale: settings.render_scale,
        has_depth: match settings.submit_depth {
            DepthChoice::Automatic => USERS_OF_DEPTH.iter().any(|it| runtime.name.contains(it)),
            chosen => chosen == DepthChoice::On,
        },
    };
    let is_first = session.is_added();
    if chosen.replace(choice) == Some(choice) && !is_first {
        return;
    }
    let link = link.clone();
    commands.queue(move |world: &mut World| {
        let Err(error) = make(world, choice) else {
            return;
        };
        match error.downcast_ref() {
            Some(&code) if is_loss(code) => link.fail(code),
            _ if is_first => link.give_up(error),
            _ => {
                warn!("{error:#}");
                world.trigger(Notice::of("notice-no-picture"));
            }
        }
    });
}

fn limits(world: &World) -> anyhow::Result<EyeLimits> {
    let (instance, system) = (
        world.resource::<OxrSession>().instance(),
        world.resource::<HeadsetSystem>().0,
    );
    let eyes = instance
        .enumerate_view_configuration_views(system, ViewConfigurationType::PRIMARY_STEREO)?;
    let eye = eyes.first().context("the OpenXR runtime lists no eyes")?;
    let longest_side = world
        .resource::<RenderDevice>()
        .limits()
        .max_texture_dimension_2d;
    Ok(EyeLimits {
        recommended: UVec2::new(
            eye.recommended_image_rect_width,
            eye.recommended_image_rect_height,
        ),
        largest: UVec2::new(eye.max_image_rect_width, eye.max_image_rect_height)
            .min(UVec2::splat(longest_side)),
        memory_bytes: eye_size::memory_bytes(world.resource::<RenderAdapter>())
            .context("the GPU has no memory of its own")?,
    })
}

fn make(world: &mut World, choice: SwapchainChoice) -> anyhow::Result<()> {
    let (session, device) = (
        world.resource::<OxrSession>(),
        world.resource::<RenderDevice>(),
    );
    let (limits, offered) = (limits(world)?, raw(session.enumerate_swapchain_formats())?);
    let size = limits.size(choice.render_scale);
    let format = COLOUR_FORMATS
        .into_iter()
        .find(|format| offered.contains(format));
    let format = format.context("the OpenXR runtime offers no 8-bit sRGB format")?;
    let colour = StereoSwapchain::new(session, device, format, size).with_context(|| {
        format!(
            "the OpenXR runtime makes no swapchain of {} × {}; lower `render_scale`",
            size.x, size.y
        )
    })?;
    let is_depth_taken = world
        .resource::<OxrEnabledExtensions>()
        .khr_composition_layer_depth
        && offered.contains(&CORE_3D_DEPTH_FORMAT);
    let depth = (choice.has_depth && is_depth_taken)
        .then(|| StereoSwapchain::new(session, device, CORE_3D_DEPTH_FORMAT, size));
    let depth = depth.and_then(|made| {
        made.inspect_err(|cause| warn!("depth: the runtime makes no swapchain for it ({cause})"))
            .ok()
    });
    let swapchains = Swapchains {
        size,
        colour,
        depth,
        is_depth_refused: false,
        device: device.clone(),
    };

    let mut setup = world.resource_mut::<RunSetup>();
    (setup.eye_size, setup.colour_format) = (Some(size.into()), Some(format!("{format:?}")));
    setup.depth_format = swapchains
        .depth()
        .map(|_| format!("{CORE_3D_DEPTH_FORMAT:?}"));
    info!("eyes: {} × {}, {format:?}, from {limits:?}", size.x, size.y);
    match &setup.depth_format {
        Some(format) => info!("depth: submitted as {format}"),
        None => info!("depth: none is submitted"),
    }
    swapchains.target(0, &mut world.resource_mut());
    world.insert_resource(swapchains);
    world.insert_resource(EyeSize(size));
    Ok(())
}
