//! Notes on a frame, which are the lines of a telemetry folder's `notes.jsonl`.

use std::fmt::{self, Display};

use bevy::prelude::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::math::Tick;
use crate::base::profiler::CostCategory;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub frame: u64,
    pub time_s: f64,
    pub tick: Tick,
    #[serde(flatten)]
    pub what: NoteKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NoteKind {
    /// The frames from here on are in this level.
    Level {
        name: String,
    },
    /// The frames from here on are of the stretch of a recording whose header has this id.
    Recording {
        id: u64,
    },
    /// Whether, from here on, the runtime takes a frame on only every other refresh.
    Rate {
        is_halved: bool,
    },
    Hitch(Hitch),
    PresenceBreak {
        input_to_display_ms: f32,
    },
    /// A trial's condition began, or began again.
    Condition {
        name: String,
    },
    Rating {
        condition: String,
        /// The name of the questionnaire.
        scale: String,
        value: f32,
        dose: f32,
    },
}

impl NoteKind {
    /// Whether it holds for the frames that follow, until the next of its kind.
    pub fn stands(&self) -> bool {
        matches!(
            self,
            Self::Level { .. } | Self::Recording { .. } | Self::Rate { .. }
        )
    }
}

/// A frame that missed its refresh. In desktop mode, one whose work took longer than the period.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hitch {
    pub missed: Option<u32>,
    /// From the start of this frame to the start of the next.
    pub length_ms: f32,
    pub cause: HitchCause,
    /// What the cause took, where that is known.
    pub cause_ms: Option<f32>,
    /// The head.
    pub at: Option<Vec3>,
    /// The latest, as `skerry history` prints them.
    pub events: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HitchCause {
    Gpu,
    Runtime,
    /// A group, or the trial.
    #[serde(untagged)]
    Own(CostCategory),
}

impl Display for HitchCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Gpu => "the GPU",
            Self::Runtime => "the runtime",
            Self::Own(category) => category.label(),
        })
    }
}
