//! Has the runtime make the Vulkan instance and device, as `XR_KHR_vulkan_enable2` requires, and wraps them for wgpu.
//!
//! `bevy_mod_openxr` would turn on every feature of the GPU, and make a Vulkan 1.2 instance for wgpu's 1.3 calls.

use std::ffi::{CStr, c_char};
use std::mem::transmute;

use anyhow::{Context, ensure};
use ash::vk::{self, Handle};
use bevy::prelude::default;
use openxr::vulkan::SessionCreateInfo;
use openxr::{SystemId, sys};
use wgpu::hal::vulkan as hal;

use crate::view::Gpu;

/// The latest that wgpu uses. A GPU that has only an earlier one still works.
const VERSION: u32 = vk::API_VERSION_1_3;

/// The GPU that drives this headset, and what a session needs to know of it.
pub(super) fn open(
    runtime: &openxr::Instance,
    system: SystemId,
) -> anyhow::Result<(Gpu, SessionCreateInfo)> {
    let oldest = runtime
        .graphics_requirements::<openxr::Vulkan>(system)?
        .min_api_version_supported;
    ensure!(
        (oldest.major(), oldest.minor()) <= (1, 3),
        "it needs Vulkan {oldest}"
    );
    // SAFETY: each handle is made as wgpu itself would make it, is wrapped once, and is then wgpu's to destroy.
    unsafe {
        let instance = make_instance(runtime, system)?;
        let raw = instance.shared_instance().raw_instance().handle().as_raw() as _;
        let physical =
            vk::PhysicalDevice::from_raw(runtime.vulkan_graphics_device(system, raw)? as _);
        let exposed = instance
            .expose_adapter(physical)
            .context("the GPU lacks what wgpu needs")?;
        let wanted = wgpu::DeviceDescriptor {
            required_features: exposed.features & Gpu::TIMESTAMPS,
            required_limits: exposed.capabilities.limits.clone(),
            ..default()
        };
        let opened = make_device(runtime, system, &exposed.adapter, &wanted)?;
        let binding = SessionCreateInfo {
            instance: raw,
            physical_device: physical.as_raw() as _,
            device: opened.device.raw_device().handle().as_raw() as _,
            queue_family_index: opened.device.queue_family_index(),
            queue_index: opened.device.queue_index(),
        };
        let instance = wgpu::Instance::from_hal::<hal::Api>(instance);
        let adapter = instance.create_adapter_from_hal(exposed);
        let (device, queue) = adapter.create_device_from_hal(opened, &wanted)?;
        Ok((
            Gpu {
                instance,
                adapter,
                device,
                queue,
            },
            binding,
        ))
    }
}

unsafe fn make_instance(
    runtime: &openxr::Instance,
    system: SystemId,
) -> anyhow::Result<hal::Instance> {
    // SAFETY: the library is Vulkan's loader, and all that `info` points to outlives the call.
    unsafe {
        let (loader, flags) = (
            ash::Entry::load()?,
            wgpu::InstanceFlags::from_env_or_default(),
        );
        let extensions = hal::Instance::desired_extensions(&loader, VERSION, flags)?;
        let (names, about) = (
            pointers(&extensions),
            vk::ApplicationInfo::default()
                .application_name(c"Skerry")
                .api_version(VERSION),
        );
        let info = vk::InstanceCreateInfo::default()
            .application_info(&about)
            .enabled_extension_names(&names);
        let made =
            runtime.create_vulkan_instance(system, way_in(&loader), (&raw const info).cast())?;
        let made = vk::Instance::from_raw(made.map_err(vk::Result::from_raw)? as _);
        let raw = ash::Instance::load(loader.static_fn(), made);
        Ok(hal::Instance::from_raw(
            loader,
            raw,
            VERSION,
            0,
            None,
            extensions,
            flags,
            default(),
            false,
            None,
        )?)
    }
}

unsafe fn make_device(
    runtime: &openxr::Instance,
    system: SystemId,
    adapter: &hal::Adapter,
    wanted: &wgpu::DeviceDescriptor,
) -> anyhow::Result<wgpu::hal::OpenDevice<hal::Api>> {
    let (instance, physical) = (adapter.shared_instance(), adapter.raw_physical_device());
    let extensions = adapter.required_device_extensions(wanted.required_features);
    let mut features = adapter.physical_device_features(&extensions, wanted.required_features);
    // SAFETY: the adapter keeps both handles alive, and all that `info` points to outlives the call.
    unsafe {
        let families = instance
            .raw_instance()
            .get_physical_device_queue_family_properties(physical);
        let family = families
            .iter()
            .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
        let family = family.context("the GPU cannot draw")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let names = pointers(&extensions);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names);
        let info = features.add_to_device_create(info);
        let made = runtime.create_vulkan_device(
            system,
            way_in(instance.entry()),
            physical.as_raw() as _,
            (&raw const info).cast(),
        )?;
        let made = vk::Device::from_raw(made.map_err(vk::Result::from_raw)? as _);
        let raw = ash::Device::load(instance.raw_instance().fp_v1_0(), made);
        let wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            memory_hints,
            ..
        } = wanted;
        Ok(adapter.device_from_raw(
            raw,
            None,
            &extensions,
            *required_features,
            required_limits,
            memory_hints,
            family,
            0,
        )?)
    }
}

fn pointers(names: &[&'static CStr]) -> Vec<*const c_char> {
    names.iter().map(|name| name.as_ptr()).collect()
}

fn way_in(loader: &ash::Entry) -> sys::platform::VkGetInstanceProcAddr {
    // SAFETY: the two crates declare the same C function.
    unsafe {
        transmute::<vk::PFN_vkGetInstanceProcAddr, _>(loader.static_fn().get_instance_proc_addr)
    }
}
