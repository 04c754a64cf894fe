//! Reads a recording, entry by entry, up to any damage.

use std::fs::File;
use std::io::{BufReader, Cursor, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chunk::{Chunk, up_to};
use super::{ContentRef, Entry, Header, MAGIC, VERSION};
use crate::base::math::digest;
use crate::content::pack::Pack;
use crate::history::{Record, Start, Validator};
use crate::state::parts::{EnemyPosture, Presence, Story};

/// In a header, and again in its route.
const MOST_LEVELS: usize = 1000;
pub(super) const WRONG_PACK: &str = "the content that it carries is missing, or has been changed";

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ReadError {
    pub(super) path: PathBuf,
    pub(super) fault: ReadFault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadFault {
    #[error("cannot read the recording: {0}")]
    Io(#[from] std::io::Error),
    #[error("this is not a Skerry recording")]
    NotARecording,
    #[error(
        "this is a version {0} recording and this build reads up to version {VERSION}; update Skerry"
    )]
    Version(u32),
    #[error("damaged at byte {offset}: {cause}; everything before that is whole")]
    Damaged { offset: u64, cause: String },
    #[error("damaged at byte {0}: the file is cut off; everything before that is whole")]
    CutOff(u64),
    #[error("it ends before its first tick")]
    Empty,
}

/// The entries of a recording. They add up to a whole state. After an error it yields no more.
pub struct EntryReader {
    pub(super) path: PathBuf,
    pub(super) version: u32,
    /// Gone once it has failed.
    file: Option<BufReader<File>>,
    chunk: Cursor<Vec<u8>>,
    pub(super) chunk_offset: u64,
    /// The digest of the latest pack, if every chunk so far has been read.
    pack: Option<Option<u64>>,
    pub(super) next_offset: u64,
    validator: Validator,
}

impl ReadError {
    /// Whether only a later build can read the file.
    pub fn is_too_new(&self) -> bool {
        matches!(self.fault, ReadFault::Version(version) if version > VERSION)
    }
}

impl EntryReader {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let path = path.to_owned();
        match open(&path) {
            Ok((file, version)) => Ok(Self {
                path,
                version,
                file: Some(file),
                chunk: Cursor::default(),
                chunk_offset: 0,
                pack: Some(None),
                next_offset: super::preamble().len() as u64,
                validator: Validator::default(),
            }),
            Err(fault) => Err(ReadError { path, fault }),
        }
    }

    /// From a chunk that begins with a pack, a header or a snapshot.
    pub(super) fn open_at(path: &Path, offset: u64) -> Result<Self, ReadError> {
        let mut reader = Self::open(path)?;
        (reader.next_offset, reader.pack) = (offset, None);
        let sought = reader
            .file
            .iter_mut()
            .try_for_each(|file| file.seek(SeekFrom::Start(offset)).map(drop));
        sought.map_err(|cause| reader.fail(cause.into()))?;
        Ok(reader)
    }

    /// The next chunk, still packed.
    pub(super) fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadFault> {
        let Some(file) = &mut self.file else {
            return Ok(None);
        };
        let chunk = Chunk::read(file, self.next_offset, self.version)?;
        self.next_offset = chunk.as_ref().map_or(self.next_offset, Chunk::end);
        Ok(chunk)
    }

    pub(super) fn fail(&mut self, fault: ReadFault) -> ReadError {
        (self.file, self.chunk) = Default::default();
        ReadError {
            path: self.path.clone(),
            fault,
        }
    }

    fn entry(&mut self) -> Result<Option<Entry>, ReadFault> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let Some(chunk) = self.next_chunk()? else {
                return Ok(None);
            };
            if chunk.is_pack() {
                let pack: Pack = ciborium::from_reader(&chunk.unpack()?[..]).map_err(|error| {
                    ReadFault::Damaged {
                        offset: chunk.offset,
                        cause: format!("its content cannot be understood ({error})"),
                    }
                })?;
                self.pack = Some(Some(digest(&pack)));
                return Ok(Some(Entry::Pack(pack.into())));
            }
            (self.chunk, self.chunk_offset) = (Cursor::new(chunk.unpack()?), chunk.offset);
        }
        let offset = self.chunk_offset;
        let damaged = |cause| ReadFault::Damaged { offset, cause };
        let mut entry = ciborium::from_reader(&mut self.chunk)
            .map_err(|error| damaged(format!("an entry cannot be understood ({error})")))?;
        self.vet(&mut entry)
            .map_err(|cause| damaged(cause.into()))?;
        Ok(Some(entry))
    }

    fn vet(&mut self, entry: &mut Entry) -> Result<(), &'static str> {
        let start = match entry {
            Entry::Snapshot(start) => &mut **start,
            Entry::Record(record) => match Arc::make_mut(record) {
                Record::Start(start) => start,
                Record::Frame(frame) => return self.validator.frame(frame),
            },
            Entry::Header(header) => return self.vet_header(header),
            _ => return Ok(()),
        };
        if self.version == 1 {
            add_what_version_1_lacks(start);
        }
        self.validator.start(start)
    }

    fn vet_header(&self, header: &mut Header) -> Result<(), &'static str> {
        if self.version == 1 {
            header.world = ContentRef::FirstRelease;
        }
        // A copy of version 1 or 2 that a later one went on from has a zero here.
        header.manifest.take_if(|digest| *digest == 0);
        match (header.world, self.pack) {
            _ if header.levels.len().max(header.route.len()) > MOST_LEVELS => {
                Err("a header names over 1000 levels")
            }
            (ContentRef::Carried { pack, .. }, Some(read)) if read != Some(pack) => Err(WRONG_PACK),
            _ => Ok(()),
        }
    }
}

impl Iterator for EntryReader {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.entry().map_err(|fault| self.fail(fault)).transpose()
    }
}

fn add_what_version_1_lacks(start: &mut Start) {
    for object in start.objects.values_mut() {
        if object.game.is_some() {
            object.story.get_or_insert_with(Story::default);
        }
        if object.enemy.is_some() {
            object.bearing.get_or_insert(EnemyPosture::Upright);
            object.presence.get_or_insert(Presence::Present);
        }
    }
}

fn open(path: &Path) -> Result<(BufReader<File>, u32), ReadFault> {
    let mut file = BufReader::new(File::open(path)?);
    let start = up_to(&mut file, MAGIC.len() + 4)?;
    let version = start
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.try_into().ok());
    match version.map(u32::from_le_bytes) {
        Some(version @ 1..=VERSION) => Ok((file, version)),
        Some(other) => Err(ReadFault::Version(other)),
        None => Err(ReadFault::NotARecording),
    }
}
