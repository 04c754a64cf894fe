//! The sea slows what falls into it, and holds up what is light enough.

use bevy::prelude::*;

use crate::base::math::TICK_S;
use crate::content::Library;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::physics::{BodyHandle, Physics};
use crate::state::parts::{Holder, Thing, Tide};
use crate::state::{Event, ObjectId};

/// However thin a thing is, it goes from dry to sunk over this depth, or it would chatter on the surface.
const LEAST_DEPTH_M: f32 = 0.08;
const DRAG_PER_S: f32 = 7.0;
const RIGHTING_RAD_S2: f32 = 14.0;
const SPLASH_M_S: f32 = 1.5;

pub(super) fn buoy(
    things: Query<(&ObjectId, &Thing, &BodyHandle)>,
    (library, tides): (Res<Library>, Query<(), Changed<Tide>>),
    mut physics: ResMut<Physics>,
    mut context: ResMut<FrameContext>,
) {
    let sea_m = physics.sea_m;
    for (id, thing, &body) in &things {
        if !matches!(thing.holder, Holder::Loose { pose, .. } if pose.position.y < sea_m + 1.5)
            || tides.is_empty() && physics.is_asleep(body)
        {
            continue;
        }
        let (kind, motion) = (&library.things[&thing.kind], physics.motion_of(body));
        let (centre, size) = (motion.pose.point(kind.centre_of_mass), kind.hull.size());
        let sunk =
            |y: f32| (0.5 + (sea_m - y) / size.min_element().max(LEAST_DEPTH_M)).clamp(0.0, 1.0);
        let share = sunk(centre.y);
        if share == 0.0 {
            continue;
        }
        if -motion.velocity_m_s.y > SPLASH_M_S
            && sunk(centre.y - motion.velocity_m_s.y * TICK_S) == 0.0
        {
            context.push(Event::Splash {
                thing: id.clone(),
                at: centre.with_y(sea_m),
            });
        }
        // A boat floats upright, and anything else on its broadest side.
        let flat = motion.pose.rotation * Vec3::AXES[size.min_position()];
        let up = if kind.is_hollow {
            motion.pose.rotation * Vec3::Y
        } else {
            flat * flat.y.signum()
        };
        let kept = 1.0 - DRAG_PER_S * share.sqrt() * TICK_S;
        let lift_m_s2 = library.tuning.body.gravity_m_s2 * share / kind.material.density;
        physics.set_velocity(
            body,
            motion.velocity_m_s * kept + Vec3::Y * lift_m_s2 * TICK_S,
            motion.spin_rad_s * kept + up.cross(Vec3::Y) * RIGHTING_RAD_S2 * TICK_S,
        );
    }
}
