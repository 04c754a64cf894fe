//! The lines at the top of a scenario, which say where and how it begins.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use bevy::prelude::*;
use clap::ValueEnum;

use super::saving::{inputs_between, resumed};
use super::steps::change;
use super::words::Words;

use crate::content::level::Level;
use crate::content::{Content, ContentError, Origin, Source};
use crate::input::{Command, Input};
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::{Recorded, Session};
use crate::state::settings::Change;

/// What a scenario with no level has, besides what it adds.
const FLOOR: &str = "{ box = [40, 1, 40], at = [0, -1, 0], paint = 'flags' }";

pub(super) struct Setup {
    folder: PathBuf,
    scene: Option<(Origin, Locale)>,
    pub seed: u64,
    changes: Vec<Change>,
}

enum Locale {
    Level(String),
    /// A recording, from its first tick.
    From(String),
    /// A bare floor. Each line of TOML has the number of the scenario's line that it came from.
    Built {
        start: Option<(usize, String)>,
        lists: BTreeMap<Addition, Vec<(usize, String)>>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Addition {
    Shape,
    Thing,
    Fixture,
    Enemy,
    Trigger,
    Objective,
}

impl Addition {
    /// Its list in a level file.
    fn key(self) -> &'static str {
        match self {
            Self::Shape => "shapes",
            Self::Thing => "things",
            Self::Fixture => "fixtures",
            Self::Enemy => "enemies",
            Self::Trigger => "triggers",
            Self::Objective => "objectives",
        }
    }
}

/// Levels that have been built, which many scenarios share.
pub struct StageCache {
    pub(super) content: Arc<Content>,
    built: Mutex<VecDeque<(String, Arc<Stage>)>>,
}

impl StageCache {
    const MOST_KEPT: usize = 16;

    pub fn new(content: Arc<Content>) -> Self {
        Self {
            content,
            built: default(),
        }
    }

    fn stage(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<Stage, ContentError>,
    ) -> Result<Arc<Stage>, ContentError> {
        let built = || self.built.lock().unwrap_or_else(PoisonError::into_inner);
        let known = built()
            .iter()
            .find(|(other, _)| other == key)
            .map(|(_, it)| it.clone());
        if let Some(stage) = known {
            return Ok(stage);
        }
        let (stage, mut built) = (Arc::new(build()?), built());
        built.truncate(Self::MOST_KEPT - 1);
        built.push_front((key.into(), stage.clone()));
        Ok(stage)
    }
}

impl Setup {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            folder,
            scene: None,
            seed: 0,
            changes: Vec::new(),
        }
    }

    /// Takes a line if it is one of these, and says whether it was.
    pub fn take(&mut self, words: &mut Words, has_begun: bool) -> Result<bool, ContentError> {
        let (origin, verb) = (words.here(), words.peek(0).unwrap_or_default());
        match &*verb {
            "set" if !has_begun => {}
            "level" | "from" | "seed" | "add" | "start" if has_begun => {
                return Err(origin.error("this must come before the first step"));
            }
            "level" | "from" | "seed" | "add" | "start" => {}
            _ => return Ok(false),
        }
        words.skip(&verb);
        let line = origin.line().unwrap_or_default();
        let mut path = |what| {
            words
                .take_remainder(what)
                .map(|it| it.trim_matches('"').replace('\\', "/"))
        };
        match (&*verb, &mut self.scene) {
            ("set", _) => self.changes.push(change(words)?),
            ("seed", _) => {
                self.seed = words.read("a seed", |it| {
                    it.parse().map_err(|_| "a seed is a whole number".into())
                })?
            }
            ("level", None) => {
                self.scene = Some((origin, Locale::Level(path("a level's name or file")?)))
            }
            ("from", None) => self.scene = Some((origin, Locale::From(path("a recording")?))),
            ("add" | "start", scene @ (None | Some((_, Locale::Built { .. })))) => {
                if let (_, Locale::Built { start, lists }) =
                    scene.get_or_insert((origin, Locale::bare()))
                {
                    let list = (verb == "add")
                        .then(|| words.choice("thing to add"))
                        .transpose()?;
                    let entry = (
                        line,
                        words
                            .take_remainder("an entry of a level file, in braces,")?
                            .to_lowercase(),
                    );
                    match list {
                        Some(list) => lists.entry(list).or_default().push(entry),
                        None => *start = Some(entry),
                    }
                }
            }
            _ => {
                return Err(origin.error(
                    "the scenario already has a level; use one of `level`, `from` and `add`",
                ));
            }
        }
        Ok(true)
    }

    /// The game as it begins, and any recorded input that there is to follow.
    pub fn open(
        &self,
        source: &Source,
        stages: &StageCache,
        recording: Option<&Path>,
    ) -> anyhow::Result<(Session, VecDeque<Input>)> {
        let (content, bare) = (&stages.content, (source.whole().clone(), Locale::bare()));
        let (origin, locale) = self.scene.as_ref().unwrap_or(&bare);
        let stage = match locale {
            Locale::From(file) => {
                let resume = || {
                    let recorded = Recorded::open(&self.folder.join(file), content, &[])?;
                    let first = recorded.reader.first()?;
                    let mut session = resumed(&recorded, first, recording)?;
                    self.changes
                        .iter()
                        .for_each(|it| session.command(Command::Set(it.clone())));
                    anyhow::Ok((
                        session,
                        inputs_between(&recorded, first, recorded.reader.last)?,
                    ))
                };
                return resume().with_context(|| origin.to_string());
            }
            Locale::Level(name) => {
                let level = match Path::new(name).extension() {
                    Some(_) => self.folder.join(name).display().to_string(),
                    None => name.to_lowercase(),
                };
                stages
                    .stage(&level, || Stage::load(&level, content))
                    .with_context(|| origin.to_string())?
            }
            Locale::Built { start, lists } => {
                let level = source.translated(level_lines(start.as_ref(), lists));
                stages.stage(level.text(), || {
                    Stage::build(Level::parse("scenario".into(), &level, content)?, content)
                })?
            }
        };
        let settings = content
            .settings_after(&[], &self.changes)
            .with_context(|| source.whole().to_string())?;
        let opening = Opening {
            settings,
            ..Opening::of(stage, self.seed)
        };
        Ok((
            Session::start(content.clone(), opening, recording)?,
            default(),
        ))
    }
}

impl Locale {
    fn bare() -> Self {
        Self::Built {
            start: None,
            lists: [(Addition::Shape, vec![(1, FLOOR.into())])].into(),
        }
    }
}

fn level_lines(
    start: Option<&(usize, String)>,
    lists: &BTreeMap<Addition, Vec<(usize, String)>>,
) -> Vec<(usize, String)> {
    let (start_line, start) = start.cloned().unwrap_or((1, "{ at = [0, 0, 0] }".into()));
    let mut lines = vec![
        (1, "title = 'Scenario'".into()),
        (1, "sea_m = -3".into()),
        (start_line, format!("start = {start}")),
    ];
    for (list, entries) in lists {
        lines.push((entries[0].0, format!("{} = [", list.key())));
        lines.extend(
            entries
                .iter()
                .map(|(line, entry)| (*line, format!("{entry},"))),
        );
        lines.push((entries[entries.len() - 1].0, "]".into()));
    }
    lines
}
