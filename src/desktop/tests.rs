//! The driver on a real game, with a gamepad and a window that are made up.

use std::sync::Arc;
use std::time::Duration;

use GamepadButton as Pad;
use bevy::diagnostic::FrameCountPlugin;
use bevy::input::InputPlugin;
use bevy::input::gamepad::{
    RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::mouse::MouseMotion;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::{PrimaryWindow, WindowEvent};

use super::*;
use crate::content::keys::{InputDevice, KeyOrButton};
use crate::content::{Content, Files, Library};
use crate::frame::{LivePlugin, MenuInput, Outcome, Rebind, phases};
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::Session;
use crate::state::parts::{Game, Phase, Pistol};

struct Desk {
    app: App,
    pad: Entity,
}

impl Desk {
    fn with(settings: &[&str]) -> Self {
        let content = Arc::new(Content::load(Files::default()).unwrap());
        let changes = Vec::from_iter(settings.iter().map(|it| it.parse().unwrap()));
        let opening = Opening {
            settings: content.settings_after(&[], &changes).unwrap(),
            ..Opening::of(Stage::load("range", &content).unwrap().into(), 0)
        };
        let live = LivePlugin::new(
            Session::start(content.clone(), opening, None).unwrap(),
            None,
            default(),
            default(),
        );
        let mut app = App::new();
        app.insert_resource(Library(content))
            .insert_resource(live.profiler())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                100,
            )))
            .init_resource::<Outcome>()
            .init_resource::<FlatScreen>()
            .add_message::<WindowEvent>()
            .add_plugins((
                TimePlugin,
                FrameCountPlugin,
                InputPlugin,
                phases::plugin,
                live,
                crate::view::follow_plugin,
                plugin,
            ));
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        app.update();
        Self { app, pad }
    }

    /// Each goes down or comes up, all within one frame.
    fn push(&mut self, buttons: &[(Pad, f32)]) {
        let events = buttons
            .iter()
            .map(|&(button, value)| RawGamepadButtonChangedEvent::new(self.pad, button, value));
        self.app
            .world_mut()
            .write_message_batch(events.map(RawGamepadEvent::Button));
        self.app.update();
    }

    fn tap(&mut self, button: Pad) {
        self.push(&[(button, 1.0), (button, 0.0)]);
    }

    fn tilt(&mut self, axis: GamepadAxis) {
        self.app
            .world_mut()
            .write_message(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
                self.pad, axis, 1.0,
            )));
    }

    /// Moves the mouse right and down for a frame, and gives how far the head has turned right and down.
    fn nudge_deg(&mut self) -> Vec2 {
        let before = self.look_deg();
        self.app
            .world_mut()
            .write_message(WindowEvent::MouseMotion(MouseMotion {
                delta: Vec2::splat(25.0),
            }));
        self.app.update();
        (before - self.look_deg()).round()
    }

    fn look_deg(&self) -> Vec2 {
        self.app
            .world()
            .resource::<Feed>()
            .newest
            .head
            .angles()
            .xy()
            .map(f32::to_degrees)
    }

    fn part<P: Component + Clone>(&mut self) -> P {
        self.app
            .world_mut()
            .query::<&P>()
            .single(self.app.world())
            .unwrap()
            .clone()
    }

    fn heard<E: Event, T: Send + 'static>(
        &mut self,
        what: fn(&E) -> T,
    ) -> std::sync::mpsc::Receiver<T> {
        let (send, heard) = std::sync::mpsc::channel();
        self.app
            .add_observer(move |it: On<E>| _ = send.send(what(it.event())));
        heard
    }
}

#[test]
fn the_mouse_turns_nothing_while_the_game_loads_at_the_menu_or_as_it_is_taken() {
    let mut desk = Desk::with(&[]);
    let turns = |desk: &mut Desk| [(); 7].map(|()| desk.nudge_deg().x);
    assert_eq!(turns(&mut desk), [0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 2.0]);
    desk.tap(Pad::Start);
    assert_eq!(
        (desk.part::<Game>().phase, turns(&mut desk)),
        (Phase::Menu, [0.0; 7])
    );
    desk.tap(Pad::Start);
    assert_eq!(turns(&mut desk), [0.0, 0.0, 2.0, 2.0, 2.0, 2.0, 2.0]);
}

