//! A recording, with the levels that it needs.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use bevy::log::warn;

use super::Session;
use super::screening::{is_story, stages_for};
use crate::content::Content;
use crate::history::file::{Recorder, Reel};
use crate::math::Tick;
use crate::rules::stage::Stage;

pub struct Recorded {
    pub reel: Reel,
    pub content: Arc<Content>,
    pub stages: Vec<Arc<Stage>>,
    route: Vec<String>,
}

impl Recorded {
    /// Builds each level that is not among `built`. Any damage is logged.
    pub fn open(path: &Path, content: &Arc<Content>, built: &[Arc<Stage>]) -> anyhow::Result<Self> {
        let reel = Reel::open(path)?;
        reel.damage.iter().for_each(|damage| warn!("{damage}"));
        let (header, game) = (&reel.header, &content.tuning.game);
        let story: Vec<String> = game.story().collect();
        // Before version 3, a file did not say whether its levels led anywhere.
        let is_in_story =
            header.content == 0 && header.levels.iter().all(|it| story.contains(&it.name));
        let route = if is_in_story {
            story
        } else {
            header.route.clone()
        };
        let stages = stages_for(&header.levels, &route, content, built);
        Ok(Self {
            stages: stages.with_context(|| path.display().to_string())?,
            reel,
            content: content.clone(),
            route,
        })
    }

    /// Whether it is of more than one level, and so may be someone's progress.
    pub fn is_story(&self) -> bool {
        is_story(&self.route)
    }

    /// What a player who goes on from its end should be told, if anything is missing from it.
    pub fn loss(&self) -> Option<String> {
        let end = self.reel.last.as_clock();
        match self.reel.damage.as_ref().map(|it| it.lost_s) {
            Some(Some(lost_s)) => Some(format!(
                "Damaged: about {:.0} s of play are lost",
                lost_s.ceil()
            )),
            None if self.reel.is_closed() => None,
            _ => Some(format!("Cut off: any play after {end} is lost")),
        }
    }

    /// A game that goes on from `tick`, in a new file if there is a path for one.
    pub fn take_over(&self, tick: Tick, recording: Option<&Path>) -> anyhow::Result<Session> {
        let last = self.reel.last;
        ensure!(
            tick <= last,
            "{}: there is no tick {}; its last is {}",
            self.reel.path.display(),
            tick.0,
            last.0
        );
        self.resume(tick, || {
            Ok(recording
                .map(|path| Recorder::fork(&self.reel, tick, path))
                .transpose()?)
        })
    }

    /// A game that goes on from the end, with whatever `recorder` gives.
    pub fn go_on(&self, recorder: impl FnOnce() -> Option<Recorder>) -> anyhow::Result<Session> {
        self.resume(self.reel.last, || Ok(recorder()))
    }

    fn resume(
        &self,
        tick: Tick,
        recorder: impl FnOnce() -> anyhow::Result<Option<Recorder>>,
    ) -> anyhow::Result<Session> {
        let (state, _) = self.reel.seek(tick)?.history.join();
        let levels = (self.stages.clone(), self.route.clone());
        Session::resume(self.content.clone(), levels, &state, recorder)
            .with_context(|| self.reel.path.display().to_string())
    }
}
