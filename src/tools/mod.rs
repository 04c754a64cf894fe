//! Tools for developers, designers and researchers: the desktop window's debug panels, the editors,
//! `skerry check`, scenarios, comfort trials and their scoring. The player's own tools are in `rules/hand_tools`.
//!
//! Start with `plugin`, which lists the panels. They use egui, and are never drawn in a headset.

mod browser;
pub mod check;
mod debug;
pub mod editor;
pub mod export;
mod gunsight;
mod operator;
mod overlay;
pub mod scenario;
pub mod scoring;
mod transport;
pub mod trial;

use bevy::camera::{CameraOutputMode, RenderTarget};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};

pub use overlay::{Overlay, WindowCamera, cover};
pub use transport::Hitches;

use crate::base::math::Pose;
use crate::frame::{FramePhase, HotReloader, Live, Mode};
use crate::view::ActiveLanguage;
use crate::view::CameraSettings;
use trial::Trial;

/// The overlay draws on these whatever is open, to build its pipelines before play.
const WARMING_FRAMES: u32 = 3;
const ENAMEL: egui::Color32 = egui::Color32::from_rgb(14, 22, 32);
const CREAM: egui::Color32 = egui::Color32::from_rgb(245, 235, 209);
const BRASS: egui::Color32 = egui::Color32::from_rgb(204, 156, 74);
const EMBER: egui::Color32 = egui::Color32::from_rgb(255, 107, 64);
const SEA_GREEN: egui::Color32 = egui::Color32::from_rgb(107, 214, 168);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        egui_plugin,
        operator::plugin,
        trial::console::plugin,
        gunsight::plugin,
        debug::plugin,
        browser::plugin,
        transport::plugin,
    ))
    .init_resource::<ToolPanels>()
    .init_resource::<WindowCamera>()
    .add_systems(PreStartup, spawn_overlay)
    .add_systems(EguiPrimaryContextPass, (warm, note_typing, show_fault))
    .add_systems(
        Update,
        (
            open_and_shut.in_set(FramePhase::Draw),
            note_camera
                .run_if(not(resource_equals(Mode::Headset)))
                .in_set(FramePhase::Report),
        ),
    );
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    settings.auto_create_primary_context = false;
}

/// Which panels are open.
#[derive(Resource, Default)]
pub struct ToolPanels {
    pub shows_operator: bool,
    pub shows_browser: bool,
    pub shows_debug: bool,
    pub shows_simulator: bool,
    /// Whether the mouse is theirs, and not the game's.
    pub has_mouse: bool,
    /// Whether someone is typing in one.
    pub has_keys: bool,
}

/// The camera that draws last in the window.
#[derive(Component)]
struct OverlayCamera;

/// In egui's pass: whatever fills the window, under everything else.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Backdrop;

/// While this exists, the window keeps its last picture for this frame.
#[derive(Resource)]
pub struct Resting;

fn spawn_overlay(mut commands: Commands) {
    let camera = Camera {
        order: 2,
        clear_color: Color::NONE.into(),
        output_mode: CameraOutputMode::Write {
            blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            clear_color: ClearColorConfig::Default,
        },
        ..default()
    };
    commands.spawn((
        OverlayCamera,
        PrimaryEguiContext,
        Camera2d,
        camera,
        Msaa::Off,
        Tonemapping::None,
    ));
}

/// egui, in the game's colours.
pub(crate) fn egui_plugin(app: &mut App) {
    // It would need a feature of the GPU that the game does not ask for.
    app.add_plugins(EguiPlugin {
        bindless_mode_array_size: None,
        ..default()
    })
    .add_systems(
        EguiPrimaryContextPass,
        (
            dress.run_if(run_once),
            add_font.run_if(resource_exists_and_changed::<ActiveLanguage>),
        ),
    );
}

fn dress(mut contexts: bevy_egui::EguiContexts) -> Result {
    contexts.ctx_mut()?.set_visuals(egui::Visuals {
        window_fill: ENAMEL,
        window_stroke: egui::Stroke::new(1.0, BRASS),
        override_text_color: Some(CREAM),
        ..egui::Visuals::dark()
    });
    Ok(())
}

