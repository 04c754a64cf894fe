//! Saving in a slot, loading a save, entering a level, and taking over from a replay. Other threads
//! do the work, one job after another, and the game goes on until they have.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Context;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task, block_on};

use super::{PlayedGame, RunningGame};
use crate::base::profiler::Profiler;
use crate::content::Content;
use crate::content::language::{Phrase, phrase};
use crate::frame::{FramePhase, Notice, SpectatorMoved};
use crate::history::file::ReadError;
use crate::input::{Command, Feed};
use crate::rules::Opening;
use crate::session::saves::{KeptWatch, Purpose, Save, Saves, recorder_at};
use crate::session::{GameWorld, Recorded, Session};
use crate::state::settings::Settings;

/// Few enough for one to be typed after `--seed`.
const WATCH_SEEDS: u64 = 100_000;

pub(super) fn plugin(app: &mut App) {
    let switching = (start_switching, work)
        .chain()
        .run_if(resource_exists::<SaveContext>);
    app.init_resource::<SaveList>()
        .init_resource::<WatchList>()
        .init_resource::<Jobs>()
        .add_observer(|load: On<LoadSave>, mut jobs: ResMut<Jobs>| {
            jobs.wanted = Some(Wanted::Save(load.0.clone()))
        })
        .add_observer(enter_level)
        .add_observer(save_in_slot)
        .add_observer(take_over)
        .add_systems(
            Update,
            switching.after(FramePhase::Sample).before(FramePhase::Tick),
        );
}

/// Where runs are kept. A trial has no such resource, and keeps its recording in its study.
#[derive(Resource)]
pub struct SaveContext {
    pub saves: Saves,
    pub purpose: Purpose,
    /// What a save is loaded into. A replay that is taken over keeps its own.
    pub installed: Arc<Content>,
    /// The file that `--record` named.
    pub asked_for: Option<PathBuf>,
    /// The player's own settings, for taking over from a replay.
    pub own_settings: Settings,
}

/// Those that could be loaded, with the one that was played last first.
#[derive(Resource, Default)]
pub struct SaveList(pub Vec<Save>);

/// The night watches that have been stood before this run, the best first.
#[derive(Resource, Default)]
pub struct WatchList(pub Vec<KeptWatch>);

#[derive(Event)]
pub struct LoadSave(pub PathBuf);

/// The named level starts afresh, and the story so far is kept as it is.
#[derive(Event)]
pub struct EnterLevel(pub String);

