//! Hot reload. Another thread reads the edited content, and the game goes on as it was unless all of it is sound.

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::{Keeping, LiveCrew, Running};
use crate::content::FileWatcher;
use crate::frame::{FramePhase, Notice};
use crate::session::Revision;

pub(super) fn plugin(app: &mut App) {
    let reloading = reload.run_if(resource_exists::<Reloading>);
    app.add_systems(
        Update,
        reloading.after(FramePhase::Sample).before(FramePhase::Tick),
    );
}

#[derive(Resource)]
pub struct Reloading {
    watcher: FileWatcher,
    reading: Option<Task<anyhow::Result<Revision>>>,
    /// What is wrong with the latest edit, until it is mended.
    pub fault: Option<String>,
}

impl Reloading {
    pub fn new(watcher: FileWatcher) -> Self {
        Self {
            watcher,
            reading: None,
            fault: None,
        }
    }
}

fn reload(
    mut reloading: ResMut<Reloading>,
    mut running: ResMut<Running>,
    (keeping, mut crew): (Option<ResMut<Keeping>>, ResMut<LiveCrew>),
    mut commands: Commands,
) {
    let Running::Playing(playing) = &mut *running else {
        return;
    };
    let session = &mut playing.session;
    let is_ready =
        reloading.reading.is_none() && playing.loader.is_done() && session.offered().is_empty();
    if is_ready && reloading.watcher.take_change() {
        let (content, stages) = (session.shared_content().clone(), session.stages().to_vec());
        let route = session.route().to_vec();
        reloading.reading = Some(
            AsyncComputeTaskPool::get()
                .spawn(async move { Revision::read(&content, &stages, &route) }),
        );
    }
    let Some(read) = reloading.reading.as_mut().and_then(check_ready) else {
        return;
    };
    let fault = read.and_then(|revision| session.revise(revision)).err();
    (reloading.reading, reloading.fault) = (None, fault.map(|it| format!("{it:#}")));
    if let Some(fault) = &reloading.fault {
        error!("{fault}\nthe last good version is still running");
        return commands.trigger(Notice::of(
            "That edit has a fault. See the window or the log",
        ));
    }
    if let Some(mut keeping) = keeping {
        keeping.installed = session.shared_content().clone();
    }
    // The gunners' content is no longer the same.
    crew.stop_hosting();
    info!("reloaded");
    commands.trigger(Notice::of("Reloaded"));
}
