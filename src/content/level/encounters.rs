//! Encounters: enemies that a level keeps in reserve, and brings in out of sight.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use crate::content::Origin;
use crate::state::ObjectId;
use crate::state::parts::Condition;

pub struct Encounter {
    pub id: ObjectId,
    pub origin: Origin,
    /// It begins when this first holds.
    pub trigger: Condition,
    /// Its pool, in the order in which they come. They are among the level's enemies.
    pub members: Vec<ObjectId>,
    pub entrances: Vec<Vec3>,
    /// How many of them may be standing at one time.
    pub at_once: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EncounterEntry {
    pub name: Spanned<String>,
    pub trigger: Spanned<String>,
    pub enemies: Vec<Spanned<String>>,
    pub entrances: Vec<Vec3>,
    pub at_once: Option<usize>,
}

impl EncounterEntry {
    pub fn member_names(&self) -> impl Iterator<Item = Spanned<String>> {
        let name = |number| Spanned::new(self.name.span(), format!("{}-{number}", self.name));
        (1..=self.enemies.len()).map(name)
    }
}
