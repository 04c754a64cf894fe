//! The player's tools, and the parts that hold their state. `CONTRIBUTING.md` says how to add one.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Holster;
use crate::base::math::Tick;
use crate::state::ObjectId;

/// Lists the tools, each with its kind in `things.toml` and the holster that it is kept in.
macro_rules! tools {
    ($($(#[$doc:meta])* $tool:ident: $name:literal in $holster:ident,)*) => {
        /// A thing that the player brings, and cannot lose.
        #[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Tool {
            $($(#[$doc])* #[serde(rename = $name)] $tool,)*
        }

        impl Tool {
            pub const ALL: &[Self] = &[$(Self::$tool),*];

            /// Its kind in `things.toml`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$tool => $name,)*
                }
            }

            /// Where it is kept, if that is free.
            pub fn holster(self) -> Holster {
                match self {
                    $(Self::$tool => Holster::$holster,)*
                }
            }
        }
    };
}

tools! {
    Pistol: "pistol" in MainHip,
    Hook: "hook" in MainShoulder,
    Lantern: "lantern" in OffHip,
    /// The flares in the pouch, which reload the pistol.
    Flares: "flares" in Pouch,
}

impl Tool {
    /// The one that the player starts with in their main hand.
    pub const DRAWN_AT_START: Self = Self::Pistol;

    pub fn id(self) -> ObjectId {
        ObjectId::numbered(self.name(), 0)
    }

    /// Ammunition has no trigger of its own, and goes straight back to the pouch when it is let go.
    pub fn is_ammunition(self) -> bool {
        self.holster() == Holster::Pouch
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pistol {
    /// All that the player has, loaded or not.
    pub flares: u8,
    pub loaded: u8,
    pub ready_at: Tick,
    /// The cases that are still in it, of flares that have been fired.
    #[serde(default)]
    pub spent: u8,
    /// Whether it is broken open at the breech.
    #[serde(default)]
    pub is_open: bool,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lantern {
    Open,
    Shuttered,
}

/// A flare in flight.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flare {
    pub velocity: Vec3,
    pub fired_from: Vec3,
    pub burns_out_at: Tick,
}
