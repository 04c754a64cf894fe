//! Each hand is one rigid body with whatever it holds. `rules/hands/following.rs` drives it.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::BoundingVolume;
use bevy_rapier3d::parry::mass_properties::MassProperties;
use bevy_rapier3d::parry::query::{Contact as ShapeContact, contact};
use bevy_rapier3d::rapier::prelude::{
    CoefficientCombineRule, Collider, ColliderBuilder, Group, RigidBodyBuilder,
};

use super::bodies::colliders_of;
use super::{BodyHandle, Physics, layers, to_rapier};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::thing::ThingKind;

/// The `user_data` of a hand's own collider.
pub(super) const BARE: u128 = 1;

/// The least and the greatest corner of a right hand, from its palm. Each has the palm well inside it, because a
/// palm that is in a solid counts as being through a wall.
const OPEN: [Vec3; 2] = [
    Vec3::new(-0.005, -0.046, -0.122),
    Vec3::new(0.044, 0.046, 0.06),
];
const CLOSED: [Vec3; 2] = [
    Vec3::new(-0.022, -0.044, -0.056),
    Vec3::new(0.044, 0.044, 0.06),
];
const ROUNDING_M: f32 = 0.014;
/// Low, so that a hand that is pressed hard on a table still slides along it.
const FRICTION: f32 = 0.3;
/// The furthest that a hand goes in a tick.
const LOOK_AHEAD_M: f32 = 0.2;
/// A thing that a hand appears this far inside is not thrown out, but left alone until they are this far apart.
const INSIDE_M: f32 = 0.01;
const APART_M: f32 = 0.015;
/// Enough to get out of a corner.
const NUDGES: usize = 4;

/// All that a hand's body is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct HandShape {
    pub is_closed: bool,
    /// The kind of thing in it, and that thing's pose from the palm.
    pub held: Option<(String, Pose)>,
    pub mass_kg: f32,
    /// About the palm. It is the same about every axis, so that a hand turns as it is told to.
    pub inertia_kg_m2: f32,
}

pub(super) struct HandBody {
    body: BodyHandle,
    shape: HandShape,
    spared: Vec<BodyHandle>,
}

impl Physics {
    pub(in crate::rules) fn hand(&self, side: Side) -> Option<BodyHandle> {
        self.hands[side].as_ref().map(|hand| hand.body)
    }

    pub(in crate::rules) fn hand_shape(&self, side: Side) -> Option<&HandShape> {
        self.hands[side].as_ref().map(|hand| &hand.shape)
    }

    /// Puts a hand there, at rest, and knocks nothing on the way. `held` is the kind that its shape names.
    pub(in crate::rules) fn put_hand(
        &mut self,
        side: Side,
        pose: Pose,
        shape: &HandShape,
        held: Option<&ThingKind>,
    ) -> BodyHandle {
        let body = match &self.hands[side] {
            Some(hand) if hand.shape == *shape => hand.body,
            _ => self.make_hand(side, shape, held),
        };
        self.put(body, pose);
        self.set_velocity(body, Vec3::ZERO, Vec3::ZERO);
        let inside = self
            .overlaps(body, pose, layers::THINGS)
            .filter(|(_, touch)| touch.dist < -INSIDE_M);
        for thing in Vec::from_iter(inside.filter_map(|(other, _)| other.parent())) {
            self.spare(side, BodyHandle(thing));
        }
        body
    }

    /// Takes a hand out of the simulation.
    pub(in crate::rules) fn remove_hand(&mut self, side: Side) {
        if let Some(hand) = self.hands[side].take() {
            self.remove(hand.body);
            for thing in hand.spared {
                self.set_meets(thing, layers::hand(side), true);
            }
        }
    }

    /// The nearest pose at which a hand's body is in no solid, without its palm going through one.
    pub(in crate::rules) fn nudged_clear(&self, hand: BodyHandle, mut pose: Pose) -> Pose {
        for _ in 0..NUDGES {
            let overlaps = self
                .overlaps(hand, pose, layers::SOLIDS)
                .map(|(_, touch)| touch);
            let Some(deepest) = overlaps.min_by(|a, b| a.dist.total_cmp(&b.dist)) else {
                break;
            };
            let next = pose.position + deepest.normal1 * deepest.dist;
            if !self.is_clear(pose.position, next) {
                break;
            }
            pose.position = next;
        }
        pose
    }