#[test]
fn sensitivity_and_inverted_look_apply() {
    let mut desk = Desk::with(&["look_sensitivity=2.5", "invert_look=on"]);
    (0..5).for_each(|_| desk.app.update());
    assert_eq!(desk.nudge_deg(), Vec2::new(5.0, -5.0));
}

#[test]
fn a_gamepad_looks_walks_and_fires_even_with_a_tap_inside_one_frame() {
    let mut desk = Desk::with(&["locomotion=smooth"]);
    (0..3).for_each(|_| desk.app.update());
    desk.tilt(GamepadAxis::LeftStickY);
    desk.tilt(GamepadAxis::RightStickX);
    desk.tap(Pad::RightTrigger2);
    assert_eq!(desk.part::<Pistol>().flares, 5);
    assert!(
        (desk.look_deg().x + 16.0).abs() < 0.1
            && desk.part::<crate::state::parts::Rig>().position.z < -0.1
    );
}

#[test]
fn a_chord_does_its_own_job_and_not_its_second_buttons() {
    let mut desk = Desk::with(&[]);
    let pressed = desk.heard(|it: &ActionPressed| it.0);
    desk.push(&[
        (Pad::North, 1.0),
        (Pad::DPadUp, 1.0),
        (Pad::North, 0.0),
        (Pad::DPadUp, 0.0),
    ]);
    desk.tap(Pad::DPadUp);
    assert!(pressed.try_iter().eq([
        DesktopAction::Wrist,
        DesktopAction::Stow,
        DesktopAction::Hook
    ]));
}

#[test]
fn a_gamepad_steps_through_the_menu_and_rebinds_a_button_or_a_chord() {
    let mut desk = Desk::with(&[]);
    let inputs = desk.heard(|it: &MenuInput| *it);
    (0..3).for_each(|_| desk.app.update());
    [Pad::Start, Pad::DPadDown, Pad::East]
        .into_iter()
        .for_each(|it| desk.tap(it));
    assert!(
        inputs
            .try_iter()
            .eq([MenuInput::Step(Vec2::NEG_Y), MenuInput::Back])
    );

    let mut rebound = |buttons: &[(Pad, f32)]| {
        desk.app
            .world_mut()
            .trigger(Rebind::Await(DesktopAction::Reload, InputDevice::Gamepad));
        desk.push(buttons);
        desk.app
            .world()
            .resource::<Keys>()
            .bindings
            .actions
            .first(DesktopAction::Reload, InputDevice::Gamepad)
            .unwrap()
    };
    assert_eq!(
        rebound(&[(Pad::Start, 1.0), (Pad::Start, 0.0)]),
        KeyOrButton::Pad(Pad::West)
    );
    assert_eq!(
        rebound(&[(Pad::East, 1.0), (Pad::East, 0.0)]),
        KeyOrButton::Pad(Pad::East)
    );
    assert_eq!(
        rebound(&[(Pad::North, 1.0), (Pad::West, 1.0), (Pad::West, 0.0)]),
        KeyOrButton::Chord([Pad::North, Pad::West])
    );
    assert!(inputs.try_recv().is_err() && desk.part::<Game>().phase == Phase::Menu);
}

#[test]
fn a_mouse_points_at_the_menu_once_it_moves_and_not_for_lying_there() {
    let mut desk = Desk::with(&[]);
    let inputs = desk.heard(|it: &MenuInput| *it);
    (0..3).for_each(|_| desk.app.update());
    desk.tap(Pad::Start);
    for at in [Vec2::new(640.0, 420.0), Vec2::new(640.0, 360.0)] {
        let world = desk.app.world_mut();
        world
            .query::<&mut Window>()
            .single_mut(world)
            .unwrap()
            .set_cursor_position(Some(at));
        desk.app.update();
    }
    assert!(inputs.try_iter().eq([MenuInput::Point(Vec2::ZERO)]));
}
