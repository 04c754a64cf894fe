//! Shows the way to an attack from out of view, from where the player was looking as it began.

use bevy::prelude::*;

use crate::base::Side;
use crate::base::math::{Place, Pose, turn_between, yaw_of};
use crate::content::Library;
use crate::frame::Live;
use crate::state::HandAction;
use crate::state::parts::{Attack, Enemy};
use crate::view::follow::Playhead;
use crate::view::haptics::Feel;
use crate::view::props::PropMaker;
use crate::view::track::{Act, Began};
use crate::view::{Drawn, chevrons};

/// It belongs to this enemy's present attack.
#[derive(Component, Clone)]
pub(super) struct Chevron(Entity);

pub(super) fn point(
    began: On<Began>,
    enemies: Query<(&Enemy, &Place)>,
    (drawn, live): (Res<Drawn>, Live),
    mut maker: PropMaker,
) {
    let (
        Act::WindUp {
            is_off_axis: true, ..
        },
        Ok((enemy, place)),
    ) = (began.act, enemies.get(began.entity))
    else {
        return;
    };
    let (head, library): (Pose, Library) = (drawn.head, maker.library.clone());
    let chest = place.position + Vec3::Y * library.archetypes[&enemy.archetype].body.height_m * 0.6;
    let look = (*library.look.eyes.alert, Chevron(began.entity));
    chevrons::lay((head, chest), look, live.judge().physics, &mut maker);
    let is_left = turn_between(head.heading(), yaw_of(chest - head.position)) > 0.0;
    maker.commands.trigger(Feel(
        if is_left { Side::Left } else { Side::Right },
        HandAction::Load,
    ));
}

pub(super) fn clear(
    chevrons: Query<(Entity, &Chevron)>,
    attacks: Query<&Attack>,
    playhead: Res<Playhead>,
    mut commands: Commands,
) {
    for (entity, &Chevron(enemy)) in &chevrons {
        let blow = attacks
            .get(enemy)
            .ok()
            .and_then(|attack| attack.blow.as_ref());
        if blow.is_none_or(|blow| playhead.tick() >= blow.lands_at) {
            commands.entity(entity).despawn();
        }
    }
}
