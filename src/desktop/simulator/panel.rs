//! What the simulator draws in the window: each eye's picture, the marks of the room, and its panel.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Slider, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, EguiTextureHandle};

use super::{Simulator, SimulatorView};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::keys::{DesktopAction, InputDevice, SimulatorAction};
use crate::desktop::window::Mouse;
use crate::frame::{Keys, Live};
use crate::input::{BodyPart, Command, Feed};
use crate::state::settings::{Posture, Settings};
use crate::tools::{Backdrop, Overlay, WindowCamera};
use crate::view::{Drawn, SimulatedEye};

/// Half the width of the marked room, and the height of its corner posts.
const ROOM_M: f32 = 1.5;
const POST_M: f32 = 0.6;
const ROOM_BLUE: Color32 = Color32::from_rgb(90, 200, 255);

pub(super) fn plugin(app: &mut App) {
    let drawing = (draw_the_view.in_set(Backdrop), show_panel);
    app.add_systems(
        EguiPrimaryContextPass,
        drawing.run_if(resource_exists::<Simulator>),
    );
}

fn draw_the_view(
    mut contexts: EguiContexts,
    eyes: Query<(&SimulatedEye, &RenderTarget, &Transform)>,
    (window_camera, drawn, live): (Res<WindowCamera>, Res<Drawn>, Live),
) -> Result {
    let mut floor = drawn.rig.pose();
    floor.position.y -= live.history().player().stance.lift_m;
    if eyes.is_empty() {
        mark_the_room(&Overlay::over(&window_camera, contexts.ctx_mut()?), floor);
    }
    for (&SimulatedEye(side), target, transform) in &eyes {
        let texture = contexts.add_image(EguiTextureHandle::Weak(
            target.as_image().ok_or("an eye draws to an image")?.id(),
        ));
        let context = contexts.ctx_mut()?;
        let halves = context.content_rect().split_left_right_at_fraction(0.5);
        let half = if side == Side::Left {
            halves.0
        } else {
            halves.1
        };
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        context.layer_painter(egui::LayerId::background()).image(
            texture,
            half,
            whole,
            Color32::WHITE,
        );
        let pose = Pose::new(transform.translation, transform.rotation);
        mark_the_room(
            &Overlay::within(half, (pose, SimulatedEye::FOV_DEG.to_radians()), context),
            floor,
        );
    }
    Ok(())
}

/// Its edge, and an arrow from its middle to its front. Like a headset's own boundary, they show through everything.
fn mark_the_room(overlay: &Overlay, floor: Pose) {
    let line =
        |points: &[Vec3]| overlay.line(points.iter().map(|&it| floor.point(it)), 1.5, ROOM_BLUE);
    let corners = [
        (1.0, 1.0),
        (1.0, -1.0),
        (-1.0, -1.0),
        (-1.0, 1.0),
        (1.0, 1.0),
    ]
    .map(|(x, z)| Vec3::new(x, 0.0, z) * ROOM_M);
    line(&corners);
    corners
        .iter()
        .for_each(|&it| line(&[it, it.with_y(POST_M)]));
    line(&[Vec3::ZERO, Vec3::NEG_Z * 0.5]);
    line(&[
        Vec3::new(-0.1, 0.0, -0.35),
        Vec3::NEG_Z * 0.5,
        Vec3::new(0.1, 0.0, -0.35),
    ]);
    overlay.ring(floor.position, 0.1, 1.5, ROOM_BLUE);
}

