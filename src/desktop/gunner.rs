//! A gunner's controls: a mouse and keyboard, or a gamepad, steer a crosshair over the level's plan.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::math::bounding::BoundingVolume;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};

use crate::content::keys::{DesktopAction, KeyOrButton};
use crate::frame;
use crate::frame::{FramePhase, Live};
use crate::input::GunnerAim;
use crate::session::net::ConnectionState;
use crate::view::spectator::post::heading;

use crate::tools::ToolPanels;

/// At the usual zoom.
const STEERING_M_S: f32 = 9.0;
const METRES_A_COUNT: f32 = 0.012;
const RUNNING: f32 = 3.0;
const ZOOMS: [f32; 2] = [0.5, 3.0];
const ZOOM_A_NOTCH: f32 = 1.15;
const PAD_NOTCHES_A_SECOND: f32 = 8.0;
/// How far past the mortar's reach the crosshair can stray.
const BEYOND_M: f32 = 3.0;

pub fn plugin(app: &mut App) {
    let steering = (take_seat, steer.run_if(GunnerAim::is_manned), hold_mouse).chain();
    app.add_systems(Update, steering.in_set(FramePhase::Sample));
}

/// A gunner who has joined from this PC has whichever seat the host has given them.
fn take_seat(live: Live, mut aim: ResMut<GunnerAim>) {
    if let Some(ConnectionState::Up(seat)) = live.link() {
        aim.seat = Some(seat);
    }
}

fn steer(
    (keys, buttons, pads): (
        Res<ButtonInput<KeyCode>>,
        Res<ButtonInput<MouseButton>>,
        Query<&Gamepad>,
    ),
    (motion, scroll): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    (live, time, tools): (Live, Res<Time<Real>>, Res<ToolPanels>),
    mut aim: ResMut<GunnerAim>,
    mut commands: Commands,
) {
    use DesktopAction::*;
    let had_mouse = aim.has_mouse;
    let states = |action| {
        live.content()
            .keys
            .actions
            .switches(action)
            .iter()
            .map(|&switch| match switch {
                KeyOrButton::Key(key) if !tools.has_keys => {
                    (keys.pressed(key), keys.just_pressed(key))
                }
                KeyOrButton::Mouse(button) if had_mouse => {
                    (buttons.pressed(button), buttons.just_pressed(button))
                }
                KeyOrButton::Pad(button) => (
                    pads.iter().any(|it| it.pressed(button)),
                    pads.iter().any(|it| it.just_pressed(button)),
                ),
                KeyOrButton::Key(_) | KeyOrButton::Mouse(_) | KeyOrButton::Chord(_) => {
                    (false, false)
                }
            })
    };
    let (held, pressed) = (
        |action| states(action).any(|(is_held, _)| is_held),
        |action| states(action).any(|(_, is_new)| is_new),
    );
    aim.has_mouse = (had_mouse || buttons.just_pressed(MouseButton::Left))
        && !pressed(Menu)
        && !tools.has_mouse;

    let pad_notches = pads.iter().map(|it| it.right_stick().y).sum::<f32>()
        * PAD_NOTCHES_A_SECOND
        * time.delta_secs();
    let notches = scroll.delta.y.clamp(-1.0, 1.0) + pad_notches;
    aim.zoom = (aim.zoom / ops::powf(ZOOM_A_NOTCH, notches)).clamp(ZOOMS[0], ZOOMS[1]);

    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    let stick: Vec2 = pads.iter().map(Gamepad::left_stick).sum();
    let push = (Vec2::new(axis(Left, Right), axis(Back, Forward)) + stick * stick.length())
        .clamp_length_max(1.0);
    let speed_m_s = STEERING_M_S * if held(Run) { RUNNING } else { 1.0 };
    let on_screen = push * Vec2::new(1.0, -1.0) * speed_m_s * time.delta_secs()
        + motion.delta * METRES_A_COUNT * f32::from(had_mouse);
    let step = (heading(&*live) * on_screen.extend(0.0).xzy()).xz() * aim.zoom;

    let (judge, post) = (live.judge(), live.judge().post());
    let is_new_post = aim.post.replace(post.at) != Some(post.at);
    let from = if is_new_post || held(Use) || pressed(Use) {
        live.history().player().feet.position.xz()
    } else {
        aim.crosshair
    };
    let reach = (from + step - post.at.xz())
        .clamp_length_max(post.ballistics.furthest_m + BEYOND_M)
        + post.at.xz();
    let room = post.room.map(|room| room.grow(Vec3::splat(BEYOND_M)));
    aim.crosshair = room.map_or(reach, |room| reach.clamp(room.min.xz(), room.max.xz()));

    let gunner = aim
        .seat
        .and_then(|seat| live.history().harbour().seated(seat));
    if pressed(Fire) && judge.readiness(gunner, live.game()).is_ok() {
        commands.trigger(frame::Fire(judge.mark_under(aim.crosshair)));
    }
}

fn hold_mouse(
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    mut aim: ResMut<GunnerAim>,
) {
    let (window, mut cursor) = window.into_inner();
    aim.has_mouse &= window.focused && aim.seat.is_some();
    if cursor.visible == aim.has_mouse {
        cursor.visible = !aim.has_mouse;
        cursor.grab_mode = if aim.has_mouse {
            CursorGrabMode::Locked
        } else {
            CursorGrabMode::None
        };
    }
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
    use crate::content::{Content, Files, Library};
    use crate::frame::{LivePlugin, Outcome};
    use crate::input::{Command, GunnerOrder, Input};
    use crate::rules::Opening;
    use crate::rules::stage::Stage;
    use crate::session::Session;
    use crate::state::parts::{Consent, Nickname, Seat};

    #[test]
    fn a_gamepad_steers_zooms_and_fires() {
        let content = Arc::new(Content::load(Files::default()).unwrap());
        let opening = Opening::of(Stage::load("range", &content).unwrap().into(), 0);
        let mut session = Session::start(content.clone(), opening, None).unwrap();
        let commands = vec![
            Command::Consent(Consent::Anyone),
            Command::Gunner(Seat::Window, GunnerOrder::Join(Nickname::made_of("Ann"))),
        ];
        session
            .tick(Input {
                commands,
                ..default()
            })
            .unwrap();
        let mut app = App::new();
        app.insert_resource(Library(content));
        app.add_plugins((
            TimePlugin,
            InputPlugin,
            LivePlugin::new(session, None, default(), default()),
            plugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            200,
        )))
        .insert_resource(GunnerAim {
            seat: Some(Seat::Window),
            ..default()
        })
        .init_resource::<ToolPanels>()
        .init_resource::<Outcome>();
        let (fired, marks) = std::sync::mpsc::channel();
        app.add_observer(move |fire: On<frame::Fire>| fired.send(fire.0).unwrap());
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        app.update();

        let axis = |axis| RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(pad, axis, 1.0));
        let trigger = RawGamepadButtonChangedEvent::new(pad, GamepadButton::RightTrigger2, 1.0);
        app.world_mut().write_message_batch([
            axis(GamepadAxis::LeftStickY),
            axis(GamepadAxis::RightStickY),
            RawGamepadEvent::Button(trigger),
        ]);
        app.update();

        let (zoom, mark) = (
            app.world().resource::<GunnerAim>().zoom,
            marks.try_recv().unwrap(),
        );
        assert!(
            zoom < 0.9 && mark.xz().distance(Vec2::NEG_Y * STEERING_M_S * 0.2 * zoom) < 0.01,
            "{zoom} {mark}"
        );
    }
}
