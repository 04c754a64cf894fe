//! The tutorial: follow the leader. It only watches the History, so the rules know nothing of it.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use crate::content::{ContentError, Library};
use crate::frame::{FramePhase, Live, Notice};
use crate::history::Cursor;
use crate::session::tutorial::{GhostClip, StepWatcher, TutorialStep, record};
use crate::state::parts::Phase;
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tutorial>()
        .add_observer(|teach: On<Teach>, mut tutorial: ResMut<Tutorial>| {
            *tutorial = Tutorial::new(teach.0)
        })
        .add_systems(
            Update,
            (keep_recorded, follow)
                .chain()
                .run_if(|it: Res<Tutorial>| it.is_on())
                .in_set(FramePhase::Conduct),
        );
}

/// Starts the tutorial, or skips the rest of it.
#[derive(Event)]
pub struct Teach(pub bool);

#[derive(Resource, Default)]
pub struct Tutorial {
    /// The index of the step that it is waiting for.
    step: Option<usize>,
    clips: Vec<Arc<GhostClip>>,
    /// Those that the clips were recorded for, or are being.
    settings: Option<Settings>,
    recording: Option<Task<Result<Vec<GhostClip>, ContentError>>>,
    watcher: StepWatcher,
    cursor: Cursor,
}

impl Tutorial {
    pub fn new(is_on: bool) -> Self {
        Self {
            step: is_on.then_some(0),
            ..default()
        }
    }

    pub fn is_on(&self) -> bool {
        self.step.is_some()
    }

    /// The step to show, and its number from 1.
    pub fn lesson(&self) -> Option<(&Arc<GhostClip>, usize)> {
        Some((self.clips.get(self.step?)?, self.step? + 1))
    }
}

fn keep_recorded(live: Live, library: Res<Library>, mut tutorial: ResMut<Tutorial>) -> Result {
    let settings = live.history().settings();
    if live.game().phase == Phase::Play && tutorial.settings.replace(settings) != Some(settings) {
        let content = library.0.clone();
        tutorial.recording =
            Some(AsyncComputeTaskPool::get().spawn(async move { record(&content, settings) }));
    }
    if let Some(recorded) = tutorial.recording.as_mut().and_then(check_ready) {
        tutorial.recording = None;
        tutorial.clips = recorded
            .inspect_err(|_| tutorial.step = None)?
            .into_iter()
            .map(Arc::new)
            .collect();
    }
    Ok(())
}

/// It ends with its last step, or when the player leaves the home level.
fn follow(live: Live, mut tutorial: ResMut<Tutorial>, mut commands: Commands) {
    let (history, content) = (live.history(), live.content());
    let Tutorial {
        step,
        watcher,
        cursor,
        ..
    } = &mut *tutorial;
    if content.tuning.game.home_level.as_deref() != Some(history.level()) {
        *step = None;
    }
    if !history.goes_on_from(cursor) {
        *cursor = history.end();
    }
    for record in history
        .read(cursor)
        .filter(|_| history.game().phase == Phase::Play)
    {
        if let Some(index) =
            step.filter(|&index| watcher.sees(TutorialStep::ALL[index], record, history, content))
        {
            info!("tutorial: {:?} is done", TutorialStep::ALL[index]);
            (*step, *watcher) = (
                Some(index + 1).filter(|&next| next < TutorialStep::ALL.len()),
                default(),
            );
            commands.trigger(Learnt);
            if step.is_none() {
                commands.trigger(Notice::of("You are ready. Open the red door"));
            }
        }
    }
}

/// The player has done a step.
#[derive(Event)]
pub struct Learnt;
