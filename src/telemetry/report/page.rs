//! The page. It has no script, and asks for no other file.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use maud::{Markup, html};

use super::chart::{Chart, Series};
use super::figures::Check;
use super::statistics::{known, percentile_of, stretches};
use super::{Figures, Run, comparison, map, ratings};
use crate::base::math::percentile;
use crate::base::user_file::MayReplace;
use crate::content::Content;
use crate::frame::timings::{HitchCause, NoteKind, RatingScale};

/// A chart over time has this many points, each the worst frame of its stretch.
const POINTS: usize = 400;
const WORST_HITCHES: usize = 12;
const PERCENTILES: [(f64, &str); 7] = [
    (0.0, "least"),
    (0.5, "50"),
    (0.75, "75"),
    (0.9, "90"),
    (0.99, "99"),
    (0.999, "99.9"),
    (1.0, "most"),
];

/// How every report begins, which tells it from any other page.
const OPENING: &str = concat!(
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width">"#,
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#,
    "<title>Skerry: frames and comfort</title>",
);
pub const PAGE_KIND: MayReplace = MayReplace::Kind(OPENING.as_bytes());

pub fn page(runs: &[Run], figures: &[Figures], content: &Content) -> String {
    let is_tuning = runs.iter().all(|it| it.about.participant.is_none());
    let pair = runs
        .as_array()
        .zip(figures.as_array())
        .filter(|_| is_tuning);
    let body = html! {
        h1 { "Skerry: frames and comfort" }
        (verdict(runs, figures))
        @if let Some((runs, figures)) = pair { (comparison::section(runs, figures)) }
        (side_by_side(runs, figures))
        (ratings::section(runs))
        @for (run, figures) in runs.iter().zip(figures) { (details(run, figures, content)) }
    };
    let (style, body) = (include_str!("page.css"), body.into_string());
    format!("{OPENING}<style>{style}</style></head><body>{body}</body></html>")
}

fn causes(run: &Run) -> Vec<(HitchCause, usize)> {
    let mut counts = BTreeMap::new();
    run.hitches()
        .for_each(|(_, hitch)| *counts.entry(hitch.cause).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

fn verdict(runs: &[Run], figures: &[Figures]) -> Markup {
    let faults = runs.iter().zip(figures).map(|(run, it)| (run, it.faults()));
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
            @if let Some((cause, _)) = causes(run).first() { " The commonest cause of a hitch was " (cause) "." }
        } } }
    } }
}

fn side_by_side(runs: &[Run], figures: &[Figures]) -> Markup {
    let cell = |check: &Check| {
        html! { td .broken[check.is_broken()] { @match check.found {
            None => small { "not measured" },
            Some(found) if check.unit.is_empty() => (found.value),
            Some(found) => { (found) " " (check.unit) " " small { "of " (format!("{:.2}", check.most)) } }
        } } }
    };
    let row = |pick: &dyn Fn(&Figures) -> &Check| {
        html! { tr {
            th { (pick(&figures[0]).name) }
            @for check in figures.iter().map(pick) { (cell(check)) }
        } }
    };
    html! { section {
        h2 { "Figures" }
        div.wide { table {
            tr { td {} @for run in runs { th.name { (run.name) } } }
            tr { th { "Length" } @for run in runs { td { (format!("{:.0} s, {} frames", run.length_s(), run.frames.time_s.len())) } } }
            tr { th { "Budgets for" } @for it in figures { td { (format!("{:.0} Hz", 1000.0 / it.period_ms)) } } }
            @for index in 0..figures[0].checks.len() { (row(&|it| &it.checks[index])) }
        } }
        p { small {
            "± gives a 95% interval. Frames are not independent samples, so it comes from the spread between 5 to 20 \
             stretches of the run, each of 10 s or more; a run under 50 s has none. It covers this run alone, and not how \
             the next would differ. Latency is predicted: an app cannot see photons."
        } }
    } }
}

