//! Appends entries to a recording, on a thread of its own.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::log::error;
use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::{Entry, MAGIC, VERSION, checksum};

/// The longest that an entry waits before it is on disk.
const FLUSH_EVERY: Duration = Duration::from_millis(750);
/// A run that is faster than real time closes a chunk at this size instead.
const CHUNK_BYTES: usize = 128 << 10;
/// About a minute of play. A disk that stalls for longer holds up the game rather than lose any.
const QUEUED_ENTRIES: usize = 12_000;

#[derive(Debug, thiserror::Error)]
#[error("{}: cannot write the recording: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// An open recording. Dropping it writes what is queued, but only [`finish`](Self::finish) marks
/// the file as closed.
pub struct Recorder {
    /// Declared before the thread, so that the thread sees it close before it is joined.
    entries: SyncSender<Entry>,
    thread: Joined,
}

struct Joined(Option<JoinHandle<Result<(), WriteError>>>);

impl Joined {
    fn join(&mut self) -> Result<(), WriteError> {
        let join = |thread: JoinHandle<_>| thread.join().expect("the recorder does not panic");
        self.0.take().map_or(Ok(()), join)
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        if let Err(error) = self.join() {
            error!("{error}");
        }
    }
}

impl Recorder {
    /// Starts a recording. It may replace an older one, but no other kind of file.
    pub fn create(path: &Path) -> Result<Self, WriteError> {
        let owned = path.to_owned();
        let explain = move |cause| WriteError { path: owned, cause };
        let file = open(path).map_err(explain.clone())?;
        let (entries, queue) = mpsc::sync_channel(QUEUED_ENTRIES);
        let thread = thread::spawn(move || write_chunks(file, &queue).map_err(explain));
        let thread = Joined(Some(thread));
        Ok(Self { entries, thread })
    }

    /// Queues an entry. The first call after a write has failed returns that failure.
    pub fn append(&mut self, entry: Entry) -> Result<(), WriteError> {
        self.entries.send(entry).or_else(|_| self.thread.join())
    }

    /// Closes the file, and waits until it is on disk.
    pub fn finish(mut self) -> Result<(), WriteError> {
        self.append(Entry::End)?;
        drop(self.entries);
        self.thread.join()
    }
}

fn open(path: &Path) -> io::Result<File> {
    if path.is_file() {
        let mut start = Vec::new();
        File::open(path)?
            .take(MAGIC.len() as u64)
            .read_to_end(&mut start)?;
        if !MAGIC.starts_with(&start) {
            return Err(io::Error::other(
                "another kind of file is there; choose another name",
            ));
        }
    }
    let mut file = File::create(path)?;
    file.write_all(MAGIC)?;
    file.write_all(&VERSION.to_le_bytes())?;
    Ok(file)
}

fn write_chunks(mut file: File, queue: &Receiver<Entry>) -> io::Result<()> {
    let can_sync = file.metadata()?.is_file();
    let mut plain = Vec::new();
    let mut due = Instant::now() + FLUSH_EVERY;
    loop {
        let received = queue.recv_timeout(due.saturating_duration_since(Instant::now()));
        if let Ok(entry) = &received {
            ciborium::into_writer(entry, &mut plain).map_err(io::Error::other)?;
        }
        let closed = matches!(received, Err(RecvTimeoutError::Disconnected));
        let flush = closed || Instant::now() >= due;
        if plain.len() >= CHUNK_BYTES || flush && !plain.is_empty() {
            file.write_all(&chunk(&plain)?)?;
            plain.clear();
        }
        if flush && can_sync {
            file.sync_data()?;
        }
        if closed {
            return Ok(());
        }
        if flush {
            due = Instant::now() + FLUSH_EVERY;
        }
    }
}

fn chunk(plain: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(plain)?;
    let packed = encoder.finish()?;
    let length = (packed.len() as u32).to_le_bytes();
    Ok([&length[..], &checksum(&packed).to_le_bytes(), &packed].concat())
}
