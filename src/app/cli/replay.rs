//! `skerry replay`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use bevy::log::warn;
use bevy::math::{UVec2, Vec3};
use clap::Args;

use super::launch::{DisplayOptions, Launch};
use super::{Folders, RunOptions, progress_bar};
use crate::app::export::{Export, VideoFormat};
use crate::base::math::Tick;
use crate::content::budgets::Budgets;
use crate::frame::timings::{Hitch, Note};
use crate::frame::{LivePlugin, SaveContext};
use crate::history::file::{Entry, RecordingReader};
use crate::session::saves::{Purpose, Saves};
use crate::session::{Recorded, Replay, Verdict, verify};
use crate::state::Event;
use crate::telemetry::report::Run;
use crate::tools::Hitches;
use crate::tools::scenario::save_part;
use crate::view::spectator;
use crate::view::spectator::{CameraSpot, OwnSettings, Viewpoint};

const VIDEO_SIZE: UVec2 = UVec2::new(1280, 720);
const VIDEO_HZ: u32 = 60;

#[derive(Args, Default)]
#[command(group = clap::ArgGroup::new("start").conflicts_with("verify"))]
pub(super) struct ReplayOptions {
    /// A recording or a save
    file: PathBuf,
    /// Show nothing: run its inputs again, and name the first tick and object that differ
    #[arg(long)]
    verify: bool,
    /// Start at this tick
    #[arg(long, value_name = "N", group = "start")]
    tick: Option<u32>,
    /// Start a second before this mark, counted from 1
    #[arg(long, value_name = "N", group = "start")]
    mark: Option<usize>,
    /// Start a second before this hitch, counted from the worst as a report lists them
    #[arg(long, value_name = "N", group = "start", requires = "hitches")]
    hitch: Option<usize>,
    /// The run's telemetry folder, to list its hitches
    #[arg(long, value_name = "DIR")]
    hitches: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Where to watch from, in desktop mode or in a video
    #[arg(long, ignore_case = true, default_value = "eyes")]
    camera: Viewpoint,
    /// Use the free camera, and start it there
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    camera_at: Option<Vec3>,
    /// Stop after this long: wall time in a window, and game time in what is saved
    #[arg(long, value_name = "N", value_parser = super::seconds)]
    seconds: Option<Duration>,
    /// Show nothing: write that part as an .mp4, .mkv or .webm, with sound. It needs ffmpeg
    #[arg(long, value_name = "FILE", conflicts_with = "verify")]
    video: Option<PathBuf>,
    /// The video's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size, requires = "video")]
    size: Option<UVec2>,
    /// The video's frames a second [default: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(10..=240), requires = "video")]
    fps: Option<u32>,
    /// Show nothing: write what the player heard in that part, as a 16-bit stereo WAV
    #[arg(long, value_name = "FILE", conflicts_with = "verify")]
    audio: Option<PathBuf>,
    /// Show nothing: save that part as a scenario, with a short recording beside it
    #[arg(long, value_name = "FILE", conflicts_with = "verify")]
    scenario: Option<PathBuf>,
    /// If you take over, write the new recording there
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write telemetry there, instead of in the data folder
    #[arg(long, value_name = "DIR")]
    telemetry: Option<PathBuf>,
    #[command(flatten)]
    screen: DisplayOptions,
}

impl ReplayOptions {
    /// The tick to start at, and the hitches that were asked for.
    fn start(
        &self,
        reader: &RecordingReader,
        budgets: &Budgets,
    ) -> anyhow::Result<(Tick, Vec<(Tick, String)>)> {
        let folder = self.hitches.as_deref();
        let hitches = folder.map_or(Ok(BTreeMap::new()), |folder| {
            read_hitches(folder, reader, budgets)
        })?;

        let start = match (self.mark, self.hitch) {
            (Some(number), _) => {
                let marks = marks(reader)?;
                let tick = number.checked_sub(1).and_then(|index| marks.get(index));
                tick.with_context(|| {
                    format!("there is no mark {number}; there are {}", marks.len())
                })?
                .lead_up()
            }
            // One run may have made several recordings, and a report numbers the hitches of them all.
            (_, Some(number)) => {
                let (tick, _) = hitches.get(&number).with_context(|| {
                    format!(
                        "there is no hitch {number} in this recording, which has {} of the run's",
                        hitches.len()
                    )
                })?;
                tick.lead_up()
            }
            _ => Tick(self.tick.unwrap_or(0)),
        };
        ensure!(
            start <= reader.last,
            "{}: there is no tick {}; its last is {}",
            self.file.display(),
            start.0,
            reader.last.0
        );
        Ok((start.max(reader.first()?), hitches.into_values().collect()))
    }

    fn viewpoint(&self) -> Viewpoint {
        self.camera_at.map_or(self.camera, |_| Viewpoint::Free)
    }

    fn end(&self, start: Tick, reader: &RecordingReader) -> Tick {
        self.seconds.map_or(reader.last, |it| {
            start.after(it.as_secs_f32()).min(reader.last)
        })
    }
}

/// Shows a recording in desktop mode, from behind the player. It may be short, so it waits at its start.
pub(super) fn watch(file: PathBuf, folders: &Folders) -> anyhow::Result<()> {
    let screen = DisplayOptions::on_the_desktop();
    run(
        ReplayOptions {
            file,
            screen,
            paused: true,
            camera: Viewpoint::Chase,
            ..Default::default()
        },
        folders,
    )
}

