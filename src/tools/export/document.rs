//! A glTF document as it is built up, and its `.glb`.

use std::collections::BTreeMap;
use std::io::Cursor;

use bevy::prelude::*;
use bytemuck::cast_slice;
use gltf::binary::{Glb, Header};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::mesh::ExportedMesh;
use crate::base::math::Pose;
use crate::content::model::Lamp;
use crate::content::surface::{Surface, SurfaceVertex};

// glTF's names for kinds of number and of buffer.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LIGHTS: &str = "KHR_lights_punctual";

#[derive(Default)]
pub(super) struct GltfDocument {
    /// The top-level arrays, by name. glTF allows none to be empty.
    lists: BTreeMap<&'static str, Vec<Value>>,
    lights: Vec<Value>,
    /// By the address of its texture.
    materials: BTreeMap<Option<*const RgbaImage>, usize>,
    bytes: Vec<u8>,
}

impl GltfDocument {
    pub fn add_node(&mut self, name: &str, pose: Pose, mesh: Option<usize>) {
        let mut node = json!({ "name": name, "translation": pose.position, "rotation": pose.rotation.normalize() });
        if let Some(mesh) = mesh {
            node["mesh"] = mesh.into();
        }
        self.add("nodes", node);
    }

    pub fn add_lamp(&mut self, lamp: &Lamp) {
        let light = self.lights.len();
        self.lights.push(json!({ "type": "point", "color": *lamp.colour, "intensity": lamp.power, "range": lamp.reach_m }));
        self.add("nodes", json!({ "name": "lamp", "translation": lamp.at, "extensions": { LIGHTS: { "light": light } } }));
    }

    /// Its index, unless it has no triangles.
    pub fn add_mesh(&mut self, name: &str, mesh: &ExportedMesh) -> anyhow::Result<Option<usize>> {
        let surfaces = mesh.0.iter().filter(|it| !it.triangles.is_empty());
        let primitives: Vec<Value> = surfaces
            .map(|it| self.primitive(it))
            .collect::<Result<_, _>>()?;
        Ok((!primitives.is_empty())
            .then(|| self.add("meshes", json!({ "name": name, "primitives": primitives }))))
    }

    pub fn into_glb(mut self) -> anyhow::Result<Vec<u8>> {
        self.add("buffers", json!({ "byteLength": self.bytes.len() }));
        self.add(
            "scenes",
            json!({ "nodes": Vec::from_iter(0..self.lists["nodes"].len()) }),
        );
        let mut root = json!(self.lists);
        root["asset"] = json!({ "version": "2.0", "generator": "Skerry" });
        root["scene"] = 0.into();
        if !self.lights.is_empty() {
            root["extensionsUsed"] = json!([LIGHTS]);
            root["extensions"] = json!({ LIGHTS: { "lights": self.lights } });
        }
        let glb = Glb {
            // The writer works out the length.
            header: Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: serde_json::to_vec(&root)?.into(),
            bin: Some(self.bytes.into()),
        };
        Ok(glb.to_vec()?)
    }

    fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn add_attribute<const N: usize>(
        &mut self,
        surface: &Surface,
        of: impl Fn(&SurfaceVertex) -> [f32; N],
    ) -> usize {
        let values = Vec::from_iter(surface.vertices.iter().map(of));
        // They are widened first, so that they are written exactly.
        let [min, max] = [f64::min, f64::max].map(|pick| {
            Vec::from_iter(
                (0..N).map(|axis| values.iter().map(|it| f64::from(it[axis])).reduce(pick)),
            )
        });
        let view = self.add_view(cast_slice(values.as_flattened()), Some(ARRAY_BUFFER));
        let accessor = json!({
            "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": format!("VEC{N}"), "min": min, "max": max,
        });
        self.add("accessors", accessor)
    }

    fn primitive(&mut self, surface: &Surface) -> anyhow::Result<Value> {
        let indices = surface.triangles.as_flattened();
        let view = self.add_view(cast_slice(indices), Some(ELEMENT_ARRAY_BUFFER));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        Ok(json!({
            "attributes": {
                "POSITION": self.add_attribute(surface, |it| it.position.to_array()),
                "NORMAL": self.add_attribute(surface, |it| it.normal.normalize_or(Vec3::Y).to_array()),
                "COLOR_0": self.add_attribute(surface, |it| it.colour.clamp(Vec3::ZERO, Vec3::ONE).to_array()),
                "TEXCOORD_0": self.add_attribute(surface, |it| it.uv.to_array()),
            },
            "indices": self.add("accessors", indices),
            "material": self.material(surface.texture.as_deref())?,
        }))
    }

    fn material(&mut self, texture: Option<&RgbaImage>) -> anyhow::Result<usize> {
        let key = texture.map(std::ptr::from_ref);
        if let Some(&index) = self.materials.get(&key) {
            return Ok(index);
        }
        let mut paint = json!({ "metallicFactor": 0 });
        if let Some(texture) = texture {
            let mut png = Cursor::new(Vec::new());
            texture.write_to(&mut png, ImageFormat::Png)?;
            let view = self.add_view(png.get_ref(), None);
            let source = self.add(
                "images",
                json!({ "bufferView": view, "mimeType": "image/png" }),
            );
            paint["baseColorTexture"] =
                json!({ "index": self.add("textures", json!({ "source": source })) });
        }
        let index = self.add("materials", json!({ "pbrMetallicRoughness": paint }));
        Ok(*self.materials.entry(key).or_insert(index))
    }
}
