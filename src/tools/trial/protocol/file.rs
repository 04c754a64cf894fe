//! A protocol as it is written.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::{Asks, Handicap, MOST_LATENCY_MS, Protocol, Steps, TrialCondition, find};
use crate::base::math::digest;
use crate::content::language::Phrase;
use crate::content::level::{Level, TRIAL_LEVEL, TrialCourse};
use crate::content::questionnaire::{QUESTIONNAIRES, Questionnaire, ScaleForm};
use crate::content::settings_file::{Table, changes_in};
use crate::content::{Content, ContentError, Source};
use crate::state::settings::Change;
use crate::telemetry::study::answers::OWN_QUESTIONS;
use crate::telemetry::study::measures::EXPOSURE;

const MOST_CONDITIONS: usize = 12;
const MOST_ASKED_AT_ONCE: usize = 12;
const LONGEST_TEXT_BYTES: usize = 50_000;
const PRACTICE_S: f32 = 30.0;
const STAND_S: f32 = 20.0;

type WrittenNumber = Option<Spanned<f32>>;
type WrittenName = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtocolFile {
    title: String,
    level: Option<WrittenName>,
    pace_m_s: WrittenNumber,
    seconds: Spanned<f32>,
    practice_seconds: WrittenNumber,
    stand_seconds: WrittenNumber,
    rest_seconds: WrittenNumber,
    rating_every_seconds: WrittenNumber,
    #[serde(default)]
    spoken_ratings: bool,
    stop_above: WrittenNumber,
    #[serde(default)]
    offer_best: bool,
    conditions_per_session: WrittenNumber,
    consent: Option<WrittenName>,
    instructions: Option<WrittenName>,
    #[serde(default)]
    ask: AskEntry,
    #[serde(default)]
    settings: Table,
    #[serde(default)]
    conditions: Vec<ConditionEntry>,
    staircase: Option<Spanned<Steps>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct AskEntry {
    before: Option<Vec<WrittenName>>,
    before_each: Option<Vec<WrittenName>>,
    during: Option<WrittenName>,
    after_each: Option<Vec<WrittenName>>,
    at_end: Option<Vec<WrittenName>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConditionEntry {
    name: WrittenName,
    #[serde(default)]
    settings: Table,
    added_latency_ms: WrittenNumber,
    drop_every: WrittenNumber,
}

struct ProtocolReader<'a> {
    source: &'a Source,
    content: &'a Content,
}

impl Protocol {
    pub fn parse(name: String, source: &Source, content: &Content) -> Result<Self, ContentError> {
        let (file, reader): (ProtocolFile, _) =
            (source.toml()?, ProtocolReader { source, content });
        let shared = changes_in(&file.settings, source)?;
        let conditions = reader.conditions(&file, &shared)?;
        let is_staircase = file.staircase.is_some();
        let (level, course) = reader.level(file.level.as_ref(), !is_staircase)?;
        let asks = reader.asks(&file.ask)?;
        let is_degraded = is_staircase
            || conditions
                .iter()
                .any(|it| it.handicap != Handicap::default());
        let consent = if is_degraded {
            "consent-degraded"
        } else {
            "consent"
        };

        let number = |it: &WrittenNumber, least, most, default| {
            Ok(reader.within(it, least, most)?.unwrap_or(default))
        };
        let seconds = number(&Some(file.seconds.clone()), 1.0, 3600.0, 0.0)?;
        let unless_a_staircase = |usual_s: f32| usual_s.min(seconds) * f32::from(!is_staircase);
        let scale = &asks.during.items[0].scale.values;
        let (least, most) = (f32::from(*scale.start()), f32::from(*scale.end()));
        let count = conditions.len() as f32;
        Ok(Self {
            digest: reader.digest(&asks, course.as_ref())?,
            name,
            text: source.text().into(),
            level,
            course,
            pace_m_s: number(&file.pace_m_s, 0.1, 5.0, 1.0)?,
            seconds,
            practice_seconds: number(
                &file.practice_seconds,
                0.0,
                600.0,
                unless_a_staircase(PRACTICE_S),
            )?,
            stand_seconds: number(&file.stand_seconds, 0.0, 600.0, unless_a_staircase(STAND_S))?,
            rest_seconds: number(&file.rest_seconds, 0.0, 3600.0, 120.0)?,
            rating_every_seconds: number(&file.rating_every_seconds, 1.0, 600.0, 60.0)?,
            has_spoken_ratings: file.spoken_ratings,
            stop_above: number(&file.stop_above, least, most - 1.0, least.midpoint(most))?.floor()
                as i16,
            offers_best: file.offer_best && !is_staircase,
            conditions_per_session: number(&file.conditions_per_session, 1.0, count, count)?
                as usize,
            consent: reader.text(file.consent.as_ref(), consent)?,
            instructions: match (&file.instructions, is_staircase) {
                (None, true) => Phrase::default(),
                (named, _) => reader.text(named.as_ref(), "instructions")?,
            },
            language: content.languages.english().clone(),
            asks,
            shared,
            conditions,
            title: file.title,
            staircase: file.staircase.map(Spanned::into_inner),
        })
    }
}

impl ProtocolReader<'_> {
    fn within(
        &self,
        number: &WrittenNumber,
        least: f32,
        most: f32,
    ) -> Result<Option<f32>, ContentError> {
        match number {
            Some(it) if !(least..=most).contains(it.get_ref()) => Err((self.source.at(it.span()))
                .error(format!("this number must be from {least} to {most}"))),
            _ => Ok(number.as_ref().map(|it| *it.get_ref())),
        }
    }

    /// A path in a protocol starts from the protocol's own folder.
    fn folder(&self) -> &Path {
        let own = Path::new(self.source.whole().file_name());
        own.parent().unwrap_or(own)
    }

    fn find(
        &self,
        kind: (&str, &str, &str),
        name: &WrittenName,
    ) -> Result<(String, Source), ContentError> {
        let (path, origin) = (
            self.folder().join(name.get_ref()),
            self.source.at(name.span()),
        );
        if path.extension().is_some() && !path.exists() {
            return Err(origin.error(format!("there is no file {}", path.display())));
        }
        let place = (self.folder(), origin);
        find(&self.content.files, kind, name.get_ref(), place)
    }

    fn conditions(
        &self,
        file: &ProtocolFile,
        shared: &[Change],
    ) -> Result<Vec<TrialCondition>, ContentError> {
        let source = self.source;
        match (&file.staircase, file.conditions.is_empty()) {
            (None, false) => {}
            (Some(steps), true) => {
                (steps.get_ref().check()).map_err(|cause| source.at(steps.span()).error(cause))?;
                return Ok(vec![TrialCondition {
                    name: "staircase".into(),
                    changes: shared.into(),
                    handicap: Handicap::default(),
                }]);
            }
            _ => {
                return Err(
                    (source.whole()).error("give either some [[conditions]] or a [staircase]")
                );
            }
        }
        let mut conditions: Vec<TrialCondition> = Vec::new();
        for entry in &file.conditions {
            let (name, origin) = (entry.name.get_ref().trim(), source.at(entry.name.span()));
            let is_taken = conditions
                .iter()
                .any(|it| it.name.eq_ignore_ascii_case(name));
            if name.is_empty() || is_taken || name.contains(char::is_control) {
                return Err(origin.error("give each condition a name of its own, on one line"));
            }
            if conditions.len() == MOST_CONDITIONS {
                return Err(origin.error(format!(
                    "a protocol has at most {MOST_CONDITIONS} conditions"
                )));
            }
            let latency_ms = self.within(&entry.added_latency_ms, 0.0, MOST_LATENCY_MS)?;
            conditions.push(TrialCondition {
                name: name.into(),
                changes: [shared, &changes_in(&entry.settings, source)?].concat(),
                handicap: Handicap {
                    latency: Duration::from_secs_f32(latency_ms.unwrap_or(0.0) / 1000.0),
                    drop_every: self
                        .within(&entry.drop_every, 1.0, 1000.0)?
                        .map(|it| it as u32),
                },
            });
        }
        Ok(conditions)
    }

    fn level(
        &self,
        named: Option<&WrittenName>,
        is_paced: bool,
    ) -> Result<(String, Option<TrialCourse>), ContentError> {
        let name = named.map_or(TRIAL_LEVEL, |it| it.get_ref());
        let origin = named.map_or(self.source.whole().clone(), |it| self.source.at(it.span()));
        let levels = self.content.files.levels();
        let name = match Path::new(name).extension() {
            Some(_) => self.folder().join(name).display().to_string(),
            None if levels.contains_key(&name.to_lowercase()) => name.into(),
            None => {
                return Err(origin.error(crate::content::unknown("level", name, levels.keys())));
            }
        };
        match Level::load(&name, self.content)?.course {
            None if is_paced => Err(origin.error(format!(
                "`{name}` has no `course` for the guide to go round"
            ))),
            course => Ok((name, course.filter(|_| is_paced))),
        }
    }

    fn text(&self, named: Option<&WrittenName>, default: &str) -> Result<Phrase, ContentError> {
        let default = WrittenName::new(0..0, default.into());
        let (name, source) = self.find(
            ("text", "protocols/texts", "txt"),
            named.unwrap_or(&default),
        )?;
        match source.unmarked().trim() {
            text if (1..=LONGEST_TEXT_BYTES).contains(&text.len()) => {
                Ok(Phrase::content("text", name, text))
            }
            _ => {
                Err((source.whole())
                    .error(format!("a text has from 1 to {LONGEST_TEXT_BYTES} bytes")))
            }
        }
    }

    fn asks(&self, entry: &AskEntry) -> Result<Asks, ContentError> {
        let mut known: Vec<Questionnaire> = Vec::new();
        let mut read = |name: &WrittenName| {
            let (stem, source) = self.find(("questionnaire", QUESTIONNAIRES, "toml"), name)?;
            let it = Questionnaire::parse(&stem, &source)?;
            let mut own = OWN_QUESTIONS.into_iter().chain(EXPOSURE.map(|it| it.0));
            if own.any(|own| own == it.name)
                || known
                    .iter()
                    .any(|other| other.name == it.name && *other != it)
            {
                let cause = format!(
                    "the name `{}` is taken; rename this questionnaire's file",
                    it.name
                );
                return Err(self.source.at(name.span()).error(cause));
            }
            known.push(it.clone());
            Ok(it)
        };
        let rating = (entry.during.clone()).unwrap_or(WrittenName::new(0..0, "fms".into()));
        let during = read(&rating)?;
        if !matches!(&during.items[..], [only] if matches!(only.scale.form, ScaleForm::Dial { .. }))
        {
            let cause = "what is asked `during` the course has one item, with `most` and `ends` in its scale";
            return Err(self.source.at(rating.span()).error(cause));
        }
        let mut list =
            |names: &Option<Vec<WrittenName>>, default: &[&str], mut taken: Vec<String>| {
                let default =
                    Vec::from_iter(default.iter().map(|&it| WrittenName::new(0..0, it.into())));
                let mut list = Vec::new();
                for name in names.as_ref().unwrap_or(&default) {
                    let (it, origin) = (read(name)?, self.source.at(name.span()));
                    if taken.contains(&it.name) {
                        return Err(
                            origin.error(format!("`{}` is asked at this point already", it.name))
                        );
                    }
                    if list.len() == MOST_ASKED_AT_ONCE {
                        return Err(
                            origin.error(format!("ask at most {MOST_ASKED_AT_ONCE} at one point"))
                        );
                    }
                    taken.push(it.name.clone());
                    list.push(it);
                }
                Ok(list)
            };
        Ok(Asks {
            before: list(&entry.before, &["ssq"], Vec::new())?,
            before_each: list(&entry.before_each, &[], Vec::new())?,
            // Each course ends with a rating.
            after_each: list(&entry.after_each, &["presence"], vec![during.name.clone()])?,
            at_end: list(&entry.at_end, &["ssq"], Vec::new())?,
            during,
        })
    }

    fn digest(&self, asks: &Asks, course: Option<&TrialCourse>) -> Result<u64, ContentError> {
        let mut own: toml::Table = self.source.toml()?;
        own.retain(|key, _| !["title", "consent", "instructions"].contains(&key));
        let asked = asks
            .all()
            .map(|it| Source::new(&it.name, it.text.clone()).toml::<toml::Table>());
        Ok(digest(&(
            own,
            ContentError::gather(asked)?,
            course.map(TrialCourse::length_m),
        )))
    }
}
