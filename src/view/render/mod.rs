//! Skerry's own pass in Bevy's renderer. Bevy keeps the cameras, targets, assets and pipeline cache.
//! Its mesh pipeline is left out: `docs/architecture.md` gives the reason.
//!
//! Start with `draw_lists.rs`, which culls and sorts what each camera draws, and then `passes.rs`.

mod attachments;
mod bindings;
mod census;
mod copy;
mod draw_lists;
mod foveation;
mod frustum;
mod gpu;
mod light_grid;
mod material;
mod mesh;
mod mesh_builder;
mod noise;
mod occlusion;
mod outline;
mod painting;
mod passes;
mod pipelines;
mod readback;
mod scene;
mod shown;
mod spotlight;
mod sprite;
mod textures;

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::TextureView;

pub use census::{PassCensus, PassCounts};
pub use copy::{CopyTextures, CopyTo};
pub use gpu::Gpu;
pub use material::{RenderMaterial, ShaderKind};
pub(super) use material::{pointer_tint, tint, wash};
pub use mesh::{LodMesh, MeshInstance};
pub(super) use mesh_builder::MeshBuilder;
pub(super) use outline::Outlined;
pub(super) use painting::BakedFace;
pub use readback::copy_out;
pub use scene::PointLight;
pub(super) use scene::{BlobShadow, CastShadow, LightShaft, Probes};
pub use shown::LateHands;
pub(super) use shown::{OnHand, Skin, ThirdPersonOnly};
pub(super) use spotlight::Spotlight;
pub(super) use sprite::SpriteInstance;
pub(super) use textures::Textures;

/// Near enough that a wrist held up to the face is not clipped.
pub const NEAR_M: f32 = 0.03;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((mesh::plugin, scene::plugin));
}

/// The part that needs a GPU.
pub(super) fn passes_plugin(app: &mut App) {
    app.add_plugins((
        pipelines::plugin,
        attachments::plugin,
        bindings::plugin,
        foveation::plugin,
        shown::plugin,
        draw_lists::plugin,
        passes::plugin,
        copy::plugin,
        ExtractComponentPlugin::<CameraSettings>::default(),
    ))
    .insert_resource(ClearColor(Color::BLACK))
    .add_observer(fit_camera);
}

fn fit_camera(added: On<Add, CameraSettings>, mut commands: Commands) {
    commands.entity(added.entity).insert((
        CameraRenderGraph::new(passes::DrawView),
        // It keeps Bevy from sharing its own textures with the tools' camera.
        Msaa::Sample4,
        // The shaders do both for themselves.
        (Tonemapping::None, DebandDither::Disabled),
    ));
}

/// On a camera: it draws whatever is [`MeshInstance`].
#[derive(Component, ExtractComponent, Clone)]
#[require(Camera3d)]
pub struct CameraSettings {
    /// The share of the picture's width and height at which the world is drawn. Panels have it all.
    pub scale: f32,
    /// The share of its width and height that is not drawn coarser, if any is.
    pub fovea: Option<f32>,
    /// What a headset's optics hide, on the plane a metre ahead. Nothing behind it is shaded.
    pub mask: Option<Handle<LodMesh>>,
    /// Whether it draws what is [`ThirdPersonOnly`].
    pub shows_player: bool,
    /// Whether to log the draws and triangles of its next picture.
    pub wants_draw_stats: bool,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            fovea: None,
            mask: None,
            shows_player: false,
            wants_draw_stats: false,
        }
    }
}

/// On a camera that is not the eye of whoever this PC's game is for.
#[derive(Component, Default)]
pub struct SecondaryCamera;

/// On a camera in the render world: where to leave this frame's depth.
#[derive(Component)]
pub struct DepthTarget(pub TextureView);
