//! What the shaders are bound to. A bind group is made once, and kept for as long as its textures are.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};

use super::CameraSettings;
use super::draw_lists::{DrawLists, MOST_JOINTS, Shown};
use super::pipelines::Pipelines;
use super::scene::SceneUniform;

/// Two eyes, the monitors' camera and the window's.
const MOST_VIEWS: usize = 4;
/// The largest alignment that a device may ask of a dynamic offset.
const VIEW_BYTES: usize = 256;

pub(super) fn plugin(app: &mut App) {
    let binding = (write_uniforms, bind_textures);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_bindings)
        .add_systems(Render, binding.in_set(RenderSystems::PrepareBindGroups));
}

/// `View` in `shaders/scene.wgsl`.
#[derive(ShaderType)]
struct ViewUniform {
    clip_from_world: Mat4,
    clip_from_view: Mat4,
    world_position: Vec3,
    drawn_size: Vec2,
}

#[derive(Resource)]
pub(super) struct Bindings {
    /// Each view in turn, and then the scene.
    uniforms: Buffer,
    joints: Buffer,
    pub frame: BindGroup,
    /// Each camera's offset in [`frame`](Self::frame).
    pub offsets: EntityHashMap<u32>,
    pub textures: HashMap<AssetId<Image>, BindGroup>,
    pub filter: Sampler,
}

fn make_bindings(
    device: Res<RenderDevice>,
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
    let parts = (
        part(0, ViewUniform::min_size()),
        part(scene_offset, SceneUniform::min_size()),
        joints.as_entire_buffer_binding(),
    );
    let layout = cache.get_bind_group_layout(&pipelines.frame_layout);
    commands.insert_resource(Bindings {
        frame: device.create_bind_group("frame", &layout, &BindGroupEntries::sequential(parts)),
        uniforms,
        joints,
        offsets: default(),
        textures: default(),
        filter: device.create_sampler(&SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..default()
        }),
    });
}

fn write_uniforms(
    cameras: Query<(Entity, &ExtractedView, &CameraSettings)>,
    (shown, scene, queue): (Res<Shown>, Res<SceneUniform>, Res<RenderQueue>),
    mut bindings: ResMut<Bindings>,
) -> Result {
    let mut bytes = encase::DynamicUniformBuffer::new_with_alignment(Vec::new(), VIEW_BYTES as u64);
    bindings.offsets.clear();
    for (camera, view, camera_settings) in cameras.iter().take(MOST_VIEWS) {
        let offset = bytes.write(&ViewUniform {
            clip_from_world: view.clip_from_view * view.world_from_view.to_matrix().inverse(),
            clip_from_view: view.clip_from_view,
            world_position: view.world_from_view.translation(),
            drawn_size: camera_settings.drawn_size(view.viewport.zw()).as_vec2(),
        })?;
        bindings.offsets.insert(camera, offset as u32);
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
    let wanted = lists
        .draws
        .values()
        .flatten()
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
