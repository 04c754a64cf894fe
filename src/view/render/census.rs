//! Counts what a frame's passes do, in figures that are the same on any GPU.

use std::collections::HashSet;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue};
use wgpu::{BufferUsages, QuerySet, RenderPassDescriptor, Texture};

const MOST_PASSES: u32 = 32;
const COUNT_BYTES: u64 = size_of::<u64>() as u64;

/// While this is in the render world, each pass is counted. It has room for one frame.
#[derive(Resource)]
pub struct PassCensus {
    queries: QuerySet,
    /// Each one's label, and the samples in each of its pixels.
    passes: Vec<(String, u32)>,
    textures: HashSet<Texture>,
}

pub struct PassCounts {
    /// Each pass's label, and the pixels' worth of its fragments that passed the depth test, and so were shaded.
    pub fragments: Vec<(String, u64)>,
    /// In all the textures that were drawn to.
    pub bytes: u64,
}

impl PassCensus {
    pub fn new(device: &RenderDevice) -> Self {
        Self {
            queries: device
                .wgpu_device()
                .create_query_set(&wgpu::QuerySetDescriptor {
                    label: Some("census"),
                    ty: wgpu::QueryType::Occlusion,
                    count: MOST_PASSES,
                }),
            passes: Vec::new(),
            textures: HashSet::new(),
        }
    }

    /// It waits for the GPU.
    pub fn finish(self, device: &RenderDevice, queue: &RenderQueue) -> anyhow::Result<PassCounts> {
        let size = u64::from(MOST_PASSES) * COUNT_BYTES;
        let [resolved, read] = [
            BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        ]
        .map(|usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("census"),
                size,
                usage,
                mapped_at_creation: false,
            })
        });
        let mut encoder = device.create_command_encoder(&default());
        encoder.resolve_query_set(&self.queries, 0..self.passes.len() as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &read, 0, size);
        encoder.map_buffer_on_submit(&read, wgpu::MapMode::Read, .., drop);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let counts: [u64; MOST_PASSES as usize] =
            bytemuck::pod_read_unaligned(&read.get_mapped_range(..));
        let passes = self.passes.into_iter().zip(counts);
        let bytes = |it: &Texture| {
            it.format().theoretical_memory_footprint(it.size()) * u64::from(it.sample_count())
        };
        Ok(PassCounts {
            fragments: passes
                .map(|((label, samples), count)| (label, count / u64::from(samples)))
                .collect(),
            bytes: self.textures.iter().map(bytes).sum(),
        })
    }

    /// The index of its query.
    fn note(&mut self, pass: &RenderPassDescriptor) -> u32 {
        let colours = pass.color_attachments.iter().flatten();
        let views = colours.flat_map(|it| [it.view].into_iter().chain(it.resolve_target));
        let views =
            Vec::from_iter(views.chain(pass.depth_stencil_attachment.as_ref().map(|it| it.view)));
        self.textures
            .extend(views.iter().map(|it| it.texture().clone()));
        self.passes.push((
            pass.label.unwrap_or_default().into(),
            views[0].texture().sample_count(),
        ));
        self.passes.len() as u32 - 1
    }
}

/// Every render pass is begun through this.
#[derive(SystemParam)]
pub(super) struct PassRecorder<'w, 's> {
    pub context: RenderContext<'w, 's>,
    census: Option<ResMut<'w, PassCensus>>,
}

impl PassRecorder<'_, '_> {
    pub fn record<'a>(
        &'a mut self,
        pass: RenderPassDescriptor,
        draw: impl FnOnce(&mut TrackedRenderPass<'a>),
    ) {
        let query = self.census.as_mut().map(|it| it.note(&pass));
        let mut pass = self
            .context
            .begin_tracked_render_pass(RenderPassDescriptor {
                occlusion_query_set: self.census.as_ref().map(|it| &it.queries),
                ..pass
            });
        if let Some(index) = query {
            pass.wgpu_pass().begin_occlusion_query(index);
        }
        draw(&mut pass);
        if query.is_some() {
            pass.wgpu_pass().end_occlusion_query();
        }
    }
}
