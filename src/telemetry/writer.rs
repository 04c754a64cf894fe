//! The thread that finishes each row and puts it on disk.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use bevy::log::{info, warn};

use super::folder::{Destination, Folder};
use super::hitch_attribution::HitchAttribution;
use super::{RunInfo, RunSetup};
use crate::content::budgets::Budgets;
use crate::frame::timings::{FrameRow, Note, NoteKind};
use crate::history::Record;

/// It wakes this often, and not for every frame, which would take a core from the game each time.
const NAP: Duration = Duration::from_millis(100);
/// How long a row waits for the GPU's answer. It must be on disk within a second.
const GPU_PATIENCE: Duration = Duration::from_millis(750);

/// A frame, as its own thread leaves it.
pub struct PendingFrame {
    pub row: FrameRow,
    pub(super) began: Instant,
    pub(super) ended: Instant,
    /// The GPU answers a frame or two later.
    pub(super) gpu_ms: Option<Arc<OnceLock<f32>>>,
    /// Those with a context.
    pub(super) records: Vec<Arc<Record>>,
    pub notes: Vec<NoteKind>,
    /// If it has changed.
    pub(super) setup: Option<Box<RunSetup>>,
    /// From this frame on, telemetry that was withheld is kept in this folder, as that run.
    pub release: Option<Box<(PathBuf, RunInfo)>>,
}

impl PendingFrame {
    pub(super) fn begin() -> Self {
        let now = Instant::now();
        Self {
            row: FrameRow::default(),
            began: now,
            ended: now,
            gpu_ms: None,
            records: Vec::new(),
            notes: Vec::new(),
            setup: None,
            release: None,
        }
    }

    /// The frame's work is done.
    pub fn end(&mut self) {
        self.ended = Instant::now();
    }
}

/// The game's ends of the thread's channels.
pub struct WriterChannels {
    /// `None` closes the files.
    pub(super) drafts: Sender<Option<PendingFrame>>,
    pub(super) finished: Receiver<(FrameRow, Vec<Note>)>,
}

pub struct TelemetryWriter {
    drafts: Sender<Option<PendingFrame>>,
    thread: JoinHandle<anyhow::Result<()>>,
}

struct WriterState {
    /// There is none while it is withheld.
    destination: Option<Destination>,
    about: RunInfo,
    budgets: Budgets,
    /// Gone once it has failed.
    folder: Option<Folder>,
    fault: Option<anyhow::Error>,
    /// The latest level and recording, which each new folder must be told of.
    standing: Vec<NoteKind>,
    attribution: HitchAttribution,
}

impl TelemetryWriter {
    /// Times are counted from `launched`. A fault in a folder that nobody asked for is only a warning.
    /// With no destination, nothing is written until a frame releases it.
    pub fn start(
        destination: Option<Destination>,
        about: RunInfo,
        launched: Instant,
    ) -> anyhow::Result<(Self, WriterChannels)> {
        let mut state = WriterState {
            budgets: about.budgets.clone().context("a run has budgets")?,
            destination,
            about,
            folder: None,
            fault: None,
            standing: Vec::new(),
            attribution: HitchAttribution::default(),
        };
        state.open();
        state.outcome()?;
        let ((drafts, queue), (finish, finished)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::spawn(move || state.work(&queue, &finish, launched));
        let line = WriterChannels {
            drafts: drafts.clone(),
            finished,
        };
        Ok((Self { drafts, thread }, line))
    }

    /// Waits for the last rows.
    pub fn finish(self) -> anyhow::Result<()> {
        self.drafts.send(None).ok();
        self.thread.join().expect("the writer does not panic")
    }
}

impl WriterState {
    fn work(
        mut self,
        queue: &Receiver<Option<PendingFrame>>,
        finish: &Sender<(FrameRow, Vec<Note>)>,
        launched: Instant,
    ) -> anyhow::Result<()> {
        for frame in 0.. {
            let Some(draft) = self.next(queue) else { break };
            let is_awaited = |answer: &OnceLock<f32>| {
                answer.get().is_none() && draft.ended.elapsed() < GPU_PATIENCE
            };
            while draft.gpu_ms.as_deref().is_some_and(is_awaited) {
                self.nap();
            }
            let row = FrameRow {
                frame,
                time_s: (draft.began - launched).as_secs_f64(),
                cpu_ms: (draft.ended - draft.began).as_secs_f32() * 1000.0,
                gpu_ms: draft.gpu_ms.and_then(|answer| answer.get().copied()),
                ..draft.row
            };
            if let Some(setup) = draft.setup {
                self.about.setup = *setup;
                let about = self.about.clone();
                self.attempt(|folder| folder.rewrite(&about));
            }
            let mut notes = self
                .attribution
                .inspect(&row, &draft.records, &self.budgets);
            let is_released = draft.release.is_some();
            if let Some((path, about)) = draft.release.map(|it| *it) {
                let setup = std::mem::take(&mut self.about.setup);
                (self.destination, self.about) =
                    (Some(Destination::Asked(path)), RunInfo { setup, ..about });
            }
            if is_released || self.folder.as_ref().is_some_and(Folder::is_full) {
                self.attempt(Folder::flush);
                self.open();
                notes.splice(..0, self.standing.iter().map(|what| row.note(what.clone())));
            }
            for what in draft.notes.iter().filter(|it| it.stands()) {
                self.standing
                    .retain(|old| std::mem::discriminant(old) != std::mem::discriminant(what));
                self.standing.push(what.clone());
            }
            notes.extend(draft.notes.into_iter().map(|what| row.note(what)));
            self.attempt(|folder| folder.write(&row, &notes));
            finish.send((row, notes)).ok();
        }
        self.attempt(Folder::flush);
        self.outcome()
    }

