//! Shows an enemy's dents, and hides the parts that it has lost.

use bevy::prelude::*;

use super::Figure;
use crate::state::parts::{Battered, Enemy};
use crate::view::props::PropMaker;

/// A dent would overhang anything narrower.
const BROAD_M: f32 = 0.14;
/// A hit meets a capsule, so the model is looked for from this far back along it.
const RUN_UP_M: f32 = 1.0;

/// How many of its dents have been put on.
#[derive(Component, Default)]
pub(super) struct Dents(usize);

pub(super) fn show(
    mut enemies: Query<(&Enemy, &Figure, &Battered, &mut Dents), Changed<Battered>>,
    mut maker: PropMaker,
) {
    let library = maker.library.clone();
    for (enemy, figure, battered, mut shown) in &mut enemies {
        let archetype = &library.archetypes[&enemy.archetype];
        for shed in archetype.shed_by(Some(battered)) {
            maker
                .commands
                .entity(figure.joints[shed.joint])
                .insert(Visibility::Hidden);
        }
        for &[at, way] in battered
            .dents
            .iter()
            .skip(std::mem::replace(&mut shown.0, battered.dents.len()))
        {
            // One that passes between its limbs is turned towards its spine.
            let from = at - way * RUN_UP_M;
            let ways = [
                way,
                Vec3::Y * at.y - from,
                figure.torso.1 + Vec3::Y * BROAD_M - from,
            ];
            let mut rays = ways
                .into_iter()
                .filter_map(|it| Some(Ray3d::new(from, Dir3::new(it).ok()?)));
            if let Some((joint, pose)) =
                rays.find_map(|it| library.prefabs[&archetype.prefab].surface_on(it, BROAD_M))
            {
                let parent = joint.map_or(figure.root, |it| figure.joints[it]);
                maker.spawn("dent", (ChildOf(parent), Transform::from(pose)));
            }
        }
    }
}
