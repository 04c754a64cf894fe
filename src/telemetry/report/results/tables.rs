//! Tidy CSV, for R or pandas. `docs/results.md` describes the columns.

use std::collections::BTreeMap;

use super::paired::tidied;
use super::{PairedTest, StudyResults};
use crate::base::spreadsheet::as_text;
use crate::base::user_file::MayReplace;
use crate::telemetry::study::measures::{Measure, MeasureReadings};
use crate::telemetry::study::{SessionStatus, StudySession, answers};

/// Each cell, with its column.
type TidyRow = Vec<(String, String)>;

/// The columns that each file begins with.
const RESULTS: &str = "participant,session,condition,order,status,included,completed,sequence";
const PARTICIPANTS: &str = "participant,status,included,reason,sequence,sessions,sessions_included,sittings,replaces,replaced_by";
const CONTRASTS: &str =
    "measure,kind,from,to,n,difference,low,high,dz,t,p,p_holm,p_wilcoxon,p_wilcoxon_holm";

/// Each file's name, kind and bytes. Studies share the files, and `protocol` tells their rows apart.
pub fn tables(
    studies: &[StudyResults],
) -> anyhow::Result<Vec<(&'static str, MayReplace, Vec<u8>)>> {
    let files: [(_, _, fn(&StudyResults) -> Vec<TidyRow>); 3] = [
        ("results.csv", RESULTS, StudyResults::result_rows),
        (
            "participants.csv",
            PARTICIPANTS,
            StudyResults::participant_rows,
        ),
        ("contrasts.csv", CONTRASTS, StudyResults::contrast_rows),
    ];
    let file = |(name, opening, rows): (_, &'static str, fn(&StudyResults) -> Vec<TidyRow>)| {
        let mut all = Vec::new();
        for study in studies {
            let own = named(
                "protocol,simulated",
                [
                    text(&study.name_among(studies)),
                    flag(study.study.is_simulated),
                ],
            );
            all.extend(
                rows(study)
                    .into_iter()
                    .map(|row| [row, own.clone()].concat()),
            );
        }
        Ok((
            name,
            MayReplace::Kind(opening.as_bytes()),
            written(opening, all)?,
        ))
    };
    files.into_iter().map(file).collect()
}

/// It has every column that any row has.
fn written(opening: &str, rows: Vec<TidyRow>) -> anyhow::Result<Vec<u8>> {
    let mut columns = Vec::from_iter(opening.split(',').map(String::from));
    for (column, _) in rows.iter().flatten() {
        columns.extend((!columns.contains(column)).then(|| column.clone()));
    }
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(columns.iter().map(|it| text(it)))?;
    for row in rows.into_iter().map(BTreeMap::from_iter) {
        sheet.write_record(columns.iter().map(|it| row.get(it).map_or("", |it| it)))?;
    }
    Ok(sheet.into_inner()?)
}

fn named(columns: &str, cells: impl IntoIterator<Item = String>) -> TidyRow {
    columns.split(',').map(String::from).zip(cells).collect()
}

fn text(cell: &str) -> String {
    as_text(cell).into()
}

/// R and pandas both read these as true and false.
fn flag(is_so: bool) -> String {
    if is_so { "TRUE" } else { "FALSE" }.into()
}

/// A cell for each of the measures' columns.
fn reading_cells<'a>(
    columns: &'a [String],
    readings: &'a MeasureReadings,
) -> impl Iterator<Item = (String, String)> + 'a {
    columns.iter().map(|it| {
        (
            it.clone(),
            readings
                .get(it)
                .map(|&it| tidied(it).to_string())
                .unwrap_or_default(),
        )
    })
}

/// Those of a measure's readings before and after that `sides` asks for.
fn columns_of(measure: &Measure, sides: [bool; 2]) -> impl Iterator<Item = &String> {
    let both = [measure.column_before.as_ref(), Some(&measure.column)];
    both.into_iter()
        .zip(sides)
        .filter_map(|(column, is_wanted)| column.filter(|_| is_wanted))
}

impl StudyResults {
    /// The columns in which any of these has a reading, in the measures' order.
    fn columns_in(&self, readings: &[MeasureReadings]) -> Vec<String> {
        let all = self
            .all_measures()
            .flat_map(|it| Vec::from_iter(columns_of(&it, [true; 2]).cloned()));
        all.filter(|column| readings.iter().any(|it| it.contains_key(column)))
            .collect()
    }