fn details(run: &Run, figures: &Figures, content: &Content) -> Markup {
    let (frames, targets) = (&run.frames, run.budgets.targets);
    let (across, unit_s) = if run.length_s() > 600.0 {
        ("minutes", 60.0)
    } else {
        ("seconds", 1.0)
    };
    let over_time = |name: &str, values: &[f32], is_joined| {
        let worst = stretches(&frames.time_s, POINTS).filter_map(|range| {
            let value = values[range.clone()]
                .iter()
                .copied()
                .reduce(f32::max)
                .filter(|it| !it.is_nan())?;
            Some(Vec2::new(
                (frames.time_s[range.start] / unit_s) as f32,
                value,
            ))
        });
        Series {
            name: name.into(),
            points: worst.collect(),
            is_joined,
        }
    };
    let ranked = |name: &str, values: &[f32]| {
        let mut values = known(values);
        let points = PERCENTILES
            .iter()
            .zip(0u8..)
            .filter_map(|(&(share, _), x)| {
                Some(Vec2::new(x.into(), percentile(&mut values, share)?))
            });
        Series {
            name: name.into(),
            points: points.collect(),
            is_joined: true,
        }
    };
    let ticks: Vec<_> = PERCENTILES
        .iter()
        .zip(0u8..)
        .map(|(&(_, label), x)| (x.into(), label))
        .collect();
    let in_time = |title, up, series, limits| {
        Chart {
            title,
            across,
            up,
            series,
            limits,
            ticks: &[],
        }
        .draw()
    };
    let by_rank = |title, series, limits| {
        Chart {
            title,
            across: "percentile",
            up: "ms",
            series,
            limits,
            ticks: &ticks,
        }
        .draw()
    };
    let (period, button) = (
        vec![(figures.period_ms, "period")],
        vec![(targets.input_ms, "a button's limit")],
    );
    let sickness = run.notes.iter().filter_map(|note| match note.what {
        NoteKind::Rating {
            scale: RatingScale::Fms,
            value,
            ..
        } => Some(Vec2::new((note.time_s / unit_s) as f32, value)),
        _ => None,
    });
    let sickness = Series {
        name: "sickness rating".into(),
        points: sickness.collect(),
        is_joined: false,
    };
    let lost = frames.head_lost.iter().filter(|&&it| it == 1.0).count();
    html! { section {
        h2 { (run.name) }
        p { small {
            "Build " (run.about.build) ". " @if let Some(utc) = &run.about.started_utc { "Started " (utc) ". " }
            @if let Some(level) = percentile_of(&frames.quality, 1.0) {
                "Quality fell no further than level " (level) ". The head was not tracked on " (lost) " frames."
            }
        } }
        div.charts {
            (in_time("Frame time", "worst ms", vec![over_time("CPU", &frames.cpu_ms, true), over_time("GPU", &frames.gpu_ms, true)], period.clone()))
            (by_rank("Frame time", vec![ranked("CPU", &frames.cpu_ms), ranked("GPU", &frames.gpu_ms)], period))
            (in_time("Predicted latency", "worst ms", vec![over_time("pose", &frames.pose_age_ms, true), over_time("button", &frames.input_to_display_ms, false)], button.clone()))
            (by_rank("Predicted latency", vec![ranked("pose", &frames.pose_age_ms), ranked("button", &frames.input_to_display_ms)], button))
            (budget_use(run, figures))
            (in_time("Motion and sickness", "", vec![over_time("motion dose", &frames.dose, true), sickness], vec![(content.tuning.dose.high, "high dose")]))
            (map::maps(run, content))
        }
        (worst_hitches(run))
    } }
}

fn budget_use(run: &Run, figures: &Figures) -> Markup {
    let groups = figures.groups.iter().zip(&run.frames.groups);
    html! { @if figures.groups[0].found.is_some() { table {
        caption { "Budget use by group, in ms" }
        tr { td {} th { "Median" } th { "p99" } th { "Budget" } td {} }
        @for (check, values) in groups { @if let Some((found, median)) = check.found.zip(percentile_of(values, 0.5)) { tr {
            th { (check.name.trim_end_matches(", p99")) }
            td { (format!("{median:.2}")) }
            td .broken[check.is_broken()] { (found) }
            td { (format!("{:.2}", check.most)) }
            td { meter value=(found.value / check.most) max="1.5" low="0.99" high="1" optimum="0" {} }
        } } }
    } } }
}

fn worst_hitches(run: &Run) -> Markup {
    let worst = run.worst_hitches();
    let describe = |event: &serde_json::Value| {
        let words = ["kind", "actor", "target", "name"].map(|field| event[field].as_str());
        format!(
            "{} ({})",
            words.into_iter().flatten().collect::<Vec<_>>().join(" "),
            event["tick"]
        )
    };
    html! { @if !worst.is_empty() {
        p { (worst.len()) " hitches: " (causes(run).iter().map(|(cause, count)| format!("{count} from {cause}")).collect::<Vec<_>>().join(", ")) "." }
        div.wide { table.hitches {
            caption { "The worst hitches, by the numbers that " code { "replay --hitch" } " takes" }
            tr { th { "Number" } th { "At, s" } th { "Tick" } th { "Length, ms" } th { "Missed" } th { "Cause" } th { "Events just before, with their ticks" } }
            @for ((note, hitch), number) in worst.into_iter().zip(1..=WORST_HITCHES) { tr {
                th { (number) }
                td { (format!("{:.2}", note.time_s)) }
                td { (note.tick.0) }
                td { (format!("{:.1}", hitch.length_ms)) }
                td { @if let Some(missed) = hitch.missed { (missed) } }
                td { (hitch.cause) @if let Some(ms) = hitch.cause_ms { (format!(", {ms:.1} ms")) } }
                td { small { (hitch.events.iter().map(describe).collect::<Vec<_>>().join(", ")) } }
            } }
        } }
    } }
}
