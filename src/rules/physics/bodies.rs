//! Rigid bodies: fixtures and enemies, which go where they are put, and things, which fall and roll.

use bevy::prelude::*;
use bevy_rapier3d::parry::mass_properties::MassProperties;
use bevy_rapier3d::parry::shape::Shape;
use bevy_rapier3d::rapier::prelude::{
    CoefficientCombineRule, ColliderBuilder, Group, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType,
};

use super::{Body, Physics, collider, layers, to_rapier};
use crate::base::math::Pose;
use crate::content::piece::Piece;
use crate::content::thing::ThingKind;
use crate::state::parts::{FixtureKind, Holder};

/// It stands in for rolling resistance, without which a bottle would never stop.
const SPIN_DAMPING: f32 = 0.8;

/// An object's rigid body. It is made afresh with each start state, so it is not game state.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct BodyHandle(pub(super) RigidBodyHandle);

#[derive(Clone, Copy)]
pub struct BodyMotion {
    pub pose: Pose,
    /// Of its centre of mass.
    pub velocity_m_s: Vec3,
    pub spin_rad_s: Vec3,
}

impl BodyMotion {
    fn of(body: &RigidBody) -> Self {
        Self {
            pose: Pose::new(body.position().translation, body.position().rotation),
            velocity_m_s: body.linvel(),
            spin_rad_s: body.angvel(),
        }
    }
}

/// A thing's colliders, where it is at `pose` on their body. They add no mass.
pub(super) fn colliders_of(kind: &ThingKind, pose: Pose) -> impl Iterator<Item = ColliderBuilder> {
    kind.colliders
        .iter()
        .map(move |(own, form)| collider(form, pose * *own).density(0.0))
}

impl Physics {
    pub(in crate::rules) fn add_fixture(
        &mut self,
        kind: FixtureKind,
        pieces: &[Piece],
        pose: Pose,
    ) -> BodyHandle {
        let body = self
            .world
            .insert_body(RigidBodyBuilder::fixed().pose(to_rapier(pose)));
        let layer = if kind == FixtureKind::Furniture {
            layers::FURNITURE
        } else {
            layers::SCENERY
        };
        for piece in pieces.iter().filter(|piece| piece.solid) {
            let part =
                collider(&piece.form, piece.pose).collision_groups(layers::on(layer, Group::ALL));
            self.world.insert_collider(part, Some(body));
        }
        BodyHandle(body)
    }

    /// An upright capsule, for hands and things to meet.
    pub(in crate::rules) fn add_enemy(
        &mut self,
        feet: Vec3,
        radius_m: f32,
        height_m: f32,
    ) -> BodyHandle {
        let [low, high] = [radius_m, (height_m - radius_m).max(radius_m)].map(|y| Vec3::Y * y);
        let shape = ColliderBuilder::capsule_from_endpoints(low, high, radius_m)
            .collision_groups(layers::on(layers::ENEMY, Group::ALL));
        BodyHandle(
            self.world
                .insert(
                    RigidBodyBuilder::kinematic_position_based().translation(feet),
                    shape,
                )
                .0,
        )
    }

    /// It is out of the simulation until [`set_holder`](Self::set_holder) says that it is loose.
    pub(in crate::rules) fn add_thing(&mut self, kind: &ThingKind) -> BodyHandle {
        let mut mass: MassProperties = kind.hull.hull().mass_properties(1.0);
        mass.set_mass(kind.mass_kg, true);
        let body = RigidBodyBuilder::dynamic()
            .additional_mass_properties(mass)
            .ccd_enabled(true)
            .angular_damping(SPIN_DAMPING)
            .enabled(false);
        let body = self.world.insert_body(body);
        for part in colliders_of(kind, Pose::default()) {
            let part = part
                .friction(kind.material.friction)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .restitution(kind.material.bounce)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .collision_groups(layers::on(layers::LOOSE, Group::ALL));
            self.world.insert_collider(part, Some(body));
        }
        BodyHandle(body)
    }

    /// A fixture is kinematic only while it moves. Rounding gives a kinematic body a tiny velocity even at
    /// rest, which would keep whatever lies in a drawer awake for ever.
    pub(in crate::rules) fn move_fixture(&mut self, body: BodyHandle, pose: Pose) {
        self.world.bodies[body.0].set_body_type(RigidBodyType::KinematicPositionBased, true);
        self.move_kinematic(body, pose);
        self.moving.retain(|&it| it != body);
        self.moved.push(body);
    }

