//! Times each frame on the GPU, with a timestamp before its first command and after its last.

use std::sync::{Mutex, mpsc};

use bevy::prelude::*;
use bevy::render::renderer::{
    PendingCommandBuffers, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use bevy::render::{RenderApp, RenderStartup};
use wgpu::{Buffer, BufferDescriptor, BufferUsages, Features, MapMode, QuerySet, QueryType};

use super::OpenRow;
use crate::view::CopyPictures;

const TWO_STAMPS_BYTES: u64 = 2 * size_of::<u64>() as u64;

pub(super) fn plugin(app: &mut App) {
    let first = stamp_start.in_set(RenderGraphSystems::Begin);
    let last = stamp_end
        .after(CopyPictures)
        .before(RenderGraphSystems::Submit);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_stopwatch)
        .add_systems(
            RenderGraph,
            (first, last).run_if(resource_exists::<Stopwatch>),
        );
}

/// Absent where the GPU has no timestamps.
#[derive(Resource)]
struct Stopwatch {
    stamps: QuerySet,
    resolved: Buffer,
}

fn make_stopwatch(device: Res<RenderDevice>, mut commands: Commands) {
    let needed = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
    if !device.features().contains(needed) {
        return warn!("this GPU has no timestamps, so gpu_ms will be empty");
    }
    commands.insert_resource(Stopwatch {
        stamps: device
            .wgpu_device()
            .create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("frame time"),
                ty: QueryType::Timestamp,
                count: 2,
            }),
        resolved: buffer(
            &device,
            BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
        ),
    });
}

fn stamp_start(
    stopwatch: Res<Stopwatch>,
    device: Res<RenderDevice>,
    mut pending: ResMut<PendingCommandBuffers>,
) {
    let mut encoder = device.create_command_encoder(&default());
    encoder.write_timestamp(&stopwatch.stamps, 0);
    // Finished here, because Bevy submits open encoders after everything else.
    pending.push([encoder.finish()]);
}

fn stamp_end(
    stopwatch: Res<Stopwatch>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut pending: ResMut<PendingCommandBuffers>,
    mut row: ResMut<OpenRow>,
) {
    let Some(row) = &mut row.0 else {
        return;
    };
    let readback = buffer(&device, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let mut encoder = device.create_command_encoder(&default());
    encoder.write_timestamp(&stopwatch.stamps, 1);
    encoder.resolve_query_set(&stopwatch.stamps, 0..2, &stopwatch.resolved, 0);
    encoder.copy_buffer_to_buffer(&stopwatch.resolved, 0, &readback, 0, TWO_STAMPS_BYTES);

    let (answer, awaited) = mpsc::channel();
    row.gpu_ms = Some(Mutex::new(awaited));
    let (mapped, ms_per_count) = (readback.clone(), queue.get_timestamp_period() / 1e6);
    encoder.map_buffer_on_submit(&readback, MapMode::Read, .., move |result| {
        if result.is_ok()
            && let ([start, end], _) = mapped.get_mapped_range(..).as_chunks()
            && let Some(counts) = u64::from_ne_bytes(*end).checked_sub(u64::from_ne_bytes(*start))
        {
            // The row may have stopped waiting.
            answer.send(counts as f32 * ms_per_count).ok();
        }
    });
    pending.push([encoder.finish()]);
}

fn buffer(device: &RenderDevice, usage: BufferUsages) -> Buffer {
    device.wgpu_device().create_buffer(&BufferDescriptor {
        label: Some("frame time"),
        size: TWO_STAMPS_BYTES,
        usage,
        mapped_at_creation: false,
    })
}
