//! A game that a bot plays and two eyes draw into images, at a pace that the caller sets. The
//! benchmarks run this.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::RenderDevice;
use bevy::time::TimeUpdateStrategy;

use super::{Ending, GameApp, engine};
use crate::base::Side;

use crate::content::settings_file::SettingsFile;
use crate::content::{Content, Library};
use crate::frame::{FramePhase, LivePlugin, Mode, Unhurried, phases};
use crate::input::Feed;
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::Session;
use crate::session::bot::{Bot, BotKind};
use crate::telemetry::folder::Destination;
use crate::telemetry::{RunInfo, TelemetryWriter};
use crate::view::{self, PassCensus, PassCounts, SimulatedEye, Speaker};

/// The story at its start, and a bot to play it.
pub fn story(content: &Arc<Content>, kind: BotKind) -> anyhow::Result<(Session, Bot)> {
    let route: Vec<String> = content.tuning.game.chapters().collect();
    let stages = route
        .iter()
        .map(|name| Stage::load(name, content).map(Arc::new));
    let stages: Vec<_> = stages.collect::<Result<_, _>>()?;
    let first = Opening::of(stages[0].clone(), 0);
    let session = Session::start(
        content.clone(),
        Opening {
            stages,
            route,
            settings: content.settings_after(&kind.settings(0), &[])?,
            ..first
        },
        None,
    )?;
    Ok((session, Bot::new(kind, 0)))
}

/// The view alone, with no driver and no telemetry. Nothing in it is hurried, and its sound is taken from the [`Speaker`].
pub(super) fn add_view(app: &mut App, live: LivePlugin) {
    app.insert_resource(Speaker::offline(&live.library()))
        .insert_resource(live.profiler())
        .insert_resource(live.library())
        .insert_resource(Mode::Offscreen)
        .insert_resource(Unhurried)
        .add_plugins((phases::plugin, live, view::plugin, plugin));
}

/// A game that is laid out and heard, but not drawn. It needs no GPU.
pub fn undrawn(session: Session, bot: Option<Bot>) -> App {
    let mut app = engine::with_no_picture();
    add_view(
        &mut app,
        LivePlugin::new(session, bot, default(), default()),
    );
    app.finish();
    app.cleanup();
    engine::use_one_thread(&mut app);
    app
}

pub struct Offscreen {
    pub app: App,
    writer: TelemetryWriter,
}

impl Offscreen {
    /// Each of `eyes` gets a camera. Telemetry goes to `folder`.
    pub fn start(
        content: Arc<Content>,
        (session, bot): (Session, Bot),
        eye_size: UVec2,
        eyes: &[Side],
        folder: &std::path::Path,
    ) -> anyhow::Result<Self> {
        let mut app = engine::on_desktop(false)?;
        let about = RunInfo::new(&content);
        let (writer, telemetry) = TelemetryWriter::start(
            Some(Destination::Asked(folder.into())),
            about,
            Instant::now(),
        )?;

        let game = GameApp {
            mode: Mode::Offscreen,
            session: LivePlugin::new(session, Some(bot), default(), default()),
            library: Library(content),
            ending: Ending {
                after: None,
                with_the_level: false,
                screenshot: None,
            },
            show_controls: false,
            needs_set_up: false,
            settings_file: SettingsFile::in_folder(folder),
            overrides: folder.into(),
            audio_device: None,
            telemetry,
        };
        game.install(&mut app);
        for &side in eyes {
            let picture = Image::new_target_texture(
                eye_size.x,
                eye_size.y,
                TextureFormat::Rgba8UnormSrgb,
                None,
            );
            let target = RenderTarget::Image(app.world_mut().add_asset(picture).into());
            app.world_mut().spawn(SimulatedEye::camera(side, target));
        }
        app.finish();
        app.cleanup();
        engine::use_one_thread(&mut app);
        Ok(Self { app, writer })
    }

    /// Moves the game on by `step`, and waits until the GPU has drawn it.
    pub fn frame(&mut self, step: Duration) -> anyhow::Result<()> {
        self.submit(step);
        self.wait()
    }

    /// The same, but it does not wait.
    pub fn submit(&mut self, step: Duration) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .update();
    }

    /// A driver may spin meanwhile.
    pub fn wait(&self) -> anyhow::Result<()> {
        let device = self.app.world().resource::<RenderDevice>();
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Draws one more frame, and counts what its passes do.
    pub fn count_passes(&mut self) -> anyhow::Result<PassCounts> {
        let device = self.app.world().resource::<RenderDevice>().clone();
        (self.app.sub_app_mut(RenderApp)).insert_resource(PassCensus::new(&device));
        self.frame(Duration::ZERO)?;
        let world = self.app.sub_app_mut(RenderApp).world_mut();
        let census = world
            .remove_resource::<PassCensus>()
            .expect("it was just inserted");
        census.finish(&device, world.resource())
    }

    /// Closes the telemetry.
    pub fn finish(self) -> anyhow::Result<()> {
        self.writer.finish()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, pace.in_set(FramePhase::Sample));
}

fn pace(time: Res<Time<Real>>, mut feed: ResMut<Feed>) {
    let poses = feed.newest;
    feed.advance(time.elapsed() + Duration::from_secs(1), |_, _| poses);
}
