//! Reads the window's and the gamepads' events, in the order that they came.

use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::window::Mouse;
use crate::content::keys::{InputDevice, KeyMap, KeyOrButton};
use crate::frame::Keys;
use crate::input::{Command, Feed};
use crate::tools::ToolPanels;

/// A stick that is pushed this far shows that the gamepad is in use.
const IN_USE: f32 = 0.5;

#[derive(Clone, Default)]
pub(super) struct HeldSwitches(HashSet<KeyOrButton>);

impl HeldSwitches {
    pub fn has(&self, switch: KeyOrButton) -> bool {
        self.0.contains(&switch)
    }

    pub fn works<A: Copy + Ord>(&self, action: A, keys: &KeyMap<A>) -> bool {
        keys.switches(action).iter().any(|&it| self.has(it))
    }

    /// From -1 to 1.
    pub fn axis<A: Copy + Ord>(&self, [less, more]: [A; 2], keys: &KeyMap<A>) -> f32 {
        f32::from(self.works(more, keys)) - f32::from(self.works(less, keys))
    }

    /// A button that would make a chord of two, with another that is held.
    pub fn chords_with(&self, button: GamepadButton) -> impl Iterator<Item = KeyOrButton> {
        self.0.iter().filter_map(move |&it| match it {
            KeyOrButton::Pad(held) if held != button => Some(KeyOrButton::Chord([held, button])),
            _ => None,
        })
    }
}

pub(super) struct SwitchChange {
    pub switch: KeyOrButton,
    pub is_down: bool,
    /// All that is held after it.
    pub held: HeldSwitches,
}

/// What has happened on this frame.
#[derive(Resource, Default)]
pub(super) struct Switches {
    /// Each is acted on, so that a tap within one frame is not lost.
    pub changes: Vec<SwitchChange>,
    pub held: HeldSwitches,
    /// To the right and down, while the mouse is held.
    pub motion: Vec2,
    pub wheel: f32,
    pub left_stick: Vec2,
    pub right_stick: Vec2,
}

impl Switches {
    pub fn presses(&self) -> impl Iterator<Item = KeyOrButton> {
        self.changes
            .iter()
            .filter(|it| it.is_down)
            .map(|it| it.switch)
    }

    fn change(&mut self, switch: KeyOrButton, is_down: bool) {
        if if is_down {
            self.held.0.insert(switch)
        } else {
            self.held.0.remove(&switch)
        } {
            self.changes.push(SwitchChange {
                switch,
                is_down,
                held: self.held.clone(),
            });
        }
    }

    fn let_go(&mut self, is_let_go: impl Fn(KeyOrButton) -> bool) {
        for switch in self.held.clone().0.into_iter().filter(|&it| is_let_go(it)) {
            self.change(switch, false);
        }
    }
}

pub(super) fn read(
    (mut window_events, mut pad_events): (
        MessageReader<WindowEvent>,
        MessageReader<GamepadButtonStateChangedEvent>,
    ),
    (pads, tools): (Query<&Gamepad>, Res<ToolPanels>),
    (mut switches, mut mouse): (ResMut<Switches>, ResMut<Mouse>),
    (mut keys, mut feed): (ResMut<Keys>, ResMut<Feed>),
) {
    *switches = Switches {
        held: std::mem::take(&mut switches.held),
        left_stick: pads.iter().map(Gamepad::left_stick).sum(),
        right_stick: pads.iter().map(Gamepad::right_stick).sum(),
        ..default()
    };
    for event in window_events.read() {
        match event {
            WindowEvent::KeyboardInput(key)
                if tools.has_keys && key.state.is_pressed() || key.repeat => {}
            WindowEvent::KeyboardInput(key) => {
                switches.change(KeyOrButton::Key(key.key_code), key.state.is_pressed())
            }
            WindowEvent::MouseButtonInput(click)
                if click.state.is_pressed() && (tools.has_mouse || mouse.take_with_a_click()) => {}
            WindowEvent::MouseButtonInput(click) => {
                switches.change(KeyOrButton::Mouse(click.button), click.state.is_pressed())
            }
            WindowEvent::MouseMotion(motion) if mouse.is_steady() => {
                switches.motion += motion.delta
            }
            WindowEvent::MouseWheel(wheel) if !tools.has_mouse => {
                switches.wheel += wheel.y.clamp(-1.0, 1.0)
            }
            WindowEvent::KeyboardFocusLost(_) if mouse.lose() => {
                feed.command(Command::Refocus);
                switches.let_go(|it| it.device() == InputDevice::Keyboard);
            }
            _ => {}
        }
    }
    for event in pad_events.read() {
        let (button, is_bound) = (event.button, |&it: &KeyOrButton| {
            keys.bindings.actions.worked_by(it).next().is_some()
        });
        if event.state.is_pressed() {
            let chord = switches.held.chords_with(button).find(is_bound);
            switches.change(chord.unwrap_or(KeyOrButton::Pad(button)), true);
        } else {
            switches.let_go(|it| matches!(it, KeyOrButton::Pad(own) | KeyOrButton::Chord([_, own]) if own == button));
        }
    }
    let is_steering = switches
        .left_stick
        .length()
        .max(switches.right_stick.length())
        > IN_USE;
    let device = switches
        .presses()
        .last()
        .map(KeyOrButton::device)
        .or(is_steering.then_some(InputDevice::Gamepad));
    if let Some(device) = device.filter(|&it| it != keys.device) {
        keys.device = device;
    }
}
