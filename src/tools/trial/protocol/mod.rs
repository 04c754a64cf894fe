//! What a trial compares and asks. `docs/protocols.md` has the format.
//!
//! Start with [`Protocol`]. `file.rs` has it as it is written.

mod file;

use std::path::Path;
use std::sync::Arc;

use super::Handicap;
use super::staircase::Steps;
use crate::content::language::{Language, Phrase};
use crate::content::level::TrialCourse;
use crate::content::questionnaire::Questionnaire;
use crate::content::{Content, ContentError, Files, Origin, Source, unknown};
use crate::state::settings::Change;

pub(super) const MOST_LATENCY_MS: f32 = 500.0;
const FITTING: &str = "protocols/players/fitting.toml";
/// The settings that change what the sticks do, and so need practice.
const PRACTISED: [&str; 4] = ["preset", "locomotion", "turn", "smooth_teleport"];

#[derive(Clone)]
pub struct Protocol {
    pub name: String,
    /// Of all that it asks, but not of its title, its texts or its comments.
    pub digest: u64,
    pub title: String,
    /// As it was written.
    pub text: String,
    /// A name or a path.
    pub level: String,
    /// A staircase has none.
    pub course: Option<TrialCourse>,
    pub pace_m_s: f32,
    /// Of each condition, or of each look in a staircase.
    pub seconds: f32,
    pub practice_seconds: f32,
    pub stand_seconds: f32,
    pub rest_seconds: f32,
    pub rating_every_seconds: f32,
    /// Whether the operator asks for the ratings, while play goes on.
    pub has_spoken_ratings: bool,
    /// A rating past this stops the trial.
    pub stop_above: i16,
    pub offers_best: bool,
    pub conditions_per_session: usize,
    pub consent: Phrase,
    pub instructions: Phrase,
    /// What the participant reads. It is English as the protocol is loaded.
    pub language: Arc<Language>,
    pub asks: Asks,
    /// The settings of every condition.
    shared: Vec<Change>,
    /// A staircase has one.
    pub conditions: Vec<TrialCondition>,
    pub staircase: Option<Steps>,
}

/// When each questionnaire is asked.
#[derive(Clone)]
pub struct Asks {
    pub before: Vec<Questionnaire>,
    pub before_each: Vec<Questionnaire>,
    /// It has one item, on a dial.
    pub during: Questionnaire,
    pub after_each: Vec<Questionnaire>,
    pub at_end: Vec<Questionnaire>,
}

#[derive(Clone)]
pub struct TrialCondition {
    pub name: String,
    /// Those of the whole protocol, and then its own.
    pub changes: Vec<Change>,
    pub handicap: Handicap,
}

impl Asks {
    /// One that is asked at several points comes several times.
    pub fn all(&self) -> impl Iterator<Item = &Questionnaire> {
        let lists = [
            &self.before,
            &self.before_each,
            &self.after_each,
            &self.at_end,
        ];
        lists.into_iter().flatten().chain([&self.during])
    }
}

/// The stem and text of the file of that name in one of the content's folders, or else of the file at
/// that path from `beside`.
fn find(
    files: &Files,
    (noun, folder, extension): (&str, &str, &str),
    name_or_path: &str,
    (beside, origin): (&Path, Origin),
) -> Result<(String, Source), ContentError> {
    let (paths, name) = (files.list(folder, extension), name_or_path.to_lowercase());
    let path = beside.join(name_or_path);
    match paths.get(&name) {
        Some(found) => Ok((name, files.read(found)?)),
        None if path.extension().is_none() && !path.exists() => {
            Err(origin.error(unknown(noun, name_or_path, paths.keys())))
        }
        None => {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            Ok((stem.into(), Files::read_from_disk(&path)?))
        }
    }
}

impl Protocol {
    /// Reads the one of that name in `protocols/`, or the file at that path.
    pub fn load(name_or_path: &str, content: &Content) -> Result<Self, ContentError> {
        let origin = Origin::file(format!("protocols/{}.toml", name_or_path.to_lowercase()));
        let kind = ("protocol", "protocols", "toml");
        let (name, source) = find(&content.files, kind, name_or_path, (Path::new(""), origin))?;
        Self::parse(name, &source, content)
    }

    /// The ways of moving that a player's fitting tries.
    pub fn of_the_fitting(content: &Content) -> Result<Self, ContentError> {
        Self::parse("fitting".into(), &content.files.read(FITTING)?, content)
    }

    /// The conditions in the order with this number, from 1. It is a row of a Williams square: over one
    /// round of orders, each condition is in each place, and comes straight after each other, equally often.
    pub fn order(&self, number: usize) -> Vec<usize> {
        let (count, row) = (self.conditions.len(), number - 1);
        let first_row = |place: usize| {
            if place % 2 == 1 {
                place.div_ceil(2)
            } else {
                count - place / 2
            }
        };
        let mut order: Vec<usize> = (0..count)
            .map(|place| (first_row(place) + row % count) % count)
            .collect();
        // An odd number needs each row both ways.
        if count % 2 == 1 && row / count % 2 == 1 {
            order.reverse();
        }
        order
    }

    /// How many it takes to have every condition once.
    pub fn sessions(&self) -> usize {
        self.conditions.len().div_ceil(self.conditions_per_session)
    }

    /// The settings of each practice block: one for each way of working the sticks, in the same order for everyone.
    pub fn practice_blocks(&self) -> Vec<Vec<Change>> {
        let mut blocks = Vec::new();
        for condition in self
            .conditions
            .iter()
            .filter(|_| self.practice_seconds > 0.0)
        {
            let own = condition.changes[self.shared.len()..].iter();
            let own = own.filter(|it| PRACTISED.contains(&&*it.key));
            let block = Vec::from_iter(self.shared.iter().chain(own).cloned());
            if !blocks.contains(&block) {
                blocks.push(block);
            }
        }
        blocks
    }

    /// Only a fitting shows them.
    pub fn condition_phrase(&self, index: usize) -> Phrase {
        Phrase::content(
            "condition",
            format!("{}-{}", self.name, index + 1),
            &self.conditions[index].name,
        )
    }

    /// As `run.json` has it.
    pub fn digest_text(&self) -> String {
        format!("{:016x}", self.digest)
    }
}
