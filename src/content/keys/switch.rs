//! A key or a button, and its name on screen.

use std::fmt::{self, Display};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::language::Phrase;

/// A key, or a button of the mouse or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyOrButton {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(GamepadButton),
    /// The second, while the first is held.
    Chord([GamepadButton; 2]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDevice {
    /// With the mouse.
    #[default]
    Keyboard,
    Gamepad,
}

impl KeyOrButton {
    pub fn phrase(self) -> Phrase {
        match self {
            Self::Chord(both) => {
                Phrase::Joined(both.map(|it| Self::Pad(it).phrase()).into(), " + ")
            }
            _ => Phrase::content("key", self, self.to_string()),
        }
    }

    pub fn device(self) -> InputDevice {
        match self {
            Self::Key(_) | Self::Mouse(_) => InputDevice::Keyboard,
            Self::Pad(_) | Self::Chord(_) => InputDevice::Gamepad,
        }
    }
}

impl Display for KeyOrButton {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use GamepadButton as Pad;
        let name = match *self {
            Self::Key(KeyCode::ShiftLeft) => "Shift",
            Self::Key(KeyCode::Escape) => "Esc",
            Self::Key(KeyCode::BracketLeft) => "[",
            Self::Key(KeyCode::BracketRight) => "]",
            Self::Key(key) => {
                let name = format!("{key:?}");
                return out.write_str(
                    ["Key", "Digit", "Arrow"]
                        .iter()
                        .fold(&name, |name, it| name.trim_start_matches(it)),
                );
            }
            Self::Mouse(button) => return write!(out, "{button:?} click"),
            Self::Chord([held, pressed]) => {
                return write!(out, "{} + {}", Self::Pad(held), Self::Pad(pressed));
            }
            Self::Pad(Pad::LeftTrigger) => "LB",
            Self::Pad(Pad::RightTrigger) => "RB",
            Self::Pad(Pad::LeftTrigger2) => "LT",
            Self::Pad(Pad::RightTrigger2) => "RT",
            Self::Pad(Pad::South) => "A",
            Self::Pad(Pad::East) => "B",
            Self::Pad(Pad::West) => "X",
            Self::Pad(Pad::North) => "Y",
            Self::Pad(Pad::LeftThumb) => "L3",
            Self::Pad(Pad::RightThumb) => "R3",
            Self::Pad(Pad::DPadLeft) => "←",
            Self::Pad(Pad::DPadUp) => "↑",
            Self::Pad(Pad::DPadRight) => "→",
            Self::Pad(Pad::DPadDown) => "↓",
            Self::Pad(button) => return write!(out, "{button:?}"),
        };
        out.write_str(name)
    }
}
