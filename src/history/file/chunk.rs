//! The bytes of one chunk.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::entry_reader::ReadFault;
use crate::base::math::Tick;
use crate::content::pack::Pack;

/// No chunk of entries is larger than this, packed or unpacked. A byte can be read into 24, as an empty string is.
const LARGEST_BYTES: usize = 8 << 20;
/// With room for a pack's paths, and for levels that grow as they are translated.
const LARGEST_PACK_BYTES: usize = Pack::MOST_BYTES + LARGEST_BYTES;
/// The length and the checksum.
const FRAMING_BYTES: usize = 8;

/// What a chunk begins with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum ChunkKind {
    #[default]
    Other = 0,
    Snapshot = 1,
    Header = 2,
    Pack = 3,
}

pub(super) struct Chunk {
    pub offset: u64,
    payload: Vec<u8>,
    /// Versions 1 and 2 have no label.
    label_bytes: usize,
}

impl Chunk {
    /// The next, if the file has not ended.
    pub fn read(
        file: &mut impl Read,
        offset: u64,
        version: u32,
    ) -> Result<Option<Self>, ReadFault> {
        let damaged = |cause: &str| {
            Err(ReadFault::Damaged {
                offset,
                cause: cause.into(),
            })
        };
        let (length, sum) = match up_to(file, FRAMING_BYTES)?[..] {
            [] => return Ok(None),
            [a, b, c, d, e, f, g, h] => (
                u32::from_le_bytes([a, b, c, d]) as usize,
                u32::from_le_bytes([e, f, g, h]),
            ),
            _ => return Err(ReadFault::CutOff(offset)),
        };
        let label_bytes = if version < 3 { 0 } else { 5 };
        if !(label_bytes..=LARGEST_PACK_BYTES).contains(&length) {
            return damaged("a chunk's length is impossible");
        }
        let payload = up_to(file, length)?;
        if payload.len() < length {
            return Err(ReadFault::CutOff(offset));
        }
        if checksum(&payload) != sum {
            return damaged("a chunk fails its checksum");
        }
        Ok(Some(Self {
            offset,
            payload,
            label_bytes,
        }))
    }

    pub fn end(&self) -> u64 {
        self.offset + (FRAMING_BYTES + self.payload.len()) as u64
    }

    /// What it begins with, and its last tick.
    pub fn label(&self) -> Option<(ChunkKind, Tick)> {
        let [opening, tick @ ..]: [u8; 5] = self.payload[..self.label_bytes].try_into().ok()?;
        let opening = [ChunkKind::Snapshot, ChunkKind::Header, ChunkKind::Pack]
            .into_iter()
            .find(|&it| it as u8 == opening);
        Some((opening.unwrap_or_default(), Tick(u32::from_le_bytes(tick))))
    }

    pub fn is_pack(&self) -> bool {
        matches!(self.label(), Some((ChunkKind::Pack, _)))
    }

    pub fn unpack(&self) -> Result<Vec<u8>, ReadFault> {
        let (what, most_bytes) = match self.is_pack() {
            true => ("its content", LARGEST_PACK_BYTES),
            false => ("a chunk", LARGEST_BYTES),
        };
        let mut packed = DeflateDecoder::new(&self.payload[self.label_bytes..]);
        let cause = match up_to(&mut packed, most_bytes + 1) {
            Ok(plain) if plain.len() <= most_bytes => return Ok(plain),
            Ok(_) => format!("{what} is too large, at over {} MiB", most_bytes >> 20),
            Err(_) => format!("{what} cannot be unpacked"),
        };
        Err(ReadFault::Damaged {
            offset: self.offset,
            cause,
        })
    }
}

pub(super) fn pack(opening: ChunkKind, last: Tick, plain: &[u8], out: &mut Vec<u8>) {
    let label = [&[opening as u8][..], &last.0.to_le_bytes()].concat();
    let mut encoder = DeflateEncoder::new(label, Compression::default());
    let payload = encoder.write_all(plain).and_then(|()| encoder.finish());
    let payload = payload.expect("a Vec takes any write");
    out.extend((payload.len() as u32).to_le_bytes());
    out.extend(checksum(&payload).to_le_bytes());
    out.extend(payload);
}

/// Covers the length too, so that a chunk of zeros does not pass.
fn checksum(payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&(payload.len() as u32).to_le_bytes());
    hasher.update(payload);
    hasher.finalize()
}

pub(super) fn up_to(source: &mut impl Read, bytes: usize) -> io::Result<Vec<u8>> {
    let mut read = Vec::new();
    source.take(bytes as u64).read_to_end(&mut read)?;
    Ok(read)
}
