//! A recording, and the worlds that it can be shown or played on in.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};
use bevy::log::warn;

use super::Session;
use super::world::{GameWorld, Guess, is_story, recorded_content};
use crate::base::math::Tick;
use crate::content::Content;
use crate::content::language::{Phrase, phrase};
use crate::history::Start;
use crate::history::file::{ContentRef, Header, RecordingReader};
use crate::rules::stage::Stage;

pub struct Recorded {
    pub reader: RecordingReader,
    /// This PC's own content, and those of its levels that have been built already.
    pub(super) installed: Arc<Content>,
    pub(super) built: Vec<Arc<Stage>>,
    /// The latest of its own worlds to be asked for.
    world: Mutex<Option<(Header, Arc<GameWorld>)>>,
}

impl Recorded {
    /// Any damage is logged.
    pub fn open(
        path: &Path,
        installed: &Arc<Content>,
        built: &[Arc<Stage>],
    ) -> anyhow::Result<Self> {
        let reader = RecordingReader::open(path)?;
        reader.damage.iter().for_each(|damage| warn!("{damage}"));
        Ok(Self {
            reader,
            installed: installed.clone(),
            built: built.to_vec(),
            world: Mutex::default(),
        })
    }

    /// Whether it is of more than one level, and so may be someone's progress.
    pub fn is_story(&self) -> bool {
        is_story(&self.route_of(&self.reader.header))
    }

    /// What a player who goes on from its end should be told, if anything is missing from it.
    pub fn loss(&self) -> Option<Phrase> {
        let end = self.reader.last.as_clock();
        match self.reader.damage.as_ref().map(|it| it.lost_s) {
            Some(Some(lost_s)) => Some(phrase!("notice-damaged", seconds = lost_s.ceil())),
            None if self.reader.is_closed() => None,
            _ => Some(phrase!("notice-cut-off", time = Phrase::Verbatim(end))),
        }
    }

    /// The world that a stretch of it was played in. It is the same one for as long as that does not change.
    pub fn world(&self, stretch: usize) -> anyhow::Result<Arc<GameWorld>> {
        let header = self.reader.header_of(stretch)?;
        let mut latest = self.world.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((before, world)) = &*latest
            && (before.world, before.manifest) == (header.world, header.manifest)
            && header
                .levels
                .iter()
                .all(|level| world.stages.iter().any(|it| it.source() == *level))
            && before.route == header.route
        {
            return Ok(world.clone());
        }
        let content = self.content(stretch, Guess::AsInstalled)?;
        let built = if Arc::ptr_eq(&content, &self.installed) {
            &self.built[..]
        } else {
            &[]
        };
        let world = GameWorld::build(content, &header.levels, self.route_of(&header), built);
        let world = Arc::new(world.with_context(|| self.name())?);
        *latest = Some((header, world.clone()));
        Ok(world)
    }

    pub(super) fn content(&self, stretch: usize, guess: Guess) -> anyhow::Result<Arc<Content>> {
        let (header, pack) = (
            self.reader.header_of(stretch)?,
            self.reader.pack_of(stretch)?,
        );
        Ok(recorded_content(
            (&header, pack),
            (&self.reader.path, &self.installed),
            guess,
        )?)
    }

    pub(super) fn route_of(&self, header: &Header) -> Vec<String> {
        // Before version 3, a file did not say whether its levels led anywhere.
        const STORY_THEN: [&str; 4] = ["boathouse", "landing", "works", "lantern"];
        let is_early =
            header.manifest.is_none() && !matches!(header.world, ContentRef::Carried { .. });
        match is_early
            && header
                .levels
                .iter()
                .all(|it| STORY_THEN.contains(&&*it.name))
        {
            true => STORY_THEN.map(String::from).into(),
            false => header.route.clone(),
        }
    }

    /// A game that goes on from `tick` in the recording's own world, in a new file if there is a path for one.
    pub fn take_over(&self, tick: Tick, recording: Option<&Path>) -> anyhow::Result<Session> {
        self.as_it_was(tick)?.start_in(recording)
    }

    /// The state after that tick, and the stretch that it is in.
    pub fn state_at(&self, tick: Tick) -> anyhow::Result<(Start, usize)> {
        let last = self.reader.last;
        ensure!(
            tick <= last,
            "{}: there is no tick {}; its last is {}",
            self.name(),
            tick.0,
            last.0
        );
        let sought = self.reader.seek(tick)?;
        Ok((
            sought.history.join().0,
            self.reader.stretch_at(&sought.rest),
        ))
    }

    pub(super) fn name(&self) -> String {
        self.reader.path.display().to_string()
    }
}
