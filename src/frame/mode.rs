//! How the game is being run.

use bevy::prelude::*;

/// Where the poses come from and the pictures go.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Headset,
    Desktop,
    /// A window on a game that is played on another PC.
    Gunner,
    Editor,
    Offscreen,
}
