//! What keys can do, in play and in the simulator.

use serde::{Deserialize, Serialize};

macro_rules! actions {
    ($($action:ident: $label:literal,)*) => {
        /// Something that a key can do in play.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum DesktopAction { $($action,)* }

        impl DesktopAction {
            /// In the menu's order.
            pub const ALL: &[Self] = &[$(Self::$action),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$action => $label,)* }
            }
        }
    };
}

actions! {
    Forward: "Forward",
    Left: "Left",
    Back: "Back",
    Right: "Right",
    Run: "Run",
    Crouch: "Crouch",
    Teleport: "Teleport",
    Fire: "Fire, strike",
    Reload: "Reload",
    Use: "Use, fetch",
    Grab: "Grab",
    Throw: "Throw",
    Pass: "Swap hands",
    Stow: "Shoulder",
    Pistol: "Pistol",
    Hook: "Boat hook",
    Lantern: "Lantern",
    Shutter: "Shutter",
    Guard: "Parry",
    Wrist: "Read wrist",
    Menu: "Menu",
    TurnLeft: "Turn left",
    TurnRight: "Turn right",
    Help: "Controls card",
    Mark: "Mark a fault",
    Simulator: "Simulator",
}

impl DesktopAction {
    /// Whether the virtual hands act it out.
    pub fn moves_hands(self) -> bool {
        (Self::Fire..=Self::Shutter).contains(&self)
    }
}

/// Something that a key can do in the simulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SimulatorAction {
    Body,
    Head,
    LeftHand,
    RightHand,
    Forward,
    Left,
    Back,
    Right,
    Down,
    Up,
    RollLeft,
    RollRight,
    Slide,
    Relax,
    Trigger,
    Squeeze,
    LeftStickForward,
    LeftStickLeft,
    LeftStickBack,
    LeftStickRight,
    RightStickForward,
    RightStickLeft,
    RightStickBack,
    RightStickRight,
    Run,
    Menu,
    Lighter,
    Firmer,
    LoseLeft,
    LoseRight,
    LoseHead,
    LoseFocus,
    Recentre,
    Posture,
    Shorter,
    Taller,
    View,
    FreeMouse,
}
