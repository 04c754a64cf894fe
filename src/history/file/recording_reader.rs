//! A recording that is open for seeking.

use std::fmt::{self, Display};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::chunk::ChunkKind;
use super::chunk_writer::ChunkWriter;
use super::entry_reader::{ReadFault, WRONG_PACK};
use super::{ContentRef, Entry, EntryReader, Header, ReadError, VERSION};
use crate::base::math::{Tick, digest};
use crate::content::pack::{LevelSource, Pack};
use crate::history::{History, Record, Start};

/// Earlier versions have no snapshots, and no labels on their chunks.
const FIRST_SEEKABLE: u32 = 3;

pub struct RecordingReader {
    pub path: PathBuf,
    version: u32,
    /// A file that cannot be sought in is read through a copy in this version.
    migrated: Option<NamedTempFile>,
    /// Where each chunk that can be read from begins, and the tick before it.
    keys: Vec<(Tick, u64)>,
    /// Where each header is, and the latest pack before it.
    headers: Vec<(u64, Option<u64>)>,
    last_pack_at: Option<u64>,
    /// The latest.
    pub header: Header,
    /// The last tick that is whole.
    pub last: Tick,
    /// Where the last whole chunk ends.
    pub(super) whole_bytes: u64,
    pub damage: Option<Damage>,
}

/// What comes after the last whole chunk.
pub struct Damage {
    error: ReadError,
    /// Going by its size. Of a file that is cut off, there is no telling.
    pub lost_s: Option<f64>,
}

impl Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.lost_s {
            Some(lost_s) => write!(
                out,
                "{}, and about {:.0} s of play after it are lost",
                self.error,
                lost_s.ceil()
            ),
            None => write!(out, "{}, and any play after it is lost", self.error),
        }
    }
}

/// The state at one tick.
pub struct SeekResult {
    pub history: History,
    /// What led to it: a start state, and the records since.
    pub lead_in: Vec<Arc<Record>>,
    /// What comes after it.
    pub rest: EntryReader,
}

impl RecordingReader {
    /// It checks every chunk, and unpacks only the last header.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let mut entries = EntryReader::open(path)?;
        if entries.version < FIRST_SEEKABLE {
            return Self::migrate(entries);
        }
        let mut reader = Self {
            path: path.into(),
            version: entries.version,
            migrated: None,
            headers: Vec::new(),
            last_pack_at: None,
            keys: Vec::new(),
            header: Header::default(),
            last: Tick(0),
            whole_bytes: 0,
            damage: None,
        };

