//! An arena's waves, which make it a night watch.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::{Encounter, LevelReader, read_each};
use crate::content::ContentError;
use crate::content::problem::{first_broken, within_limits};
use crate::state::ObjectId;
use crate::state::parts::{Condition, Means};

/// The game's own arena.
pub const WATCH_LEVEL: &str = "nightwatch";
/// Of each: kinds and goals.
const MOST_LISTED: usize = 64;

pub struct Waves {
    /// Before each wave.
    pub rest_s: f32,
    /// What the first wave's enemies may cost together, and how much more each later one's may.
    pub first_budget: f32,
    pub extra_budget: f32,
    pub kinds: Vec<WaveKind>,
    pub goals: Vec<WaveGoal>,
    /// It is multiplied by the wave's number.
    pub wave_score: u16,
    pub goal_score: u16,
    /// An enemy's score is multiplied by the number of different means among so many of the latest fellings.
    pub variety: usize,
}

pub struct WaveKind {
    pub archetype: String,
    pub cost: f32,
    pub from_wave: u16,
    /// In one wave.
    pub most: usize,
}

pub struct WaveGoal {
    pub text: String,
    /// With none, it is to come through the wave unhurt.
    pub means: Option<Means>,
    pub count: u8,
    /// It is set only for a wave that has this archetype.
    pub with: Option<String>,
}

impl Waves {
    /// Of the encounter that brings each wave in.
    pub fn encounter() -> ObjectId {
        ObjectId::numbered("waves", 0)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WavesEntry {
    pub entrances: Vec<Vec3>,
    at_once: usize,
    rest_s: f32,
    first_budget: f32,
    extra_budget: f32,
    kinds: Vec<KindEntry>,
    #[serde(default)]
    goals: Vec<GoalEntry>,
    wave_score: u16,
    #[serde(default)]
    goal_score: u16,
    #[serde(default)]
    variety: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KindEntry {
    archetype: Spanned<String>,
    cost: f32,
    #[serde(default)]
    from_wave: u16,
    most: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalEntry {
    text: Spanned<String>,
    means: Option<Means>,
    count: Option<u8>,
    with: Option<Spanned<String>>,
}

impl LevelReader<'_> {
    /// Their encounter is added to `encounters`.
    pub fn waves(
        &self,
        entry: Spanned<WavesEntry>,
        encounters: &mut Vec<Encounter>,
    ) -> Result<Waves, ContentError> {
        let (origin, entry) = (self.source.at(entry.span()), entry.into_inner());
        within_limits(
            &origin,
            &[
                (entry.kinds.len(), MOST_LISTED, "kinds"),
                (entry.goals.len(), MOST_LISTED, "goals"),
            ],
        )?;
        let archetype = |name: &Spanned<String>| {
            Ok(self
                .source
                .look_up(name, "archetype", &self.content.archetypes)?
                .0
                .clone())
        };
        let kinds = read_each(entry.kinds, |it| {
            Ok(WaveKind {
                archetype: archetype(&it.archetype)?,
                cost: it.cost,
                from_wave: it.from_wave,
                most: it.most.unwrap_or(usize::MAX),
            })
        })?;
        let goals = read_each(entry.goals, |it| {
            Ok(WaveGoal {
                text: self.for_the_wrist(it.text)?,
                means: it.means,
                count: it.count.unwrap_or(1),
                with: it.with.as_ref().map(archetype).transpose()?,
            })
        })?;
        let has_a_first = kinds
            .iter()
            .any(|it| it.from_wave <= 1 && it.most > 0 && it.cost <= entry.first_budget);
        first_broken(
            &origin,
            [
                (
                    !entry.entrances.is_empty() && entry.at_once > 0,
                    "waves need some `entrances`, and one `at_once`".into(),
                ),
                (entry.rest_s >= 1.0, "`rest_s` is at least 1".into()),
                (
                    entry.extra_budget >= 0.0 && kinds.iter().all(|it| it.cost > 0.0),
                    "each `cost` is above zero, and `extra_budget` is not below it".into(),
                ),
                (
                    has_a_first,
                    "the first wave can afford none of its `kinds`".into(),
                ),
            ],
        )?;
        encounters.push(Encounter {
            id: Waves::encounter(),
            origin,
            trigger: Condition::of(Vec::new()),
            members: Vec::new(),
            entrances: entry.entrances,
            at_once: entry.at_once,
        });
        Ok(Waves {
            rest_s: entry.rest_s,
            first_budget: entry.first_budget,
            extra_budget: entry.extra_budget,
            kinds,
            goals,
            wave_score: entry.wave_score,
            goal_score: entry.goal_score,
            variety: entry.variety,
        })
    }
}
