//! A tree as a graph, from left to right.

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2,
};

use crate::tools::{BRASS, CREAM};

const SIZE_PX: egui::Vec2 = vec2(150.0, 34.0);
const GAP_PX: egui::Vec2 = vec2(22.0, 8.0);

/// They come in the order of a walk down the tree.
pub(super) struct GraphNode<'a> {
    pub label: &'a [String; 2],
    pub parent: Option<usize>,
    pub colour: Color32,
    pub is_chosen: bool,
}

/// Each node's column and row. A first child is level with its parent.
fn cells(nodes: &[GraphNode]) -> Vec<egui::Vec2> {
    let mut cells: Vec<egui::Vec2> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let last_row = cells.last().map_or(-1.0, |it| it.y);
        cells.push(match node.parent {
            Some(parent) => vec2(
                cells[parent].x + 1.0,
                last_row + f32::from(parent + 1 != index),
            ),
            None => vec2(0.0, last_row + if index == 0 { 1.0 } else { 1.5 }),
        });
    }
    cells
}

/// Gives each node's response to the mouse.
pub(super) fn show(ui: &mut Ui, nodes: &[GraphNode]) -> Vec<Response> {
    let corners: Vec<_> = cells(nodes)
        .into_iter()
        .map(|cell| cell * (SIZE_PX + GAP_PX))
        .collect();
    let (whole, _) = ui.allocate_exact_size(
        corners
            .iter()
            .fold(egui::Vec2::ZERO, |most, &it| most.max(it))
            + SIZE_PX,
        Sense::hover(),
    );
    let rect_of = |index: usize| Rect::from_min_size(whole.min + corners[index], SIZE_PX);
    let draw = |(index, node): (usize, &GraphNode)| {
        let (rect, painter) = (rect_of(index), ui.painter());
        if let Some(from) = node.parent.map(|it| rect_of(it).right_center()) {
            let (elbow, to) = (from.x + GAP_PX.x / 2.0, rect.left_center());
            painter.line(
                vec![from, egui::pos2(elbow, from.y), egui::pos2(elbow, to.y), to],
                Stroke::new(1.5, Color32::GRAY),
            );
        }
        let edge = if node.is_chosen {
            Stroke::new(2.5, BRASS)
        } else {
            Stroke::new(1.0, node.colour)
        };
        painter.rect(
            rect,
            5,
            node.colour.gamma_multiply(0.35),
            edge,
            StrokeKind::Inside,
        );
        let (painter, [kind, details]) = (
            painter.with_clip_rect(rect.shrink(3.0).intersect(ui.clip_rect())),
            node.label,
        );
        let first = rect.left_center() + vec2(7.0, if details.is_empty() { 0.0 } else { -7.0 });
        painter.text(
            first,
            Align2::LEFT_CENTER,
            kind,
            FontId::proportional(13.0),
            CREAM,
        );
        painter.text(
            first + vec2(0.0, 14.0),
            Align2::LEFT_CENTER,
            details,
            FontId::proportional(11.0),
            Color32::LIGHT_GRAY,
        );
        ui.interact(rect, ui.id().with(index), Sense::click_and_drag())
    };
    nodes.iter().enumerate().map(draw).collect()
}
