//! The tutorial: follow the leader. It only watches the History, so the rules know nothing of it.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use crate::content::{ContentError, Library};
use crate::frame::{FramePhase, Live};
use crate::history::Cursor;
use crate::session::tutorial::{GhostClip, StepWatcher, TutorialStep, record};
use crate::state::parts::Phase;
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tutorial>()
        .add_observer(|teach: On<Teach>, mut tutorial: ResMut<Tutorial>| {
            *tutorial = Tutorial::from(teach.0.then_some(TutorialStep::ALL[0]))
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
    /// While someone is speaking, or the game is paused.
    is_waiting: bool,
    /// Where the thing is that the lesson on show is about.
    pub(super) target: Option<Vec3>,
    clips: Vec<Arc<GhostClip>>,
    /// Those that the clips were recorded for, or are being.
    settings: Option<Settings>,
    recording: Option<Task<Result<Vec<GhostClip>, ContentError>>>,
    watcher: StepWatcher,
    cursor: Cursor,
}

/// One that begins at that step, or is off.
impl From<Option<TutorialStep>> for Tutorial {
    fn from(step: Option<TutorialStep>) -> Self {
        Self {
            step: TutorialStep::ALL.iter().position(|&it| Some(it) == step),
            ..default()
        }
    }
}

impl Tutorial {
    /// The step that it has come to.
    pub fn step(&self) -> Option<TutorialStep> {
        self.step.map(|index| TutorialStep::ALL[index])
    }

    pub fn is_on(&self) -> bool {
        self.step.is_some()
    }

    /// The step to show, and its number from 1.
    pub fn lesson(&self) -> Option<(&Arc<GhostClip>, usize)> {
        let index = self.step.filter(|_| !self.is_waiting)?;
        Some((self.clips.get(index)?, index + 1))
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

/// It ends when the player leaves the home level.
fn follow(live: Live, mut tutorial: ResMut<Tutorial>, mut commands: Commands) {
    let (history, content) = (live.history(), live.content());
    let is_waiting = history.game().phase != Phase::Play || live.spoken_cutscene().is_some();
    tutorial.is_waiting = is_waiting;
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
    for record in history.read(cursor).filter(|_| !is_waiting) {
        if let Some(index) =
            step.filter(|&index| watcher.sees(TutorialStep::ALL[index], record, history, content))
        {
            info!("tutorial: {:?} is done", TutorialStep::ALL[index]);
            (*step, *watcher) = (Some(index + 1), default());
            commands.trigger(Learnt);
        }
    }
    tutorial.target = (tutorial.lesson()).and_then(|(clip, _)| clip.step.target(&*live));
}

/// The player has done a step.
#[derive(Event)]
pub struct Learnt;
