//! Writes `frames.csv`, on a thread of its own. `docs/telemetry.md` describes the columns.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use bevy::prelude::*;

use crate::math::{Place, Pose, Tick};

const COLUMNS: [&str; 20] = [
    "frame",
    "time_s",
    "tick",
    "cpu_ms",
    "gpu_ms",
    "pose_age_ms",
    "missed",
    "head_x",
    "head_y",
    "head_z",
    "head_yaw_deg",
    "head_pitch_deg",
    "head_roll_deg",
    "rig_x",
    "rig_y",
    "rig_z",
    "rig_yaw_deg",
    "vignette",
    "fade",
    "paused",
];
/// The version of the folder's formats, kept beside `frames.csv` in `run.json`.
const VERSION: u32 = 1;
/// How long a row waits for the GPU's answer. It must be on disk within a second.
const GPU_PATIENCE: Duration = Duration::from_millis(800);

/// One frame. What cannot be measured is `None`.
pub struct Row {
    began: Instant,
    pub tick: Tick,
    /// The GPU answers a frame or two later.
    pub(super) gpu_ms: Option<Mutex<Receiver<f32>>>,
    pub pose_age_ms: Option<f32>,
    pub missed: Option<u32>,
    pub head: Option<Pose>,
    pub rig: Place,
    pub vignette: f32,
    pub fade: f32,
    pub is_paused: bool,
}

impl Row {
    pub(super) fn begin() -> Self {
        Self {
            began: Instant::now(),
            tick: Tick(0),
            gpu_ms: None,
            pose_age_ms: None,
            missed: None,
            head: None,
            rig: Place::default(),
            vignette: 0.0,
            fade: 0.0,
            is_paused: false,
        }
    }

    fn cells(self, frame: u64, launched: Instant, ended: Instant) -> Vec<String> {
        let wait = || (ended + GPU_PATIENCE).saturating_duration_since(Instant::now());
        let gpu_ms = self
            .gpu_ms
            .and_then(|answer| answer.into_inner().ok()?.recv_timeout(wait()).ok());
        let cpu_ms = (ended - self.began).as_secs_f32() * 1000.0;
        let fixed = |value: Option<f32>, places: usize| {
            value.map_or(String::new(), |v| format!("{v:.places$}"))
        };
        let metres = |point: Option<Vec3>| [0, 1, 2].map(|axis| fixed(point.map(|p| p[axis]), 4));
        let head_rad = self
            .head
            .map(|head| Vec3::from(head.rotation.to_euler(EulerRot::YXZ)));

        let time_s = (self.began - launched).as_secs_f64();
        let mut cells = vec![
            frame.to_string(),
            format!("{time_s:.4}"),
            self.tick.0.to_string(),
        ];
        cells.extend([Some(cpu_ms), gpu_ms, self.pose_age_ms].map(|ms| fixed(ms, 3)));
        cells.push(
            self.missed
                .map_or(String::new(), |missed| missed.to_string()),
        );
        cells.extend(metres(self.head.map(|head| head.position)));
        cells.extend([0, 1, 2].map(|axis| fixed(head_rad.map(|rad| rad[axis].to_degrees()), 3)));
        cells.extend(metres(Some(self.rig.position)));
        cells.extend(
            [self.rig.yaw_rad.to_degrees(), self.vignette, self.fade].map(|v| fixed(Some(v), 3)),
        );
        cells.push(u8::from(self.is_paused).to_string());
        cells
    }
}

/// A row and the moment that its frame ended, or `None` to close the file.
type Delivery = Option<(Row, Instant)>;

/// The frame's end of the channel to the file.
#[derive(Resource, Clone)]
pub struct FrameSender(Sender<Delivery>);

impl FrameSender {
    pub(super) fn send(&self, row: Row) {
        // If the writer has stopped, `FrameLog::finish` reports why.
        self.0.send(Some((row, Instant::now()))).ok();
    }
}

/// An open `frames.csv`.
pub struct FrameLog {
    path: PathBuf,
    sender: FrameSender,
    thread: JoinHandle<csv::Result<()>>,
}

impl FrameLog {
    /// Starts the file in `folder`. Times are counted from `launched`.
    pub fn create(folder: &Path, launched: Instant) -> anyhow::Result<Self> {
        let path = folder.join("frames.csv");
        let about = serde_json::json!({ "version": VERSION, "build": crate::BUILD });
        let file = fs::create_dir_all(folder)
            .and_then(|()| fs::write(folder.join("run.json"), format!("{about}\n")))
            .and_then(|()| File::create(&path))
            .with_context(|| format!("{}: cannot write telemetry there", folder.display()))?;
        let (sender, rows) = mpsc::channel();
        Ok(Self {
            path,
            sender: FrameSender(sender),
            thread: thread::spawn(move || write_rows(file, &rows, launched)),
        })
    }

    pub fn sender(&self) -> FrameSender {
        self.sender.clone()
    }

    /// Waits for the last rows.
    pub fn finish(self) -> anyhow::Result<()> {
        self.sender.0.send(None).ok();
        let written = self.thread.join().expect("the writer does not panic");
        written.with_context(|| format!("{}: some frames were not written", self.path.display()))
    }
}

fn write_rows(file: File, rows: &Receiver<Delivery>, launched: Instant) -> csv::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record(COLUMNS)?;
    csv.flush()?;
    for (frame, (row, ended)) in (0..).zip(rows.iter().map_while(|delivery| delivery)) {
        csv.write_record(row.cells(frame, launched, ended))?;
        csv.flush()?;
    }
    Ok(())
}
