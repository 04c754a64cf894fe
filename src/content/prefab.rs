//! The prefabs in `prefabs/`: named models, with their joints.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::animation::Animation;
use super::fixture::JointMotion;
use super::gltf::{self, ModelFiles};
use super::look::Look;
use super::model::{Lamp, Model, VentEntry, assemble};
use super::piece::Piece;
use super::placed_thing::ThingEntry;
use super::problem::within_limits;
use super::shape::ShapeEntry;
use super::{ContentError, Files, Origin, Source, has_extension};
use crate::base::math::Pose;

/// In all prefabs together, because a few lines can copy thousands.
const MOST_PREFAB_PIECES: usize = 250_000;
const MOST_PREFAB_TRIANGLES: usize = 2_000_000;
const DEEPEST_NESTING: usize = 8;

/// A rigid part that the view can turn.
pub struct Joint {
    pub name: String,
    /// An earlier joint's index, or none if it hangs from the prefab itself.
    pub parent: Option<usize>,
    /// The pivot, in the parent's space.
    pub at: Vec3,
    pub model: Model,
    /// How it moves, if it is the moving part of some furniture.
    pub motion: Option<JointMotion>,
}

/// A named model, perhaps with moving parts.
#[derive(Default)]
pub struct Prefab {
    pub model: Model,
    pub joints: Vec<Joint>,
    /// A glTF file's own clips.
    pub animation: Option<Animation>,
    /// A glTF file's model with its joints' too, at rest.
    pub(super) whole: Option<Model>,
}

impl Prefab {
    /// What there is of it as scenery, and to collide with as a thing.
    pub fn still(&self) -> &Model {
        self.whole.as_ref().unwrap_or(&self.model)
    }

    /// Each joint's place in the prefab, at rest.
    pub fn pivots(&self) -> Vec<Vec3> {
        self.joints.iter().fold(Vec::new(), |mut pivots, joint| {
            pivots.push(joint.at + joint.parent.map_or(Vec3::ZERO, |it| pivots[it]));
            pivots
        })
    }

    /// Where a ray first meets a piece that is at least so broad, at rest: the joint, if it is on one, and a pose
    /// in that joint's space which faces out of the surface.
    pub fn surface_on(&self, ray: Ray3d, breadth_m: f32) -> Option<(Option<usize>, Pose)> {
        let jointed = self.joints.iter().zip(self.pivots()).enumerate();
        let models = jointed
            .map(|(index, (joint, pivot))| (Some(index), &joint.model, pivot))
            .chain([(None, &self.model, Vec3::ZERO)]);
        let hits = models.flat_map(|(joint, model, pivot)| {
            let is_broad = move |it: &&Piece| {
                it.form
                    .size()
                    .cmpge(Vec3::splat(breadth_m))
                    .bitmask()
                    .count_ones()
                    >= 2
            };
            model
                .pieces
                .iter()
                .filter(is_broad)
                .filter_map(move |piece| {
                    let (from, inward) = (ray.origin - pivot, piece.pose.inverse());
                    let (range_m, normal) = piece
                        .form
                        .ray(inward.point(from), inward.rotation * *ray.direction)?;
                    Some((
                        range_m,
                        joint,
                        Pose::facing(from + ray.direction * range_m, piece.pose.rotation * normal),
                    ))
                })
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, joint, pose)| (joint, pose))
    }

