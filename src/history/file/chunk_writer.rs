//! Turns entries into chunks, and adds the snapshots. It follows the History for itself, so a
//! snapshot costs the game nothing and cannot disturb it.

use super::Entry;
use super::chunk::{self, ChunkKind};
use crate::base::math::{Tick, digest};
use crate::history::{History, Record};

/// Ten seconds. A seek reads no more frames than this.
const TICKS_A_SNAPSHOT: u32 = 900;
/// A run that is faster than real time closes a chunk at this size.
const CHUNK_BYTES: usize = 512 << 10;

#[derive(Default)]
pub(super) struct ChunkWriter {
    /// Whole chunks, for the caller to take.
    pub out: Vec<u8>,
    /// The digest of the latest pack in the file.
    pub pack: Option<u64>,
    history: Option<History>,
    plain: Vec<u8>,
    opening: ChunkKind,
}

impl ChunkWriter {
    pub fn add(&mut self, entry: &Entry) {
        match entry {
            Entry::Pack(pack) => {
                let digest = Some(digest(pack));
                if std::mem::replace(&mut self.pack, digest) != digest {
                    self.open(ChunkKind::Pack);
                    self.encode(pack);
                    self.close();
                }
                return;
            }
            // One from another file says no more than this packer's own.
            Entry::Snapshot(_) if self.history.is_some() => return,
            Entry::Snapshot(start) => {
                self.history
                    .get_or_insert_default()
                    .append(Record::Start(*start.clone()).into());
                self.open(ChunkKind::Snapshot);
            }
            Entry::Header(_) => self.open(ChunkKind::Header),
            Entry::Input(_) if self.plain.len() >= CHUNK_BYTES => self.close(),
            Entry::Record(record) => self.history.get_or_insert_default().append(record.clone()),
            Entry::Input(_) | Entry::End => {}
        }
        self.encode(entry);
        if let (Entry::Record(record), Some(history)) = (entry, &self.history)
            && matches!(&**record, Record::Frame(frame) if frame.tick.0.is_multiple_of(TICKS_A_SNAPSHOT))
        {
            let snapshot = Entry::Snapshot(history.join().0.into());
            self.open(ChunkKind::Snapshot);
            self.encode(&snapshot);
        }
    }

    /// Ends the present chunk. That is only ever between two ticks.
    pub fn close(&mut self) {
        if !self.plain.is_empty() {
            let last = self.tick();
            chunk::pack(
                std::mem::take(&mut self.opening),
                last,
                &self.plain,
                &mut self.out,
            );
            self.plain.clear();
        }
    }

    /// The chunk that would close the file here.
    pub fn ending(&self) -> Vec<u8> {
        let mut last = Self::default();
        last.encode(&Entry::End);
        chunk::pack(ChunkKind::Other, self.tick(), &last.plain, &mut last.out);
        last.out
    }

    fn tick(&self) -> Tick {
        self.history.as_ref().map(History::tick).unwrap_or_default()
    }

    fn open(&mut self, opening: ChunkKind) {
        self.close();
        self.opening = opening;
    }

    fn encode(&mut self, entry: &impl serde::Serialize) {
        ciborium::into_writer(entry, &mut self.plain).expect("a Vec takes any write");
    }
}
