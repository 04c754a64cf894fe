//! What participants said, by condition and against the motion that they had seen.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use maud::{Markup, html};

use super::Run;
use super::chart::{Chart, Series};
use super::sittings::{RULE, Study, studies};
use super::statistics::Estimate;
use crate::frame::timings::{NoteKind, RatingScale};

const SCALES: [(RatingScale, &str); 3] = [
    (RatingScale::Fms, "Sickness, 0 to 20"),
    (RatingScale::Presence, "Presence, 1 to 7"),
    (RatingScale::ThresholdMs, "Least latency noticed, ms"),
];

/// Each condition's ratings on one scale, by participant: the dose at the time, and the rating.
type Given<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Vec<Vec2>>>;

fn given<'a>(runs: &[&'a Run], wanted: RatingScale) -> Given<'a> {
    let mut given = Given::new();
    for (run, note) in runs
        .iter()
        .flat_map(|&run| run.notes.iter().map(move |note| (run, note)))
    {
        if let NoteKind::Rating {
            condition,
            scale,
            value,
            dose,
        } = &note.what
            && *scale == wanted
        {
            let own = given
                .entry(condition)
                .or_default()
                .entry(&run.name)
                .or_default();
            own.push(Vec2::new(*dose, *value));
        }
    }
    given
}

fn mean(ratings: &[Vec2]) -> f32 {
    ratings.iter().map(|it| it.y).sum::<f32>() / ratings.len() as f32
}

pub fn section(runs: &[Run]) -> Markup {
    html! { @for (protocol, study) in studies(runs) { (of_one_protocol(&protocol, &study)) } }
}

fn of_one_protocol(protocol: &str, study: &Study) -> Markup {
    let runs = &study.counted;
    let sickness = given(runs, RatingScale::Fms);
    let series = sickness.iter().map(|(&name, people)| Series {
        name: name.into(),
        points: people.values().flatten().copied().collect(),
        is_joined: false,
    });
    let chart = Chart {
        title: "Sickness against motion dose",
        across: "motion dose at the time",
        up: "sickness rating",
        series: series.collect(),
        ..Default::default()
    };
    html! { @if !sickness.is_empty() || !study.left_out.is_empty() { section {
        h2 { "Ratings" @if !protocol.is_empty() { ": " (protocol) } }
        p { (RULE) " Sittings that count: " (runs.len()) " of " (runs.len() + study.left_out.len()) "." }
        @if !study.left_out.is_empty() { table.left-out {
            caption { "Left out" }
            tr { th { "Participant" } th { "Sitting" } th { "Why" } }
            @for (run, reason) in &study.left_out { tr {
                th { (run.name) }
                td { (run.sitting.as_ref().map_or("", |it| &it.number)) }
                td { (reason) }
            } }
        } }
        p { "Each participant counts once, by their own mean. A difference is taken within each participant who \
             had both conditions. If its interval takes in zero, these ratings do not tell the two apart." }
        div.charts { (chart.draw()) @for (scale, title) in SCALES { (table(title, &given(runs, scale))) } }
    } } }
}

fn table(title: &str, given: &Given) -> Markup {
    let show =
        |samples: Vec<f32>| Estimate::mean_of(&samples).map_or("–".into(), |it| it.to_string());
    html! { @if let Some((first_name, first)) = given.first_key_value() { table {
        caption { (title) }
        tr { th { "Condition" } th { "People" } th { "Mean" } th { "Less " (first_name) } }
        @for (name, people) in given { tr {
            th { (name) }
            td { (people.len()) }
            td { (show(people.values().map(|it| mean(it)).collect())) }
            td { @if name != first_name {
                (show(people.iter().filter_map(|(who, own)| Some(mean(own) - mean(first.get(who)?))).collect()))
            } }
        } }
    } } }
}
