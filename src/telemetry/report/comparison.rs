//! What differed between two runs, and whether their figures moved by more than noise.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::statistics::{Difference, Estimate, holm, percentile_of};
use super::{Figures, Run};

/// The chance, over all the figures together, that noise alone is called a change.
const ALPHA: f64 = 0.05;

struct ComparedFigure {
    name: String,
    unit: &'static str,
    found: [Estimate; 2],
}

pub fn section(runs: &[Run; 2], figures: &[Figures; 2]) -> Markup {
    let [before, after] = runs.each_ref().map(circumstances);
    let names = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let changes = Vec::from_iter(
        names
            .into_iter()
            .filter(|it| before.get(*it) != after.get(*it)),
    );
    let compared = compared(runs, figures);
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
                        td { @if p < 0.001 { "< 0.001" } @else { (format!("{p:.3}")) } }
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

/// Each thing that a run recorded of what it was played on and with.
fn circumstances(run: &Run) -> BTreeMap<String, String> {
    let setup = &run.about.setup;
    let [left, right] = setup.controllers.clone();
    let levels = BTreeSet::from_iter(run.level_entries().map(|(name, _)| name.as_str()));
    let unless_empty = |text: String| Some(text).filter(|it| !it.is_empty());
    let known = [
        ("Build", unless_empty(run.about.build.clone())),
        ("Controller, left", left),
        ("Controller, right", right),
        (
            "Display rate",
            setup.display_hz.map(|it| format!("{it:.0} Hz")),
        ),
        (
            "Eye size",
            setup
                .eye_size
                .map(|[width, height]| format!("{width} × {height}")),
        ),
        ("Format of colour", setup.colour_format.clone()),
        ("Format of depth", setup.depth_format.clone()),
        ("GPU", setup.gpu.clone()),
        ("Headset", setup.headset.clone()),
        ("Levels", unless_empty(Vec::from_iter(levels).join(", "))),
        (
            "Missing extensions",
            unless_empty(setup.missing_extensions.join(", ")),
        ),
        ("Mode", setup.mode.clone()),
        ("Runtime", setup.runtime.clone()),
    ];
    let known = known
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)));
    known.chain(setup.settings.clone()).collect()
}

/// Those that both runs measured.
fn compared(runs: &[Run; 2], [before, after]: &[Figures; 2]) -> Vec<ComparedFigure> {
    let median = |name: &str, column: fn(&Run) -> &[f32]| {
        let [from, to] = runs.each_ref().map(|run| {
            Estimate::of_run(&run.frames.time_s, |range| {
                percentile_of(&column(run)[range], 0.5)
            })
        });
        Some(ComparedFigure {
            name: format!("{name}, median"),
            unit: "ms",
            found: [from?, to?],
        })
    };
    let medians = [
        median("Frame time", |it| &it.frames.cpu_ms),
        median("GPU time", |it| &it.frames.gpu_ms),
    ];
    let checks = before.all().zip(after.all()).map(|(from, to)| {
        Some(ComparedFigure {
            name: from.name.clone(),
            unit: from.unit,
            found: [from.found?, to.found?],
        })
    });
    medians.into_iter().chain(checks).flatten().collect()
}
