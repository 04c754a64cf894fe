//! Joins input, rules, History and file. Only a [`Session`] appends to the History.

mod live;
mod loading;

use std::path::Path;
use std::sync::Arc;

pub use live::Live;
pub(crate) use live::{LivePlugin, finish};
pub(crate) use loading::Loader;

use crate::content::Content;
use crate::history::file::{Entry, Recorder, WriteError};
use crate::history::parts::{Clock, Game, Story};
use crate::history::{History, ObjectId, Record};
use crate::input::Input;
use crate::meter::Meter;
use crate::rules::stage::Stage;
use crate::rules::{Judge, Opening, Rules};

/// One run of the game.
pub struct Session {
    content: Arc<Content>,
    rules: Rules,
    history: History,
    recorder: Option<Recorder>,
}

impl Session {
    /// Starts a run, and a recording of it if there is a path for one.
    pub fn start(
        content: Arc<Content>,
        opening: Opening,
        recording: Option<&Path>,
    ) -> Result<Self, WriteError> {
        let header = Entry::Header {
            build: crate::BUILD.into(),
            seed: opening.seed,
        };
        let (rules, start) = Rules::new(content.clone(), opening);
        let mut session = Self {
            content,
            rules,
            history: History::default(),
            recorder: recording.map(Recorder::create).transpose()?,
        };
        session.write(header)?;
        session.append(start)?;
        Ok(session)
    }

    /// Runs one tick. An error means that the recording has stopped; the tick has still run.
    pub fn tick(&mut self, input: Input) -> Result<(), WriteError> {
        let input = input.quantised();
        let records = self.rules.tick(&input);
        let mut written = self.write(Entry::Input(input.into()));
        for record in records {
            written = written.and(self.append(record));
        }
        written
    }

    /// Closes the recording, and waits until it is on disk.
    pub fn finish(&mut self) -> Result<(), WriteError> {
        self.recorder.take().map_or(Ok(()), Recorder::finish)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Phase, score and lives, as the History has them.
    pub fn game(&self) -> &Game {
        let game = self.history.objects()[ObjectId::GAME].game.as_ref();
        game.expect("every start state holds the game")
    }

    pub fn story(&self) -> &Story {
        let story = self.history.objects()[ObjectId::GAME].story.as_ref();
        story.expect("every start state holds the story")
    }

    /// The play clock, as the History has it.
    pub fn clock(&self) -> Clock {
        let clock = self.history.objects()[ObjectId::GAME].clock;
        clock.expect("every start state holds the clock")
    }

    pub fn meter(&self) -> &Meter {
        self.rules.meter()
    }

    /// Tries commands without committing them.
    pub fn judge(&self) -> Judge<'_> {
        self.rules.judge()
    }

    /// The level being played.
    pub fn stage(&self) -> &Stage {
        self.rules.stage()
    }

    /// Every level that can be entered.
    pub fn stages(&self) -> &[Arc<Stage>] {
        self.rules.stages()
    }

    /// Levels that have been built in the background, and wait for an input to say that they have loaded.
    pub fn offered(&self) -> &[Arc<Stage>] {
        self.rules.offered()
    }

    pub fn offer(&mut self, stage: Arc<Stage>) {
        self.rules.offer(stage);
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    fn append(&mut self, record: Record) -> Result<(), WriteError> {
        let record = Arc::new(record);
        self.history.append(record.clone());
        self.write(Entry::Record(record))
    }

    fn write(&mut self, entry: Entry) -> Result<(), WriteError> {
        self.recorder
            .as_mut()
            .map_or(Ok(()), |recorder| recorder.append(entry))
    }
}
