//! `skerry export`, as another program reads it.

use std::fs;

use bevy::prelude::*;
use gltf::{Gltf, Semantic};

use crate::harness::process::Sandbox;
use crate::harness::{content, shipped};

#[test]
fn a_level_is_written_with_its_start_sea_scenery_objects_and_lamps() {
    let (sandbox, level) = (Sandbox::new(), &shipped("landing").level);
    assert_eq!(sandbox.run("export landing -o it.glb").status, Some(0));
    let gltf = Gltf::from_slice(&fs::read(sandbox.path("it.glb")).unwrap()).unwrap();
    let named = |name| gltf.nodes().find(|it| it.name() == Some(name));
    let at = |name| Vec3::from(named(name).unwrap().transform().decomposed().0);
    assert_eq!(
        (at("start"), at("quay-watchman")),
        (level.start.position, Vec3::new(-4.0, 1.4, 1.8))
    );
    for name in ["sea", "scenery 0 1", "works-key", "loft-winch", "pinion"] {
        assert!(named(name).unwrap().mesh().is_some(), "{name}");
    }
    assert!(named("jetty-keeper").is_none() && named("street-relief-1").is_none());
    assert_eq!(
        gltf.nodes().filter_map(|it| it.light()).count(),
        level.scenery.lamps.len()
    );

    let mut scenery_triangles = 0;
    for (mesh, primitive) in gltf
        .meshes()
        .flat_map(|mesh| mesh.primitives().map(move |it| (mesh.name(), it)))
    {
        let wanted = [
            Semantic::Normals,
            Semantic::Colors(0),
            Semantic::TexCoords(0),
        ];
        assert!(wanted.iter().all(|it| primitive.get(it).is_some()));
        scenery_triangles +=
            primitive.indices().unwrap().count() / 3 * usize::from(mesh == Some("scenery"));
    }
    let pieces = level
        .scenery
        .pieces
        .iter()
        .filter(|it| it.showing == skerry::content::piece::Showing::Drawn);
    let chamfered: usize = pieces.map(|it| it.finished().triangles().count()).sum();
    assert_eq!(
        scenery_triangles,
        chamfered + level.scenery.surface_triangles
    );
}

#[test]
fn every_level_can_be_read_back_and_no_file_is_written_over() {
    let sandbox = Sandbox::new();
    for name in content().files.levels().into_keys() {
        sandbox.run(&format!("export {name} -o {name}.glb"));
        Gltf::from_slice(&fs::read(sandbox.path(&format!("{name}.glb"))).unwrap()).unwrap();
    }
    let before = fs::read(sandbox.path("range.glb")).unwrap();
    sandbox
        .run("export landing -o range.glb")
        .assert_failed_saying(&["range.glb"]);
    assert!(fs::read(sandbox.path("range.glb")).unwrap() == before);
}
