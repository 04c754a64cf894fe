//! One run's charts, map and hitches.

use bevy::math::Vec2;
use maud::{Markup, html};

use super::chart::{Chart, Series};
use super::statistics::{known, percentile_of, stretches};
use super::{Figures, Run, map};
use crate::base::math::percentile;
use crate::content::Content;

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

pub fn section(run: &Run, figures: &Figures, content: &Content) -> Markup {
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
            (in_time("Motion dose", "", vec![over_time("dose", &frames.dose, true)], vec![(content.tuning.dose.high, "high dose")]))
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
        p { (worst.len()) " hitches: " (run.hitch_causes().iter().map(|(cause, count)| format!("{count} from {cause}")).collect::<Vec<_>>().join(", ")) "." }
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
