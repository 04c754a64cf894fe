//! A felled enemy falls as a jointed body, away from the hit. One that fell before the view was looking lies as its
//! `collapse` clip leaves it.

use std::iter::successors;

use bevy::prelude::*;

use super::Figure;
use crate::base::math::{Place, Pose, Tick, level};
use crate::content::model::Model;
use crate::frame::Live;
use crate::rules::physics::{Ragdoll, RagdollBone};
use crate::state::parts::{Battered, Enemy};
use crate::view::follow::Playhead;
use crate::view::track::{Act, Began};

const FALL_S: f32 = 3.5;
/// A smaller part with nothing hanging from it goes with its parent.
const LEAST_LIMB_M: f32 = 0.25;
/// How fast its crown is sent, and the share of that at which its feet go the other way.
const PUSH_M_S: f32 = 2.6;
const TRIP: f32 = 0.35;

#[derive(Component)]
pub(super) struct Falling {
    /// Until it has come to rest.
    ragdoll: Option<Ragdoll>,
    began: Tick,
    stepped_to: Tick,
    /// Each bone's entity and its parent's index, and then its pose on the last two ticks.
    limbs: Vec<(Entity, Option<usize>)>,
    poses: [Vec<Pose>; 2],
}

fn corners(model: &Model) -> Vec<Vec3> {
    let pieces = model.pieces.iter();
    pieces
        .flat_map(|piece| {
            piece
                .form
                .hull()
                .points()
                .iter()
                .map(|&it| piece.pose.point(it))
        })
        .collect()
}

pub(super) fn begin(
    began: On<Began>,
    enemies: Query<(&Enemy, &Place, &Figure, Option<&Battered>)>,
    parts: Query<&Transform>,
    live: Live,
    mut commands: Commands,
) -> Result {
    let (Act::Fall, Ok((enemy, place, figure, battered))) = (began.act, enemies.get(began.entity))
    else {
        return Ok(());
    };
    let archetype = &live.content().archetypes[&enemy.archetype];
    let (prefab, feet) = (&live.content().prefabs[&archetype.prefab], place.position);
    // A skin has no rigid pieces to fall by.
    if prefab
        .still()
        .surfaces
        .iter()
        .any(|(_, it)| it.is_skinned())
    {
        return Ok(());
    }
    let away = level(feet - live.history().player().head().position).normalize_or(-place.forward());
    let bone = |parent, pose: Pose, points: Vec<Vec3>| {
        let middle = pose.point(points.iter().sum::<Vec3>() / points.len().max(1) as f32);
        let velocity_m_s = away * PUSH_M_S * ((middle.y - feet.y) / archetype.body.height_m - TRIP);
        RagdollBone {
            parent,
            pose,
            points,
            velocity_m_s,
        }
    };
    let local = |entity| {
        parts
            .get(entity)
            .map(|it| Pose::new(it.translation, it.rotation))
    };
    // The root's own origin is on the floor, so its body is a knuckle at the hips.
    let hips =
        [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [0.1, -0.1].map(|it| figure.torso.1 + axis * it));
    let trunk = corners(&prefab.model)
        .into_iter()
        .chain(hips.into_iter().flatten());
    let mut bones = vec![bone(
        None,
        place.pose() * local(figure.root)?,
        trunk.collect(),
    )];
    let mut limbs = vec![(figure.root, None)];
    for (index, (joint, &entity)) in prefab.joints.iter().zip(&figure.joints).enumerate() {
        let points = corners(&joint.model);
        let is_limb = points.iter().any(|it| it.length() > LEAST_LIMB_M)
            || prefab.joints.iter().any(|it| it.parent == Some(index));
        let is_gone = successors(Some(index), |&it| prefab.joints[it].parent)
            .any(|it| archetype.shed_by(battered).any(|shed| shed.joint == it));
        let above = joint.parent.map_or(figure.root, |it| figure.joints[it]);
        if let Some(parent) = limbs
            .iter()
            .position(|&(it, _)| it == above)
            .filter(|_| is_limb && !is_gone)
        {
            bones.push(bone(
                Some(parent),
                bones[parent].pose * local(entity)?,
                points,
            ));
            limbs.push((entity, Some(parent)));
        }
    }
    let (poses, now) = (
        Vec::from_iter(bones.iter().map(|it| it.pose)),
        live.clock().now,
    );
    let ragdoll = Some(live.judge().physics.ragdoll(feet, &bones));
    commands.entity(began.entity).insert(Falling {
        ragdoll,
        began: now,
        stepped_to: now,
        limbs,
        poses: [poses.clone(), poses],
    });
    Ok(())
}

/// It takes the place of the pose that the clips have just set.
pub(super) fn fall(
    mut enemies: Query<(&Place, &mut Falling)>,
    mut parts: Query<&mut Transform>,
    playhead: Res<Playhead>,
) -> Result {
    for (place, falling) in &mut enemies {
        let Falling {
            ragdoll,
            began,
            stepped_to,
            limbs,
            poses: [before, now],
        } = falling.into_inner();
        while let Some(body) = ragdoll.as_mut().filter(|_| *stepped_to < playhead.tick()) {
            body.step();
            *before = std::mem::replace(now, body.poses().collect());
            stepped_to.0 += 1;
            if *stepped_to >= began.after(FALL_S) {
                (*ragdoll, *before) = (None, now.clone());
            }
        }
        let pose_of = |index: usize| before[index].lerp(now[index], playhead.share());
        for (index, &(entity, parent)) in limbs.iter().enumerate() {
            *parts.get_mut(entity)? =
                (parent.map_or(place.pose(), pose_of).inverse() * pose_of(index)).into();
        }
    }
    Ok(())
}
