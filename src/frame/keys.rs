//! Desktop mode's keys as they now are, and what passes between its driver and the menu.

use bevy::prelude::*;

use crate::content::Library;
use crate::content::keys::{DesktopAction, InputDevice, KeyBindings};
use crate::content::language::Phrase;

/// They begin as the content has them, and the menu can change them.
#[derive(Resource)]
pub struct Keys {
    pub bindings: KeyBindings,
    /// The one that was used last, whose names are shown.
    pub device: InputDevice,
    /// The action that the next press on that device will be bound to.
    pub awaited: Option<(DesktopAction, InputDevice)>,
}

impl FromWorld for Keys {
    fn from_world(world: &mut World) -> Self {
        Self {
            bindings: world.resource::<Library>().keys.clone(),
            device: default(),
            awaited: None,
        }
    }
}

impl Keys {
    /// What to press for these, in turn.
    pub fn names(&self, actions: &[DesktopAction]) -> Phrase {
        let name = |&action: &DesktopAction| {
            let on = |device| self.bindings.actions.first(action, device);
            on(self.device)
                .or(on(InputDevice::Keyboard))
                .map_or("key-none".into(), |it| it.phrase())
        };
        Phrase::Joined(actions.iter().map(name).collect(), " ")
    }
}

/// A key or button for this action has gone down.
#[derive(Event)]
pub struct ActionPressed(pub DesktopAction);

/// What a mouse, the keys or a gamepad do at the menu. A press on it goes through the rules, as a trigger's does.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub enum MenuInput {
    /// The mouse is there, from -1 to 1 across the window and up it.
    Point(Vec2),
    /// Go to the next button that way, to the right and up.
    Step(Vec2),
    Back,
}

/// What the player has asked of their keys in the menu.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub enum Rebind {
    Await(DesktopAction, InputDevice),
    Restore,
}
