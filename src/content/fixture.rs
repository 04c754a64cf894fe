//! `fixtures.toml`: how doors, levers, cranks, buttons, lifts and ladders look and move. Furniture
//! is described by its own prefab.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::ops::Index;
use std::sync::Arc;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::prefab::{Prefab, Prefabs};
use super::{ContentError, Files};
use crate::base::math::{Place, Pose};
use crate::state::parts::{Fixture, FixtureKind};

const FURNITURE_S: f32 = 0.6;
/// From a door's handle.
const KEYHOLE: Vec3 = Vec3::new(0.0, -0.15, 0.0);
/// From the middle of the leaf to the bow of a key that is in it.
const KEY_PROUD_M: f32 = 0.11;

/// How a prefab's joint moves, as furniture.
#[derive(Clone, Copy)]
pub struct JointMotion {
    pub handle: Vec3,
    pub turn_deg: Vec3,
    pub slide: Vec3,
}

/// How one kind of fixture works. Its prefab's first joint is the part that moves.
pub struct Mechanism {
    pub prefab_name: String,
    pub prefab: Arc<Prefab>,
    /// The moving part's whole turn: its axis, times the angle in radians.
    pub turn_rad: Vec3,
    pub slide: Vec3,
    /// Where a hand takes hold, on the moving part.
    pub handle: Vec3,
    /// How long the whole travel takes when it moves by itself.
    pub seconds: f32,
}

impl Mechanism {
    /// A key that is in its lock and has been turned so far, from the moving part.
    pub fn key(&self, kind: FixtureKind, is_in_front: bool, turn_rad: f32) -> Pose {
        let keyhole = self.handle + KEYHOLE * f32::from(kind == FixtureKind::Door);
        let facing = Quat::from_rotation_y(if is_in_front { 0.0 } else { PI });
        Pose::new(keyhole, facing)
            * Pose::new(Vec3::Z * KEY_PROUD_M, Quat::from_rotation_z(-turn_rad))
    }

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

/// Every mechanism. It is indexed by a fixture, which is checked as its level or recording is read.
pub struct Mechanisms {
    pub kinds: BTreeMap<FixtureKind, Mechanism>,
    /// By prefab.
    furniture: BTreeMap<String, Mechanism>,
}

impl Mechanisms {
    pub(super) fn load(files: &Files, prefabs: &Prefabs) -> Result<Self, ContentError> {
        let source = files.read("fixtures.toml")?;
        let load = |(kind, entry): (FixtureKind, MechanismEntry)| {
            let prefab = source.look_up(&entry.prefab, "prefab", prefabs)?;
            let motion = JointMotion {
                handle: entry.handle,
                turn_deg: entry.turn_deg,
                slide: entry.slide,
            };
            Ok((kind, motion.of(prefab, entry.seconds)))
        };
        let furniture = prefabs.iter().filter_map(|(name, prefab)| {
            Some((
                name.clone(),
                prefab
                    .joints
                    .first()?
                    .motion?
                    .of((name, prefab), FURNITURE_S),
            ))
        });
        let entries: BTreeMap<FixtureKind, MechanismEntry> = source.toml()?;
        Ok(Self {
            kinds: entries.into_iter().map(load).collect::<Result<_, _>>()?,
            furniture: furniture.collect(),
        })
    }

    pub fn get(&self, kind: FixtureKind, prefab: Option<&String>) -> Option<&Mechanism> {
        match kind {
            FixtureKind::Furniture => self.furniture.get(prefab?),
            _ => self.kinds.get(&kind),
        }
    }
}

impl Index<&Fixture> for Mechanisms {
    type Output = Mechanism;

    fn index(&self, fixture: &Fixture) -> &Mechanism {
        self.get(fixture.kind, fixture.prefab.as_ref())
            .expect("a fixture fits its content")
    }
}

impl JointMotion {
    fn of(self, (name, prefab): (&String, &Arc<Prefab>), seconds: f32) -> Mechanism {
        Mechanism {
            prefab_name: name.clone(),
            prefab: prefab.clone(),
            turn_rad: self.turn_deg.map(f32::to_radians),
            slide: self.slide,
            handle: self.handle,
            seconds: seconds.max(0.1),
        }
    }
}
