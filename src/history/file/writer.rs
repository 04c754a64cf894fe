//! Appends entries to a recording, on a thread of its own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use bevy::log::{error, info};

use super::chunk_writer::ChunkWriter;
use super::{Entry, MAGIC, RecordingReader, preamble};
use crate::base::math::Tick;
use crate::base::user_file::{MayReplace, UserFile};
use crate::history::Record;

/// The longest that an entry waits before it is on disk.
const FLUSH_EVERY: Duration = Duration::from_millis(750);
/// About a minute of play. A disk that stalls for longer holds up the game rather than lose any.
const QUEUED_TICKS: usize = 6000;
/// What a full disk will not take waits in memory, up to this much: some hours of play.
const MOST_WAITING_BYTES: usize = 256 << 20;
const KIND: MayReplace = MayReplace::Kind(MAGIC);

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: cannot write the recording: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: Arc<io::Error>,
}

impl WriteError {
    fn at(path: &Path) -> impl Fn(io::Error) -> Self + use<> {
        let path = path.to_owned();
        move |cause| Self {
            path: path.clone(),
            cause: cause.into(),
        }
    }
}

enum WriterCommand {
    /// All of one tick, so that a chunk never ends within one.
    Append(Vec<Entry>),
    DateFrom(SystemTime),
    Flush,
    Commit(mpsc::Sender<Result<(), WriteError>>),
    Copy(PathBuf, mpsc::Sender<Result<UserFile, WriteError>>),
}

type DiskStatus = Arc<Mutex<Result<(), WriteError>>>;

/// An open recording. A new one takes its name only when it is [committed](Self::commit). Dropping it
/// writes what is queued, but only [`finish`](Self::finish) marks the file as closed.
pub struct Recorder {
    pub path: PathBuf,
    /// Declared before the thread, so that the thread sees it close before it is joined.
    orders: SyncSender<WriterCommand>,
    thread: JoinOnDrop,
    health: DiskStatus,
}

struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Recorder {
    /// Starts a recording. It may replace an older one, but no other kind of file, and none that
    /// another copy of the game is writing.
    pub fn create(path: &Path) -> Result<Self, WriteError> {
        let file = UserFile::create(path, KIND).map_err(WriteError::at(path))?;
        let mut packer = ChunkWriter::default();
        packer.out = preamble();
        Ok(Self::start(path, file, 0, packer))
    }

    /// Goes on at the end of a recording. That must be whole, and of this version.
    pub fn extend(reader: &RecordingReader) -> Result<Self, WriteError> {
        let open = || {
            let file = UserFile::reopen(&reader.path)?;
            let is_whole =
                reader.is_extensible() && file.file().metadata()?.len() == reader.whole_bytes;
            is_whole
                .then_some(file)
                .ok_or(io::Error::other("it is damaged, or of an earlier version"))
        };
        let file = open().map_err(WriteError::at(&reader.path))?;
        let mut packer = ChunkWriter::default();
        packer.pack = reader.pack_at(reader.whole_bytes);
        Ok(Self::start(&reader.path, file, reader.whole_bytes, packer))
    }

    /// Starts a recording with all that another has up to `tick`. The other is only read.
    pub fn fork(reader: &RecordingReader, tick: Tick, path: &Path) -> Result<Self, WriteError> {
        let (tick, key, mut packer) = (
            tick.min(reader.last),
            reader.key_for(tick),
            ChunkWriter::default(),
        );
        packer.pack = reader.pack_at(key);
        let mut copy = || {
            if same_file::is_same_file(path, &reader.path).unwrap_or(false) {
                return Err(io::Error::other(
                    "that is the original; choose another name",
                ));
            }
            let mut file = UserFile::create(path, KIND)?;
            let mut past = File::open(reader.source())?.take(key);
            past.read_exact(&mut preamble())?;
            io::copy(&mut (&preamble()[..]).chain(past), &mut file)?;
            for entry in reader.read_from(key).map_err(io::Error::other)? {
                let entry = entry.map_err(io::Error::other)?;
                packer.add(&entry);
                match entry {
                    Entry::Record(record) if Record::tick(&record) >= tick => break,
                    Entry::Snapshot(start) if start.tick >= tick => break,
                    _ => {}
                }
            }
            Ok(file)
        };
        let file = copy().map_err(WriteError::at(path))?;
        Ok(Self::start(path, file, key, packer))
    }

    fn start(path: &Path, file: UserFile, whole_bytes: u64, packer: ChunkWriter) -> Self {
        let ((orders, queue), health) = (
            mpsc::sync_channel(QUEUED_TICKS),
            Arc::new(Mutex::new(Ok(()))),
        );
        let disk = Disk {
            path: path.into(),
            file,
            whole_bytes,
            packer,
            is_committed: false,
            earliest: SystemTime::UNIX_EPOCH,
            health: health.clone(),
        };
        let thread = JoinOnDrop(Some(thread::spawn(move || disk.work(&queue))));
        Self {
            path: path.into(),
            orders,
            thread,
            health,
        }
    }

    /// Queues one tick's entries.
    pub fn append(&self, entries: Vec<Entry>) {
        // If the thread has given up, `health` says why.
        self.orders.send(WriterCommand::Append(entries)).ok();
    }

    /// Has the file dated no earlier than this, whatever the clock says.
    pub fn date_from(&self, earliest: SystemTime) {
        self.orders.send(WriterCommand::DateFrom(earliest)).ok();
    }

    /// Has everything so far put on disk at once.
    pub fn flush(&self) {
        self.orders.send(WriterCommand::Flush).ok();
    }

    /// Has the file take its name as soon as everything so far is on disk, so that part of a copy
    /// never passes for the whole. The answer comes later.
    pub fn commit(&self) -> Receiver<Result<(), WriteError>> {
        let (answer, answered) = mpsc::channel();
        self.orders.send(WriterCommand::Commit(answer)).ok();
        answered
    }

    /// Has a copy of everything so far made, for the caller to commit at `path`. The answer comes later.
    pub fn copy_for(&self, path: PathBuf) -> Receiver<Result<UserFile, WriteError>> {
        let (answer, answered) = mpsc::channel();
        self.orders.send(WriterCommand::Copy(path, answer)).ok();
        answered
    }

    /// An error means that the disk is taking no more. The recorder keeps trying.
    pub fn health(&self) -> Result<(), WriteError> {
        self.health
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Closes the file, and waits until it is on disk.
    pub fn finish(self) -> Result<(), WriteError> {
        self.append(vec![Entry::End]);
        self.commit();
        drop((self.orders, self.thread));
        self.health
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}

/// The thread's end.
struct Disk {
    path: PathBuf,
    file: UserFile,
    is_committed: bool,
    earliest: SystemTime,
    /// What is known to be on disk.
    whole_bytes: u64,
    packer: ChunkWriter,
    health: DiskStatus,
}

impl Disk {
    fn work(mut self, queue: &Receiver<WriterCommand>) {
        let mut due = Instant::now();
        while self.packer.out.len() < MOST_WAITING_BYTES {
            match queue.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(WriterCommand::Append(entries)) => {
                    entries.iter().for_each(|it| self.packer.add(it))
                }
                Ok(WriterCommand::Flush) | Err(RecvTimeoutError::Timeout) => due = Instant::now(),
                Ok(WriterCommand::DateFrom(earliest)) => self.earliest = earliest,
                Ok(WriterCommand::Commit(answer)) => {
                    self.is_committed = true;
                    answer.send(self.flush()).ok();
                }
                Ok(WriterCommand::Copy(path, answer)) => {
                    _ = answer.send(self.flush().and_then(|()| self.copy(&path)))
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
            // The first chunk is not kept waiting, so that even the shortest run opens.
            if Instant::now() >= due || self.whole_bytes <= preamble().len() as u64 {
                due = Instant::now() + FLUSH_EVERY;
                self.flush().ok();
            }
        }
        self.flush().ok();
    }

    fn flush(&mut self) -> Result<(), WriteError> {
        self.packer.close();
        let written = self.write().and_then(|()| match self.is_committed {
            true => self.file.commit(),
            false => Ok(()),
        });
        let written = written.map_err(WriteError::at(&self.path));
        let mut health = self.health.lock().unwrap_or_else(PoisonError::into_inner);
        match (std::mem::replace(&mut *health, written.clone()), &written) {
            (Ok(()), Err(cause)) => error!("{cause}; it waits in memory"),
            (Err(_), Ok(())) => info!("{}: the recording has caught up", self.path.display()),
            _ => {}
        }
        written
    }

    fn write(&mut self) -> io::Result<()> {
        let (mut file, bytes) = (self.file.file(), &mut self.packer.out);
        if bytes.is_empty() {
            return Ok(());
        }
        if file.metadata()?.is_file() {
            file.seek(SeekFrom::Start(self.whole_bytes))?;
            let written = file.write_all(bytes).and_then(|()| file.sync_data());
            // Half a chunk would read as damage.
            written.inspect_err(|_| _ = file.set_len(self.whole_bytes))?;
            if SystemTime::now() < self.earliest {
                file.set_modified(self.earliest).ok();
            }
        } else {
            file.write_all(bytes)?;
        }
        self.whole_bytes += std::mem::take(bytes).len() as u64;
        Ok(())
    }

    fn copy(&self, path: &Path) -> Result<UserFile, WriteError> {
        let copy = || {
            let mut copy = UserFile::create(path, KIND)?;
            io::copy(&mut File::open(self.file.location())?, &mut copy)?;
            copy.write_all(&self.packer.ending()).map(|()| copy)
        };
        copy().map_err(WriteError::at(path))
    }
}
