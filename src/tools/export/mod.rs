//! `skerry export`: a level at its start, as glTF 2.0.
//!
//! Start with [`level_as_glb`].

mod document;
mod mesh;

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::base::math::Pose;
use crate::content::Content;
use crate::content::level::Level;
use crate::content::model::square_of;
use crate::content::prefab::Prefab;
use document::GltfDocument;
use mesh::ExportedMesh;

const SEA_M: f32 = 2000.0;

pub fn level_as_glb(level: &Level, content: &Content) -> anyhow::Result<Vec<u8>> {
    let mut document = GltfDocument::default();
    document.add_node("start", level.start.pose(), None);
    for ([x, z], square) in squares(level) {
        let mesh = document.add_mesh("scenery", &square)?;
        document.add_node(&format!("scenery {x} {z}"), default(), mesh);
    }
    let sea = document.add_mesh("sea", &ExportedMesh::plane(SEA_M, *level.sky(content).sea))?;
    document.add_node("sea", Pose::new(Vec3::Y * level.sea_m, Quat::IDENTITY), sea);
    let mut meshes = BTreeMap::new();
    for (name, pose, prefab) in objects(level, content) {
        if !meshes.contains_key(prefab) {
            meshes.insert(
                prefab,
                document.add_mesh(prefab, &at_rest(&content.prefabs[prefab]))?,
            );
        }
        document.add_node(&name, pose, meshes[prefab]);
    }
    level
        .scenery
        .lamps
        .iter()
        .for_each(|it| document.add_lamp(it));
    document.into_glb()
}

fn squares(level: &Level) -> BTreeMap<[i32; 2], ExportedMesh> {
    let mut squares = BTreeMap::<_, ExportedMesh>::new();
    for piece in &level.scenery.pieces {
        squares
            .entry(square_of(piece.pose))
            .or_default()
            .add_piece(piece, Vec3::ZERO);
    }
    for (pose, surface) in &level.scenery.surfaces {
        squares
            .entry(square_of(*pose))
            .or_default()
            .add_surface(surface, *pose);
    }
    squares
}

/// The name, pose and prefab of each object that can be seen at the start.
fn objects<'a>(
    level: &'a Level,
    content: &'a Content,
) -> impl Iterator<Item = (String, Pose, &'a String)> {
    let things = level.things.iter().map(|it| {
        let pose = it.part.thing.holder.loose_pose().unwrap_or(it.place.pose());
        (&it.id, pose, &content.things[&it.part.thing.kind].prefab)
    });
    let fixtures = (level.fixtures.iter()).map(|it| {
        (
            &it.id,
            it.place.pose(),
            &content.mechanisms[&it.part].prefab_name,
        )
    });
    let enemies = level
        .enemies
        .iter()
        .filter(|it| it.part.encounter.is_none());
    let enemies = enemies.map(|it| {
        (
            &it.id,
            it.place.pose(),
            &content.archetypes[&it.part.archetype].prefab,
        )
    });
    let triggers = level.triggers.iter().filter_map(|it| {
        let thing = it
            .part
            .thing
            .as_ref()
            .map(|kind| &content.things[kind].prefab);
        Some((&it.id, it.place.pose(), thing.or(it.part.prefab.as_ref())?))
    });
    let props = level.props.iter().filter(|it| !it.is_hidden);
    let props = props.filter_map(|it| Some((&it.id, it.pose, it.prefab.as_ref()?)));
    (things
        .chain(fixtures)
        .chain(enemies)
        .chain(triggers)
        .chain(props))
    .map(|(id, pose, prefab)| (id.to_string(), pose, prefab))
}

fn at_rest(prefab: &Prefab) -> ExportedMesh {
    let joints = prefab
        .joints
        .iter()
        .map(|it| &it.model)
        .zip(prefab.pivots());
    let mut mesh = ExportedMesh::default();
    for (model, pivot) in joints.chain([(&prefab.model, Vec3::ZERO)]) {
        model.pieces.iter().for_each(|it| mesh.add_piece(it, pivot));
        for (pose, surface) in &model.surfaces {
            mesh.add_surface(surface, Pose::new(pose.position + pivot, pose.rotation));
        }
    }
    mesh
}
