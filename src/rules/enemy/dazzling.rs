//! A lantern that opens in an enemy's face leaves it open to a counter.

use bevy::prelude::*;

use super::Active;
use crate::base::math::{Place, turn_between, yaw_of};
use crate::rules::delta_recorder::FrameContext;
use crate::rules::judge::RulesEnv;
use crate::state::parts::{AiState, Attack, Enemy, Health};
use crate::state::{Event, ObjectId};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dazzle);
}

/// The lantern's shutter has opened, here.
#[derive(Event)]
pub(in crate::rules) struct Unshuttered(pub Vec3);

fn dazzle(
    light: On<Unshuttered>,
    mut enemies: Query<
        (
            &ObjectId,
            &Enemy,
            &Place,
            &Health,
            &mut AiState,
            &mut Attack,
        ),
        With<Active>,
    >,
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
) {
    let (tuning, now, lantern) = (&env.library.tactics.dazzling, env.clock.now, light.0);
    for (id, enemy, place, &health, mut ai, mut attack) in &mut enemies {
        let archetype = &env.library.archetypes[&enemy.archetype];
        let eye = archetype.senses.eye(*place);
        let off_axis_rad = turn_between(place.yaw_rad, yaw_of(lantern - eye)).abs();
        if let Some(dazzled_s) = archetype.dazzled_s(health)
            && enemy.wakes.is_empty()
            && now >= ai.wary_until
            && eye.distance(lantern) <= tuning.range_m
            && off_axis_rad <= tuning.cone_deg.to_radians() / 2.0
            && env.physics.is_clear(lantern, eye)
        {
            ai.wary_until = now.after(tuning.wary_s);
            context.push(Event::Dazzle { actor: id.clone() });
            context.push(attack.flinch(id, now, dazzled_s));
            attack.open_up(now.after(dazzled_s));
        }
    }
}