        let error = loop {
            let chunk = match entries.next_chunk() {
                Ok(Some(chunk)) => chunk,
                ended => break ended.err().map(|fault| entries.fail(fault)),
            };
            let (opening, last) = chunk.label().unwrap_or_default();
            reader.whole_bytes = chunk.end();
            if opening == ChunkKind::Pack {
                reader.last_pack_at = Some(chunk.offset);
                continue;
            }
            reader.headers.extend(
                (opening == ChunkKind::Header).then_some((chunk.offset, reader.last_pack_at)),
            );
            reader
                .keys
                .extend((opening != ChunkKind::Other).then_some((reader.last, chunk.offset)));
            reader.last = last;
        };
        if reader.headers.is_empty() {
            return Err(error.unwrap_or_else(|| entries.fail(ReadFault::Empty)));
        }
        reader.header = reader.header_of(reader.headers.len() - 1)?;
        let start_bytes = reader.headers[0].0;
        reader.damage = error.map(|error| reader.weigh(error, start_bytes..reader.whole_bytes));
        Ok(reader)
    }

    /// The stretch of play that a reader of this file has come to. Each begins with a header.
    pub fn stretch_at(&self, entries: &EntryReader) -> usize {
        self.stretch_from(entries.chunk_offset)
    }

    fn stretch_from(&self, offset: u64) -> usize {
        let begun = self.headers.partition_point(|&(at, _)| at <= offset);
        begun.saturating_sub(1)
    }

    pub fn header_of(&self, stretch: usize) -> Result<Header, ReadError> {
        let mut entries = self.read_from(self.headers[stretch].0)?;
        let Some(Entry::Header(mut header)) = entries.next().transpose()? else {
            return Err(entries.fail(ReadFault::Empty));
        };
        // Versions 1 and 2 name no levels.
        if header.levels.is_empty() {
            header.levels.clone_from(&self.header.levels);
        }
        Ok(header)
    }

    /// The content that a stretch carries, if it does.
    pub fn pack_of(&self, stretch: usize) -> Result<Option<Arc<Pack>>, ReadError> {
        let ContentRef::Carried { pack: wanted, .. } = self.header_of(stretch)?.world else {
            return Ok(None);
        };
        let (header_at, pack_at) = self.headers[stretch];
        let offset = pack_at.unwrap_or(header_at);
        let mut entries = self.read_from(offset)?;
        match entries.next().transpose()? {
            Some(Entry::Pack(pack)) if digest(&pack) == wanted => Ok(Some(pack)),
            _ => Err(entries.fail(ReadFault::Damaged {
                offset,
                cause: WRONG_PACK.into(),
            })),
        }
    }

    /// The digest of the pack that is in force at that offset.
    pub(super) fn pack_at(&self, offset: u64) -> Option<u64> {
        let stretch = self.stretch_from(offset);
        self.pack_of(stretch).ok()?.map(|pack| digest(&pack))
    }

    /// Whether more can be written at its end.
    pub(super) fn is_extensible(&self) -> bool {
        // After a pack whose header never came, the latest pack is not the last header's.
        let ends_in_pack = self
            .headers
            .last()
            .is_some_and(|&(_, pack_at)| pack_at != self.last_pack_at);
        self.version == VERSION && self.migrated.is_none() && !ends_in_pack
    }

    /// Its first tick, which is later than 0 if it begins in the middle of a run.
    pub fn first(&self) -> Result<Tick, ReadError> {
        Ok(self.seek(Tick(0))?.history.tick())
    }

    /// The state after that tick, or after the last if there is no such tick.
    pub fn seek(&self, tick: Tick) -> Result<SeekResult, ReadError> {
        let (tick, mut rest) = (tick.min(self.last), self.read_from(self.key_for(tick))?);
        let (mut history, mut lead_in) = (History::default(), Vec::new());
        while lead_in.is_empty() || history.tick() < tick {
            let record = match rest
                .next()
                .unwrap_or_else(|| Err(rest.fail(ReadFault::Empty)))?
            {
                Entry::Record(record) => record,
                Entry::Snapshot(start) => Record::Start(*start).into(),
                _ => continue,
            };
            history.append(record.clone());
            lead_in.push(record);
        }
        Ok(SeekResult {
            history,
            lead_in,
            rest,
        })
    }

    /// Goes back from `tick` to a snapshot that `is_early_enough`, or else to the start. From there it
    /// shows `visit` each state up to that tick, with its stretch, and says whether it enters a level.
    pub fn scan(
        &self,
        tick: Tick,
        is_early_enough: impl Fn(&Start) -> bool,
        mut visit: impl FnMut(&History, usize, bool),
    ) -> Result<(), ReadError> {
        let is_far_enough = |&offset: &u64| {
            let first = self
                .read_from(offset)
                .ok()
                .and_then(|mut entries| entries.next());
            matches!(first, Some(Ok(Entry::Snapshot(start))) if is_early_enough(&start))
        };
        let earlier = self.keys.iter().rev().map(|&(_, offset)| offset);
        let from = earlier
            .filter(|&offset| offset <= self.key_for(tick))
            .find(is_far_enough);
        let (mut history, mut is_resumed) = (History::default(), false);
        let mut entries = self.read_from(from.unwrap_or(self.keys[0].1))?;
        while let Some(entry) = entries.next() {
            let record = match entry? {
                Entry::Header(_) => {
                    is_resumed = !history.objects().is_empty();
                    continue;
                }
                Entry::Snapshot(start) if history.objects().is_empty() => {
                    Record::Start(*start).into()
                }
                Entry::Record(record) => record,
                _ => continue,
            };
            let is_start = match &*record {
                Record::Start(start) => {
                    !std::mem::take(&mut is_resumed) || start.level != history.level()
                }
                Record::Frame(_) => false,
            };
            history.append(record);
            visit(&history, self.stretch_at(&entries), is_start);
            if history.tick() >= tick.min(self.last) {
                break;
            }
        }
        Ok(())
    }

    /// The last tick of the story. In 0.2.0, a level that was entered from the menu went into the story's save.
    pub fn end_of_story(&self) -> Result<Tick, ReadError> {
        let route = &self.header.route;
        let is_in_story = |level: &str| route.len() < 2 || route.iter().any(|it| it == level);
        let mut end = self.last;
        self.scan(
            self.last,
            |start| is_in_story(&start.level),
            |history, _, _| {
                if is_in_story(history.level()) && !history.game().is_at_title() {
                    end = history.tick();
                }
            },
        )?;
        Ok(end)
    }

    /// Every entry that is whole, from the first.
    pub fn entries(&self) -> Result<impl Iterator<Item = Entry> + use<>, ReadError> {
        Ok(self.read_from(self.keys[0].1)?.map_while(Result::ok))
    }

    /// Whether its run came to a proper end, and not to a crash.
    pub fn is_closed(&self) -> bool {
        let tail = self.read_from(self.key_for(self.last));
        matches!(tail.map(Iterator::last), Ok(Some(Ok(Entry::End))))
    }

    pub(super) fn key_for(&self, tick: Tick) -> u64 {
        let after = self
            .keys
            .partition_point(|&(before, _)| before < tick.min(self.last));
        self.keys[after.saturating_sub(1)].1
    }

    /// The file that has its bytes in this version.
    pub(super) fn source(&self) -> &Path {
        self.migrated
            .as_ref()
            .map_or(&self.path, |copy| copy.path())
    }

    pub(super) fn read_from(&self, offset: u64) -> Result<EntryReader, ReadError> {
        let mut entries = EntryReader::open_at(self.source(), offset)?;
        entries.path.clone_from(&self.path);
        Ok(entries)
    }

    /// `play` is the bytes of play that are whole.
    fn weigh(&self, error: ReadError, play: Range<u64>) -> Damage {
        let all_bytes = self.path.metadata().map_or(0, |it| it.len());
        let lost_share = all_bytes.saturating_sub(play.end) as f64 / (play.end - play.start) as f64;
        Damage {
            lost_s: (!matches!(error.fault, ReadFault::CutOff(_)))
                .then(|| self.last.seconds() * lost_share),
            error,
        }
    }

    fn migrate(mut old: EntryReader) -> Result<Self, ReadError> {
        let (mut packer, mut names, mut error) = (ChunkWriter::default(), Header::default(), None);
        let mut copy = || {
            let mut copy = NamedTempFile::new()?;
            copy.write_all(&super::preamble())?;
            for entry in old
                .by_ref()
                .filter_map(|it| it.map_err(|cause| error = Some(cause)).ok())
            {
                if let Entry::Record(record) = &entry
                    && let Record::Start(start) = &**record
                {
                    names.include(LevelSource {
                        name: start.level.clone(),
                        text: None,
                    });
                }
                packer.add(&entry);
                copy.write_all(&std::mem::take(&mut packer.out))?;
            }
            packer.close();
            copy.write_all(&packer.out).map(|()| copy)
        };
        let copy = copy().map_err(|cause| old.fail(cause.into()))?;
        if names.levels.is_empty() {
            return Err(error.unwrap_or_else(|| old.fail(ReadFault::Empty)));
        }
        let mut reader = Self::open(copy.path())?;
        (reader.path, reader.migrated, reader.header.levels) = (old.path, Some(copy), names.levels);
        reader.damage = error.map(|error| reader.weigh(error, 0..old.next_offset));
        Ok(reader)
    }
}

impl Header {
    fn include(&mut self, level: LevelSource) {
        if self.levels.iter().all(|other| other.name != level.name) {
            self.levels.push(level);
        }
    }
}
