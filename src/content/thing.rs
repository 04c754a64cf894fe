//! `things.toml`: what a hand can hold. That file explains each field.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::parry::query::PointQuery;
use bevy_rapier3d::parry::shape::Shape;
use serde::Deserialize;
use toml::Spanned;

use super::material::{Materials, PhysicalMaterial};
use super::prefab::Prefabs;
use super::problem::within_limits;
use super::sound::{Cue, Sounds};
use super::{ContentError, Files, Source};
use crate::base::math::{Convex, Pose, nearest_on};
use crate::state::parts::Tool;

/// The kinds that enemies lob and leave behind, and that the pistol drops.
pub const GRENADE: &str = "grenade";
/// For one flare, for two, and for more.
pub const LOOT: [&str; 3] = ["flare-single", "flare-pair", "flare-tin"];
pub const SPENT_CASE: &str = "flare-case";

const USUAL_MATERIAL: &str = "wood";
const MOST_COLLIDERS: usize = 64;
const MOST_SHARDS: usize = 4;
/// A hand closes round anything that is no broader than this.
const HANDFUL_M: f32 = 0.12;
/// A tip this far from the origin makes a pole.
const POLE_M: f32 = 0.5;

/// A kind of thing.
pub struct ThingKind {
    pub prefab: String,
    pub mass_kg: f32,
    pub material: Arc<PhysicalMaterial>,
    pub tool: Option<Tool>,
    /// The point of it that strikes, or goes into a lock.
    pub tip: Vec3,
    /// One convex shape round all its pieces.
    pub hull: Arc<Convex>,
    /// That hull, or for a hollow thing its own solid pieces.
    pub colliders: Vec<(Pose, Arc<Convex>)>,
    pub centre_of_mass: Vec3,
    /// The ends of the line along its length.
    pub spine: [Vec3; 2],
    /// Whether it is always held by its origin.
    pub is_gripped: bool,
    pub is_two_handed: bool,
    pub is_hollow: bool,
    pub is_debris: bool,
    pub breaks_into: Vec<String>,
    pub shaken: Option<Cue>,
}

impl ThingKind {
    pub fn is_pole(&self) -> bool {
        self.tip.length() > POLE_M && self.tip != self.centre_of_mass
    }

    /// Whether a hand closes round it. Anything else is held by its side.
    pub fn is_slender(&self) -> bool {
        self.is_pole() || self.hull.breadth() <= HANDFUL_M
    }

