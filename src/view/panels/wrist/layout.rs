//! Lays rows of cells out on the wrist's face.

use bevy::prelude::*;

use super::widgets::{BARS, Cell};
use crate::view::panels::style::{self, Fonts};

/// The graph is this many periods high.
const PERIODS_HIGH: f32 = 1.5;

/// Each row has the size of its text in pixels.
pub(super) fn write(rows: &[(f32, Vec<Cell>)], fonts: &Fonts, mut page: EntityCommands) {
    page.with_children(|page| {
        for (size_px, cells) in rows {
            let has_graph = cells.iter().any(|it| matches!(it, Cell::Graph { .. }));
            let row = Node {
                justify_content: JustifyContent::SpaceBetween,
                flex_grow: f32::from(has_graph),
                flex_shrink: 0.0,
                ..style::row(20.0)
            };
            page.spawn(row).with_children(|row| {
                cells
                    .iter()
                    .for_each(|cell| write_cell(cell, *size_px, fonts, row))
            });
        }
    });
}

fn write_cell(cell: &Cell, size_px: f32, fonts: &Fonts, row: &mut ChildSpawnerCommands) {
    let bar = |width: Val, flex_grow: f32, height_px: f32, colour: Color| {
        let node = Node {
            width,
            flex_grow,
            height: px(height_px),
            border_radius: BorderRadius::all(px(10)),
            ..default()
        };
        (node, BackgroundColor(colour))
    };
    match *cell {
        Cell::Words(ref words, colour) => _ = row.spawn(fonts.body(words.clone(), size_px, colour)),
        Cell::Gauge(ref words, colour, share) => {
            row.spawn(fonts.body(words.clone(), size_px, colour));
            row.spawn((
                bar(px(0), 1.0, 44.0, style::SLATE),
                children![bar(percent(share * 100.0), 0.0, 44.0, colour)],
            ));
        }
        Cell::Rule => _ = row.spawn(bar(px(0), 1.0, 4.0, style::BRASS)),
        Cell::Graph { ref bars, budget } => write_graph(bars, budget, row),
    }
}

fn write_graph(bars: &[f32], budget: f32, row: &mut ChildSpawnerCommands) {
    let height = |load: f32| percent((load / PERIODS_HIGH).min(1.0) * 100.0);
    let graph = Node {
        flex_grow: 1.0,
        align_self: AlignSelf::Stretch,
        align_items: AlignItems::End,
        justify_content: JustifyContent::End,
        ..default()
    };
    row.spawn((graph, BackgroundColor(style::SLATE)))
        .with_children(|graph| {
            for &load in bars {
                let colour = match load {
                    1.0.. => style::EMBER,
                    _ if load > budget => style::BRASS,
                    _ => style::SEA_GREEN,
                };
                graph.spawn((
                    Node {
                        width: percent(100.0 / BARS as f32),
                        height: height(load),
                        ..default()
                    },
                    BackgroundColor(colour),
                ));
            }
            let line = Node {
                position_type: PositionType::Absolute,
                bottom: height(budget),
                width: percent(100),
                height: px(6),
                ..default()
            };
            graph.spawn((line, BackgroundColor(style::CREAM)));
        });
}