fn show_panel(
    mut contexts: EguiContexts,
    (mut simulator, mut feed, mut mouse): (ResMut<Simulator>, ResMut<Feed>, ResMut<Mouse>),
    (keys, live): (Res<Keys>, Live),
) -> Result {
    use SimulatorAction::*;
    let named = |actions: &[SimulatorAction]| {
        let first = actions
            .iter()
            .filter_map(|&it| keys.bindings.simulator.first(it, InputDevice::Keyboard));
        Vec::from_iter(first.map(|it| it.to_string())).join(" ")
    };
    let keyed = |label: &str, action| format!("{label} ({})", named(&[action]));
    let context = contexts.ctx_mut()?;
    let title = format!(
        "Simulator ({})",
        keys.bindings
            .actions
            .first(DesktopAction::Simulator, default())
            .map(|it| it.to_string())
            .unwrap_or_default()
    );
    // While the mouse moves the body, the panel is only to be read, and keeps out of the way.
    let is_open = mouse.is_let_go;
    let window = egui::Window::new(title)
        .resizable(false)
        .collapsible(false)
        .interactable(is_open);
    window
        .anchor(egui::Align2::LEFT_TOP, [8.0, 8.0])
        .show(context, |ui| {
            ui.horizontal(|ui| {
                let parts = [
                    (BodyPart::Body, Body),
                    (BodyPart::Head, Head),
                    (BodyPart::Left, LeftHand),
                    (BodyPart::Right, RightHand),
                ];
                for (part, action) in parts {
                    ui.selectable_value(
                        &mut simulator.chosen,
                        part,
                        keyed(&format!("{part:?}"), action),
                    );
                }
                simulator.hand = simulator.chosen.hand().unwrap_or(simulator.hand);
            });
            let pose = simulator.devices.pose(simulator.chosen);
            let (Vec3 { x, y, z }, [yaw, pitch, roll]) =
                (pose.position, pose.angles().to_array().map(f32::to_degrees));
            ui.monospace(format!(
                "{x:5.2} {y:5.2} {z:5.2} m {yaw:4.0} {pitch:3.0} {roll:4.0}°"
            ));
            if !is_open {
                ui.label(summary(&simulator));
                ui.weak(format!(
                    "{} shows the keys and sliders",
                    named(&[FreeMouse])
                ));
                return;
            }
            ui.horizontal(|ui| {
                ui.label(keyed("View", View));
                SimulatorView::ALL.into_iter().for_each(|(view, label)| {
                    _ = ui.selectable_value(&mut simulator.view, view, label)
                });
            });
            ui.separator();
            set_controls(ui, &mut simulator);
            ui.separator();
            ui.horizontal(|ui| {
                let devices = &mut simulator.devices;
                ui.label("Has");
                ui.checkbox(
                    &mut devices.is_hand_tracked[Side::Left],
                    keyed("left", LoseLeft),
                );
                ui.checkbox(
                    &mut devices.is_hand_tracked[Side::Right],
                    keyed("right", LoseRight),
                );
                ui.checkbox(&mut devices.is_head_tracked, keyed("head", LoseHead));
                ui.checkbox(&mut devices.has_focus, keyed("focus", LoseFocus));
            });
            ui.horizontal(|ui| {
                set_height(
                    ui,
                    &keyed("Seated", Posture),
                    live.history().settings(),
                    &mut simulator,
                    &mut feed,
                );
                if ui.button(keyed("Recentre", Recentre)).clicked() {
                    feed.command(Command::Recentre);
                }
            });
            ui.separator();
            let rows: [(_, &[_]); 12] = [
                ("Turn: the mouse. Roll", &[RollLeft, RollRight]),
                ("Move", &[Forward, Left, Back, Right]),
                ("Down and up", &[Down, Up]),
                ("Slide: the wheel, or the mouse with", &[Slide]),
                ("Stand straight, hands ready", &[Relax]),
                ("Trigger of the hand last chosen", &[Trigger]),
                ("Close or open that hand", &[Squeeze]),
                (
                    "Left stick",
                    &[
                        LeftStickForward,
                        LeftStickLeft,
                        LeftStickBack,
                        LeftStickRight,
                    ],
                ),
                (
                    "Right stick",
                    &[
                        RightStickForward,
                        RightStickLeft,
                        RightStickBack,
                        RightStickRight,
                    ],
                ),
                ("Run, menu", &[Run, Menu]),
                ("Lighter and firmer keys", &[Lighter, Firmer]),
                ("Shorter and taller", &[Shorter, Taller]),
            ];
            egui::Grid::new("keys").show(ui, |ui| {
                for (deed, actions) in rows {
                    ui.label(deed);
                    ui.strong(named(actions));
                    ui.end_row();
                }
            });
        });
    mouse.is_on_a_panel = is_open && context.egui_wants_pointer_input();
    Ok(())
}

/// What is out of the ordinary.
fn summary(simulator: &Simulator) -> String {
    let devices = &simulator.devices;
    let notes = [
        (devices.controls.squeezes[Side::Left] > 0.0, "left closed"),
        (devices.controls.squeezes[Side::Right] > 0.0, "right closed"),
        (!devices.is_hand_tracked[Side::Left], "left lost"),
        (!devices.is_hand_tracked[Side::Right], "right lost"),
        (!devices.is_head_tracked, "head lost"),
        (!devices.has_focus, "focus lost"),
    ];
    let start = format!(
        "{:?} buttons at {:.0}%",
        simulator.hand,
        simulator.pressure * 100.0
    );
    notes
        .into_iter()
        .filter(|&(is_so, _)| is_so)
        .fold(start, |text, (_, note)| format!("{text}, {note}"))
}

fn set_controls(ui: &mut Ui, simulator: &mut Simulator) {
    let controls = &mut simulator.devices.controls;
    ui.spacing_mut().slider_width = 80.0;
    egui::Grid::new("controls").show(ui, |ui| {
        ["", "Left", "Right"]
            .into_iter()
            .for_each(|it| _ = ui.label(it));
        ui.end_row();
        for (row, label) in ["Trigger", "Squeeze", "Stick across", "Stick forward"]
            .into_iter()
            .enumerate()
        {
            ui.label(label);
            for side in Side::BOTH {
                let (value, least) = match row {
                    0 => (&mut controls.triggers[side], 0.0),
                    1 => (&mut controls.squeezes[side], 0.0),
                    _ => (&mut controls.sticks[side][row - 2], -1.0),
                };
                ui.add(Slider::new(value, least..=1.0).step_by(0.01));
            }
            ui.end_row();
        }
    });
}

fn set_height(
    ui: &mut Ui,
    label: &str,
    settings: Settings,
    simulator: &mut Simulator,
    feed: &mut Feed,
) {
    let (mut is_seated, mut eyes_m) =
        (settings.posture == Posture::Seated, settings.eye_height_m());
    if ui.checkbox(&mut is_seated, label).changed() {
        simulator.fit(
            if is_seated {
                Posture::Seated
            } else {
                Posture::Standing
            },
            None,
            settings,
            feed,
        );
    }
    if ui
        .add(
            Slider::new(&mut eyes_m, 0.5..=2.1)
                .step_by(0.01)
                .suffix(" m"),
        )
        .changed()
    {
        simulator.fit(settings.posture, Some(eyes_m), settings, feed);
    }
}
