//! Prefabs from glTF files: good ones, broken ones, and ones that change as the game runs.

use std::fs;
use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy::prelude::*;
use proptest::prelude::*;
use serde_json::{Value, json};
use skerry::content::animation::{ClipTime, JointPose};
use skerry::content::{Content, ContentError, Files};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::HotReload;

use crate::harness::process::Sandbox;
use crate::harness::{Scene, assert_near, seeded};

const MODEL: &str = "mod/prefabs/screen.gltf";
const LEVEL: &str = "title = 'Yard'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
    shapes = [{ box = [16, 1, 16], at = [0, -1, 0], paint = 'flags' }, { prefab = 'screen' }]\n";

/// The data of [`screen`].
fn buffer() -> Vec<u8> {
    let corners = (0..8).map(|it: u8| [1, 2, 4].map(|bit| f32::from(it & bit != 0) - 0.5));
    let corners = Vec::from_iter(corners.flatten());
    let quarter_turn = Quat::from_rotation_y(90f32.to_radians()).to_array();
    let keys = [&[0.0, 1.0][..], &Quat::IDENTITY.to_array(), &quarter_turn].concat();
    let faces = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6u8],
    ];
    let numbers = corners.into_iter().chain(keys).flat_map(f32::to_le_bytes);
    numbers
        .chain(
            faces
                .into_iter()
                .flat_map(|[a, b, c, d]| [a, b, c, a, c, d]),
        )
        .collect()
}

/// A box 6 m wide, 3 m high and 0.2 m thick, with its middle at this Z.
fn screen(z: f32) -> Value {
    let view =
        |from: u32, to: u32| json!({ "buffer": 0, "byteOffset": from, "byteLength": to - from });
    let accessor = |view: u8, component: u32, count: u8, shape: &str| json!({ "bufferView": view, "componentType": component, "count": count, "type": shape });
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "board", "mesh": 0, "translation": [0, 1.5, z], "scale": [6, 3, 0.2] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 3 }] }],
        "accessors": [accessor(0, 5126, 8, "VEC3"), accessor(1, 5126, 2, "SCALAR"), accessor(2, 5126, 2, "VEC4"), accessor(3, 5121, 36, "SCALAR")],
        "bufferViews": [view(0, 96), view(96, 104), view(104, 136), view(136, 172)],
        "buffers": [{ "byteLength": 172, "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(buffer())) }],
    })
}

fn turning_screen() -> Value {
    let mut model = screen(-4.0);
    model["animations"] = json!([{
        "name": "Turn",
        "samplers": [{ "input": 1, "output": 2 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "rotation" } }],
    }]);
    model
}

