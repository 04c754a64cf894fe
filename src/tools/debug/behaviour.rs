//! One enemy's tree and blackboard.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};

use crate::rules::Inspection;
use crate::rules::behaviour::NodeState;
use crate::session::GameView;
use crate::state::{Object, ObjectId};
use crate::tools::overlay::Overlay;
use crate::tools::{BRASS, EMBER, SEA_GREEN};

const COLOURS: [(NodeState, Color32); 5] = [
    (NodeState::Running, Color32::from_rgb(255, 215, 90)),
    (NodeState::Succeeded, SEA_GREEN),
    (NodeState::Failed, EMBER),
    (NodeState::Cooling, Color32::from_rgb(120, 170, 255)),
    (NodeState::Idle, Color32::from_gray(140)),
];

/// With none `chosen`, it is the nearest.
pub(super) fn show(
    ui: &mut Ui,
    chosen: &mut Option<ObjectId>,
    overlay: &Overlay,
    game: &dyn GameView,
) {
    let (history, feet) = (game.history(), game.history().player().feet.position);
    let enemies = history.objects().iter().filter(|(_, it)| it.is_standing());
    let combo = egui::ComboBox::from_label("Enemy").selected_text(
        chosen
            .as_ref()
            .map_or("The nearest".into(), ToString::to_string),
    );
    combo.show_ui(ui, |ui| {
        ui.selectable_value(chosen, None, "The nearest");
        enemies
            .clone()
            .for_each(|(id, _)| _ = ui.selectable_value(chosen, Some(id.clone()), id.to_string()));
    });
    let range = |it: &Object| it.place.map(|it| it.position.distance(feet).to_bits());
    let picked = enemies
        .filter(|(id, _)| chosen.as_ref().is_none_or(|it| it == *id))
        .min_by_key(|(_, it)| range(it));
    let Some((id, enemy, inspection)) =
        picked.and_then(|(id, it)| Some((id, it, game.judge().inspect(it, history)?)))
    else {
        ui.label("There is no such enemy standing.");
        return;
    };
    if let Some(tip) = enemy
        .place
        .and_then(|it| overlay.place(it.position + Vec3::Y * 2.6))
    {
        overlay.pointer(tip, BRASS);
    }
    ui.horizontal_wrapped(|ui| {
        ui.strong(format!("{id}: {:?}", enemy.awareness.unwrap_or_default()));
        COLOURS
            .iter()
            .for_each(|&(standing, colour)| _ = ui.colored_label(colour, format!("{standing:?}")));
    });
    egui::ScrollArea::both()
        .max_height(400.0)
        .auto_shrink([false, true])
        .show(ui, |ui| outline(ui, &inspection));
    egui::Grid::new("blackboard").num_columns(4).show(ui, |ui| {
        for pair in inspection.blackboard.chunks(2) {
            for (key, value) in pair {
                ui.colored_label(BRASS, *key);
                ui.label(value);
            }
            ui.end_row();
        }
    });
}

/// A line for each node, so that a whole tree fits beside the game.
fn outline(
    ui: &mut Ui,
    Inspection {
        forest,
        root,
        standings,
        ..
    }: &Inspection,
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut open_ends = Vec::new();
    for (index, standing) in (*root..).zip(standings) {
        open_ends.retain(|&end| end > index);
        let (node, colour) = (
            &forest.nodes[index],
            COLOURS.iter().find(|(state, ..)| state == standing),
        );
        let line = format!(
            "{}{}  {}",
            "·    ".repeat(open_ends.len()),
            node.label[0],
            node.label[1]
        );
        ui.colored_label(
            colour.map_or(Color32::GRAY, |&(_, colour, ..)| colour),
            line,
        );
        open_ends.push(node.end);
    }
}
