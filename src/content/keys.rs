//! `xr-config/desktop.toml`: the keys and buttons of desktop mode.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use bevy::prelude::*;
use serde::Deserialize;

use super::{ContentError, Files};

/// Something that a key can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DesktopAction {
    Forward,
    Left,
    Back,
    Right,
    Run,
    TurnLeft,
    TurnRight,
    Teleport,
    Fire,
    Use,
    Grab,
    Throw,
    Pass,
    Stow,
    Reload,
    Pistol,
    Hook,
    Lantern,
    Shutter,
    Guard,
    Wrist,
    Crouch,
    Menu,
    Help,
    Mark,
}

impl DesktopAction {
    /// Whether the virtual hands act it out.
    pub fn moves_hands(self) -> bool {
        (Self::Fire..=Self::Shutter).contains(&self)
    }
}

/// A key, or a button of the mouse or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyOrButton {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(GamepadButton),
}

impl Display for KeyOrButton {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use GamepadButton as Pad;
        match self {
            Self::Key(key) => {
                let name = format!("{key:?}");
                out.write_str(
                    name.trim_start_matches("Key")
                        .trim_start_matches("Digit")
                        .replace("ShiftLeft", "Shift")
                        .as_str(),
                )
            }
            Self::Mouse(button) => write!(out, "{button:?} click"),
            Self::Pad(Pad::LeftTrigger) => out.write_str("LB"),
            Self::Pad(Pad::RightTrigger) => out.write_str("RB"),
            Self::Pad(Pad::LeftTrigger2) => out.write_str("LT"),
            Self::Pad(Pad::RightTrigger2) => out.write_str("RT"),
            Self::Pad(Pad::South) => out.write_str("A"),
            Self::Pad(Pad::East) => out.write_str("B"),
            Self::Pad(Pad::West) => out.write_str("X"),
            Self::Pad(Pad::North) => out.write_str("Y"),
            Self::Pad(Pad::LeftThumb) => out.write_str("L3"),
            Self::Pad(Pad::RightThumb) => out.write_str("R3"),
            Self::Pad(Pad::DPadLeft) => out.write_str("←"),
            Self::Pad(Pad::DPadUp) => out.write_str("↑"),
            Self::Pad(Pad::DPadRight) => out.write_str("→"),
            Self::Pad(Pad::DPadDown) => out.write_str("↓"),
            Self::Pad(button) => write!(out, "{button:?}"),
        }
    }
}

/// Desktop mode's controls.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyBindings {
    pub mouse_deg_per_count: f32,
    pub pad_look_deg_s: f32,
    pub crouch_m: f32,
    pub vertical_fov_deg: f32,
    pub actions: BTreeMap<DesktopAction, Vec<KeyOrButton>>,
}

impl KeyBindings {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        files.read("xr-config/desktop.toml")?.toml_of_positives()
    }

    /// Everything that works `action`.
    pub fn switches(&self, action: DesktopAction) -> &[KeyOrButton] {
        self.actions.get(&action).map_or(&[], Vec::as_slice)
    }
}
