//! What a surface sounds like.

use serde::Deserialize;

use super::look::Paint;
use super::sound::Cue;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Substance {
    Stone,
    Wood,
    Metal,
    /// Turf, matting and cloth.
    Soft,
    Gravel,
    Water,
}

impl Substance {
    /// The share of a sound's power that it takes, at about 1 kHz. Those of walls and floors allow for
    /// the clutter that stands against them, which rays pass through.
    pub fn absorption(self) -> f32 {
        match self {
            Self::Water => 0.02,
            Self::Stone => 0.08,
            Self::Metal => 0.09,
            Self::Wood => 0.18,
            Self::Gravel => 0.45,
            Self::Soft => 0.55,
        }
    }

    pub fn step(self) -> Cue {
        match self {
            Self::Stone => Cue::StepStone,
            Self::Wood => Cue::StepWood,
            Self::Metal => Cue::StepMetal,
            Self::Soft => Cue::StepSoft,
            Self::Gravel => Cue::StepGravel,
            Self::Water => Cue::StepWater,
        }
    }
}

impl Paint {
    /// Unless it says, this goes by how it looks and by how loud it is underfoot.
    pub fn substance(&self) -> Substance {
        self.sounds_like.unwrap_or(match *self.loudness {
            ..=0.5 => Substance::Soft,
            loudness if *self.metallic > 0.0 || loudness >= 1.5 => Substance::Metal,
            _ if *self.grain > 0.0 => Substance::Wood,
            loudness if loudness > 1.0 => Substance::Gravel,
            _ => Substance::Stone,
        })
    }
}
