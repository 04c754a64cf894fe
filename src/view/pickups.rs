//! Shows triggers: pickups that bob until they are taken, and hazards that flicker.

use bevy::prelude::*;

use super::ComfortOverlay;
use super::follow::Playhead;
use super::props::{PropMaker, shown};
use super::render::{BlobShadow, tint};
use super::teleport_marker::beam;
use crate::base::math::Tick;
use crate::frame::FramePhase;
use crate::state::parts::{Trigger, TriggerEffect, TriggerState};

/// A pickup floats where it can be seen over clutter.
const FLOAT_M: f32 = 0.7;
const SHADOW: BlobShadow = BlobShadow {
    at: Vec3::new(0.0, -0.4, 0.0),
    radius_m: 0.17,
};
const DASH_M: f32 = 0.6;
const MOST_DASHES: f32 = 16.0;
const EMBER: Vec3 = Vec3::new(1.0, 0.12, 0.03);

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
    if let TriggerEffect::Hurt(_) = trigger.effect {
        outline(added.entity, trigger.size, &mut maker);
    }
    if trigger.effect.is_pickup() {
        maker.commands.entity(prop.root).insert((Pickup, SHADOW));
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

/// A dashed line round a hazard's whole box, which its prefab may not fill.
fn outline(hazard: Entity, size: Vec3, maker: &mut PropMaker) {
    let corners = [
        (-1.0, -1.0),
        (1.0, -1.0),
        (1.0, 1.0),
        (-1.0, 1.0),
        (-1.0, -1.0),
    ]
    .map(|(x, z)| Vec3::new(x * size.x / 2.0, 0.04, z * size.z / 2.0));
    for side in corners.windows(2) {
        let dashes = (side[0].distance(side[1]) / DASH_M)
            .clamp(1.0, MOST_DASHES)
            .round();
        for dash in 0..dashes as u8 {
            let [from, to] =
                [0.2, 0.8].map(|end| side[0].lerp(side[1], (f32::from(dash) + end) / dashes));
            maker.spawn("beam", (ChildOf(hazard), beam(from, to, 7.0), tint(EMBER)));
        }
    }
}

fn bob(
    mut pickups: Query<(&ChildOf, &mut Transform, &mut Visibility), With<Pickup>>,
    states: Query<&TriggerState>,
    playhead: Res<Playhead>,
) -> Result {
    let time_s = playhead.seconds_since(Tick(0));
    for (trigger, mut transform, mut visibility) in &mut pickups {
        visibility.set_if_neq(shown(*states.get(trigger.parent())? == TriggerState::Ready));
        transform.translation.y = FLOAT_M + ops::sin(time_s * 1.7) * 0.04;
        transform.rotation = Quat::from_rotation_y(time_s * 0.8);
    }
    Ok(())
}

fn flicker(
    mut flames: Query<&mut Transform, With<Flame>>,
    playhead: Res<Playhead>,
    comfort: Res<ComfortOverlay>,
) {
    for mut flame in &mut flames {
        let time_s = playhead.seconds_since(Tick(0)) + flame.translation.element_sum() * 17.0;
        let leap =
            (ops::sin(time_s * 7.0) * 0.15 + ops::sin(time_s * 11.3) * 0.1) * comfort.flashes;
        flame.scale = Vec3::new(1.0 - leap * 0.5, 1.0 + leap, 1.0 - leap * 0.5);
        flame.rotation = Quat::from_euler(EulerRot::YXZ, time_s, ops::sin(time_s * 4.1) * 0.1, 0.0);
    }
}
