//! An enemy's key, which turns as it lives, or its plate, which lifts as it fires.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::Figure;
use crate::base::math::Tick;
use crate::content::archetype::{Archetype, RemovableRole};
use crate::frame::Live;
use crate::state::parts::{Attack, Enemy, Health, Stripped};
use crate::view::follow::Playhead;
use crate::view::props::{PropMaker, shown};

const KEY_TURNS_A_SECOND: f32 = 0.3;
const LIFTED_RAD: f32 = 2.0;
const LIFT_PER_S: f32 = 25.0;

/// The entity that shows it.
#[derive(Component)]
pub(super) struct WornPart(Option<Entity>);

pub(super) fn fit(archetype: &Archetype, figure: &Figure, maker: &mut PropMaker) -> WornPart {
    let (library, (parent, pivot)) = (maker.library.clone(), figure.torso);
    WornPart(archetype.removable.as_ref().map(|part| {
        let placed = (
            ChildOf(parent),
            Transform::from_translation(part.at - pivot),
        );
        maker
            .spawn(&library.things[&part.thing].prefab, placed)
            .root
    }))
}

pub(super) fn show(
    enemies: Query<(&Enemy, &WornPart, &Attack, &Health, Has<Stripped>)>,
    mut parts: Query<(&mut Transform, &mut Visibility)>,
    (playhead, time, live): (Res<Playhead>, Res<Time>, Live),
) -> Result {
    for (enemy, worn, attack, health, is_stripped) in &enemies {
        let archetype = &live.content().archetypes[&enemy.archetype];
        let Some((entity, part)) = worn.0.zip(archetype.removable.as_ref()) else {
            continue;
        };
        let (mut transform, mut visibility) = parts.get_mut(entity)?;
        visibility.set_if_neq(shown(!is_stripped));
        match part.role {
            RemovableRole::Key if health.is_alive() => {
                let turns = playhead.seconds_since(Tick(0)) * KEY_TURNS_A_SECOND;
                transform.rotation = Quat::from_rotation_z(turns.fract() * TAU);
            }
            RemovableRole::Key => {}
            RemovableRole::Plate => {
                let lifted = Quat::from_rotation_x(
                    LIFTED_RAD * f32::from(!archetype.is_shut(attack, playhead.tick())),
                );
                transform
                    .rotation
                    .smooth_nudge(&lifted, LIFT_PER_S, time.delta_secs());
            }
        }
    }
    Ok(())
}
