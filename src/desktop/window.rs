//! The window: its camera, its hold on the mouse, and whether it fills the screen.

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowMode};

use super::menus::AtTheMenu;
use crate::frame::FramePhase;
use crate::state::settings::{Settings, Switch};
use crate::tools::ToolPanels;
use crate::view::ScreenCamera;

/// Taking the mouse moves it to the middle, and some systems report that as motion a frame later.
const SETTLING_FRAMES: u32 = 2;
/// The first frames take seconds and show nothing, so the mouse is not taken on them.
const BLIND_FRAMES: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Mouse>()
        .init_resource::<ToolPanels>()
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(ScreenCamera)
        })
        .add_systems(Update, (hold_mouse, fill_screen).in_set(FramePhase::Draw));
}

/// The game holds it whenever it has the focus, unless a menu or a tool needs it or it has been let go.
#[derive(Resource, Default)]
pub(super) struct Mouse {
    /// Until the window is clicked, or a menu is left.
    pub is_let_go: bool,
    /// Whether it is let go, and over the simulator's panel.
    pub is_on_a_panel: bool,
    has_had_focus: bool,
    held_frames: u32,
}

impl Mouse {
    /// Whether its motion is the player's own.
    pub fn is_steady(&self) -> bool {
        self.held_frames > SETTLING_FRAMES
    }

    /// Says whether the click is not for the game.
    pub fn take_with_a_click(&mut self) -> bool {
        self.is_let_go && self.is_on_a_panel || std::mem::take(&mut self.is_let_go)
    }

    /// The window has lost the focus. It says whether it ever had it.
    pub fn lose(&mut self) -> bool {
        self.is_let_go |= self.has_had_focus;
        self.has_had_focus
    }
}

fn hold_mouse(
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    (menu, tools, frames): (AtTheMenu, Res<ToolPanels>, Res<FrameCount>),
    mut mouse: ResMut<Mouse>,
) {
    let (window, mut cursor) = window.into_inner();
    let is_shown = window.focused && frames.0 >= BLIND_FRAMES;
    mouse.has_had_focus |= is_shown;
    mouse.is_let_go &= !menu.is_so();
    mouse.is_on_a_panel &= tools.shows_simulator;
    let is_held = is_shown && !(mouse.is_let_go || menu.is_so() || tools.has_mouse);
    mouse.held_frames = if is_held {
        mouse.held_frames.saturating_add(1)
    } else {
        0
    };
    if cursor.visible == is_held {
        cursor.visible = !is_held;
        cursor.grab_mode = if is_held {
            CursorGrabMode::Locked
        } else {
            CursorGrabMode::None
        };
    }
}

fn fill_screen(mut window: Single<&mut Window, With<PrimaryWindow>>, settings: Single<&Settings>) {
    let mode = match settings.full_screen {
        Switch::On => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        Switch::Off => WindowMode::Windowed,
    };
    if window.mode != mode {
        window.mode = mode;
    }
}
