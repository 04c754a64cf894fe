//! A player's fitting. It is played in a session of its own, and the player's game waits untouched.

use bevy::prelude::*;

use super::{Procedure, Protocol, Trial};
use crate::content::Library;
use crate::frame::{Live, Notice, begin_stand_in, end_stand_in};
use crate::rules::Opening;
use crate::session::Session;
use crate::state::parts::Phase;
use crate::view::tutorial::Tutorial;
use crate::view::{ActivePrompt, BeginFitting, Guide};

/// The tutorial would end on leaving the boathouse, so it waits here.
#[derive(Resource)]
struct WaitingTutorial(Tutorial);

pub(super) fn begin(
    _: On<BeginFitting>,
    live: Live,
    library: Res<Library>,
    mut tutorial: ResMut<Tutorial>,
    mut commands: Commands,
) {
    let settings = live.history().settings();
    let prepare = || {
        let mut protocol = Protocol::of_the_fitting(&library)?;
        protocol.language = library.languages.chosen(settings.language).clone();
        let stage = live
            .stages()
            .iter()
            .find(|it| it.level.name == protocol.level);
        let Some(stage) = stage else { return Ok(None) };
        let opening = Opening {
            phase: Phase::Menu,
            settings,
            ..Opening::of(stage.clone(), 0)
        };
        anyhow::Ok(Some((
            protocol,
            Session::start_with(library.0.clone(), opening, None),
        )))
    };
    match prepare() {
        Ok(None) => commands.trigger(Notice::of("notice-course-loading")),
        Ok(Some((protocol, session))) => {
            commands.queue(|world: &mut World| begin_stand_in(world, session));
            commands.insert_resource(Trial::new(Procedure::fitting(protocol), None, settings));
            commands.init_resource::<ActivePrompt>();
            commands.insert_resource(WaitingTutorial(std::mem::take(&mut tutorial)));
        }
        Err(error) => {
            error!("{error:#}");
            commands.trigger(Notice::of("notice-no-fitting"));
        }
    }
}

pub(super) fn end(world: &mut World) {
    world.remove_resource::<Trial>();
    world.remove_resource::<ActivePrompt>();
    world.insert_resource(Guide(None));
    if let Some(WaitingTutorial(tutorial)) = world.remove_resource() {
        world.insert_resource(tutorial);
    }
    end_stand_in(world);
}
