//! Panels in the world. Each is a UI tree drawn to a mipmapped picture, and only when it changes.
//!
//! Start with `Panel`, and then `menu` or `wrist`.

mod banner;
mod captions;
mod controls;
mod crosshair;
mod cursor;
mod drift;
mod lesson;
mod lettering;
mod menu;
mod messages;
mod naming;
mod objective;
pub mod placing;
mod pointer;
mod prompt;
mod signs;
mod slates;
mod style;
mod subtitles;
mod way_back;
mod wrist;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

pub use controls::ShowControls;
pub use lettering::Lettering;
pub use menu::{Chosen, MenuScreen, Question};
pub use pointer::Pulled;
pub use prompt::{ActivePrompt, Answered, BeginFitting, Dial, Prompt};

use super::props::shown;
use super::render::{CopyTo, LodMesh, MeshInstance, RenderMaterial, ShaderKind};
use crate::frame::Keys;

/// Glyphs reach their atlas a frame after their text is laid out, so one drawing is not enough.
const DRAWINGS_PER_CHANGE: u8 = 2;
const MIP_LEVELS: u32 = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Keys>()
        .add_plugins((
            lettering::plugin,
            menu::plugin,
            (
                drift::plugin,
                captions::plugin,
                subtitles::plugin,
                signs::plugin,
                way_back::plugin,
            ),
            controls::plugin,
            wrist::plugin,
            (messages::plugin, prompt::plugin, lesson::plugin),
            (
                pointer::plugin,
                cursor::plugin,
                banner::plugin,
                crosshair::plugin,
            ),
        ))
        .add_systems(Last, draw_changed_panels);
}

/// A flat picture that faces +Z.
#[derive(Component)]
struct Panel {
    /// The root of its UI tree.
    page: Entity,
    camera: Entity,
    canvas: Handle<Image>,
    size_px: Vec2,
    size_m: Vec2,
    drawings_left: u8,
    /// Whether its text has just been made smaller, and has yet to be laid out again.
    is_fitting: bool,
}

impl Panel {
    fn redraw(&mut self) {
        self.drawings_left = DRAWINGS_PER_CHANGE;
    }

    /// Its picture is a frame behind its page, so one that comes up at once waits until it no longer shows what it last said.
    fn show_when_drawn(&self, is_wanted: bool, visibility: &mut Mut<Visibility>) {
        let is_ready = **visibility != Visibility::Hidden || self.drawings_left == 0;
        visibility.set_if_neq(shown(is_wanted && is_ready));
    }

    /// Empties the page, for the caller to fill.
    fn rewrite<'a>(&mut self, commands: &'a mut Commands) -> EntityCommands<'a> {
        self.redraw();
        let mut page = commands.entity(self.page);
        page.despawn_children();
        page
    }
}

#[derive(SystemParam)]
struct PanelMaker<'w, 's> {
    commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    meshes: ResMut<'w, Assets<LodMesh>>,
}

impl PanelMaker<'_, '_> {
    /// One that is part of the world.
    fn spawn(&mut self, size_px: UVec2, width_m: f32, page: impl Bundle) -> EntityCommands<'_> {
        self.spawn_as(ShaderKind::Panel, size_px, width_m, page)
    }

    /// One that must be read, which nothing in the world can hide.
    fn spawn_overlay(
        &mut self,
        size_px: UVec2,
        width_m: f32,
        page: impl Bundle,
    ) -> EntityCommands<'_> {
        self.spawn_as(ShaderKind::Overlay, size_px, width_m, page)
    }

    fn spawn_as(
        &mut self,
        shader_kind: ShaderKind,
        size_px: UVec2,
        width_m: f32,
        page: impl Bundle,
    ) -> EntityCommands<'_> {
        let format = TextureFormat::Rgba8UnormSrgb;
        let canvas = self.images.add(Image::new_target_texture(
            size_px.x, size_px.y, format, None,
        ));
        let picture = self.images.add(CopyTo::image(size_px, MIP_LEVELS));
        let camera = (
            Camera2d,
            Camera {
                order: -1,
                ..default()
            },
            RenderTarget::Image(canvas.clone().into()),
            CopyTo(picture.clone()),
            (Msaa::Off, Tonemapping::None),
        );
        let camera = self.commands.spawn(camera).id();
        let page = self.commands.spawn((page, UiTargetCamera(camera))).id();
        let size_px = size_px.as_vec2();
        let size_m = size_px * width_m / size_px.x;
        self.commands.spawn((
            Panel {
                page,
                camera,
                canvas,
                size_px,
                size_m,
                // A drawing, even of nothing, builds its pipelines before play.
                drawings_left: DRAWINGS_PER_CHANGE + 1,
                is_fitting: false,
            },
            MeshInstance(self.meshes.add(LodMesh::card(size_m))),
            RenderMaterial::with(shader_kind, picture),
        ))
    }
}

fn draw_changed_panels(mut panels: Query<&mut Panel>, mut cameras: Query<&mut Camera>) -> Result {
    for mut panel in &mut panels {
        let mut camera = cameras.get_mut(panel.camera)?;
        let is_drawn = panel.drawings_left > 0 && !panel.is_fitting;
        if camera.is_active != is_drawn {
            camera.is_active = is_drawn;
        }
        panel.drawings_left -= u8::from(is_drawn);
    }
    Ok(())
}
