//! Puts everything in a level on its floor, and checks that enemies can go where it says.

use bevy::prelude::*;

use super::Navmesh;
use crate::content::level::{Level, Post, TrialCourse};
use crate::content::{Content, ContentError, Origin, Problems};
use crate::rules::physics::{Body, Physics};
use crate::state::parts::{FixtureKind, TriggerEffect};

/// A start that is sought has floor and room this far from it on every side.
const ELBOW_ROOM_M: f32 = 0.6;
/// A hazard that is sunk no further than this into its floor is raised, so that its marks show.
const DEEPEST_HAZARD_M: f32 = 0.55;
/// Of the upward faces, the nearest so many are tried.
const MOST_TRIED: usize = 2000;

pub(super) fn settle_all(
    level: &mut Level,
    physics: &Physics,
    content: &Content,
) -> Result<(), ContentError> {
    let (height_m, sea_m) = (content.tuning.body.height_m, level.sea_m);
    let floor_at =
        |at: Vec3, origin: &Origin| match physics.standing_place(Body { feet: at, height_m }) {
            None => Err(origin.error(format!("a body has no floor or no room at {at}"))),
            Some(feet) if feet.y < sea_m + 0.01 => Err(origin.error(format!(
                "the floor at {at} is not above the sea; lower `sea_m`"
            ))),
            Some(feet) => Ok(feet),
        };
    if level.is_start_sought {
        let is_floor = |at| floor_at(at, &level.start_origin).is_ok();
        level.start.position = seek_start(level, physics, is_floor).unwrap_or(level.start.position);
        let cause = format!(
            "this start is only a hint, so the player starts on the nearest open floor, at {:.1} m",
            (level.start.position * 10.0).round() / 10.0 + 0.0
        );
        level.warnings.push(level.start_origin.problem(cause));
    }

    for hazard in level
        .triggers
        .iter_mut()
        .filter(|it| matches!(it.part.effect, TriggerEffect::Hurt(_)))
    {
        let base = hazard.place.position;
        let floor = physics.ray(base + Vec3::Y * DEEPEST_HAZARD_M, base + Vec3::Y * 0.02);
        hazard.place.position = floor
            .filter(|it| it.point.y < base.y + DEEPEST_HAZARD_M - 0.01)
            .map_or(base, |it| it.point);
    }

    let mut problems = Problems::default();
    let checkpoints = level
        .triggers
        .iter_mut()
        .filter(|it| it.part.effect == TriggerEffect::Checkpoint);
    let entrances = level
        .encounters
        .iter_mut()
        .flat_map(|it| it.entrances.iter_mut().map(|at| (at, &it.origin)));
    let places = [(&mut level.start.position, &level.start_origin)]
        .into_iter()
        .chain(checkpoints.map(|it| (&mut it.place.position, &it.origin)))
        .chain(level.cover.iter_mut().map(|(at, origin)| (at, &*origin)))
        .chain(level.posts.iter_mut().map(|it| (&mut it.at, &it.origin)))
        .chain(
            level
                .enemies
                .iter_mut()
                .map(|it| (&mut it.place.position, &it.origin)),
        )
        .chain(entrances);
    for (at, origin) in places {
        *at = problems.note(floor_at(*at, origin)).unwrap_or(*at);
    }
    for ladder in level
        .fixtures
        .iter()
        .filter(|it| it.part.kind == FixtureKind::Ladder)
    {
        problems.sift(
            ladder
                .part
                .ends(ladder.place)
                .map(|end| floor_at(end, &ladder.origin)),
        );
    }
    if level.posts.is_empty() {
        level.posts.push(Post::outdoors(
            level.start.position,
            level.start_origin.clone(),
            content,
        ));
    }
    problems.verdict()
}

