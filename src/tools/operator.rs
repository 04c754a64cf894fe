//! The operator's panel: the frame against its budgets, and every setting.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::trial::Trial;
use super::{BRASS, EMBER, SEA_GREEN, ToolPanels};
use crate::base::profiler::CostCategory;
use crate::content::Library;
use crate::content::budgets::{Budgets, DESKTOP_PERIOD_MS};
use crate::content::language::Phrase;
use crate::frame::Mode;
use crate::frame::timings::{FrameRow, RecentFrames};
use crate::input::{Command, Feed};
use crate::state::settings::{Change, Settings, SettingsTab};
use crate::view::Chosen;

const WIDTH_PX: f32 = 380.0;
const TABS_IN_A_ROW: usize = 6;
const GPU_BLUE: Color32 = Color32::from_rgb(120, 170, 255);

pub(super) fn plugin(app: &mut App) {
    let is_open = |tools: Res<ToolPanels>| tools.shows_operator;
    // Hitches, timings, the dose and the settings would each give a trial's condition away.
    app.add_systems(
        EguiPrimaryContextPass,
        show.run_if(is_open).run_if(not(resource_exists::<Trial>)),
    );
}

fn show(
    mut contexts: EguiContexts,
    (recent, library, settings): (Res<RecentFrames>, Res<Library>, Single<&Settings>),
    (mut feed, mode): (ResMut<Feed>, Res<Mode>),
    mut tab: Local<usize>,
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    let period_ms = recent
        .rows
        .back()
        .map_or(DESKTOP_PERIOD_MS, FrameRow::budget_period_ms);
    let window = |title| {
        egui::Window::new(title)
            .resizable(false)
            .default_width(WIDTH_PX)
    };
    window("Frames (F2)")
        .anchor(egui::Align2::LEFT_TOP, [8.0, 8.0])
        .show(context, |ui| {
            graph(ui, &recent, &library.budgets, period_ms);
            figures(ui, &recent, &library.budgets, period_ms);
            ui.separator();
            for (time_s, hitch) in recent.hitches.iter().rev() {
                ui.label(format!(
                    "{time_s:.1} s: {:.0} ms, because of {}",
                    hitch.length_ms, hitch.cause
                ));
            }
        });
    if matches!(*mode, Mode::Gunner | Mode::Editor) {
        // The settings are the player's.
        return Ok(());
    }
    window("Settings")
        .anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0])
        .show(context, |ui| {
            if let Some(change) = choose_setting(ui, &settings, &library, &mut tab) {
                feed.command(Command::Set(change.clone()));
                commands.trigger(Chosen(change));
            }
        });
    Ok(())
}

/// A bar for each frame's work, and a dot for its GPU time.
fn graph(ui: &mut Ui, recent: &RecentFrames, budgets: &Budgets, period_ms: f32) {
    let (area, painter) = ui.allocate_painter(egui::vec2(WIDTH_PX, 110.0), egui::Sense::hover());
    let (area, budget_ms) = (area.rect, budgets.work_ms(period_ms));
    let height = |ms: f32| area.bottom() - area.height() * (ms / period_ms / 2.0).min(1.0);
    painter.rect_filled(area, 2, Color32::from_black_alpha(140));
    for (row, age) in recent.rows.iter().rev().zip(0u16..) {
        let (x, ms) = (area.right() - f32::from(age), row.spent.work_ms());
        let colour = if ms > budget_ms { EMBER } else { SEA_GREEN };
        painter.vline(x, height(ms)..=area.bottom(), (1.0, colour));
        if let Some(gpu_ms) = row.gpu_ms {
            painter.circle_filled(egui::pos2(x, height(gpu_ms)), 1.2, GPU_BLUE);
        }
    }
    for (ms, name) in [(budget_ms, "budget"), (period_ms, "period")] {
        painter.hline(area.x_range(), height(ms), (1.0, BRASS));
        let (at, font) = (
            egui::pos2(area.left() + 2.0, height(ms)),
            egui::FontId::proportional(12.0),
        );
        painter.text(
            at,
            egui::Align2::LEFT_BOTTOM,
            format!("{name} {ms:.1} ms"),
            font,
            Color32::WHITE,
        );
    }
}

fn figures(ui: &mut Ui, recent: &RecentFrames, budgets: &Budgets, period_ms: f32) {
    let served = recent
        .served()
        .map_or("not known in desktop mode".into(), |it| {
            format!("{:.1}%", it * 100.0)
        });
    let (quality, dose) = recent
        .rows
        .back()
        .map_or((0, 0.0), |row| (row.quality, row.dose));
    ui.label(format!(
        "Refreshes served: {served}. Breaks in presence: {}",
        recent.presence_breaks
    ));
    ui.label(format!(
        "Quality level {quality}. Motion dose {dose:.0}. At p99, lately:"
    ));
    egui::Grid::new("budgets").show(ui, |ui| {
        let mut line = |name: &str, most_ms: f32, figure: &dyn Fn(&FrameRow) -> Option<f32>| {
            let Some(ms) = recent.percentile(0.99, figure) else {
                return;
            };
            ui.label(name);
            let bar = egui::ProgressBar::new(ms / most_ms)
                .desired_width(140.0)
                .desired_height(8.0);
            ui.add(bar.fill(if ms > most_ms { EMBER } else { SEA_GREEN }));
            ui.label(format!("{ms:.2} of {most_ms:.2} ms"));
            ui.end_row();
        };
        let allowed = budgets.allowed(period_ms);
        for group in CostCategory::GROUPS {
            line(group.label(), allowed[group], &|row| Some(row.spent[group]));
        }
        line("GPU", budgets.gpu_ms(period_ms), &|row| row.gpu_ms);
        line("button to display", budgets.targets.input_ms, &|row| {
            row.input_to_display_ms
        });
    });
}

fn choose_setting(
    ui: &mut Ui,
    settings: &Settings,
    library: &Library,
    tab: &mut usize,
) -> Option<Change> {
    egui::Grid::new("tabs").show(ui, |ui| {
        for (index, name) in SettingsTab::IN_A_HEADSET.iter().enumerate() {
            ui.selectable_value(tab, index, format!("{name:?}"));
            if index % TABS_IN_A_ROW == TABS_IN_A_ROW - 1 {
                ui.end_row();
            }
        }
    });
    let mut chosen = None;
    egui::Grid::new("settings")
        .min_col_width(24.0)
        .show(ui, |ui| {
            for entry in SettingsTab::IN_A_HEADSET[*tab].entries(false) {
                for (sign, notches) in [("⏴", -1), ("⏵", 1)] {
                    if ui.button(sign).clicked() {
                        chosen = Some(library.stepped(entry, settings, notches));
                    }
                }
                ui.label(
                    library
                        .languages
                        .english()
                        .say(Phrase::of("setting", entry.key)),
                );
                ui.colored_label(BRASS, (entry.read)(settings));
                ui.end_row();
            }
        });
    chosen
}
