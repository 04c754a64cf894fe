//! Saves each setting and key that the player changes, and their place in the tutorial, on a thread of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;

use crate::base::user_file::{self, MayReplace};
use crate::content::Library;
use crate::content::settings_file::SettingsFile;
use crate::desktop::Rebound;
use crate::frame::{FramePhase, Notice};
use crate::session::tutorial::TutorialStep;
use crate::state::settings::Change;
use crate::view::Chosen;
use crate::view::tutorial::Tutorial;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save)
        .add_observer(save_keys)
        .add_systems(
            Update,
            (save_lesson, report_failures).in_set(FramePhase::Conduct),
        )
        .add_systems(Last, finish.run_if(on_message::<AppExit>));
}

enum Unkept {
    Setting(Change),
    Keys(Rebound),
    Lesson(LessonFile, Option<TutorialStep>),
}

/// It names the tutorial's next step, and is there only while the tutorial is unfinished.
#[derive(Resource, Clone)]
pub(super) struct LessonFile(PathBuf);

impl LessonFile {
    pub fn in_folder(data: &Path) -> Self {
        Self(data.join("tutorial.json"))
    }

    pub fn load(&self) -> Option<TutorialStep> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    fn save(&self, step: Option<TutorialStep>) -> anyhow::Result<()> {
        match step {
            Some(step) => user_file::write(
                &self.0,
                MayReplace::Kind(b"\""),
                &serde_json::to_vec(&step)?,
            ),
            None => Ok(fs::remove_file(&self.0)?),
        }
    }
}

#[derive(Resource)]
pub(super) struct Saver {
    changes: Sender<Unkept>,
    failures: Mutex<Receiver<()>>,
    thread: JoinHandle<()>,
}

impl Saver {
    /// Keys go to the player's `overrides`.
    pub fn start(file: SettingsFile, overrides: PathBuf, library: Library) -> Self {
        let (changes, queue) = mpsc::channel();
        let (failed, failures) = mpsc::channel();
        let thread = thread::spawn(move || {
            let save = |unkept| match unkept {
                Unkept::Setting(change) => file.save(&change, &library.presets),
                Unkept::Keys(Rebound { before, now }) => now.save(&before, &overrides),
                Unkept::Lesson(file, step) => file.save(step),
            };
            for error in queue.iter().filter_map(|it| save(it).err()) {
                error!("the setting holds for this run only, because {error:#}");
                failed.send(()).ok();
            }
        });
        Self {
            changes,
            failures: Mutex::new(failures),
            thread,
        }
    }
}

fn save(chosen: On<Chosen>, saver: If<Res<Saver>>) -> Result {
    Ok(saver.changes.send(Unkept::Setting(chosen.0.clone()))?)
}

fn save_keys(rebound: On<Rebound>, saver: If<Res<Saver>>) -> Result {
    Ok(saver.changes.send(Unkept::Keys(rebound.clone()))?)
}

fn save_lesson(
    (tutorial, file, saver): (Res<Tutorial>, If<Res<LessonFile>>, If<Res<Saver>>),
    mut saved: Local<Option<TutorialStep>>,
) -> Result {
    if std::mem::replace(&mut *saved, tutorial.step()) != *saved {
        saver
            .changes
            .send(Unkept::Lesson(LessonFile::clone(&file), *saved))?;
    }
    Ok(())
}

fn report_failures(saver: If<Res<Saver>>, mut commands: Commands) {
    if saver
        .failures
        .lock()
        .is_ok_and(|failures| failures.try_recv().is_ok())
    {
        commands.trigger(Notice::of("notice-settings-unsaved"));
    }
}

fn finish(world: &mut World) {
    if let Some(Saver {
        changes, thread, ..
    }) = world.remove_resource()
    {
        drop(changes);
        thread.join().expect("saving does not panic");
    }
}
