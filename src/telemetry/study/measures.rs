//! The numbers that come of a session's answers, under the names of their columns.

use std::collections::BTreeMap;

use anyhow::ensure;

use super::answers::{self, AnswerRow, StandingAnswers, Timing};
use super::{Study, StudySession};
use crate::content::questionnaire::{Questionnaire, QuestionnaireItem, item_name};

pub const OPTIC_FLOW: &str = "optic_flow_deg_s";
/// What a condition's course gave: each one's `question`, and its title.
pub const EXPOSURE: [(&str, &str); 6] = [
    ("metres", "Distance moved, m"),
    ("degrees", "Artificial turning, °"),
    ("teleports", "Teleports and dashes"),
    ("off_pace_s", "Time off pace, s"),
    (OPTIC_FLOW, "Mean optic flow, °/s"),
    ("played_s", "Time on the course, s"),
];
/// The same for a quiet stand. Each `question` ends in its [`Timing`].
pub const SWAY: [(&str, &str); 2] = [
    ("sway_rms_mm", "Head sway, RMS, mm"),
    ("sway_speed_mm_s", "Head sway, mean speed, mm/s"),
];

/// By column.
pub type MeasureReadings = BTreeMap<String, f64>;

#[derive(Clone, Copy, PartialEq)]
pub enum MeasureRole {
    Outcome,
    /// It shows whether everyone was given the same.
    Exposure,
    /// It comes from the frames, and not from the answers.
    Frames,
}

pub struct Measure {
    pub title: String,
    /// Its column, or that of its reading afterwards.
    pub column: String,
    pub column_before: Option<String>,
    pub role: MeasureRole,
}

impl Measure {
    /// One that has no reading from before.
    pub fn once(role: MeasureRole, column: &str, title: &str) -> Self {
        Self {
            title: title.into(),
            column: column.into(),
            column_before: None,
            role,
        }
    }
}

/// The names and titles of what a questionnaire gives: its scores, or else its items.
fn results_of(questionnaire: &Questionnaire) -> Vec<(String, String)> {
    let Questionnaire {
        name,
        title,
        items,
        scores,
        ..
    } = questionnaire;
    let own = |it: &str| (format!("{name}_{it}"), format!("{title}, {it}"));
    match (scores.is_empty(), items.len()) {
        (false, _) => scores.iter().map(|it| own(&it.name)).collect(),
        (true, 1) => vec![(name.clone(), title.clone())],
        (true, count) => (0..count).map(|it| own(&item_name(it))).collect(),
    }
}

fn column_of(questionnaire: &Questionnaire, result: &str, timing: Timing) -> String {
    match result == questionnaire.name {
        true => timing.question(questionnaire, 0),
        false => format!("{result}_{}", timing.word()),
    }
}

/// That of the figure of [`SWAY`] with this name.
pub fn sway_question(name: &str, timing: Timing) -> String {
    format!("{name}_{}", timing.word())
}

/// Those whose answer is a reading as it stands.
pub(super) fn plain_questions() -> impl Iterator<Item = String> {
    let sway = SWAY
        .iter()
        .flat_map(|(name, _)| Timing::BOTH.map(|it| sway_question(name, it)));
    let others = EXPOSURE
        .iter()
        .map(|it| it.0)
        .chain([answers::THRESHOLD_MS]);
    others.map(String::from).chain(sway)
}

fn within_scale(row: &AnswerRow, item: &QuestionnaireItem) -> anyhow::Result<Option<f64>> {
    let (least, most) = (*item.scale.values.start(), *item.scale.values.end());
    let number = row.number()?;
    let is_within = |it: f64| (least.into()..=most.into()).contains(&it);
    ensure!(
        number.is_none_or(is_within),
        row.fault(&format!("from {least} to {most}"))
    );
    Ok(number)
}