    pub fn joint_indices(&self) -> BTreeMap<String, usize> {
        let names = self.joints.iter().map(|joint| joint.name.clone());
        names.zip(0..).collect()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PrefabFile {
    #[serde(default)]
    shapes: Vec<Spanned<ShapeEntry>>,
    #[serde(default)]
    lamps: Vec<Spanned<Lamp>>,
    #[serde(default)]
    vents: Vec<VentEntry>,
    #[serde(default)]
    things: Vec<ThingEntry>,
    #[serde(default)]
    joints: Vec<JointEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JointEntry {
    name: String,
    parent: Option<Spanned<String>>,
    at: Vec3,
    #[serde(default)]
    shapes: Vec<Spanned<ShapeEntry>>,
    handle: Option<Vec3>,
    #[serde(default)]
    turn_deg: Vec3,
    #[serde(default)]
    slide: Vec3,
}

/// Every prefab, by name.
#[derive(Deref)]
pub struct Prefabs {
    #[deref]
    by_name: BTreeMap<String, Arc<Prefab>>,
    model_files: ModelFiles,
}

impl Prefabs {
    pub(super) fn load(files: &Files, look: &Look) -> Result<Self, ContentError> {
        let paths = files.prefabs();
        let mut loader = PrefabLoader {
            files,
            look,
            paths: &paths,
            loaded: BTreeMap::new(),
            failed: BTreeMap::new(),
            pieces: 0,
            triangles: 0,
            model_files: Vec::new(),
        };
        for name in paths.keys() {
            loader.load(name, 0)?;
        }
        Ok(Self {
            by_name: loader.loaded,
            model_files: loader.model_files,
        })
    }

    /// The path and the bytes of each glTF file, and of each file that one names.
    pub(super) fn model_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.model_files
            .iter()
            .map(|(path, bytes)| (&path[..], &bytes[..]))
    }
}

struct PrefabLoader<'a> {
    files: &'a Files,
    look: &'a Look,
    paths: &'a BTreeMap<String, String>,
    loaded: BTreeMap<String, Arc<Prefab>>,
    /// So that one which is at fault is not read again for each copy of it.
    failed: BTreeMap<String, ContentError>,
    pieces: usize,
    triangles: usize,
    model_files: ModelFiles,
}

impl PrefabLoader<'_> {
    fn load(&mut self, name: &str, depth: usize) -> Result<Arc<Prefab>, ContentError> {
        if let Some(prefab) = self.loaded.get(name) {
            return Ok(prefab.clone());
        }
        if let Some(error) = self.failed.get(name) {
            return Err(error.clone());
        }
        let path = &self.paths[name];
        let prefab = if has_extension(path, "toml") {
            self.read_toml(path, depth)
        } else {
            self.read_model(path)
        };
        prefab
            .map(Arc::new)
            .inspect(|prefab| _ = self.loaded.insert(name.into(), prefab.clone()))
            .inspect_err(|error| _ = self.failed.insert(name.into(), error.clone()))
    }

    fn assemble(
        &mut self,
        source: &Source,
        shapes: &[Spanned<ShapeEntry>],
        fittings: (&[Spanned<Lamp>], &[VentEntry]),
        depth: usize,
    ) -> Result<Model, ContentError> {
        let (look, paths) = (self.look, self.paths);
        let model = assemble(source, shapes, fittings, look, |name| {
            if depth == DEEPEST_NESTING {
                let cause = format!("prefabs hold each other, or nest over {DEEPEST_NESTING} deep");
                return Err(source.at(name.span()).error(cause));
            }
            self.load(source.look_up(name, "prefab", paths)?.0, depth + 1)
        })?;
        self.count(&model, &source.whole().top()).map(|()| model)
    }

    fn count(&mut self, model: &Model, origin: &Origin) -> Result<(), ContentError> {
        self.pieces += model.pieces.len();
        self.triangles += model.surface_triangles;
        if self.pieces > MOST_PREFAB_PIECES {
            return Err(origin.error(format!(
                "this makes more than {MOST_PREFAB_PIECES} shapes in all prefabs"
            )));
        }
        within_limits(
            origin,
            &[(
                self.triangles,
                MOST_PREFAB_TRIANGLES,
                "or more triangles from glTF files in all prefabs",
            )],
        )
    }

    fn read_model(&mut self, path: &str) -> Result<Prefab, ContentError> {
        let (prefab, files) = gltf::read(path, self.files)?;
        self.count(prefab.still(), &self.files.model_bytes(path)?.0)?;
        for file in files {
            if self.model_files.iter().all(|(other, _)| *other != file.0) {
                self.model_files.push(file);
            }
        }
        Ok(prefab)
    }

    fn read_toml(&mut self, path: &str, depth: usize) -> Result<Prefab, ContentError> {
        let source = self.files.read(path)?;
        let file: PrefabFile = source.toml()?;
        let mut model = self.assemble(&source, &file.shapes, (&file.lamps, &file.vents), depth)?;
        for thing in &file.things {
            if let Some(text) = thing.name.as_ref().or(thing.note.as_ref()) {
                return Err(source
                    .at(text.span())
                    .error("only a level's own things can have a `name` or a `note`"));
            }
            thing.place(&source, &mut model.things)?;
        }
        let mut joints = Vec::new();
        let mut indices = BTreeMap::new();
        for joint in file.joints {
            let parent = joint
                .parent
                .map(|name| source.look_up(&name, "earlier joint", &indices));
            let parent = parent.transpose()?.map(|(_, &index)| index);
            let name = joint.name.to_lowercase();
            indices.insert(name.clone(), joints.len());
            joints.push(Joint {
                name,
                parent,
                at: joint.at,
                motion: joint.handle.map(|handle| JointMotion {
                    handle,
                    turn_deg: joint.turn_deg,
                    slide: joint.slide,
                }),
                model: self.assemble(&source, &joint.shapes, (&[], &[]), depth)?,
            });
        }
        Ok(Prefab {
            model,
            joints,
            ..default()
        })
    }
}
