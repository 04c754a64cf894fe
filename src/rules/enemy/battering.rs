//! A hit dents an enemy, and may knock parts off it.

use bevy::prelude::*;

use crate::base::math::{Place, Pose, Tick, level};
use crate::rules::judge::RulesEnv;
use crate::rules::things;
use crate::state::parts::{Battered, Enemy, Health, Holder};

const MOST_DENTS: usize = 6;
/// How a part flies off: outwards, up, and along the hit.
const OUT_M_S: f32 = 1.2;
const UP_M_S: f32 = 2.0;
const ALONG_M_S: f32 = 0.8;
const TUMBLE_RAD_S: f32 = 7.0;

/// The enemy has lost its health already.
pub(super) fn batter(
    In((entity, line)): In<(Entity, Option<Ray3d>)>,
    enemies: Query<(&Enemy, &Place, &Health, Option<&Battered>)>,
    env: RulesEnv,
    mut commands: Commands,
) -> Result {
    let (enemy, place, health, before) = enemies.get(entity)?;
    let (archetype, mut battered) = (
        &env.library.archetypes[&enemy.archetype],
        before.cloned().unwrap_or_default(),
    );
    let inward = place.pose().inverse();
    let dent = line.map(|it| [inward.point(it.origin), inward.rotation * *it.direction]);
    battered
        .dents
        .extend(dent.filter(|_| battered.dents.len() < MOST_DENTS));
    let along = line.map_or(Vec3::ZERO, |it| *it.direction);
    for shed in archetype
        .sheds
        .iter()
        .skip(battered.shed)
        .take_while(|it| health.share() < it.below)
    {
        let (kind, pivot) = (
            &env.library.things[&shed.thing],
            env.library.prefabs[&archetype.prefab].pivots()[shed.joint],
        );
        let outwards = place.pose().rotation * level(pivot).normalize_or(Vec3::NEG_Z);
        // Clear of the body that it came from, unless a wall is there.
        let (spine, turn) = (
            place.position + Vec3::Y * pivot.y.max(kind.hull.size().y),
            place.pose().rotation,
        );
        let clear = spine + outwards * (archetype.body.radius_m + kind.hull.breadth() / 2.0);
        let centre = if env.physics.is_clear(spine, clear) {
            clear
        } else {
            spine
        };
        let holder = Holder::Loose {
            pose: Pose::new(centre - level(turn * kind.centre_of_mass), turn),
            velocity_m_s: outwards * OUT_M_S + Vec3::Y * UP_M_S + along * ALONG_M_S,
            spin_rad_s: Vec3::Y.cross(outwards) * TUMBLE_RAD_S,
            // It is not the player's doing, so it hurts nobody and draws nobody.
            since: Tick(0),
        };
        things::spawn(&mut commands, &shed.thing, holder, ());
        battered.shed += 1;
    }
    commands.entity(entity).insert(battered);
    Ok(())
}
