//! Copies what a camera drew into an image, and fills in that image's mipmaps.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    Extent3d, FilterMode, TextureDimension, TextureFormat, TextureUsages, TextureView,
    TextureViewDescriptor,
};
use bevy::render::renderer::{
    PendingCommandBuffers, RenderAdapterInfo, RenderDevice, RenderGraph, RenderGraphSystems,
};
use bevy::render::texture::GpuImage;
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderStartup};
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::attachments::Attachments;

pub(super) const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub(super) fn plugin(app: &mut App) {
    let copy = copy
        .in_set(CopyTextures)
        .after(RenderGraphSystems::Render)
        .before(RenderGraphSystems::Submit);
    app.add_plugins(ExtractComponentPlugin::<CopyTo>::default())
        .add_observer(choose_filter)
        .sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_blitter)
        .add_systems(RenderGraph, copy);
}

/// The last GPU work of a frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct CopyTextures;

/// On a camera: each picture that it draws is copied to this image. A camera cannot draw to an
/// image with mipmaps, and a headset's swapchain cannot be read, so both go this way.
#[derive(Component, ExtractComponent, Clone)]
pub struct CopyTo(pub Handle<Image>);

impl CopyTo {
    /// An image that can be copied to.
    pub fn image(size: UVec2, mip_levels: u32) -> Image {
        let extent = Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        };
        let mut image = Image::new_uninit(
            extent,
            TextureDimension::D2,
            FORMAT,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.mip_level_count = mip_levels;
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        image
    }
}

/// What is seen at a slant stays sharp, except in software: Mesa 22's anisotropic filter can
/// loop for ever there.
pub(super) fn anisotropy(adapter: &RenderAdapterInfo) -> u16 {
    if adapter.device_type == wgpu::DeviceType::Cpu {
        1
    } else {
        8
    }
}

fn choose_filter(
    added: On<Add, CopyTo>,
    copies: Query<&CopyTo>,
    adapter: Res<RenderAdapterInfo>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let texture = images.get_mut(&copies.get(added.entity)?.0);
    texture.ok_or("there is no such picture")?.sampler =
        ImageSampler::Descriptor(ImageSamplerDescriptor {
            anisotropy_clamp: anisotropy(&adapter),
            ..ImageSamplerDescriptor::linear()
        });
    Ok(())
}

#[derive(Resource)]
struct Blitter(TextureBlitter);

fn make_blitter(device: Res<RenderDevice>, mut commands: Commands) {
    let builder = TextureBlitterBuilder::new(device.wgpu_device(), FORMAT);
    commands.insert_resource(Blitter(builder.sample_type(FilterMode::Linear).build()));
}

pub(super) fn mip_level(image: &GpuImage, base_mip_level: u32) -> TextureView {
    image.texture.create_view(&TextureViewDescriptor {
        base_mip_level,
        mip_level_count: Some(1),
        ..default()
    })
}

fn copy(
    cameras: Query<(&ViewTarget, Has<Attachments>, &CopyTo), With<ExtractedCamera>>,
    images: Res<RenderAssets<GpuImage>>,
    blitter: Res<Blitter>,
    device: Res<RenderDevice>,
    mut pending: ResMut<PendingCommandBuffers>,
) {
    for (target, is_of_the_world, copy_to) in &cameras {
        let Some(image) = images.get(&copy_to.0) else {
            continue;
        };
        let mut encoder = device.create_command_encoder(&default());
        // `present` has drawn the world to the first level.
        let mut source = match is_of_the_world {
            true => mip_level(image, 0),
            false => target.main_texture_view().clone(),
        };
        for level in is_of_the_world.into()..image.texture.mip_level_count() {
            let level = mip_level(image, level);
            blitter
                .0
                .copy(device.wgpu_device(), &mut encoder, &source, &level);
            source = level;
        }
        pending.push([encoder.finish()]);
    }
}
