//! A study's results: each measure by condition, its contrasts, and its order effects.
//!
//! Start with [`StudyResults::of`]. `section.rs` puts them on the page, and `tables.rs` in CSV files.

mod paired;
mod plot;
mod provenance;
mod section;
mod tables;

use std::collections::BTreeMap;

pub use paired::PairedTest;
pub use tables::tables;

use super::RunSummary;
use super::summary::FRAME_FIGURES;
use crate::telemetry::study::answers;
use crate::telemetry::study::measures::{Measure, MeasureReadings, MeasureRole};
use crate::telemetry::study::{SessionStatus, Study, StudySession};

/// One condition, as one participant had it in one session.
struct Observation {
    /// Indices into the study's sessions, its participants and its conditions.
    session: usize,
    participant: usize,
    condition: usize,
    /// Its place in the participant's order, from 1.
    place: usize,
    is_completed: bool,
    counts: bool,
    readings: MeasureReadings,
}

/// By participant. Someone who had a condition in several sessions has the mean of those.
pub type ParticipantValues = BTreeMap<usize, f64>;

pub struct MeasureResults {
    pub measure: Measure,
    /// Whether it was taken before each condition too, so that its values are the changes.
    is_change: bool,
    /// For each condition.
    values: Vec<ParticipantValues>,
    /// From before to after, each with its condition's index.
    changes: Vec<(usize, PairedTest)>,
    /// The second of two conditions less the first, each with their indices.
    pub contrasts: Vec<([usize; 2], PairedTest)>,
}

pub struct StudyResults {
    pub study: Study,
    pub conditions: Vec<String>,
    observations: Vec<Observation>,
    /// For each session, those from before and after all its parts.
    outer_readings: Vec<MeasureReadings>,
    /// Those that were taken in any condition that counts. The first is the primary measure.
    pub measures: Vec<MeasureResults>,
}

fn differences(from: &ParticipantValues, to: &ParticipantValues) -> Vec<f64> {
    to.iter()
        .filter_map(|(who, to)| Some(to - from.get(who)?))
        .collect()
}

