//! Rigid bodies: fixtures, which go where they are put, and things, which fall and roll.

use bevy::prelude::*;
use bevy_rapier3d::rapier::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

use super::{Body, Physics, collider, hull, to_rapier};
use crate::base::math::Pose;
use crate::content::model::Piece;
use crate::content::thing::ThingKind;
use crate::state::parts::Holder;

/// An object's rigid body. It is made afresh with each start state, so it is not game state.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct BodyHandle(pub(super) RigidBodyHandle);

impl Physics {
    pub(in crate::rules) fn add_fixture(&mut self, pieces: &[Piece], pose: Pose) -> BodyHandle {
        let body = self
            .world
            .insert_body(RigidBodyBuilder::kinematic_position_based().pose(to_rapier(pose)));
        for piece in pieces.iter().filter(|piece| piece.solid) {
            self.world.insert_collider(collider(piece), Some(body));
        }
        BodyHandle(body)
    }

    /// It is out of the simulation until [`set_holder`](Self::set_holder) says that it is loose.
    pub(in crate::rules) fn add_thing(&mut self, kind: &ThingKind) -> BodyHandle {
        let body = RigidBodyBuilder::dynamic()
            .ccd_enabled(true)
            .angular_damping(0.8)
            .enabled(false);
        let shape = ColliderBuilder::new(hull::shape_of(&kind.hull));
        BodyHandle(
            self.world
                .insert(
                    body,
                    shape.mass(kind.mass_kg).friction(0.7).restitution(0.15),
                )
                .0,
        )
    }

    /// The fixture is there after the next step.
    pub(in crate::rules) fn move_fixture(&mut self, fixture: BodyHandle, pose: Pose) {
        self.world.bodies[fixture.0].set_next_kinematic_position(to_rapier(pose));
    }

    /// The same, as if it had always been there, so that it knocks nothing on its way.
    pub(in crate::rules) fn put_fixture(&mut self, fixture: BodyHandle, pose: Pose) {
        self.world.bodies[fixture.0].set_position(to_rapier(pose), true);
    }

    /// Whether a fixture in that pose would be in the body's way.
    pub(in crate::rules) fn would_touch(
        &self,
        fixture: BodyHandle,
        pose: Pose,
        body: Body,
    ) -> bool {
        let parts = self.world.bodies[fixture.0].colliders().iter();
        parts.map(|&part| &self.world.colliders[part]).any(|part| {
            let at = to_rapier(pose) * part.position_wrt_parent().copied().unwrap_or_default();
            self.overlap(&at, part.shape(), body).is_some()
        })
    }

    /// Puts a thing into the simulation when it comes loose, and takes it out when it is held.
    pub(in crate::rules) fn set_holder(&mut self, thing: BodyHandle, holder: Holder) {
        let is_loose = matches!(holder, Holder::Loose { .. });
        if self.world.bodies[thing.0].is_enabled() == is_loose {
            return;
        }
        let body = &mut self.world.bodies[thing.0];
        body.set_enabled(is_loose);
        if let Holder::Loose {
            pose,
            velocity_m_s,
            spin_rad_s,
            ..
        } = holder
        {
            body.set_position(to_rapier(pose), true);
            body.set_linvel(velocity_m_s, true);
            body.set_angvel(spin_rad_s, true);
        }
    }

    /// Takes a loose thing out of the simulation.
    pub(in crate::rules) fn lift_out(&mut self, thing: BodyHandle) {
        self.world.bodies[thing.0].set_enabled(false);
    }

    /// A loose thing's pose, velocity and spin.
    pub(in crate::rules) fn motion_of(&self, thing: BodyHandle) -> (Pose, Vec3, Vec3) {
        let body = &self.world.bodies[thing.0];
        let pose = Pose::new(body.position().translation, body.position().rotation);
        (pose, body.linvel(), body.angvel())
    }

    pub(in crate::rules) fn remove(&mut self, object: BodyHandle) {
        self.world.remove_body(object.0);
    }

    /// Moves everything on by one tick.
    pub(in crate::rules) fn step(&mut self) {
        self.world.step();
    }
}
