//! Textures: those of glTF surfaces with their mipmaps, and what the renderer's own have in common.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ToExtents};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
};
use image::RgbaImage;
use image::imageops::{FilterType, resize};

use crate::content::Content;
use crate::content::surface::Surface;

/// The handle of each picture of some content, by its address.
#[derive(Clone, Default)]
pub struct Textures(HashMap<usize, (Arc<RgbaImage>, Handle<Image>)>);

impl Textures {
    pub fn of(content: &Content, images: &mut Assets<Image>) -> Self {
        let surfaces = content.prefabs.values().flat_map(|it| &it.still().surfaces);
        let mut textures = Self::default();
        for picture in surfaces.filter_map(|(_, it)| it.texture.as_ref()) {
            textures
                .0
                .entry(Arc::as_ptr(picture).addr())
                .or_insert_with(|| (picture.clone(), images.add(mipmapped(picture))));
        }
        textures
    }

    /// It is plain white for a surface that has none.
    pub fn get(&self, surface: &Surface) -> Handle<Image> {
        let found = surface.texture.as_ref().and_then(|picture| {
            // A level may have been built from another reading of the same files.
            self.0
                .get(&Arc::as_ptr(picture).addr())
                .or_else(|| self.0.values().find(|(other, _)| other == picture))
        });
        found.map(|(_, handle)| handle.clone()).unwrap_or_default()
    }
}

/// A flat texture with one sample and no mipmaps.
pub(super) fn plain_descriptor(
    label: &'static str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some(label),
        size: size.to_extents(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// The bytes of a picture, and of each halving of it.
pub(super) fn mip_levels(picture: &RgbaImage) -> Vec<Vec<u8>> {
    let halved = |it: &RgbaImage| {
        (it.width().max(it.height()) > 1).then(|| {
            resize(
                it,
                (it.width() / 2).max(1),
                (it.height() / 2).max(1),
                FilterType::Triangle,
            )
        })
    };
    Vec::from_iter(std::iter::successors(Some(picture.clone()), halved).map(RgbaImage::into_raw))
}

fn mipmapped(picture: &RgbaImage) -> Image {
    let levels = mip_levels(picture);
    let size = UVec2::from(picture.dimensions()).to_extents();
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(levels.concat());
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
