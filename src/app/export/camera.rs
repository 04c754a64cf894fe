//! A video's camera, and reading its picture back from the GPU.

use anyhow::Context;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;

use crate::view::{ScreenCamera, copy_out};

#[derive(Resource)]
struct VideoPicture(Handle<Image>);

pub(super) fn add(app: &mut App, size: UVec2) {
    let mut picture =
        Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    picture.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let picture = app.world_mut().add_asset(picture);
    app.world_mut()
        .spawn((ScreenCamera, RenderTarget::Image(picture.clone().into())));
    app.insert_resource(VideoPicture(picture));
}

pub(super) fn set_active(app: &mut App, is_active: bool) {
    let mut cameras = app
        .world_mut()
        .query_filtered::<&mut Camera, With<ScreenCamera>>();
    cameras
        .iter_mut(app.world_mut())
        .for_each(|mut camera| camera.is_active = is_active);
}

/// Waits for the latest frame, and gives each row of it from the top, as red, green, blue and alpha.
pub(super) fn read_picture(
    app: &App,
    mut take: impl FnMut(&[u8]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (VideoPicture(picture), world) = (app.world().resource(), app.sub_app(RenderApp).world());
    let texture = &world
        .resource::<RenderAssets<GpuImage>>()
        .get(picture)
        .context("no picture was drawn")?
        .texture;
    let (device, width_bytes) = (
        world.resource::<RenderDevice>(),
        texture.width() as usize * 4,
    );
    let (encoder, pixels, layout) = copy_out(texture, None, device);
    let row_bytes = layout.bytes_per_row.unwrap_or_default() as usize;
    let (send, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., move |result| {
        _ = send.send(result)
    });
    world.resource::<RenderQueue>().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    mapped.recv()??;
    pixels
        .get_mapped_range(..)
        .chunks(row_bytes)
        .try_for_each(|row| take(&row[..width_bytes]))
}
