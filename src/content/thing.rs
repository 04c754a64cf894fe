//! `things.toml`: what a hand can hold. That file explains each field.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Shape;
use serde::Deserialize;
use toml::Spanned;

use super::model::Prefabs;
use super::{ContentError, Files, Source};
use crate::base::math::Convex;
use crate::state::parts::Tool;

/// The kind that enemies lob.
pub const GRENADE: &str = "grenade";

/// A kind of thing.
pub struct ThingKind {
    pub prefab: String,
    pub mass_kg: f32,
    pub tool: Option<Tool>,
    /// The point of it that is stopped by walls, from where it is held.
    pub tip: Vec3,
    /// One convex shape round all its pieces.
    pub hull: Convex,
    pub centre_of_mass: Vec3,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThingKindEntry {
    prefab: Spanned<String>,
    mass_kg: f32,
    tool: Option<Tool>,
    tip: Option<Vec3>,
}

pub(super) fn load_all(
    files: &Files,
    prefabs: &Prefabs,
) -> Result<BTreeMap<String, ThingKind>, ContentError> {
    let mut kinds = BTreeMap::new();
    for source in files.layers("things.toml")? {
        add(&source, prefabs, &mut kinds)?;
    }
    Ok(kinds)
}

/// The furthest of these points in each of 26 directions. Every step of a falling thing costs in
/// proportion to the corners of its hull, and a model's own hull has many more.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let all = || points.iter().copied();
    let size = all().fold(Vec3::MIN, Vec3::max) - all().fold(Vec3::MAX, Vec3::min);
    let ways = (0..27).map(|it| IVec3::new(it % 3, it / 3 % 3, it / 9) - 1);
    let furthest = |way: IVec3| {
        let reach = |point: &Vec3| (point / size).dot(way.as_vec3());
        all().max_by(|a, b| reach(a).total_cmp(&reach(b)))
    };
    ways.filter(|&way| way != IVec3::ZERO)
        .filter_map(furthest)
        .collect()
}

fn add(
    source: &Source,
    prefabs: &Prefabs,
    kinds: &mut BTreeMap<String, ThingKind>,
) -> Result<(), ContentError> {
    let load = |(name, entry): (String, ThingKindEntry)| {
        let (prefab, found) = source.look_up(&entry.prefab, "prefab", prefabs)?;
        let corners: Vec<Vec3> = found
            .model
            .pieces
            .iter()
            .flat_map(|p| p.triangles().flatten())
            .collect();
        let hull = Convex::around(&outermost(&corners)).filter(|_| entry.mass_kg > 0.0);
        let hull = hull.ok_or_else(|| {
            source
                .at(entry.prefab.span())
                .error("a thing needs some shapes and some mass")
        })?;
        let centre_of_mass = hull.hull().mass_properties(1.0).local_com;
        let kind = ThingKind {
            prefab: prefab.clone(),
            mass_kg: entry.mass_kg,
            tool: entry.tool,
            tip: entry.tip.unwrap_or(centre_of_mass),
            hull,
            centre_of_mass,
        };
        Ok((name.to_lowercase(), kind))
    };
    let entries: BTreeMap<String, ThingKindEntry> = source.toml()?;
    kinds.extend(
        entries
            .into_iter()
            .map(load)
            .collect::<Result<Vec<_>, _>>()?,
    );
    match Tool::ALL.iter().find(|tool| {
        kinds
            .get(tool.name())
            .is_none_or(|kind| kind.tool != Some(**tool))
    }) {
        Some(tool) => Err(source.whole().error(format!(
            "`[{0}]` must be here, with `tool = \"{0}\"`",
            tool.name()
        ))),
        None => Ok(()),
    }
}
