//! Desktop mode: a mouse and keyboard, or a gamepad, move a virtual head and two hands.

mod body;
mod window;

use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::{Controls, Feed, Side};
use crate::app::FramePhase;
use crate::content::Library;
use crate::content::keys::{DeskAction, Keys, Switch};
use crate::history::parts::{Game, Phase};
use crate::settings::Settings;
use body::VirtualBody;
use window::Mouse;

pub fn plugin(app: &mut App) {
    app.add_plugins(window::plugin)
        .init_resource::<Desk>()
        .add_systems(
            Update,
            (read_events, move_body).chain().in_set(FramePhase::Sample),
        );
}

/// A key or button for this action has gone down.
#[derive(Event)]
pub struct Pressed(pub DeskAction);

#[derive(Resource, Default)]
struct Desk {
    held: HashSet<Switch>,
    /// How far to turn the head on this frame: right and down, in degrees.
    look_deg: Vec2,
}

impl Desk {
    fn is_held(&self, action: DeskAction, keys: &Keys) -> bool {
        keys.switches(action)
            .iter()
            .any(|switch| self.held.contains(switch))
    }

    /// What a headset's controllers would report for the keys that are held.
    fn controls(&self, keys: &Keys, main_hand: Side, pad_walk: Vec2) -> Controls {
        use DeskAction::*;
        let held = |action| self.is_held(action, keys);
        let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
        let mut controls = Controls {
            menu: held(Menu),
            ..default()
        };
        controls.triggers[main_hand] = held(Fire);
        controls.sticks[main_hand] = if held(Teleport) {
            Vec2::Y
        } else {
            Vec2::X * axis(TurnLeft, TurnRight)
        };
        let walk = Vec2::new(axis(Left, Right), axis(Back, Forward)) + pad_walk;
        controls.sticks[main_hand.other()] = walk.clamp_length_max(1.0);
        controls
    }
}

/// Samples after every event, in order, so that a tap within one frame is not lost.
fn read_events(
    (mut window_events, mut pad_events): (
        MessageReader<WindowEvent>,
        MessageReader<GamepadButtonStateChangedEvent>,
    ),
    pads: Query<&Gamepad>,
    settings: Query<&Settings>,
    (mut desk, mut mouse, mut feed): (ResMut<Desk>, ResMut<Mouse>, ResMut<Feed>),
    (library, time): (Res<Library>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let keys = &library.keys;
    let pad_look: Vec2 = pads.iter().map(Gamepad::right_stick).sum();
    desk.look_deg = pad_look
        * pad_look.length()
        * Vec2::new(1.0, -1.0)
        * keys.pad_look_deg_s
        * time.delta_secs();

    let mut changes = Vec::new();
    for event in window_events.read() {
        match event {
            WindowEvent::KeyboardInput(key) if !key.repeat => {
                changes.push((Switch::Key(key.key_code), key.state.is_pressed()));
            }
            WindowEvent::MouseButtonInput(click)
                if click.state.is_pressed() && *mouse == Mouse::Free =>
            {
                *mouse = Mouse::Captured;
            }
            WindowEvent::MouseButtonInput(click) => {
                changes.push((Switch::Mouse(click.button), click.state.is_pressed()));
            }
            WindowEvent::MouseMotion(motion) if *mouse != Mouse::Free => {
                desk.look_deg += motion.delta * keys.mouse_deg_per_count;
            }
            WindowEvent::WindowFocused(focus) if focus.focused && *mouse == Mouse::Unclaimed => {
                *mouse = Mouse::Captured;
            }
            WindowEvent::KeyboardFocusLost(_) if *mouse != Mouse::Unclaimed => {
                *mouse = Mouse::Free;
                changes.extend(desk.held.iter().map(|&switch| (switch, false)));
            }
            _ => {}
        }
    }
    changes.extend(
        pad_events
            .read()
            .map(|pad| (Switch::Pad(pad.button), pad.state.is_pressed())),
    );

    let main_hand = settings.single().copied().unwrap_or_default().handedness;
    let pad_walk = pads.iter().map(Gamepad::left_stick).sum();
    for (switch, is_down) in changes {
        if !is_down {
            desk.held.remove(&switch);
        } else if desk.held.insert(switch) {
            let actions = keys
                .actions
                .iter()
                .filter(|(_, switches)| switches.contains(&switch));
            actions.for_each(|(&action, _)| commands.trigger(Pressed(action)));
        }
        feed.sample(desk.controls(keys, main_hand, pad_walk));
    }
    feed.sample(desk.controls(keys, main_hand, pad_walk));
}

fn move_body(
    game: Query<(&Game, &Settings)>,
    (desk, library, time): (Res<Desk>, Res<Library>, Res<Time<Real>>),
    mut body: Local<VirtualBody>,
    mut feed: ResMut<Feed>,
) {
    let (keys, game) = (&library.keys, game.single().ok());
    body.look(desk.look_deg);
    body.ease(
        desk.is_held(DeskAction::Wrist, keys),
        desk.is_held(DeskAction::Crouch, keys),
        time.delta_secs(),
    );
    let main_hand = game.map_or(Side::Right, |(_, settings)| settings.handedness);
    let is_pointing = game.is_some_and(|(game, _)| game.phase != Phase::Play);
    let poses = body.poses(keys, main_hand, is_pointing);
    feed.newest = poses;
    feed.advance(time.elapsed(), |_| poses);
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use bevy::input::InputPlugin;
    use bevy::input::gamepad::{
        RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
    };
    use bevy::time::{TimePlugin, TimeUpdateStrategy};

    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn a_gamepad_looks_walks_and_fires_even_with_a_tap_inside_one_frame() {
        let mut app = App::new();
        app.add_plugins((TimePlugin, InputPlugin, plugin))
            .insert_resource(Library(Arc::new(Content::load(Files::default()).unwrap())))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                100,
            )))
            .init_resource::<Feed>()
            .init_resource::<crate::view::Drawn>()
            .add_message::<WindowEvent>();
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        app.update();

        let axis = |axis| RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(pad, axis, 1.0));
        let trigger = |value| {
            RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
                pad,
                GamepadButton::RightTrigger2,
                value,
            ))
        };
        let events = [
            axis(GamepadAxis::LeftStickY),
            axis(GamepadAxis::RightStickX),
            trigger(1.0),
            trigger(0.0),
        ];
        app.world_mut().write_message_batch(events);
        app.update();

        let inputs = app.world_mut().resource_mut::<Feed>().take_due();
        let last = inputs.last().unwrap();
        assert_eq!(
            inputs
                .iter()
                .filter(|input| input.controls.triggers[Side::Right])
                .count(),
            1
        );
        assert_eq!(last.controls.sticks[Side::Left], Vec2::Y);
        assert!((last.poses.head.yaw().to_degrees() + 16.0).abs() < 0.1);
    }
}
