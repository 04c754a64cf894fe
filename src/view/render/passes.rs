//! A camera's two render passes: the world with MSAA, and then that texture stretched over its target.

use bevy::camera::CameraOutputMode;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::texture::TextureCache;
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use bevy::render::{RenderApp, RenderStartup};

use super::bindings::Bindings;
use super::draw_lists::{Draw, DrawLists};
use super::mesh::GpuMesh;
use super::pipelines::{Job, Pipelines};
use super::{CameraSettings, DepthTarget, LodMesh, ShaderKind};

/// A driver may put off some of a pipeline's work until it is used, so each is used on these.
const WARMING_FRAMES: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_nothing)
        .add_systems(DrawView, draw_view);
}

/// The schedule that draws one camera.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct DrawView;

/// A triangle with no area.
#[derive(Resource)]
struct Nothing(GpuMesh);

fn make_nothing(device: Res<RenderDevice>, mut commands: Commands) {
    let mesh = LodMesh::of_corners([default()], vec![0; 3]);
    commands.insert_resource(Nothing(GpuMesh::new(mesh, &device)));
}

#[derive(SystemParam)]
struct Renderer<'w> {
    lists: Res<'w, DrawLists>,
    bindings: Res<'w, Bindings>,
    pipelines: Res<'w, Pipelines>,
    cache: Res<'w, PipelineCache>,
    meshes: Res<'w, RenderAssets<GpuMesh>>,
    nothing: Res<'w, Nothing>,
}

impl Renderer<'_> {
    fn draw<'a>(
        &'a self,
        draw: &Draw,
        job: Job,
        format: TextureFormat,
        pass: &mut TrackedRenderPass<'a>,
    ) -> Option<()> {
        let mesh = self.meshes.get(draw.batch.mesh)?;
        let indices = match draw.batch.shader_kind {
            ShaderKind::Scenery => self.lists.picked.buffer()?,
            _ => &mesh.indices,
        };
        pass.set_render_pipeline(self.pipelines.get(job, format, &self.cache)?);
        pass.set_bind_group(1, self.bindings.textures.get(&draw.batch.texture)?, &[]);
        if let Some(texture) = &draw.surface {
            pass.set_bind_group(2, self.bindings.textures.get(texture)?, &[]);
        }
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, self.lists.instances.buffer()?.slice(..));
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(draw.indices.clone(), 0, draw.instances.clone());
        Some(())
    }

    fn warm<'a>(
        &'a self,
        job: Job,
        format: TextureFormat,
        pass: &mut TrackedRenderPass<'a>,
    ) -> Option<()> {
        pass.set_render_pipeline(self.pipelines.get(job, format, &self.cache)?);
        for group in [1, 2] {
            pass.set_bind_group(group, self.bindings.textures.get(&AssetId::default())?, &[]);
        }
        pass.set_vertex_buffer(0, self.nothing.0.vertices.slice(..));
        pass.set_vertex_buffer(1, self.lists.instances.buffer()?.slice(..));
        pass.set_index_buffer(self.nothing.0.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(0..3, 0, 0..1);
        Some(())
    }
}

fn draw_view(
    view: ViewQuery<(
        &CameraSettings,
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepthTexture,
        Option<&DepthTarget>,
    )>,
    renderer: Renderer,
    mut textures: ResMut<TextureCache>,
    mut frames_drawn: Local<u32>,
    mut context: RenderContext,
) {
    let entity = view.entity();
    let (camera_settings, camera, target, depth, depth_target) = view.into_inner();
    let (Some(draws), Some(&offset), Some((_, drawn)), Some(whole)) = (
        renderer.lists.draws.get(&entity),
        renderer.bindings.offsets.get(&entity),
        renderer.bindings.drawn.get(&entity),
        camera.physical_target_size,
    ) else {
        return;
    };
    *frames_drawn = frames_drawn.saturating_add(1);
    let is_warming = *frames_drawn <= WARMING_FRAMES;
    let is_lettered = camera_settings.scale < 1.0 || *frames_drawn <= WARMING_FRAMES / 2;
    let has_depth = is_lettered || depth_target.is_some();

    let mut colour = target.get_color_attachment();
    colour.ops = Operations {
        load: LoadOp::Clear(LinearRgba::BLACK.into()),
        store: StoreOp::Discard,
    };
    let kept = if has_depth {
        StoreOp::Store
    } else {
        StoreOp::Discard
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("world"),
        color_attachments: &[Some(colour)],
        depth_stencil_attachment: Some(cleared(depth.view(), kept)),
        ..default()
    });
    let (size, format) = (
        camera_settings.drawn_size(whole).as_vec2(),
        target.main_texture_format(),
    );
    pass.set_viewport(0.0, 0.0, size.x, size.y, 0.0, 1.0);
    pass.set_bind_group(0, &renderer.bindings.frame, &[offset]);
    for job in Job::of_the_world().filter(|_| is_warming) {
        renderer.warm(job, format, &mut pass);
    }
    for draw in draws {
        let (shader_kind, is_mirrored) = (draw.batch.shader_kind, draw.batch.is_mirrored);
        renderer.draw(
            draw,
            Job::World {
                shader_kind,
                is_mirrored,
                is_surface: draw.surface.is_some(),
            },
            format,
            &mut pass,
        );
    }
    drop(pass);

    let format = target.out_texture_view_format();
    let Some(format) = format.filter(|_| !matches!(camera.output_mode, CameraOutputMode::Skip))
    else {
        return;
    };
    let Some(present) =
        (renderer.pipelines).get(Job::Present { has_depth }, format, &renderer.cache)
    else {
        return;
    };
    let depth = has_depth.then(|| match depth_target {
        Some(target) => target.0.clone(),
        None => {
            textures
                .get(context.render_device(), flat_depth(whole))
                .default_view
        }
    });
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("present"),
        color_attachments: &[target.out_texture_color_attachment(Some(LinearRgba::BLACK))],
        depth_stencil_attachment: depth.as_ref().map(|it| cleared(it, StoreOp::Store)),
        ..default()
    });
    pass.set_render_pipeline(present);
    pass.set_bind_group(0, &renderer.bindings.frame, &[offset]);
    pass.set_bind_group(1, drawn, &[]);
    pass.draw(0..3, 0..1);
    if is_lettered && is_warming {
        for shader_kind in [ShaderKind::Panel, ShaderKind::Overlay] {
            renderer.warm(Job::Letter(shader_kind), format, &mut pass);
        }
    }
    let panels = draws.iter().filter(|it| it.batch.shader_kind.is_lettered());
    for panel in panels.filter(|_| is_lettered) {
        renderer.draw(
            panel,
            Job::Letter(panel.batch.shader_kind),
            format,
            &mut pass,
        );
    }
}

/// Depth is reversed, so 0 is infinitely far.
fn cleared(view: &TextureView, store: StoreOp) -> RenderPassDepthStencilAttachment<'_> {
    RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(Operations {
            load: LoadOp::Clear(0.0),
            store,
        }),
        stencil_ops: None,
    }
}

fn flat_depth(size: UVec2) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some("presented depth"),
        size: bevy::image::ToExtents::to_extents(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: CORE_3D_DEPTH_FORMAT,
        usage: TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    }
}
