//! Things that nobody holds.

use bevy::prelude::*;

use super::HandsSwapped;
use crate::base::math::Tick;
use crate::content::Library;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::noise::{Noise, NoiseKind};
use crate::rules::physics::{BodyHandle, Physics};
use crate::rules::stage::OnStage;
use crate::state::parts::{Clock, Holder, Holster, Thing, Tool};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId};

/// A change of velocity this great in one tick is heard.
const KNOCK_M_S: f32 = 0.9;
/// And one this great, of a thing that the player has let go of, is heard by enemies and birds.
const NOISE_M_S: f32 = 2.5;
const SUNK_M: f32 = 1.0;

pub(super) fn tumble(
    mut things: Query<(&ObjectId, &mut Thing, &BodyHandle)>,
    mut physics: ResMut<Physics>,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    for (_, thing, &body) in &things {
        physics.set_holder(body, thing.holder);
    }
    physics.step();
    for (id, mut thing, &body) in &mut things {
        if let Holder::Loose {
            pose,
            velocity_m_s,
            spin_rad_s,
            since,
        } = &mut thing.holder
        {
            let before_m_s = *velocity_m_s;
            (*pose, *velocity_m_s, *spin_rad_s) = physics.motion_of(body);
            let jolt_m_s = velocity_m_s.distance(before_m_s);
            if jolt_m_s > NOISE_M_S && *since > Tick(0) {
                commands.trigger(Noise {
                    at: pose.position,
                    source: NoiseKind::Thrown,
                });
            }
            if jolt_m_s > KNOCK_M_S {
                context.push(Event::Knock {
                    thing: id.clone(),
                    at: pose.position,
                });
            }
        }
    }
}

/// A dropped tool comes back to a holster, as does whatever is in a hand that has gone out of use.
/// Anything else that goes into the sea is gone.
pub(super) fn recover(
    mut things: Query<(Entity, &mut Thing, &BodyHandle, Option<&Tool>)>,
    game: Single<(&Clock, &Settings)>,
    (library, stage): (Res<Library>, Res<OnStage>),
    mut physics: ResMut<Physics>,
    mut commands: Commands,
) {
    let mut taken: Vec<Holder> = things
        .iter()
        .map(|(_, thing, ..)| thing.holder)
        .filter(|h| matches!(h, Holder::Holster(_)))
        .collect();
    let (clock, settings) = *game;
    for (entity, mut thing, &body, tool) in &mut things {
        let is_due = match (thing.holder, tool) {
            (Holder::Loose { since, .. }, Some(_)) => {
                clock.now >= since.after(library.tuning.hands.tool_return_s)
            }
            (Holder::Loose { pose, .. }, None) if pose.position.y < stage.level.sea_m - SUNK_M => {
                physics.remove(body);
                commands.entity(entity).despawn();
                false
            }
            (holder, _) => holder.hand().is_some_and(|side| !settings.uses(side)),
        };
        let mut holsters = Holster::preferred(tool.copied()).map(Holder::Holster);
        if is_due && let Some(free) = holsters.find(|holster| !taken.contains(holster)) {
            thing.holder = free;
            taken.push(free);
        }
    }
}

/// What was in the main hand is still in the main hand.
pub(super) fn change_hands(_: On<HandsSwapped>, mut things: Query<&mut Thing>) {
    for mut thing in &mut things {
        if let Holder::Hand { side, .. } | Holder::Flying { side, .. } = &mut thing.holder {
            *side = side.other();
        }
    }
}
