//! A camera's render passes. The first draws the world with MSAA. A second follows only to copy its depth, or to
//! stretch it over the target.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, ViewQuery};
use bevy::render::texture::TextureCache;
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderStartup};

use super::attachments::{Attachments, Warming};
use super::bindings::Bindings;
use super::census::PassRecorder;
use super::draw_lists::{Draw, DrawLists};
use super::mesh::GpuMesh;
use super::pipelines::{Job, Pipelines};
use super::{DepthTarget, LodMesh, ShaderKind};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_nothing)
        .add_systems(DrawView, (draw_world, copy_depth, present).chain());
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
    warming: Res<'w, Warming>,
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

fn draw_world(
    view: ViewQuery<(&Attachments, &ViewTarget, Has<DepthTarget>)>,
    renderer: Renderer,
    mut recorder: PassRecorder,
) {
    let entity = view.entity();
    let (attachments, target, is_depth_wanted) = view.into_inner();
    let (Some(draws), Some(&offset)) = (
        renderer.lists.draws.get(&entity),
        renderer.bindings.offsets.get(&entity),
    ) else {
        return;
    };
    let (multisampled, format) = (&attachments.multisampled, attachments.multisampled.format);
    let resolve_target = match &attachments.resolved {
        Some(resolved) => Some(&*resolved.colour),
        // Asking for it this way tells Bevy that a window has a picture to present.
        None => target.out_texture_color_attachment(None).map(|it| it.view),
    };
    let colour = RenderPassColorAttachment {
        view: &multisampled.colour,
        depth_slice: None,
        resolve_target,
        ops: Operations {
            load: LoadOp::Clear(LinearRgba::BLACK.into()),
            store: StoreOp::Discard,
        },
    };
    let kept = match attachments.is_lettered || is_depth_wanted {
        true => StoreOp::Store,
        false => StoreOp::Discard,
    };
    let pass = RenderPassDescriptor {
        label: Some("world"),
        color_attachments: &[Some(colour)],
        depth_stencil_attachment: Some(cleared(&multisampled.depth, kept)),
        ..default()
    };
    recorder.record(pass, |pass| {
        pass.set_bind_group(0, &renderer.bindings.frame, &[offset]);
        for job in Job::of_the_world().filter(|_| renderer.warming.is_on()) {
            renderer.warm(job, format, pass);
        }
        for draw in draws {
            let job = Job::World {
                shader_kind: draw.batch.shader_kind,
                is_mirrored: draw.batch.is_mirrored,
                is_surface: draw.surface.is_some(),
            };
            renderer.draw(draw, job, format, pass);
        }
    });
}

fn copy_depth(
    view: ViewQuery<(&Attachments, &DepthTarget)>,
    renderer: Renderer,
    mut recorder: PassRecorder,
) {
    let (
        Attachments {
            multisampled,
            resolved,
            ..
        },
        target,
    ) = view.into_inner();
    let pipeline = (renderer.pipelines).get(Job::Depth, multisampled.format, &renderer.cache);
    let (Some(pipeline), None) = (pipeline, resolved) else {
        return;
    };
    let pass = RenderPassDescriptor {
        label: Some("depth"),
        depth_stencil_attachment: Some(cleared(&target.0, StoreOp::Store)),
        ..default()
    };
    recorder.record(pass, |pass| {
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &multisampled.depth_binding, &[]);
        pass.draw(0..3, 0..1);
    });
}

fn present(
    view: ViewQuery<(&Attachments, &ViewTarget, Option<&DepthTarget>)>,
    renderer: Renderer,
    mut textures: ResMut<TextureCache>,
    mut recorder: PassRecorder,
) {
    let entity = view.entity();
    let (attachments, target, depth_target) = view.into_inner();
    let (format, is_lettered) = (attachments.multisampled.format, attachments.is_lettered);
    let has_depth = is_lettered || depth_target.is_some();
    let (Some(resolved), Some(out), Some(draws), Some(&offset), Some(pipeline)) = (
        &attachments.resolved,
        target.out_texture(),
        renderer.lists.draws.get(&entity),
        renderer.bindings.offsets.get(&entity),
        (renderer.pipelines).get(Job::Present { has_depth }, format, &renderer.cache),
    ) else {
        return;
    };
    let depth = has_depth.then(|| match depth_target {
        Some(target) => target.0.clone(),
        None => {
            textures
                .get(
                    recorder.context.render_device(),
                    flat_depth(out.texture().size()),
                )
                .default_view
        }
    });
    let pass = RenderPassDescriptor {
        label: Some("present"),
        color_attachments: &[target.out_texture_color_attachment(Some(LinearRgba::BLACK))],
        depth_stencil_attachment: depth.as_ref().map(|it| cleared(it, StoreOp::Store)),
        ..default()
    };
    recorder.record(pass, |pass| {
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &renderer.bindings.frame, &[offset]);
        pass.set_bind_group(1, &resolved.binding, &[]);
        pass.draw(0..3, 0..1);
        if is_lettered && renderer.warming.is_on() {
            for shader_kind in [ShaderKind::Panel, ShaderKind::Overlay] {
                renderer.warm(Job::Letter(shader_kind), format, pass);
            }
        }
        let panels = draws.iter().filter(|it| it.batch.shader_kind.is_lettered());
        for panel in panels.filter(|_| is_lettered) {
            renderer.draw(panel, Job::Letter(panel.batch.shader_kind), format, pass);
        }
    });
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

fn flat_depth(size: Extent3d) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some("presented depth"),
        size: Extent3d {
            depth_or_array_layers: 1,
            ..size
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: CORE_3D_DEPTH_FORMAT,
        usage: TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    }
}
