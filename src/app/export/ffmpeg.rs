//! The adapter for ffmpeg, which is a program of the user's own. It chooses the codecs for each kind of file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};

use anyhow::{Context, anyhow, bail};

use super::VideoFormat;
use crate::base::user_file::MayReplace;
use crate::content::has_extension;

const MATROSKA: &[u8] = b"\x1a\x45\xdf\xa3";
/// Each extension, and how such a file begins.
const KINDS: [(&str, &[u8]); 3] = [
    ("mp4", b"\0\0\0\x20ftypisom"),
    ("mkv", MATROSKA),
    ("webm", MATROSKA),
];
const HOW_TO_INSTALL: &str =
    "a video needs ffmpeg, and it is not on the PATH. Install it with one of these:
  winget install Gyan.FFmpeg     (Windows)
  sudo apt install ffmpeg        (Debian and Ubuntu)
  sudo dnf install ffmpeg-free   (Fedora)
  sudo pacman -S ffmpeg          (Arch)";
/// Near to lossless, in the colours that every player reads alike.
const QUALITY: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18";
const LOG: &str = "ffmpeg.log";

pub(super) fn kind_of(path: &Path) -> anyhow::Result<MayReplace> {
    let known = KINDS
        .into_iter()
        .find(|(extension, _)| has_extension(path, extension));
    let (_, start) = known.with_context(|| {
        format!(
            "{}: a video's name ends in .mp4, .mkv or .webm",
            path.display()
        )
    })?;
    Ok(MayReplace::Kind(start))
}

/// It works in a folder of its own, on names of its own, so no name of the user's reaches its command line.
pub(super) struct Encoder {
    process: Child,
    pixels: Option<BufWriter<ChildStdin>>,
    folder: PathBuf,
    extension: &'static str,
}

impl Encoder {
    /// For a file of the same kind as `like`.
    pub fn start(
        VideoFormat { size, frames_per_s }: VideoFormat,
        like: &Path,
        folder: &Path,
    ) -> anyhow::Result<Self> {
        let extension = KINDS
            .map(|(it, _)| it)
            .into_iter()
            .find(|it| has_extension(like, it))
            .unwrap_or_default();
        let input = format!(
            "-f rawvideo -pixel_format rgba -video_size {}x{} -framerate {frames_per_s} -i -",
            size.x, size.y
        );
        let mut process = spawn(&format!("{input} {QUALITY} picture.{extension}"), folder)?;
        Ok(Self {
            pixels: process.stdin.take().map(BufWriter::new),
            process,
            folder: folder.into(),
            extension,
        })
    }

    pub fn write(&mut self, pixels: &[u8]) -> anyhow::Result<()> {
        match self.pixels.as_mut().map(|it| it.write_all(pixels)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(anyhow!("ffmpeg stopped early"))),
        }
    }

    /// Adds the sound, which is in its folder, and gives the whole file.
    pub fn finish(mut self, sound: &Path) -> anyhow::Result<PathBuf> {
        self.wait()?;
        let (extension, sound) = (self.extension, sound.strip_prefix(&self.folder)?.display());
        // So that a browser can begin to play it before it has all come.
        let streaming = if extension == "mp4" {
            "-movflags +faststart"
        } else {
            ""
        };
        let arguments = format!(
            "-i picture.{extension} -i {sound} -c:v copy -b:a 192k {streaming} whole.{extension}"
        );
        self.process = spawn(&arguments, &self.folder)?;
        self.wait()
            .map(|()| self.folder.join(format!("whole.{extension}")))
    }

    fn wait(&mut self) -> anyhow::Result<()> {
        self.pixels = None;
        let status = self.process.wait()?;
        if !status.success() {
            bail!(
                "ffmpeg failed ({status}): {}",
                String::from_utf8_lossy(&fs::read(self.folder.join(LOG))?).trim()
            );
        }
        Ok(())
    }
}

impl Drop for Encoder {
    /// Its folder cannot be removed while it runs.
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn spawn(arguments: &str, folder: &Path) -> anyhow::Result<Child> {
    let mut command = Command::new("ffmpeg");
    command
        .args(["-loglevel", "error"])
        .args(arguments.split_whitespace())
        .current_dir(folder);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(folder.join(LOG))?);
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!(HOW_TO_INSTALL),
        _ => anyhow!("ffmpeg cannot be started: {error}"),
    })
}
