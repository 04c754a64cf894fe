//! Copies a picture to where the CPU can read it.

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use wgpu::{Buffer, BufferUsages, CommandEncoder, TexelCopyBufferLayout, Texture};

/// Encodes the copy of a texture of four bytes a pixel, into `spare` if that is the right size.
pub fn copy_out(
    texture: &Texture,
    spare: Option<Buffer>,
    device: &RenderDevice,
) -> (CommandEncoder, Buffer, TexelCopyBufferLayout) {
    let row_bytes = RenderDevice::align_copy_bytes_per_row(texture.width() as usize * 4) as u32;
    let size = u64::from(row_bytes) * u64::from(texture.height());
    let pixels = spare
        .filter(|spare| spare.size() == size)
        .unwrap_or_else(|| {
            device.wgpu_device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size,
                usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
    let layout = TexelCopyBufferLayout {
        bytes_per_row: Some(row_bytes),
        ..default()
    };
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &pixels,
            layout,
        },
        texture.size(),
    );
    (encoder, pixels, layout)
}
