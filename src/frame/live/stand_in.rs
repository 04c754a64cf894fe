//! Another session takes the place of the one being played, which waits untouched. A fitting is
//! played so, and a trial from the moment that its recording may be kept.

use bevy::prelude::*;

use super::{PlayedGame, RunningGame};
use crate::base::profiler::Profiler;
use crate::frame::SpectatorMoved;
use crate::input::Command;
use crate::session::Session;

pub fn begin_stand_in(world: &mut World, mut session: Session) {
    session.share_profiler(world.resource::<Profiler>().clone());
    session.commit();
    if let RunningGame::Playing(playing) = &mut *world.resource_mut() {
        let stand_in = PlayedGame::of(session, None, default());
        playing.waiting = Some(std::mem::replace(playing, stand_in.into()));
    }
    world.trigger(SpectatorMoved);
}

/// The stand-in is dropped, and the session that waited goes on.
pub fn end_stand_in(world: &mut World) {
    if let RunningGame::Playing(playing) = &mut *world.resource_mut()
        && let Some(mut waiting) = playing.waiting.take()
    {
        // The head and the buttons are no longer as it last saw them.
        waiting.session.command(Command::Refocus);
        *playing = waiting;
    }
    world.trigger(SpectatorMoved);
}
