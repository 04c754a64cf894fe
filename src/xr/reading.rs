//! Turns what any kind of controller reports into the same controls and the same hand.

use bevy::prelude::*;

use crate::base::math::Pose;
use crate::base::{Curls, Hand, Side, Sided};
use crate::content::bindings::{Action, Profile};
use crate::input::Controls;
use crate::state::settings::{ControllerButton, Settings};

/// A trigger or a grip that stands in for a button is down past this.
const PRESSED: f32 = 0.6;

/// One controller's inputs. What it does not have is zero.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub trigger: f32,
    pub squeeze: f32,
    pub squeeze_force: f32,
    pub stick: Vec2,
    pub is_stick_pressed: bool,
    pub is_trigger_touched: bool,
    pub is_thumb_down: bool,
    pub teleport: bool,
    pub menu: bool,
    pub mark: bool,
    pub face: bool,
}

impl Reading {
    fn of(self, button: Action) -> f32 {
        match button {
            Action::Trigger => self.trigger,
            Action::Squeeze => self.squeeze,
            Action::StickPress => self.is_stick_pressed.into(),
            Action::Menu => self.menu.into(),
            Action::Face => self.face.into(),
            _ => 0.0,
        }
    }

    /// The button that marks is spared that once it has been given something else to do.
    pub fn is_marking(self, settings: &Settings) -> bool {
        let given = [
            settings.fire_button,
            settings.grab_button,
            settings.run_button,
            settings.menu_button,
        ];
        self.mark && !(self.face && given.contains(&ControllerButton::Face))
    }
}

/// At a menu the trigger always picks, so that no remapping can shut the player out of undoing it.
pub fn controls(
    readings: Sided<Reading>,
    profiles: Sided<Option<&Profile>>,
    settings: &Settings,
    is_at_a_menu: bool,
) -> Controls {
    let main_hand = settings.handedness;
    let source = |side: Side, action| {
        profiles[side].map_or((side, action), |it| it.remapped(side, action, settings))
    };
    let value = |side: Side, action| readings[side].of(source(side, action).1);
    let is_pad = |side: Side| profiles[side].is_some_and(|profile| profile.stick_is_pad);
    let stick = |side: Side| {
        let (own, _) = source(side, Action::Stick);
        let is_resting_thumb = is_pad(own) && !readings[own].is_stick_pressed;
        match (
            readings[own].teleport,
            is_resting_thumb && side == main_hand,
        ) {
            (true, _) => Vec2::Y,
            (false, true) => Vec2::ZERO,
            (false, false) => readings[own].stick,
        }
    };
    // A pad must be pressed to steer at all, so on the hand that steers that cannot also mean running.
    let runs = |&side: &Side| {
        let is_steering = source(main_hand, Action::Stick).0 == side
            && is_pad(side)
            && source(side, Action::StickPress).1 == Action::StickPress;
        value(side, Action::StickPress) > PRESSED && !is_steering
    };
    let opens_menu = |&side: &Side| {
        value(side, Action::Menu) > PRESSED
            && !(is_at_a_menu && source(side, Action::Menu).1 == Action::Trigger)
    };
    Controls {
        triggers: Sided::from_fn(|side| {
            value(side, Action::Trigger).max(readings[side].trigger * f32::from(is_at_a_menu))
        }),
        squeezes: Sided::from_fn(|side| value(side, Action::Squeeze)),
        sticks: Sided::from_fn(stick),
        run: Side::BOTH.iter().any(runs),
        menu: Side::BOTH.iter().any(opens_menu),
        curls: Sided::from_fn(|side| Some(curls(readings[side], profiles[side]?))),
    }
}

/// A forefinger that is off the trigger points, and a thumb that is off the controller is up.
fn curls(reading: Reading, profile: &Profile) -> Curls {
    const ON_THE_TRIGGER: f32 = 0.35;
    const THUMB_DOWN: f32 = 0.6;
    let resting = ON_THE_TRIGGER * f32::from(reading.is_trigger_touched);
    let is_thumb_down =
        reading.is_thumb_down || !profile.binds(Action::ThumbTouch) && reading.stick != Vec2::ZERO;
    Curls::of(
        THUMB_DOWN * f32::from(is_thumb_down),
        resting.lerp(1.0, reading.trigger),
        reading.squeeze,
    )
}

