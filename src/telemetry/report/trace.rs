//! Telemetry in Chrome's JSON trace format, which Perfetto opens.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::{Value, json};

use super::run::{open_frames, read_notes};
use crate::base::profiler::CostCategory;
use crate::base::user_file::MayReplace;
use crate::telemetry::folder::{FRAMES, NOTES};

const COUNTERS: [&str; 7] = [
    "cpu_ms",
    "gpu_ms",
    "pose_age_ms",
    "input_to_display_ms",
    "missed",
    "quality",
    "dose",
];

const OPENING: &[u8] = b"{\"traceEvents\":[";
/// Every program's trace has that opening, so its first event is looked at too.
pub const TRACE_KIND: MayReplace = MayReplace::Kind(b"{\"traceEvents\":[\n{\"args\":{\"name\":");

/// Each run is a process. A frame keeps only each account's total, so within it they are laid end to end.
pub fn write_trace(folders: &[PathBuf], mut out: impl Write) -> anyhow::Result<()> {
    out.write_all(OPENING)?;
    let mut separator = "\n";
    for (folder, process) in folders.iter().zip(1..) {
        let mut put = |mut event: Value| {
            (event["pid"], event["tid"]) = (process.into(), 1.into());
            write!(out, "{}{event}", std::mem::replace(&mut separator, ",\n"))
        };
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        put(json!({ "ph": "M", "name": "process_name", "args": { "name": name } }))?;
        put(json!({ "ph": "M", "name": "thread_name", "args": { "name": "frames" } }))?;
        let path = folder.join(FRAMES);
        frames(&path, &mut put).with_context(|| path.display().to_string())?;
        for note in read_notes(&folder.join(NOTES))? {
            let args = json!(note);
            put(
                json!({ "ph": "i", "s": "p", "name": args["kind"], "ts": (note.time_s * 1e6).round() as i64, "args": args }),
            )?;
        }
    }
    out.write_all(b"\n]}\n")?;
    Ok(out.flush()?)
}

fn frames(path: &Path, put: &mut impl FnMut(Value) -> std::io::Result<()>) -> anyhow::Result<()> {
    let mut sheet = open_frames(path)?;
    let found =
        |name: &'static str, column| sheet.column(column).ok().flatten().map(|it| (name, it));
    let counters: Vec<_> = COUNTERS
        .into_iter()
        .filter_map(|name| found(name, name))
        .collect();
    let categories: Vec<_> = CostCategory::ALL
        .iter()
        .filter_map(|it| found(it.label(), it.column()))
        .collect();
    let [time, cpu, tick] = ["time_s", "cpu_ms", "tick"].map(|name| sheet.needed_column(name));
    let (time, cpu, tick, mut free_at_us) = (time?, cpu?, tick?, 0);
    sheet.each_row(|row| {
        let micros = |column, scale: f64| {
            anyhow::Ok((row.number(column)?.unwrap_or(0.0) * scale).round() as i64)
        };
        let lengths = categories
            .iter()
            .map(|&(name, column)| Ok((name, micros(column, 1e3)?)));
        let lengths = lengths.collect::<anyhow::Result<Vec<_>>>()?;
        // `time_s` is when the wait ended.
        let waits = [CostCategory::Poll, CostCategory::Wait].map(CostCategory::label);
        let waited_us: i64 = lengths
            .iter()
            .filter(|(name, _)| waits.contains(name))
            .map(|&(_, length_us)| length_us)
            .sum();
        let mut at_us = (micros(time, 1e6)? - waited_us).max(free_at_us);
        let whole_us = lengths
            .iter()
            .map(|&(_, length_us)| length_us)
            .sum::<i64>()
            .max(micros(cpu, 1e3)?);
        put(
            json!({ "ph": "X", "name": "frame", "ts": at_us, "dur": whole_us, "args": { "tick": row.number(tick)? } }),
        )?;
        free_at_us = at_us + whole_us;
        for &(name, column) in &counters {
            if let Some(value) = row.number(column)? {
                put(json!({ "ph": "C", "name": name, "ts": at_us, "args": { "value": value } }))?;
            }
        }
        for (name, length_us) in lengths.into_iter().filter(|&(_, length_us)| length_us > 0) {
            put(json!({ "ph": "X", "name": name, "ts": at_us, "dur": length_us }))?;
            at_us += length_us;
        }
        Ok(())
    })
}