    fn next(&mut self, queue: &Receiver<Option<PendingFrame>>) -> Option<PendingFrame> {
        loop {
            match queue.try_recv() {
                Err(TryRecvError::Empty) => self.nap(),
                received => return received.ok().flatten(),
            }
        }
    }

    fn nap(&mut self) {
        self.attempt(Folder::flush);
        thread::sleep(NAP);
    }

    fn open(&mut self) {
        let Some(destination) = &self.destination else {
            return;
        };
        match Folder::create(destination, &self.about) {
            Ok(folder) => {
                info!("telemetry: {}", folder.path.display());
                self.folder = Some(folder);
            }
            Err(cause) => self.give_up(io::Error::other(format!("{cause:#}"))),
        }
    }

    fn attempt(&mut self, write: impl FnOnce(&mut Folder) -> io::Result<()>) {
        if let Some(Err(cause)) = self.folder.as_mut().map(write) {
            self.give_up(cause);
        }
    }

    fn give_up(&mut self, cause: io::Error) {
        self.folder = None;
        match &self.destination {
            Some(Destination::Asked(path)) => {
                let explained = format!("{}: cannot write telemetry there", path.display());
                self.fault = Some(anyhow::Error::from(cause).context(explained))
            }
            None => {}
            Some(Destination::Shelf { root, .. }) => {
                warn!("{}: cannot keep telemetry there: {cause}", root.display())
            }
        }
    }

    fn outcome(&mut self) -> anyhow::Result<()> {
        self.fault.take().map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::content::{Content, Files};
    use crate::telemetry::folder::{FRAMES, NOTES};

    #[test]
    fn a_long_run_keeps_within_its_bound_with_its_newest_frames_and_spares_what_the_player_kept() {
        let shelf = tempfile::tempdir().unwrap();
        let kept = shelf.path().join("the bad evening");
        fs::create_dir(&kept).unwrap();
        fs::write(kept.join(FRAMES), "mine").unwrap();
        let destination = Destination::Shelf {
            root: shelf.path().into(),
            most_bytes: 500_000,
        };
        let about = RunInfo::new(&Content::load(Files::default()).unwrap());
        let (writer, line) =
            TelemetryWriter::start(Some(destination), about, Instant::now()).unwrap();
        for frame in 0..20_000 {
            let mut draft = PendingFrame::begin();
            draft.notes.extend((frame == 0).then(|| NoteKind::Level {
                name: "range".into(),
            }));
            line.drafts.send(Some(draft)).unwrap();
        }
        writer.finish().unwrap();

        assert_eq!(fs::read_to_string(kept.join(FRAMES)).unwrap(), "mine");
        let folders = shelf
            .path()
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path());
        let read = |it: std::path::PathBuf| {
            [FRAMES, NOTES].map(|name| fs::read_to_string(it.join(name)).unwrap())
        };
        let files: Vec<_> = folders.filter(|it| *it != kept).map(read).collect();
        assert!(
            (300_000..=500_000).contains(&files.iter().flatten().map(String::len).sum::<usize>())
        );
        assert!(files.iter().any(|[frames, _]| frames.contains("\n19999,")));
        assert!(files.iter().all(|[_, notes]| notes.contains("range")));
    }
}
