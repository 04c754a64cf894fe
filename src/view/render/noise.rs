//! The one texture of noise that every pattern is read from. It tiles, and its mipmaps keep fine detail from crawling.

use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use image::{Rgba, RgbaImage};

use super::painting::byte;
use super::textures::{mip_levels, plain_descriptor};

const SIDE: u32 = 512;
/// For each octave: its cells across and down the texture, and its weight.
const MOTTLE: &[(u32, u32, f32)] = &[
    (4, 4, 0.5),
    (9, 9, 0.26),
    (23, 23, 0.16),
    (61, 61, 0.11),
    (170, 170, 0.1),
];
const GRAIN: &[(u32, u32, f32)] = &[(3, 29, 0.4), (5, 97, 0.42), (13, 230, 0.34)];
const SLOPE: &[(u32, u32, f32)] = &[(13, 13, 0.45), (37, 37, 0.42), (110, 110, 0.3)];

/// Red is mottling, green is grain along U, and the other two are slopes. Each is about 0.5.
pub(super) fn texture(device: &RenderDevice, queue: &RenderQueue) -> TextureView {
    let mut rng = fastrand::Rng::with_seed(0);
    let channels = [MOTTLE, GRAIN, SLOPE, SLOPE].map(|octaves| fractal(octaves, &mut rng));
    let picture = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        Rgba(
            channels
                .each_ref()
                .map(|it| byte(it[(y * SIDE + x) as usize])),
        )
    });
    let levels = mip_levels(&picture);
    let descriptor = TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..plain_descriptor(
            "noise",
            UVec2::splat(SIDE),
            TextureFormat::Rgba8Unorm,
            TextureUsages::TEXTURE_BINDING,
        )
    };
    (device.create_texture_with_data(queue, &descriptor, default(), &levels.concat()))
        .create_view(&default())
}

/// Value noise.
fn fractal(octaves: &[(u32, u32, f32)], rng: &mut fastrand::Rng) -> Vec<f32> {
    let mut sum = vec![0.5; (SIDE * SIDE) as usize];
    for &(across, down, weight) in octaves {
        let cells = Vec::from_iter((0..across * down).map(|_| (rng.f32() - 0.5) * weight));
        let (columns, rows) = (between_cells(across), between_cells(down));
        for (row, &(above, below, y)) in sum.chunks_mut(SIDE as usize).zip(&rows) {
            let [above, below] = [above, below].map(|it| &cells[it * across as usize..]);
            for (texel, &(left, right, x)) in row.iter_mut().zip(&columns) {
                *texel += above[left]
                    .lerp(above[right], x)
                    .lerp(below[left].lerp(below[right], x), y);
            }
        }
    }
    sum
}

/// For each texel along a side: the cells on either side of it, and its share of the second.
fn between_cells(cells: u32) -> Vec<(usize, usize, f32)> {
    let place = |texel: u32| {
        let at = (texel * cells) as f32 / SIDE as f32;
        (
            at as usize,
            (at as usize + 1) % cells as usize,
            EaseFunction::SmoothStep.sample_clamped(at.fract()),
        )
    };
    (0..SIDE).map(place).collect()
}
