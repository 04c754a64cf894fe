//! Messages on a stream: each is its length and then CBOR. Those that carry the History are deflated.

use std::io::{self, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::{DeflateDecoder, DeflateEncoder};
use quinn::{ReadError, ReadExactError, RecvStream, SendStream, WriteError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Disconnect;
use crate::history::Record;

/// Of a mark, and of anything from someone who has not shown the code.
pub const SMALL_BYTES: usize = 256;
/// Of a list of the content.
pub const MIDDLING_BYTES: usize = 1 << 20;
/// Of anything from the host, packed or unpacked.
pub const LARGE_BYTES: usize = 8 << 20;

pub async fn send(stream: &mut SendStream, message: &impl Serialize) -> Result<(), Disconnect> {
    send_bytes(stream, &cbor(message)).await
}

pub async fn receive<T: DeserializeOwned>(
    stream: &mut RecvStream,
    most_bytes: usize,
) -> Result<T, Disconnect> {
    ciborium::from_reader(&receive_bytes(stream, most_bytes).await?[..]).map_err(garbled)
}

fn cbor(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(message, &mut bytes).expect("a Vec takes any write");
    bytes
}

async fn send_bytes(stream: &mut SendStream, bytes: &[u8]) -> Result<(), Disconnect> {
    let framed = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    stream
        .write_all(&framed)
        .await
        .map_err(|error| match error {
            WriteError::ConnectionLost(cause) => cause.into(),
            other => Disconnect::Dropped(other.to_string()),
        })
}

async fn receive_bytes(stream: &mut RecvStream, most_bytes: usize) -> Result<Vec<u8>, Disconnect> {
    let lost = |error| match error {
        ReadExactError::ReadError(ReadError::ConnectionLost(cause)) => cause.into(),
        other => Disconnect::Dropped(other.to_string()),
    };
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.map_err(lost)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > most_bytes {
        return Err(Disconnect::Refused(format!(
            "a message of {length} bytes is over the limit of {most_bytes}"
        )));
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).await.map_err(lost)?;
    Ok(bytes)
}

fn garbled(_: impl std::error::Error) -> Disconnect {
    Disconnect::Refused("a message cannot be understood".into())
}

/// One deflate stream runs through all its messages, so that each tick is told in terms of the last.
pub(super) struct Compressor(DeflateEncoder<Vec<u8>>);

impl Compressor {
    pub fn new() -> Self {
        Self(DeflateEncoder::new(Vec::new(), Compression::default()))
    }

    pub async fn send(
        &mut self,
        stream: &mut SendStream,
        records: &[Arc<Record>],
    ) -> Result<(), Disconnect> {
        send_bytes(stream, &self.pack(&records)).await
    }

    fn pack(&mut self, message: &impl Serialize) -> Vec<u8> {
        let written = self
            .0
            .write_all(&cbor(message))
            .and_then(|()| self.0.flush());
        written.expect("a Vec takes any write");
        std::mem::take(self.0.get_mut())
    }
}

pub(super) struct Decompressor(DeflateDecoder<Capped>);

impl Decompressor {
    pub fn new() -> Self {
        Self(DeflateDecoder::new(Capped(Vec::new())))
    }

    pub async fn receive(
        &mut self,
        stream: &mut RecvStream,
    ) -> Result<Vec<Arc<Record>>, Disconnect> {
        self.unpack(&receive_bytes(stream, LARGE_BYTES).await?)
    }

    fn unpack<T: DeserializeOwned>(&mut self, packed: &[u8]) -> Result<T, Disconnect> {
        self.0
            .write_all(packed)
            .and_then(|()| self.0.flush())
            .map_err(garbled)?;
        ciborium::from_reader(&std::mem::take(&mut self.0.get_mut().0)[..]).map_err(garbled)
    }
}

/// A few bytes can unpack to any number.
struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.len() + bytes.len() <= LARGE_BYTES {
            true => self.0.write(bytes),
            false => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_small_message_that_unpacks_past_the_limit_is_refused() {
        let packed = Compressor::new().pack(&"x".repeat(LARGE_BYTES));
        assert!(packed.len() < LARGE_BYTES / 100);
        assert!(Decompressor::new().unpack::<String>(&packed).is_err());
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 24, ..crate::base::math::seeded() })]

        #[test]
        fn each_message_comes_out_whole_before_the_next_goes_in(
            messages in prop::collection::vec((prop::collection::vec(any::<u32>(), 0..200), 1usize..300), 1..6),
        ) {
            let (mut packer, mut unpacker) = (Compressor::new(), Decompressor::new());
            for message in messages.into_iter().map(|(numbers, copies)| numbers.repeat(copies)) {
                prop_assert!(unpacker.unpack(&packer.pack(&message)) == Ok(message));
            }
        }
    }
}
