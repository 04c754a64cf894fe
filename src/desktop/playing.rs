//! Play on a monitor: the mouse or a stick looks, and keys have a virtual body do the rest.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::arms::Arms;
use super::menus::{AtTheMenu, is_picking};
use super::routines::Kit;
use super::switches::{HeldSwitches, Switches};
use super::window::Mouse;
use crate::base::Poses;
use crate::base::math::{Pose, TICK_S};
use crate::content::keys::DesktopAction;
use crate::frame::{FlatScreen, Keys};
use crate::input::{Controls, Feed};
use crate::state::settings::Switch;

const STEEPEST_LOOK_DEG: f32 = 85.0;
const CROUCHING_M_S: f32 = 3.5;
/// Keys pressed while the hands are busy wait their turn, up to this many.
const MOST_WAITING: usize = 4;

/// It stands in the middle of the play space.
#[derive(Resource, Default)]
pub(super) struct VirtualBody {
    arms: Arms,
    /// Actions that have gone down or come up, for the hands to act out.
    waiting: VecDeque<(DesktopAction, bool)>,
    /// To the left, and up.
    look_deg: Vec2,
    crouch_m: f32,
    /// Whether what is still held was pressed at the menu, and so is not a shot.
    is_leaving_menu: bool,
}

pub(super) fn look(
    (switches, keys, time): (Res<Switches>, Res<Keys>, Res<Time<Real>>),
    (kit, menu): (Kit, AtTheMenu),
    mut body: ResMut<VirtualBody>,
) {
    let (keys, settings) = (&keys.bindings, kit.settings());
    let stick = switches.right_stick * switches.right_stick.length() * f32::from(!menu.is_so());
    let by_deg = switches.motion * keys.mouse_deg_per_count
        + stick * Vec2::new(1.0, -1.0) * keys.pad_look_deg_s * time.delta_secs();
    let upwards = if settings.invert_look == Switch::On {
        -1.0
    } else {
        1.0
    };
    let Vec2 { x, y } =
        body.look_deg - by_deg * Vec2::new(1.0, upwards) * settings.look_sensitivity;
    body.look_deg = Vec2::new(x % 360.0, y.clamp(-STEEPEST_LOOK_DEG, STEEPEST_LOOK_DEG));
}

pub(super) fn press(
    (switches, keys): (Res<Switches>, Res<Keys>),
    (kit, menu): (Kit, AtTheMenu),
    (mut body, mut feed, mut mouse): (ResMut<VirtualBody>, ResMut<Feed>, ResMut<Mouse>),
) {
    if keys.awaited.is_some() {
        return feed.sample(default());
    }
    let sample = |held: &HeldSwitches, body: &mut VirtualBody| {
        let (mut controls, main) = (
            controls(held, &keys, &kit, switches.left_stick),
            kit.settings().handedness,
        );
        body.is_leaving_menu =
            menu.is_so() || body.is_leaving_menu && controls.triggers[main] > 0.0;
        if menu.is_so() {
            // No key turns the view here. The walking keys and the wheel still work a trial's dial.
            controls.sticks = default();
            controls.sticks[main.other()] = walk(held, &keys, switches.left_stick);
            controls.triggers[main] = f32::from(is_picking(held) || controls.triggers[main] > 0.0);
        } else if body.is_leaving_menu {
            controls.triggers[main] = 0.0;
        }
        controls
    };
    for change in &switches.changes {
        for action in keys.bindings.actions.worked_by(change.switch) {
            let is_wanted = if change.is_down {
                body.waiting.len() < MOST_WAITING
            } else {
                action == DesktopAction::Grab
            };
            if is_wanted && action.moves_hands() && kit.is_playing() {
                body.waiting.push_back((action, change.is_down));
            }
            // A bot does not stop for the menu key, but whoever watches it wants the mouse back.
            mouse.is_let_go |= change.is_down && action == DesktopAction::Menu && !menu.is_so();
        }
        feed.sample(sample(&change.held, &mut body));
    }
    let controls = sample(&switches.held, &mut body);
    if menu.is_so() && switches.wheel != 0.0 {
        let mut flicked = controls;
        flicked.sticks[kit.settings().handedness.other()] = Vec2::X * switches.wheel.signum();
        feed.sample(flicked);
    }
    feed.sample(controls);
}

fn walk(held: &HeldSwitches, keys: &Keys, stick: Vec2) -> Vec2 {
    use DesktopAction::*;
    let axes = [[Left, Right], [Back, Forward]].map(|it| held.axis(it, &keys.bindings.actions));
    (Vec2::from(axes) + stick).clamp_length_max(1.0)
}

/// What a headset's controllers would report for the keys that are held.
fn controls(held: &HeldSwitches, keys: &Keys, kit: &Kit, stick: Vec2) -> Controls {
    use DesktopAction::*;
    let (walk, keys, settings) = (
        walk(held, keys, stick),
        &keys.bindings.actions,
        kit.settings(),
    );
    let is_held = |action| held.works(action, keys);
    let mut controls = Controls {
        menu: is_held(Menu),
        run: is_held(Run),
        ..default()
    };
    controls.triggers[settings.handedness] = f32::from(is_held(Fire) && !kit.swings());
    controls.sticks[settings.wrist_hand()] = walk;
    if is_held(Teleport) {
        // Once it aims, the walking keys roll the stick, to choose a facing or, backwards, to cancel.
        controls.sticks = default();
        controls.sticks[settings.handedness] = if kit.is_aiming() {
            walk.normalize_or(Vec2::Y)
        } else {
            Vec2::Y
        };
    } else if is_held(TurnLeft) || is_held(TurnRight) {
        controls.sticks[settings.handedness] = Vec2::X * held.axis([TurnLeft, TurnRight], keys);
    }
    controls
}

pub(super) fn move_body(
    (switches, keys, kit): (Res<Switches>, Res<Keys>, Kit),
    (time, screen): (Res<Time<Real>>, Res<FlatScreen>),
    (mut body, mut feed): (ResMut<VirtualBody>, ResMut<Feed>),
) {
    let VirtualBody {
        arms,
        waiting,
        look_deg,
        crouch_m,
        ..
    } = &mut *body;
    if !arms.is_busy() {
        match waiting.pop_front() {
            Some((action, is_down)) => kit.start(action, is_down, arms),
            None => kit.follow_through(arms),
        }
    }
    let is_held = |action| switches.held.works(action, &keys.bindings.actions);
    let (settings, idle) = (kit.settings(), kit.idle_spots(is_held, *screen));
    let wanted_m =
        keys.bindings.crouch_m * f32::from(is_held(DesktopAction::Crouch) && kit.is_playing());
    let look = Pose::turned(look_deg.map(f32::to_radians).extend(0.0));
    let head = |crouch_m: f32| Pose::new(Vec3::Y * (settings.eye_height_m() - crouch_m), look);
    feed.advance(time.elapsed(), |_, controls| {
        *crouch_m = wanted_m.clamp(
            *crouch_m - CROUCHING_M_S * TICK_S,
            *crouch_m + CROUCHING_M_S * TICK_S,
        );
        let head = head(*crouch_m);
        arms.tick((head, kit.torso()), settings.wearing(), idle, controls);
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
