//! The prefabs in `prefabs/`: named models, with their joints.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::fixture::JointMotion;
use super::look::Look;
use super::model::{Lamp, Model, VentEntry, assemble};
use super::placed_thing::ThingEntry;
use super::shape::ShapeEntry;
use super::{ContentError, Files, Source};

/// In all prefabs together, because a few lines can copy thousands.
const MOST_PREFAB_PIECES: usize = 250_000;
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
}

impl Prefab {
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
pub struct Prefabs(BTreeMap<String, Arc<Prefab>>);

impl Prefabs {
    pub(super) fn load(files: &Files, look: &Look) -> Result<Self, ContentError> {
        let paths = files.list("prefabs", "toml");
        let mut loader = PrefabLoader {
            files,
            look,
            paths: &paths,
            loaded: BTreeMap::new(),
            failed: BTreeMap::new(),
            pieces: 0,
        };
        for name in paths.keys() {
            loader.load(name, 0)?;
        }
        Ok(Self(loader.loaded))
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
}

impl PrefabLoader<'_> {
    fn load(&mut self, name: &str, depth: usize) -> Result<Arc<Prefab>, ContentError> {
        if let Some(prefab) = self.loaded.get(name) {
            return Ok(prefab.clone());
        }
        if let Some(error) = self.failed.get(name) {
            return Err(error.clone());
        }
        self.read(name, depth)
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
        self.pieces += model.pieces.len();
        if self.pieces > MOST_PREFAB_PIECES {
            let cause = format!("this makes more than {MOST_PREFAB_PIECES} shapes in all prefabs");
            return Err(source.whole().top().error(cause));
        }
        Ok(model)
    }

    fn read(&mut self, name: &str, depth: usize) -> Result<Arc<Prefab>, ContentError> {
        let source = self.files.read(&self.paths[name])?;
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
        let prefab = Arc::new(Prefab { model, joints });
        self.loaded.insert(name.to_owned(), prefab.clone());
        Ok(prefab)
    }
}
