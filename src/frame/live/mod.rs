//! A session, a replay or a joined game, inside the running app.
//!
//! Start with [`Live`] for what can be read, and `requests.rs` for what can be asked.

mod hot_reload;
mod requests;
mod stand_in;
mod switching;
mod tracking;

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowFocused;

pub use hot_reload::HotReloader;
pub use requests::{Fire, Request, SceneryReady};
pub use stand_in::{begin_stand_in, end_stand_in};
pub use switching::{EnterLevel, LoadSave, SaveContext, SaveInSlot, SaveList, TakeOver, WatchList};
pub use tracking::Tracking;

use super::{FramePhase, Notice, Outcome, Quit};
use crate::base::profiler::{CostCategory, Profiler};
use crate::content::{Content, Library};
use crate::input::{Feed, GunnerAim, Input};
use crate::session::bot::Bot;
use crate::session::net::{ConnectionState, Disconnect};
use crate::session::{Crew, GameView, JoinedGame, LevelLoader, Replay, Session};
use crate::state::parts::Seat;

/// Ticks a session with whatever the [`Feed`] has gathered, or with a bot's input in its place.
pub struct LivePlugin {
    /// Bevy builds a plugin through a shared reference.
    unbuilt: Mutex<Option<(RunningGame, Crew)>>,
    profiler: Profiler,
}

impl LivePlugin {
    pub fn new(session: Session, bot: Option<Bot>, loader: LevelLoader, crew: Crew) -> Self {
        let profiler = session.profiler().clone();
        Self::of(
            RunningGame::Playing(Box::new(PlayedGame::of(session, bot, loader))),
            crew,
            profiler,
        )
    }

    pub fn replaying(replay: Replay) -> Self {
        Self::of(RunningGame::Replaying(replay.into()), default(), default())
    }

    pub fn joined(joined: JoinedGame) -> Self {
        Self::of(RunningGame::Joined(joined.into()), default(), default())
    }

    fn of(running: RunningGame, crew: Crew, profiler: Profiler) -> Self {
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
            .init_resource::<FramePacing>()
            .add_message::<WindowFocused>()
            .add_plugins((switching::plugin, hot_reload::plugin, requests::plugin))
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
enum RunningGame {
    Playing(Box<PlayedGame>),
    Replaying(Box<Replay>),
    Joined(Box<JoinedGame>),
}

/// Private for the same reason.
#[derive(Resource, Deref, DerefMut)]
struct LiveCrew(Crew);

impl RunningGame {
    fn content(&self) -> &Arc<Content> {
        match self {
            Self::Playing(playing) => playing.session.shared_content(),
            Self::Replaying(replay) => &replay.world.content,
            Self::Joined(joined) => &joined.world.content,
        }
    }
}

struct PlayedGame {
    session: Session,
    bot: Option<Bot>,
    loader: LevelLoader,
    /// The game that this one stands in for.
    waiting: Option<Box<PlayedGame>>,
}

/// What is running, to read. This is all that the view can get.
#[derive(SystemParam)]
pub struct Live<'w> {
    running: Res<'w, RunningGame>,
    crew: Res<'w, LiveCrew>,
}

impl Live<'_> {
    /// The gunners, and whether the game is being hosted.
    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    pub fn replay(&self) -> Option<&Replay> {
        match &*self.running {
            RunningGame::Replaying(replay) => Some(replay),
            RunningGame::Playing(_) | RunningGame::Joined(_) => None,
        }
    }

    /// To the host, if the game is on another PC.
    pub fn link(&self) -> Option<ConnectionState> {
        match &*self.running {
            RunningGame::Joined(joined) => Some(joined.client.link()),
            RunningGame::Playing(_) | RunningGame::Replaying(_) => None,
        }
    }

    /// Whether the head and hands at this PC are the player's.
    pub fn is_played_here(&self) -> bool {
        matches!(*self.running, RunningGame::Playing(_))
    }

    /// The same, and no bot has them.
    pub fn is_played_by_a_person(&self) -> bool {
        matches!(&*self.running, RunningGame::Playing(it) if it.bot.is_none())
    }

    /// What its recording calls the game that is being played, if one is.
    pub fn session_id(&self) -> Option<u64> {
        match &*self.running {
            RunningGame::Playing(playing) => Some(playing.session.id()),
            RunningGame::Replaying(_) | RunningGame::Joined(_) => None,
        }
    }

    /// Whether a game is being played that is not reaching the disk.
    pub fn is_unsaved(&self) -> bool {
        matches!(&*self.running, RunningGame::Playing(it) if it.waiting.is_none() && it.session.recorder().is_none_or(|it| it.health().is_err()))
    }
}

