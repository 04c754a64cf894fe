//! What a study was run on and with, and what its operator did.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::StudyResults;
use crate::telemetry::report::RunSummary;
use crate::telemetry::study::{answers, folder_name};
use crate::telemetry::{ConditionSettings, RunInfo};

/// For each name, each value that it had, with the sittings in which it had it.
type ValuesBySitting = BTreeMap<String, BTreeMap<String, Vec<String>>>;

impl StudyResults {
    fn gathered(&self, facts: impl Fn(&RunInfo) -> BTreeMap<String, String>) -> ValuesBySitting {
        let mut all = ValuesBySitting::new();
        for (folder, about) in &self.study.about {
            for (name, value) in facts(about) {
                all.entry(name)
                    .or_default()
                    .entry(value)
                    .or_default()
                    .push(folder_name(folder));
            }
        }
        all
    }

    pub(super) fn provenance(&self, runs: &[RunSummary]) -> Markup {
        let (study, sittings) = (&self.study, self.study.about.len());
        let conditions = study.listed_conditions();
        let differing = differing_keys(conditions);
        let shared = self.gathered(|about| {
            let mut settings = about
                .conditions
                .first()
                .map_or(&about.setup.settings, |it| &it.settings)
                .clone();
            settings.retain(|key, _| !differing.contains(key));
            settings
        });
        let (fixed, personal): (ValuesBySitting, _) =
            shared.into_iter().partition(|it| it.1.len() == 1);
        let fixed = Vec::from_iter(
            fixed
                .iter()
                .flat_map(|(key, it)| it.keys().map(move |value| format!("{key} = {value}"))),
        );
        html! {
            h3 { "Provenance" }
            div.charts {
                table {
                    caption { "Build, hardware and participants' own settings" }
                    @if let Some(it) = &study.digest { tr { th { "Protocol's digest" } td { (it) } } }
                    @for (name, values) in self.gathered(RunInfo::circumstances).iter().chain(&personal) { tr {
                        th { (name) }
                        td.prose { @for (value, own) in values { div {
                            (value) @if own.len() < sittings { " " small { "in " (own.join(", ")) } }
                        } } }
                    } }
                }
                @if !differing.is_empty() { div.wide { table {
                    caption { "How the conditions differ" }
                    tr { td {} @for key in &differing { th { (key) } } }
                    @for it in conditions { tr {
                        th { (it.name) } @for &key in &differing { td { (it.settings.get(key).map_or("", |it| it)) } }
                    } }
                } } }
            }
            @if !fixed.is_empty() { p { small { b { "Every other setting: " } (fixed.join(", ")) "." } } }
            p { small { @for it in study.questionnaires.iter().filter(|it| !it.source.is_empty()) { b { (it.title) ": " } (it.source) ". " } } }
            (self.operators_log())
            (self.sessions(runs))
        }
    }

    fn operators_log(&self) -> Markup {
        let logged = Vec::from_iter(self.study.sessions.iter().flat_map(|session| {
            let rows = session.answers.rows().iter();
            let own = rows.filter(|it| {
                [answers::NOTE, answers::OPERATOR, answers::REDO].contains(&&*it.question)
            });
            // There would be one for each rating. `answers.csv` has them.
            own.filter(|it| {
                it.question != answers::OPERATOR || !it.answer.starts_with(answers::SPOKEN)
            })
        }));
        html! { @if !logged.is_empty() { table {
            caption { "Notes, pauses and parts that were begun again" }
            @for it in logged { tr { th { (it.participant) } td { (it.condition) } td { (it.question) } td.prose { (it.answer) } } }
        } } }
    }

    fn sessions(&self, runs: &[RunSummary]) -> Markup {
        let faults = BTreeMap::from_iter(runs.iter().map(|it| (&it.folder, it.figures.faults())));
        html! { table.sessions {
            caption { "Every session" }
            thead { tr {
                th { "Participant" } th { "Session" } th { "Sittings" } th { "Began, UTC" } th { "Conditions" } th { "Outcome" }
                @if !faults.is_empty() { th { "Budgets broken" } }
            } }
            @for it in &self.study.sessions { tr {
                th { (it.participant) }
                td { (it.number) }
                td { (it.sitting_names()) }
                td { @if let Some(utc) = &self.study.about[&it.sittings[0]].started_utc { (utc.get(..16).unwrap_or(utc).replace('T', " ")) } }
                td.prose { (Vec::from_iter(it.parts().into_values()).join(", ")) }
                td.prose { (it.reason()) }
                @if !faults.is_empty() { td { (it.sittings.iter().filter_map(|it| faults.get(it)).map(Vec::len).sum::<usize>()) } }
            } }
        } }
    }
}

fn differing_keys(conditions: &[ConditionSettings]) -> BTreeSet<&String> {
    let all = conditions.iter().flat_map(|it| &it.settings);
    all.filter(|&(key, value)| conditions[0].settings.get(key) != Some(value))
        .map(|it| it.0)
        .collect()
}
