//! What anything can tell the view, without depending on it.

use std::borrow::Cow;

use bevy::prelude::*;

/// Something to tell the player, for a few seconds.
#[derive(Event)]
pub struct Notice(pub Cow<'static, str>);

impl Notice {
    pub fn of(text: impl Into<Cow<'static, str>>) -> Self {
        Self(text.into())
    }
}

/// A spectator has been put somewhere else.
#[derive(Event)]
pub struct SpectatorMoved;

/// What the game has had to start without, for the menu to say.
#[derive(Resource, Default)]
pub struct StartFaults(pub Vec<String>);