/// A language's own font goes after egui's, for the letters that those lack.
fn add_font(mut contexts: bevy_egui::EguiContexts, language: Res<ActiveLanguage>) -> Result {
    use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
    if let Some(bytes) = &language.font {
        let family = InsertFontFamily {
            family: egui::FontFamily::Proportional,
            priority: FontPriority::Lowest,
        };
        contexts.ctx_mut()?.add_font(FontInsert::new(
            &language.tag,
            egui::FontData::from_owned(bytes.to_vec()),
            vec![family],
        ));
    }
    Ok(())
}

fn warm(mut contexts: bevy_egui::EguiContexts, frames: Res<FrameCount>) -> Result {
    if frames.0 < WARMING_FRAMES {
        let dot = egui::Rect::from_min_size(default(), egui::Vec2::ONE);
        contexts
            .ctx_mut()?
            .debug_painter()
            .rect_filled(dot, 0, egui::Color32::BLACK);
    }
    Ok(())
}

fn note_typing(mut contexts: bevy_egui::EguiContexts, mut tools: ResMut<ToolPanels>) -> Result {
    tools.has_keys = contexts.ctx_mut()?.egui_wants_keyboard_input();
    Ok(())
}

/// A headset's window has its own cameras, and says for itself.
fn note_camera(
    cameras: Query<(&Transform, &Projection, &RenderTarget), With<CameraSettings>>,
    mut window_camera: ResMut<WindowCamera>,
) {
    if let Some((transform, Projection::Perspective(perspective), _)) = cameras
        .iter()
        .find(|(.., it)| matches!(it, RenderTarget::Window(_)))
    {
        (window_camera.pose, window_camera.fov_rad) = (
            Pose::new(transform.translation, transform.rotation),
            perspective.fov,
        );
    }
}

fn show_fault(mut contexts: bevy_egui::EguiContexts, reloader: If<Res<HotReloader>>) -> Result {
    if let Some(fault) = &reloader.fault {
        let context = contexts.ctx_mut()?;
        let window = egui::Window::new("The last good version is still running")
            .anchor(egui::Align2::CENTER_TOP, [0.0, 8.0]);
        window
            .resizable(false)
            .default_width(context.content_rect().width() * 0.8)
            .show(context, |ui| ui.colored_label(EMBER, fault));
    }
    Ok(())
}

fn open_and_shut(
    mut overlay: Single<&mut Camera, With<OverlayCamera>>,
    (keys, frames, mode): (Res<ButtonInput<KeyCode>>, Res<FrameCount>, Res<Mode>),
    (live, buttons, resting): (Live, Res<ButtonInput<MouseButton>>, Option<Res<Resting>>),
    (mut tools, reloader, layers): (
        ResMut<ToolPanels>,
        Option<Res<HotReloader>>,
        Res<debug::DebugLayers>,
    ),
    trial: Option<Res<Trial>>,
) {
    tools.shows_operator ^= keys.just_pressed(KeyCode::F2);
    tools.shows_browser ^= keys.just_pressed(KeyCode::F3);
    tools.shows_debug ^= keys.just_pressed(KeyCode::F5);
    if trial.is_some() {
        // They show the settings, and so the condition.
        (tools.shows_browser, tools.shows_debug) = (false, false);
    }
    let is_open =
        tools.shows_operator || tools.shows_browser || tools.shows_debug || live.replay().is_some();
    // In a replay, the right button borrows the mouse to look round with.
    tools.has_mouse = is_open && !(live.replay().is_some() && buttons.pressed(MouseButton::Right));
    // It also draws a headset's mirror, and a gunner's sights.
    let has_fault = reloader.is_some_and(|it| it.fault.is_some());
    let is_wanted = is_open
        || tools.shows_simulator
        || has_fault
        || !layers.is_empty()
        || *mode != Mode::Desktop;
    let is_needed = is_wanted && resting.is_none() || frames.0 < WARMING_FRAMES;
    if overlay.is_active != is_needed {
        overlay.is_active = is_needed;
    }
}