/// The hand is fixed to the grip, at the profile's offset. It points the way that the runtime says
/// this controller aims, which is a fixed angle from the grip and differs from one to the next.
/// The player's own `hold` is added to that.
pub fn hand(grip: Hand, aim: Pose, profile: Option<&Profile>, side: Side, hold: Pose) -> Hand {
    let palm = grip
        .pose
        .point(profile.map_or(Vec3::ZERO, |profile| profile.palm * side.mirror()));
    let pose = Pose::new(palm, aim.rotation) * hold;
    Hand {
        pose,
        velocity_m_s: grip.velocity_at(pose.position),
        spin_rad_s: grip.spin_rad_s,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    fn profile(name: &str) -> Profile {
        let mut profiles = Content::load(Files::default())
            .unwrap()
            .profiles
            .into_iter();
        profiles
            .find(|profile| profile.path.ends_with(name))
            .unwrap()
    }

    #[test]
    fn the_simple_controllers_second_button_aims_a_teleport() {
        let (simple, reading) = (
            profile("simple_controller"),
            Reading {
                teleport: true,
                ..default()
            },
        );
        let controls = controls(
            Sided::from_fn(|_| reading),
            Sided::from_fn(|_| Some(&simple)),
            &default(),
            false,
        );
        assert_eq!(controls.sticks[Side::Right], Vec2::Y);
    }

    #[test]
    fn a_thumb_resting_on_a_wands_pad_walks_but_does_not_steer() {
        let (wand, resting) = (
            profile("vive_controller"),
            Reading {
                stick: Vec2::X,
                ..default()
            },
        );
        let sticks = |reading| {
            controls(
                Sided::from_fn(|_| reading),
                Sided::from_fn(|_| Some(&wand)),
                &Settings {
                    handedness: Side::Left,
                    ..default()
                },
                false,
            )
            .sticks
        };
        assert_eq!(
            [sticks(resting)[Side::Left], sticks(resting)[Side::Right]],
            [Vec2::ZERO, Vec2::X]
        );
        assert_eq!(
            sticks(Reading {
                is_stick_pressed: true,
                ..resting
            })[Side::Left],
            Vec2::X
        );
    }

    #[test]
    fn a_remapped_button_does_its_new_work_and_the_trigger_still_picks_at_a_menu() {
        let settings = Settings {
            fire_button: ControllerButton::Face,
            grab_button: ControllerButton::Trigger,
            swap_sticks: crate::state::settings::Switch::On,
            ..default()
        };
        let [index, wand] = ["index_controller", "vive_controller"].map(profile);
        let with = |profile, left: Reading, is_at_a_menu| {
            let readings = Sided::from_fn(|side| if side == Side::Left { left } else { default() });
            controls(
                readings,
                Sided::from_fn(|_| Some(profile)),
                &settings,
                is_at_a_menu,
            )
        };
        let left = |it: Controls| [it.triggers[Side::Left], it.squeezes[Side::Left]];
        let (face, trigger) = (
            Reading {
                face: true,
                mark: true,
                ..default()
            },
            Reading {
                trigger: 1.0,
                ..default()
            },
        );
        assert_eq!(left(with(&index, face, false)), [1.0, 0.0]);
        assert_eq!(left(with(&index, trigger, false)), [0.0, 1.0]);
        assert_eq!(left(with(&index, trigger, true)), [1.0, 1.0]);
        assert_eq!(
            left(with(&wand, trigger, false))[0],
            1.0,
            "a wand has no such button"
        );
        assert!(!face.is_marking(&settings) && face.is_marking(&default()));
        let sticks = with(
            &index,
            Reading {
                stick: Vec2::X,
                ..default()
            },
            false,
        )
        .sticks;
        assert_eq!(
            [sticks[Side::Left], sticks[Side::Right]],
            [Vec2::ZERO, Vec2::X]
        );
    }

    #[test]
    fn a_hand_is_at_the_grip_and_its_offset_wherever_the_aim_pose_is() {
        let touch = Profile {
            palm: Vec3::new(0.01, 0.0, 0.02),
            ..profile("touch_controller")
        };
        let grip = Hand::from(Pose::new(Vec3::ONE, Quat::from_rotation_x(1.0)));
        let aim = Pose::new(Vec3::ONE + Vec3::NEG_Z * 0.1, Quat::IDENTITY);
        let left = hand(grip, aim, Some(&touch), Side::Left, default()).pose;
        assert_eq!(
            left,
            Pose::new(grip.pose.point(Vec3::new(-0.01, 0.0, 0.02)), aim.rotation)
        );
    }
}
