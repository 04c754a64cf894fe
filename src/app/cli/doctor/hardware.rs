//! Checks the runtime, the headset and the rest of the PC.

use std::sync::mpsc;
use std::time::Duration;

use bevy::prelude::*;

use super::Diagnosis;
use crate::app::cli::Folders;
use crate::app::{display, engine};
use crate::base::{SetupError, Side};
use crate::content::{Content, Files, Library};

use crate::input::ActiveControllers;
use crate::view::{self, Gpu};
use crate::xr::{self, Runtime};

/// How long the controllers have to wake.
const PATIENCE: Duration = Duration::from_secs(8);

pub(super) fn check(folders: &Folders) -> anyhow::Result<[Diagnosis; 7]> {
    // A fault in a mod has a check of its own.
    let library = Library(match folders.playable_content() {
        Ok((content, _)) => content,
        Err(_) => Content::load(Files::default())?.into(),
    });
    let loader = xr::loader();
    let runtime = loader.as_ref().ok().cloned().map(Runtime::connect);
    let connected = runtime
        .as_ref()
        .and_then(|found| found.as_ref().ok())
        .cloned();
    let headset = connected
        .as_ref()
        .map(|runtime| runtime.headset().map(|found| found.name));
    let runtime = runtime.map(|found| found.map(describe));
    let gpu = Gpu::open(default()).map(|gpu| gpu.describe());
    let ready = connected.filter(|_| matches!(headset, Some(Ok(_))) && gpu.is_ok());
    let audio = view::output_device().map_err(|cause| {
        SetupError::new(
            cause.to_string(),
            "Choose a working output in the system's sound settings",
        )
    });

    Ok([
        ("loader", Some(loader.map(|_| "found".into()))),
        ("runtime", runtime),
        ("headset", headset),
        (
            "controllers",
            ready.map(|runtime| controllers(runtime, library)),
        ),
        ("GPU", Some(gpu)),
        ("audio", Some(audio)),
        ("display", Some(display::find().map(|()| "found".into()))),
    ])
}

fn describe(runtime: Runtime) -> String {
    match runtime.missing_extensions().join(", ") {
        missing if missing.is_empty() => runtime.name,
        missing => format!(
            "{}. The game can do without these, which it lacks: {missing}",
            runtime.name
        ),
    }
}

/// A runtime names the controllers only to a focused session, so this runs one with nothing in it.
fn controllers(runtime: Runtime, library: Library) -> Result<String, SetupError> {
    let no_session = |cause: String| {
        SetupError::new(
            cause,
            "Mend that, or update the runtime and the graphics driver",
        )
    };
    let mut app = engine::in_headset(runtime, false)?;
    let (report, reports) = mpsc::channel();
    let watch = move |found: Res<ActiveControllers>,
                      library: Res<Library>,
                      time: Res<Time<Real>>,
                      mut exit: MessageWriter<AppExit>| {
        let names = found
            .profiles(&library)
            .map(|profile| profile.map(|profile| profile.name.clone()));
        if Side::BOTH.iter().all(|&side| names[side].is_some()) || time.elapsed() > PATIENCE {
            report.send(names).ok();
            exit.write(AppExit::Success);
        }
    };
    engine::share_profiler(&mut app, default());
    app.insert_resource(library).add_systems(Update, watch);
    engine::run(app, false).map_err(|error| no_session(format!("{error:#}")))?;

    let found = reports.try_recv().unwrap_or_default();
    match (&found[Side::Left], &found[Side::Right]) {
        (Some(left), Some(right)) => Ok(format!("left: {left}; right: {right}")),
        (left, right) => Err(SetupError::new(
            match (left, right) {
                (None, None) => "neither controller answers",
                (None, _) => "the left controller does not answer",
                _ => "the right controller does not answer",
            },
            "Switch both on and wear the headset. A kind with no file in xr-config/bindings needs one",
        )),
    }
}
