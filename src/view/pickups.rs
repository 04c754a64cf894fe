//! Shows triggers: pickups that bob until they are taken, and hazards that flicker.

use bevy::prelude::*;

use super::Veil;
use super::follow::Playhead;
use super::props::{PropMaker, shown};
use crate::app::FramePhase;
use crate::history::parts::{Trigger, TriggerState};
use crate::math::Tick;

/// A pickup floats where it can be seen over clutter.
const FLOAT_M: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, (bob, flicker).in_set(FramePhase::Draw));
}

#[derive(Component)]
struct Pickup;

/// A joint whose name starts with `flame`.
#[derive(Component)]
struct Flame;

fn dress(added: On<Add, Trigger>, triggers: Query<&Trigger>, mut maker: PropMaker) -> Result {
    let trigger = triggers.get(added.entity)?;
    let Some(prefab) = &trigger.prefab else {
        return Ok(());
    };
    let prop = maker.spawn(prefab, ChildOf(added.entity));
    if trigger.effect.is_pickup() {
        maker.commands.entity(prop.root).insert(Pickup);
    }
    for (_, &joint) in prop
        .joints
        .iter()
        .filter(|(name, _)| name.starts_with("flame"))
    {
        maker.commands.entity(joint).insert(Flame);
    }
    Ok(())
}

fn bob(
    mut pickups: Query<(&ChildOf, &mut Transform, &mut Visibility), With<Pickup>>,
    states: Query<&TriggerState>,
    playhead: Res<Playhead>,
) -> Result {
    let time_s = playhead.seconds_since(Tick(0));
    for (trigger, mut transform, mut visibility) in &mut pickups {
        visibility.set_if_neq(shown(*states.get(trigger.parent())? == TriggerState::Ready));
        transform.translation.y = FLOAT_M + (time_s * 1.7).sin() * 0.04;
        transform.rotation = Quat::from_rotation_y(time_s * 0.8);
    }
    Ok(())
}

fn flicker(
    mut flames: Query<&mut Transform, With<Flame>>,
    playhead: Res<Playhead>,
    veil: Res<Veil>,
) {
    for mut flame in &mut flames {
        let time_s = playhead.seconds_since(Tick(0)) + flame.translation.element_sum() * 17.0;
        let leap = ((time_s * 7.0).sin() * 0.15 + (time_s * 11.3).sin() * 0.1) * veil.flashes;
        flame.scale = Vec3::new(1.0 - leap * 0.5, 1.0 + leap, 1.0 - leap * 0.5);
        flame.rotation = Quat::from_euler(EulerRot::YXZ, time_s, (time_s * 4.1).sin() * 0.1, 0.0);
    }
}