    /// A thing that is let go starts inside the hand.
    pub(super) fn spare_from_hands(&mut self, thing: BodyHandle) {
        Side::BOTH
            .into_iter()
            .for_each(|side| self.spare(side, thing));
    }

    pub(super) fn end_sparing(&mut self) {
        for side in Side::BOTH {
            let Some(mut hand) = self.hands[side].take() else {
                continue;
            };
            let apart = hand
                .spared
                .extract_if(.., |thing| !self.are_near(hand.body, *thing));
            for thing in Vec::from_iter(apart) {
                self.set_meets(thing, layers::hand(side), true);
            }
            self.hands[side] = Some(hand);
        }
    }

    fn spare(&mut self, side: Side, thing: BodyHandle) {
        if let Some(hand) = self.hands[side]
            .as_mut()
            .filter(|it| !it.spared.contains(&thing))
        {
            hand.spared.push(thing);
            self.set_meets(thing, layers::hand(side), false);
        }
    }

    fn make_hand(&mut self, side: Side, shape: &HandShape, held: Option<&ThingKind>) -> BodyHandle {
        let old = self.hands[side].take();
        old.iter().for_each(|it| self.remove(it.body));
        let body = RigidBodyBuilder::dynamic()
            .additional_mass_properties(MassProperties::new(
                Vec3::ZERO,
                shape.mass_kg,
                Vec3::splat(shape.inertia_kg_m2),
            ))
            .gravity_scale(0.0)
            .can_sleep(false)
            .ccd_enabled(true)
            .soft_ccd_prediction(LOOK_AHEAD_M);
        let body = self.world.insert_body(body);
        let [least, most] = if shape.is_closed { CLOSED } else { OPEN };
        let core = (most - least) / 2.0 - ROUNDING_M;
        let own = ColliderBuilder::round_cuboid(core.x, core.y, core.z, ROUNDING_M)
            .translation(least.midpoint(most) * side.mirror())
            .density(0.0)
            .user_data(BARE);
        let held = held
            .zip(shape.held.as_ref())
            .into_iter()
            .flat_map(|(kind, &(_, offset))| colliders_of(kind, offset));
        for part in held.chain([own]) {
            let part = part
                .friction(FRICTION)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .collision_groups(layers::on(layers::hand(side), !layers::HANDS));
            self.world.insert_collider(part, Some(body));
        }
        self.hands[side] = Some(HandBody {
            body: BodyHandle(body),
            shape: shape.clone(),
            spared: old.map(|it| it.spared).unwrap_or_default(),
        });
        BodyHandle(body)
    }

    fn parts(&self, body: BodyHandle) -> impl Iterator<Item = &Collider> {
        let handles = self
            .world
            .bodies
            .get(body.0)
            .filter(|it| it.is_enabled())
            .into_iter()
            .flat_map(|it| it.colliders());
        handles.map(|&part| &self.world.colliders[part])
    }

    /// What a body would overlap on these layers if it were there. Each contact's first shape is the body's.
    fn overlaps(
        &self,
        body: BodyHandle,
        pose: Pose,
        layers: Group,
    ) -> impl Iterator<Item = (&Collider, ShapeContact)> {
        self.parts(body).flat_map(move |part| {
            let at = to_rapier(pose) * part.position_wrt_parent().copied().unwrap_or_default();
            let near = self
                .world
                .intersect_aabb_conservative(part.shape().compute_aabb(&at), layers::only(layers));
            near.filter_map(move |(_, other)| {
                let touch =
                    contact(&at, part.shape(), other.position(), other.shape(), 0.0).ok()??;
                (touch.dist < -super::ALLOWED_OVERLAP_M).then_some((other, touch))
            })
        })
    }

    fn are_near(&self, a: BodyHandle, b: BodyHandle) -> bool {
        self.parts(a).any(|a| {
            let bounds = a.compute_aabb().loosened(APART_M);
            let mut near = self
                .parts(b)
                .filter(|b| b.compute_aabb().intersects(&bounds));
            near.any(|b| {
                matches!(
                    contact(a.position(), a.shape(), b.position(), b.shape(), APART_M),
                    Ok(Some(_))
                )
            })
        })
    }
}