    /// It is there after the next step.
    pub(in crate::rules) fn move_kinematic(&mut self, body: BodyHandle, pose: Pose) {
        self.world.bodies[body.0].set_next_kinematic_position(to_rapier(pose));
    }

    /// It is there at once, and knocks nothing on its way.
    pub(in crate::rules) fn put(&mut self, body: BodyHandle, pose: Pose) {
        self.world.bodies[body.0].set_position(to_rapier(pose), true);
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
            part.collision_groups().memberships == layers::SCENERY
                && self.overlap(&at, part.shape(), body).is_some()
        })
    }

    /// Puts a thing into the simulation when it comes loose, and takes it out when it is held.
    pub(in crate::rules) fn set_holder(&mut self, thing: BodyHandle, holder: Holder) {
        let is_loose = matches!(holder, Holder::Loose { .. });
        if self.world.bodies[thing.0].is_enabled() == is_loose {
            return;
        }
        self.world.bodies[thing.0].set_enabled(is_loose);
        if let Holder::Loose {
            pose,
            velocity_m_s,
            spin_rad_s,
            ..
        } = holder
        {
            self.put(thing, pose);
            self.set_velocity(thing, velocity_m_s, spin_rad_s);
            self.spare_from_hands(thing);
        }
    }

    /// A thing on a peg has no weight, and may overlap its wall and its neighbours.
    pub(in crate::rules) fn set_hung(&mut self, thing: BodyHandle, is_hung: bool) {
        self.world.bodies[thing.0].set_gravity_scale(f32::from(!is_hung), true);
        self.set_meets(thing, layers::SCENERY | layers::HUNG, !is_hung);
        for &part in self.world.bodies[thing.0].colliders() {
            let mut groups = self.world.colliders[part].collision_groups();
            groups.memberships = if is_hung { layers::HUNG } else { layers::LOOSE };
            self.world.colliders[part].set_collision_groups(groups);
        }
    }

    pub(super) fn set_meets(&mut self, thing: BodyHandle, layers: Group, does_meet: bool) {
        for &part in self
            .world
            .bodies
            .get(thing.0)
            .map_or(&[][..], RigidBody::colliders)
        {
            let mut groups = self.world.colliders[part].collision_groups();
            groups.filter.set(layers, does_meet);
            self.world.colliders[part].set_collision_groups(groups);
        }
    }

    /// Takes a loose thing out of the simulation.
    pub(in crate::rules) fn lift_out(&mut self, thing: BodyHandle) {
        self.world.bodies[thing.0].set_enabled(false);
    }

    pub(in crate::rules) fn motion_of(&self, body: BodyHandle) -> BodyMotion {
        BodyMotion::of(&self.world.bodies[body.0])
    }

    pub(in crate::rules) fn is_asleep(&self, body: BodyHandle) -> bool {
        self.world.bodies[body.0].is_sleeping()
    }

    /// It wakes one that is asleep, and lets one that is awake go on falling asleep.
    pub(in crate::rules) fn set_velocity(
        &mut self,
        body: BodyHandle,
        velocity_m_s: Vec3,
        spin_rad_s: Vec3,
    ) {
        let body = &mut self.world.bodies[body.0];
        let is_asleep = body.is_sleeping();
        body.set_linvel(velocity_m_s, is_asleep);
        body.set_angvel(spin_rad_s, is_asleep);
    }

    /// Gives a thing so many newton-seconds, at a point in the world.
    pub(in crate::rules) fn shove(&mut self, thing: BodyHandle, impulse: Vec3, at: Vec3) {
        self.world.bodies[thing.0].apply_impulse_at_point(impulse, at, true);
    }

    pub(in crate::rules) fn remove(&mut self, object: BodyHandle) {
        self.world.remove_body(object.0);
    }

    /// Moves everything on by one tick.
    pub(in crate::rules) fn step(&mut self) {
        for stopped in std::mem::replace(&mut self.moving, std::mem::take(&mut self.moved)) {
            self.world.bodies[stopped.0].set_body_type(RigidBodyType::Fixed, false);
        }
        self.world.step();
        self.end_sparing();
    }
}
