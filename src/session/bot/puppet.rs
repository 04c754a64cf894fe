//! A bot's head and hands.

use bevy::prelude::*;

use super::BotKnowledge;
use crate::base::math::{Place, Pose, TICK_S, Tick, pitch_of, turn_between, yaw_of};
use crate::base::{Hand, Poses, Side, Sided};
use crate::input::Controls;
use crate::rules::anatomy;
use crate::state::parts::{Holster, Torso};
use crate::state::settings::{Settings, Wearing};

const NECK_RAD_S: f32 = 3.0;
/// Where the right palm is, from the head, with the body upright.
const PALM: Vec3 = Vec3::new(0.18, -0.25, -0.4);

/// Works in the world, and keeps its poses in the play space.
pub(super) struct Puppet {
    pub poses: Poses,
    pub controls: Controls,
    pub main_hand: Side,
    wearing: Wearing,
    /// How far a real main hand has yet to turn, to point as this one does.
    pub aim_lag_rad: f32,
    pub is_shooting: bool,
    /// Whether a press is part of a movement, and so waits for nothing.
    pub is_mid_swing: bool,
    rig: Place,
    torso: Torso,
}

impl Default for Puppet {
    fn default() -> Self {
        Self {
            poses: Poses::default(),
            controls: Controls::default(),
            main_hand: Side::Right,
            wearing: Settings::default().wearing(),
            aim_lag_rad: 0.0,
            is_shooting: false,
            is_mid_swing: false,
            rig: Place::default(),
            torso: Torso::default(),
        }
    }
}

impl Puppet {
    /// Lets go of every control, and holds the hands ready.
    pub fn relax(&mut self, known: &BotKnowledge) {
        self.rig = known.rig;
        self.torso = known.session.history().player().torso;
        (self.main_hand, self.wearing) = (known.settings.handedness, known.settings.wearing());
        (self.controls, self.is_shooting, self.is_mid_swing) = default();
        if known.is_first_tick {
            self.poses.head.position.y = known.settings.eye_height_m();
        }
        let upright = Place::new(self.poses.head.position, self.poses.head.heading()).pose();
        self.poses.hands = Sided::from_fn(|side| {
            let lowered = if side == self.main_hand { 0.0 } else { 0.25 };
            let palm = PALM * side.mirror() - Vec3::Y * lowered;
            Some(Pose::new(upright.point(palm), upright.rotation).into())
        });
    }

    pub fn head(&self) -> Pose {
        self.rig.pose() * self.poses.head
    }

    /// The main hand.
    pub fn hand(&self) -> Pose {
        self.rig.pose() * self.poses.hands[self.main_hand].unwrap_or_default().pose
    }

    /// Turns the head some of the way to `point`, and says whether it now faces it.
    pub fn look_at(&mut self, point: Vec3) -> bool {
        let way = point - self.head().position;
        let turn_rad = turn_between(self.head().heading(), yaw_of(way));
        let most_rad = NECK_RAD_S * TICK_S;
        let yaw_rad = self.poses.head.heading() + (turn_rad * 0.15).clamp(-most_rad, most_rad);
        self.poses.head.rotation = Quat::from_rotation_y(yaw_rad);
        turn_rad.abs() < 0.2
    }

    /// Turns the head towards `point`, up or down as well, and lowers the main hand out of its view.
    pub fn gaze_at(&mut self, point: Vec3) {
        let pitch_rad = pitch_of(self.head().forward());
        self.look_at(point);
        let pitch_rad = pitch_rad.lerp(
            pitch_of(point - self.head().position).clamp(-0.7, 0.7),
            0.05,
        );
        self.poses.head.rotation *= Quat::from_rotation_x(pitch_rad);
        self.lower_main_hand();
    }

    pub fn lower_main_hand(&mut self) {
        let lowered = Pose::facing(self.head().position - Vec3::Y, Vec3::NEG_Y);
        self.put(self.main_hand, lowered.into());
    }

    /// Dips the main hand to the pouch, which reloads the pistol.
    pub fn dip_to_pouch(&mut self) {
        self.reach_for(self.main_hand, Holster::Pouch);
    }

    pub fn reach_for(&mut self, side: Side, holster: Holster) {
        let torso = self.torso.place(self.poses.head);
        self.poses.hands[side] = Some(anatomy::holster(torso, holster, self.wearing).into());
    }

    pub fn reach_clear_of_holsters(&mut self, side: Side) {
        let torso = self.torso.place(self.poses.head).pose();
        self.poses.hands[side] =
            Some(Pose::new(torso.point(PALM * side.mirror()), torso.rotation).into());
    }

    /// Puts a hand somewhere in the world.
    pub fn put(&mut self, side: Side, hand: Hand) {
        let inward = self.rig.pose().inverse();
        self.poses.hands[side] = Some(Hand {
            pose: inward * hand.pose,
            velocity_m_s: inward.rotation * hand.velocity_m_s,
            spin_rad_s: inward.rotation * hand.spin_rad_s,
        });
    }

    /// Down on alternate ticks, so that a pull that came to nothing is followed by another.
    pub fn press(&mut self, side: Side, now: Tick) {
        self.controls.triggers[side] = f32::from(now.0.is_multiple_of(2));
    }

    /// Points the main hand along `direction`.
    pub fn point(&mut self, direction: Vec3) {
        let local = self.rig.pose().rotation.inverse() * direction;
        if let Some(hand) = &mut self.poses.hands[self.main_hand] {
            hand.pose = Pose::facing(hand.pose.position, local);
        }
    }
}
