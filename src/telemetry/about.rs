//! A telemetry folder's `run.json`, which says what was run and when.

use std::collections::BTreeMap;

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use crate::content::budgets::Budgets;

/// The version of the folder's formats. Each has only added to the one before.
pub const VERSION: u32 = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub version: u32,
    pub build: String,
    pub started_utc: Option<String>,
    pub budgets: Option<Budgets>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub participant: Option<String>,
    /// A digest of a trial's protocol, which tells two of the same name apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<String>,
    #[serde(flatten)]
    pub setup: RunSetup,
}

/// What a run is played on, and with. It is filled in as each thing becomes known.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunSetup {
    pub mode: Option<String>,
    /// With its driver.
    pub gpu: Option<String>,
    /// With its version.
    pub runtime: Option<String>,
    pub headset: Option<String>,
    /// The left, and then the right.
    pub controllers: [Option<String>; 2],
    pub eye_size: Option<[u32; 2]>,
    pub colour_format: Option<String>,
    /// `None` if no depth was offered to the runtime.
    pub depth_format: Option<String>,
    pub display_hz: Option<f32>,
    /// Those that the game would have used.
    pub missing_extensions: Vec<String>,
    /// Every one, as the run began.
    pub settings: BTreeMap<String, String>,
}

impl RunInfo {
    /// A run that starts now.
    pub fn new(budgets: &Budgets) -> Self {
        Self {
            version: VERSION,
            build: crate::base::build::name().into(),
            started_utc: Some(utc_now()),
            budgets: Some(budgets.clone()),
            participant: None,
            protocol: None,
            setup: RunSetup::default(),
        }
    }
}

pub fn utc_now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
