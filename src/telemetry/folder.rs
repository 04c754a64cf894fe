//! Telemetry's folders on disk, and the bound on those that nobody asked for.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::RunInfo;
use crate::base::stamp;
use crate::base::user_file::{FileBatch, MayReplace, UserFile};
use crate::frame::timings::{FrameRow, Note};

pub(super) const ABOUT_OPENING: &[u8] = b"{\"version\":";
pub const FRAMES: &str = "frames.csv";
pub const NOTES: &str = "notes.jsonl";
pub const ABOUT: &str = "run.json";
/// Only a trial has these.
pub const ANSWERS: &str = "answers.csv";
pub const SSQ_SHEET: &str = "ssq.csv";

#[derive(Clone)]
pub enum Destination {
    /// This folder, whatever it comes to.
    Asked(PathBuf),
    /// A new folder in this one, and another each time that a fifth of `most_bytes` is filled. The
    /// oldest are deleted to keep within that.
    Shelf { root: PathBuf, most_bytes: u64 },
}

impl Destination {
    /// About five hours at 90 Hz.
    pub fn shelf(root: PathBuf) -> Self {
        Self::Shelf {
            root,
            most_bytes: 500_000_000,
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Asked(path) | Self::Shelf { root: path, .. } => path,
        }
    }
}

pub struct Folder {
    pub path: PathBuf,
    frames: BufWriter<UserFile>,
    notes: BufWriter<UserFile>,
    room_bytes: u64,
}

impl Folder {
    pub fn create(destination: &Destination, about: &RunInfo) -> anyhow::Result<Self> {
        fs::create_dir_all(destination.path())?;
        let (path, room_bytes) = match destination {
            Destination::Asked(path) => (path.clone(), u64::MAX),
            Destination::Shelf { root, most_bytes } => {
                clear_oldest(root, most_bytes / 4 * 3)?;
                let path = root.join(stamp::next_in(root));
                fs::create_dir(&path)?;
                (path, most_bytes / 5)
            }
        };
        let is_anothers = about.participant.is_none() && path.join(ANSWERS).exists();
        anyhow::ensure!(
            !is_anothers,
            "a trial's answers are there; choose another folder"
        );
        // Version 1 named the build first.
        let is_first_version =
            fs::read(path.join(ABOUT)).is_ok_and(|it| it.starts_with(b"{\"build\":"));
        let opening: &[u8] = if is_first_version {
            b"{\"build\":"
        } else {
            ABOUT_OPENING
        };
        let files = [
            (ABOUT, opening, serde_json::to_string(about)? + "\n"),
            (FRAMES, b"frame,time_s,", FrameRow::header() + "\n"),
            (NOTES, b"{\"frame\":", String::new()),
        ];
        let mut batch = FileBatch::default();
        for (name, opening, text) in files {
            batch.add_bytes(&path.join(name), MayReplace::Kind(opening), text.as_bytes())?;
        }
        let open = batch.commit()?.into_iter().map(BufWriter::new);
        let [_, frames, notes] = Vec::from_iter(open)
            .try_into()
            .ok()
            .expect("three were added");
        Ok(Self {
            frames,
            notes,
            room_bytes,
            path,
        })
    }

    /// Replaces `run.json`, whole or not at all.
    pub fn rewrite(&mut self, about: &RunInfo) -> io::Result<()> {
        let written = about.write(&self.path);
        written.map_err(|cause| io::Error::other(format!("{cause:#}")))
    }

    pub fn write(&mut self, row: &FrameRow, notes: &[Note]) -> io::Result<()> {
        let mut put = |file: &mut BufWriter<UserFile>, line: String| {
            self.room_bytes = self.room_bytes.saturating_sub(line.len() as u64 + 1);
            file.write_all((line + "\n").as_bytes())
        };
        put(&mut self.frames, row.to_string())?;
        notes
            .iter()
            .try_for_each(|note| put(&mut self.notes, serde_json::to_string(note)?))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.notes.flush().and(self.frames.flush())
    }

    pub fn is_full(&self) -> bool {
        self.room_bytes == 0
    }
}

/// It touches only the files that telemetry writes, in folders that still have the names it gave.
/// So to keep a run, rename its folder.
fn clear_oldest(root: &Path, kept_bytes: u64) -> io::Result<()> {
    let is_ours = |folder: &PathBuf| folder.file_name().is_some_and(stamp::is_one);
    let mut folders: Vec<_> = fs::read_dir(root)?
        .flatten()
        .map(|it| it.path())
        .filter(is_ours)
        .collect();
    folders.sort();
    let mut bytes = 0;
    for folder in folders.iter().rev() {
        let files = [FRAMES, NOTES, ABOUT].map(|name| folder.join(name));
        bytes += files
            .iter()
            .flat_map(fs::metadata)
            .map(|it| it.len())
            .sum::<u64>();
        if bytes > kept_bytes {
            // Another run may have got there first, or the player may have left a file of their own.
            files.iter().for_each(|file| _ = fs::remove_file(file));
            fs::remove_dir(folder).ok();
        }
    }
    Ok(())
}
