//! Goes on with a save in the installed content, which an update or an edit may have changed.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use bevy::log::warn;

use super::world::{GameWorld, Guess, is_story};
use super::{Recorded, Session, checkpoint};
use crate::base::math::{Tick, digest};
use crate::content::Content;
use crate::content::language::Phrase;
use crate::content::level::Level;
use crate::content::pack::LevelSource;
use crate::history::Start;
use crate::history::file::{Recorder, WriteError};
use crate::rules::Rules;
use crate::rules::stage::Stage;
use crate::state::parts::{CutsceneKind, Holder, Phase};
use crate::state::{Object, ObjectId};

/// Of a level's checkpoints, only the latest so many are tried.
const MOST_CHECKPOINTS: usize = 8;
/// The keys of a level that make no difference to a game that is under way. Its solids are compared apart.
const COSMETIC_KEYS: [&str; 10] = [
    "title", "shapes", "lamps", "vents", "signs", "sky", "ambience", "rooms", "music", "posts",
];

/// Where play goes on from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResumePoint {
    /// The very moment.
    Unchanged,
    Checkpoint,
    LevelStart,
    /// The story had been won, and now has more, or the chapter has been taken out of it.
    OtherChapter,
}

impl ResumePoint {
    /// The id of what the player is told.
    pub fn news(self) -> Option<&'static str> {
        match self {
            Self::Unchanged => None,
            Self::Checkpoint => Some("notice-from-checkpoint"),
            Self::LevelStart => Some("notice-from-start"),
            Self::OtherChapter => Some("notice-from-next-chapter"),
        }
    }
}

/// A save that is ready to be played on.
pub struct Continuation<'a> {
    pub recorded: &'a Recorded,
    pub resume_point: ResumePoint,
    /// Of the save, which is its last unless it was asked for.
    pub tick: Tick,
    world: GameWorld,
    state: Start,
}

impl Continuation<'_> {
    /// What the player should be told, if they do not go on from just where they asked to.
    pub fn news(&self) -> Option<Phrase> {
        let loss = || {
            self.recorded
                .loss()
                .filter(|_| self.tick == self.recorded.reader.last)
        };
        self.resume_point.news().map(Phrase::from).or_else(loss)
    }

    /// A new file with the save's past in it, which the next update may need to go back to.
    pub fn recorder(&self, path: &Path) -> Result<Recorder, WriteError> {
        Recorder::fork(&self.recorded.reader, self.tick, path)
    }

    pub fn start_in(&self, recording: Option<&Path>) -> anyhow::Result<Session> {
        self.start(|| Ok(recording.map(|path| self.recorder(path)).transpose()?))
    }

    pub fn start(
        &self,
        recorder: impl FnOnce() -> anyhow::Result<Option<Recorder>>,
    ) -> anyhow::Result<Session> {
        Session::resume(self.world.clone(), &self.state, recorder)
            .with_context(|| self.recorded.name())
    }
}

impl Recorded {
    /// Goes on from that tick in the recording's own world.
    pub fn as_it_was(&self, tick: Tick) -> anyhow::Result<Continuation<'_>> {
        let (state, stretch) = self.state_at(tick)?;
        let world = GameWorld::clone(&*self.world(stretch)?);
        Ok(Continuation {
            recorded: self,
            resume_point: ResumePoint::Unchanged,
            tick,
            world,
            state,
        })
    }

    /// Goes on from that tick in the installed content. Without its level there, it is as it was.
    pub fn up_to_date(&self, tick: Tick) -> anyhow::Result<Continuation<'_>> {
        let (state, stretch) = self.state_at(tick)?;
        let header = self.reader.header_of(stretch)?;
        let (old_route, story) = (
            self.route_of(&header),
            Vec::from_iter(self.installed.tuning.game.story()),
        );
        let is_the_story =
            is_story(&old_route) && old_route.iter().any(|level| story.contains(level));
        let (levels, route) = match is_the_story {
            true => (&[][..], story),
            false => (&header.levels[..], old_route.clone()),
        };
        let is_installed = |level: &LevelSource| {
            level.text.is_none() && self.installed.files.levels().contains_key(&level.name)
        };
        let world = GameWorld::build(self.installed.clone(), levels, route, &self.built);
        let found = world.map(|world| Some((place_in(&world, &state, &old_route)?, world)));
        let (stage, world) = match found {
            Ok(Some(found)) => found,
            Ok(None) => return self.as_it_was(tick),
            Err(error) if is_the_story || levels.iter().any(is_installed) => {
                return Err(error.into());
            }
            Err(error) => {
                warn!("{error}\n{}: it goes on with its own content", self.name());
                return self.as_it_was(tick);
            }
        };
        let (resume_point, state) = match stage.level.name == state.level {
            true if self.is_unchanged(&state, stretch, &stage.level) => {
                (ResumePoint::Unchanged, state)
            }
            true if is_won(&state) => return self.as_it_was(tick),
            true => self.latest_sound(&state, &stage)?,
            false => (
                ResumePoint::OtherChapter,
                arrival(&state, &[], &stage, &self.installed),
            ),
        };
        resume_point.news().inspect(|&news| {
            warn!(
                "{}: {}",
                self.name(),
                self.installed.languages.english().say(news)
            )
        });
        Ok(Continuation {
            recorded: self,
            resume_point,
            tick,
            world,
            state: Start { tick, ..state },
        })
    }

    fn is_unchanged(&self, state: &Start, stretch: usize, new: &Level) -> bool {
        let essence_of =
            |level: &Level, content: &Content| Some(essence(level, &text_of(level, content)?));
        let fits = self
            .installed
            .check_fit(&state.objects, state.objects.keys());
        let old = self
            .old_level(stretch, &new.name)
            .inspect_err(|error| warn!("{error:#}"));
        let old = old
            .ok()
            .and_then(|(level, content)| essence_of(&level, &content));
        fits.is_ok() && old.is_some() && old == essence_of(new, &self.installed)
    }

    /// The latest of the states that led to this one that is sound in the new level.
    fn latest_sound(
        &self,
        state: &Start,
        stage: &Arc<Stage>,
    ) -> anyhow::Result<(ResumePoint, Start)> {
        let (content, new) = (&self.installed, &stage.level);
        let (mut entry, mut checkpoints, mut latest) = ((state.clone(), 0), VecDeque::new(), None);
        self.reader.scan(
            state.tick,
            |it| it.level != state.level,
            |history, stretch, is_start| {
                if is_start {
                    (entry, latest) = ((history.join().0, stretch), None);
                    checkpoints.clear();
                }
                if latest.replace(history.game().checkpoint) != latest {
                    checkpoints.truncate(MOST_CHECKPOINTS - 1);
                    checkpoints.push_front((history.join().0, stretch));
                }
            },
        )?;
        // Each is judged by the level as it was then, because there may have been several updates since.
        let at_checkpoint = checkpoints.iter().find_map(|(saved, stretch)| {
            let (old, old_content) = self.old_level(*stretch, &new.name).ok()?;
            let old = Stage::build(old, &old_content).ok()?;
            let arrival = arrival(saved, &[&old.level, new], stage, content);
            checkpoint::carry_over(saved, (&old, &old_content), arrival, (stage, content))
        });
        if let Some(state) = at_checkpoint {
            return Ok((ResumePoint::Checkpoint, state));
        }
        let (entry, stretch) = entry;
        let old = self.old_level(stretch, &new.name).map(|(level, _)| level);
        let levels = Vec::from_iter(old.iter().chain([new]));
        Ok((
            ResumePoint::LevelStart,
            arrival(&entry, &levels, stage, content),
        ))
    }

    /// The level as that stretch of the recording had it, and its content.
    fn old_level(&self, stretch: usize, name: &str) -> anyhow::Result<(Level, Arc<Content>)> {
        let mut content = self.content(stretch, Guess::Unmodded)?;
        let listed = self
            .reader
            .header_of(stretch)?
            .levels
            .into_iter()
            .find(|it| it.name == name);
        let source = listed.unwrap_or(LevelSource {
            name: name.into(),
            text: None,
        });
        // Of a mod's level, a recording from before version 5 knows only the name.
        if source.text.is_none() && !content.files.levels().contains_key(name) {
            content = self.installed.clone();
        }
        Ok((Level::recorded(&source, &content)?, content))
    }
}