/// Straight under the hint if that will do, and otherwise on the nearest upward face that will.
fn seek_start(level: &Level, physics: &Physics, is_floor: impl Fn(Vec3) -> bool) -> Option<Vec3> {
    let hint = level.start.position;
    let faces = level
        .scenery
        .pieces
        .iter()
        .filter(|it| it.solid)
        .flat_map(|piece| {
            let tops = piece
                .form
                .faces
                .iter()
                .filter(|face| (piece.pose.rotation * face.plane.normal).y > 0.9);
            tops.flat_map(|face| {
                let middle = face.corners.iter().sum::<Vec3>() / face.corners.len() as f32;
                face.corners
                    .iter()
                    .map(move |&corner| corner.midpoint(middle))
                    .chain([middle])
                    .map(|at| piece.pose.point(at))
            })
        });
    let mut spots: Vec<Vec3> = faces.collect();
    spots.sort_by(|a, b| a.distance(hint).total_cmp(&b.distance(hint)));
    let under = physics
        .ray(hint + Vec3::Y * 0.1, hint.with_y(level.sea_m))
        .map(|hit| hit.point);
    let is_open = |&at: &Vec3| {
        [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .into_iter()
            .all(|way| is_floor(at + way * ELBOW_ROOM_M))
    };
    under
        .into_iter()
        .chain(spots)
        .take(MOST_TRIED)
        .find(is_open)
}

/// One mesh serves every enemy, so it is made for the largest.
pub(super) fn navmesh_for(level: &Level, content: &Content) -> Result<Navmesh, ContentError> {
    let build = |size_m| {
        Navmesh::build(level, content, size_m).map_err(|cause| {
            level
                .origin
                .top()
                .error(format!("cannot build the navmesh: {cause}"))
        })
    };
    let usual_m = Vec2::new(
        content.tuning.body.radius_m.max(0.35),
        content.tuning.body.height_m,
    );
    let size_of = |archetype: &String| Vec2::from(content.archetypes[archetype].body.passage_m());
    let in_waves = level.waves.iter().flat_map(|it| &it.kinds);
    let usual_m = in_waves.fold(usual_m, |most_m, it| most_m.max(size_of(&it.archetype)));
    let sizes = level
        .enemies
        .iter()
        .map(|it| (it, size_of(&it.part.archetype)));
    let navmesh = build(
        sizes
            .clone()
            .fold(usual_m, |most_m, (_, size_m)| most_m.max(size_m)),
    )?;
    let faults = off_the_mesh(level, &navmesh);
    let largest = sizes
        .filter(|(_, size_m)| size_m.cmpgt(usual_m).any())
        .max_by(|&(_, a), &(_, b)| {
            (a / usual_m)
                .max_element()
                .total_cmp(&(b / usual_m).max_element())
        });
    let Some(((enemy, size_m), _)) = largest.zip(faults.first()) else {
        return ContentError::unless_none(faults.into_iter().map(|(_, error)| error))
            .map(|()| navmesh);
    };
    let anyones = off_the_mesh(level, &build(usual_m)?);
    let blame = |(at, error): (Vec3, ContentError)| {
        if anyones.iter().any(|&(other, _)| other == at) {
            return error;
        }
        enemy.origin.error(format!(
            "`{}` needs an opening {:.1} m wide and {:.1} m high, and is too wide or too tall for the route to {at}",
            enemy.id,
            size_m.x * 2.0,
            size_m.y
        ))
    };
    ContentError::unless_none(faults.into_iter().map(blame)).map(|()| navmesh)
}

/// Each place that an enemy should get to and cannot.
fn off_the_mesh(level: &Level, navmesh: &Navmesh) -> Vec<(Vec3, ContentError)> {
    let beats = level.enemies.iter().filter_map(|enemy| {
        let post = enemy.place.position;
        let at = *enemy
            .part
            .patrol
            .iter()
            .chain([&post])
            .find(|&&at| !navmesh.holds(at) || navmesh.path(post, at).is_none())?;
        Some((
            at,
            enemy
                .origin
                .error(format!("`{}` cannot walk at {at}", enemy.id)),
        ))
    });
    let entrances = level
        .encounters
        .iter()
        .flat_map(|it| it.entrances.iter().map(|at| (at, &it.origin)));
    let places = level
        .cover
        .iter()
        .map(|(at, origin)| (at, origin))
        .chain(entrances);
    let places = places
        .filter(|(at, _)| !navmesh.holds(**at))
        .map(|(&at, origin)| (at, origin.error(format!("an enemy cannot stand at {at}"))));
    beats.chain(places).collect()
}

/// A guide must never lead where nobody can follow on foot.
pub(super) fn check_course(course: &TrialCourse, navmesh: &Navmesh) -> Result<(), ContentError> {
    const STEP_M: f32 = 0.2;
    let steps = 0..(course.length_m() / STEP_M) as usize;
    let mut points = steps.map(|step| course.at(step as f32 * STEP_M).position);
    points.find(|&it| !navmesh.holds(it)).map_or(Ok(()), |at| {
        let cause =
            format!("the course leaves the walkable floor at {at:.1}; move a point, or add one");
        Err(course.origin.error(cause))
    })
}
