//! Bevy's plugins, with what Skerry does not use turned off. `docs/architecture.md` gives the reasons.

use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::ecs::error::{BevyError, ErrorContext};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::log::LogPlugin;
use bevy::log::tracing::subscriber;
use bevy::picking::input::PointerInputPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;

use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::render::sync_world::SyncWorldPlugin;
use bevy::render::view::{ExtractedWindows, prepare_windows};
use bevy::render::{Render, RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy::winit::{WinitPlugin, WinitSettings};

use super::display;
use crate::base::SetupError;
use crate::base::profiler::Profiler;
use crate::frame::Outcome;
use crate::telemetry::RunSetup;
use crate::view::Gpu;
use crate::xr::{self, Runtime};

/// An app with the engine in it, on the PC's own choice of GPU, and no game yet.
pub fn on_desktop(has_window: bool) -> Result<App, SetupError> {
    if has_window {
        display::find()?;
    }
    Ok(app(Gpu::open(default())?, has_window))
}

/// The same on a headset's GPU, with a session.
pub fn in_headset(runtime: Runtime, has_window: bool) -> Result<App, SetupError> {
    let headset = runtime.headset()?;
    let (gpu, binding) = runtime.bind(&headset)?;
    let mut app = app(gpu, has_window);
    xr::keep_a_session(&mut app, binding);
    Ok(app)
}

/// The same with no GPU, no window and no renderer.
pub fn with_no_picture() -> App {
    let renderer = WgpuSettings {
        backends: None,
        ..default()
    };
    // Bevy logs an error for the renderer that it was told to leave out.
    let mut app = subscriber::with_default(subscriber::NoSubscriber::new(), || {
        bare_app(renderer.into(), false)
    });
    // Its UI still reports each node that goes, and would panic with nothing to report to.
    app.add_plugins(SyncWorldPlugin)
        .insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE));
    app
}

fn app(gpu: Gpu, has_window: bool) -> App {
    let mut setup = RunSetup::default();
    info!("GPU: {}", setup.gpu.insert(gpu.describe()));
    let mut app = bare_app(gpu.into(), has_window);
    app.insert_resource(setup)
        .sub_app_mut(RenderApp)
        .add_systems(Render, present_only_pictures.before(prepare_windows));
    app
}

fn bare_app(renderer: RenderCreation, has_window: bool) -> App {
    let window = Window {
        title: "Skerry".into(),
        ..default()
    };
    let mut plugins = lean_plugins(renderer).set(WindowPlugin {
        primary_window: has_window.then_some(window),
        exit_condition: ExitCondition::DontExit,
        close_when_requested: false,
        ..default()
    });
    if !has_window {
        // With no window, winit's loop would sleep for ever.
        plugins = plugins
            .disable::<WinitPlugin>()
            .add(ScheduleRunnerPlugin::default());
    }

    let mut app = App::new();
    app.set_error_handler(log_error)
        .init_resource::<Outcome>()
        .add_plugins(plugins)
        .insert_resource(WinitSettings::continuous());
    app
}

/// Gives both worlds the profiler that the frame is charged to.
pub fn share_profiler(app: &mut App, profiler: Profiler) {
    app.sub_app_mut(RenderApp).insert_resource(profiler.clone());
    app.insert_resource(profiler);
}

/// Runs the app to its end. Unless `is_parallel`, every schedule runs on one thread, which is
/// faster where cores are few.
pub fn run(mut app: App, is_parallel: bool) -> anyhow::Result<()> {
    let outcome = app.world().resource::<Outcome>().clone();
    if !is_parallel {
        use_one_thread(&mut app);
    }
    let exit = app.run();
    outcome.into_result(exit)
}

fn lean_plugins(render_creation: RenderCreation) -> PluginGroupBuilder {
    DefaultPlugins
        .build()
        .disable::<LogPlugin>()
        // It would predict one more frame ahead.
        .disable::<PipelinedRenderingPlugin>()
        // The hands are the only pointers.
        .disable::<PointerInputPlugin>()
        .set(RenderPlugin {
            render_creation,
            synchronous_pipeline_compilation: true,
            ..default()
        })
}

pub fn use_one_thread(app: &mut App) {
    for part in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

/// A fault in the view is no reason to end a player's run.
fn log_error(error: BevyError, context: ErrorContext) {
    error!("{context}: {error}");
}

/// Bevy presents a window's first image even if nothing was drawn to it. Only Wayland needs that, and Vulkan forbids it.
fn present_only_pictures(mut windows: ResMut<ExtractedWindows>) {
    for window in windows.values_mut() {
        window.needs_initial_present = false;
    }
}
