//! A History that was made elsewhere, with the levels and the solids that it takes to show it.

use std::sync::Arc;

use anyhow::Context;
use bevy::log::warn;

use super::Viewed;
use crate::content::Content;
use crate::history::file::LevelSource;
use crate::history::{History, Record};
use crate::rules::stage::Stage;
use crate::rules::{Judge, Scaffold};

pub struct Screening {
    content: Arc<Content>,
    stages: Vec<Arc<Stage>>,
    history: History,
    lead_in: Vec<Arc<Record>>,
    scaffold: Scaffold,
}

impl Screening {
    pub(super) fn new(
        content: Arc<Content>,
        stages: Vec<Arc<Stage>>,
        history: History,
        lead_in: Vec<Arc<Record>>,
    ) -> anyhow::Result<Self> {
        let scaffold = Scaffold::new(stage_of(&stages, &history)?, &content);
        let mut screening = Self {
            content,
            stages,
            history,
            lead_in,
            scaffold,
        };
        screening.settle(None)?;
        Ok(screening)
    }

    /// After an error from this or from [`append`](Self::append), it cannot be shown.
    pub(super) fn jump(
        &mut self,
        history: History,
        lead_in: Vec<Arc<Record>>,
    ) -> anyhow::Result<()> {
        (self.history, self.lead_in) = (history, lead_in);
        self.settle(None)
    }

    pub(super) fn append(&mut self, record: Arc<Record>) -> anyhow::Result<()> {
        self.history.append(record.clone());
        self.settle(Some(&record))
    }

    /// Checks what is new, and has the solids follow it.
    fn settle(&mut self, latest: Option<&Record>) -> anyhow::Result<()> {
        let (content, objects) = (&self.content, self.history.objects());
        if self.scaffold.stage.level.name != self.history.level() {
            self.scaffold = Scaffold::new(stage_of(&self.stages, &self.history)?, content);
        }
        let new = match latest {
            Some(Record::Frame(frame)) => &frame.changed,
            _ => objects,
        };
        content
            .check_fit(objects, new.keys())
            .map_err(anyhow::Error::msg)?;
        self.scaffold.follow(objects, content);
        Ok(())
    }
}

impl Viewed for Screening {
    fn history(&self) -> &History {
        &self.history
    }

    fn content(&self) -> &Content {
        &self.content
    }

    fn judge(&self) -> Judge<'_> {
        self.scaffold.judge(&self.history, &self.content)
    }

    fn stage(&self) -> &Stage {
        &self.scaffold.stage
    }

    fn stages(&self) -> &[Arc<Stage>] {
        &self.stages
    }

    fn lead_in(&self) -> &[Arc<Record>] {
        &self.lead_in
    }
}

fn stage_of(stages: &[Arc<Stage>], history: &History) -> anyhow::Result<Arc<Stage>> {
    let stage = stages.iter().find(|it| it.level.name == history.level());
    stage
        .cloned()
        .with_context(|| format!("there is no level named `{}`", history.level()))
}

/// Every level that a run with these could come to. Each is built unless it is among `built`.
pub(super) fn stages_for(
    levels: &[LevelSource],
    route: &[String],
    content: &Content,
    built: &[Arc<Stage>],
) -> anyhow::Result<Vec<Arc<Stage>>> {
    let mut wanted = levels.to_vec();
    if is_story(route) {
        // These may have loaded after it began.
        for name in route.iter().cloned().chain(content.side_levels()) {
            if wanted.iter().all(|it| it.name != name) {
                wanted.push(LevelSource { name, text: None });
            }
        }
    }
    let build = |source: &LevelSource| {
        let twin = built
            .iter()
            .find(|it| it.level.name == source.name && it.level.text == source.text);
        twin.cloned()
            .map_or_else(|| Stage::recorded(source, content).map(Arc::new), Ok)
    };
    // A save must outlive a mod whose level it only had on offer.
    let built = wanted.iter().filter_map(|source| match build(source) {
        Err(error) if is_story(route) && !route.contains(&source.name) => {
            warn!("{error}\n`{}` is left out", source.name);
            None
        }
        other => Some(other),
    });
    Ok(built.collect::<Result<_, _>>()?)
}

/// Whether a run is of more than one level, and so may be someone's progress.
pub(super) fn is_story(route: &[String]) -> bool {
    route.len() > 1
}
