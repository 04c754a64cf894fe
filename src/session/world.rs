//! The content and levels that a run is played in, and how a recording's are found again.

use std::path::Path;
use std::sync::Arc;

use bevy::log::warn;

use crate::content::pack::{LevelSource, Pack};
use crate::content::{Content, ContentError, Files, released};
use crate::history::file::{ContentRef, Header};
use crate::rules::stage::Stage;

#[derive(Clone)]
pub struct GameWorld {
    pub content: Arc<Content>,
    /// Every level that can be entered.
    pub stages: Vec<Arc<Stage>>,
    /// Those that lead one to the next.
    pub route: Vec<String>,
}

impl GameWorld {
    /// With every level that a run could come to from these. Each is built unless it is among `built`.
    pub fn build(
        content: Arc<Content>,
        levels: &[LevelSource],
        route: Vec<String>,
        built: &[Arc<Stage>],
    ) -> Result<Self, ContentError> {
        let build = |source: &LevelSource| {
            let twin = built.iter().find(|it| it.source() == *source);
            twin.cloned()
                .map_or_else(|| Stage::recorded(source, &content).map(Arc::new), Ok)
        };
        // A save must outlive a mod whose level it only had on offer.
        let stages = within_reach(levels, &route, &content)
            .into_iter()
            .filter_map(|source| match build(&source) {
                Err(error) if is_story(&route) && !route.contains(&source.name) => {
                    warn!("{error}\n`{}` is left out", source.name);
                    None
                }
                other => Some(other),
            });
        Ok(Self {
            stages: stages.collect::<Result<_, _>>()?,
            content,
            route,
        })
    }

    pub fn stage(&self, name: &str) -> Option<&Arc<Stage>> {
        self.stages.iter().find(|stage| stage.level.name == name)
    }
}

/// These levels, and those that a story loads after it has begun.
pub(super) fn within_reach(
    levels: &[LevelSource],
    route: &[String],
    content: &Content,
) -> Vec<LevelSource> {
    let later = route.iter().cloned().chain(content.side_levels());
    let later = later
        .filter(|_| is_story(route))
        .map(|name| LevelSource { name, text: None });
    let mut all: Vec<LevelSource> = Vec::new();
    for level in levels.iter().cloned().chain(later) {
        if all.iter().all(|other| other.name != level.name) {
            all.push(level);
        }
    }
    all
}

/// Whether a run is of more than one level, and so may be someone's progress.
pub(super) fn is_story(route: &[String]) -> bool {
    route.len() > 1
}

/// What to take for the content of a recording that neither carries it nor gives a digest that matches.
#[derive(Clone, Copy)]
pub(super) enum Guess {
    /// The release's alone.
    Unmodded,
    /// The release's, under whatever is laid over the installed content.
    AsInstalled,
}

/// The content that the recording at `path` was played with, from that header on.
pub(super) fn recorded_content(
    (header, pack): (&Header, Option<Arc<Pack>>),
    (path, installed): (&Path, &Arc<Content>),
    guess: Guess,
) -> Result<Arc<Content>, ContentError> {
    let files = &installed.files;
    let release = match (pack, header.world) {
        (Some(pack), _) if installed.is_in(&pack) => return Ok(installed.clone()),
        (Some(pack), _) => {
            return Ok(Content::load(files.clone().with_carried(pack, path)?)?.into());
        }
        (None, ContentRef::FirstRelease) => released::first(),
        (None, _) => released::second(),
    };
    let load = |files: Files| Content::load(files.with_released(release.clone())).map(Arc::new);
    let is_exact = |content: &Arc<Content>| header.manifest == Some(content.digest());
    let unmodded = load(Files::default())?;
    if files.is_bare() || is_exact(&unmodded) {
        return Ok(unmodded);
    }
    let as_installed = load(files.clone());
    let mut overlaid = [as_installed.clone(), load(files.keeping_mods(true))]
        .into_iter()
        .flatten();
    Ok(match (overlaid.find(is_exact), guess) {
        (Some(exact), _) => exact,
        (None, Guess::AsInstalled) => as_installed.unwrap_or(unmodded),
        (None, Guess::Unmodded) => unmodded,
    })
}
