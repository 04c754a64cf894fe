//! How a run ends: when it ends by itself, and its last screenshot.

use std::io::Cursor;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::WindowCloseRequested;

use crate::base::user_file;
use crate::base::user_file::MayReplace;
use crate::frame::{self, FramePhase, Live, Outcome, Quit, Unsaved};
use crate::view::{CameraSettings, SecondaryCamera};

/// How long a level's result stays up before a run of one level ends.
const RESULT_S: f32 = 4.0;
const SCREENSHOT_PATIENCE: Duration = Duration::from_secs(10);
/// It takes a few frames, however slow they are.
const SCREENSHOT_FRAMES: u32 = 10;
pub const SCREENSHOT_KIND: MayReplace = MayReplace::Kind(b"\x89PNG\r\n\x1a\n");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (quit_when_due, give_up_on_screenshot).in_set(FramePhase::Report),
    )
    .add_systems(Last, frame::finish.run_if(on_message::<AppExit>))
    .add_observer(quit);
}

/// When the run should end by itself, and what to keep of it.
#[derive(Resource)]
pub struct Ending {
    /// Counted from the first picture.
    pub after: Option<Duration>,
    pub with_the_level: bool,
    pub screenshot: Option<PathBuf>,
}

/// The time at which the last screenshot is given up on.
#[derive(Resource)]
struct AwaitingScreenshot(Duration);

fn quit_when_due(
    ending: Res<Ending>,
    live: Live,
    (time, frames): (Res<Time<Real>>, Res<bevy::diagnostic::FrameCount>),
    mut first_picture: Local<Duration>,
    (mut closes, unsaved): (MessageReader<WindowCloseRequested>, Option<Res<Unsaved>>),
    mut commands: Commands,
) {
    // The first frames build the pipelines.
    if frames.0 <= 2 {
        *first_picture = time.elapsed();
    }
    let game = live.game();
    let is_time_up = ending
        .after
        .is_some_and(|after| time.elapsed() - *first_picture >= after);
    let is_level_over = game.phase.is_over() && live.clock().now >= game.since.after(RESULT_S);
    if is_time_up
        || ending.with_the_level && is_level_over
        || closes.read().count() > 0 && unsaved.is_none()
    {
        commands.trigger(Quit);
    }
}

fn quit(
    _: On<Quit>,
    ending: Res<Ending>,
    mut cameras: Query<(
        &mut CameraSettings,
        &RenderTarget,
        &Camera,
        Has<SecondaryCamera>,
    )>,
    awaiting: Option<Res<AwaitingScreenshot>>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    if ending.screenshot.is_none() {
        commands.write_message(AppExit::Success);
    } else if awaiting.is_none() {
        commands.insert_resource(AwaitingScreenshot(time.elapsed() + SCREENSHOT_PATIENCE));
        if let Some((mut camera_settings, target, ..)) = cameras
            .iter_mut()
            .filter(|(_, target, _, is_secondary)| {
                !is_secondary || matches!(target, RenderTarget::Window(_))
            })
            .min_by_key(|(.., camera, _)| camera.order)
        {
            camera_settings.wants_draw_stats = true;
            commands
                .spawn(Screenshot(target.clone()))
                .observe(save_screenshot);
        }
    }
}

fn save_screenshot(
    captured: On<ScreenshotCaptured>,
    ending: Res<Ending>,
    outcome: Res<Outcome>,
    mut exit: MessageWriter<AppExit>,
) {
    let save = |path: &PathBuf| {
        let picture = captured.image.clone().try_into_dynamic()?.to_rgb8();
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png)?;
        user_file::write(path, SCREENSHOT_KIND, png.get_ref())
    };
    if let Some(Err(error)) = ending.screenshot.as_ref().map(save) {
        outcome.fail(error);
    }
    exit.write(AppExit::Success);
}

fn give_up_on_screenshot(
    deadline: If<Res<AwaitingScreenshot>>,
    time: Res<Time<Real>>,
    outcome: Res<Outcome>,
    mut frames: Local<u32>,
    mut exit: MessageWriter<AppExit>,
) {
    *frames += 1;
    if time.elapsed() > deadline.0.0 && *frames > SCREENSHOT_FRAMES {
        outcome.fail(anyhow!(
            "there is no screenshot, because no frame was drawn"
        ));
        exit.write(AppExit::Success);
    }
}
