//! Checks records that come from outside. A checksum or a cipher shows that the bytes are as they
//! were sent, and not that they make sense.

use std::collections::BTreeSet;

use super::{Frame, Start};
use crate::base::math::Tick;
use crate::state::{MOST_OBJECTS, ObjectId, PlayerState};

/// What passes it adds up to a whole state.
#[derive(Default)]
pub struct Validator {
    /// The latest tick, and the objects that there then were.
    so_far: Option<(Tick, BTreeSet<ObjectId>)>,
}

impl Validator {
    pub fn start(&mut self, start: &Start) -> Result<(), &'static str> {
        let game = start.objects.get(ObjectId::GAME);
        let has_game = game.is_some_and(|it| {
            it.game.is_some()
                && it.story.is_some()
                && it.clock.is_some()
                && it.settings.is_some()
                && it.rng.is_some()
        });
        let is_next = self
            .so_far
            .as_ref()
            .is_none_or(|(tick, _)| *tick == start.tick);
        self.so_far = Some((start.tick, start.objects.keys().cloned().collect()));
        match has_game && is_next && PlayerState::of(&start.objects).is_some() {
            true => Ok(()),
            false => Err("a start state is out of place, or lacks the game or the player"),
        }
    }

    pub fn frame(&mut self, frame: &Frame) -> Result<(), &'static str> {
        let (tick, ids) = self
            .so_far
            .as_mut()
            .ok_or("a frame comes before any start state")?;
        let is_next = std::mem::replace(tick, frame.tick).0.checked_add(1) == Some(frame.tick.0);
        ids.extend(frame.changed.keys().cloned());
        frame.removed.iter().for_each(|id| _ = ids.remove(id));
        let is_whole = ids.contains(ObjectId::GAME) && ids.contains(ObjectId::PLAYER);
        match is_next && is_whole && ids.len() <= MOST_OBJECTS {
            true => Ok(()),
            false => Err("a frame does not follow from the one before"),
        }
    }
}
