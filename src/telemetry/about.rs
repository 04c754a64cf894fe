//! A telemetry folder's `run.json`, which says what was run and when.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, bail};
use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::folder::{ABOUT, ABOUT_OPENING};
use crate::base::user_file::{self, MayReplace};
use crate::content::budgets::Budgets;
use crate::content::{Content, Files};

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
    /// A trial's, as its protocol lists them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ConditionSettings>,
    /// The names of the folders that were laid over the game's own content.
    pub mods: Vec<String>,
    /// Whether a dry run made it up.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    #[serde(flatten)]
    pub setup: RunSetup,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConditionSettings {
    pub name: String,
    /// Every one, with any `added_latency_ms` and `drop_every`.
    pub settings: BTreeMap<String, String>,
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
    pub fn new(content: &Content) -> Self {
        let name = |folder: &Path| {
            let whole = folder.canonicalize().ok()?;
            Some(whole.file_name()?.to_string_lossy().into())
        };
        Self {
            version: VERSION,
            build: crate::base::build::name().into(),
            started_utc: Some(utc_now()),
            budgets: Some(content.budgets.clone()),
            mods: content
                .files
                .folders()
                .filter(|it| has_files(it))
                .filter_map(name)
                .collect(),
            ..Self::default()
        }
    }

    /// Each thing that it recorded of the build and the hardware, by a title.
    pub fn circumstances(&self) -> BTreeMap<String, String> {
        let setup = self.setup.clone();
        let [left, right] = setup.controllers;
        let unless_empty = |text: String| Some(text).filter(|it| !it.is_empty());
        let mods = unless_empty(self.mods.join(", ")).unwrap_or("none".into());
        let all = [
            ("Build", unless_empty(self.build.clone())),
            ("Controller, left", left),
            ("Controller, right", right),
            (
                "Display rate",
                setup.display_hz.map(|it| format!("{it:.0} Hz")),
            ),
            (
                "Eye size",
                setup
                    .eye_size
                    .map(|[width, height]| format!("{width} × {height}")),
            ),
            ("Format of colour", setup.colour_format),
            ("Format of depth", setup.depth_format),
            ("GPU", setup.gpu),
            ("Headset", setup.headset),
            (
                "Missing extensions",
                unless_empty(setup.missing_extensions.join(", ")),
            ),
            ("Mode", setup.mode),
            ("Mods", (self.version >= 3).then_some(mods)),
            ("Runtime", setup.runtime),
        ];
        all.into_iter()
            .filter_map(|(name, value)| Some((name.into(), value?)))
            .collect()
    }

    /// That of a run's folder. One that has none says nothing of itself.
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join(ABOUT);
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = Files::read_from_disk(&path)?;
        let parse = || {
            let about: serde_json::Value = serde_json::from_str(source.unmarked())?;
            if let Some(version) = about["version"].as_u64().filter(|&it| it > VERSION.into()) {
                bail!(
                    "this is version {version} telemetry, and this build reads up to version {VERSION}; update Skerry"
                );
            }
            Ok(serde_json::from_value(about)?)
        };
        parse().with_context(|| path.display().to_string())
    }

    /// Replaces that of a run's folder, whole or not at all.
    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        let text = serde_json::to_string(self)? + "\n";
        user_file::write(
            &folder.join(ABOUT),
            MayReplace::Kind(ABOUT_OPENING),
            text.as_bytes(),
        )
    }
}

fn has_files(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut it| it.next().is_some())
}

pub fn utc_now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
