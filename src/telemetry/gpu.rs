//! Times each frame on the GPU, with a timestamp before its first command and after its last.

use std::sync::{Arc, Mutex, OnceLock};

use bevy::prelude::*;
use bevy::render::renderer::{
    PendingCommandBuffers, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use bevy::render::{RenderApp, RenderStartup};
use wgpu::{Buffer, BufferDescriptor, BufferUsages, MapMode, QuerySet, QueryType};

use super::OpenRow;
use crate::base::profiler::{CostCategory, Profiler};
use crate::view::{CopyTextures, Gpu, GpuTime};

const TWO_STAMPS_BYTES: u64 = 2 * size_of::<u64>() as u64;

pub(super) fn plugin(app: &mut App) {
    let first = stamp_start.in_set(RenderGraphSystems::Begin);
    let last = stamp_end
        .after(CopyTextures)
        .before(RenderGraphSystems::Submit);
    let latest = app.world().resource::<GpuTime>().clone();
    app.sub_app_mut(RenderApp)
        .insert_resource(latest)
        .add_systems(RenderStartup, make_timer)
        .add_systems(
            RenderGraph,
            (first, last).run_if(resource_exists::<GpuTimer>),
        );
}

/// Absent where the GPU has no timestamps.
#[derive(Resource)]
struct GpuTimer {
    stamps: QuerySet,
    resolved: Buffer,
    /// Those to read the stamps back through, which no frame is using.
    spare: Arc<Mutex<Vec<Buffer>>>,
}

fn make_timer(device: Res<RenderDevice>, mut commands: Commands) {
    if !device.features().contains(Gpu::TIMESTAMPS) {
        return warn!("this GPU has no timestamps, so gpu_ms will be empty");
    }
    commands.insert_resource(GpuTimer {
        stamps: device
            .wgpu_device()
            .create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("frame time"),
                ty: QueryType::Timestamp,
                count: 2,
            }),
        spare: default(),
        resolved: buffer(
            &device,
            BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        ),
    });
}

fn stamp_start(
    timer: Res<GpuTimer>,
    (device, profiler): (Res<RenderDevice>, Res<Profiler>),
    mut pending: ResMut<PendingCommandBuffers>,
) {
    profiler.time(CostCategory::Telemetry, || {
        let mut encoder = device.create_command_encoder(&default());
        encoder.write_timestamp(&timer.stamps, 0);
        // Finished here, because Bevy submits open encoders after everything else.
        pending.push([encoder.finish()]);
    });
}

fn stamp_end(
    (timer, latest): (Res<GpuTimer>, Res<GpuTime>),
    (device, queue, profiler): (Res<RenderDevice>, Res<RenderQueue>, Res<Profiler>),
    mut pending: ResMut<PendingCommandBuffers>,
    mut row: ResMut<OpenRow>,
) {
    let Some(draft) = &mut row.0 else {
        return;
    };
    let charged = profiler.charge(CostCategory::Telemetry);
    let readback = timer.spare.lock().ok().and_then(|mut spare| spare.pop());
    let readback = readback
        .unwrap_or_else(|| buffer(&device, BufferUsages::MAP_READ | BufferUsages::COPY_DST));
    let mut encoder = device.create_command_encoder(&default());
    encoder.write_timestamp(&timer.stamps, 1);
    encoder.resolve_query_set(&timer.stamps, 0..2, &timer.resolved, 0);
    encoder.copy_buffer_to_buffer(&timer.resolved, 0, &readback, 0, TWO_STAMPS_BYTES);

    let answer: Arc<OnceLock<f32>> = draft.gpu_ms.insert(default()).clone();
    let (mapped, spare, latest) = (readback.clone(), timer.spare.clone(), latest.clone());
    let (level, ms_per_count) = (draft.row.quality, queue.get_timestamp_period() / 1e6);
    encoder.map_buffer_on_submit(&readback, MapMode::Read, .., move |result| {
        if result.is_err() {
            return;
        }
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&mapped.get_mapped_range(..));
        mapped.unmap();
        if let (Ok(mut spare), Ok(mut latest)) = (spare.lock(), latest.0.lock()) {
            spare.push(mapped);
            let gpu_ms = end
                .checked_sub(start)
                .map(|counts| counts as f32 * ms_per_count);
            *latest = gpu_ms.map(|ms| (level, *answer.get_or_init(|| ms)));
        }
    });
    pending.push([encoder.finish()]);
    profiler.charge(charged);
}

fn buffer(device: &RenderDevice, usage: BufferUsages) -> Buffer {
    device.wgpu_device().create_buffer(&BufferDescriptor {
        label: Some("frame time"),
        size: TWO_STAMPS_BYTES,
        usage,
        mapped_at_creation: false,
    })
}