impl Deref for Live<'_> {
    type Target = dyn GameView;

    fn deref(&self) -> &Self::Target {
        match &*self.running {
            RunningGame::Playing(playing) => &playing.session,
            RunningGame::Replaying(replay) => &***replay,
            RunningGame::Joined(joined) => &***joined,
        }
    }
}

/// How the History is moving on this frame.
#[derive(Resource, Default)]
pub struct FramePacing {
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

fn work_transport(asked: On<Transport>, mut running: ResMut<RunningGame>) {
    if let RunningGame::Replaying(replay) = &mut *running {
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

fn commit_recording(running: Res<RunningGame>) {
    if let RunningGame::Playing(playing) = &*running {
        playing.session.commit();
    }
}

/// A story with a broken level cannot be finished, so the run ends at once, and not at that door.
fn take_levels(mut running: ResMut<RunningGame>, outcome: Res<Outcome>, mut commands: Commands) {
    let RunningGame::Playing(playing) = &mut *running else {
        return;
    };
    match playing.loader.poll() {
        Some((_, Ok(stage))) => playing.session.offer(stage.into()),
        Some((name, Err(error))) if !playing.session.route().contains(&name) => {
            error!("{error}\n`{name}` is left out");
            commands.trigger(Notice::of("notice-broken-level"));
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
    mut running: ResMut<RunningGame>,
    (mut feed, mut pace, mut crew): (ResMut<Feed>, ResMut<FramePacing>, ResMut<LiveCrew>),
    (time, outcome): (Option<Res<Time<Real>>>, Res<Outcome>),
    mut commands: Commands,
) {
    let inputs = feed.take_due();
    match &mut *running {
        RunningGame::Playing(playing) => {
            playing.tick(inputs, &mut feed, &mut crew);
            *pace = FramePacing {
                overstep: feed.overstep(),
                is_real_time: !feed.is_paused(),
            };
        }
        RunningGame::Replaying(replay) => {
            let seconds = time
                .filter(|_| !feed.is_paused())
                .map_or(0.0, |time| time.delta_secs());
            if let Err(error) = replay.advance(seconds) {
                outcome.fail(error);
                commands.write_message(AppExit::Success);
            }
            let is_real_time = !feed.is_paused() && !replay.is_paused && replay.speed == 1.0;
            *pace = FramePacing {
                overstep: replay.overstep(),
                is_real_time,
            };
        }
        RunningGame::Joined(joined) => {
            let advanced = joined.advance(time.map_or(0.0, |time| time.delta_secs()));
            match (advanced, joined.client.link()) {
                (Err(error), _) => {
                    outcome.fail(error.context("the host's game cannot be shown"));
                    commands.write_message(AppExit::Success);
                }
                (_, ConnectionState::Over(Disconnect::Farewell(_))) => commands.trigger(Quit),
                (_, ConnectionState::Over(disconnect)) => {
                    outcome.fail(disconnect);
                    commands.trigger(Quit);
                }
                (_, ConnectionState::Up(_) | ConnectionState::Rejoining) => {}
            }
            *pace = FramePacing {
                overstep: joined.overstep(),
                is_real_time: true,
            };
        }
    }
}

impl PlayedGame {
    fn of(session: Session, bot: Option<Bot>, loader: LevelLoader) -> Self {
        Self {
            session,
            bot,
            loader,
            waiting: None,
        }
    }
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
fn share_content(running: Res<RunningGame>, mut library: If<ResMut<Library>>) {
    let content = running.content();
    if !Arc::ptr_eq(content, &library.0.0) {
        library.0.0 = content.clone();
    }
}

/// A runtime may kill a program that has lost the focus, with no more warning.
fn save_when_left(
    running: Res<RunningGame>,
    feed: Res<Feed>,
    mut focuses: MessageReader<WindowFocused>,
    mut was_paused: Local<bool>,
) {
    let has_paused = !std::mem::replace(&mut *was_paused, feed.is_paused()) && feed.is_paused();
    let is_left = focuses.read().filter(|it| !it.focused).count() > 0 || has_paused;
    if let (true, RunningGame::Playing(playing)) = (is_left, &*running) {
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
    let saves = world
        .get_resource::<SaveContext>()
        .map(|it| it.saves.clone());
    if let RunningGame::Playing(playing) = &mut *world.resource_mut::<RunningGame>() {
        let waiting = playing.waiting.as_mut().map(|it| &mut it.session);
        let closed =
            [&mut playing.session]
                .into_iter()
                .chain(waiting)
                .map(|session| match &saves {
                    Some(saves) => saves.close(session),
                    None => session.finish().map_err(Into::into),
                });
        for error in Vec::from_iter(closed.filter_map(Result::err)) {
            world.resource::<Outcome>().fail(error);
        }
    }
}
