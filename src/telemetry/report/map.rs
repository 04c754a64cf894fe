//! Each level from above, with the way that the player went and where the hitches fell.

use std::collections::BTreeMap;
use std::ops::Range;

use bevy::prelude::*;
use maud::{Markup, html};

use super::Run;
use super::chart::listed;
use crate::content::Content;
use crate::content::level::Level;
use crate::frame::timings::NoteKind;

const MARGIN_M: f32 = 14.0;
/// Hitches and the way are gathered into squares of this size, so the page does not grow with the run.
const SQUARE_M: f32 = 0.5;
const SMALLEST_SHOWN_M: f32 = 0.5;

pub fn maps(run: &Run, content: &Content) -> Markup {
    let entries: Vec<_> = run.level_entries().collect();
    let mut visits: BTreeMap<&String, Vec<Range<f64>>> = BTreeMap::new();
    for (index, &(name, from_s)) in entries.iter().enumerate() {
        visits.entry(name).or_default().push(
            from_s
                ..entries
                    .get(index + 1)
                    .map_or(f64::MAX, |&(_, next_s)| next_s),
        );
    }
    html! { @for (name, visits) in visits { (map(run, name, &visits, content).unwrap_or_default()) } }
}

fn map(run: &Run, name: &str, visits: &[Range<f64>], content: &Content) -> Option<Markup> {
    let frames = &run.frames;
    let square = |at: Vec3| (at.xz() / SQUARE_M).round().as_ivec2().to_array();
    let middle = |square: &[i32; 2]| IVec2::from(*square).as_vec2() * SQUARE_M;
    let index_at = |time_s: f64| frames.time_s.partition_point(|&it| it < time_s - 1e-3);
    let heads = visits
        .iter()
        .flat_map(|it| index_at(it.start)..index_at(it.end));
    let heads = heads.map(|it| Vec3::new(frames.head_x[it], frames.head_y[it], frames.head_z[it]));
    // The lowest that the head was in each square.
    let mut trodden: BTreeMap<[i32; 2], f32> = BTreeMap::new();
    for head in heads.filter(|head| head.is_finite()) {
        trodden
            .entry(square(head))
            .and_modify(|y| *y = y.min(head.y))
            .or_insert(head.y);
    }
    let mut hitches: BTreeMap<[i32; 2], usize> = BTreeMap::new();
    for note in run
        .notes
        .iter()
        .filter(|note| visits.iter().any(|it| it.contains(&note.time_s)))
    {
        if let NoteKind::Hitch(hitch) = &note.what
            && let Some(at) = hitch.at
        {
            *hitches.entry(square(at)).or_default() += 1;
        }
    }
    let points = trodden
        .keys()
        .map(middle)
        .map(|at| Rect::from_center_size(at, Vec2::ZERO));
    let area = points.reduce(|a, b| a.union(b))?.inflate(MARGIN_M);
    // A name from a file is never taken as a path.
    let is_known = content.files.levels().contains_key(name);
    let level = is_known.then(|| Level::load(name, content).ok()).flatten();
    let head_near = |at: Vec3| {
        let nearest = trodden
            .iter()
            .min_by_key(|(it, _)| middle(it).distance_squared(at.xz()) as u32);
        nearest.map_or(0.0, |(_, &y)| y)
    };
    let (most, unit_m) = (
        hitches.values().copied().max().unwrap_or(1),
        area.size().max_element() / 100.0,
    );
    Some(html! { figure {
        figcaption { b { "Hitches in " (name) }
            span { i style="background:#fff;outline:1px solid #888" {} "the way taken" }
            span { i style="background:#ff4a1c" {} (hitches.values().sum::<usize>()) " hitches, at most " (hitches.values().max().unwrap_or(&0)) " in one place" }
        }
        svg.map viewBox={ (area.min.x) " " (area.min.y) " " (area.width()) " " (area.height()) } role="img" aria-label={ "A map of " (name) } {
            @for (outline, colour) in level.iter().flat_map(|level| plan(level, area, head_near)) {
                polygon points=(outline) fill=(colour) stroke="#0006" stroke-width=(unit_m / 8.0) {}
            }
            @for at in trodden.keys().map(middle) { circle cx=(at.x) cy=(at.y) r=(unit_m * 0.45) fill="#fff" {} }
            @for (square, &count) in &hitches { @let at = middle(square);
                circle cx=(at.x) cy=(at.y) r=(unit_m * (0.7 + 2.0 * (count as f32 / most as f32).sqrt())) fill="#ff4a1c" opacity="0.7" {
                    title { (count) " at x " (at.x) ", z " (at.y) }
                }
            }
        }
    } })
}

/// The outline and colour of the top of each solid, the lowest first, without the roofs over the player's head.
fn plan(level: &Level, area: Rect, head_near: impl Fn(Vec3) -> f32) -> Vec<(String, String)> {
    let large = level
        .scenery
        .pieces
        .iter()
        .filter(|it| it.solid && it.form.size().xz().max_element() > SMALLEST_SHOWN_M);
    let seen = large.filter_map(|piece| {
        let corners: Vec<Vec3> = piece
            .form
            .hull()
            .points()
            .iter()
            .map(|&it| piece.pose.point(it))
            .collect();
        let least = corners.iter().copied().reduce(Vec3::min)?;
        let most = corners.iter().copied().reduce(Vec3::max)?;
        let is_near = !area
            .intersect(Rect::from_corners(least.xz(), most.xz()))
            .is_empty();
        (is_near && least.y < head_near(least.midpoint(most))).then_some(())?;
        let tops = piece
            .form
            .faces
            .iter()
            .filter(|face| face.plane.placed(piece.pose).normal.y > 0.1);
        Some(tops.map(move |face| {
            let outline = listed(face.corners.iter().map(|&it| piece.pose.point(it).xz()));
            (most.y, outline, String::from(piece.paint.colour))
        }))
    });
    let mut seen: Vec<_> = seen.flatten().collect();
    seen.sort_by(|(a, ..), (b, ..)| a.total_cmp(b));
    seen.into_iter()
        .map(|(_, outline, colour)| (outline, colour))
        .collect()
}
