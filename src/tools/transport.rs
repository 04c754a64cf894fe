//! A replay's controls in desktop mode, and its list of places to jump to.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use clap::ValueEnum;

use super::browser::describe;
use super::{BRASS, EMBER, ToolPanels};
use crate::base::math::{TICK_HZ, Tick};
use crate::frame::{Live, Mode, TakeOver, Transport};
use crate::session::Replay;
use crate::state::Event;
use crate::view::Drawn;
use crate::view::spectator::Viewpoint;

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const SKIP_S: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hitches>()
        .add_systems(EguiPrimaryContextPass, show);
}

/// From a run's telemetry, the worst first: each one's tick, and what to call it.
#[derive(Resource, Default)]
pub struct Hitches(pub Vec<(Tick, String)>);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Listing {
    #[default]
    Notable,
    Marks,
    Events,
    Hitches,
}

#[derive(Default)]
struct Jumps {
    is_open: bool,
    listing: Listing,
    filter: String,
    /// With what they were listed for.
    rows: Option<((Listing, String), Vec<(Tick, String)>)>,
}

fn show(
    mut contexts: EguiContexts,
    (live, hitches, mode, drawn): (Live, Res<Hitches>, Res<Mode>, Res<Drawn>),
    (mut tools, viewpoint): (ResMut<ToolPanels>, Option<ResMut<Viewpoint>>),
    mut jumps: Local<Jumps>,
    mut commands: Commands,
) -> Result {
    let (Some(replay), Some(mut viewpoint), context) =
        (live.replay(), viewpoint, contexts.ctx_mut()?)
    else {
        return Ok(());
    };
    let pressed = |key| !tools.has_keys && context.input(|it| it.key_pressed(key));
    let (now, mut asked) = (replay.tick(), Vec::new());
    let keys = [
        (Key::Space, Transport::PlayOrPause),
        (Key::Comma, Transport::Step { is_forward: false }),
        (Key::Period, Transport::Step { is_forward: true }),
        (
            Key::J,
            Transport::Seek(Tick(now.0.saturating_sub(SKIP_S * TICK_HZ))),
        ),
        (Key::L, Transport::Seek(now.after(SKIP_S as f32))),
    ];
    asked.extend(
        keys.into_iter()
            .filter(|&(key, _)| pressed(key))
            .map(|(_, control)| control),
    );
    let mut takes_over = pressed(Key::T);

    let width = context.content_rect().width() - 32.0;
    let bar = egui::Window::new("replay")
        .title_bar(false)
        .fixed_size([width, 0.0]);
    bar.anchor(egui::Align2::CENTER_BOTTOM, [0.0, -8.0]).show(context, |ui| {
        asked.extend(scrubber(ui, replay, &hitches, width));
        ui.horizontal_wrapped(|ui| {
            asked.extend(buttons(ui, replay));
            for &choice in Viewpoint::value_variants().iter().filter(|_| *mode == Mode::Desktop) {
                let label = ui.selectable_value(&mut *viewpoint, choice, format!("{choice:?}"));
                label.on_hover_text("Hold the right button to look round. The walking keys move the free camera");
            }
            if *viewpoint == Viewpoint::Free {
                let Vec3 { x, y, z } = drawn.head.position;
                ui.monospace(format!("--camera-at={x:.1},{y:.1},{z:.1}"));
            }
            ui.separator();
            ui.toggle_value(&mut jumps.is_open, "Jump to");
            ui.toggle_value(&mut tools.shows_browser, "History (F3)");
            takes_over |= ui.button("Take over (T)").clicked();
        });
        replay.recorded.reader.damage.iter().for_each(|damage| _ = ui.colored_label(EMBER, damage.to_string()));
    });
    if jumps.is_open {
        let list = egui::Window::new("Jump to")
            .default_size([420.0, 300.0])
            .default_pos([8.0, 8.0]);
        list.show(context, |ui| asked.extend(jumps.show(ui, replay, &hitches)));
    }
    asked.into_iter().for_each(|it| commands.trigger(it));
    if takes_over {
        commands.trigger(TakeOver);
    }
    Ok(())
}

