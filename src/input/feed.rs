//! Gathers a live source's samples into one [`Input`] for each tick.

use std::time::Duration;

use bevy::prelude::*;

use super::latch::Latch;
use super::pacer::Pacer;
use super::{Command, Controls, Input, Poses};
use crate::content::Library;

/// Where the headset or the desk puts its samples, and where the session collects them.
#[derive(Resource)]
pub struct Feed {
    /// The poses for this frame's picture. This is the one path from input straight to the view.
    pub newest: Poses,
    stick_engage: f32,
    latch: Latch,
    pacer: Pacer,
    is_paused: bool,
    commands: Vec<Command>,
    due: Vec<Input>,
}

impl FromWorld for Feed {
    fn from_world(world: &mut World) -> Self {
        Self {
            newest: Poses::default(),
            stick_engage: world.resource::<Library>().tuning.sticks.engage,
            latch: Latch::default(),
            pacer: Pacer::default(),
            is_paused: true,
            commands: Vec::new(),
            due: Vec::new(),
        }
    }
}

impl Feed {
    /// Notes the state of the controls, as often as it may have changed.
    pub fn sample(&mut self, controls: Controls) {
        self.latch.sample(controls, self.stick_engage);
    }

    /// Sends a panel's command with the next tick.
    pub fn command(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Makes the input for each tick that is due by `now`, with the poses at its own time.
    pub fn advance(&mut self, now: Duration, mut poses_at: impl FnMut(Duration) -> Poses) {
        self.is_paused = false;
        for time in self.pacer.advance(now) {
            self.due.push(Input {
                poses: poses_at(time),
                controls: self.latch.take(),
                commands: std::mem::take(&mut self.commands),
            });
        }
    }

    /// Stops the ticks until the next [`advance`](Self::advance).
    pub fn pause(&mut self) {
        self.is_paused = true;
        self.pacer.pause();
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// How far this frame is from the latest tick to the next, from 0 to 1.
    pub fn overstep(&self) -> f32 {
        self.pacer.overstep()
    }

    /// Hands over the inputs that are ready.
    pub fn take_due(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.due)
    }
}