impl Study {
    /// The one question that is asked during the course.
    pub fn rating(&self) -> Option<&Questionnaire> {
        let named = self.sessions.first()?.answer(None, answers::RATED_ON);
        let mut all = self.questionnaires.iter();
        all.find(|it| it.name == named.unwrap_or("fms"))
    }

    /// All that it could have measured. The first that it did measure is its primary measure.
    pub fn measures(&self) -> Vec<Measure> {
        let once = Measure::once;
        let twice = |title: &str, [before, column]: [String; 2]| Measure {
            column_before: Some(before),
            ..once(MeasureRole::Outcome, &column, title)
        };
        let mut all = vec![once(
            MeasureRole::Outcome,
            answers::THRESHOLD_MS,
            "Least latency noticed, ms",
        )];
        for (suffix, words) in [("mean", "mean rating"), ("max", "highest rating")] {
            all.extend(self.rating().map(|Questionnaire { name, title, .. }| {
                once(
                    MeasureRole::Outcome,
                    &format!("{name}_{suffix}"),
                    &format!("{title}, {words}"),
                )
            }));
        }
        for it in &self.questionnaires {
            let results = results_of(it).into_iter();
            all.extend(results.map(|(result, title)| {
                twice(
                    &title,
                    Timing::BOTH.map(|timing| column_of(it, &result, timing)),
                )
            }));
        }
        all.extend(
            SWAY.map(|(name, title)| twice(title, Timing::BOTH.map(|it| sway_question(name, it)))),
        );
        all.extend(EXPOSURE.map(|(name, title)| once(MeasureRole::Exposure, name, title)));
        all
    }

    /// Those of one part of a session, or with no `part` those from before and after all its parts.
    pub fn readings(
        &self,
        session: &StudySession,
        part: Option<usize>,
    ) -> anyhow::Result<MeasureReadings> {
        let (answers, mut readings) = (&session.answers, MeasureReadings::new());
        for question in plain_questions() {
            let row = answers.latest(part, &question);
            readings.extend(
                row.map_or(Ok(None), AnswerRow::number)?
                    .map(|it| (question, it)),
            );
        }
        let rating = self.rating().filter(|_| part.is_some());
        for it in &self.questionnaires {
            for timing in Timing::BOTH {
                match timing == Timing::After && rating == Some(it) {
                    true => readings.extend(ratings(answers, part, it)?),
                    false => readings.extend(scored(answers, part, it, timing)?),
                }
            }
        }
        Ok(readings)
    }
}

fn ratings(
    answers: &StandingAnswers,
    part: Option<usize>,
    scale: &Questionnaire,
) -> anyhow::Result<MeasureReadings> {
    let given = answers.all(part, &scale.name);
    let given = given.filter_map(|it| within_scale(it, &scale.items[0]).transpose());
    let given = given.collect::<anyhow::Result<Vec<f64>>>()?;
    let mean = given.iter().sum::<f64>() / given.len() as f64;
    let both = given
        .iter()
        .copied()
        .reduce(f64::max)
        .map(|max| [("mean", mean), ("max", max)]);
    let named = |(suffix, value)| (format!("{}_{suffix}", scale.name), value);
    Ok(both.into_iter().flatten().map(named).collect())
}

fn scored(
    answers: &StandingAnswers,
    part: Option<usize>,
    questionnaire: &Questionnaire,
    timing: Timing,
) -> anyhow::Result<MeasureReadings> {
    let answer = |(index, item)| {
        let row = answers.latest(part, &timing.question(questionnaire, index));
        row.map_or(Ok(None), |it| within_scale(it, item))
    };
    let given = questionnaire.items.iter().enumerate().map(answer);
    let given = given.collect::<anyhow::Result<Vec<_>>>()?;
    let values = match questionnaire.scores.is_empty() {
        true => given,
        false => questionnaire.score(&given),
    };
    let named = results_of(questionnaire).into_iter().zip(values);
    Ok(named
        .filter_map(|((result, _), value)| {
            Some((column_of(questionnaire, &result, timing), value?))
        })
        .collect())
}
