//! All that the view can ask, of a game that is being played or of one that is being replayed.

use std::sync::Arc;

use super::Session;
use crate::content::Content;
use crate::history::{History, Record};
use crate::rules::Judge;
use crate::rules::stage::Stage;
use crate::state::parts::{Clock, Cutscene, CutsceneState, Game, Story};

pub trait GameView {
    fn history(&self) -> &History;
    fn content(&self) -> &Content;
    fn judge(&self) -> Judge<'_>;
    /// The level that the History is in.
    fn stage(&self) -> &Stage;
    /// Every level that it could go to.
    fn stages(&self) -> &[Arc<Stage>];

    /// Levels that wait for their scenery before they can be entered.
    fn offered(&self) -> &[Arc<Stage>] {
        &[]
    }

    /// The records that led to where the History last jumped, from a start state.
    fn lead_in(&self) -> &[Arc<Record>] {
        &[]
    }

    fn game(&self) -> &Game {
        self.history().game()
    }

    fn story(&self) -> &Story {
        self.history().story()
    }

    fn clock(&self) -> Clock {
        self.history().clock()
    }

    /// The cutscene with speech that is playing, if there is one.
    fn spoken_cutscene(&self) -> Option<&Cutscene> {
        let objects = self.history().objects().values();
        objects
            .filter(|it| it.cutscene_state.is_some_and(CutsceneState::is_playing))
            .filter_map(|it| it.scene.as_ref())
            .find(|it| self.content().timelines[&it.timeline].has_speech())
    }
}

impl GameView for Session {
    fn history(&self) -> &History {
        self.history()
    }

    fn content(&self) -> &Content {
        self.content()
    }

    fn judge(&self) -> Judge<'_> {
        self.judge()
    }

    fn stage(&self) -> &Stage {
        self.stage()
    }

    fn stages(&self) -> &[Arc<Stage>] {
        self.stages()
    }

    fn offered(&self) -> &[Arc<Stage>] {
        self.offered()
    }
}
