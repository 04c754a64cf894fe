//! Sounds that enemies and terns can hear. All of them come of something that the player did.

use bevy::prelude::*;

#[derive(Event)]
pub(super) struct Noise {
    pub at: Vec3,
    pub source: NoiseKind,
}

impl Noise {
    /// Where whoever hears it will look.
    pub fn lead(&self) -> Vec3 {
        match self.source {
            NoiseKind::Birds { fright: lead } | NoiseKind::Call { player: lead } => lead,
            NoiseKind::Shot | NoiseKind::Thrown { .. } | NoiseKind::Footfall { .. } => self.at,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NoiseKind {
    /// The pistol, or the hook on iron.
    Shot,
    Thrown {
        loudness: f32,
    },
    Footfall {
        loudness: f32,
    },
    /// An enemy has found the player there.
    Call {
        player: Vec3,
    },
    /// They tell of whatever put them up.
    Birds {
        fright: Vec3,
    },
}
