//! Enemy AI. Perception fills in a blackboard, a behaviour tree leaves orders, and locomotion and the
//! attacks carry them out.
//!
//! Start with `decisions.rs`.

mod attack;
mod battering;
pub mod behaviour;
mod blackboard;
mod colliders;
mod cover;
mod crowd;
mod damage;
mod dazzling;
mod decisions;
mod encounters;
mod inspection;
mod leaves;
mod locomotion;
mod pathfinding;
mod perception;
mod stand_off;
mod stripping;

use bevy::prelude::*;

pub(super) use colliders::EnemyCollider;
pub(super) use damage::{Struck, fall, strikes};
pub(super) use dazzling::Unshuttered;
pub use inspection::Inspection;
pub(super) use stripping::pull_key;

use crate::content::Content;
use crate::content::level::Marker;
use crate::state::ObjectId;
use crate::state::parts::{
    AiState, Attack, Awareness, Enemy, EnemyPosture, Health, NavPath, Presence,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        encounters::plugin,
        perception::plugin,
        decisions::plugin,
        cover::plugin,
        attack::plugin,
        locomotion::plugin,
        damage::plugin,
        dazzling::plugin,
        colliders::plugin,
    ));
}

/// Every enemy is made with its level or its wave, those in reserve too, so that none is made in a fight.
pub(super) fn spawn(world: &mut World, marker: &Marker<Enemy>, content: &Content) {
    let mut enemy = world.spawn(bundle(marker.id.clone(), marker.part.clone(), content));
    enemy.insert(marker.place);
    if marker.part.encounter.is_none() {
        enemy.insert((Presence::Present, Active));
    }
}

/// One that is in reserve.
pub(super) fn bundle(id: ObjectId, enemy: Enemy, content: &Content) -> impl Bundle + use<> {
    let archetype = &content.archetypes[&enemy.archetype];
    let ai = AiState {
        nodes: vec![0; archetype.trees.forest.nodes.len()],
        tree: archetype.trees.root(Awareness::Calm, 0),
        ..default()
    };
    (
        (id, enemy.post, enemy, Presence::Reserve),
        Health::full(archetype.body.health),
        (Awareness::Calm, ai, EnemyPosture::Upright),
        (NavPath::default(), Attack::default()),
    )
}

/// An enemy that is in the level and has not fallen. It follows from the game state.
#[derive(Component)]
#[require(perception::Sighting, Orders)]
pub(super) struct Active;

/// What a tree has chosen. It is chosen afresh whenever the tree is ticked, so it is not game
/// state, and halting one branch cannot cancel what another has just chosen.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
struct Orders {
    motion: Motion,
    bearing: EnemyPosture,
    /// Begin this one of its attacks.
    attack: Option<usize>,
    search: Option<Search>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Stand,
    Face {
        yaw_rad: f32,
    },
    Go {
        to: Vec3,
        speed_m_s: f32,
        /// It has arrived when it is this near.
        within_m: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Search {
    Cover,
    /// Nearer to the player than the enemy now is.
    NearerCover,
    Refuge,
    /// Where the player might be, near its lead.
    HidingPlace,
}
