//! The append-only record of a run: a start state, and then a delta for every tick. `file` stores it as
//! a recording or a save, and `audit` checks one against the promises.
//!
//! Start with [`Record`] and [`History`].

pub mod audit;
pub mod file;
mod validator;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

pub use validator::Validator;

use crate::base::math::{Tick, digest};
use crate::state::parts::{Clock, Consent, Game, Harbour, Story, Tally, Watch};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId, Objects, PlayerState, bounded};

/// Records kept in memory for readers to catch up from. The file holds the rest. It is over twice
/// what a frame can add, and no more, because a busy tick's record is large enough to crowd the cache.
pub const RECORDS_KEPT: usize = 48;
/// Longer than any action lasts.
const LATELY_S: f32 = 5.0;
const MOST_LATELY: usize = 256;
const WHOLE: &str = "the rules, and the reader of a file, give only whole start states";

/// Every object: as a level begins, as a run is taken over, or for a reader who joins late.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub tick: Tick,
    pub level: String,
    #[serde(deserialize_with = "bounded")]
    pub objects: Objects,
    /// The events of the last few seconds, each with the play clock's time, for whatever is still
    /// acting them out. There are none as a level begins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lately: Vec<(Tick, Event)>,
}

/// What one tick did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub tick: Tick,
    /// The new state of each part that changed.
    #[serde(
        default,
        skip_serializing_if = "BTreeMap::is_empty",
        deserialize_with = "bounded"
    )]
    pub changed: Objects,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<ObjectId>,
    /// What happened, who did it and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<Event>,
}

/// One item of the History.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Start(Start),
    Frame(Frame),
}

impl Record {
    pub fn tick(&self) -> Tick {
        match self {
            Self::Start(start) => start.tick,
            Self::Frame(frame) => frame.tick,
        }
    }

    /// Its context.
    pub fn events(&self) -> impl Iterator<Item = Timed<'_>> {
        let (tick, context) = match self {
            Self::Start(start) => (start.tick, &[][..]),
            Self::Frame(frame) => (frame.tick, &frame.context[..]),
        };
        context.iter().map(move |event| Timed { tick, event })
    }
}

/// An event with its tick, as `skerry history` prints it.
#[derive(Serialize)]
pub struct Timed<'a> {
    pub tick: Tick,
    #[serde(flatten)]
    pub event: &'a Event,
}

/// How far a reader has got.
#[derive(Default)]
pub struct Cursor {
    /// Of its History, or none for whichever it first reads.
    serial: Option<u64>,
    read: usize,
}

/// The latest records, and the state that all the records add up to.
pub struct History {
    /// Tells it from every other in this process.
    serial: u64,
    recent: VecDeque<Arc<Record>>,
    appended: usize,
    tick: Tick,
    level: String,
    objects: Objects,
    lately: VecDeque<(Tick, Event)>,
}

impl Default for History {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: MADE.fetch_add(1, Ordering::Relaxed),
            recent: VecDeque::new(),
            appended: 0,
            tick: Tick(0),
            level: String::new(),
            objects: Objects::new(),
            lately: VecDeque::new(),
        }
    }
}

impl History {
    pub fn append(&mut self, record: Arc<Record>) {
        match &*record {
            Record::Start(start) => {
                self.tick = start.tick;
                self.level.clone_from(&start.level);
                self.objects.clone_from(&start.objects);
                self.lately = start.lately.iter().cloned().collect();
            }
            Record::Frame(frame) => {
                self.tick = frame.tick;
                for (id, change) in &frame.changed {
                    match self.objects.get_mut(id) {
                        Some(object) => object.merge(change),
                        None => _ = self.objects.insert(id.clone(), change.clone()),
                    }
                }
                for id in &frame.removed {
                    self.objects.remove(id);
                }
                self.remember(&frame.context);
            }
        }
        if self.recent.len() == RECORDS_KEPT {
            self.recent.pop_front();
        }
        self.recent.push_back(record);
        self.appended += 1;
    }

