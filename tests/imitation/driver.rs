//! A Vulkan driver that passes every call on to Mesa's lavapipe, and adds the quirks of a GPU.

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ash::vk;
use libloading::Library;

use crate::{hooked, original, quirks};

static LAVAPIPE: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new("libvulkan_lvp.so") }.unwrap());

#[unsafe(export_name = "vk_icdNegotiateLoaderICDInterfaceVersion")]
pub unsafe extern "system" fn negotiate(version: *mut u32) -> vk::Result {
    let name = b"vk_icdNegotiateLoaderICDInterfaceVersion";
    LAVAPIPE
        .get::<unsafe extern "system" fn(*mut u32) -> vk::Result>(name)
        .unwrap()(version)
}

/// The loader's way in.
#[unsafe(export_name = "vk_icdGetInstanceProcAddr")]
pub unsafe extern "system" fn look_up(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    let lavapipes = LAVAPIPE.get::<vk::PFN_vkGetInstanceProcAddr>(b"vk_icdGetInstanceProcAddr");
    hook(name, lavapipes.unwrap()(instance, name))
}

unsafe extern "system" fn look_up_on_device(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    hook(
        name,
        original::<vk::PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr")(device, name),
    )
}

unsafe fn hook(name: *const c_char, found: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
    let name = CStr::from_ptr(name).to_str().unwrap();
    let hook = match name {
        "vkGetDeviceProcAddr" => look_up_on_device as *const (),
        "vkCreateDevice" => create_device as _,
        "vkGetPhysicalDeviceMemoryProperties" => memory as _,
        "vkAcquireNextImageKHR" => acquire_image as _,
        _ => return found,
    };
    Some(hooked(name, found?, hook))
}

unsafe extern "system" fn create_device(
    gpu: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    device: *mut vk::Device,
) -> vk::Result {
    match quirks().refuses_device {
        true => vk::Result::ERROR_INITIALIZATION_FAILED,
        false => original::<vk::PFN_vkCreateDevice>("vkCreateDevice")(gpu, info, allocator, device),
    }
}

unsafe extern "system" fn memory(
    gpu: vk::PhysicalDevice,
    memory: *mut vk::PhysicalDeviceMemoryProperties,
) {
    original::<vk::PFN_vkGetPhysicalDeviceMemoryProperties>("vkGetPhysicalDeviceMemoryProperties")(
        gpu, memory,
    );
    if let Some(bytes) = quirks().gpu_memory_bytes {
        (*memory).memory_heaps[0].size = bytes;
    }
}

unsafe extern "system" fn acquire_image(
    device: vk::Device,
    swapchain: vk::SwapchainKHR,
    timeout: u64,
    semaphore: vk::Semaphore,
    fence: vk::Fence,
    index: *mut u32,
) -> vk::Result {
    let began = Instant::now();
    // A test can cut a long wait short.
    while let Some(rest) =
        Duration::from_millis(quirks().window_blocks_ms).checked_sub(began.elapsed())
    {
        std::thread::sleep(rest.min(Duration::from_millis(100)));
    }
    original::<vk::PFN_vkAcquireNextImageKHR>("vkAcquireNextImageKHR")(
        device, swapchain, timeout, semaphore, fence, index,
    )
}
