//! High contrast: a thick yellow outline round each enemy, and a thin blue one round what can be used. The two
//! colours stay apart in each kind of colour blindness.

use bevy::prelude::*;

use super::Drawn;
use super::render::Outlined;
use super::things::HandHold;
use crate::frame::FramePhase;
use crate::state::parts::{Enemy, Fixture, Health, Thing};
use crate::state::settings::{Settings, Switch};

const ENEMY: Outlined = Outlined {
    colour: Vec3::new(1.9, 1.2, 0.0),
    width_rad: 0.0042,
};
const USABLE: Outlined = Outlined {
    colour: Vec3::new(0.03, 0.5, 2.0),
    width_rad: 0.0024,
};
/// Loose things that are further off would only be clutter. An outline grows in over the last metre.
const THINGS_WITHIN_M: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Enemy, Outlined>()
        .register_required_components::<HandHold, Outlined>()
        .add_systems(Update, outline.in_set(FramePhase::Draw));
}

fn outline(
    mut objects: Query<(
        &mut Outlined,
        &Transform,
        Has<Fixture>,
        Option<&Thing>,
        Option<&Health>,
    )>,
    (settings, drawn): (Single<&Settings>, Res<Drawn>),
    mut was_on: Local<bool>,
) {
    let is_on = settings.high_contrast == Switch::On;
    if !std::mem::replace(&mut *was_on, is_on) && !is_on {
        return;
    }
    for (mut outline, transform, is_fixture, thing, health) in &mut objects {
        let (kind, share) = match thing {
            Some(thing) => {
                let nearness = (THINGS_WITHIN_M
                    - transform.translation.distance(drawn.head.position))
                .clamp(0.0, 1.0);
                (
                    USABLE,
                    nearness * f32::from(thing.holder.loose_pose().is_some()),
                )
            }
            None if is_fixture => (USABLE, 1.0),
            None => (ENEMY, health.is_some_and(|it| it.is_alive()).into()),
        };
        *outline = Outlined {
            width_rad: kind.width_rad * share * f32::from(is_on),
            ..kind
        };
    }
}
