//! The driver for desktop mode. A mouse and keyboard, or a gamepad, move a virtual head and two hands.
//! `gunner.rs` has a harbour gunner's controls.
//!
//! Start with `plugin`, and then `routines.rs`, which says what each key has the hands do.

mod arms;
pub mod gunner;
mod routines;
mod window;

use std::collections::VecDeque;

use bevy::diagnostic::FrameCount;
use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use crate::base::Poses;
use crate::base::math::{Pose, TICK_S};
use crate::content::Library;
use crate::content::keys::{DesktopAction, KeyBindings, KeyOrButton};
use crate::frame::{ActionPressed, FramePhase};
use crate::input::{Command, Controls, Feed};
use crate::tools::ToolPanels;
use arms::Arms;
use routines::Kit;
use window::Mouse;

const STEEPEST_LOOK_DEG: f32 = 85.0;
const CROUCHING_M_S: f32 = 3.5;
/// Keys pressed while the hands are busy wait their turn, up to this many.
const MOST_WAITING: usize = 4;
/// The first frames take seconds and show nothing, so the mouse does not turn the head on them.
const BLIND_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    app.add_plugins(window::plugin)
        .init_resource::<DesktopInput>()
        .add_systems(
            Update,
            (read_events, move_body).chain().in_set(FramePhase::Sample),
        );
}

#[derive(Resource, Default)]
struct DesktopInput {
    held: HashSet<KeyOrButton>,
    /// Actions that have gone down or come up, for the hands to act out.
    waiting: VecDeque<(DesktopAction, bool)>,
    /// To the left, and up.
    look_deg: Vec2,
}

impl DesktopInput {
    fn is_held(&self, action: DesktopAction, keys: &KeyBindings) -> bool {
        keys.switches(action)
            .iter()
            .any(|switch| self.held.contains(switch))
    }

    /// Turns the head right and down.
    fn look(&mut self, by_deg: Vec2) {
        let Vec2 { x, y } = self.look_deg - by_deg;
        self.look_deg = Vec2::new(x % 360.0, y.clamp(-STEEPEST_LOOK_DEG, STEEPEST_LOOK_DEG));
    }

