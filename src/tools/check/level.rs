//! Checks one level.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Findings, doorways, loose, objectives};
use crate::content::bake::file::Unlit;
use crate::content::bake::{BakeQuality, file};
use crate::content::level::{Level, Sign};
use crate::content::piece::Showing;
use crate::content::wrist::SMALLEST_TEXT_DEG;
use crate::content::{Content, Origin, Problem};
use crate::rules::stage::Stage;
use crate::rules::stage::reach::ReachableArea;

/// Nobody reads a sign from nearer than this.
const READING_M: f32 = 0.7;

pub(super) fn check(name_or_path: &str, content: &Arc<Content>, findings: &mut Findings) {
    let Some(level) = findings.note(Level::load(name_or_path, content)) else {
        return;
    };
    match file::load(&level, content) {
        Ok(lighting) if lighting.layout.quality == BakeQuality::Full => {}
        Ok(_) => {
            _ = findings
                .warnings
                .insert(level.origin.top().problem("its bake is only a draft"))
        }
        Err(unlit @ Unlit::Unbaked(_)) => _ = findings.warnings.insert(unlit.problem(&level)),
        Err(unlit) => _ = findings.problems.insert(unlit.problem(&level)),
    }
    findings.problems.extend(over_budget(&level, content));
    let Some(stage) = findings.note(Stage::build(level, content)) else {
        return;
    };
    let stage = Arc::new(stage);
    let reach = ReachableArea::of(&stage, content);
    findings
        .warnings
        .extend(loose::glued_twins(&stage.level, content));
    findings
        .warnings
        .extend(loose::looks_loose(&stage.level, &reach));
    findings.warnings.extend(loose::restless(&stage, content));
    findings
        .warnings
        .extend(stage.level.warnings.iter().cloned());
    findings
        .problems
        .extend(objectives::unreachable(&stage, &reach, content));
    findings.problems.extend(doorways::low(&stage, &reach));
    findings
        .problems
        .extend(small_signs(&stage.level, &reach, content));
}

fn over_budget(level: &Level, content: &Content) -> Vec<Problem> {
    let budget = content.budgets.level;
    // Half of any solid's faces are turned away.
    let mut triangles =
        level
            .scenery
            .pieces
            .iter()
            .scan(level.scenery.surface_triangles / 2, |total, piece| {
                *total += piece.finished().triangles().count() / 2
                    * usize::from(piece.showing == Showing::Drawn);
                Some((*total, piece))
            });
    let heavy = triangles
        .find(|(total, _)| *total > budget.thousand_triangles * 1000)
        .map(|(_, piece)| {
            piece.origin.problem(format!(
                "this takes the scenery over its budget of {},000 triangles",
                budget.thousand_triangles
            ))
        });
    let standing = level
        .enemies
        .iter()
        .filter(|it| it.part.encounter.is_none())
        .map(|it| &it.origin);
    let called = level
        .encounters
        .iter()
        .flat_map(|it| std::iter::repeat_n(&it.origin, it.at_once.min(it.members.len())));
    let crowded = standing.chain(called).nth(budget.enemies).map(|origin| {
        origin.problem(format!(
            "this takes the level over its budget of {} enemies at one time",
            budget.enemies
        ))
    });
    heavy.into_iter().chain(crowded).collect()
}

fn small_signs(level: &Level, reach: &ReachableArea, content: &Content) -> Vec<Problem> {
    let check = |(sign, origin): &(Sign, Origin)| {
        let eyes = reach
            .places()
            .map(|feet| feet + Vec3::Y * content.tuning.body.eyes_m);
        let range_m = eyes
            .map(|eye| eye.distance(sign.at))
            .fold(f32::MAX, f32::min)
            .max(READING_M);
        let text_deg = ops::atan(
            sign.shows
                .map_or(Sign::text_px(&sign.text), |_| Sign::slate_px())
                * sign.width_m
                / Sign::SIZE_PX.x as f32
                / range_m,
        )
        .to_degrees();
        (text_deg < SMALLEST_TEXT_DEG).then(|| {
            origin.problem(format!("this text is too small: it is {text_deg:.1}° high from {range_m:.1} m, and needs {SMALLEST_TEXT_DEG}°; widen the sign"))
        })
    };
    level.signs.iter().filter_map(check).collect()
}
