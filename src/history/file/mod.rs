//! Recordings: the History and the inputs, in checksummed, compressed chunks.
//! `docs/recordings.md` describes the format.

mod reader;
mod writer;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use reader::{ReadError, Reader};
pub use writer::{Recorder, WriteError};

use super::Record;
use crate::input::Input;

const MAGIC: &[u8; 8] = b"SKERRY\r\n";
/// The version of the format that this build writes. Each has only added to the one before.
pub const VERSION: u32 = 3;
/// No chunk is larger than this, packed or unpacked.
const LARGEST_CHUNK_BYTES: usize = 64 << 20;

/// One item of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// Always first.
    Header {
        build: String,
        seed: u64,
    },
    /// A tick's input. The records that came of it follow.
    Input(Box<Input>),
    Record(Arc<Record>),
    /// The run closed its file.
    End,
}

/// Covers the length too, so that a chunk of zeros does not pass.
fn checksum(packed: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&(packed.len() as u32).to_le_bytes());
    hasher.update(packed);
    hasher.finalize()
}