    /// The point of it that is nearest to `point`. Both are in its own space.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let on_each = self.colliders.iter().map(|(pose, form)| {
            pose.point(
                form.hull()
                    .project_local_point(pose.inverse().point(point), true)
                    .point,
            )
        });
        on_each
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .unwrap_or(point)
    }

    /// The point of it that a hand at `palm` closes on. Both are in its own space.
    pub fn seat(&self, palm: Vec3) -> Vec3 {
        let [a, b] = self.spine;
        let inset_m = (a.distance(b) / 2.0).min(HANDFUL_M / 2.0);
        match self.is_slender() {
            true => nearest_on(a.move_towards(b, inset_m), b.move_towards(a, inset_m), palm),
            false => self.nearest(palm),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThingKindEntry {
    prefab: Spanned<String>,
    mass_kg: f32,
    material: Option<Spanned<String>>,
    tool: Option<Tool>,
    tip: Option<Vec3>,
    #[serde(default)]
    gripped: bool,
    #[serde(default)]
    two_handed: bool,
    #[serde(default)]
    hollow: bool,
    #[serde(default)]
    debris: bool,
    #[serde(default)]
    breaks_into: Vec<Spanned<String>>,
    shaken: Option<Spanned<String>>,
}

/// What a kind may name.
#[derive(Clone, Copy)]
pub(super) struct ThingParts<'a> {
    pub prefabs: &'a Prefabs,
    pub materials: &'a Materials,
    pub sounds: &'a Sounds,
}

pub(super) fn load_all(
    files: &Files,
    parts: ThingParts,
) -> Result<BTreeMap<String, ThingKind>, ContentError> {
    let mut kinds = BTreeMap::new();
    for source in files.layers("things.toml")? {
        let entries: BTreeMap<String, ThingKindEntry> = source.toml()?;
        for (name, entry) in &entries {
            kinds.insert(name.to_lowercase(), read(entry, &source, parts)?);
        }
        for name in entries.values().flat_map(|it| &it.breaks_into) {
            if source
                .look_up(name, "kind of thing", &kinds)?
                .1
                .tool
                .is_some()
            {
                return Err(source
                    .at(name.span())
                    .error("nothing breaks into one of the player's tools"));
            }
        }
        let is_missing = |tool: &&Tool| {
            kinds
                .get(tool.name())
                .is_none_or(|kind| kind.tool != Some(**tool))
        };
        if let Some(tool) = Tool::ALL.iter().find(is_missing) {
            return Err(source.whole().error(format!(
                "`[{0}]` must be here, with `tool = \"{0}\"`",
                tool.name()
            )));
        }
    }
    Ok(kinds)
}

fn read(
    entry: &ThingKindEntry,
    source: &Source,
    parts: ThingParts,
) -> Result<ThingKind, ContentError> {
    let (prefab, found) = source.look_up(&entry.prefab, "prefab", parts.prefabs)?;
    let (origin, pieces) = (source.at(entry.prefab.span()), &found.still().pieces);
    let corners: Vec<Vec3> = pieces
        .iter()
        .flat_map(|it| it.triangles().flatten())
        .collect();
    let hull = Convex::around_outermost(&corners).filter(|_| entry.mass_kg > 0.0);
    let hull =
        Arc::new(hull.ok_or_else(|| origin.error("a thing needs some shapes and some mass"))?);
    let solids = pieces.iter().filter(|it| it.solid && entry.hollow);
    let mut colliders: Vec<_> = solids.map(|it| (it.pose, it.form.clone())).collect();
    if colliders.is_empty() {
        colliders.push((Pose::default(), hull.clone()));
    }
    within_limits(
        &origin,
        &[
            (
                colliders.len(),
                MOST_COLLIDERS,
                "solid shapes in this hollow thing",
            ),
            (
                entry.breaks_into.len(),
                MOST_SHARDS,
                "kinds that it breaks into",
            ),
        ],
    )?;
    let material = match &entry.material {
        Some(name) => source.look_up(name, "material", parts.materials)?.1,
        None => &parts.materials[USUAL_MATERIAL],
    };
    let centre_of_mass = hull.hull().mass_properties(1.0).local_com;
    Ok(ThingKind {
        prefab: prefab.clone(),
        mass_kg: entry.mass_kg,
        material: material.clone(),
        tool: entry.tool,
        tip: entry.tip.unwrap_or(centre_of_mass),
        spine: spine(&hull, centre_of_mass, entry.tip),
        hull,
        colliders,
        centre_of_mass,
        is_gripped: entry.gripped || entry.tool.is_some(),
        is_two_handed: entry.two_handed,
        is_hollow: entry.hollow,
        is_debris: entry.debris,
        breaks_into: entry
            .breaks_into
            .iter()
            .map(|it| it.get_ref().to_lowercase())
            .collect(),
        shaken: entry
            .shaken
            .as_ref()
            .map(|it| parts.sounds.named(it, source))
            .transpose()?,
    })
}

/// A pole's runs to its tip. Otherwise it is along the longest side, or upright if that is nearly as
/// long, so that a handle does not turn a mug's on its side.
fn spine(hull: &Convex, centre: Vec3, tip: Option<Vec3>) -> [Vec3; 2] {
    let (through, along) = match tip.filter(|tip| tip.length() > POLE_M) {
        Some(tip) => (tip, tip.normalize()),
        None => (
            centre,
            Vec3::AXES[(hull.size() * Vec3::new(1.0, 1.5, 1.0)).max_position()],
        ),
    };
    let reaches = || {
        hull.hull()
            .points()
            .iter()
            .map(|point| (point - through).dot(along))
    };
    [reaches().fold(0.0, f32::min), reaches().fold(0.0, f32::max)].map(|it| through + along * it)
}
