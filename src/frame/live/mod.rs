//! A session, a replay or a joined game, inside the running app.

mod reloading;
mod requests;
mod switching;
mod tracking;

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowFocused;

pub use reloading::Reloading;
pub use requests::{Fire, Request, SceneryReady};
pub use switching::{EnterLevel, Keeping, LoadSave, SaveInSlot, SaveList, TakeOver};
pub use tracking::Tracking;

use super::{FramePhase, Notice, Outcome, Quit};
use crate::base::profiler::{CostCategory, Profiler};
use crate::content::{Content, Library};
use crate::input::{Feed, GunnerAim, Input};
use crate::session::bot::Bot;
use crate::session::net::{Link, Parting};
use crate::session::{Crew, Joined, Loader, Replay, Session, Viewed};
use crate::state::parts::Seat;

/// Ticks a session with whatever the [`Feed`] has gathered, or with a bot's input in its place.
pub struct LivePlugin {
    /// Bevy builds a plugin through a shared reference.
    unbuilt: Mutex<Option<(Running, Crew)>>,
    profiler: Profiler,
}

impl LivePlugin {
    pub fn new(session: Session, bot: Option<Bot>, loader: Loader, crew: Crew) -> Self {
        let profiler = session.profiler().clone();
        Self::of(
            Running::Playing(Box::new(Playing {
                session,
                bot,
                loader,
            })),
            crew,
            profiler,
        )
    }

    pub fn replaying(replay: Replay) -> Self {
        Self::of(Running::Replaying(replay.into()), default(), default())
    }

    pub fn joined(joined: Joined) -> Self {
        Self::of(Running::Joined(joined.into()), default(), default())
    }

    fn of(running: Running, crew: Crew, profiler: Profiler) -> Self {
        Self {
            unbuilt: Some((running, crew)).into(),
            profiler,
        }
    }

    /// The content that it begins with.
    pub fn library(&self) -> Library {
        let unbuilt = self
            .unbuilt
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        let (running, _) = unbuilt.as_ref().expect("it has not been built yet");
        Library(running.content().clone())
    }

    pub fn profiler(&self) -> Profiler {
        self.profiler.clone()
    }
}

impl Plugin for LivePlugin {
    fn build(&self, app: &mut App) {
        let unbuilt = self.unbuilt.lock().ok().and_then(|mut slot| slot.take());
        let (running, crew) = unbuilt.expect("a plugin is built once");
        app.insert_resource(running)
            .insert_resource(LiveCrew(crew))
            .init_resource::<Feed>()
            .init_resource::<Pace>()
            .add_message::<WindowFocused>()
            .add_plugins((switching::plugin, reloading::plugin, requests::plugin))
            .add_observer(work_transport)
            .add_systems(Startup, commit_recording)
            .add_systems(
                Update,
                (
                    take_levels,
                    man_window,
                    advance,
                    share_content,
                    save_when_left,
                )
                    .chain()
                    .in_set(FramePhase::Tick),
            );
    }
}

/// Private, so that no other module can ask for it mutably.
#[derive(Resource)]
enum Running {
    Playing(Box<Playing>),
    Replaying(Box<Replay>),
    Joined(Box<Joined>),
}

/// Private for the same reason.
#[derive(Resource, Deref, DerefMut)]
struct LiveCrew(Crew);

impl Running {
    fn content(&self) -> &Arc<Content> {
        match self {
            Self::Playing(playing) => playing.session.shared_content(),
            Self::Replaying(replay) => &replay.world.content,
            Self::Joined(joined) => &joined.world.content,
        }
    }
}

struct Playing {
    session: Session,
    bot: Option<Bot>,
    loader: Loader,
}

/// What is running, to read. This is all that the view can get.
#[derive(SystemParam)]
pub struct Live<'w> {
    running: Res<'w, Running>,
    crew: Res<'w, LiveCrew>,
}

impl Live<'_> {
    /// The gunners, and whether the game is being hosted.
    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    pub fn replay(&self) -> Option<&Replay> {
        match &*self.running {
            Running::Replaying(replay) => Some(replay),
            Running::Playing(_) | Running::Joined(_) => None,
        }
    }

    /// To the host, if the game is on another PC.
    pub fn link(&self) -> Option<Link> {
        match &*self.running {
            Running::Joined(joined) => Some(joined.guest.link()),
            Running::Playing(_) | Running::Replaying(_) => None,
        }
    }

    /// Whether the head and hands at this PC are the player's.
    pub fn is_played_here(&self) -> bool {
        matches!(*self.running, Running::Playing(_))
    }

    /// What its recording calls the game that is being played, if one is.
    pub fn session_id(&self) -> Option<u64> {
        match &*self.running {
            Running::Playing(playing) => Some(playing.session.id()),
            Running::Replaying(_) | Running::Joined(_) => None,
        }
    }

    /// Whether a game is being played that is not reaching the disk.
    pub fn is_unsaved(&self) -> bool {
        matches!(&*self.running, Running::Playing(it) if it.session.recorder().is_none_or(|it| it.health().is_err()))
    }
}

impl Deref for Live<'_> {
    type Target = dyn Viewed;

    fn deref(&self) -> &Self::Target {
        match &*self.running {
            Running::Playing(playing) => &playing.session,
            Running::Replaying(replay) => &***replay,
            Running::Joined(joined) => &***joined,
        }
    }
}

/// How the History is moving on this frame.
#[derive(Resource, Default)]
pub struct Pace {
    /// How far the frame is from the tick before to the latest, from 0 to 1.
    pub overstep: f32,
    /// Whether it keeps time with the clock, as speech needs it to.
    pub is_real_time: bool,
}

