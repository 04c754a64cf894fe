//! Asking for a run to end, and what went wrong in it.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::anyhow;
use bevy::prelude::*;

/// Ends the run in good order.
#[derive(Event)]
pub struct Quit;

/// While this exists, closing the window does not end the run, and whoever put it there must ask.
#[derive(Resource)]
pub struct Unsaved;

/// The first thing that went wrong. It outlives the app, to become the exit status.
#[derive(Resource, Clone, Default)]
pub struct Outcome(Arc<Mutex<Option<anyhow::Error>>>);

impl Outcome {
    pub fn fail(&self, error: impl Into<anyhow::Error>) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert(error.into());
    }

    pub(crate) fn into_result(self, exit: AppExit) -> anyhow::Result<()> {
        /// What Bevy exits with when the player presses Ctrl+C.
        const INTERRUPTED: AppExit = AppExit::from_code(130);
        match self.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(error) => Err(error),
            None if exit.is_success() || exit == INTERRUPTED => Ok(()),
            None => Err(anyhow!("the engine stopped; the lines above say why")),
        }
    }
}
