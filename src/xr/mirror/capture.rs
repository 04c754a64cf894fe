//! Has the window's cameras draw to a texture, and reads each picture back for `presenter.rs`.
//!
//! A window's swapchain can block for 10 ms, and wgpu lets nothing else be submitted to its device meanwhile.
//! So the headset's device has no swapchain for the window at all.

use bevy::camera::NormalizedRenderTarget;
use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::image::ToExtents;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::{
    ExtractedWindows, create_surfaces, prepare_view_attachments, prepare_windows,
};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_mod_xr::session::XrRenderSystems;
use wgpu::{Texture, TextureUsages};

use super::presenter::{FORMAT, Presenter, WindowPicture};
use crate::view::copy_out;
use crate::xr::frame::FrameCall;

pub(super) fn plugin(app: &mut App) {
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .remove_systems_in_set(
            Render,
            create_surfaces,
            ScheduleCleanupPolicy::RemoveSystemsOnly,
        )
        .expect("Bevy's renderer makes each window's surface in this system");
    let retargeting = retarget
        .in_set(RenderSystems::PrepareViews)
        .after(prepare_windows)
        .before(prepare_view_attachments);
    // The headset's frame has gone by then, and does not wait for the copy.
    let reading = read_back
        .in_set(XrRenderSystems::PostRender)
        .after(FrameCall::End);
    render_app
        .init_resource::<WindowTexture>()
        .add_systems(Render, (retargeting, reading));
}

/// What the window's cameras draw to.
#[derive(Resource, Default)]
struct WindowTexture {
    texture: Option<Texture>,
    /// Whether one of them draws on this frame.
    is_drawn: bool,
}

fn retarget(
    (mut windows, mut target): (ResMut<ExtractedWindows>, ResMut<WindowTexture>),
    cameras: Query<&ExtractedCamera>,
    device: Res<RenderDevice>,
) {
    target.is_drawn = cameras
        .iter()
        .any(|camera| matches!(camera.target, Some(NormalizedRenderTarget::Window(_))));
    let Some(window) = windows.values_mut().next().filter(|_| target.is_drawn) else {
        return;
    };
    let size = UVec2::new(window.physical_width, window.physical_height).to_extents();
    target.texture.take_if(|texture| texture.size() != size);
    let texture = target.texture.get_or_insert_with(|| {
        device
            .wgpu_device()
            .create_texture(&wgpu::TextureDescriptor {
                label: Some("window"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                view_formats: &[],
            })
    });
    window.swap_chain_texture_view = Some(texture.create_view(&default()).into());
    window.swap_chain_texture_view_format = Some(FORMAT);
}

fn read_back(
    (windows, target): (Res<ExtractedWindows>, Res<WindowTexture>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut presenter: Local<Option<Presenter>>,
) {
    let (Some(window), Some(texture), true) =
        (windows.values().next(), &target.texture, target.is_drawn)
    else {
        return;
    };
    let presenter = presenter.get_or_insert_with(|| Presenter::start(window.handle.clone()));
    // While the window is behind, it goes without.
    let Some(spare) = presenter.take_turn() else {
        return;
    };
    let (size, (encoder, pixels, layout)) = (texture.size(), copy_out(texture, spare, &device));
    let show = presenter.shows(WindowPicture {
        pixels: pixels.clone(),
        layout,
        size,
    });
    encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., |mapped| {
        mapped.map_or((), |()| show())
    });
    queue.submit([encoder.finish()]);
}
