//! A telemetry folder's `run.json`, which says what was run and when.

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
        }
    }
}

pub fn utc_now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
