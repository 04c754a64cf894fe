//! How the game is being run.

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{Task, block_on};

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

/// While this exists, panels and words are for a monitor or a video, and not for a headset.
#[derive(Resource, Clone, Copy, Debug)]
pub struct FlatScreen {
    /// Half of the view's width and height, a metre ahead.
    pub half_size_m: Vec2,
}

impl Default for FlatScreen {
    fn default() -> Self {
        Self {
            half_size_m: Vec2::new(1.25, 0.7),
        }
    }
}

/// While this exists, nobody is watching as frames are made, so each waits for any work on other threads.
#[derive(Resource)]
pub struct Unhurried;

impl Unhurried {
    /// The task's result if it has one, or with `it` as soon as it has.
    pub fn poll<T>(it: Option<&Self>, task: &mut Task<T>) -> Option<T> {
        match it {
            Some(Self) => Some(block_on(task)),
            None => check_ready(task),
        }
    }
}
