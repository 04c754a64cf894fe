//! What pressed on a body during the latest step, and what a projectile would meet.

use bevy::prelude::*;
use bevy_rapier3d::parry::query::ShapeCastOptions;
use bevy_rapier3d::parry::shape::Ball;
use bevy_rapier3d::rapier::math::Pose as RapierPose;
use bevy_rapier3d::rapier::prelude::Collider;

use super::hands::BARE;
use super::{BodyHandle, Physics, layers};

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub point: Vec3,
    /// Out of what was touched.
    pub normal: Vec3,
    pub other: Touched,
    /// Whether it is a hand itself that touched, and not what that holds.
    pub is_bare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touched {
    Scenery,
    Fixture(BodyHandle),
    Thing(BodyHandle),
    Enemy(BodyHandle),
    BareHand,
    HeldThing,
}

impl Touched {
    fn of(collider: &Collider) -> Self {
        let layer = collider.collision_groups().memberships;
        match collider.parent().map(BodyHandle) {
            None => Self::Scenery,
            Some(body) if layers::THINGS.contains(layer) => Self::Thing(body),
            Some(body) if layer == layers::ENEMY => Self::Enemy(body),
            Some(body) if layers::SOLIDS.contains(layer) => Self::Fixture(body),
            Some(_) if collider.user_data == BARE => Self::BareHand,
            Some(_) => Self::HeldThing,
        }
    }

    pub fn is_hand(self) -> bool {
        matches!(self, Self::BareHand | Self::HeldThing)
    }
}

impl Physics {
    /// One for each pair of shapes that pushed each other.
    pub(in crate::rules) fn contacts(&self, body: BodyHandle) -> impl Iterator<Item = Contact> {
        let world = &self.world;
        world.bodies[body.0]
            .colliders()
            .iter()
            .flat_map(move |&own| {
                let pairs = world
                    .contact_pairs_with(own)
                    .filter(|pair| pair.total_impulse_magnitude() > 0.0);
                pairs.filter_map(move |pair| {
                    let (manifold, deepest) = pair.find_deepest_contact()?;
                    let (other, on_other, sign) = match pair.collider1 == own {
                        true => (pair.collider2, deepest.local_p2, -1.0),
                        false => (pair.collider1, deepest.local_p1, 1.0),
                    };
                    let other = world.colliders.get(other)?;
                    Some(Contact {
                        point: other.position() * on_other,
                        normal: manifold.data.normal * sign,
                        other: Touched::of(other),
                        is_bare: world.colliders[own].user_data == BARE,
                    })
                })
            })
    }

    /// The first loose thing that a ball would meet on its way from one point to another, and where the ball then is.
    pub(in crate::rules) fn thing_in_the_way(
        &self,
        from: Vec3,
        to: Vec3,
        radius_m: f32,
    ) -> Option<(BodyHandle, Vec3)> {
        let (start, options) = (
            RapierPose::from_translation(from),
            ShapeCastOptions::with_max_time_of_impact(1.0),
        );
        let (part, hit) = self.world.cast_shape(
            &start,
            to - from,
            &Ball::new(radius_m),
            options,
            layers::only(layers::THINGS),
        )?;
        Some((
            BodyHandle(self.world.colliders[part].parent()?),
            from.lerp(to, hit.time_of_impact),
        ))
    }

    /// Whether a loose thing or an enemy is this near a point.
    pub(in crate::rules) fn is_occupied(&self, point: Vec3, radius_m: f32) -> bool {
        let (at, ball) = (RapierPose::from_translation(point), Ball::new(radius_m));
        self.world
            .intersect_shape(at, &ball, layers::only(layers::THINGS | layers::ENEMY))
            .next()
            .is_some()
    }
}
