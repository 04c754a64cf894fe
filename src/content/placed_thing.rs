//! One entry of a `things` list, in a level or a prefab.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::problem::within_limits;
use super::{ContentError, Origin, Source};
use crate::base::math::Pose;

/// In a level, with those that its prefabs bring.
pub(super) const MOST_THINGS: usize = 2048;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ThingEntry {
    pub name: Option<Spanned<String>>,
    pub kind: Spanned<String>,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    #[serde(default)]
    roll: f32,
    repeat: Option<u8>,
    #[serde(default)]
    step: Vec3,
    #[serde(default)]
    hung: bool,
    pub note: Option<Spanned<String>>,
}

/// A thing whose kind has yet to be looked up, because kinds are read after prefabs.
#[derive(Clone)]
pub struct PlacedThing {
    pub kind: String,
    pub pose: Pose,
    pub is_hung: bool,
    pub origin: Origin,
}

impl ThingEntry {
    /// Adds each copy to `things`.
    pub fn place(
        &self,
        source: &Source,
        things: &mut Vec<PlacedThing>,
    ) -> Result<(), ContentError> {
        let (origin, copies) = (source.at(self.kind.span()), self.repeat.unwrap_or(1));
        if self.name.is_some() && copies != 1 {
            return Err(origin.error("a thing with a `name` cannot `repeat`"));
        }
        let rotation =
            Pose::turned(Vec3::new(self.yaw, self.pitch, self.roll).map(f32::to_radians));
        things.extend((0..copies).map(|copy| PlacedThing {
            kind: self.kind.get_ref().to_lowercase(),
            pose: Pose::new(self.at + self.step * f32::from(copy), rotation),
            is_hung: self.hung,
            origin: origin.clone(),
        }));
        within_limits(&origin, &[(things.len(), MOST_THINGS, "things")])
    }
}
