//! What keys can do, in play and in the simulator.

use serde::{Deserialize, Serialize};

macro_rules! actions {
    ($($action:ident,)*) => {
        /// Something that a key can do in play.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum DesktopAction { $($action,)* }

        impl DesktopAction {
            /// In the menu's order.
            pub const ALL: &[Self] = &[$(Self::$action),*];
        }
    };
}

actions! {
    Forward,
    Left,
    Back,
    Right,
    Run,
    Crouch,
    Teleport,
    Fire,
    Reload,
    Use,
    Grab,
    Throw,
    Pass,
    Stow,
    Pistol,
    Hook,
    Lantern,
    Shutter,
    Guard,
    Wrist,
    Menu,
    TurnLeft,
    TurnRight,
    Help,
    Mark,
    Simulator,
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
