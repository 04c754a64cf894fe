//! The operator's console. It shows nothing that tells one condition from another.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::{Procedure, Trial};
use crate::base::math::Tick;
use crate::frame::Mode;
use crate::tools::{BRASS, EMBER, SEA_GREEN, ToolPanels};

const WIDTH_PX: f32 = 440.0;

pub(in crate::tools) fn plugin(app: &mut App) {
    let is_open = |tools: Res<ToolPanels>| tools.shows_operator;
    app.add_systems(
        EguiPrimaryContextPass,
        show.run_if(resource_exists::<ConsoleState>).run_if(is_open),
    );
}

/// Whether a headset's window must show nothing of the game.
pub fn hides_the_view(console: Option<Res<ConsoleState>>) -> bool {
    console.is_some_and(|it| !it.shows_view)
}

fn show(
    mut contexts: EguiContexts,
    mut console: ResMut<ConsoleState>,
    mut trial: ResMut<Trial>,
    mode: Res<Mode>,
) -> Result {
    console.show(contexts.ctx_mut()?, &mut trial, *mode == Mode::Headset);
    Ok(())
}

/// What the operator has half done. It exists in a trial, and not in a fitting.
#[derive(Resource, Default)]
pub struct ConsoleState {
    note: String,
    notes_kept: usize,
    spoken: String,
    /// The deed that waits for a second click.
    armed: Option<&'static str>,
    /// A mirror would show the way of moving, the vignette and the judder, so it starts hidden.
    shows_view: bool,
}

impl ConsoleState {
    fn show(&mut self, context: &egui::Context, trial: &mut Procedure, has_mirror: bool) {
        let window = egui::Window::new("Trial (F2)")
            .resizable(false)
            .default_width(WIDTH_PX);
        let window = match has_mirror && !self.shows_view {
            true => window.anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]),
            false => window.anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0]),
        };
        window.show(context, |ui| {
            ui.style_mut()
                .text_styles
                .values_mut()
                .for_each(|it| it.size = it.size.max(16.0));
            progress(ui, trial);
            ui.separator();
            ui.add_enabled_ui(trial.status().has_agreed, |ui| self.entries(ui, trial));
            ui.separator();
            self.controls(ui, trial);
            let label = "Show the participant's view, which may give the condition away";
            if has_mirror && ui.checkbox(&mut self.shows_view, label).changed() {
                trial.log(if self.shows_view {
                    "showed the view"
                } else {
                    "hid the view"
                });
            }
        });
    }

    fn entries(&mut self, ui: &mut Ui, trial: &mut Procedure) {
        let is_entered = |ui: &Ui, field: egui::Response| {
            field.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter))
        };
        let range = trial.spoken_range();
        let hint = range.as_ref().map_or("none now".into(), |it| {
            format!("{} to {}", it.start(), it.end())
        });
        let value = self
            .spoken
            .trim()
            .parse()
            .ok()
            .filter(|it| range.as_ref().is_some_and(|range| range.contains(it)));
        ui.horizontal(|ui| {
            ui.label("Spoken answer");
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.spoken)
                    .hint_text(hint)
                    .desired_width(90.0),
            );
            let is_sent = ui
                .add_enabled(value.is_some(), egui::Button::new("Enter"))
                .clicked()
                || is_entered(ui, field);
            if let Some(value) = value.filter(|_| is_sent) {
                trial.enter_spoken(value);
                self.spoken.clear();
            }
        });
        ui.horizontal(|ui| {
            ui.label("Note");
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.note)
                    .char_limit(2000)
                    .desired_width(270.0),
            );
            if (ui.button("Keep").clicked() || is_entered(ui, field))
                && !self.note.trim().is_empty()
            {
                trial.note(&std::mem::take(&mut self.note));
                self.notes_kept += 1;
            }
            ui.weak(format!("{} kept", self.notes_kept));
        });
    }

    fn controls(&mut self, ui: &mut Ui, trial: &mut Procedure) {
        let status = trial.status();
        ui.horizontal(|ui| {
            let pause = egui::Button::new(if status.is_held { "Go on" } else { "Pause" });
            if ui.add_enabled(status.has_agreed, pause).clicked() {
                trial.hold(!status.is_held);
            }
            if let Some(part) = trial.redoable_part()
                && self.confirms(ui, "redo", &format!("Redo part {part}"))
            {
                trial.redo();
            }
            if self.confirms(ui, "stop", "Stop the trial") {
                trial.stop("the operator");
            }
        });
    }

    /// A button that asks once more.
    fn confirms(&mut self, ui: &mut Ui, deed: &'static str, label: &str) -> bool {
        if self.armed != Some(deed) {
            self.armed = ui.button(label).clicked().then_some(deed).or(self.armed);
            return false;
        }
        ui.colored_label(EMBER, format!("{label}?"));
        let [yes, no] = ["Yes", "No"].map(|it| ui.button(it).clicked());
        self.armed.take_if(|_| yes || no);
        yes
    }
}

fn progress(ui: &mut Ui, trial: &Procedure) {
    let (status, protocol) = (trial.status(), &trial.protocol);
    egui::Grid::new("progress")
        .min_col_width(120.0)
        .show(ui, |ui| {
            let mut line = |name: &str, value: RichText| {
                ui.colored_label(BRASS, name);
                ui.label(value);
                ui.end_row();
            };
            line("Protocol", (&protocol.title).into());
            line("Participant", trial.participant().into());
            line("Stage", (&status.stage).into());
            let stage_left = status
                .stage_left_s
                .map(|it| format!("{} of this stage, ", Tick(0).after(it.ceil()).as_clock()));
            line(
                "Time left",
                format!(
                    "{}about {:.0} min in all",
                    stage_left.unwrap_or_default(),
                    (status.left_s / 60.0).ceil()
                )
                .into(),
            );
            let rating = status.rating.map_or("none yet".into(), |it| it.to_string());
            let colour = if status.is_near_the_limit {
                EMBER
            } else {
                SEA_GREEN
            };
            line(
                "Latest rating",
                RichText::new(format!(
                    "{rating}; over {} stops the trial",
                    protocol.stop_above
                ))
                .color(colour),
            );
        });
    let warnings = [
        (
            status.is_near_the_limit,
            "The rating is near or past the limit. Ask how they are.",
        ),
        (status.is_rating_wanted, "Ask for a rating now."),
        (status.is_off_pace, "They are off pace."),
        (status.is_held, "You have paused the trial."),
    ];
    for (_, warning) in warnings.into_iter().filter(|it| it.0) {
        ui.label(RichText::new(warning).color(EMBER).strong());
    }
}
