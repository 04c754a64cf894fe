//! What differed between two runs, and whether their figures moved by more than noise.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::RunSummary;
use super::statistics::{ALPHA, Difference, Estimate, holm, shown_p};

struct ComparedFigure {
    name: String,
    unit: &'static str,
    found: [Estimate; 2],
}

pub fn section(runs: &[RunSummary; 2]) -> Markup {
    let [before, after] = runs.each_ref().map(|run| {
        let mut all = run.about.circumstances();
        all.extend((!run.levels.is_empty()).then(|| ("Levels".into(), run.levels.join(", "))));
        all.extend(run.about.setup.settings.clone());
        all
    });
    let names = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let changes = Vec::from_iter(
        names
            .into_iter()
            .filter(|it| before.get(*it) != after.get(*it)),
    );
    let compared = compared(runs);
    let differences = Vec::from_iter(compared.iter().map(|it| Difference::between(it.found)));
    let mut corrected =
        holm(&Vec::from_iter(differences.iter().flatten().map(|it| it.p))).into_iter();
    let header = || html! { @for run in runs { th.name { (run.name) } } };
    html! { section #comparison {
        h2 { "What changed" }
        @if changes.is_empty() {
            p { "Nothing that the two runs recorded of their build, hardware, levels and opening settings differs." }
        } @else { div.wide { table {
            caption { "Build, hardware, levels and opening settings" }
            tr { td {} (header()) }
            @for name in changes { tr {
                th { (name) }
                @for side in [&before, &after] { td { @match side.get(name) {
                    Some(value) => (value),
                    None => small { "not recorded" },
                } } }
            } }
        } } }
        div.wide { table {
            caption { "Figures" }
            tr { td {} (header()) th { "Change" } th { "Corrected p" } th { "More than noise?" } }
            @for (ComparedFigure { name, unit, found: [from, to] }, difference) in compared.iter().zip(&differences) { tr {
                th { (name) @if !unit.is_empty() { ", " (unit) } }
                @for it in [from, to] { td { (format!("{:.2}", it.value)) } }
                td {
                    (format!("{:+.2}", to.value - from.value))
                    @if let Some(it) = difference { (format!(" ± {:.2}", it.margin)) }
                    @if from.value > 0.0 { " " small { (format!("{:+.0}%", (to.value / from.value - 1.0) * 100.0)) } }
                }
                @match difference.and_then(|_| corrected.next()) {
                    None => { td {} td { small { "cannot be told" } } },
                    Some(p) => {
                        td { (shown_p(p)) }
                        td { @if p >= ALPHA { "no" } @else if to.value < from.value { b { "yes, lower" } } @else { b { "yes, higher" } } }
                    },
                }
            } }
        } }
        p { small {
            "± gives a 95% interval, by Welch's t on each run's stretches. Holm's method corrects p for the number of figures. \
             A count, or a run under 50 s, has no stretches to compare. Noise here is what varied within these two runs, \
             so repeat the pair before you trust a small change."
        } }
    } }
}

/// Those that both runs measured.
fn compared([before, after]: &[RunSummary; 2]) -> Vec<ComparedFigure> {
    let medians = before
        .medians
        .iter()
        .zip(&after.medians)
        .map(|((name, from), (_, to))| {
            Some(ComparedFigure {
                name: format!("{name}, median"),
                unit: "ms",
                found: [(*from)?, (*to)?],
            })
        });
    let checks = before
        .figures
        .all()
        .zip(after.figures.all())
        .map(|(from, to)| {
            Some(ComparedFigure {
                name: from.name.clone(),
                unit: from.unit,
                found: [from.found?, to.found?],
            })
        });
    medians.chain(checks).flatten().collect()
}