/// Works a replay's controls.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    PlayOrPause,
    Step { is_forward: bool },
    Speed(f32),
    Seek(crate::base::math::Tick),
}

fn work_transport(asked: On<Transport>, mut running: ResMut<Running>) {
    if let Running::Replaying(replay) = &mut *running {
        match *asked {
            Transport::PlayOrPause => {
                if replay.is_at_end() {
                    replay.seek(default());
                }
                replay.is_paused ^= true;
            }
            Transport::Step { is_forward } => replay.step(is_forward),
            Transport::Speed(speed) => replay.speed = speed,
            Transport::Seek(tick) => replay.seek(tick),
        }
    }
}

fn commit_recording(running: Res<Running>) {
    if let Running::Playing(playing) = &*running {
        playing.session.commit();
    }
}

/// A story with a broken level cannot be finished, so the run ends at once, and not at that door.
fn take_levels(mut running: ResMut<Running>, outcome: Res<Outcome>, mut commands: Commands) {
    let Running::Playing(playing) = &mut *running else {
        return;
    };
    match playing.loader.poll() {
        Some((_, Ok(stage))) => playing.session.offer(stage.into()),
        Some((name, Err(error))) if !playing.session.route().contains(&name) => {
            error!("{error}\n`{name}` is left out");
            commands.trigger(Notice::of("A mod's level is broken. The log says why"));
        }
        Some((_, Err(error))) => {
            outcome.fail(error);
            commands.trigger(Quit);
        }
        None => {}
    }
}

/// Whoever is at a headset's window is one of the gunners while it shows the post.
fn man_window(aim: If<Res<GunnerAim>>, mut crew: ResMut<LiveCrew>) {
    crew.is_window_manned = aim.seat == Some(Seat::Window);
}

fn advance(
    mut running: ResMut<Running>,
    (mut feed, mut pace, mut crew): (ResMut<Feed>, ResMut<Pace>, ResMut<LiveCrew>),
    (time, outcome): (Option<Res<Time<Real>>>, Res<Outcome>),
    mut commands: Commands,
) {
    let inputs = feed.take_due();
    match &mut *running {
        Running::Playing(playing) => {
            playing.tick(inputs, &mut feed, &mut crew);
            *pace = Pace {
                overstep: feed.overstep(),
                is_real_time: !feed.is_paused(),
            };
        }
        Running::Replaying(replay) => {
            let seconds = time
                .filter(|_| !feed.is_paused())
                .map_or(0.0, |time| time.delta_secs());
            if let Err(error) = replay.advance(seconds) {
                outcome.fail(error);
                commands.write_message(AppExit::Success);
            }
            let is_real_time = !feed.is_paused() && !replay.is_paused && replay.speed == 1.0;
            *pace = Pace {
                overstep: replay.overstep(),
                is_real_time,
            };
        }
        Running::Joined(joined) => {
            let advanced = joined.advance(time.map_or(0.0, |time| time.delta_secs()));
            match (advanced, joined.guest.link()) {
                (Err(error), _) => {
                    outcome.fail(error.context("the host's game cannot be shown"));
                    commands.write_message(AppExit::Success);
                }
                (_, Link::Over(Parting::Farewell(_))) => commands.trigger(Quit),
                (_, Link::Over(parting)) => {
                    outcome.fail(parting);
                    commands.trigger(Quit);
                }
                (_, Link::Up(_) | Link::Rejoining) => {}
            }
            *pace = Pace {
                overstep: joined.overstep(),
                is_real_time: true,
            };
        }
    }
}

impl Playing {
    fn tick(&mut self, inputs: Vec<Input>, feed: &mut Feed, crew: &mut Crew) {
        for mut input in inputs {
            if let Some(bot) = &mut self.bot {
                self.session.profiler().charge(CostCategory::Input);
                let mut played: Input = bot.input(&self.session);
                played.commands.append(&mut input.commands);
                input = played;
            }
            input.commands.extend(crew.commands(&self.session));
            // The recorder logs a full disk and keeps trying, and the wrist tells the player.
            self.session.tick(input).ok();
        }
        crew.publish(&self.session);
        if let Some(bot) = &self.bot {
            feed.newest = bot.poses();
        }
    }
}

/// A replay or a loaded save may have brought its own content.
fn share_content(running: Res<Running>, mut library: If<ResMut<Library>>) {
    let content = running.content();
    if !Arc::ptr_eq(content, &library.0.0) {
        library.0.0 = content.clone();
    }
}

/// A runtime may kill a program that has lost the focus, with no more warning.
fn save_when_left(
    running: Res<Running>,
    feed: Res<Feed>,
    mut focuses: MessageReader<WindowFocused>,
    mut was_paused: Local<bool>,
) {
    let has_paused = !std::mem::replace(&mut *was_paused, feed.is_paused()) && feed.is_paused();
    let is_left = focuses.read().filter(|it| !it.focused).count() > 0 || has_paused;
    if let (true, Running::Playing(playing)) = (is_left, &*running) {
        playing
            .session
            .recorder()
            .inspect(|recorder| recorder.flush());
    }
}

/// Closes the recording, and any connections.
pub fn finish(world: &mut World) {
    world.resource_mut::<LiveCrew>().finish();
    switching::finish(world);
    let saves = world.get_resource::<Keeping>().map(|it| it.saves.clone());
    if let Running::Playing(playing) = &mut *world.resource_mut::<Running>() {
        let closed = match saves {
            Some(saves) => saves.close(&mut playing.session),
            None => playing.session.finish().map_err(Into::into),
        };
        closed.unwrap_or_else(|error| world.resource::<Outcome>().fail(error));
    }
}
