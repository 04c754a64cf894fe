//! The player's body, and the play space that carries the head and hands.
//!
//! Start with `gate.rs`, through which every move of the play space goes.

mod body;
mod buttons;
mod gate;
mod stance;
mod steering;
mod walking;

use bevy::prelude::*;

pub(super) use buttons::Presses;
pub(super) use gate::{Player, PlayerItem, PlayerReadOnly, PlayerReadOnlyItem, restore_play_space};
pub use steering::facing_on_landing;
pub(super) use steering::land;

use crate::base::Poses;
use crate::base::math::Place;

use crate::content::level::Level;
use crate::content::tuning::Tuning;
use crate::state::ObjectId;
use crate::state::parts::{
    Buttons, Dose, Fingers, Footing, Gesture, Glance, Health, Momentum, MoveCause, Moves, Stance,
    Stride, Torso,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        buttons::plugin,
        stance::plugin,
        steering::plugin,
        body::plugin,
        gate::plugin,
    ))
    .add_observer(respawn);
}

/// The play space is turned so that a head with these `poses` faces the way that the level starts.
pub(super) fn bundle(level: &Level, tuning: &Tuning, poses: Poses) -> impl Bundle {
    let stance = Stance {
        height_m: tuning.body.height_m,
        lift_m: 0.0,
        is_crouched: false,
        forward_rad: poses.head.heading(),
        teleport_debt_m: 0.0,
    };
    (
        (
            ObjectId::player(),
            level.start,
            Health::full(tuning.game.health),
        ),
        gate::bundle(Place::new(
            level.start.position,
            level.start.yaw_rad - poses.head.heading(),
        )),
        (
            Footing::Arriving,
            stance,
            Torso::under(poses.head),
            Stride::default(),
        ),
        (
            poses,
            Buttons::default(),
            Fingers::default(),
            Gesture::Centred,
            Glance::Away,
        ),
        (Moves::default(), Momentum::default(), Dose::default()),
    )
}

/// The player has chosen to go on from this checkpoint.
#[derive(Event)]
pub(super) struct Respawned(pub Place);

fn respawn(respawned: On<Respawned>, player: Single<(Player, &mut Health)>) {
    let (mut player, mut health) = player.into_inner();
    player.turn(
        MoveCause::Arrival,
        respawned.0.yaw_rad - player.head().heading(),
    );
    *player.feet = respawned.0;
    *player.footing = Footing::Arriving;
    health.points = health.full;
}
