//! One frame's row of `frames.csv`. `docs/telemetry.md` describes the columns.

use std::fmt::{self, Display};
use std::sync::Arc;

use bevy::prelude::*;

use crate::base::math::{Place, Pose, Tick};
use crate::base::profiler::{CostCategory, FrameCosts};
use crate::base::spreadsheet::as_text;
use crate::base::{Side, Sided};
use crate::content::budgets::DESKTOP_PERIOD_MS;

/// Those of each [`CostCategory`] follow, and then `condition`.
const COLUMNS: &str = "frame,time_s,tick,cpu_ms,gpu_ms,pose_age_ms,missed,\
    head_x,head_y,head_z,head_yaw_deg,head_pitch_deg,head_roll_deg,rig_x,rig_y,rig_z,rig_yaw_deg,\
    vignette,fade,paused,period_ms,input_to_display_ms,head_lost,left_lost,right_lost,quality,dose,\
    warming,pipelines_built";

/// What cannot be measured is `None`.
#[derive(Clone, Default)]
pub struct FrameRow {
    pub frame: u64,
    pub time_s: f64,
    pub tick: Tick,
    pub cpu_ms: f32,
    pub gpu_ms: Option<f32>,
    pub pose_age_ms: Option<f32>,
    pub missed: Option<u32>,
    pub head: Option<Pose>,
    pub rig: Place,
    pub vignette: f32,
    pub fade: f32,
    pub is_paused: bool,
    /// Only a headset has one.
    pub period_ms: Option<f32>,
    pub input_to_display_ms: Option<f32>,
    pub is_head_lost: bool,
    pub is_hand_lost: Sided<bool>,
    pub quality: usize,
    pub dose: f32,
    /// Whether it is one of the first frames, which build the pipelines.
    pub is_warming: bool,
    pub pipelines_built: usize,
    pub spent: FrameCosts,
    /// The trial's condition whose course it is part of.
    pub condition: Option<Arc<str>>,
}

impl FrameRow {
    pub fn header() -> String {
        let categories = CostCategory::ALL.iter().map(|category| category.column());
        [COLUMNS]
            .into_iter()
            .chain(categories)
            .chain(["condition"])
            .collect::<Vec<_>>()
            .join(",")
    }

    /// The period whose budgets it is held to.
    pub fn budget_period_ms(&self) -> f32 {
        self.period_ms.unwrap_or(DESKTOP_PERIOD_MS)
    }
}

/// Every cell but the last is a number or nothing.
impl Display for FrameRow {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{:.4},{}", self.frame, self.time_s, self.tick.0)?;
        let mut cells = |places: usize, values: &[Option<f32>]| {
            values.iter().try_for_each(|value| match value {
                Some(value) => write!(out, ",{value:.places$}"),
                None => out.write_str(","),
            })
        };
        let axes = |point: Option<Vec3>| [0, 1, 2].map(|axis| point.map(|it| it[axis]));
        let flag = |is_set: bool| Some(f32::from(is_set));
        let angles =
            |head: Pose| Vec3::from(head.rotation.to_euler(EulerRot::YXZ)).map(f32::to_degrees);
        cells(3, &[Some(self.cpu_ms), self.gpu_ms, self.pose_age_ms])?;
        cells(0, &[self.missed.map(|missed| missed as f32)])?;
        cells(4, &axes(self.head.map(|head| head.position)))?;
        cells(3, &axes(self.head.map(angles)))?;
        cells(4, &axes(Some(self.rig.position)))?;
        cells(
            3,
            &[self.rig.yaw_rad.to_degrees(), self.vignette, self.fade].map(Some),
        )?;
        cells(0, &[flag(self.is_paused)])?;
        cells(3, &[self.period_ms, self.input_to_display_ms])?;
        cells(0, &[flag(self.is_head_lost)])?;
        cells(0, &Side::BOTH.map(|side| flag(self.is_hand_lost[side])))?;
        cells(0, &[Some(self.quality as f32)])?;
        cells(2, &[Some(self.dose)])?;
        cells(
            0,
            &[flag(self.is_warming), Some(self.pipelines_built as f32)],
        )?;
        CostCategory::ALL.iter().try_for_each(|&category| {
            let is_measured =
                self.period_ms.is_some() || !category.is_call() || category == CostCategory::Wait;
            cells(3, &[is_measured.then(|| self.spent[category])])
        })?;
        match &self.condition {
            Some(name) => write!(out, ",\"{}\"", as_text(name).replace('"', "\"\"")),
            None => out.write_str(","),
        }
    }
}
