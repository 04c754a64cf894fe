//! The one way to write a user's file: whole or not at all, and never over a file of another kind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_64;

/// What a new file may take the place of, besides an empty one.
#[derive(Clone, Copy, Debug)]
pub enum MayReplace {
    Nothing,
    /// A file of its own kind, which begins with these bytes.
    Kind(&'static [u8]),
    /// A file that still has this [`fingerprint`].
    Unchanged(u64),
}

/// A file that only this process writes. A new one stays under a temporary name until it is
/// committed, and is deleted if it is dropped before that.
pub struct UserFile {
    file: File,
    path: PathBuf,
    staged: Option<(TempPath, MayReplace)>,
}

impl UserFile {
    /// Refuses at once if what is at `path` may not be replaced.
    pub fn create(path: &Path, may_replace: MayReplace) -> io::Result<Self> {
        // A device or a pipe has nothing to lose, and cannot be replaced.
        if path.exists() && !path.is_file() {
            return Self::reopen(path);
        }
        // A file that is a link, as kept dotfiles are, stays one.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        may_replace.check(&path)?;
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let (file, staged) = tempfile::Builder::new()
            .prefix("skerry-")
            .suffix(".part")
            .make_in(folder, |staged| open_alone(staged, true))?
            .into_parts();
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self {
            file,
            path,
            staged: Some((staged, may_replace)),
        })
    }

    /// A file that is there already, to add to.
    pub fn reopen(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: open_alone(path, false)?,
            path: path.into(),
            staged: None,
        })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Where its bytes are at present.
    pub fn location(&self) -> &Path {
        self.staged
            .as_ref()
            .map_or(&self.path, |(staged, _)| staged)
    }

    /// Gives it its name, in one step. More can still be added to it.
    pub fn commit(&mut self) -> io::Result<()> {
        if let Some((staged, may_replace)) = &mut self.staged {
            self.file.sync_all()?;
            may_replace.check(&self.path)?;
            fs::rename(&staged, &self.path)?;
            staged.disable_cleanup(true);
        }
        self.staged = None;
        Ok(())
    }
}

impl Write for UserFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Files that are written together. None takes its name until all are whole.
#[derive(Default)]
pub struct FileBatch(Vec<UserFile>);

impl FileBatch {
    pub fn add(
        &mut self,
        path: &Path,
        may_replace: MayReplace,
        fill: impl FnOnce(&mut UserFile) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let stage = || {
            let mut file = UserFile::create(path, may_replace)?;
            let is_new = self.0.iter().all(|other| other.path != file.path);
            anyhow::ensure!(is_new, "two files cannot both have this name");
            fill(&mut file).map(|()| file)
        };
        let file = stage().with_context(|| cannot_write(path))?;
        self.0.push(file);
        Ok(())
    }

    pub fn add_bytes(
        &mut self,
        path: &Path,
        may_replace: MayReplace,
        bytes: &[u8],
    ) -> anyhow::Result<()> {
        self.add(path, may_replace, |file| Ok(file.write_all(bytes)?))
    }

    /// Gives the files back, still open, in the order in which they were added.
    pub fn commit(mut self) -> anyhow::Result<Vec<UserFile>> {
        for file in &mut self.0 {
            file.commit().with_context(|| cannot_write(&file.path))?;
        }
        Ok(self.0)
    }
}

pub fn write(path: &Path, may_replace: MayReplace, bytes: &[u8]) -> anyhow::Result<()> {
    let mut batch = FileBatch::default();
    batch.add_bytes(path, may_replace, bytes)?;
    batch.commit().map(drop)
}

/// Finds out whether a file could be written, before the work of making it is done.
pub fn check(path: &Path, may_replace: MayReplace) -> anyhow::Result<()> {
    FileBatch::default().add_bytes(path, may_replace, &[])
}

pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write this", path.display())
}

impl MayReplace {
    fn check(self, path: &Path) -> io::Result<()> {
        let Ok(old) = path.metadata() else {
            return Ok(());
        };
        let begins_with = |magic: &[u8]| {
            let mut start = Vec::new();
            let mut file = File::open(path)?.take(magic.len() as u64);
            file.read_to_end(&mut start)
                .map(|_| magic.starts_with(&start))
        };
        let refusal = match self {
            _ if old.permissions().readonly() => "it is read-only",
            Self::Nothing if old.len() > 0 => "there is a file there already",
            Self::Kind(magic) if !begins_with(magic)? => {
                "another kind of file is there; choose another name"
            }
            Self::Unchanged(known) if old.len() > 0 && fingerprint(&fs::read(path)?) != known => {
                "it has been edited; move it away first"
            }
            _ => return open_alone(path, false).map(drop),
        };
        Err(io::Error::other(refusal))
    }
}

/// Others can still read it.
fn open_alone(path: &Path, is_new: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(windows)]
    {
        // A lock would keep readers out too. Renaming an open file counts as deleting it.
        const SHARE_READ_AND_DELETE: u32 = 1 | 4;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_DELETE);
    }
    let file = options.write(true).create_new(is_new).open(path)?;
    #[cfg(unix)]
    if path.is_file() && is_locked_elsewhere(&file) {
        return Err(io::Error::other("another copy of Skerry is writing it"));
    }
    Ok(file)
}

/// Takes the lock if it can. A process that is being started holds a copy of its parent's locks for a moment.
#[cfg(unix)]
fn is_locked_elsewhere(file: &File) -> bool {
    [0, 2, 8, 40].into_iter().all(|wait_ms| {
        std::thread::sleep(std::time::Duration::from_millis(wait_ms));
        matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
    })
}
