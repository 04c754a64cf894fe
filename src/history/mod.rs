//! The append-only record of a run: start states, and a frame for every tick.

mod event;
pub mod file;
mod object;
pub mod parts;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use event::{Cause, Deed, Event, Handling, Refusal, Spot};
pub use object::{Object, ObjectId, Part, PartVisitor};

use crate::math::{Tick, digest};

/// Records kept in memory for readers to catch up from. The file holds the rest. It is over twice
/// what a frame can add, and no more, because a busy tick's record is large enough to crowd the cache.
const RECORDS_KEPT: usize = 48;

/// Objects, by id. They are boxed because they are large, and a map moves its values about.
pub type Objects = BTreeMap<ObjectId, Box<Object>>;

/// Every object, as a level begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub tick: Tick,
    pub level: String,
    pub objects: Objects,
}

/// What one tick did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub tick: Tick,
    /// The new state of each part that changed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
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
pub struct Cursor(usize);

/// The latest records, and the state that all the records add up to.
#[derive(Default)]
pub struct History {
    recent: VecDeque<Arc<Record>>,
    appended: usize,
    tick: Tick,
    level: String,
    objects: Objects,
}

impl History {
    pub fn append(&mut self, record: Arc<Record>) {
        match &*record {
            Record::Start(start) => {
                self.tick = start.tick;
                self.level.clone_from(&start.level);
                self.objects.clone_from(&start.objects);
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
        let unread = self.appended - std::mem::replace(&mut cursor.0, self.appended);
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
        };
        (start, Cursor(self.appended))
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
