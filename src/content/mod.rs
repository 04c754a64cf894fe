//! Everything that a designer writes, read and checked before play. `docs/content.md` has the formats.

pub mod archetype;
pub mod bindings;
mod files;
pub mod keys;
pub mod level;
pub mod look;
pub mod model;
mod shape;
pub mod sound;
mod source;
pub mod tree;
pub mod tuning;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::{Deref, Resource};

pub use files::Files;
pub use source::{ContentError, Origin, Source};

use archetype::Archetype;
use bindings::Profile;
use keys::Keys;
use look::Look;
use model::Prefabs;
use sound::Sounds;
use tuning::Tuning;

/// The content that every level shares.
pub struct Content {
    pub files: Files,
    pub tuning: Tuning,
    pub look: Look,
    pub prefabs: Prefabs,
    pub archetypes: BTreeMap<String, Archetype>,
    pub sounds: Sounds,
    pub profiles: Vec<Profile>,
    pub keys: Keys,
}

impl Content {
    /// Reads it all, and stops at the first fault.
    pub fn load(files: Files) -> Result<Self, ContentError> {
        let look = Look::load(&files)?;
        let prefabs = Prefabs::load(&files, &look)?;
        Ok(Self {
            tuning: Tuning::load(&files)?,
            archetypes: archetype::load_all(&files, &prefabs)?,
            sounds: Sounds::load(&files)?,
            profiles: bindings::load_all(&files)?,
            keys: Keys::load(&files)?,
            look,
            prefabs,
            files,
        })
    }
}

/// The [`Content`], as the rules' world and the view's world both hold it.
#[derive(Resource, Clone, Deref)]
pub struct Library(pub Arc<Content>);
