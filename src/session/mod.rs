//! One run of the game, and all that can be done with a run and no window: saves and autosaves,
//! replays, hot reload, bots and the network.
//!
//! Start with [`Session`], which joins input, rules, History and file. Only a session appends to the
//! History. A [`Playback`] shows one that was made elsewhere.

pub mod bot;
mod checkpoint;
mod continuing;
mod crew;
pub mod deeds;
mod game_view;
mod hot_reload;
mod joined;
mod landmarks;
mod loading;
pub mod net;
mod playback;
mod recorded;
mod replay;
pub mod saves;
pub mod tutorial;
mod verify;
mod world;

use std::path::Path;
use std::sync::Arc;

pub use continuing::{Continuation, ResumePoint};
pub use crew::Crew;
pub use game_view::GameView;
pub use hot_reload::HotReload;
pub use joined::JoinedGame;
pub(crate) use loading::LevelLoader;
pub use playback::Playback;
pub use recorded::Recorded;
pub use replay::Replay;
pub use verify::{Verdict, verify};
pub use world::GameWorld;

use crate::base::math::digest;
use crate::base::profiler::Profiler;
use crate::content::Content;
use crate::history::file::{ContentRef, Entry, Header, Recorder, WriteError};
use crate::history::{History, Record, Start};
use crate::input::{Command, Input};
use crate::rules::stage::Stage;
use crate::rules::{Judge, Opening, Rules};
use crate::state::Event;
use crate::state::parts::{Clock, Game, Story};
use crate::state::settings::Settings;

/// One run of the game.
pub struct Session {
    id: u64,
    content: Arc<Content>,
    rules: Rules,
    history: History,
    recorder: Option<Recorder>,
    /// To go with the next input.
    commands: Vec<Command>,
    has_been_played: bool,
}

impl Session {
    /// Starts a run, and a recording of it if there is a path for one.
    pub fn start(
        content: Arc<Content>,
        opening: Opening,
        recording: Option<&Path>,
    ) -> Result<Self, WriteError> {
        let recorder = recording.map(Recorder::create).transpose()?;
        Ok(Self::start_with(content, opening, recorder))
    }

    pub fn start_with(content: Arc<Content>, opening: Opening, recorder: Option<Recorder>) -> Self {
        Self::open(Rules::new(content.clone(), opening), content, recorder)
    }

    /// Goes on from a recorded state, with whoever gives the next input at the controls.
    /// `recorder` already has all that led to that state.
    pub fn resume(
        GameWorld {
            content,
            mut stages,
            route,
        }: GameWorld,
        state: &Start,
        recorder: impl FnOnce() -> anyhow::Result<Option<Recorder>>,
    ) -> anyhow::Result<Self> {
        stages.sort_by_key(|stage| stage.level.name != state.level);
        anyhow::ensure!(
            stages
                .first()
                .is_some_and(|it| it.level.name == state.level),
            "there is no level named `{}`",
            state.level
        );
        content
            .check_fit(&state.objects, state.objects.keys())
            .map_err(anyhow::Error::msg)?;
        let mut session = Self::open(
            Rules::resume(content.clone(), stages, route, state),
            content,
            recorder()?,
        );
        session.command(Command::Handover);
        // Its file has all that led to this state.
        session.has_been_played = true;
        Ok(session)
    }

    fn open(
        (rules, start): (Rules, Record),
        content: Arc<Content>,
        recorder: Option<Recorder>,
    ) -> Self {
        let mut session = Self {
            id: fastrand::u64(1..1 << 53),
            content,
            rules,
            history: History::default(),
            recorder,
            commands: Vec::new(),
            has_been_played: false,
        };
        let mut header = session.header();
        if let Some(recorder) = &session.recorder {
            let levels = world::within_reach(&header.levels, &header.route, &session.content);
            let names = levels
                .into_iter()
                .filter(|it| it.text.is_none())
                .map(|it| it.name);
            let pack = session.content.pack(&Vec::from_iter(names));
            header.world = ContentRef::Carried {
                pack: digest(&pack),
                protected: session.content.protected_digest(),
            };
            recorder.append(vec![Entry::Pack(pack)]);
        }
        session.append(Entry::Header(header), [start].into_iter());
        session
    }

    fn header(&self) -> Header {
        Header {
            build: crate::base::build::name().into(),
            id: self.id,
            levels: self.stages().iter().map(|stage| stage.source()).collect(),
            route: self.rules.route().into(),
            ..Header::default()
        }
    }

    /// For a resumed run whose input goes on just as it was recorded, and so needs no handing over.
    pub fn with_the_same_hands(mut self) -> Self {
        self.commands.retain(|it| *it != Command::Handover);
        self
    }

    /// Adds a command to the next input.
    pub fn command(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// A person gets their own settings, and the game waits in its menu until they are ready.
    pub(crate) fn hand_to_player(&mut self, settings: &Settings) {
        let changes = self.history.settings().changes_to(settings);
        self.commands.extend(
            changes
                .into_iter()
                .map(Command::Set)
                .chain([Command::Pause]),
        );
    }

    /// Runs one tick. An error means that the disk is taking no more; the tick has still run.
    pub fn tick(&mut self, mut input: Input) -> Result<(), WriteError> {
        input.commands.splice(..0, self.commands.drain(..));
        let input = input.quantised();
        let records = self.rules.tick(&input);
        self.append(Entry::Input(input.into()), records);
        self.recorder.as_ref().map_or(Ok(()), Recorder::health)
    }

    /// Gives a new recording its name. Until then, a run that fails has replaced nothing.
    pub fn commit(&self) {
        self.recorder.as_ref().map(Recorder::commit);
    }

    /// Closes the recording, and waits until it is on disk.
    pub fn finish(&mut self) -> Result<(), WriteError> {
        self.recorder.take().map_or(Ok(()), Recorder::finish)
    }

    /// Whether there is any play in its recording. The present state cannot say, because starting a
    /// level again sets the play clock back.
    pub fn has_been_played(&self) -> bool {
        self.has_been_played
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn game(&self) -> &Game {
        self.history.game()
    }

    pub fn story(&self) -> &Story {
        self.history.story()
    }

    pub fn clock(&self) -> Clock {
        self.history.clock()
    }

    pub fn profiler(&self) -> &Profiler {
        self.rules.profiler()
    }

    /// From now on, ticks are charged to this.
    pub fn share_profiler(&mut self, profiler: Profiler) {
        self.rules.share_profiler(profiler);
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

    /// What its recording and its telemetry call it.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The levels that lead one to the next.
    pub fn route(&self) -> &[String] {
        self.rules.route()
    }

    pub fn shared_content(&self) -> &Arc<Content> {
        &self.content
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    fn append(&mut self, cause: Entry, records: impl Iterator<Item = Record>) {
        let (mut entries, mut is_landmark) = (vec![cause], false);
        for record in records.map(Arc::new) {
            is_landmark |= record
                .events()
                .any(|it| matches!(it.event, Event::Checkpoint { .. } | Event::Mark));
            self.history.append(record.clone());
            self.has_been_played |= !self.game().is_at_title();
            entries.push(Entry::Record(record));
        }
        if let Some(recorder) = &self.recorder {
            recorder.append(entries);
            if is_landmark {
                recorder.flush();
            }
        }
    }
}