fn is_won(state: &Start) -> bool {
    let game = state.objects[ObjectId::GAME].game.as_ref();
    game.is_some_and(|it| it.phase == Phase::Win)
}

/// The level to go on in: the save's own, unless the story has changed round it.
/// There is none if the save's own has gone, and nothing comes after it.
fn place_in(world: &GameWorld, state: &Start, old_route: &[String]) -> Option<Arc<Stage>> {
    let next_after = |level: &String| world.route.iter().skip_while(|it| *it != level).nth(1);

    let name = match old_route.iter().position(|level| *level == state.level) {
        Some(index) if is_story(&world.route) && !world.route.contains(&state.level) => {
            let last_kept = old_route[..index]
                .iter()
                .rfind(|it| world.route.contains(it));
            let first = world.content.tuning.game.first_level.to_lowercase();
            last_kept.map_or(Some(first), |level| next_after(level).cloned())?
        }
        _ => next_after(&state.level)
            .filter(|_| is_won(state))
            .unwrap_or(&state.level)
            .clone(),
    };
    world.stage(&name).cloned()
}

fn text_of(level: &Level, content: &Content) -> Option<Arc<str>> {
    level
        .text
        .clone()
        .or_else(|| content.level_text(&level.name))
}

/// All of a level that a game under way depends on.
fn essence(level: &Level, text: &str) -> (toml::Table, u64) {
    let mut table: toml::Table = text
        .trim_start_matches('\u{feff}')
        .parse()
        .unwrap_or_default();
    table.retain(|key, _| !COSMETIC_KEYS.contains(&key));
    let solids = level.scenery.pieces.iter().filter(|piece| piece.solid);
    let brought = level.scenery.things.iter().map(|it| (&it.kind, it.pose));
    (
        table,
        digest(&(
            Vec::from_iter(solids.flat_map(|piece| piece.triangles())),
            Vec::from_iter(brought),
        )),
    )
}

/// The start state of `stage`, with the score, lives, tools and story of `saved`. The things of
/// `levels` are not brought, because they are there to be found again.
fn arrival(saved: &Start, levels: &[&Level], stage: &Arc<Stage>, content: &Arc<Content>) -> Start {
    let is_brought = |id: &ObjectId, object: &Object| {
        let is_levels = levels
            .iter()
            .flat_map(|level| &level.things)
            .any(|thing| thing.id == *id);
        let is_carried = object
            .thing
            .as_ref()
            .is_some_and(|it| !matches!(it.holder, Holder::Loose { .. }));
        let is_a_log = object
            .scene
            .as_ref()
            .is_some_and(|it| it.kind == CutsceneKind::Again);
        let is_own = id.is_player() || *id == ObjectId::game();
        is_own
            || (is_carried && !is_levels && object.grenade.is_none() || is_a_log)
                && content.check_fit(&saved.objects, [id]).is_ok()
    };
    let mut brought = saved.clone();
    brought.objects.retain(|id, object| is_brought(id, object));
    Rules::arrival(content.clone(), stage.clone(), &brought)
}
