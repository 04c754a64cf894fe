//! Hot reload. Another thread reads the edited content, and the game goes on as it was unless all of it is sound.

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::{LiveCrew, RunningGame, SaveContext};
use crate::content::FileWatcher;
use crate::frame::{FramePhase, Notice};
use crate::session::HotReload;

pub(super) fn plugin(app: &mut App) {
    let reloader = reload.run_if(resource_exists::<HotReloader>);
    app.add_systems(
        Update,
        reloader.after(FramePhase::Sample).before(FramePhase::Tick),
    );
}

#[derive(Resource)]
pub struct HotReloader {
    watcher: FileWatcher,
    reading: Option<Task<anyhow::Result<HotReload>>>,
    /// What is wrong with the latest edit, until it is mended.
    pub fault: Option<String>,
}

impl HotReloader {
    pub fn new(watcher: FileWatcher) -> Self {
        Self {
            watcher,
            reading: None,
            fault: None,
        }
    }
}

fn reload(
    mut reloader: ResMut<HotReloader>,
    mut running: ResMut<RunningGame>,
    (save_context, mut crew): (Option<ResMut<SaveContext>>, ResMut<LiveCrew>),
    mut commands: Commands,
) {
    let RunningGame::Playing(playing) = &mut *running else {
        return;
    };
    let session = &mut playing.session;
    let is_ready =
        reloader.reading.is_none() && playing.loader.is_done() && session.offered().is_empty();
    if is_ready && reloader.watcher.take_change() {
        let (content, stages) = (session.shared_content().clone(), session.stages().to_vec());
        let route = session.route().to_vec();
        reloader.reading = Some(
            AsyncComputeTaskPool::get()
                .spawn(async move { HotReload::read(&content, &stages, &route) }),
        );
    }
    let Some(read) = reloader.reading.as_mut().and_then(check_ready) else {
        return;
    };
    let fault = read.and_then(|reload| session.hot_reload(reload)).err();
    (reloader.reading, reloader.fault) = (None, fault.map(|it| format!("{it:#}")));
    if let Some(fault) = &reloader.fault {
        error!("{fault}\nthe last good version is still running");
        return commands.trigger(Notice::of("notice-faulty-edit"));
    }
    if let Some(mut save_context) = save_context {
        save_context.installed = session.shared_content().clone();
    }
    // The gunners' content is no longer the same.
    crew.stop_hosting();
    info!("reloaded");
    commands.trigger(Notice::of("notice-reloaded"));
}