fn textured_screen(sandbox: &Sandbox, width_px: u32) -> Value {
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(width_px, 2, [255, 0, 0].into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    sandbox.write("mod/prefabs/red paint.png", png.into_inner());
    let mut model = screen(-4.0);
    model["images"] = json!([{ "uri": "red%20paint.png" }]);
    model["textures"] = json!([{ "source": 0 }]);
    model["materials"] =
        json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    model["meshes"][0]["primitives"][0]["material"] = json!(0);
    model
}

fn modder(model: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mod/levels/yard.toml", LEVEL);
    sandbox.write(MODEL, model.to_string());
    sandbox
}

fn load(sandbox: &Sandbox) -> Result<Arc<Content>, ContentError> {
    Content::load(Files::default().overlaid(&sandbox.path("mod"))?).map(Arc::new)
}

fn yard(content: &Arc<Content>) -> Scene {
    let opening = Opening::of(Stage::load("yard", content).unwrap().into(), 0);
    Scene::open(content.clone(), opening).with("locomotion=smooth")
}

/// How far a walk straight ahead gets.
fn stop_z(scene: &mut Scene) -> f32 {
    scene.walk(Vec2::Y, 3.0);
    scene.feet().z
}

#[test]
fn a_model_is_solid_and_an_edit_takes_effect_as_the_game_runs() {
    let sandbox = modder(&screen(-4.0));
    let content = load(&sandbox).unwrap();
    let mut scene = yard(&content);
    assert_near(stop_z(&mut scene), -3.7, 0.05);
    sandbox.write(MODEL, screen(-6.0).to_string());
    let reload = HotReload::read(&content, scene.session.stages(), &[]).unwrap();
    scene.session.hot_reload(reload).unwrap();
    scene.reread();
    assert_near(stop_z(&mut scene), -5.7, 0.05);
}

#[test]
fn its_own_colliders_take_the_place_of_its_surface() {
    let mut model = screen(-4.0);
    let mut collider = screen(-6.0)["nodes"][0].take();
    collider["name"] = json!("UCX_board");
    model["nodes"].as_array_mut().unwrap().push(collider);
    model["scenes"][0]["nodes"] = json!([0, 1]);
    let sandbox = modder(&model);
    let content = load(&sandbox).unwrap();
    assert_near(stop_z(&mut yard(&content)), -5.7, 0.05);
    assert_eq!(content.prefabs["screen"].still().surfaces.len(), 1);
}

#[test]
fn a_texture_and_a_buffer_may_lie_beside_it_and_a_recording_carries_them() {
    let sandbox = modder(&Value::Null);
    let mut model = textured_screen(&sandbox, 2);
    model["buffers"][0]["uri"] = json!("screen.bin");
    sandbox.write("mod/prefabs/screen.bin", buffer());
    sandbox.write(MODEL, format!("\u{feff}{model:#}").replace('\n', "\r\n"));
    let content = load(&sandbox).unwrap();
    let (_, surface) = &content.prefabs["screen"].still().surfaces[0];
    assert_eq!(
        surface.texture.as_ref().unwrap().get_pixel(0, 0).0,
        [255, 0, 0, 255]
    );

    fs::create_dir_all(sandbox.path("data/mods")).unwrap();
    fs::rename(sandbox.path("mod"), sandbox.path("data/mods/yard")).unwrap();
    sandbox.run("simulate --level yard --bot wander --seconds 5 --record run");
    fs::remove_dir_all(sandbox.path("data/mods")).unwrap();
    let verified = sandbox.run("replay run --verify");
    assert_eq!(verified.status, Some(0), "{verified:?}");
}

#[test]
fn an_animated_node_is_a_joint_that_its_clip_turns() {
    let content = load(&modder(&turning_screen())).unwrap();
    let (prefab, mut pose) = (&content.prefabs["screen"], JointPose::default());
    pose.reset(prefab.joints.len());
    let clip = prefab.animation.as_ref().unwrap().get("turn").unwrap();
    pose.blend(clip, ClipTime::Once(0.5), 1.0);
    assert_eq!(prefab.joints[0].name, "board");
    assert_near(
        pose.joint(0, prefab)
            .rotation
            .to_scaled_axis()
            .y
            .to_degrees(),
        45.0,
        0.5,
    );
}

#[test]
fn each_vertex_of_the_glove_is_weighted_wholly_to_its_bones() {
    let content = crate::harness::content();
    let glove = &content.prefabs["hand"];
    let vertices = Vec::from_iter(glove.model.surfaces.iter().flat_map(|(_, it)| &it.vertices));
    assert!(vertices.len() > 1000);
    for vertex in vertices {
        assert_near(vertex.weights.element_sum(), 1.0, 0.01);
        assert!(
            vertex
                .joints
                .iter()
                .all(|&it| usize::from(it) < glove.joints.len())
        );
        assert_near(vertex.normal.length(), 1.0, 0.01);
    }
}

#[test]
fn check_names_a_broken_or_oversized_file_and_the_cause() {
    let changes = [
        ("/asset/version", json!("1.0"), "export it as glTF 2.0"),
        (
            "/accessors/0/count",
            json!(9),
            "accessors[0] runs past the end",
        ),
        ("/accessors/0/count", json!(4_000_000_000u32), "limit"),
        (
            "/accessors/0/count",
            json!(7),
            "an index past its last vertex",
        ),
        ("/nodes/0/mesh", json!(5), "meshes[5], which is not there"),
        ("/nodes/0/scale", json!([0, 0, 0]), "nodes[0] has no size"),
        ("/scenes/0/nodes", json!([0, 0]), "in the scene twice"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        (
            "/buffers/0/uri",
            json!("../../secret.bin"),
            "in its own folder",
        ),
    ];
    let sandbox = modder(&Value::Null);
    let changed = changes.map(|(pointer, value, cause)| {
        let mut model = screen(-4.0);
        *model.pointer_mut(pointer).unwrap() = value;
        (model.to_string(), cause)
    });
    let others = [
        (screen(-4.0).to_string()[..200].into(), "not glTF 2.0"),
        (" ".repeat(17 << 20), "16 MiB"),
        (textured_screen(&sandbox, 4097).to_string(), "4096 pixels"),
    ];
    for (text, cause) in changed.into_iter().chain(others) {
        sandbox.write(MODEL, text);
        let ran = sandbox.run("check mod");
        let is_named = ran.stdout.contains("screen.gltf") && ran.stdout.contains(cause);
        assert!(is_named && ran.status == Some(1), "{cause}: {ran:#?}");
    }
}

/// The pointer of each number in it.
fn numbers(value: &Value, pointer: &str) -> Vec<String> {
    let inside = |(key, value): (String, &Value)| numbers(value, &format!("{pointer}/{key}"));
    match value {
        Value::Number(_) => vec![pointer.into()],
        Value::Array(all) => all
            .iter()
            .enumerate()
            .map(|(at, it)| (at.to_string(), it))
            .flat_map(inside)
            .collect(),
        Value::Object(all) => all
            .iter()
            .map(|(key, it)| (key.clone(), it))
            .flat_map(inside)
            .collect(),
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn with_any_number_changed_it_loads_or_is_refused_by_name(
        pointer in prop::sample::select(numbers(&turning_screen(), "")),
        value in prop::sample::select(vec![json!(0), json!(1), json!(3), json!(-1), json!(5125), json!(u32::MAX), json!(u64::MAX), json!(1e-30), json!(1e38)]),
    ) {
        let mut model = turning_screen();
        *model.pointer_mut(&pointer).unwrap() = value;
        let sandbox = modder(&model);
        if let Err(error) = load(&sandbox).and_then(|it| Stage::load("yard", &it)) {
            prop_assert!(["screen.gltf", "yard.toml"].iter().any(|it| error.to_string().contains(it)), "{error}");
        }
    }
}
