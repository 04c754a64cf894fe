//! Enemies. They sense, a tree decides, and legs and arms carry the decision out.

mod attack;
pub mod behaviour;
mod leaves;
mod legs;
mod senses;

use bevy::prelude::*;

pub(super) use senses::Noise;

use crate::content::Content;
use crate::content::level::Marker;
use crate::history::parts::{Attack, Awareness, Enemy, Health, Mind, Route};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((senses::plugin, leaves::plugin, attack::plugin, legs::plugin));
}

pub(super) fn bundle(marker: &Marker<Enemy>, content: &Content) -> impl Bundle {
    let archetype = &content.archetypes[&marker.part.archetype];
    let mind = Mind {
        nodes: vec![0; archetype.tree.nodes.len()],
        ..default()
    };
    (
        (marker.id.clone(), marker.place, marker.part.clone()),
        Health::full(archetype.body.health),
        (Awareness::Calm, mind, Intent::Stand),
        (Route::default(), Attack::default()),
    )
}

/// What a tree has chosen for this tick. It is chosen afresh on every tick, so it is not game
/// state, and halting one branch cannot cancel what another has just chosen.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
enum Intent {
    Stand,
    Face {
        yaw_rad: f32,
    },
    Go {
        to: Vec3,
        speed_m_s: f32,
    },
    /// Begin an attack in this direction.
    Strike {
        yaw_rad: f32,
    },
}
