//! Shows enemies: their bodies, their lamps, and the way to one that attacks from out of view.
//!
//! Start with `posing.rs` for animation, and `lamps.rs` for telegraphs.

mod battering;
mod falling;
mod jolting;
mod lamps;
mod pointing;
mod posing;
mod removable;
mod shadows;

use bevy::prelude::*;

use super::props::{PropMaker, shown};
use super::render::{BlobShadow, CastShadow};
use crate::frame::FramePhase;
use crate::state::parts::{Enemy, Presence};

pub(super) fn plugin(app: &mut App) {
    let drawing = (
        (
            show_those_present,
            posing::pace,
            (posing::pose, jolting::jolt, falling::fall).chain(),
            removable::show,
            battering::show,
        ),
        (
            lamps::light_eyes,
            lamps::warn,
            shadows::cast,
            pointing::clear,
        ),
    );
    app.add_observer(dress)
        .add_observer(pointing::point)
        .add_observer(falling::begin)
        .add_systems(Update, drawing.chain().in_set(FramePhase::Draw));
}

/// The entities of an enemy's prefab.
#[derive(Component)]
struct Figure {
    root: Entity,
    /// In the prefab's order.
    joints: Vec<Entity>,
    /// The joint of that name or else the root, with its place at rest.
    torso: (Entity, Vec3),
}

fn dress(added: On<Add, Enemy>, enemies: Query<&Enemy>, mut maker: PropMaker) -> Result {
    let library = maker.library.clone();
    let archetype = &library.archetypes[&enemies.get(added.entity)?.archetype];
    let prop = maker.spawn(&archetype.prefab, ChildOf(added.entity));
    let prefab = &library.prefabs[&archetype.prefab];
    let torso = prefab.joint_indices().get("torso").copied();
    let figure = Figure {
        root: prop.root,
        torso: torso.map_or((prop.root, Vec3::ZERO), |it| {
            (prop.skeleton[it], prefab.pivots()[it])
        }),
        joints: prop.skeleton,
    };
    let lamps = lamps::fit(
        added.entity,
        archetype,
        &figure,
        prop.joints.get("eye").copied(),
        &mut maker,
    );
    let parts = (
        removable::fit(archetype, &figure, &mut maker),
        figure,
        lamps,
        posing::Gait::default(),
        battering::Dents::default(),
        posing::Weights::default(),
        CastShadow::default(),
        BlobShadow {
            at: Vec3::Y * archetype.body.radius_m * 0.9,
            radius_m: archetype.body.radius_m * 1.1,
        },
    );
    maker.commands.entity(added.entity).insert(parts);
    Ok(())
}

fn show_those_present(mut enemies: Query<(&Presence, &mut Visibility), Changed<Presence>>) {
    for (&presence, mut visibility) in &mut enemies {
        *visibility = shown(presence == Presence::Present);
    }
}
