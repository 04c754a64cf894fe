//! Writes part of a replay as sound or as video. Time moves by a fixed step and nothing is hurried, so a
//! slow machine gives the same file as a fast one.
//!
//! Start with [`Export::write`].

mod camera;
mod ffmpeg;

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use indicatif::ProgressBar;

use super::{engine, offscreen};
use crate::base::math::{TICK_HZ, Tick, Ticks};
use crate::base::user_file::{self, FileBatch, MayReplace};
use crate::content::has_extension;
use crate::frame::{FlatScreen, LivePlugin, Outcome};
use crate::session::{Recorded, Replay};
use crate::view::spectator::{self, CameraSpot, Viewpoint};
use crate::view::{SAMPLE_HZ, Speaker};
use ffmpeg::Encoder;

/// So much is played before the part and not kept, so that the part begins with what was already
/// sounding and in the air.
const RUN_UP: Ticks = Ticks(3 * TICK_HZ);
/// The first frames build pipelines and draw panels.
const WARMING_FRAMES: u32 = 6;
/// A WAV file holds at most 4 GiB.
const LONGEST_S: f64 = 6.0 * 3600.0;
const WAV: MayReplace = MayReplace::Kind(b"RIFF");

pub struct Export {
    pub recorded: Arc<Recorded>,
    pub from: Tick,
    pub to: Tick,
    pub viewpoint: Viewpoint,
    pub camera_spot: CameraSpot,
}

#[derive(Clone, Copy)]
pub struct VideoFormat {
    pub size: UVec2,
    pub frames_per_s: u32,
}

impl Export {
    /// With no `video`, it writes only the sound, and needs no GPU.
    pub fn write(
        &self,
        path: &Path,
        video: Option<VideoFormat>,
        bar: &ProgressBar,
    ) -> anyhow::Result<()> {
        let seconds = self.to.seconds() - self.from.seconds();
        ensure!(
            seconds > 0.0,
            "there is nothing to write from tick {} to tick {}",
            self.from.0,
            self.to.0
        );
        ensure!(
            seconds <= LONGEST_S,
            "at most {LONGEST_S} s can be written at once; give --seconds"
        );
        let is_misnamed =
            video.is_none() && path.extension().is_some() && !has_extension(path, "wav");
        ensure!(
            !is_misnamed,
            "{}: sound is written as a .wav",
            path.display()
        );
        let kind = video.map_or(Ok(WAV), |_| ffmpeg::kind_of(path))?;
        user_file::check(path, kind)?;
        // The system's own temporary folder may be small, or in memory.
        let scratch = tempfile::Builder::new()
            .prefix("skerry-")
            .tempdir_in(std::path::absolute(path)?.with_file_name(""))?;
        let mut encoder = video
            .map(|format| Encoder::start(format, path, scratch.path()))
            .transpose()?;
        let sound = scratch.path().join("sound.wav");
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_HZ,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut wav = hound::WavWriter::new(BufWriter::new(File::create(&sound)?), spec)?;

        let mut rendition = Rendition::at_the_start(self, video)?;
        let rate_hz = video.map_or(TICK_HZ, |it| it.frames_per_s);
        bar.set_length(
            (u64::from(self.to.0 - self.from.0) * u64::from(rate_hz)).div_ceil(TICK_HZ.into()),
        );
        for frame in bar.wrap_iter(0..bar.length().unwrap_or_default()) {
            for &sample in rendition.step(frame, rate_hz)? {
                wav.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
            }
            if let Some(encoder) = &mut encoder {
                camera::read_picture(&rendition.app, |row| encoder.write(row))?;
            }
        }
        wav.finalize()?;
        let whole = encoder.map_or(Ok(sound.clone()), |it| it.finish(&sound))?;
        let mut batch = FileBatch::default();
        batch.add(path, kind, |file| {
            Ok(io::copy(&mut File::open(whole)?, file).map(drop)?)
        })?;
        batch.commit().map(drop)
    }
}

/// The game's own view, on a replay.
struct Rendition {
    app: App,
    samples: Vec<f32>,
}

impl Rendition {
    fn at_the_start(export: &Export, video: Option<VideoFormat>) -> anyhow::Result<Self> {
        let earliest =
            Tick(export.from.0.saturating_sub(RUN_UP.0)).max(export.recorded.reader.first()?);
        let live =
            LivePlugin::replaying(Replay::new(export.recorded.clone(), earliest)?.unhurried());
        let mut app = match video {
            Some(_) => engine::on_desktop(false)?,
            None => engine::with_no_picture(),
        };
        app.insert_resource(export.viewpoint)
            .insert_resource(export.camera_spot)
            .init_resource::<FlatScreen>();
        offscreen::add_view(&mut app, live);
        app.add_plugins(spectator::plugin);
        if let Some(format) = video {
            engine::share_profiler(&mut app, default());
            camera::add(&mut app, format.size);
        }
        app.finish();
        app.cleanup();
        engine::use_one_thread(&mut app);

        let mut rendition = Self {
            app,
            samples: Vec::new(),
        };
        (0..WARMING_FRAMES).try_for_each(|_| rendition.update(Duration::ZERO))?;
        camera::set_active(&mut rendition.app, false);
        for tick in 0..export.from.0 - earliest.0 {
            rendition.step(tick.into(), TICK_HZ)?;
        }
        camera::set_active(&mut rendition.app, true);
        Ok(rendition)
    }

    /// Shows the frame with this number, and gives the sound that goes with it.
    fn step(&mut self, frame: u64, rate_hz: u32) -> anyhow::Result<&[f32]> {
        // Each step is a difference of two whole numbers, so that rounding does not add up.
        let share_of = |per_s: u64| {
            (frame + 1) * per_s / u64::from(rate_hz) - frame * per_s / u64::from(rate_hz)
        };
        self.update(Duration::from_nanos(share_of(1_000_000_000)))?;
        self.samples
            .resize(2 * share_of(SAMPLE_HZ.into()) as usize, 0.0);
        self.app
            .world_mut()
            .resource_mut::<Speaker>()
            .mix(&mut self.samples);
        Ok(&self.samples)
    }

    fn update(&mut self, step: Duration) -> anyhow::Result<()> {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .update();
        let outcome = self.app.world().resource::<Outcome>().clone();
        outcome.into_result(self.app.should_exit().unwrap_or(AppExit::Success))
    }
}
