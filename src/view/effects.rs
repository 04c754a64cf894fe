//! Which particles go with which action.

use bevy::prelude::*;

use super::particles::Burst;
use super::track::{Act, Began};
use crate::base::math::Place;
use crate::content::Library;
use crate::state::HitZone;
use crate::state::parts::{Enemy, Tern, Thing};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(scatter);
}

fn scatter(
    began: On<Began>,
    (enemies, terns, things): (Query<(&Enemy, &Place)>, Query<&Tern>, Query<&Thing>),
    library: Res<Library>,
    mut commands: Commands,
) {
    let chest = enemies.get(began.entity).ok().map(|(enemy, place)| {
        let archetype = &library.archetypes[&enemy.archetype];
        let weak_point = archetype.weak_point.as_ref().map(|weak| weak.at);
        place
            .pose()
            .point(weak_point.unwrap_or(Vec3::Y * archetype.body.height_m * 0.7))
    });
    let (at, emitters): (_, &[_]) = match began.act {
        Act::Burst { at } => (Some(at), &["flash", "embers"]),
        Act::Splash { at } => (Some(at), &["splash"]),
        Act::Break { at } => {
            let breakage = things
                .get(began.entity)
                .ok()
                .and_then(|it| library.things[&it.kind].material.breakage.as_ref());
            return breakage
                .into_iter()
                .for_each(|it| commands.trigger(Burst(it.splinters.clone(), at)));
        }
        Act::Ricochet { at } => (Some(at), &["ricochet"]),
        Act::Blast { at } => (Some(at), &["fireball", "sparks", "smoke"]),
        Act::Launch { from } | Act::Lob { from } => (Some(from), &["muzzle_steam"]),
        Act::Foam { at } => (Some(at + Vec3::Y * 0.15), &["foam"]),
        Act::Dent(Some(HitZone::WeakPoint)) | Act::Rally => (chest, &["sparks", "steam"]),
        Act::Fall => (chest, &["flash", "sparks", "smoke"]),
        Act::Startle => (
            terns
                .get(began.entity)
                .ok()
                .map(|tern| tern.perch.position + Vec3::Y * 0.3),
            &["feathers"],
        ),
        _ => return,
    };
    for (at, &emitter) in at.into_iter().cycle().zip(emitters) {
        commands.trigger(Burst(library.look.emitters[emitter].clone(), at));
    }
}
