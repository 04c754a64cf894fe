//! Builds the levels that are still to come, one after another, while the game is played.

use std::sync::Arc;

use bevy::tasks::futures::check_ready;
use bevy::tasks::{Task, TaskPool, TaskPoolBuilder};

use crate::content::{Content, ContentError};
use crate::rules::stage::Stage;

#[derive(Default)]
pub struct LevelLoader {
    /// Declared before the pool, so that they are called off before it waits for its thread.
    tasks: Vec<(String, Task<Result<Stage, ContentError>>)>,
    _pool: Option<TaskPool>,
}

impl LevelLoader {
    pub fn start(names: Vec<String>, content: &Arc<Content>) -> Self {
        let pool = TaskPoolBuilder::new().num_threads(1).build();
        let load = |name: String| {
            let content = content.clone();
            (
                name.clone(),
                pool.spawn(async move { Stage::load(&name, &content) }),
            )
        };
        Self {
            tasks: names.into_iter().map(load).collect(),
            _pool: Some(pool),
        }
    }

    pub fn is_done(&self) -> bool {
        self.tasks.is_empty()
    }

    /// The next level, by the name that it was asked for by, once it is ready.
    pub fn poll(&mut self) -> Option<(String, Result<Stage, ContentError>)> {
        let stage = check_ready(&mut self.tasks.first_mut()?.1)?;
        Some((self.tasks.remove(0).0, stage))
    }
}
