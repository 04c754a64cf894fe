//! Keeps each thing's state and its rigid body in step. One that is asleep is not written to.

use bevy::prelude::*;

use super::Impact;
use crate::base::math::TICK_S;
use crate::content::Library;
use crate::rules::physics::{BodyHandle, BodyMotion, Physics, Touched};
use crate::state::parts::{Clock, Holder, Peg, Thing};

/// A thing comes off its peg when it is set moving this fast.
const DISLODGED_M_S: f32 = 0.05;
/// A thin thing that goes this far in a tick can spin its way into a wall.
const FAST_M: f32 = 0.02;
const STEPS_PER_SPEED: f32 = 64.0;

pub(super) fn enter(
    things: Query<(&Thing, &BodyHandle), Or<(Changed<Thing>, Added<BodyHandle>)>>,
    mut pegs: Query<(&Thing, &BodyHandle, &mut Peg), Or<(Changed<Thing>, Changed<Peg>)>>,
    mut physics: ResMut<Physics>,
) {
    for (thing, &body) in &things {
        physics.set_holder(body, thing.holder);
    }
    for (thing, &body, mut peg) in &mut pegs {
        if !matches!(thing.holder, Holder::Loose { velocity_m_s, .. } if velocity_m_s.length() < DISLODGED_M_S)
        {
            peg.set_if_neq(Peg::Off);
        }
        if peg.is_changed() {
            physics.set_hung(body, *peg == Peg::Hung);
        }
    }
}

pub(super) fn read_back(
    mut things: Query<(Entity, &mut Thing, &BodyHandle)>,
    (clock, library): (Single<&Clock>, Res<Library>),
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) {
    let gravity_m_s = Vec3::NEG_Y * library.tuning.body.gravity_m_s2 * TICK_S;
    for (entity, mut thing, &body) in &mut things {
        let Holder::Loose {
            pose: from,
            velocity_m_s: before_m_s,
            spin_rad_s,
            mut since,
        } = thing.holder
        else {
            continue;
        };
        if before_m_s == Vec3::ZERO && spin_rad_s == Vec3::ZERO && physics.is_asleep(body) {
            continue;
        }
        let (kind, mut motion) = (&library.things[&thing.kind], physics.motion_of(body));
        let jolt_m_s = motion.velocity_m_s - before_m_s - gravity_m_s;
        let is_jolted = jolt_m_s.length() > library.handling.things.knock_m_s / 2.0;
        let is_stirring = before_m_s != motion.velocity_m_s;
        let contacts = || physics.contacts(body).take_while(|_| is_stirring);
        let pusher = contacts().find(|it| it.other.is_hand());
        let hardest =
            contacts().max_by(|a, b| a.normal.dot(jolt_m_s).total_cmp(&b.normal.dot(jolt_m_s)));
        let is_squeezed = contacts().any(|it| it.other != Touched::Scenery);
        if pusher.is_some() {
            since = clock.now;
            motion.velocity_m_s = motion
                .velocity_m_s
                .clamp_length_max(library.handling.arm.fastest_m_s);
            physics.set_velocity(body, motion.velocity_m_s, motion.spin_rad_s);
        }
        // A hand, a door or an enemy can press a thing harder than the solver can hold it.
        let [start, end] = [from, motion.pose].map(|pose| pose.point(kind.centre_of_mass));
        let is_stopped =
            (is_squeezed || start.distance(end) > FAST_M) && physics.is_wall_between(start, end);
        if is_stopped {
            motion = BodyMotion {
                pose: from,
                velocity_m_s: Vec3::ZERO,
                spin_rad_s: Vec3::ZERO,
            };
            physics.put(body, from);
            physics.set_velocity(body, Vec3::ZERO, Vec3::ZERO);
        }
        let rounded = |speed: Vec3| (speed * STEPS_PER_SPEED).round() / STEPS_PER_SPEED + 0.0;
        thing.holder = Holder::Loose {
            pose: motion.pose.rounded(),
            velocity_m_s: rounded(motion.velocity_m_s),
            spin_rad_s: rounded(motion.spin_rad_s),
            since,
        };
        if let Some(hardest) = hardest.filter(|_| is_jolted || is_stopped) {
            // The solver may spread one impact over two steps, so the speed of approach counts too.
            let speed_m_s = (-before_m_s.dot(hardest.normal))
                .max(jolt_m_s.dot(hardest.normal) / (1.0 + kind.material.bounce));
            commands.trigger(Impact {
                entity,
                pose: motion.pose,
                at: hardest.point,
                velocity_m_s: -hardest.normal * speed_m_s,
                other: hardest.other,
            });
        }
    }
}
