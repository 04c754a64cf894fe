//! Puts pictures in the window, from a thread and a GPU device of its own, so that only the window waits for it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::ensure;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::window::RawHandleWrapper;
use wgpu::{
    Buffer, CurrentSurfaceTexture, Extent3d, Surface, TexelCopyBufferLayout, TextureFormat,
    TextureUsages,
};

use crate::view::Gpu;

/// Every driver for Windows or X11 has it.
pub(super) const FORMAT: TextureFormat = TextureFormat::Bgra8UnormSrgb;
/// One is being copied, one is waiting and one is being shown.
const MOST_UNDER_WAY: usize = 3;
/// How long the game's exit waits for a window that is stuck.
const PATIENCE: Duration = Duration::from_secs(2);

/// In a buffer of the headset's device, which is mapped.
pub(super) struct WindowPicture {
    pub pixels: Buffer,
    pub layout: TexelCopyBufferLayout,
    pub size: Extent3d,
}

pub(super) struct Presenter {
    /// `None` ends the thread.
    pictures: Sender<Option<WindowPicture>>,
    /// A turn to send a picture, with a buffer that has been finished with if there is one.
    turns: SyncCell<Receiver<Option<Buffer>>>,
}

impl Presenter {
    pub fn start(window: RawHandleWrapper) -> Self {
        let ((pictures, waiting), (finished, turns)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            if let Err(cause) = present(&window, &waiting, &finished) {
                warn!("no mirror: {cause:#}");
            }
        });
        Self {
            pictures,
            turns: SyncCell::new(turns),
        }
    }

    /// `None` if the window has all the pictures that it can take.
    pub fn take_turn(&mut self) -> Option<Option<Buffer>> {
        self.turns.get().try_recv().ok()
    }

    /// What to call when the picture's buffer has been mapped.
    pub fn shows(&self, picture: WindowPicture) -> impl FnOnce() + use<> {
        let pictures = self.pictures.clone();
        move || _ = pictures.send(Some(picture))
    }
}

/// A driver may crash if the process ends during one of its calls.
impl Drop for Presenter {
    fn drop(&mut self) {
        self.pictures.send(None).ok();
        while self.turns.get().recv_timeout(PATIENCE).is_ok() {}
    }
}

fn present(
    window: &RawHandleWrapper,
    pictures: &Receiver<Option<WindowPicture>>,
    turns: &Sender<Option<Buffer>>,
) -> anyhow::Result<()> {
    let gpu = Gpu::open(wgpu::MemoryHints::MemoryUsage)?;
    gpu.device.on_uncaptured_error(Arc::new(|cause| {
        warn_once!("the mirror missed a picture: {cause}")
    }));
    // SAFETY: Windows and X11 let any thread make a window's surface.
    let surface = gpu
        .instance
        .create_surface(unsafe { window.get_handle() })?;
    let offered = surface.get_capabilities(&gpu.adapter);
    ensure!(
        offered.formats.contains(&FORMAT) && offered.usages.contains(TextureUsages::COPY_DST),
        "this GPU cannot copy a picture to the window"
    );
    (0..MOST_UNDER_WAY).try_for_each(|_| turns.send(None))?;
    let mut configured = None;
    while let Ok(Some(picture)) = pictures.recv() {
        if configured != Some(picture.size) {
            configure(&surface, &gpu, picture.size);
        }
        configured = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image) => {
                let pixels = picture.pixels.get_mapped_range(..);
                gpu.queue.write_texture(
                    image.texture.as_image_copy(),
                    &pixels,
                    picture.layout,
                    picture.size,
                );
                gpu.queue.submit([]);
                image.present();
                Some(picture.size)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Some(picture.size),
            _ => None,
        };
        picture.pixels.unmap();
        turns.send(Some(picture.pixels))?;
    }
    Ok(())
}

fn configure(surface: &Surface, gpu: &Gpu, size: Extent3d) {
    let configuration = wgpu::SurfaceConfiguration {
        // wgpu makes a view of each image to clear it with.
        usage: TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT,
        format: FORMAT,
        width: size.width,
        height: size.height,
        // A gunner aims by it.
        present_mode: wgpu::PresentMode::AutoNoVsync,
        desired_maximum_frame_latency: 1,
        alpha_mode: default(),
        view_formats: Vec::new(),
    };
    surface.configure(&gpu.device, &configuration);
}