fn means(values: impl Iterator<Item = (usize, f64)>) -> ParticipantValues {
    let mut sums = BTreeMap::<usize, (f64, f64)>::new();
    for (who, value) in values {
        let (sum, count) = sums.entry(who).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    sums.into_iter()
        .map(|(who, (sum, count))| (who, sum / count))
        .collect()
}

impl MeasureResults {
    /// As `contrasts.csv` has it.
    fn name(&self) -> String {
        match self.is_change {
            true => self.measure.change_name(),
            false => self.measure.column.clone(),
        }
    }
}

impl Measure {
    fn change_name(&self) -> String {
        format!("{}_change", self.column.trim_end_matches("_after"))
    }

    fn change_in(&self, readings: &MeasureReadings) -> Option<f64> {
        Some(readings.get(&self.column)? - readings.get(self.column_before.as_ref()?)?)
    }

    fn value_in(&self, readings: &MeasureReadings, is_change: bool) -> Option<f64> {
        match is_change {
            true => self.change_in(readings),
            false => readings.get(&self.column).copied(),
        }
    }
}

impl StudyResults {
    /// `runs` has the frames of any of its sittings.
    pub fn of(study: Study, runs: &[RunSummary]) -> anyhow::Result<Self> {
        let (conditions, people) = (study.conditions(), study.participant_numbers());
        let runs = BTreeMap::from_iter(runs.iter().map(|it| (&it.folder, &it.conditions)));
        let has_one_part_each = study.sessions.iter().all(|it| it.parts().len() <= 1);
        let (mut observations, mut outer_readings) = (Vec::new(), Vec::new());
        for (index, session) in study.sessions.iter().enumerate() {
            let (parts, outer) = (session.parts(), study.readings(session, None)?);
            let counts = session.status() == SessionStatus::Complete;
            for (&place, &name) in &parts {
                // What is asked round a session of one condition is asked round that condition.
                let mut readings = if counts && has_one_part_each {
                    outer.clone()
                } else {
                    MeasureReadings::new()
                };
                readings.extend(study.readings(session, Some(place))?);
                let sitting = session.attempts.get(&place).and_then(|it| it.last());
                readings.extend(
                    sitting
                        .and_then(|it| runs.get(it)?.get(name))
                        .cloned()
                        .unwrap_or_default(),
                );
                let is_completed = session.answers.has(Some(place), answers::COMPLETED);
                observations.push(Observation {
                    session: index,
                    participant: people[index],
                    condition: conditions
                        .iter()
                        .position(|it| it == name)
                        .expect("it lists every part's"),
                    place,
                    is_completed,
                    counts: counts && is_completed,
                    readings,
                });
            }
            outer_readings.push(outer);
        }
        let mut results = Self {
            study,
            conditions,
            observations,
            outer_readings,
            measures: Vec::new(),
        };
        results.measures = results
            .all_measures()
            .filter_map(|it| results.analyse(it))
            .collect();
        Ok(results)
    }

    fn all_measures(&self) -> impl Iterator<Item = Measure> + use<> {
        let frames =
            FRAME_FIGURES.map(|(column, title)| Measure::once(MeasureRole::Frames, column, title));
        self.study.measures().into_iter().chain(frames)
    }

    fn counted(&self) -> impl Iterator<Item = &Observation> {
        self.observations.iter().filter(|it| it.counts)
    }

    fn counted_sessions(&self) -> impl Iterator<Item = &StudySession> {
        self.study
            .sessions
            .iter()
            .filter(|it| it.status() == SessionStatus::Complete)
    }

    /// Of the observations that count, and that give a value.
    fn values(&self, value: impl Fn(&Observation) -> Option<f64>) -> ParticipantValues {
        means(
            self.counted()
                .filter_map(|it| Some((it.participant, value(it)?))),
        )
    }

    fn by_condition(
        &self,
        value: impl Fn(&MeasureReadings) -> Option<f64>,
    ) -> Vec<ParticipantValues> {
        let of = |condition| {
            self.values(|it| (it.condition == condition).then(|| value(&it.readings))?)
        };
        (0..self.conditions.len()).map(of).collect()
    }

    fn analyse(&self, measure: Measure) -> Option<MeasureResults> {
        let is_change = self
            .counted()
            .any(|it| measure.change_in(&it.readings).is_some());
        let values = self.by_condition(|it| measure.value_in(it, is_change));
        let tested = values.len() * usize::from(measure.role == MeasureRole::Outcome);
        let pairs = (0..tested).flat_map(|from| (from + 1..tested).map(move |to| [from, to]));
        let changes = (0..tested)
            .filter(|_| is_change)
            .map(|it| (it, values[it].values().copied().collect()));
        let results = MeasureResults {
            changes: PairedTest::family(changes),
            contrasts: PairedTest::family(
                pairs.map(|[from, to]| ([from, to], differences(&values[from], &values[to]))),
            ),
            measure,
            is_change,
            values,
        };
        results
            .values
            .iter()
            .any(|it| !it.is_empty())
            .then_some(results)
    }

    fn in_role(&self, role: MeasureRole) -> impl Iterator<Item = &MeasureResults> {
        self.measures
            .iter()
            .filter(move |it| it.measure.role == role)
    }

    fn by_place(&self, of: &MeasureResults) -> Vec<ParticipantValues> {
        let at = |place| {
            self.values(|it| {
                (it.place == place).then(|| of.measure.value_in(&it.readings, of.is_change))?
            })
        };
        (1..=self.conditions.len()).map(at).collect()
    }

    /// For each outcome, the last place in the order less the first.
    fn order_effects(&self) -> Vec<(&MeasureResults, PairedTest)> {
        PairedTest::family(self.in_role(MeasureRole::Outcome).filter_map(|it| {
            match &self.by_place(it)[..] {
                [first, .., last] => Some((it, differences(first, last))),
                _ => None,
            }
        }))
    }

    /// The same as [`values`](Self::values), of what was asked before all the conditions and after them.
    fn outer_values(&self, value: impl Fn(&MeasureReadings) -> Option<f64>) -> ParticipantValues {
        let sessions = self
            .study
            .sessions
            .iter()
            .zip(self.study.participant_numbers())
            .zip(&self.outer_readings);
        let counted = sessions.filter(|((it, _), _)| it.status() == SessionStatus::Complete);
        means(counted.filter_map(|((_, who), readings)| Some((who, value(readings)?))))
    }

    /// The changes over a whole session.
    fn session_changes(&self) -> Vec<(Measure, PairedTest)> {
        PairedTest::family(self.all_measures().map(|measure| {
            let changes = self.outer_values(|it| measure.change_in(it));
            (measure, changes.into_values().collect())
        }))
    }
}
