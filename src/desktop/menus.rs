//! Works the menu with the freed mouse, the keys or a gamepad, and takes the press that rebinds an action.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::switches::{HeldSwitches, SwitchChange, Switches};
use crate::content::Files;
use crate::content::keys::{DesktopAction, KeyBindings, KeyMap, KeyOrButton};
use crate::frame::{FlatScreen, Keys, Live, MenuInput, Rebind};
use crate::state::parts::Phase;

/// These work the menu whatever they are bound to, so that no binding can lock the player out of it.
const PICKING: [KeyOrButton; 3] = [
    KeyOrButton::Mouse(MouseButton::Left),
    KeyOrButton::Key(KeyCode::Enter),
    KeyOrButton::Pad(GamepadButton::South),
];
const CANCELLING: [KeyOrButton; 2] = [
    KeyOrButton::Key(KeyCode::Escape),
    KeyOrButton::Pad(GamepadButton::Start),
];
/// A stick steps as it passes the first, and again only after coming back inside the second.
const STICK_STEP: [f32; 2] = [0.6, 0.3];

/// The player has changed their keys, which were as `before`.
#[derive(Event, Clone)]
pub struct Rebound {
    pub before: KeyMap<DesktopAction>,
    pub now: KeyMap<DesktopAction>,
}

#[derive(SystemParam)]
pub(super) struct AtTheMenu<'w> {
    live: Live<'w>,
    screen: Option<Res<'w, FlatScreen>>,
}

impl AtTheMenu<'_> {
    /// In the simulator the hands work the menu, and in a replay it is not this player's.
    pub fn is_so(&self) -> bool {
        self.screen.is_some() && self.live.is_played_here() && self.live.game().phase != Phase::Play
    }
}

pub(super) fn is_picking(held: &HeldSwitches) -> bool {
    PICKING.into_iter().any(|it| held.has(it))
}

pub(super) fn navigate(
    window: Single<&Window, With<PrimaryWindow>>,
    (switches, keys): (Res<Switches>, Res<Keys>),
    (mut last_cursor, mut is_stick_out): (Local<Option<Vec2>>, Local<bool>),
    menu: AtTheMenu,
    mut commands: Commands,
) {
    let cursor = window
        .cursor_position()
        .map(|it| (it / window.size() * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
    // A mouse that the window has only opened under must not take the focus from Continue.
    let has_moved =
        std::mem::replace(&mut *last_cursor, cursor).is_some_and(|last| Some(last) != cursor);
    let was_out = *is_stick_out;
    *is_stick_out = switches.left_stick.length() > STICK_STEP[usize::from(was_out)];
    if !menu.is_so() {
        return;
    }
    let is_used = has_moved
        || switches
            .presses()
            .any(|it| matches!(it, KeyOrButton::Mouse(_)));
    let pointing = cursor.filter(|_| is_used).map(MenuInput::Point);
    let by_stick = (*is_stick_out && !was_out).then_some(MenuInput::Step(switches.left_stick));
    let by_switch = switches
        .presses()
        .filter_map(|it| meaning(it, &keys.bindings.actions));
    pointing
        .into_iter()
        .chain(by_stick)
        .chain(by_switch)
        .for_each(|it| commands.trigger(it));
}

fn meaning(switch: KeyOrButton, keys: &KeyMap<DesktopAction>) -> Option<MenuInput> {
    use KeyOrButton::{Key, Pad};
    Some(MenuInput::Step(
        match (switch, keys.worked_by(switch).next()) {
            (Key(KeyCode::Backspace) | Pad(GamepadButton::East), _) => {
                return Some(MenuInput::Back);
            }
            (Key(KeyCode::ArrowUp) | Pad(GamepadButton::DPadUp), _) => Vec2::Y,
            (Key(KeyCode::ArrowDown) | Pad(GamepadButton::DPadDown), _) => Vec2::NEG_Y,
            (Key(KeyCode::ArrowLeft) | Pad(GamepadButton::DPadLeft), _) => Vec2::NEG_X,
            (Key(KeyCode::ArrowRight) | Pad(GamepadButton::DPadRight), _) => Vec2::X,
            (Key(_), Some(DesktopAction::Forward)) => Vec2::Y,
            (Key(_), Some(DesktopAction::Back)) => Vec2::NEG_Y,
            (Key(_), Some(DesktopAction::Left)) => Vec2::NEG_X,
            (Key(_), Some(DesktopAction::Right)) => Vec2::X,
            _ => return None,
        },
    ))
}

pub(super) fn begin_rebinding(
    rebind: On<Rebind>,
    mut keys: ResMut<Keys>,
    mut commands: Commands,
) -> Result {
    match *rebind {
        Rebind::Await(action, device) => keys.awaited = Some((action, device)),
        Rebind::Restore => {
            let now = KeyBindings::load(&Files::default())?.actions;
            let before = std::mem::replace(&mut keys.bindings.actions, now.clone());
            commands.trigger(Rebound { before, now });
        }
    }
    Ok(())
}

/// While an action waits for its key, no press means anything else. A gamepad's button is taken as it
/// comes up, because until then it may be the first of a chord.
pub(super) fn finish_rebinding(
    (mut keys, mut switches): (ResMut<Keys>, ResMut<Switches>),
    mut pressed: Local<Option<KeyOrButton>>,
    mut commands: Commands,
) {
    let Some((action, device)) = keys.awaited else {
        return;
    };
    for SwitchChange {
        switch,
        is_down,
        held,
    } in std::mem::take(&mut switches.changes)
    {
        let is_cancel = CANCELLING.contains(&switch)
            && (action != DesktopAction::Menu || switch.device() != device);
        let taken = match (switch, is_down) {
            (_, true) if is_cancel => None,
            (KeyOrButton::Pad(button), true) => {
                *pressed = held.chords_with(button).next().or(Some(switch));
                continue;
            }
            (_, true) => Some(switch),
            (_, false) if pressed.is_some() => *pressed,
            (_, false) => continue,
        };
        if let Some(taken) = taken.filter(|it| it.device() == device) {
            let before = keys.bindings.actions.clone();
            keys.bindings.actions.bind(action, taken);
            commands.trigger(Rebound {
                before,
                now: keys.bindings.actions.clone(),
            });
        }
        (keys.awaited, *pressed) = (None, None);
        break;
    }
    if keys.awaited.is_none() {
        switches.held = default();
    }
}
