//! The newest poses and controls, for the view to read.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::RunningGame;
use crate::base::Poses;
use crate::input::{Controls, Feed};

/// What the headset or the desktop has just sampled. It is the one path from input straight to the view.
#[derive(SystemParam)]
pub struct Tracking<'w> {
    feed: Res<'w, Feed>,
    running: Res<'w, RunningGame>,
}

impl Tracking<'_> {
    /// In the play space.
    pub fn poses(&self) -> Poses {
        self.feed.newest
    }

    /// As the latest tick had them.
    pub fn controls(&self) -> Controls {
        self.feed.controls()
    }

    /// If this frame is the first to show a change of the controls, the time from that to the frame.
    pub fn response(&self) -> Option<Duration> {
        self.feed.response()
    }

    /// Whether the game has stopped for want of input, as when the headset is off or has lost the
    /// focus. A joined game takes no input from this PC, and so never waits for it.
    pub fn is_suspended(&self) -> bool {
        self.feed.is_paused() && !matches!(*self.running, RunningGame::Joined(_))
    }
}
