//! Finds scenery that looks as if it could be picked up, and things that do not rest where they are placed.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::math::Pose as ParryPose;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::contact;

use crate::base::math::{Pose, Ticks};
use crate::content::level::Level;
use crate::content::piece::Piece;
use crate::content::{Content, Problem};
use crate::history::History;
use crate::rules::stage::Stage;
use crate::rules::stage::reach::ReachableArea;
use crate::rules::{Opening, Rules};

/// What looks loose is no larger than this, and has at least this length and this height.
const LIFTABLE_M: f32 = 0.6;
const LEAST_LENGTH_M: f32 = 0.05;
const LEAST_HEIGHT_M: f32 = 0.03;
/// Pieces this near touch. One that is sunk further than this into its support is built in.
const TOUCHING_M: f32 = 0.015;
/// From the floor that a player stands on.
const WITHIN_REACH_M: f32 = 2.3;

const SETTLING_S: f32 = 3.0;
const MOST_MOVED_M: f32 = 0.025;
const MOST_TURNED_DEG: f32 = 8.0;

/// Prefabs that are a kind of thing, and are placed as scenery.
pub(super) fn glued_twins(level: &Level, content: &Content) -> Vec<Problem> {
    let twins = level.scenery.prefabs.iter().filter_map(|(origin, prefab)| {
        let (kind, _) = content.things.iter().find(|(_, kind)| kind.prefab == *prefab)?;
        Some(origin.problem(format!("this fixes a `{prefab}` in place, which elsewhere can be picked up; put a `{kind}` in `things` instead")))
    });
    twins.collect()
}

/// Small heaps of pieces that only stand on something.
pub(super) fn looks_loose(level: &Level, reach: &ReachableArea) -> Vec<Problem> {
    let pieces = &level.scenery.pieces;
    let bounds: Vec<Aabb> = pieces
        .iter()
        .map(|it| Aabb::from_points(it.triangles().flatten()))
        .collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
    let is_small = |bounds: Aabb| bounds.extents().max_element() <= LIFTABLE_M;
    let (mut is_seen, mut problems) = (vec![false; pieces.len()], Vec::new());
    for first in (0..pieces.len()).filter(|&it| is_small(bounds[it])) {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let (mut edge, mut whole, mut stands, mut is_held) =
            (vec![first], bounds[first], false, false);
        while let Some(index) = edge.pop() {
            whole.merge(&bounds[index]);
            is_held |= pieces[index].is_fixed;
            for other in tree
                .intersect_aabb(&bounds[index].loosened(TOUCHING_M))
                .map(|it| it as usize)
            {
                if is_small(bounds[other]) && is_seen[other] {
                    continue;
                }
                match touch(&pieces[other], &pieces[index]) {
                    None => {}
                    Some(_) if is_small(bounds[other]) => {
                        is_seen[other] = true;
                        edge.push(other);
                    }
                    Some((out, gap_m)) if out.y > 0.7 && gap_m > -TOUCHING_M => stands = true,
                    // A rug is no more than a floor.
                    Some(_)
                        if bounds[other].extents().y < LEAST_HEIGHT_M
                            && bounds[other].mins.y <= bounds[index].mins.y =>
                    {
                        stands = true
                    }
                    Some(_) => is_held = true,
                }
            }
        }
        let (size, at) = (whole.extents(), whole.center());
        let is_graspable =
            is_small(whole) && size.max_element() >= LEAST_LENGTH_M && size.y >= LEAST_HEIGHT_M;
        if stands && !is_held && is_graspable && reach.is_near(at, WITHIN_REACH_M) {
            problems.push(pieces[first].origin.problem(format!(
                "the scenery at {at:.2} looks loose; make it a thing, or say `fixed = true`"
            )));
        }
    }
    problems
}

/// The way out of `support` where `piece` touches it, and the gap between them.
fn touch(support: &Piece, piece: &Piece) -> Option<(Vec3, f32)> {
    let at = |it: &Piece| ParryPose::from_parts(it.pose.position, it.pose.rotation.normalize());
    let touch = contact(
        &at(support),
        support.form.hull(),
        &at(piece),
        piece.form.hull(),
        TOUCHING_M,
    )
    .ok()??;
    Some((touch.normal1, touch.dist))
}

/// It plays the level's first seconds, with nobody doing anything.
pub(super) fn restless(stage: &Arc<Stage>, content: &Arc<Content>) -> Vec<Problem> {
    let (mut rules, start) = Rules::new(content.clone(), Opening::of(stage.clone(), 0));
    let mut history = History::default();
    history.append(start.into());
    let mut placed = BTreeMap::new();
    for _ in 0..Ticks::from_seconds(SETTLING_S).0 {
        for (id, object) in history.objects() {
            let origin = || {
                let pickup = object
                    .contents
                    .as_ref()
                    .and_then(|it| stage.level.trigger(&it.trigger));
                pickup
                    .map(|it| &it.origin)
                    .or_else(|| Some(&stage.level.things.iter().find(|it| it.id == *id)?.origin))
            };
            if let Some(thing) = object.thing.as_ref().filter(|_| !placed.contains_key(id)) {
                placed.insert(
                    id.clone(),
                    thing
                        .holder
                        .loose_pose()
                        .zip(origin())
                        .map(|it| (thing.kind.clone(), it)),
                );
            }
        }
        rules
            .tick(&default())
            .for_each(|record| history.append(record.into()));
    }
    let problems = placed.into_iter().filter_map(|(id, placed)| {
        let (kind, (from, origin)) = placed?;
        let now = history
            .objects()
            .get(&id)
            .and_then(|it| it.thing.as_ref()?.holder.loose_pose());
        let fate = now.map_or(Some("it breaks or sinks".into()), |to| fate(from, to))?;
        Some(origin.problem(format!(
            "the `{kind}` at {:.2} does not rest where it is placed: {fate}",
            from.position
        )))
    });
    problems.collect()
}

fn fate(from: Pose, to: Pose) -> Option<String> {
    let turned_deg = from
        .rotation
        .angle_between(to.rotation.normalize())
        .to_degrees();
    (from.position.distance(to.position) > MOST_MOVED_M || turned_deg > MOST_TURNED_DEG).then(
        || {
            format!(
                "it ends up at {:.3}, turned by {turned_deg:.0}°",
                to.position
            )
        },
    )
}