    /// What was asked before all of a session's conditions was asked before its first, and so on for its last.
    fn result_rows(&self) -> Vec<TidyRow> {
        let (all, measures) = (&self.observations, Vec::from_iter(self.all_measures()));
        let readings = Vec::from_iter(all.iter().enumerate().map(|(index, it)| {
            let neighbours = [index.wrapping_sub(1), index + 1].map(|it| all.get(it));
            let ends =
                neighbours.map(|other| other.is_none_or(|other| other.session != it.session));
            let outer = measures.iter().flat_map(|it| columns_of(it, ends));
            let outer = outer.filter_map(|column| {
                Some((
                    column.clone(),
                    *self.outer_readings[it.session].get(column)?,
                ))
            });
            MeasureReadings::from_iter(outer.chain(it.readings.clone()))
        }));
        let mut columns = self.columns_in(&readings);
        // A script can count on these, whatever was measured.
        let promised = [
            "metres",
            "degrees",
            "teleports",
            "fms_mean",
            "fms_max",
            "ssq_total_before",
            "ssq_total_after",
        ];
        let lacking = Vec::from_iter(
            promised
                .map(String::from)
                .into_iter()
                .filter(|it| !columns.contains(it)),
        );
        columns.extend(lacking);
        let rows = all.iter().zip(&readings).map(|(it, readings)| {
            let session = &self.study.sessions[it.session];
            let cells = [
                text(&session.participant),
                session.number.to_string(),
                text(&self.conditions[it.condition]),
                it.place.to_string(),
                session.status().word().into(),
                flag(it.counts),
                flag(it.is_completed),
                session.order.to_string(),
            ];
            named(RESULTS, cells)
                .into_iter()
                .chain(reading_cells(&columns, readings))
                .collect()
        });
        rows.collect()
    }

    /// The status, the hardware and the readings are those of the last session that was no repeat, but for the
    /// readings before, which are the first session's.
    fn participant_rows(&self) -> Vec<TidyRow> {
        let (study, measures) = (&self.study, Vec::from_iter(self.all_measures()));
        let (columns, numbers) = (
            self.columns_in(&self.outer_readings),
            study.participant_numbers(),
        );
        let row = |(number, sessions): (usize, Vec<&StudySession>)| {
            let own = (0..numbers.len())
                .filter(|&it| numbers[it] == number && !study.sessions[it].is_repeat);
            let ends = [own.clone().min()?, own.max()?];
            let readings = [[true, false], [false, true]]
                .into_iter()
                .zip(ends)
                .flat_map(|(sides, index)| {
                    let own = measures.iter().flat_map(move |it| columns_of(it, sides));
                    own.filter_map(move |it| {
                        Some((it.clone(), *self.outer_readings[index].get(it)?))
                    })
                });
            let [first, last] = ends.map(|it| &study.sessions[it]);
            let counted = sessions
                .iter()
                .filter(|it| it.status() == SessionStatus::Complete)
                .count();
            let cells = [
                text(&first.participant),
                last.status().word().into(),
                flag(counted > 0),
                text(&last.reason()),
                first.order.to_string(),
                sessions.len().to_string(),
                counted.to_string(),
                text(&Vec::from_iter(sessions.iter().map(|it| it.sitting_names())).join("; ")),
                text(first.answer(None, answers::REPLACES).unwrap_or_default()),
                text(
                    study
                        .replacement_for(&first.participant)
                        .unwrap_or_default(),
                ),
            ];
            let about = &study.about[last.sittings.last()?];
            let (setup, mods) = (about.setup.clone(), about.mods.join("; "));
            let facts = [
                about.started_utc.clone(),
                Some(about.build.clone()),
                setup.runtime,
                setup.headset,
                setup.gpu,
                Some(mods),
            ];
            let facts = named(
                "started_utc,build,runtime,headset,gpu,mods",
                facts.map(|it| text(&it.unwrap_or_default())),
            );
            let mut row = [named(PARTICIPANTS, cells), facts].concat();
            row.extend(reading_cells(&columns, &readings.collect()));
            Some(row)
        };
        study
            .participants()
            .into_iter()
            .enumerate()
            .filter_map(row)
            .collect()
    }

    fn contrast_rows(&self) -> Vec<TidyRow> {
        let row = |measure: &str, [kind, from, to]: [&str; 3], test: &PairedTest| {
            let (mean, margin) = (test.difference.mean, test.difference.margin);
            let estimates = [
                Some(mean),
                margin.map(|it| mean - it),
                margin.map(|it| mean + it),
                test.effect_size,
                test.t,
            ];
            let ps = [test.t_p, test.rank_p]
                .map(|it| [it.map(|it| it.p), it.map(|it| it.corrected)])
                .concat();
            let numbers = estimates.map(|it| it.map(tidied)).into_iter().chain(ps);
            let numbers = numbers.map(|it| it.map(|it| format!("{it:?}")).unwrap_or_default());
            let names = [measure, kind, from, to]
                .map(text)
                .into_iter()
                .chain([test.difference.count.to_string()]);
            named(CONTRASTS, names.chain(numbers))
        };
        let (mut rows, names) = (Vec::new(), &self.conditions);
        for it in &self.measures {
            let contrast = |&([from, to], test): &([usize; 2], _)| {
                row(&it.name(), ["conditions", &names[from], &names[to]], &test)
            };
            rows.extend(it.contrasts.iter().map(contrast));
            rows.extend(it.changes.iter().map(|(index, test)| {
                row(
                    &it.name(),
                    ["before_after", &names[*index], &names[*index]],
                    test,
                )
            }));
        }
        let last = names.len().to_string();
        rows.extend(
            self.order_effects()
                .iter()
                .map(|(it, test)| row(&it.name(), ["order", "1", &last], test)),
        );
        rows.extend(
            self.session_changes()
                .iter()
                .map(|(it, test)| row(&it.change_name(), ["session", "", ""], test)),
        );
        rows
    }
}
