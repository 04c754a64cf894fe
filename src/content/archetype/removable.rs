//! A part of an enemy that the player can take off, and which is then a thing like any other.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use crate::content::thing::ThingKind;
use crate::content::{ContentError, Source};

pub struct RemovablePart {
    pub role: RemovableRole,
    /// Its kind of thing.
    pub thing: String,
    pub at: Vec3,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemovableRole {
    /// A hand pulls it from behind, and the enemy stops.
    Key,
    /// It covers the weak point but for each swing, until the hook tears it off.
    Plate,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RemovableEntry {
    role: RemovableRole,
    thing: Spanned<String>,
    at: Vec3,
}

impl RemovableEntry {
    pub fn read(
        self,
        source: &Source,
        things: &BTreeMap<String, ThingKind>,
    ) -> Result<RemovablePart, ContentError> {
        Ok(RemovablePart {
            role: self.role,
            thing: worn_kind(&self.thing, source, things)?,
            at: self.at,
        })
    }
}

/// A kind of thing that can come off an enemy.
pub(super) fn worn_kind(
    name: &Spanned<String>,
    source: &Source,
    things: &BTreeMap<String, ThingKind>,
) -> Result<String, ContentError> {
    match source.look_up(name, "kind of thing", things)? {
        (name, ThingKind { tool: None, .. }) => Ok(name.clone()),
        _ => Err(source
            .at(name.span())
            .error("an enemy does not wear one of the player's tools")),
    }
}
