//! A trial's text file. `docs/trials.md` has the format.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::Handicap;
use super::staircase::Steps;
use crate::base::math::digest;
use crate::content::settings_file::{Table, changes_in};
use crate::content::{Content, ContentError, Files, Origin, Source, unknown};
use crate::state::settings::Change;

const MOST_CONDITIONS: usize = 12;
pub(super) const MOST_LATENCY_MS: f32 = 500.0;

#[derive(Clone)]
pub struct Protocol {
    pub name: String,
    /// Of all that it asks, but not of its title or comments.
    pub digest: u64,
    pub title: String,
    /// Of each condition, or of each look in a staircase.
    pub seconds: f32,
    pub rest_seconds: f32,
    pub rating_every_seconds: f32,
    /// A sickness rating past this stops the trial.
    pub stop_above: u8,
    pub offers_best: bool,
    /// A staircase has one.
    pub conditions: Vec<TrialCondition>,
    pub staircase: Option<Steps>,
}

#[derive(Clone)]
pub struct TrialCondition {
    pub name: String,
    /// Those of the whole protocol, and then its own.
    pub changes: Vec<Change>,
    pub handicap: Handicap,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtocolFile {
    title: String,
    seconds: Spanned<f32>,
    rest_seconds: Option<Spanned<f32>>,
    rating_every_seconds: Option<Spanned<f32>>,
    stop_above: Option<Spanned<f32>>,
    #[serde(default)]
    offer_best: bool,
    #[serde(default)]
    settings: Table,
    #[serde(default)]
    conditions: Vec<ConditionEntry>,
    staircase: Option<Spanned<Steps>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConditionEntry {
    name: Spanned<String>,
    #[serde(default)]
    settings: Table,
    added_latency_ms: Option<Spanned<f32>>,
    drop_every: Option<Spanned<f32>>,
}

impl Protocol {
    /// Reads the one of that name in `protocols/`, or the file at that path.
    pub fn load(name_or_path: &str, content: &Content) -> Result<Self, ContentError> {
        let (paths, name) = (
            content.files.list("protocols", "toml"),
            name_or_path.to_lowercase(),
        );
        let path = Path::new(name_or_path);
        match paths.get(&name) {
            Some(found) => Self::parse(name, &content.files.read(found)?),
            None if path.extension().is_none() && !path.exists() => Err(Origin::file(format!(
                "protocols/{name}.toml"
            ))
            .error(unknown("protocol", name_or_path, paths.keys()))),
            None => Self::parse(
                path.file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                &Files::read_from_disk(path)?,
            ),
        }
    }

    pub fn parse(name: String, source: &Source) -> Result<Self, ContentError> {
        let file: ProtocolFile = source.toml()?;
        let within = |number: Option<&Spanned<f32>>, least: f32, most: f32| match number {
            Some(number) if !(least..=most).contains(number.get_ref()) => Err(source
                .at(number.span())
                .error(format!("this number must be from {least} to {most}"))),
            _ => Ok(number.map(|number| *number.get_ref())),
        };
        let shared = changes_in(&file.settings, source)?;
        let mut conditions: Vec<TrialCondition> = Vec::new();
        for entry in &file.conditions {
            let name = entry.name.get_ref().trim();
            if name.is_empty()
                || conditions
                    .iter()
                    .any(|other| other.name.eq_ignore_ascii_case(name))
            {
                return Err(source
                    .at(entry.name.span())
                    .error("give each condition a name of its own"));
            }
            if conditions.len() == MOST_CONDITIONS {
                return Err(source.at(entry.name.span()).error(format!(
                    "a protocol has at most {MOST_CONDITIONS} conditions"
                )));
            }
            let latency_ms = within(entry.added_latency_ms.as_ref(), 0.0, MOST_LATENCY_MS)?;
            conditions.push(TrialCondition {
                name: name.into(),
                changes: [shared.clone(), changes_in(&entry.settings, source)?].concat(),
                handicap: Handicap {
                    latency: Duration::from_secs_f32(latency_ms.unwrap_or(0.0) / 1000.0),
                    drop_every: within(entry.drop_every.as_ref(), 1.0, 1000.0)?.map(|it| it as u32),
                },
            });
        }
        match (&file.staircase, conditions.is_empty()) {
            (Some(steps), true) => {
                steps
                    .get_ref()
                    .check()
                    .map_err(|cause| source.at(steps.span()).error(cause))?;
                conditions.push(TrialCondition {
                    name: "staircase".into(),
                    changes: shared,
                    handicap: Handicap::default(),
                });
            }
            (None, false) => {}
            _ => {
                return Err(source
                    .whole()
                    .error("give either some [[conditions]] or a [staircase]"));
            }
        }
        let mut table: toml::Table = source.toml()?;
        table.remove("title");
        Ok(Self {
            digest: digest(&table),
            name,
            title: file.title,
            seconds: within(Some(&file.seconds), 1.0, 3600.0)?.unwrap_or_default(),
            rest_seconds: within(file.rest_seconds.as_ref(), 0.0, 3600.0)?.unwrap_or(120.0),
            rating_every_seconds: within(file.rating_every_seconds.as_ref(), 1.0, 600.0)?
                .unwrap_or(60.0),
            stop_above: within(file.stop_above.as_ref(), 0.0, 19.0)?.unwrap_or(10.0) as u8,
            offers_best: file.offer_best,
            conditions,
            staircase: file.staircase.map(Spanned::into_inner),
        })
    }

    /// The conditions in the order for the participant with this number, from 1. It is a row of a
    /// Williams square: over one round of participants, each condition is in each place, and comes
    /// straight after each other, equally often.
    pub fn order(&self, participant: usize) -> Vec<usize> {
        let (count, row) = (self.conditions.len(), participant - 1);
        let first_row = |place: usize| {
            if place % 2 == 1 {
                place.div_ceil(2)
            } else {
                count - place / 2
            }
        };
        let mut order: Vec<usize> = (0..count)
            .map(|place| (first_row(place) + row) % count)
            .collect();
        // An odd number needs each row both ways.
        if count % 2 == 1 && row / count % 2 == 1 {
            order.reverse();
        }
        order
    }
}
