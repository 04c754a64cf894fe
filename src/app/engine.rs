//! Bevy's plugins, with what Skerry does not use turned off. `docs/architecture.md` gives the reasons.

use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::ecs::error::{BevyError, ErrorContext};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::LogPlugin;
use bevy::picking::input::PointerInputPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::{ExitCondition, PresentMode};
use bevy::winit::{WinitPlugin, WinitSettings};

use crate::base::profiler::Profiler;
use crate::frame::{Mode, Outcome};
use crate::telemetry::RunSetup;
use crate::xr;

/// An app with the engine in it, and no game yet.
pub fn app(mode: Mode, has_window: bool) -> App {
    let window = Window {
        title: "Skerry".into(),
        // The headset sets the pace, and a mirror must never hold it up.
        present_mode: match mode {
            Mode::Headset => PresentMode::AutoNoVsync,
            _ => PresentMode::AutoVsync,
        },
        ..default()
    };
    let mut plugins = lean_plugins().set(WindowPlugin {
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
    if mode == Mode::Headset {
        plugins = xr::render_to_headset(plugins);
    }
    let mut app = App::new();
    app.set_error_handler(log_error)
        .init_resource::<Outcome>()
        .init_resource::<RunSetup>()
        .add_plugins(plugins)
        .insert_resource(WinitSettings::continuous())
        .add_systems(Startup, note_gpu);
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

fn lean_plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .build()
        .disable::<LogPlugin>()
        // It would predict one more frame ahead.
        .disable::<PipelinedRenderingPlugin>()
        // The hands are the only pointers.
        .disable::<PointerInputPlugin>()
        .set(RenderPlugin {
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

fn note_gpu(adapter: Res<RenderAdapterInfo>, mut setup: ResMut<RunSetup>) {
    info!(
        "GPU: {}",
        setup.gpu.insert(super::probe::describe_gpu(&adapter))
    );
}