    /// The records that came after `cursor`, which moves on to the end.
    ///
    /// # Panics
    /// If the reader has fallen further behind than the History keeps in memory.
    pub fn read<'a>(
        &'a self,
        cursor: &mut Cursor,
    ) -> impl Iterator<Item = &'a Arc<Record>> + use<'a> {
        let unread = self.appended - std::mem::replace(cursor, self.end()).read;
        let first = self.recent.len().checked_sub(unread);
        let first = first.expect("readers keep up, because catch-up is bounded");
        self.recent.range(first..)
    }

    /// The present as a start state, for a reader who joins late, and a cursor to go on from it.
    pub fn join(&self) -> (Start, Cursor) {
        let start = Start {
            tick: self.tick,
            level: self.level.clone(),
            objects: self.objects.clone(),
            lately: self.lately.iter().cloned().collect(),
        };
        (start, self.end())
    }

    /// What came after `cursor`, or the present as a start state if it cannot go on from there.
    pub fn catch_up(&self, cursor: &mut Cursor) -> Vec<Arc<Record>> {
        if self.goes_on_from(cursor) {
            return self.read(cursor).cloned().collect();
        }
        let start;
        (start, *cursor) = self.join();
        vec![Record::Start(start).into()]
    }

    /// A cursor with nothing left to read.
    pub fn end(&self) -> Cursor {
        Cursor {
            serial: Some(self.serial),
            read: self.appended,
        }
    }

    /// Whether a reader can [`read`](Self::read) on from there. If not, a save has been loaded or a
    /// replay has jumped, and it must [`join`](Self::join) again.
    pub fn goes_on_from(&self, cursor: &Cursor) -> bool {
        cursor.serial == Some(self.serial) && self.appended - cursor.read <= self.recent.len()
    }

    pub fn level(&self) -> &str {
        &self.level
    }

    /// Phase, score and lives.
    pub fn game(&self) -> &Game {
        self.objects[ObjectId::GAME].game.as_ref().expect(WHOLE)
    }

    pub fn story(&self) -> &Story {
        self.objects[ObjectId::GAME].story.as_ref().expect(WHOLE)
    }

    /// The play clock.
    pub fn clock(&self) -> Clock {
        self.objects[ObjectId::GAME].clock.expect(WHOLE)
    }

    pub fn settings(&self) -> Settings {
        self.objects[ObjectId::GAME].settings.expect(WHOLE)
    }

    /// A recording from before version 4 has no gunners.
    pub fn harbour(&self) -> &Harbour {
        static EMPTY: Harbour = Harbour {
            consent: Consent::NoGunners,
            gunners: BTreeMap::new(),
        };
        self.objects[ObjectId::GAME]
            .harbour
            .as_ref()
            .unwrap_or(&EMPTY)
    }

    /// A recording from before version 5 has none.
    pub fn tally(&self) -> Option<&Tally> {
        self.objects[ObjectId::GAME].tally.as_ref()
    }

    pub fn watch(&self) -> Option<&Watch> {
        self.objects[ObjectId::GAME].watch.as_ref()
    }

    pub fn player(&self) -> PlayerState<'_> {
        PlayerState::of(&self.objects).expect(WHOLE)
    }

    fn remember(&mut self, context: &[Event]) {
        let clock = self.objects.get(ObjectId::GAME).and_then(|game| game.clock);
        let now = clock.map_or(Tick(0), |clock| clock.now);
        self.lately
            .extend(context.iter().map(|event| (now, event.clone())));
        let is_old = |(at, _): &(Tick, Event)| at.after(LATELY_S) < now;
        while self.lately.len() > MOST_LATELY || self.lately.front().is_some_and(is_old) {
            self.lately.pop_front();
        }
    }

    /// The latest tick.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Every object as it now stands.
    pub fn objects(&self) -> &Objects {
        &self.objects
    }

    /// A digest of every bit of the present state.
    pub fn state_hash(&self) -> u64 {
        digest(&(self.tick, &self.objects))
    }
}
