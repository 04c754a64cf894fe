//! A measure's chart: every participant's points by condition, and each mean with its interval.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use maud::{Markup, html};

use super::ParticipantValues;
use crate::telemetry::report::chart::{COLOURS, listed, round_numbers};
use crate::telemetry::report::statistics::SampleMean;

const SIZE: Vec2 = Vec2::new(440.0, 200.0);
/// The plot's corners within that.
const LEAST: Vec2 = Vec2::new(52.0, 172.0);
const MOST: Vec2 = Vec2::new(436.0, 10.0);
/// About what a letter takes across.
const LETTER: f32 = 6.0;

/// Each participant keeps to one place across a condition's column, and a line joins their points.
pub fn draw(up: &str, conditions: &[String], values: &[ParticipantValues]) -> Markup {
    let means = Vec::from_iter(
        values
            .iter()
            .map(|it| SampleMean::of(&Vec::from_iter(it.values().copied()))),
    );
    let all = values.iter().flat_map(|it| it.values());
    let (least, most) = all.fold((0.0f32, 0.0f32), |(least, most), &it| {
        (least.min(it as f32), most.max(it as f32))
    });
    let room = if most > least {
        (most - least) * 0.08
    } else {
        1.0
    };
    let (least, most) = (least - room * f32::from(least < 0.0), most + room);
    // Of two or three people, an interval may be far wider than the points, and runs off the edge.
    let height = |value: f64| {
        (LEAST.y + (MOST.y - LEAST.y) * (value as f32 - least) / (most - least))
            .clamp(MOST.y, LEAST.y)
            .round()
    };
    let width = (MOST.x - LEAST.x) / conditions.len() as f32;
    let across =
        |condition: usize, share: f32| (LEAST.x + width * (condition as f32 + share)).round();
    let point = |condition, (&who, &value): (&usize, &f64)| {
        let scatter = (who as f32 * 0.618_034).fract();
        Vec2::new(across(condition, 0.25 + 0.3 * scatter), height(value))
    };
    let mut lines = BTreeMap::<usize, Vec<Vec2>>::new();
    for (condition, own) in values.iter().enumerate() {
        own.iter()
            .for_each(|it| lines.entry(*it.0).or_default().push(point(condition, it)));
    }
    let faintness = format!(
        "{:.2}",
        (1.2 / (lines.len() as f32).sqrt()).min(0.4) / 2.0 + 0.03
    );
    html! { svg.points viewBox={ "0 0 " (SIZE.x) " " (SIZE.y) } role="img" aria-label=(up) {
        @for (y, name) in round_numbers(least, most) { @let (is_zero, y) = (y == 0.0, height(y.into()));
            line.grid.zero[is_zero] x1=(LEAST.x) x2=(MOST.x) y1=(y) y2=(y) {}
            text x=(LEAST.x - 5.0) y=(y + 4.0) text-anchor="end" { (name) }
        }
        text transform="translate(11 91) rotate(-90)" text-anchor="middle" { (up) }
        g fill="none" stroke="#1b2530" stroke-opacity=(faintness) {
            @for line in lines.into_values().filter(|it| it.len() > 1) { polyline points=(listed(line.into_iter())) {} }
        }
        @for (index, (name, colour)) in conditions.iter().zip(COLOURS.iter().cycle()).enumerate() {
            text x=(across(index, 0.5)) y=(LEAST.y + 17.0) text-anchor="middle" { (shortened(name, (width / LETTER) as usize)) }
            g fill=(colour) fill-opacity="0.6" {
                @for at in values[index].iter().map(|it| point(index, it)) { circle cx=(at.x) cy=(at.y) r="2.8" {} }
            }
            @if let Some(SampleMean { mean, margin, .. }) = means[index] { @let (x, margin) = (across(index, 0.7), margin.unwrap_or_default());
                line.mean x1=(x) x2=(x) y1=(height(mean - margin)) y2=(height(mean + margin)) {}
                line.mean x1=(x - 6.0) x2=(x + 6.0) y1=(height(mean)) y2=(height(mean)) {}
            }
        }
    } }
}

fn shortened(name: &str, most_chars: usize) -> String {
    match name.chars().count() > most_chars {
        true => name
            .chars()
            .take(most_chars.saturating_sub(1))
            .chain(['…'])
            .collect(),
        false => name.into(),
    }
}
