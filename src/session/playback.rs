//! A History that was made elsewhere, with the levels and the solids that it takes to show it.

use std::sync::Arc;

use anyhow::Context;

use super::{GameView, GameWorld};
use crate::content::Content;
use crate::history::{History, Record};
use crate::rules::stage::Stage;
use crate::rules::{Judge, ReplayColliders};

pub struct Playback {
    pub(crate) world: Arc<GameWorld>,
    history: History,
    lead_in: Vec<Arc<Record>>,
    colliders: ReplayColliders,
}

impl Playback {
    pub(super) fn new(
        world: Arc<GameWorld>,
        history: History,
        lead_in: Vec<Arc<Record>>,
    ) -> anyhow::Result<Self> {
        let colliders = ReplayColliders::new(stage_of(&world, &history)?, &world.content);
        let mut playback = Self {
            world,
            history,
            lead_in,
            colliders,
        };
        playback.settle(None)?;
        Ok(playback)
    }

    /// After an error from this or from [`append`](Self::append), it cannot be shown.
    pub(super) fn jump(
        &mut self,
        world: Arc<GameWorld>,
        history: History,
        lead_in: Vec<Arc<Record>>,
    ) -> anyhow::Result<()> {
        (self.world, self.history, self.lead_in) = (world, history, lead_in);
        self.settle(None)
    }

    pub(super) fn append(&mut self, record: Arc<Record>) -> anyhow::Result<()> {
        self.history.append(record.clone());
        self.settle(Some(&record))
    }

    /// Checks what is new, and has the solids follow it.
    fn settle(&mut self, latest: Option<&Record>) -> anyhow::Result<()> {
        let (content, objects) = (&self.world.content, self.history.objects());
        let stage = stage_of(&self.world, &self.history)?;
        if !Arc::ptr_eq(&self.colliders.stage, &stage) {
            self.colliders = ReplayColliders::new(stage, content);
        }
        let new = match latest {
            Some(Record::Frame(frame)) => &frame.changed,
            _ => objects,
        };
        content
            .check_fit(objects, new.keys())
            .map_err(anyhow::Error::msg)?;
        self.colliders.follow(objects, content);
        Ok(())
    }
}

impl GameView for Playback {
    fn history(&self) -> &History {
        &self.history
    }

    fn content(&self) -> &Content {
        &self.world.content
    }

    fn judge(&self) -> Judge<'_> {
        self.colliders.judge(&self.history, &self.world.content)
    }

    fn stage(&self) -> &Stage {
        &self.colliders.stage
    }

    fn stages(&self) -> &[Arc<Stage>] {
        &self.world.stages
    }

    fn lead_in(&self) -> &[Arc<Record>] {
        &self.lead_in
    }
}

fn stage_of(world: &GameWorld, history: &History) -> anyhow::Result<Arc<Stage>> {
    world
        .stage(history.level())
        .cloned()
        .with_context(|| format!("there is no level named `{}`", history.level()))
}
