//! A session inside the running app.

use std::ops::Deref;
use std::sync::Mutex;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Loader, Session};
use crate::app::{FramePhase, Outcome, Quit};
use crate::input::bot::Bot;
use crate::input::{Feed, Input};
use crate::meter::{Account, Meter};

/// Ticks a session with whatever the [`Feed`] has gathered, or with a bot's input in its place.
pub struct LivePlugin(Mutex<Option<Running>>, Meter);

impl LivePlugin {
    pub fn new(session: Session, bot: Option<Bot>, loader: Loader) -> Self {
        let meter = session.meter().clone();
        Self(
            Mutex::new(Some(Running {
                session,
                bot,
                loader,
            })),
            meter,
        )
    }

    pub fn meter(&self) -> Meter {
        self.1.clone()
    }
}

impl Plugin for LivePlugin {
    fn build(&self, app: &mut App) {
        let running = self.0.lock().ok().and_then(|mut slot| slot.take());
        app.insert_resource(running.expect("a plugin is built once"))
            .init_resource::<Feed>()
            .add_systems(
                Update,
                (take_levels, run_ticks).chain().in_set(FramePhase::Tick),
            );
    }
}

/// Private, so that no other module can ask for it mutably.
#[derive(Resource)]
struct Running {
    session: Session,
    bot: Option<Bot>,
    loader: Loader,
}

/// The running session, to read. This is all that the view can get.
#[derive(SystemParam)]
pub struct Live<'w> {
    running: Res<'w, Running>,
}

impl Deref for Live<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.running.session
    }
}

/// A story with a broken level cannot be finished, so the run ends at once, and not at that door.
fn take_levels(mut running: ResMut<Running>, outcome: Res<Outcome>, mut commands: Commands) {
    match running.loader.poll() {
        Some(Ok(stage)) => running.session.offer(stage.into()),
        Some(Err(error)) => {
            outcome.fail(error);
            commands.trigger(Quit);
        }
        None => {}
    }
}

fn run_ticks(mut running: ResMut<Running>, mut feed: ResMut<Feed>, outcome: Res<Outcome>) {
    let Running { session, bot, .. } = &mut *running;
    for mut input in feed.take_due() {
        if let Some(bot) = bot {
            session.meter().charge(Account::Input);
            let mut played: Input = bot.input(session);
            played.commands.append(&mut input.commands);
            input = played;
        }
        if let Err(error) = session.tick(input) {
            error!("{error}; play goes on, unrecorded");
            outcome.fail(error);
        }
    }
    if let Some(bot) = bot {
        feed.newest = bot.poses();
    }
}

/// Closes the recording.
pub fn finish(world: &mut World) {
    if let Err(error) = world.resource_mut::<Running>().session.finish() {
        world.resource::<Outcome>().fail(error);
    }
}
