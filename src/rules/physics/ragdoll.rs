//! A jointed body that falls among a copy of the solids near it. It is only ever shown, so nothing in the game depends on it.

use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::rapier::prelude::{
    ColliderBuilder, GenericJointBuilder, JointAxesMask, JointAxis, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};

use super::{Physics, hull, layers, to_rapier};
use crate::base::math::{Convex, Pose, TICK_S};

/// It gets no further than this from where it stood.
const RANGE_M: f32 = 3.5;
/// How far a joint gives either way, about X, Y and Z.
const GIVE_RAD: [(JointAxis, f32); 3] = [
    (JointAxis::AngX, 1.2),
    (JointAxis::AngY, 0.4),
    (JointAxis::AngZ, 0.6),
];
/// Masses go by length and not by volume, because a joint between very unlike masses shakes.
const KG_PER_M: f32 = 10.0;
const KNUCKLE_M: f32 = 0.07;
const SPIN_DAMPING: f32 = 2.5;

pub struct RagdollBone {
    /// The index of an earlier bone.
    pub parent: Option<usize>,
    /// Of its pivot, in the world.
    pub pose: Pose,
    /// Its corners, from that.
    pub points: Vec<Vec3>,
    pub velocity_m_s: Vec3,
}

pub struct Ragdoll {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Physics {
    pub fn ragdoll(&self, feet: Vec3, bones: &[RagdollBone]) -> Ragdoll {
        let mut world = PhysicsWorld::new();
        world.gravity = self.world.gravity;
        world.integration_parameters.dt = TICK_S;
        let bounds = Aabb::new(feet - RANGE_M, feet + RANGE_M);
        for (_, solid) in self
            .world
            .intersect_aabb_conservative(bounds, layers::only(layers::SCENERY))
        {
            world.insert_collider(
                ColliderBuilder::new(solid.shared_shape().clone()).position(*solid.position()),
                None,
            );
        }
        let mut bodies = Vec::new();
        for bone in bones {
            let length_m = bone
                .points
                .iter()
                .map(|it| it.length())
                .fold(KNUCKLE_M * 4.0, f32::max);
            let hull = Convex::around_outermost(&bone.points)
                .map(|it| ColliderBuilder::new(hull::shape_of(&it)));
            let shape = hull
                .unwrap_or(ColliderBuilder::ball(KNUCKLE_M))
                .mass(length_m * KG_PER_M)
                .collision_groups(layers::on(layers::ENEMY, layers::SCENERY));
            let body = RigidBodyBuilder::dynamic()
                .pose(to_rapier(bone.pose))
                .linvel(bone.velocity_m_s)
                .angular_damping(SPIN_DAMPING);
            let (body, _) = world.insert(body, shape);
            if let Some(parent) = bone.parent {
                let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
                    .local_frame1(to_rapier(bones[parent].pose.inverse() * bone.pose));
                let joint = GIVE_RAD
                    .into_iter()
                    .fold(ball, |joint, (axis, rad)| joint.limits(axis, [-rad, rad]));
                world.insert_impulse_joint(bodies[parent], body, joint);
            }
            bodies.push(body);
        }
        Ragdoll { world, bodies }
    }
}

impl Ragdoll {
    /// Moves it on by one tick.
    pub fn step(&mut self) {
        self.world.step();
    }

    /// Each bone's, in the world.
    pub fn poses(&self) -> impl Iterator<Item = Pose> {
        let positions = self
            .bodies
            .iter()
            .map(|&it| self.world.bodies[it].position());
        positions.map(|it| Pose::new(it.translation, it.rotation))
    }
}
