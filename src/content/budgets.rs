//! `xr-config/budgets.toml`: what a frame may cost, and what is given up when it costs more.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{ContentError, Files};
use crate::base::profiler::{CostCategory, FrameCosts};
use crate::state::settings::Foveation;

/// Desktop mode has no display times, so its frames are held to the budgets of this period.
pub const DESKTOP_PERIOD_MS: f32 = 1000.0 / 90.0;

type Shares = BTreeMap<CostCategory, f32>;

/// A run's telemetry keeps a copy, so that it is judged by those that were in force.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Budgets {
    pub targets: Targets,
    /// By refresh rate.
    shares: BTreeMap<u16, Shares>,
    pub governor: Governing,
    #[serde(default)]
    pub level: LevelBudget,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Targets {
    pub spare: f32,
    pub served: f32,
    pub input_ms: f32,
    pub presence_ms: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Governing {
    pub down_past: f32,
    pub up_below: f32,
    pub patience_s: f32,
    /// The best first.
    pub grades: Vec<Grade>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    pub scale: f32,
    pub foveation: Option<Foveation>,
    pub particles: f32,
    pub monitor_frames: u32,
}

impl Grade {
    /// The pixels that the world is drawn to, as a share of an eye's.
    pub fn pixels(&self) -> f32 {
        let fovea = self.foveation.and_then(Foveation::fovea);
        self.scale * self.scale * fovea.map_or(1.0, |it| 2.0 * it * it)
    }
}

/// What `skerry check` holds each level to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelBudget {
    pub thousand_triangles: usize,
    pub enemies: usize,
}

impl Default for LevelBudget {
    fn default() -> Self {
        Self {
            thousand_triangles: 300,
            enemies: 50,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BudgetsFile {
    targets: Targets,
    shares: BTreeMap<String, Spanned<Shares>>,
    governor: Spanned<Governing>,
    #[serde(default)]
    level: LevelBudget,
}

impl Budgets {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        let source = files.read("xr-config/budgets.toml")?;
        let file: BudgetsFile = source.toml_of_positives()?;
        let most = 1.0 - file.targets.spare;
        let check = |(rate, shares): (String, Spanned<Shares>)| {
            let (origin, shares) = (source.at(shares.span()), shares.into_inner());
            let total: f32 = shares.values().sum();
            match rate.parse() {
                Err(_) => Err(origin.error(format!("`{rate}` is not a refresh rate, such as 90"))),
                _ if !shares.keys().eq(&CostCategory::GROUPS) => Err(origin.error(
                    "give a share to each of input, physics, ai, navigation, timelines, history, \
                     view, audio and render, and to nothing else",
                )),
                _ if total > most + 1e-4 => Err(origin.error(format!(
                    "these shares come to {total:.2}, and `spare` leaves only {most:.2}"
                ))),
                Ok(rate) => Ok((rate, shares)),
            }
        };
        let (origin, governor) = (source.at(file.governor.span()), file.governor.into_inner());
        let is_share = |grade: &Grade| grade.scale.max(grade.particles) <= 1.0;
        if governor.grades.is_empty() || !governor.grades.iter().all(is_share) {
            return Err(
                origin.error("give at least one grade, with a scale and particles of at most 1")
            );
        }
        if governor.up_below >= governor.down_past {
            return Err(origin.error("`up_below` must be less than `down_past`"));
        }
        if file.shares.is_empty() {
            return Err(source
                .whole()
                .error("give the shares for at least one refresh rate"));
        }
        Ok(Self {
            targets: file.targets,
            shares: file
                .shares
                .into_iter()
                .map(check)
                .collect::<Result<_, _>>()?,
            governor,
            level: file.level,
        })
    }

    /// What each group may spend on a display of this period.
    pub fn allowed(&self, period_ms: f32) -> FrameCosts {
        let gap = |rate: u16| (f32::from(rate) - 1000.0 / period_ms).abs();
        let nearest = self
            .shares
            .iter()
            .min_by(|&(&a, _), &(&b, _)| gap(a).total_cmp(&gap(b)));
        let mut allowed = FrameCosts::default();
        for (&group, share) in nearest.into_iter().flat_map(|(_, shares)| shares) {
            allowed[group] = share * period_ms;
        }
        allowed
    }

    /// What the groups may spend together.
    pub fn work_ms(&self, period_ms: f32) -> f32 {
        period_ms * (1.0 - self.targets.spare)
    }

    pub fn gpu_ms(&self, period_ms: f32) -> f32 {
        period_ms * self.governor.down_past
    }
}
