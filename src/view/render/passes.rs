//! A camera's render passes. The first draws the world with MSAA. Others follow only to copy its depth, or to
//! put it together in the target when it cannot be resolved straight into that.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, ViewQuery};
use bevy::render::texture::GpuImage;
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderStartup};

use super::attachments::{Attachments, Warming};
use super::bindings::Bindings;
use super::census::PassRecorder;
use super::draw_lists::{Draw, DrawLists};
use super::foveation::Regions;
use super::mesh::GpuMesh;
use super::pipelines::{Job, Pipelines};
use super::spotlight::draw_shadows;
use super::{CopyTo, DepthTarget, LodMesh, ShaderKind, copy};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_nothing)
        .add_systems(
            DrawView,
            (draw_shadows, draw_world, copy_depth, present).chain(),
        );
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
pub(super) struct Renderer<'w> {
    pub lists: Res<'w, DrawLists>,
    pub bindings: Res<'w, Bindings>,
    pub pipelines: Res<'w, Pipelines>,
    pub cache: Res<'w, PipelineCache>,
    meshes: Res<'w, RenderAssets<GpuMesh>>,
    nothing: Res<'w, Nothing>,
    pub warming: Res<'w, Warming>,
}

impl Renderer<'_> {
    pub fn draw<'a>(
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

    pub fn warm<'a>(
        &'a self,
        job: Job,
        format: TextureFormat,
        pass: &mut TrackedRenderPass<'a>,
    ) -> Option<()> {
        pass.set_render_pipeline(self.pipelines.get(job, format, &self.cache)?);
        let plain = self.bindings.textures.get(&AssetId::default())?;
        pass.set_bind_group(1, plain, &[]);
        if matches!(job, Job::World { .. }) {
            pass.set_bind_group(2, plain, &[]);
        }
        pass.set_vertex_buffer(0, self.nothing.0.vertices.slice(..));
        pass.set_vertex_buffer(1, self.lists.instances.buffer()?.slice(..));
        pass.set_index_buffer(self.nothing.0.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(0..3, 0, 0..1);
        Some(())
    }
}

fn draw_world(
    view: ViewQuery<(&Attachments, &Regions, &ViewTarget, Has<DepthTarget>)>,
    renderer: Renderer,
    mut recorder: PassRecorder,
) {
    let Some(lists) = renderer.lists.cameras.get(&view.entity()) else {
        return;
    };
    let (attachments, regions, target, is_depth_wanted) = view.into_inner();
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
        let size = regions.size.as_vec2();
        for (list, row) in lists.iter().zip([0.0, 1.0]) {
            pass.set_viewport(0.0, size.y * row, size.x, size.y, 0.0, 1.0);
            pass.set_bind_group(0, &renderer.bindings.frame, &[list.offset]);
            for job in Job::of_the_world().filter(|_| renderer.warming.is_on()) {
                renderer.warm(job, format, pass);
            }
            let is_later =
                |it: &&Draw| attachments.is_lettered && it.batch.shader_kind == ShaderKind::Warning;
            for draw in list.draws.iter().filter(|it| !is_later(it)) {
                let job = Job::World {
                    shader_kind: draw.batch.shader_kind,
                    is_mirrored: draw.batch.is_mirrored,
                    is_surface: draw.surface.is_some(),
                };
                renderer.draw(draw, job, format, pass);
            }
        }
    });
}

fn copy_depth(
    view: ViewQuery<(&Attachments, &DepthTarget)>,
    renderer: Renderer,
    mut recorder: PassRecorder,
) {
    let lists = renderer.lists.cameras.get(&view.entity());
    let (Attachments { multisampled, .. }, target) = view.into_inner();
    let (Some(lists), Some(pipeline), Some(plain)) = (
        lists,
        (renderer.pipelines).get(Job::Depth, multisampled.format, &renderer.cache),
        renderer.bindings.textures.get(&AssetId::default()),
    ) else {
        return;
    };
    let pass = RenderPassDescriptor {
        label: Some("depth"),
        depth_stencil_attachment: Some(cleared(&target.0, StoreOp::Store)),
        ..default()
    };
    recorder.record(pass, |pass| {
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &renderer.bindings.frame, &[lists[0].offset]);
        pass.set_bind_group(1, plain, &[]);
        pass.set_bind_group(2, &multisampled.depth_binding, &[]);
        pass.draw(0..3, 0..1);
    });
}

/// To the camera's target, and to any image that it is copied to.
fn present(
    view: ViewQuery<(&Attachments, &ViewTarget, Option<&CopyTo>)>,
    (renderer, images): (Renderer, Res<RenderAssets<GpuImage>>),
    mut recorder: PassRecorder,
) {
    let lists = renderer.lists.cameras.get(&view.entity());
    let (attachments, target, copy_to) = view.into_inner();
    let (Some([whole, ..]), Some(resolved)) = (lists.map(Vec::as_slice), &attachments.resolved)
    else {
        return;
    };
    let copy = copy_to.and_then(|it| Some(copy::mip_level(images.get(&it.0)?, 0)));
    let own = target.out_texture_color_attachment(Some(LinearRgba::BLACK));
    let targets = [
        own.map(|it| (it.view, attachments.multisampled.format)),
        copy.as_deref().map(|it| (it, copy::FORMAT)),
    ];
    for (view, format) in targets.into_iter().flatten() {
        let Some(pipeline) = renderer
            .pipelines
            .get(Job::Present, format, &renderer.cache)
        else {
            continue;
        };
        let pass = RenderPassDescriptor {
            label: Some("present"),
            color_attachments: &[Some(overwritten(view))],
            ..default()
        };
        recorder.record(pass, |pass| {
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(0, &renderer.bindings.frame, &[whole.offset]);
            pass.set_bind_group(1, &resolved.binding, &[]);
            pass.draw(0..3, 0..1);
            for kind in ShaderKind::LETTERED
                .into_iter()
                .filter(|_| attachments.is_lettered)
            {
                pass.set_bind_group(2, &attachments.multisampled.depth_binding, &[]);
                if renderer.warming.is_on() {
                    renderer.warm(Job::Letter(kind), format, pass);
                }
                for draw in whole.draws.iter().filter(|it| it.batch.shader_kind == kind) {
                    renderer.draw(draw, Job::Letter(kind), format, pass);
                }
            }
        });
    }
}

pub(super) fn overwritten(view: &wgpu::TextureView) -> RenderPassColorAttachment<'_> {
    RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Operations {
            load: LoadOp::Clear(LinearRgba::BLACK.into()),
            store: StoreOp::Store,
        },
    }
}

/// Depth is reversed, so 0 is infinitely far.
pub(super) fn cleared(view: &TextureView, store: StoreOp) -> RenderPassDepthStencilAttachment<'_> {
    RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(Operations {
            load: LoadOp::Clear(0.0),
            store,
        }),
        stencil_ops: None,
    }
}