/// With a notch for each mark, and for the worst hitches.
fn scrubber(ui: &mut Ui, replay: &Replay, hitches: &Hitches, width: f32) -> Option<Transport> {
    let (mut tick, last) = (replay.tick().0, replay.recorded.reader.last.0.max(1));
    ui.spacing_mut().slider_width = width;
    let slider = ui.add(
        egui::Slider::new(&mut tick, 0..=last)
            .show_value(false)
            .smart_aim(false)
            .trailing_fill(true),
    );
    let marks = replay
        .events()
        .into_iter()
        .flatten()
        .filter(|(_, event)| *event == Event::Mark)
        .map(|&(tick, _)| (tick, BRASS));
    for (at, colour) in marks.chain(hitches.0.iter().take(20).map(|&(tick, _)| (tick, EMBER))) {
        let x = slider
            .rect
            .shrink(6.0)
            .lerp_inside([at.0 as f32 / last as f32, 0.0])
            .x;
        ui.painter().vline(x, slider.rect.y_range(), (2.0, colour));
    }
    slider.surrender_focus();
    slider.changed().then_some(Transport::Seek(Tick(tick)))
}

fn buttons(ui: &mut Ui, replay: &Replay) -> Vec<Transport> {
    let keys = [
        ("⏴ (,)", Transport::Step { is_forward: false }),
        (
            if replay.is_paused {
                "Play (Space)"
            } else {
                "Pause (Space)"
            },
            Transport::PlayOrPause,
        ),
        ("⏵ (.)", Transport::Step { is_forward: true }),
    ];
    let mut asked: Vec<_> = keys
        .into_iter()
        .filter(|&(label, _)| ui.button(label).clicked())
        .map(|(_, control)| control)
        .collect();
    let (now, last) = (replay.tick(), replay.recorded.reader.last);
    ui.monospace(format!(
        "{:>5} of {}, tick {:<6}",
        now.as_clock(),
        last.as_clock(),
        now.0
    ));
    let speeds = SPEEDS.into_iter().filter(|&it| {
        ui.selectable_label(replay.speed == it, format!("{it}×"))
            .clicked()
    });
    asked.extend(speeds.map(Transport::Speed));
    ui.separator();
    asked
}

impl Jumps {
    fn show(&mut self, ui: &mut Ui, replay: &Replay, hitches: &Hitches) -> Option<Transport> {
        ui.horizontal(|ui| {
            for listing in [
                Listing::Notable,
                Listing::Marks,
                Listing::Events,
                Listing::Hitches,
            ] {
                ui.selectable_value(&mut self.listing, listing, format!("{listing:?}"));
            }
            ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text("filter"));
        });
        let Some(events) = replay.events() else {
            ui.label("Reading the recording…");
            return None;
        };
        let wanted = (self.listing, self.filter.to_lowercase());
        self.rows.take_if(|(listed, _)| *listed != wanted);
        let (_, rows) = self.rows.get_or_insert_with(|| {
            let listed = events.iter().filter(|(_, event)| match wanted.0 {
                Listing::Notable => event.is_notable(),
                Listing::Marks => *event == Event::Mark,
                other => other == Listing::Events,
            });
            let hitches = hitches
                .0
                .iter()
                .filter(|_| wanted.0 == Listing::Hitches)
                .cloned();
            let rows = listed
                .map(|(tick, event)| (*tick, describe(event)))
                .chain(hitches);
            let rows = rows
                .filter(|(_, text)| text.to_lowercase().contains(&wanted.1))
                .collect();
            (wanted, rows)
        });
        if rows.is_empty() {
            ui.label(if self.listing == Listing::Hitches {
                "None. --hitches gives the run's telemetry folder."
            } else {
                "None."
            });
        }
        let mut picked = None;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            18.0,
            rows.len(),
            |ui, shown| {
                for (tick, text) in &rows[shown] {
                    if ui
                        .add(
                            egui::Button::selectable(false, format!("{}  {text}", tick.as_clock()))
                                .truncate(),
                        )
                        .clicked()
                    {
                        picked = Some(Transport::Seek(if replay.is_paused {
                            *tick
                        } else {
                            tick.lead_up()
                        }));
                    }
                }
            },
        );
        picked
    }
}
