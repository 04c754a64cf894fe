//! The desktop's camera, and its hold on the mouse.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

use crate::content::keys::DesktopAction;
use crate::frame::{ActionPressed, FramePhase};
use crate::state::parts::{Game, Phase};
use crate::tools::ToolPanels;
use crate::view::ScreenCamera;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Mouse>()
        .init_resource::<ToolPanels>()
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, hold_mouse.in_set(FramePhase::Draw))
        .add_observer(free_mouse_in_menus);
}

#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mouse {
    /// The window has not had the focus yet.
    #[default]
    Unclaimed,
    /// It turns the head.
    Captured,
    /// It is the desktop's again, until the window is clicked.
    Free,
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn(ScreenCamera);
}

/// The menu key lets the mouse go, except when it is resuming play.
fn free_mouse_in_menus(pressed: On<ActionPressed>, game: Single<&Game>, mut mouse: ResMut<Mouse>) {
    if pressed.0 == DesktopAction::Menu {
        *mouse = if game.phase == Phase::Menu {
            Mouse::Captured
        } else {
            Mouse::Free
        };
    }
}

fn hold_mouse(
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    (mouse, tools): (Res<Mouse>, Res<ToolPanels>),
) {
    let (window, mut cursor) = window.into_inner();
    let is_held = *mouse == Mouse::Captured && window.focused && !tools.has_mouse;
    let grab_mode = if is_held {
        CursorGrabMode::Locked
    } else {
        CursorGrabMode::None
    };
    if cursor.visible == is_held {
        (cursor.visible, cursor.grab_mode) = (!is_held, grab_mode);
    }
}
