//! Saving in a slot, loading a save, and taking over from a replay. Other threads do the work, and
//! the game goes on until they have.

use std::path::PathBuf;

use anyhow::Context;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::{Playing, Running};
use crate::app::{FramePhase, Moved, Notice};

use crate::history::file::ReadError;
use crate::input::Command;
use crate::meter::Meter;

use crate::session::saves::{Save, Saves};
use crate::session::world::is_story;
use crate::session::{Recorded, Session};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    let switching = (start_loading, switch, relist)
        .chain()
        .run_if(resource_exists::<Keeping>);
    app.init_resource::<SaveList>()
        .init_resource::<Jobs>()
        .add_observer(|load: On<LoadSave>, mut jobs: ResMut<Jobs>| {
            jobs.to_load = Some(load.0.clone())
        })
        .add_observer(save_in_slot)
        .add_observer(take_over)
        .add_systems(
            Update,
            switching.after(FramePhase::Sample).before(FramePhase::Tick),
        );
}

/// Where runs are kept. A trial has no such resource, and keeps none.
#[derive(Resource)]
pub struct Keeping {
    pub saves: Saves,
    /// Whether this run is of the whole story, and so can be saved and left for another.
    pub is_story: bool,
    /// For taking over from a replay: the new file, if one was asked for, and the player's own settings.
    pub take_over: (Option<PathBuf>, Settings),
}

/// Those that could be loaded, the newest first.
#[derive(Resource, Default)]
pub struct SaveList(pub Vec<Save>);

#[derive(Event)]
pub struct LoadSave(pub PathBuf);

