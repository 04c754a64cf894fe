//! The view says what the player has asked for, or what it has ready, and the observers here decide
//! what the game is told. The events for saving and loading are in `switching`, and a replay's is `Transport`.

use std::sync::Arc;

use bevy::prelude::*;

use super::{LiveCrew, RunningGame};
use crate::frame::Notice;
use crate::input::{Command, Feed};
use crate::rules::stage::Stage;
use crate::state::parts::Consent;
use crate::state::settings::Change;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(grant)
        .add_observer(announce_level)
        .add_observer(fire);
}

/// Something that the player has chosen on a panel.
#[derive(Event, Clone, Debug, PartialEq)]
pub enum Request {
    /// Leave the menu.
    Resume,
    /// Go back to the last checkpoint.
    Respawn,
    /// Start the present level again.
    Restart,
    SkipScene,
    Mark,
    Set(Change),
    /// Let gunners in, restrict them, or send them away.
    Consent(Consent),
    StartHosting,
    StopHosting,
}

fn grant(
    request: On<Request>,
    running: Res<RunningGame>,
    (mut feed, mut crew): (ResMut<Feed>, ResMut<LiveCrew>),
    mut commands: Commands,
) {
    let RunningGame::Playing(playing) = &*running else {
        return;
    };
    match request.event().clone() {
        Request::Resume => feed.command(Command::Resume),
        Request::Respawn => feed.command(Command::Respawn),
        Request::Restart => feed.command(Command::Enter(playing.session.history().level().into())),
        Request::SkipScene => feed.command(Command::Skip),
        Request::Mark => feed.command(Command::Mark),
        Request::Set(change) => feed.command(Command::Set(change)),
        Request::Consent(consent) => crew.agree_to(consent),
        Request::StartHosting => {
            if let Err(error) = crew.start_hosting(&playing.session) {
                error!("{error:#}");
                commands.trigger(Notice::of("notice-cannot-host"));
            }
        }
        Request::StopHosting => crew.stop_hosting(),
    }
}

/// The view can now draw this level.
#[derive(Event)]
pub struct SceneryReady(pub Arc<Stage>);

/// The rules hear that a level has loaded only once it could be drawn, so that going through a door waits for nothing.
fn announce_level(ready: On<SceneryReady>, running: Res<RunningGame>, mut feed: ResMut<Feed>) {
    let SceneryReady(stage) = ready.event();
    if let RunningGame::Playing(playing) = &*running
        && playing
            .session
            .offered()
            .iter()
            .any(|offered| Arc::ptr_eq(offered, stage))
    {
        feed.command(Command::Loaded(stage.level.name.clone()));
    }
}

/// The gunner at this PC fires at this mark.
#[derive(Event)]
pub struct Fire(pub Vec3);

fn fire(fire: On<Fire>, running: Res<RunningGame>, mut crew: ResMut<LiveCrew>) {
    match &*running {
        RunningGame::Playing(_) => crew.window_mark = Some(fire.0),
        RunningGame::Joined(joined) => joined.client.fire(fire.0),
        RunningGame::Replaying(_) => {}
    }
}
