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
        let (name, kind) = source.look_up(&self.thing, "kind of thing", things)?;
        if kind.tool.is_some() {
            return Err(source
                .at(self.thing.span())
                .error("an enemy does not wear one of the player's tools"));
        }
        Ok(RemovablePart {
            role: self.role,
            thing: name.clone(),
            at: self.at,
        })
    }
}
