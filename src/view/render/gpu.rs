//! Opens the GPU. Bevy would panic if it could not, and on Windows would prefer DirectX to the Vulkan that VR uses.

use std::sync::Arc;

use bevy::log::warn;
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use wgpu::{
    Adapter, AdapterInfo, Backends, Device, Features, Instance, InstanceDescriptor, MemoryHints,
    Queue,
};

use crate::base::SetupError;

/// A device to draw with, and what it came from.
pub struct Gpu {
    pub instance: Instance,
    pub adapter: Adapter,
    pub device: Device,
    pub queue: Queue,
}

impl Gpu {
    /// What times a frame on the GPU. The game plays without it.
    pub const TIMESTAMPS: Features =
        Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

    /// The fastest GPU, through Vulkan if that works. `WGPU_BACKEND` chooses another way.
    pub fn open(memory_hints: MemoryHints) -> Result<Self, SetupError> {
        let first = Backends::VULKAN.with_env();
        Self::open_through(first, memory_hints.clone()).or_else(|cause| {
            let other = Self::open_through(Backends::PRIMARY - first, memory_hints);
            other.inspect(|_| warn!("not drawing with {first:?}: {cause}")).map_err(|_| {
                SetupError::new(
                    format!("no GPU answers ({cause})"),
                    "Install your graphics card's Vulkan driver (on Debian, `libvulkan1` and `mesa-vulkan-drivers`)",
                )
            })
        })
    }

    fn open_through(backends: Backends, memory_hints: MemoryHints) -> anyhow::Result<Self> {
        let instance = Instance::new(InstanceDescriptor {
            backends,
            ..InstanceDescriptor::new_without_display_handle_from_env()
        });
        let adapter =
            block_on(
                instance.request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference: wgpu::PowerPreference::from_env()
                        .unwrap_or(wgpu::PowerPreference::HighPerformance),
                    ..Default::default()
                }),
            )
            .map_err(|_| anyhow::anyhow!("no driver lists one"))?;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & Self::TIMESTAMPS,
            required_limits: adapter.limits(),
            memory_hints,
            ..Default::default()
        }))?;
        Ok(Self {
            instance,
            adapter,
            device,
            queue,
        })
    }

    /// Its name, and its driver's.
    pub fn describe(&self) -> String {
        let AdapterInfo {
            name,
            backend,
            driver,
            driver_info,
            ..
        } = self.adapter.get_info();
        format!("{name}, {backend:?}, {driver} {driver_info}")
    }
}

impl From<Gpu> for RenderCreation {
    fn from(gpu: Gpu) -> Self {
        Self::manual(
            gpu.device.into(),
            RenderQueue(Arc::new(WgpuWrapper::new(gpu.queue))),
            RenderAdapterInfo(WgpuWrapper::new(gpu.adapter.get_info())),
            RenderAdapter(Arc::new(WgpuWrapper::new(gpu.adapter))),
            RenderInstance(Arc::new(WgpuWrapper::new(gpu.instance))),
        )
    }
}