#[derive(Event)]
pub struct SaveInSlot(pub &'static str);

/// Play goes on from where the replay is.
#[derive(Event)]
pub struct TakeOver;

enum Wanted {
    Save(PathBuf),
    Level(String),
}

/// What came of a job.
enum Done {
    /// A session that is ready to be played, and what to tell the player.
    Switch(anyhow::Result<(Box<Session>, Purpose, Option<Phrase>)>),
    Listing(Vec<Save>, Vec<KeptWatch>, Option<Phrase>),
}

#[derive(Resource, Default)]
struct Jobs {
    wanted: Option<Wanted>,
    queued: VecDeque<Box<dyn FnOnce() -> Done + Send + Sync>>,
    working: Option<Task<Done>>,
    is_switching: bool,
    is_listed: bool,
}

impl Jobs {
    fn switch(
        &mut self,
        make: impl FnOnce() -> anyhow::Result<(Session, Purpose, Option<Phrase>)>
        + Send
        + Sync
        + 'static,
    ) {
        self.is_switching = true;
        self.queued.push_back(Box::new(|| {
            Done::Switch(make().map(|(session, purpose, news)| (session.into(), purpose, news)))
        }));
    }

    /// Changes the saves, and then lists them again.
    fn relist_after(
        &mut self,
        saves: &Saves,
        change: impl FnOnce(&Saves) -> Option<Phrase> + Send + Sync + 'static,
    ) {
        let saves = saves.clone();
        self.queued.push_back(Box::new(move || {
            let news = change(&saves);
            Done::Listing(saves.list(), saves.watches(), news)
        }));
    }

    /// Keeps a copy of the run as it is now, in a slot or else among the runs.
    fn keep_copy(&mut self, session: &Session, saves: &Saves, slot: Option<&'static str>) {
        let path = slot.map_or_else(|| saves.new_autosave(), |name| Ok(saves.slot(name)));
        let copied = Mutex::new(
            path.ok()
                .zip(session.recorder())
                .map(|(path, it)| it.copy_for(path)),
        );
        self.relist_after(saves, move |saves| {
            let save = || {
                let copied = copied.into_inner().ok().flatten();
                let mut copy = copied.context("this run has no file")?.recv()??;
                // The slot is cleared only once there is a whole copy to put in it.
                slot.map_or(Ok(()), |name| saves.clear_slot(name))?;
                anyhow::Ok(copy.commit()?)
            };
            match save().inspect_err(|error| error!("{error:#}")) {
                Ok(()) => {
                    slot.map(|name| phrase!("notice-saved-as", name = Phrase::of("slot", name)))
                }
                Err(_) => Some("notice-not-saved".into()),
            }
        });
    }
}

/// Does all that is still waiting, as the game ends.
pub(super) fn finish(world: &mut World) {
    let Jobs {
        working, queued, ..
    } = std::mem::take(&mut *world.resource_mut());
    working.map(block_on);
    queued.into_iter().for_each(|job| drop(job()));
}

fn enter_level(
    asked: On<EnterLevel>,
    (running, save_context): (Res<RunningGame>, Option<Res<SaveContext>>),
    (mut jobs, mut feed): (ResMut<Jobs>, ResMut<Feed>),
) {
    let (RunningGame::Playing(playing), name) = (&*running, asked.0.clone()) else {
        return;
    };
    if let Some(save_context) = save_context.filter(|it| it.purpose != Purpose::Other) {
        let session = &playing.session;
        // Each watch has a recording of its own.
        let is_restart =
            session.history().level() == name && save_context.purpose != Purpose::Watch;
        if !is_restart && save_context.asked_for.is_none() {
            jobs.wanted = Some(Wanted::Level(name));
            return;
        }
        if save_context.purpose.is_saved() && !session.game().is_at_title() {
            jobs.keep_copy(session, &save_context.saves, None);
        }
    }
    feed.command(Command::Enter(name));
}

/// It waits for every level, so that the view can show whichever is wanted.
fn start_switching(
    running: Res<RunningGame>,
    save_context: Res<SaveContext>,
    mut jobs: ResMut<Jobs>,
) {
    let RunningGame::Playing(playing) = &*running else {
        return;
    };
    let PlayedGame {
        session, loader, ..
    } = &**playing;
    let is_ready = loader.is_done() && session.offered().is_empty() && !jobs.is_switching;
    let Some(wanted) = jobs.wanted.take_if(|_| is_ready) else {
        return;
    };
    let (content, saves) = (save_context.installed.clone(), save_context.saves.clone());
    let is_installed = Arc::ptr_eq(&content, session.shared_content());
    let built = if is_installed {
        session.stages().to_vec()
    } else {
        Vec::new()
    };
    let settings = session.history().settings();
    jobs.switch(move || match wanted {
        Wanted::Save(path) => {
            let recorded = Recorded::open(&path, &content, &built)?;
            let save = recorded.up_to_date(recorded.reader.end_of_story()?)?;
            // Going on adds to the file, so its end is looked at first.
            let news = save.news().unwrap_or("notice-loaded".into());
            let mut session = saves.go_on(&save)?;
            session.hand_to_player(&settings);
            Ok((session, Purpose::Story, Some(news)))
        }
        Wanted::Level(name) => {
            let story = content.tuning.game.story().collect();
            let GameWorld {
                content,
                mut stages,
                route,
            } = GameWorld::build(content, &[], story, &built)?;
            stages.sort_by_key(|stage| stage.level.name != name);
            let first = stages.first().filter(|it| it.level.name == name).cloned();
            let first = first.with_context(|| format!("there is no level named `{name}`"))?;
            let purpose = if route.contains(&name) {
                Purpose::Chapter
            } else if first.level.waves.is_some() {
                Purpose::Watch
            } else {
                Purpose::SideLevel
            };
            let opening = Opening {
                stages,
                route,
                settings,
                ..Opening::of(
                    first,
                    fastrand::u64(..WATCH_SEEDS) * u64::from(purpose == Purpose::Watch),
                )
            };
            let session = Session::start_with(
                content,
                opening,
                recorder_at(saves.new_file(purpose, None), None),
            );
            if purpose.is_saved() {
                saves.keep_newest(&session);
            }
            Ok((session, purpose, None))
        }
    });
}

fn take_over(
    _: On<TakeOver>,
    running: Res<RunningGame>,
    save_context: If<Res<SaveContext>>,
    mut jobs: ResMut<Jobs>,
) {
    let (RunningGame::Replaying(replay), false) = (&*running, jobs.is_switching) else {
        return;
    };
    let (recorded, tick) = (replay.recorded.clone(), replay.tick());
    let (saves, asked_for, settings) = (
        save_context.saves.clone(),
        save_context.asked_for.clone(),
        save_context.own_settings,
    );
    jobs.switch(move || {
        let purpose = if recorded.is_story() {
            Purpose::Story
        } else {
            Purpose::Other
        };
        let path =
            asked_for.map_or_else(|| saves.new_file(purpose, Some(&recorded.reader.path)), Ok)?;
        let mut session = recorded.take_over(tick, Some(&path))?;
        session.hand_to_player(&settings);
        Ok((session, purpose, Some("notice-taken-over".into())))
    });
}

fn save_in_slot(
    asked: On<SaveInSlot>,
    running: Res<RunningGame>,
    save_context: If<Res<SaveContext>>,
    mut jobs: ResMut<Jobs>,
) {
    if let RunningGame::Playing(playing) = &*running {
        jobs.keep_copy(&playing.session, &save_context.saves, Some(asked.0));
    }
}

fn work(
    mut running: ResMut<RunningGame>,
    (mut save_context, profiler): (ResMut<SaveContext>, Res<Profiler>),
    (mut jobs, mut list, mut watch_list): (ResMut<Jobs>, ResMut<SaveList>, ResMut<WatchList>),
    mut commands: Commands,
) {
    if save_context.purpose != Purpose::Other && !std::mem::replace(&mut jobs.is_listed, true) {
        jobs.relist_after(&save_context.saves, |_| None);
    }
    let done = jobs.working.as_mut().and_then(check_ready);
    if done.is_some() || jobs.working.is_none() {
        let next = jobs.queued.pop_front();
        jobs.working = next.map(|job| IoTaskPool::get().spawn(async move { job() }));
    }
    jobs.is_switching &= !matches!(done, Some(Done::Switch(_)));
    let news = match done {
        None => None,
        Some(Done::Listing(mut saves, mut watches, news)) => {
            if let RunningGame::Playing(playing) = &*running {
                let own = playing.session.recorder().map(|it| &it.path);
                saves.retain(|save| Some(&save.path) != own);
                watches.retain(|watch| Some(&watch.path) != own);
            }
            (list.0, watch_list.0) = (saves, watches);
            news
        }
        Some(Done::Switch(Err(error))) => {
            error!("{error:#}");
            Some(Phrase::from(
                match error.downcast_ref().is_some_and(ReadError::is_too_new) {
                    true => "notice-newer-save",
                    false => "notice-cannot-open",
                },
            ))
        }
        Some(Done::Switch(Ok((mut session, purpose, news)))) => {
            (save_context.purpose, save_context.asked_for) = (purpose, None);
            session.share_profiler(profiler.clone());
            session.commit();
            session
                .recorder()
                .inspect(|it| info!("recording: {}", it.path.display()));
            let playing = PlayedGame::of(*session, None, default());
            if let RunningGame::Playing(mut old) =
                std::mem::replace(&mut *running, RunningGame::Playing(playing.into()))
            {
                jobs.relist_after(&save_context.saves, move |saves| {
                    saves
                        .close(&mut old.session)
                        .unwrap_or_else(|error| error!("{error:#}"));
                    None
                });
            }
            commands.trigger(SpectatorMoved);
            news
        }
    };
    news.into_iter()
        .for_each(|news| commands.trigger(Notice::of(news)));
}

#[cfg(test)]
mod tests;