    /// What a headset's controllers would report for the keys that are held.
    fn controls(&self, keys: &KeyBindings, kit: &Kit, pad_walk: Vec2) -> Controls {
        use DesktopAction::*;
        let (held, settings) = (|action| self.is_held(action, keys), kit.settings());
        let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
        let walk =
            (Vec2::new(axis(Left, Right), axis(Back, Forward)) + pad_walk).clamp_length_max(1.0);
        let mut controls = Controls {
            menu: held(Menu),
            run: held(Run),
            ..default()
        };
        controls.triggers[settings.handedness] = f32::from(held(Fire) && !kit.swings());
        controls.sticks[settings.wrist_hand()] = walk;
        if held(Teleport) {
            // Once it aims, the walking keys roll the stick, to choose a facing or, backwards, to cancel.
            controls.sticks = default();
            controls.sticks[settings.handedness] = if kit.is_aiming() {
                walk.normalize_or(Vec2::Y)
            } else {
                Vec2::Y
            };
        } else if held(TurnLeft) || held(TurnRight) {
            controls.sticks[settings.handedness] = Vec2::X * axis(TurnLeft, TurnRight);
        }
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
    kit: Kit,
    (mut input, mut mouse, mut feed): (ResMut<DesktopInput>, ResMut<Mouse>, ResMut<Feed>),
    (library, time, tools): (Res<Library>, Res<Time<Real>>, Res<ToolPanels>),
    frames: Res<FrameCount>,
    mut commands: Commands,
) {
    let keys = &library.keys;
    let pad_look: Vec2 = pads.iter().map(Gamepad::right_stick).sum();
    input.look(
        pad_look
            * pad_look.length()
            * Vec2::new(1.0, -1.0)
            * keys.pad_look_deg_s
            * time.delta_secs(),
    );

    let mut changes = Vec::new();
    for event in window_events.read() {
        match event {
            WindowEvent::KeyboardInput(key) if tools.has_keys && key.state.is_pressed() => {}
            WindowEvent::KeyboardInput(key) if !key.repeat => {
                changes.push((KeyOrButton::Key(key.key_code), key.state.is_pressed()));
            }
            WindowEvent::MouseButtonInput(click) if tools.has_mouse && click.state.is_pressed() => {
            }
            WindowEvent::MouseMotion(_) if tools.has_mouse || frames.0 < BLIND_FRAMES => {}
            WindowEvent::MouseButtonInput(click)
                if click.state.is_pressed() && *mouse == Mouse::Free =>
            {
                *mouse = Mouse::Captured;
            }
            WindowEvent::MouseButtonInput(click) => {
                changes.push((KeyOrButton::Mouse(click.button), click.state.is_pressed()))
            }
            WindowEvent::MouseMotion(motion) if *mouse != Mouse::Free => {
                input.look(motion.delta * keys.mouse_deg_per_count)
            }
            WindowEvent::WindowFocused(focus) if focus.focused && *mouse == Mouse::Unclaimed => {
                *mouse = Mouse::Captured
            }
            WindowEvent::KeyboardFocusLost(_) if *mouse != Mouse::Unclaimed => {
                *mouse = Mouse::Free;
                feed.command(Command::Refocus);
                changes.extend(input.held.iter().map(|&switch| (switch, false)));
            }
            _ => {}
        }
    }
    changes.extend(
        pad_events
            .read()
            .map(|pad| (KeyOrButton::Pad(pad.button), pad.state.is_pressed())),
    );

    let pad_walk = pads.iter().map(Gamepad::left_stick).sum();
    for (switch, is_down) in changes {
        let is_new = if is_down {
            input.held.insert(switch)
        } else {
            input.held.remove(&switch)
        };
        for (&action, _) in keys
            .actions
            .iter()
            .filter(|(_, switches)| is_new && switches.contains(&switch))
        {
            if is_down {
                commands.trigger(ActionPressed(action));
            }
            if is_down && action == DesktopAction::Mark {
                feed.command(Command::Mark);
            }
            let is_wanted = if is_down {
                input.waiting.len() < MOST_WAITING
            } else {
                action == DesktopAction::Grab
            };
            if is_wanted && action.moves_hands() && kit.is_playing() {
                input.waiting.push_back((action, is_down));
            }
        }
        feed.sample(input.controls(keys, &kit, pad_walk));
    }
    feed.sample(input.controls(keys, &kit, pad_walk));
}

/// The virtual body stands in the middle of the play space.
fn move_body(
    kit: Kit,
    (library, time): (Res<Library>, Res<Time<Real>>),
    (mut arms, mut crouch_m): (Local<Arms>, Local<f32>),
    (mut input, mut feed): (ResMut<DesktopInput>, ResMut<Feed>),
) {
    if !arms.is_busy() {
        match input.waiting.pop_front() {
            Some((action, is_down)) => kit.start(action, is_down, &mut arms),
            None => kit.follow_through(&mut arms),
        }
    }
    let (keys, settings, idle) = (&library.keys, kit.settings(), kit.idle_spots(&input));
    let wanted_m = if input.is_held(DesktopAction::Crouch, keys) {
        keys.crouch_m
    } else {
        0.0
    };
    let look = Quat::from_euler(
        EulerRot::YXZ,
        input.look_deg.x.to_radians(),
        input.look_deg.y.to_radians(),
        0.0,
    );
    let head = |crouch_m: f32| Pose::new(Vec3::Y * (settings.eye_height_m() - crouch_m), look);
    feed.advance(time.elapsed(), |_, controls| {
        *crouch_m = wanted_m.clamp(
            *crouch_m - CROUCHING_M_S * TICK_S,
            *crouch_m + CROUCHING_M_S * TICK_S,
        );
        let head = head(*crouch_m);
        arms.tick((head, kit.torso()), settings.handedness, idle, controls);
        Poses {
            head,
            hands: arms.hands(head),
        }
    });
    let head = head(*crouch_m);
    feed.newest = Poses {
        head,
        hands: arms.hands(head),
    };
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use bevy::diagnostic::FrameCountPlugin;
    use bevy::input::InputPlugin;
    use bevy::input::gamepad::{
        RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
    };
    use bevy::input::mouse::MouseMotion;
    use bevy::time::{TimePlugin, TimeUpdateStrategy};

    use super::*;
    use crate::base::Side;
    use crate::content::{Content, Files};

    fn desktop() -> App {
        let mut app = App::new();
        app.add_plugins((TimePlugin, FrameCountPlugin, InputPlugin, plugin))
            .insert_resource(Library(Arc::new(Content::load(Files::default()).unwrap())))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                100,
            )))
            .init_resource::<Feed>()
            .init_resource::<crate::view::Drawn>()
            .add_message::<WindowEvent>();
        app
    }

    #[test]
    fn a_mouse_that_moves_while_the_game_loads_does_not_turn_the_head() {
        let mut app = desktop();
        let turns = [(); 5].map(|()| {
            app.world_mut()
                .write_message(WindowEvent::MouseMotion(MouseMotion {
                    delta: Vec2::X * 100.0,
                }));
            app.update();
            app.world().resource::<Feed>().newest.head.heading().abs() > 0.01
        });
        assert_eq!(turns, [false, false, false, true, true]);
    }

    #[test]
    fn a_gamepad_looks_walks_and_fires_even_with_a_tap_inside_one_frame() {
        let mut app = desktop();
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
                .filter(|input| input.controls.triggers[Side::Right] > 0.5)
                .count(),
            1
        );
        assert_eq!(last.controls.sticks[Side::Left], Vec2::Y);
        assert!((last.poses.head.heading().to_degrees() + 16.0).abs() < 0.1);
    }
}
