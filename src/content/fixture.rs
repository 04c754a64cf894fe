//! `fixtures.toml`: how doors, levers, cranks, buttons, lifts and ladders look and move.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::model::{Prefab, Prefabs};
use super::{ContentError, Files};
use crate::base::math::{Place, Pose};
use crate::state::parts::{Fixture, FixtureKind};

/// How one kind of fixture works. Its prefab's first joint is the part that moves.
pub struct Mechanism {
    pub prefab_name: String,
    pub prefab: Arc<Prefab>,
    /// The moving part's whole turn: its axis, times the angle in radians.
    pub turn_rad: Vec3,
    slide: Vec3,
    /// Where a hand takes hold, on the moving part.
    pub handle: Vec3,
    /// How long the whole travel takes when it moves by itself.
    pub seconds: f32,
}

impl Mechanism {
    /// The moving part, in the world, when it has gone this share of its way.
    pub fn pose(&self, fixture: &Fixture, place: Place, share: f32) -> Pose {
        let pivot = self
            .prefab
            .joints
            .first()
            .map_or(Vec3::ZERO, |joint| joint.at);
        let slide = if fixture.kind == FixtureKind::Lift {
            Vec3::Y * fixture.rise_m
        } else {
            self.slide
        };
        place.pose()
            * Pose::new(
                pivot + slide * share,
                Quat::from_scaled_axis(self.turn_rad * share),
            )
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MechanismEntry {
    prefab: Spanned<String>,
    #[serde(default)]
    turn_deg: Vec3,
    #[serde(default)]
    slide: Vec3,
    #[serde(default)]
    handle: Vec3,
    #[serde(default)]
    seconds: f32,
}

pub(super) fn load_all(
    files: &Files,
    prefabs: &Prefabs,
) -> Result<BTreeMap<FixtureKind, Mechanism>, ContentError> {
    let source = files.read("fixtures.toml")?;
    let load = |(kind, entry): (FixtureKind, MechanismEntry)| {
        let (name, prefab) = source.look_up(&entry.prefab, "prefab", prefabs)?;
        let mechanism = Mechanism {
            prefab_name: name.clone(),
            prefab: prefab.clone(),
            turn_rad: entry.turn_deg.map(f32::to_radians),
            slide: entry.slide,
            handle: entry.handle,
            seconds: entry.seconds.max(0.1),
        };
        Ok((kind, mechanism))
    };
    source
        .toml::<BTreeMap<FixtureKind, MechanismEntry>>()?
        .into_iter()
        .map(load)
        .collect()
}
