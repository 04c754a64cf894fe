//! What anything can tell the view, without depending on it.

use bevy::prelude::*;

use crate::content::language::Phrase;

/// Something to tell the player, for a few seconds.
#[derive(Event)]
pub struct Notice(pub Phrase);

impl Notice {
    pub fn of(text: impl Into<Phrase>) -> Self {
        Self(text.into())
    }
}

/// A spectator has been put somewhere else.
#[derive(Event)]
pub struct SpectatorMoved;

/// What the game has had to start without, for the menu to say.
#[derive(Resource, Default)]
pub struct StartFaults(pub Vec<Phrase>);
