//! The one light that casts shadows in play. What it sees is drawn once a frame, for every camera, and is softened
//! into an exponential shadow map, which a pixel reads with one sample.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;

use super::census::PassRecorder;
use super::passes::{Renderer, cleared, overwritten};
use super::pipelines::Job;
use super::textures::plain_descriptor;
use crate::content::look::LanternLook;

pub(super) const FORMAT: TextureFormat = TextureFormat::R16Float;
/// Whatever is nearer casts no shadow, which spares the belt. `shaders/soften.wgsl` has the same.
const NEAR_M: f32 = 0.25;
const LARGEST_SIDE: u32 = 320;
const SMALLEST_SIDE: u32 = 16;
/// A smaller picture would not show a finer map.
const PIXELS_A_TEXEL: u32 = 3;

/// It shines along its -Z. Only the first that is shown does.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub struct Spotlight(pub LanternLook);

impl Spotlight {
    fn half_width(self) -> f32 {
        ops::tan(self.0.spread_deg.to_radians() / 2.0)
    }

    pub(super) fn projection(self) -> Mat4 {
        Mat4::perspective_infinite_reverse_rh(self.0.spread_deg.to_radians(), 1.0, NEAR_M)
    }
}

/// The side of the shadow map, for pictures that are this high.
pub(super) fn map_side(height_px: u32) -> u32 {
    (height_px / PIXELS_A_TEXEL).clamp(SMALLEST_SIDE, LARGEST_SIDE)
}

/// `Spotlight` in `shaders/scene.wgsl`. It has no reach while there is none.
#[derive(ShaderType, Clone, Copy, Default)]
pub(super) struct SpotlightUniform {
    position: Vec3,
    reach: f32,
    ahead: Vec3,
    edge_cos: f32,
    /// These two are 1 at the beam's edge, a metre ahead.
    right: Vec3,
    spill_reach: f32,
    down: Vec3,
    spill: f32,
    colour: Vec3,
    haze: f32,
    /// The share of the shadow map's side that is in use.
    used: f32,
}

impl SpotlightUniform {
    pub fn of(light: Spotlight, pose: Affine3A, side: u32) -> Self {
        let (Spotlight(look), axis) = (light, |it: Vec3| pose.transform_vector3(it).normalize());
        Self {
            position: pose.translation.into(),
            reach: look.reach_m,
            ahead: axis(Vec3::NEG_Z),
            edge_cos: ops::cos(look.spread_deg.to_radians() / 2.0),
            right: axis(Vec3::X) / light.half_width(),
            spill_reach: look.spill_m,
            down: axis(Vec3::NEG_Y) / light.half_width(),
            spill: look.spill / look.power.max(1e-3),
            colour: *look.colour * look.power.max(1e-3),
            haze: look.haze,
            used: side as f32 / LARGEST_SIDE as f32,
        }
    }
}

pub(super) struct ShadowMap {
    /// It has twice the side of the other.
    depth: TextureView,
    depth_binding: BindGroup,
    pub softened: TextureView,
}

impl ShadowMap {
    pub fn new(device: &RenderDevice, depth_layout: &BindGroupLayout) -> Self {
        let [depth, softened] = [(2, CORE_3D_DEPTH_FORMAT), (1, FORMAT)].map(|(times, format)| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let descriptor = plain_descriptor(
                "shadow map",
                UVec2::splat(LARGEST_SIDE * times),
                format,
                usage,
            );
            device.create_texture(&descriptor).create_view(&default())
        });
        Self {
            depth_binding: device.create_bind_group(
                "shadow map",
                depth_layout,
                &BindGroupEntries::sequential((&depth, &device.create_sampler(&default()))),
            ),
            depth,
            softened,
        }
    }
}

/// Before the frame's first camera.
pub(super) fn draw_shadows(renderer: Renderer, mut drawn: Local<u64>, mut recorder: PassRecorder) {
    let is_new = std::mem::replace(&mut *drawn, renderer.lists.frame) != renderer.lists.frame;
    let softening = renderer.pipelines.get(Job::Soften, FORMAT, &renderer.cache);
    let (true, Some((casters, side)), Some(softening)) =
        (is_new, &renderer.lists.casters, softening)
    else {
        return;
    };
    let (map, side) = (&renderer.bindings.shadow_map, *side as f32);
    let pass = RenderPassDescriptor {
        label: Some("shadows"),
        depth_stencil_attachment: Some(cleared(&map.depth, StoreOp::Store)),
        ..default()
    };
    recorder.record(pass, |pass| {
        pass.set_viewport(0.0, 0.0, side * 2.0, side * 2.0, 0.0, 1.0);
        pass.set_bind_group(0, &renderer.bindings.frame, &[casters.offset]);
        if renderer.warming.is_on() {
            renderer.warm(Job::Cast, FORMAT, pass);
        }
        for draw in &casters.draws {
            renderer.draw(draw, Job::Cast, FORMAT, pass);
        }
    });
    let pass = RenderPassDescriptor {
        label: Some("shadows"),
        color_attachments: &[Some(overwritten(&map.softened))],
        ..default()
    };
    recorder.record(pass, |pass| {
        pass.set_viewport(0.0, 0.0, side, side, 0.0, 1.0);
        pass.set_render_pipeline(softening);
        pass.set_bind_group(0, &map.depth_binding, &[]);
        pass.draw(0..3, 0..1);
    });
}
