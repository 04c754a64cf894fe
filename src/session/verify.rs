//! Runs a recording's inputs through the rules again, and compares what comes of them.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

use super::world::{Guess, recorded_content};
use crate::base::math::Tick;
use crate::content::Content;
use crate::content::pack::LevelSource;
use crate::history::file::{ContentRef, Entry, EntryReader, Header};
use crate::history::{History, Record, Start};
use crate::input::{Command, Input};
use crate::rules::stage::Stage;
use crate::rules::{Opening, Rules};
use crate::state::{ObjectId, Objects};

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Same {
        last: Tick,
        state_hash: u64,
    },
    /// The first difference.
    Differs {
        tick: Tick,
        what: String,
    },
    /// From this tick on, there is no reason for it to be the same.
    OtherBuild {
        from: Tick,
        build: String,
    },
    OtherContent {
        from: Tick,
    },
}

struct Rerun {
    content: Arc<Content>,
    /// Whether that, or a level of its own, has changed since the rules last began.
    is_revised: bool,
    built: Vec<Arc<Stage>>,
    rules: Option<Rules>,
    /// What the rules have given, and the file has yet to.
    due: VecDeque<Record>,
    /// As the file has it.
    history: History,
}

pub fn verify(path: &Path, installed: &Arc<Content>) -> anyhow::Result<Verdict> {
    let mut again = Rerun {
        content: installed.clone(),
        is_revised: false,
        built: Vec::new(),
        rules: None,
        due: VecDeque::new(),
        history: History::default(),
    };
    let (mut header, mut pack, name) = (None, None, || path.display().to_string());
    for entry in EntryReader::open(path)? {
        let from = again.history.tick();
        let difference = match entry? {
            Entry::Header(Header { build, .. }) if build != crate::base::build::name() => {
                return Ok(Verdict::OtherBuild { from, build });
            }
            Entry::Pack(carried) => {
                pack = Some(carried);
                None
            }
            Entry::Header(it) => {
                if let Some(pack) = pack.take() {
                    again.content =
                        recorded_content((&it, Some(pack)), (path, installed), Guess::Unmodded)?;
                    (again.built, again.is_revised) = (Vec::new(), true);
                }
                let own = again.content.protected_digest();
                if !matches!(it.world, ContentRef::Carried { protected, .. } if protected == own) {
                    return Ok(Verdict::OtherContent { from });
                }
                header
                    .replace(it)
                    .map(|_| "a header has no start state".into())
            }
            Entry::Input(input) => again.tick(&input).with_context(name)?,
            Entry::Record(record) => {
                if let (Some(header), Record::Start(start)) = (header.take(), &*record) {
                    again.begin(header, start).with_context(name)?;
                }
                let difference = difference(&record, again.due.pop_front());
                again.history.append(record);
                difference
            }
            Entry::Snapshot(start) => {
                let difference = differing_object(&start.objects, again.history.objects());
                difference.map(|what| {
                    format!("a snapshot does not agree with the frames before it: {what}")
                })
            }
            Entry::End => None,
        };
        if let Some(what) = difference {
            return Ok(Verdict::Differs {
                tick: again.history.tick(),
                what,
            });
        }
    }
    if again.rules.is_none() {
        bail!("{}: it ends before its first tick", name());
    }
    Ok(Verdict::Same {
        last: again.history.tick(),
        state_hash: again.history.state_hash(),
    })
}

impl Rerun {
    fn stage(&mut self, source: &LevelSource) -> anyhow::Result<Arc<Stage>> {
        if let Some(stage) = self.built.iter().find(|it| it.source() == *source) {
            return Ok(stage.clone());
        }
        let stage = Arc::new(Stage::recorded(source, &self.content)?);
        self.built.push(stage.clone());
        Ok(stage)
    }

    /// Starts the rules as the run did: afresh, or from the state so far where it was taken over.
    fn begin(&mut self, header: Header, start: &Start) -> anyhow::Result<()> {
        let is_edited = |level: &LevelSource| {
            level.text.is_some() && self.built.iter().all(|it| it.source() != *level)
        };
        self.is_revised |= header.levels.iter().any(is_edited);
        let stages = header
            .levels
            .iter()
            .map(|it| self.stage(it))
            .collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(!stages.is_empty(), "its header names no level");
        let (content, route) = (self.content.clone(), header.route);
        let is_revised = std::mem::take(&mut self.is_revised);
        let (rules, record) = if self.rules.is_some() || start.tick > Tick(0) {
            // A save that had no room for its past begins in the middle of a run, and an edit changes the state.
            let state = match self.rules {
                Some(_) if !is_revised => self.history.join().0,
                _ => start.clone(),
            };
            content
                .check_fit(&state.objects, state.objects.keys())
                .map_err(anyhow::Error::msg)?;
            Rules::resume(content, stages, route, &state)
        } else {
            let game = &start.objects[ObjectId::GAME];
            let opening = || {
                Some(Opening {
                    stages,
                    route,
                    phase: game.game.as_ref()?.phase,
                    seed: game.rng?.seed,
                    settings: game.settings?,
                })
            };
            Rules::new(
                content,
                opening().context("its start state lacks the game")?,
            )
        };
        self.rules = Some(rules);
        self.due.push_back(record);
        Ok(())
    }

    fn tick(&mut self, input: &Input) -> anyhow::Result<Option<String>> {
        let mut rules = self
            .rules
            .take()
            .context("an input comes before any start state")?;
        for command in &input.commands {
            if let Command::Loaded(name) = command
                && rules.stages().iter().all(|it| it.level.name != *name)
            {
                rules.offer(self.stage(&LevelSource {
                    name: name.clone(),
                    text: None,
                })?);
            }
        }
        let missing = self
            .due
            .front()
            .map(|_| "the file lacks a record that the rules give".into());
        self.due
            .extend(self.rules.insert(rules).tick(&input.clone().quantised()));
        Ok(missing)
    }
}

fn difference(recorded: &Record, again: Option<Record>) -> Option<String> {
    let found = match (recorded, &again) {
        (_, Some(again)) if recorded == again => return None,
        (Record::Start(recorded), Some(Record::Start(again))) => {
            differing_object(&recorded.objects, &again.objects)
        }
        (Record::Frame(recorded), Some(Record::Frame(again))) => {
            differing_object(&recorded.changed, &again.changed)
                .or_else(|| {
                    contrast(
                        "what was removed",
                        json!(recorded.removed),
                        json!(again.removed),
                    )
                })
                .or_else(|| contrast("the context", json!(recorded.context), json!(again.context)))
        }
        _ => None,
    };
    found.or(Some("the rules give no such record".into()))
}

fn differing_object(recorded: &Objects, again: &Objects) -> Option<String> {
    let ids: BTreeSet<&ObjectId> = recorded.keys().chain(again.keys()).collect();
    let id = ids
        .into_iter()
        .find(|&id| recorded.get(id) != again.get(id))?;
    let [recorded, again] = [recorded, again].map(|objects| json!(objects.get(id)));
    let mut parts = [&recorded, &again]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|it| it.keys());
    let part = parts.find_map(|part| {
        contrast(
            &format!("`{id}`: its `{part}`"),
            recorded[part].clone(),
            again[part].clone(),
        )
    });
    part.or(Some(format!("`{id}`")))
}

fn contrast(what: &str, recorded: Value, again: Value) -> Option<String> {
    (recorded != again).then(|| format!("{what} was recorded as {recorded}, and is now {again}"))
}
