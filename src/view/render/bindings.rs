//! What the shaders are bound to. A bind group is made once, and kept for as long as its textures are.

use bevy::image::ImageSamplerDescriptor;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};

use super::draw_lists::DrawLists;
use super::foveation::Regions;
use super::pipelines::Pipelines;
use super::scene::SceneUniform;
use super::shown::{MOST_JOINTS, Shown};
use super::spotlight::ShadowMap;
use super::{CameraSettings, copy, noise};

/// Two eyes, the monitors' camera and the window's.
pub(super) const MOST_CAMERAS: usize = 4;
/// Each camera may have a fovea, and the spotlight has a view too.
const MOST_VIEWS: usize = 2 * MOST_CAMERAS + 1;
/// The largest alignment that a device may ask of a dynamic offset.
pub(super) const VIEW_BYTES: usize = 256;

pub(super) fn plugin(app: &mut App) {
    let binding = (write_uniforms, bind_textures);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_bindings)
        .add_systems(Render, binding.in_set(RenderSystems::PrepareBindGroups));
}

/// `View` in `shaders/scene.wgsl`.
#[derive(ShaderType, Default)]
pub(super) struct ViewUniform {
    clip_from_world: Mat4,
    clip_from_view: Mat4,
    world_position: Vec3,
    is_eye: u32,
    fovea: Vec4,
    region_size: Vec2,
    texture_size: Vec2,
    fovea_sharpness: f32,
}

impl ViewUniform {
    pub fn new(clip_from_view: Mat4, world_from_view: Mat4) -> Self {
        Self {
            clip_from_world: clip_from_view * world_from_view.inverse(),
            clip_from_view,
            world_position: world_from_view.w_axis.xyz(),
            ..default()
        }
    }

    /// The same, for a camera.
    pub fn drawn_as(
        self,
        regions: Regions,
        settings: &CameraSettings,
        scene: &SceneUniform,
    ) -> Self {
        // With no fovea, it is one that is out of the picture.
        let Rect { min, max } = regions.fovea.unwrap_or(Rect::new(2.0, 2.0, 3.0, 3.0));
        Self {
            is_eye: (self.world_position.distance(scene.head) < 0.5).into(),
            fovea: Vec4::from((min, (max - min).recip().x, (max - min).recip().y)),
            region_size: regions.size.as_vec2(),
            texture_size: regions.texture_size().as_vec2(),
            fovea_sharpness: (settings.scale == 1.0).into(),
            ..self
        }
    }
}

#[derive(Resource)]
pub(super) struct Bindings {
    /// Each view in turn, and then the scene.
    uniforms: Buffer,
    joints: Buffer,
    pub frame: BindGroup,
    pub textures: HashMap<AssetId<Image>, BindGroup>,
    pub filter: Sampler,
    pub shadow_map: ShadowMap,
}

fn make_bindings(
    (device, queue, adapter): (Res<RenderDevice>, Res<RenderQueue>, Res<RenderAdapterInfo>),
    (pipelines, cache): (Res<Pipelines>, Res<PipelineCache>),
    mut commands: Commands,
) {
    let scene_offset = (MOST_VIEWS * VIEW_BYTES) as u64;
    let uniforms = device.create_buffer(&BufferDescriptor {
        label: Some("views and scene"),
        size: scene_offset + SceneUniform::min_size().get(),
        usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let joints = device.create_buffer(&BufferDescriptor {
        label: Some("joints"),
        size: size_of::<[[Vec4; 3]; MOST_JOINTS]>() as u64,
        usage: BufferUsages::STORAGE | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let part = |offset, size| BufferBinding {
        buffer: &uniforms,
        offset,
        size: Some(size),
    };
    let noise = noise::texture(&device, &queue);
    let tiling = device.create_sampler(&SamplerDescriptor {
        address_mode_u: AddressMode::Repeat,
        address_mode_v: AddressMode::Repeat,
        anisotropy_clamp: copy::anisotropy(&adapter),
        ..ImageSamplerDescriptor::linear().as_wgpu()
    });
    let filter = device.create_sampler(&ImageSamplerDescriptor::linear().as_wgpu());
    let shadow_map = ShadowMap::new(
        &device,
        &cache.get_bind_group_layout(&pipelines.shadow_layout),
    );
    let parts = (
        part(0, ViewUniform::min_size()),
        part(scene_offset, SceneUniform::min_size()),
        joints.as_entire_buffer_binding(),
        &noise,
        &tiling,
        &shadow_map.softened,
        &filter,
    );
    let layout = cache.get_bind_group_layout(&pipelines.frame_layout);
    commands.insert_resource(Bindings {
        frame: device.create_bind_group("frame", &layout, &BindGroupEntries::sequential(parts)),
        uniforms,
        joints,
        textures: default(),
        filter,
        shadow_map,
    });
}

fn write_uniforms(
    (lists, shown, scene): (Res<DrawLists>, Res<Shown>, Res<SceneUniform>),
    (bindings, queue): (Res<Bindings>, Res<RenderQueue>),
) -> Result {
    let mut bytes = encase::DynamicUniformBuffer::new_with_alignment(Vec::new(), VIEW_BYTES as u64);
    for view in &lists.views {
        bytes.write(view)?;
    }
    bytes.set_offset((MOST_VIEWS * VIEW_BYTES) as u64);
    bytes.write(&*scene)?;
    queue.write_buffer(&bindings.joints, 0, bytemuck::cast_slice(&shown.joints));
    queue.write_buffer(&bindings.uniforms, 0, bytes.as_ref());
    Ok(())
}

fn bind_textures(
    (lists, images): (Res<DrawLists>, Res<RenderAssets<GpuImage>>),
    (pipelines, cache, device): (Res<Pipelines>, Res<PipelineCache>, Res<RenderDevice>),
    mut bindings: ResMut<Bindings>,
) {
    bindings.textures.retain(|&id, _| images.get(id).is_some());
    let wanted = (lists.cameras.values().flatten())
        .chain(lists.casters.iter().map(|(it, _)| it))
        .flat_map(|it| &it.draws)
        .flat_map(|it| it.surface.into_iter().chain([it.batch.texture]));
    for id in wanted.chain([AssetId::default()]) {
        if !bindings.textures.contains_key(&id)
            && let Some(image) = images.get(id)
        {
            let layout = cache.get_bind_group_layout(&pipelines.texture_layout);
            let entries = BindGroupEntries::sequential((&image.texture_view, &image.sampler));
            (bindings.textures).insert(id, device.create_bind_group("picture", &layout, &entries));
        }
    }
}
