//! Skerry's own pass in Bevy's renderer. Bevy keeps the cameras, targets, assets and pipeline cache.
//! Its mesh pipeline is left out: `docs/architecture.md` gives the reason.

mod bindings;
mod coat;
mod copy;
mod lists;
mod passes;
mod pipelines;
mod scene;
mod shape;
mod sight;
mod speck;
mod surfaces;

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::{TextureUsages, TextureView};

pub use coat::{Coat, Finish};
pub(super) use coat::{pointer_tint, tint, wash};
pub use copy::{CopyPictures, CopyTo};
pub use lists::LateHands;
pub(super) use lists::{OnHand, Outward};
pub use scene::Glow;
pub(super) use scene::{Probes, Shade, Shaft};
pub use shape::{Shape, Shaped};
pub(super) use speck::Speck;
pub(super) use surfaces::Surfaces;

/// Near enough that a wrist held up to the face is not clipped.
pub const NEAR_M: f32 = 0.03;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        (shape::plugin, scene::plugin, pipelines::plugin),
        (
            bindings::plugin,
            lists::plugin,
            passes::plugin,
            copy::plugin,
        ),
        ExtractComponentPlugin::<Lens>::default(),
    ))
    .insert_resource(ClearColor(Color::BLACK))
    .add_observer(fit_camera);
}

fn fit_camera(added: On<Add, Lens>, mut commands: Commands) {
    let depth = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    commands.entity(added.entity).insert((
        Camera3d {
            depth_texture_usages: depth.into(),
            ..default()
        },
        CameraRenderGraph::new(passes::DrawView),
        Msaa::Sample4,
        // The shaders do both for themselves.
        (Tonemapping::None, DebandDither::Disabled),
    ));
}

/// On a camera: it draws whatever is [`Shaped`].
#[derive(Component, ExtractComponent, Clone)]
#[require(Camera3d)]
pub struct Lens {
    /// The share of the picture's width and height at which the world is drawn. Panels have it all.
    pub scale: f32,
    /// What a headset's optics hide, on the plane a metre ahead. Nothing behind it is shaded.
    pub mask: Option<Handle<Shape>>,
    /// Whether it draws what is [`Outward`].
    pub shows_player: bool,
    /// Whether to log the draws and triangles of its next picture.
    pub wants_census: bool,
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            scale: 1.0,
            mask: None,
            shows_player: false,
            wants_census: false,
        }
    }
}

impl Lens {
    /// The pixels that the world gets, of a picture of this size.
    pub fn drawn_size(&self, whole: UVec2) -> UVec2 {
        (whole.as_vec2() * self.scale).ceil().as_uvec2()
    }
}

/// On a camera that is not the eye of whoever this PC's game is for.
#[derive(Component, Default)]
pub struct Aside;

/// On a camera in the render world: where to leave this frame's depth.
#[derive(Component)]
pub struct DepthTarget(pub TextureView);
