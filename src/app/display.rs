//! Asks whether there is a display and a GPU, because the engine panics when there is not.

use bevy::tasks::block_on;

use crate::base::SetupError;

/// Whether a window can be opened.
pub fn display() -> Result<(), SetupError> {
    #[cfg(target_os = "linux")]
    x11rb::connect(None).map_err(|cause| {
        SetupError::new(
            format!("there is no display to open a window on ({cause})"),
            "Start Skerry from a desktop with X11 or XWayland, or run the game with no picture: \
             `skerry simulate --bot win`",
        )
    })?;
    Ok(())
}

/// The GPU that the desktop would draw with.
pub fn gpu() -> Result<String, SetupError> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = block_on(instance.request_adapter(&options)).map_err(|_| {
        SetupError::new(
            "no GPU answers",
            "Install your graphics card's Vulkan driver (on Debian, `libvulkan1` and `mesa-vulkan-drivers`)",
        )
    })?;
    Ok(describe_gpu(&adapter.get_info()))
}

pub(super) fn describe_gpu(gpu: &wgpu::AdapterInfo) -> String {
    format!(
        "{}, {:?}, {} {}",
        gpu.name, gpu.backend, gpu.driver, gpu.driver_info
    )
}
