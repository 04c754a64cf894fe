//! What loops in a level: its ambience, room by room, and its music.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::{LevelReader, read_each};
use crate::content::ContentError;
use crate::content::sound::Cue;
use crate::state::parts::{Condition, Story};

#[derive(Default)]
pub struct Soundscape {
    ambience: Cue,
    /// Each with its least and its greatest corner.
    rooms: Vec<(Cue, [Vec3; 2])>,
    calm: Option<Cue>,
    fight: Option<Cue>,
    after: Vec<(Condition, Cue)>,
}

impl Soundscape {
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.after.iter().map(|(when, _)| when)
    }

    pub fn ambience(&self, head: Vec3) -> &Cue {
        let mut rooms = self.rooms.iter();
        let room = rooms.find(|(_, [least, most])| head.clamp(*least, *most) == head);
        room.map_or(&self.ambience, |(cue, _)| cue)
    }

    pub fn music(&self, story: &Story, is_fighting: bool) -> Option<&Cue> {
        let after = self.after.iter().find(|(when, _)| story.meets(when));
        (self.fight.as_ref().filter(|_| is_fighting))
            .or(after.map(|(_, cue)| cue))
            .or(self.calm.as_ref())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RoomEntry {
    ambience: Spanned<String>,
    at: Vec3,
    size: Vec3,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MusicEntry {
    calm: Option<Spanned<String>>,
    fight: Option<Spanned<String>>,
    after: BTreeMap<Spanned<String>, Spanned<String>>,
}

impl LevelReader<'_> {
    pub fn soundscape(
        &self,
        ambience: Option<Spanned<String>>,
        rooms: Vec<RoomEntry>,
        music: MusicEntry,
    ) -> Result<Soundscape, ContentError> {
        let sound = |name: Spanned<String>| self.content.sounds.named(&name, self.source);
        let room = |RoomEntry { ambience, at, size }| {
            let least = at - size.abs().with_y(0.0) / 2.0;
            Ok((sound(ambience)?, [least, least + size.abs()]))
        };
        let after = |(when, name)| Ok((self.names.condition(&when)?, sound(name)?));
        Ok(Soundscape {
            ambience: ambience.map_or(Ok(Cue::Surf), sound)?,
            rooms: read_each(rooms, room)?,
            calm: music.calm.map(sound).transpose()?,
            fight: music.fight.map(sound).transpose()?,
            after: read_each(music.after, after)?,
        })
    }
}
