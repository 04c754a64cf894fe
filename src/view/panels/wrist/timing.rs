//! The wrist's page of frame times, against the budget.

use bevy::prelude::*;

use super::TEXT_PX;
use crate::content::budgets::{Budgets, DESK_PERIOD_MS};
use crate::telemetry::{Recent, Row};
use crate::view::panels::style::{self, Fonts};

const BARS: usize = 45;
/// The graph is this many periods high.
const PERIODS_HIGH: f32 = 1.5;

#[derive(PartialEq)]
pub(super) struct Reading {
    /// The slowest of each few frames, as a share of the period.
    bars: Vec<f32>,
    /// The share that may be spent.
    budget: f32,
    lines: [String; 3],
}

impl Reading {
    pub fn of(recent: &Recent, budgets: &Budgets) -> Self {
        let period_ms = recent
            .rows
            .back()
            .map_or(DESK_PERIOD_MS, Row::budget_period_ms);
        let loads: Vec<f32> = recent
            .rows
            .iter()
            .map(|row| row.spent.work_ms() / period_ms)
            .collect();
        let bars = loads.chunks(loads.len().div_ceil(BARS).max(1));
        let p99 = |figure: fn(&Row) -> Option<f32>| {
            recent
                .percentile(0.99, figure)
                .map_or("–".into(), |ms| format!("{ms:.1}"))
        };
        let served = recent
            .served()
            .map_or("–".into(), |share| format!("{:.0}%", share * 100.0));
        let quality = recent.rows.back().map_or(0, |row| row.quality);
        Self {
            bars: bars
                .map(|few| few.iter().copied().fold(0.0, f32::max))
                .collect(),
            budget: budgets.work_ms(period_ms) / period_ms,
            lines: [
                format!(
                    "CPU {} of {:.1} ms",
                    p99(|row| Some(row.spent.work_ms())),
                    budgets.work_ms(period_ms)
                ),
                format!(
                    "GPU {} of {:.1} ms",
                    p99(|row| row.gpu_ms),
                    budgets.gpu_ms(period_ms)
                ),
                format!("Served {served}  Level {quality}"),
            ],
        }
    }
}

pub(super) fn write(reading: &Reading, fonts: &Fonts, mut page: EntityCommands) {
    let height = |load: f32| percent((load / PERIODS_HIGH).min(1.0) * 100.0);
    let graph = Node {
        flex_grow: 1.0,
        align_items: AlignItems::End,
        justify_content: JustifyContent::End,
        ..default()
    };
    page.with_children(|page| {
        page.spawn((graph, BackgroundColor(style::SLATE)))
            .with_children(|graph| {
                for &load in &reading.bars {
                    let colour = match load {
                        1.0.. => style::EMBER,
                        _ if load > reading.budget => style::BRASS,
                        _ => style::SEA_GREEN,
                    };
                    let bar = Node {
                        width: percent(100.0 / BARS as f32),
                        height: height(load),
                        ..default()
                    };
                    graph.spawn((bar, BackgroundColor(colour)));
                }
                let line = Node {
                    position_type: PositionType::Absolute,
                    bottom: height(reading.budget),
                    width: percent(100),
                    height: px(6),
                    ..default()
                };
                graph.spawn((line, BackgroundColor(style::CREAM)));
            });
        for line in &reading.lines {
            page.spawn(fonts.body(line, TEXT_PX, style::CREAM));
        }
    });
}
