//! Recordings and saves, which are one format: the History and the inputs, in checksummed,
//! compressed chunks. `docs/recordings.md` describes it.
//!
//! Start with [`Recorder`] to write one, and [`RecordingReader`] to read one.

mod chunk;
mod chunk_writer;
mod entry_reader;
mod recording_reader;
mod writer;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use entry_reader::{EntryReader, ReadError};
pub use recording_reader::{Damage, RecordingReader, SeekResult};
pub use writer::{Recorder, WriteError};

use super::{Record, Start};
use crate::content::pack::{LevelSource, Pack};
use crate::input::Input;

const MAGIC: &[u8; 8] = b"SKERRY\r\n";
/// The version of the format that this build writes.
pub const VERSION: u32 = 5;

/// One item of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The content of the headers that follow. It has a chunk to itself.
    #[serde(skip)]
    Pack(Arc<Pack>),
    /// At the start, and again wherever the run was loaded or taken over. A start state follows.
    Header(Header),
    /// A tick's input. The records that came of it follow.
    Input(Box<Input>),
    Record(Arc<Record>),
    /// The state so far, to seek to. It is no part of the History.
    Snapshot(Box<Start>),
    /// The run closed its file.
    End,
}

/// What the rules were set up with, besides the start state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub build: String,
    /// Tells this stretch of play from any other, for its telemetry. Before version 5 it is 0.
    pub id: u64,
    pub world: ContentRef,
    /// Only versions 3 and 4 have this digest of the content that the rules read.
    #[serde(rename = "content", skip_serializing_if = "Option::is_none")]
    pub manifest: Option<u64>,
    /// Those that could be entered.
    pub levels: Vec<LevelSource>,
    pub route: Vec<String>,
}

/// Where to find the content that a run was played with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContentRef {
    /// It is that of Skerry 0.1.0, as for version 1.
    FirstRelease,
    /// It is that of Skerry 0.2.0, as for versions 2 to 4.
    #[default]
    SecondRelease,
    /// The digests of the latest [`Pack`], and of what the rules read and no pack may hold.
    Carried { pack: u64, protected: u64 },
}

/// How every file of this version begins.
fn preamble() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}
