//! Line and scatter charts, as inline SVG.

use bevy::math::{Vec2, ops};
use maud::{Markup, html};

const SIZE: Vec2 = Vec2::new(560.0, 230.0);
/// The plot's corners within that.
const LEAST: Vec2 = Vec2::new(46.0, 192.0);
const MOST: Vec2 = Vec2::new(546.0, 10.0);
/// Okabe and Ito's, which people with any kind of colour vision can tell apart.
pub const COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555",
];

pub struct Series {
    pub name: String,
    pub points: Vec<Vec2>,
    pub is_joined: bool,
}

#[derive(Default)]
pub struct Chart<'a> {
    pub title: &'a str,
    pub across: &'a str,
    pub up: &'a str,
    pub series: Vec<Series>,
    /// Level lines, with their names.
    pub limits: Vec<(f32, &'a str)>,
    /// In place of round numbers along the bottom.
    pub ticks: &'a [(f32, &'a str)],
}

impl Chart<'_> {
    /// Nothing, if nothing was measured.
    pub fn draw(mut self) -> Markup {
        self.series.retain(|series| !series.points.is_empty());
        let points = self
            .series
            .iter()
            .flat_map(|series| &series.points)
            .copied();
        let limits = self.limits.iter().map(|&(y, _)| Vec2::Y * y);
        let most = points.chain(limits).fold(Vec2::splat(0.01), Vec2::max) * Vec2::new(1.0, 1.08);
        let place = |point: Vec2| ((LEAST + (MOST - LEAST) * point / most) * 10.0).round() / 10.0;
        let ticks = match self.ticks {
            [] => round_numbers(0.0, most.x),
            own => own.iter().map(|&(x, name)| (x, name.into())).collect(),
        };
        let coloured = || self.series.iter().zip(COLOURS.iter().cycle());
        html! { @if !self.series.is_empty() { figure {
            figcaption { b { (self.title) } @for (series, colour) in coloured() {
                span { i style={ "background:" (colour) } {} (series.name) }
            } }
            svg viewBox={ "0 0 " (SIZE.x) " " (SIZE.y) } role="img" aria-label=(self.title) {
                @for (y, name) in round_numbers(0.0, most.y) { @let y = place(Vec2::Y * y).y;
                    line.grid x1=(LEAST.x) x2=(MOST.x) y1=(y) y2=(y) {}
                    text x=(LEAST.x - 5.0) y=(y + 4.0) text-anchor="end" { (name) }
                }
                @for (x, name) in ticks {
                    text x=(place(Vec2::X * x).x) y=(LEAST.y + 15.0) text-anchor="middle" { (name) }
                }
                text x=((LEAST.x + MOST.x) / 2.0) y=(SIZE.y - 5.0) text-anchor="middle" { (self.across) }
                text transform="translate(11 100) rotate(-90)" text-anchor="middle" { (self.up) }
                @for (series, colour) in coloured() {
                    @if series.is_joined && series.points.len() > 1 {
                        polyline fill="none" stroke=(colour) stroke-width="1.3" points=(listed(series.points.iter().map(|&it| place(it)))) {}
                    } @else { @for at in series.points.iter().map(|&it| place(it)) {
                        circle cx=(at.x) cy=(at.y) r="3" fill=(colour) opacity="0.75" {}
                    } }
                }
                @for &(y, name) in &self.limits { @let y = place(Vec2::Y * y).y;
                    line.limit x1=(LEAST.x) x2=(MOST.x) y1=(y) y2=(y) {}
                    text.limit x=(MOST.x) y=(y - 3.0) text-anchor="end" { (name) }
                }
            }
        } } }
    }
}

/// As SVG's `points` has them.
pub fn listed(points: impl Iterator<Item = Vec2>) -> String {
    points
        .map(|at| format!("{:.2},{:.2}", at.x, at.y))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Those between these two, in steps of 1, 2 or 5 times a power of ten.
pub fn round_numbers(least: f32, most: f32) -> Vec<(f32, String)> {
    let power = ops::powf(10.0, ops::log10((most - least) / 6.0).floor());
    let step = [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|step| (most - least) / step <= 6.0);
    let step = step.unwrap_or(power * 10.0);
    let places = (-ops::log10(step) - 0.01).ceil().max(0.0) as usize;
    let numbers = (0..=6u8).map(|index| ((least / step).ceil() + f32::from(index)) * step);
    numbers
        .filter(|&it| it <= most)
        .map(|number| (number, format!("{number:.places$}")))
        .collect()
}
