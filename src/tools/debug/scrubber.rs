//! Shows any moment of any of the level's scenes, over a chart of its tracks.

use bevy_egui::egui::{self, Align2, Color32, FontId, Sense, Ui};

use crate::content::timeline::Timeline;
use crate::session::GameView;
use crate::state::parts::CutsceneState;
use crate::tools::{BRASS, CREAM};
use crate::view::Scrub;

const ROW_PX: f32 = 15.0;

pub(super) fn show(ui: &mut Ui, scrub: &mut Scrub, game: &dyn GameView) {
    let (objects, now) = (game.history().objects(), game.clock().now);
    let scenes = objects.iter().filter_map(|(id, it)| {
        Some((
            id,
            &game.content().timelines[&it.scene.as_ref()?.timeline],
            it.cutscene_state?,
        ))
    });
    let combo = egui::ComboBox::from_label("Scene to scrub").selected_text(
        scrub
            .0
            .as_ref()
            .map_or("None".into(), |(id, _)| id.to_string()),
    );
    combo.show_ui(ui, |ui| {
        ui.selectable_value(&mut scrub.0, None, "None");
        for (id, _, cutscene_state) in scenes.clone() {
            let (time_s, state) = match cutscene_state {
                CutsceneState::Playing { since } => (now.seconds_since(since), "playing"),
                CutsceneState::Waiting | CutsceneState::Due { .. } => (0.0, "to come"),
                CutsceneState::Ended { .. } => (0.0, "ended"),
            };
            ui.selectable_value(
                &mut scrub.0,
                Some((id.clone(), time_s)),
                format!("{id} ({state})"),
            );
        }
    });
    if let Some((id, time_s)) = &mut scrub.0
        && let Some((_, timeline, _)) = scenes.into_iter().find(|&(scene, ..)| scene == id)
    {
        ui.add(egui::Slider::new(time_s, 0.0..=timeline.length_s).suffix(" s"));
        egui::ScrollArea::vertical()
            .id_salt("tracks")
            .max_height(130.0)
            .show(ui, |ui| chart(ui, timeline, time_s));
    }
}

fn chart(ui: &mut Ui, timeline: &Timeline, time_s: &mut f32) {
    let tracks = timeline.spans();
    let (response, painter) = ui.allocate_painter(
        egui::vec2(ui.available_width(), ROW_PX * tracks.len() as f32),
        Sense::click_and_drag(),
    );
    let (area, length_s) = (response.rect, timeline.length_s.max(0.01));
    if let Some(pointer) = response.interact_pointer_pos() {
        *time_s = egui::remap_clamp(pointer.x, area.x_range(), 0.0..=length_s);
    }
    let x_of = |s: f32| egui::remap_clamp(s, 0.0..=length_s, area.x_range());
    for ((name, spans), row) in tracks.iter().zip(0u8..) {
        let top = area.top() + f32::from(row) * ROW_PX;
        for &[from_s, to_s] in spans {
            let bar = egui::Rect::from_x_y_ranges(
                x_of(from_s) - 1.0..=x_of(to_s) + 1.0,
                top + 1.0..=top + ROW_PX - 1.0,
            );
            painter.rect_filled(bar, 2, Color32::from_rgb(50, 90, 130));
        }
        painter.text(
            egui::pos2(area.left() + 4.0, top + ROW_PX / 2.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(11.0),
            CREAM,
        );
    }
    painter.vline(x_of(*time_s), area.y_range(), (2.0, BRASS));
}