pub(super) fn run(mut options: ReplayOptions, folders: &Folders) -> anyhow::Result<()> {
    if options.verify {
        return check(&options.file, folders);
    }
    if options.scenario.is_some() || options.video.is_some() || options.audio.is_some() {
        return save(&options, folders);
    }
    let mut launch = Launch::new(std::mem::take(&mut options.screen), folders)?;
    let recorded = Arc::new(Recorded::open(&options.file, &launch.content, &[])?);
    let (start, hitches) = options.start(&recorded.reader, &launch.content.budgets)?;
    let (mut replay, camera) = (Replay::new(recorded, start)?, options.viewpoint());
    replay.is_paused = options.paused;

    let app = launch.open()?;
    launch.ending.after = options.seconds;
    if let Some(folder) = options.telemetry {
        launch.telemetry = Some(crate::telemetry::folder::Destination::Asked(folder));
    }
    let own = RunOptions::default().settings(&launch.content, &launch.saved)?;
    let save_context = SaveContext {
        saves: Saves::in_folder(&folders.data()?),
        purpose: Purpose::Other,
        installed: launch.content.clone(),
        asked_for: options.record,
        own_settings: own,
    };
    launch.run(app, LivePlugin::replaying(replay), |app| {
        app.add_plugins(spectator::plugin)
            .insert_resource(save_context)
            .insert_resource(OwnSettings(own));
        app.insert_resource(camera)
            .insert_resource(CameraSpot(options.camera_at))
            .insert_resource(Hitches(hitches));
    })
}

/// Writes each file that was asked for, and prints its path.
fn save(options: &ReplayOptions, folders: &Folders) -> anyhow::Result<()> {
    let content = folders.content()?;
    let recorded = Arc::new(Recorded::open(&options.file, &content, &[])?);
    let (from, _) = options.start(&recorded.reader, &content.budgets)?;
    let to = options.end(from, &recorded.reader);
    if let Some(path) = &options.scenario {
        if !save_part(&recorded, [from, to], path)? {
            warn!(
                "this build does not play that part as it was recorded; the checks say what happens now"
            );
        }
        writeln!(io::stdout(), "{}", path.display())?;
    }
    let format = VideoFormat {
        size: options.size.unwrap_or(VIDEO_SIZE),
        frames_per_s: options.fps.unwrap_or(VIDEO_HZ),
    };

    for (path, viewpoint, video) in [
        (&options.video, options.viewpoint(), Some(format)),
        (&options.audio, Viewpoint::Eyes, None),
    ] {
        let Some(path) = path else { continue };
        let export = Export {
            recorded: recorded.clone(),
            from,
            to,
            viewpoint,
            camera_spot: CameraSpot(options.camera_at),
        };
        let bar = progress_bar(path.display().to_string())?;
        export.write(path, video, &bar)?;
        bar.finish();
        writeln!(io::stdout(), "{}", path.display())?;
    }
    Ok(())
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let point = numbers
        .and_then(|it| <[f32; 3]>::try_from(it).ok())
        .map(Vec3::from);
    point
        .filter(|it| it.length() < 1e5)
        .ok_or("give three numbers, such as 2,3.5,-10")
}

/// Colour is kept for each square of four pixels, so both sides are even.
fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|it: &u32| (16..=7680).contains(it) && it.is_multiple_of(2))
    };
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(x, y)| Some(UVec2::new(side(x)?, side(y)?)));
    size.ok_or("give an even width and height from 16 to 7680, such as 1920x1080")
}

fn check(path: &Path, folders: &Folders) -> anyhow::Result<()> {
    let (name, since) = (path.display(), |from: Tick| {
        if from == Tick(0) {
            String::new()
        } else {
            format!("from tick {} on, ", from.0)
        }
    });
    match verify(path, &folders.content()?)? {
        Verdict::Same { last, state_hash } => Ok(writeln!(
            io::stdout(),
            "verified: all {} ticks are the same, and the state hash is {state_hash:016x}",
            last.0
        )?),
        Verdict::Differs { tick, what } => {
            bail!("{name}: it first differs at tick {}: {what}", tick.0)
        }
        Verdict::OtherBuild { from, build } => {
            bail!(
                "{name}: {}it was made by another build, {build}, and this is {}. Only that one can verify it",
                since(from),
                crate::base::build::name()
            )
        }
        Verdict::OtherContent { from } => bail!(
            "{name}: {}it was made with other content of a kind that no recording carries. Give the same --assets to verify it",
            since(from)
        ),
    }
}

fn marks(reader: &RecordingReader) -> anyhow::Result<Vec<Tick>> {
    let marked = reader.entries()?.filter_map(|entry| match entry {
        Entry::Record(record) if record.events().any(|it| *it.event == Event::Mark) => {
            Some(record.tick())
        }
        _ => None,
    });
    Ok(marked.collect())
}

/// By their numbers in a report.
fn read_hitches(
    folder: &Path,
    reader: &RecordingReader,
    budgets: &Budgets,
) -> anyhow::Result<BTreeMap<usize, (Tick, String)>> {
    let run = Run::read(folder, budgets)?;
    let describe = |(number, note, hitch): (usize, &Note, &Hitch)| {
        let text = format!(
            "{number}: {:.0} ms, because of {}",
            hitch.length_ms, hitch.cause
        );
        (number, (note.tick, text))
    };
    let hitches = run
        .hitches_in(reader)
        .with_context(|| folder.display().to_string())?;
    Ok(hitches.into_iter().map(describe).collect())
}
