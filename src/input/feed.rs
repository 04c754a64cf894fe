//! Gathers a live source's samples into one [`Input`] for each tick.

use std::time::Duration;

use bevy::prelude::*;

use super::latch::Latch;
use super::pacer::Pacer;
use super::{Command, Controls, Input};
use crate::base::Poses;
use crate::content::Library;
use crate::content::tuning::Tuning;

const SAME_RECENTRE: Duration = Duration::from_millis(250);

/// Where the headset or desktop mode puts its samples, and where the session collects them.
#[derive(Resource)]
pub struct Feed {
    /// The poses for this frame's picture. This is the one path from input straight to the view.
    pub newest: Poses,
    latch: Latch,
    pacer: Pacer,
    is_paused: bool,
    commands: Vec<Command>,
    /// The time of the latest recentre, and whether a tick has yet to be told of it.
    recentre: Option<(Duration, bool)>,
    due: Vec<Input>,
    /// The time of the latest frame.
    now: Duration,
    /// The time of the oldest change of the controls that no tick has seen.
    unseen_since: Option<Duration>,
    response: Option<Duration>,
}

impl FromWorld for Feed {
    fn from_world(world: &mut World) -> Self {
        Self::new(&world.resource::<Library>().tuning)
    }
}

impl Feed {
    pub fn new(tuning: &Tuning) -> Self {
        Self {
            newest: Poses::default(),
            latch: Latch::new(tuning.sticks.engage, tuning.hands.press),
            pacer: Pacer::default(),
            is_paused: true,
            commands: Vec::new(),
            recentre: None,
            due: Vec::new(),
            now: Duration::ZERO,
            unseen_since: None,
            response: None,
        }
    }

    /// Notes the state of the controls, as often as it may have changed.
    pub fn sample(&mut self, controls: Controls) {
        self.latch.sample(controls);
    }

    /// The same, from a source that knows when they last changed.
    pub fn sample_timed(&mut self, controls: Controls, changed_at: Option<Duration>) {
        if self.latch.sample(controls) {
            self.unseen_since = self.unseen_since.or(changed_at);
        }
    }

    /// Sends a panel's command with the next tick.
    pub fn command(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Recentres on the first tick at or after `time`. A runtime announces one recentre once for
    /// each kind of space, so those that come together count as one.
    pub fn recentre_at(&mut self, time: Duration) {
        if self
            .recentre
            .is_none_or(|(last, _)| last.abs_diff(time) > SAME_RECENTRE)
        {
            self.recentre = Some((time, true));
        }
    }

    /// Makes the input for each tick that is due by `now`. `poses_at` gives the poses at a tick's
    /// own time, and may add to its controls.
    pub fn advance(
        &mut self,
        now: Duration,
        mut poses_at: impl FnMut(Duration, &mut Controls) -> Poses,
    ) {
        if std::mem::take(&mut self.is_paused) {
            self.commands.push(Command::Refocus);
        }
        for time in self.pacer.advance(now) {
            if let Some((at, is_pending @ true)) = &mut self.recentre
                && *at <= time
            {
                *is_pending = false;
                self.commands.push(Command::Recentre);
            }
            let mut controls = self.latch.take();
            self.due.push(Input {
                poses: poses_at(time, &mut controls),
                controls,
                commands: std::mem::take(&mut self.commands),
            });
        }
        let seen = self.unseen_since.take_if(|_| self.latch.is_empty());
        (self.now, self.response) = (now, seen.map(|since| now.saturating_sub(since)));
    }

    /// As the latest tick had them.
    pub fn controls(&self) -> Controls {
        self.latch.last_taken()
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// If this frame is the first to show a change of the controls, the time from that to the frame.
    pub fn response(&self) -> Option<Duration> {
        self.response
    }

    /// The inputs that this frame's ticks are about to get.
    pub fn due(&self) -> &[Input] {
        &self.due
    }

    /// Whether any command has yet to be given to a tick.
    pub fn has_commands(&self) -> bool {
        !self.commands.is_empty()
    }

    /// Stops the ticks until the next [`advance`](Self::advance).
    pub fn pause(&mut self) {
        self.is_paused = true;
        self.pacer.pause();
        self.latch.clear();
        (self.unseen_since, self.response) = (None, None);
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
