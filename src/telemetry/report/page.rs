//! The page. It has no script, and asks for no other file.

use maud::{Markup, html};

use super::figures::Check;
use super::{Figures, Report, RunSummary, comparison};
use crate::base::user_file::MayReplace;

/// How every report begins, which tells it from any other page.
const OPENING: &str = concat!(
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width">"#,
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#,
    "<title>Skerry: frames and comfort</title>",
);
pub const PAGE_KIND: MayReplace = MayReplace::Kind(OPENING.as_bytes());

impl Report {
    pub fn page(&self) -> String {
        let detailed = Vec::from_iter(self.runs.iter().filter(|it| it.details.is_some()));
        let is_tuning = self.runs.iter().all(|it| it.about.participant.is_none());
        let body = html! {
            h1 { "Skerry: frames and comfort" }
            @for it in &self.omissions { div.verdict.broken { p { (it) } } }
            @for study in &self.studies { (study.section(&self.studies, &self.runs)) }
            @if !detailed.is_empty() {
                @if !self.studies.is_empty() { h2 { "Each run as a whole, with its menus" } }
                (verdict(&detailed))
                @if let Some(pair) = self.runs.as_array().filter(|_| is_tuning) { (comparison::section(pair)) }
                (side_by_side(&detailed))
                @for details in detailed.iter().flat_map(|it| &it.details) { (details) }
            }
        };
        let (style, body) = (include_str!("page.css"), body.into_string());
        format!("{OPENING}<style>{style}</style></head><body>{body}</body></html>")
    }
}

fn verdict(runs: &[&RunSummary]) -> Markup {
    let faults = runs.iter().map(|run| (run, run.figures.faults()));
    let broken: Vec<_> = faults.filter(|(_, faults)| !faults.is_empty()).collect();
    html! { div #verdict .verdict .broken[!broken.is_empty()] {
        p { @match (broken.len(), runs.len()) {
            (0, _) => "Every budget that was measured was kept.",
            (_, 1) => "This run broke its budget.",
            (some, all) => { (some) " of " (all) " runs broke their budget." }
        } }
        ul { @for (run, faults) in &broken { li {
            b { (run.name) } ". " (faults[0]) "."
            @if faults.len() > 1 { " " (faults.len() - 1) " more are marked below." }
            @if let Some(cause) = run.commonest_hitch { " The commonest cause of a hitch was " (cause) "." }
        } } }
    } }
}

fn side_by_side(runs: &[&RunSummary]) -> Markup {
    let figures = Vec::from_iter(runs.iter().map(|it| &it.figures));
    let cell = |check: &Check| {
        html! { td .broken[check.is_broken()] { @match check.found {
            None => small { "not measured" },
            Some(found) if check.unit.is_empty() => (found.value),
            Some(found) => { (found) " " (check.unit) " " small { "of " (format!("{:.2}", check.most)) } }
        } } }
    };
    let row = |pick: &dyn Fn(&Figures) -> &Check| {
        html! { tr {
            th { (pick(figures[0]).name) }
            @for check in figures.iter().copied().map(pick) { (cell(check)) }
        } }
    };
    html! { section {
        h2 { "Figures" }
        div.wide { table {
            tr { td {} @for run in runs { th.name { (run.name) } } }
            tr { th { "Length" } @for run in runs { td { (format!("{:.0} s, {} frames", run.length_s, run.frames)) } } }
            tr { th { "Budgets for" } @for it in &figures { td { (format!("{:.0} Hz", 1000.0 / it.period_ms)) } } }
            @for index in 0..figures[0].checks.len() { (row(&|it| &it.checks[index])) }
        } }
        p { small {
            "± gives a 95% interval. Frames are not independent samples, so it comes from the spread between 5 to 20 \
             stretches of the run, each of 10 s or more; a run under 50 s has none. It covers this run alone, and not how \
             the next would differ. Latency is predicted: an app cannot see photons."
        } }
    } }
}
