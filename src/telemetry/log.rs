//! Each run's log, which goes to standard error and to a file of its own.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::log::tracing_subscriber::prelude::*;
use bevy::log::tracing_subscriber::{EnvFilter, fmt, registry};
use bevy::log::{error, info, warn};
use tracing_appender::non_blocking::WorkerGuard;

/// Older logs are deleted.
const LOGS_KEPT: usize = 50;
const DEFAULT_FILTER: &str =
    "warn,skerry=info,winit=error,bevy_mod_openxr=error,wgpu=error,rerecast=error";

/// Dropping this writes out the rest of the log.
pub struct Log {
    _file: Option<WorkerGuard>,
    _terminal: WorkerGuard,
}

/// Starts a log for one command in `folder`. `RUST_LOG` changes what goes in it.
pub fn start(folder: &Path, command: &str) -> Log {
    let (opened, file) = match open(folder, command) {
        Ok((path, file)) => (Ok(path), Some(tracing_appender::non_blocking(file))),
        Err(cause) => (Err(cause), None),
    };
    let (writer, guard) = file.unzip();
    // Standard error may be a file too, and the frame's thread must not wait for a disk.
    let (stderr, _terminal) = tracing_appender::non_blocking(io::stderr());
    let terminal = fmt::layer()
        .with_writer(stderr)
        // The console of Windows 10 would print the escape codes.
        .with_ansi(cfg!(unix) && io::stderr().is_terminal());
    registry()
        .with(EnvFilter::try_from_default_env().unwrap_or_else(|_| DEFAULT_FILTER.into()))
        .with(writer.map(|writer| fmt::layer().with_writer(writer).with_ansi(false)))
        .with(terminal.without_time().with_target(false))
        .init();
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        error!("{panic}");
        report_panic(panic);
    }));

    info!(
        "build: Skerry {} on {}",
        crate::base::build::name(),
        std::env::consts::OS
    );
    match opened {
        Ok(path) => info!("log: {}", path.display()),
        Err(cause) => warn!("{}: cannot keep a log there: {cause}", folder.display()),
    }
    Log {
        _file: guard,
        _terminal,
    }
}

fn open(folder: &Path, command: &str) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let prefix = format!("{command}-");
    let is_ours = |name: &str| name.starts_with(&prefix) && name.ends_with(".log");
    let entries = fs::read_dir(folder)?.flatten();
    let ours = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
    let mut older: Vec<PathBuf> = ours.map(|entry| entry.path()).collect();
    older.sort();
    for path in older.iter().rev().skip(LOGS_KEPT - 1) {
        // Another run may have got there first.
        fs::remove_file(path).ok();
    }

    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs();
    // It sorts last even if the clock has been set back.
    let time_of = |path: &PathBuf| {
        path.file_name()?
            .to_str()?
            .split('-')
            .nth(1)?
            .parse::<u64>()
            .ok()
    };
    let after_latest = older
        .last()
        .and_then(time_of)
        .filter(|&latest| latest > now)
        .map(|latest| latest.saturating_add(1));
    let prefix = format!("{prefix}{}-", after_latest.unwrap_or(now));
    let mut name = tempfile::Builder::new();
    let (file, path) = name
        .prefix(&prefix)
        .suffix(".log")
        .tempfile_in(folder)?
        .keep()?;
    Ok((path, file))
}