#[derive(Event)]
pub struct SaveInSlot(pub &'static str);

/// Play goes on from where the replay is.
#[derive(Event)]
pub struct TakeOver;

/// A session that is ready to be played, and what to tell the player.
type Switch = anyhow::Result<(Session, String)>;

#[derive(Resource, Default)]
struct Jobs {
    to_load: Option<PathBuf>,
    switching: Option<Task<Switch>>,
    /// It may first have saved something, and then has news of that.
    listing: Option<Task<(Vec<Save>, Option<String>)>>,
    is_listed: bool,
}

/// It waits for every level, so that the view can show whichever the save is in.
fn start_loading(running: Res<Running>, keeping: Res<Keeping>, mut jobs: ResMut<Jobs>) {
    let Running::Playing(playing) = &*running else {
        return;
    };
    let Playing {
        session, loader, ..
    } = &**playing;
    let is_ready = loader.is_done() && session.offered().is_empty() && jobs.switching.is_none();
    let Some(path) = jobs.to_load.take_if(|_| is_ready) else {
        return;
    };
    let (content, stages) = (session.content.clone(), session.stages().to_vec());
    let (saves, settings) = (keeping.saves.clone(), session.history().settings());
    jobs.switching = Some(IoTaskPool::get().spawn(async move {
        let recorded = Recorded::open(&path, &content, &stages)?;
        let save = recorded.up_to_date(recorded.reel.last)?;
        // Going on adds to the file, so its end is looked at first.
        let news = save.news().unwrap_or("Loaded".into());
        let mut session = saves.go_on(&save)?;
        session.hand_to_player(&settings);
        Ok((session, news))
    }));
}

fn take_over(
    _: On<TakeOver>,
    running: Res<Running>,
    keeping: If<Res<Keeping>>,
    mut jobs: ResMut<Jobs>,
) {
    let (Running::Replaying(replay), None) = (&*running, &jobs.switching) else {
        return;
    };
    let (recorded, tick) = (replay.recorded.clone(), replay.tick());
    let (saves, (asked, settings)) = (keeping.saves.clone(), keeping.take_over.clone());
    jobs.switching = Some(IoTaskPool::get().spawn(async move {
        let path = asked.map_or_else(
            || saves.new_file(recorded.is_story(), Some(&recorded.reel.path)),
            Ok,
        )?;
        let mut session = recorded.take_over(tick, Some(&path))?;
        session.hand_to_player(&settings);
        Ok((session, "You have the controls".into()))
    }));
}

fn switch(
    mut running: ResMut<Running>,
    (mut keeping, meter): (ResMut<Keeping>, Res<Meter>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let Some(switched) = jobs.switching.as_mut().and_then(check_ready) else {
        return;
    };
    jobs.switching = None;
    let (mut session, news) = match switched {
        Ok(switch) => switch,
        Err(error) => {
            error!("{error:#}");
            let news = match error.downcast_ref().is_some_and(ReadError::is_too_new) {
                true => "That save is from a newer Skerry",
                false => "That cannot be opened. The log says why",
            };
            return commands.trigger(Notice::of(news));
        }
    };
    keeping.is_story = is_story(session.rules.route());
    session.rules.share_meter(meter.clone());
    session.commit();
    session
        .recorder()
        .inspect(|it| info!("recording: {}", it.path.display()));
    let playing = Playing {
        session,
        bot: None,
        loader: default(),
    };
    let (old, saves) = (
        std::mem::replace(&mut *running, Running::Playing(playing.into())),
        keeping.saves.clone(),
    );
    jobs.listing = Some(IoTaskPool::get().spawn(async move {
        if let Running::Playing(mut old) = old {
            saves
                .close(&mut old.session)
                .unwrap_or_else(|error| error!("{error:#}"));
        }
        (saves.list(), None)
    }));
    commands.trigger(Moved);
    commands.trigger(Notice::of(news));
}

fn save_in_slot(
    asked: On<SaveInSlot>,
    running: Res<Running>,
    keeping: If<Res<Keeping>>,
    mut jobs: ResMut<Jobs>,
) {
    let Running::Playing(playing) = &*running else {
        return;
    };
    let (name, saves) = (asked.0, keeping.saves.clone());
    let copied = playing
        .session
        .recorder()
        .map(|it| it.copy_for(saves.slot(name)));
    let earlier = jobs.listing.take();
    jobs.listing = Some(IoTaskPool::get().spawn(async move {
        if let Some(earlier) = earlier {
            earlier.await;
        }
        let save = || {
            // The slot is cleared only once there is a whole copy to put in it.
            let mut copy = copied.context("this run has no file")?.recv()??;
            saves.clear_slot(name)?;
            anyhow::Ok(copy.commit()?)
        };
        let news = match save().inspect_err(|error| error!("{error:#}")) {
            Ok(()) => format!("Saved as {name}"),
            Err(_) => "Not saved. Is the disk full?".into(),
        };
        (saves.list(), Some(news))
    }));
}

fn relist(
    running: Res<Running>,
    keeping: Res<Keeping>,
    (mut jobs, mut list): (ResMut<Jobs>, ResMut<SaveList>),
    mut commands: Commands,
) {
    if keeping.is_story && !std::mem::replace(&mut jobs.is_listed, true) {
        let saves = keeping.saves.clone();
        jobs.listing = Some(IoTaskPool::get().spawn(async move { (saves.list(), None) }));
    }
    if let (Some((saves, news)), Running::Playing(playing)) =
        (jobs.listing.as_mut().and_then(check_ready), &*running)
    {
        let own = playing.session.recorder().map(|it| &it.path);
        (list.0, jobs.listing) = (
            saves
                .into_iter()
                .filter(|it| Some(&it.path) != own)
                .collect(),
            None,
        );
        news.into_iter()
            .for_each(|news| commands.trigger(Notice::of(news)));
    }
}

impl Session {
    /// A person gets their own settings, and the game waits in its menu until they are ready.
    pub(crate) fn hand_to_player(&mut self, settings: &Settings) {
        let changes = self.history.settings().changes_to(settings);
        self.commands.extend(
            changes
                .into_iter()
                .map(Command::Set)
                .chain([Command::Pause]),
        );
    }
}
