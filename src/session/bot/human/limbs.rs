//! A person's neck, arms and fingers. They follow what the bot means to do, late and not quite true.

use bevy::prelude::*;
use fastrand::Rng;

use super::Person;
use crate::base::math::{Pose, TICK_S, Tick, Ticks};
use crate::base::{Hand, Poses, Side, Sided};
use crate::input::Controls;
use crate::session::bot::puppet::Puppet;

const NECK_DEG_S: f32 = 220.0;
const WRIST_DEG_S: f32 = 450.0;
const HAND_M_S2: f32 = 25.0;
/// A limb slows as it arrives: each second, it would cover this many times what is left.
const HOMING_PER_S: f32 = 12.0;
/// How long an error of aim takes to change.
const WANDERING_S: f32 = 0.4;
/// A hand this near to where it is meant to be may press.
const ARRIVED_M: f32 = 0.05;
const ARRIVED_DEG: f32 = 4.0;
const PRESS: Ticks = Ticks(8);
/// A bot asks for a press on every other tick.
const WISH_LASTS: Ticks = Ticks(2);

pub struct Limbs {
    person: Person,
    rng: Rng,
    /// In the play space.
    poses: Option<Poses>,
    aim_errors_rad: Sided<Vec2>,
    fingers: Sided<Finger>,
}

#[derive(Clone, Copy, Default)]
enum Finger {
    #[default]
    Resting,
    Meaning {
        since: Tick,
        lately: Tick,
    },
    Pressing {
        until: Tick,
    },
}

impl Limbs {
    pub fn new(person: Person) -> Self {
        Self {
            person,
            rng: Rng::with_seed(person.seed),
            poses: None,
            aim_errors_rad: default(),
            fingers: default(),
        }
    }

    pub fn poses(&self) -> Option<Poses> {
        self.poses
    }

    /// Goes a tick's way towards the puppet, with the head towards `gaze`.
    pub fn follow(&mut self, puppet: &mut Puppet, gaze: Quat, now: Tick) -> (Poses, Controls) {
        let (mut poses, mut controls) = (self.poses.unwrap_or(puppet.poses), puppet.controls);
        poses.head = Pose::new(
            puppet.poses.head.position,
            turned(poses.head.rotation, gaze, NECK_DEG_S),
        );
        for side in Side::BOTH {
            let error_rad = self.next_error_rad(side);
            let mut wanted = puppet.poses.hands[side].unwrap_or_default().pose;
            wanted.rotation *= Pose::turned(error_rad.extend(0.0));
            let hand = self.reached(poses.hands[side].unwrap_or(wanted.into()), wanted);
            poses.hands[side] = Some(hand);
            let (off_m, off_rad) = (
                hand.pose.position.distance(wanted.position),
                hand.pose.rotation.angle_between(wanted.rotation),
            );
            let has_arrived = off_m < ARRIVED_M && off_rad.to_degrees() < ARRIVED_DEG;
            let is_wished = controls.triggers[side] > 0.0;
            self.fingers[side] = match self.fingers[side] {
                Finger::Resting if is_wished && puppet.is_mid_swing => {
                    Finger::Pressing { until: now + PRESS }
                }
                finger => finger.next(is_wished, has_arrived, self.person.reaction_s, now),
            };
            controls.triggers[side] =
                f32::from(matches!(self.fingers[side], Finger::Pressing { .. }));
            if side == puppet.main_hand {
                puppet.aim_lag_rad = off_rad;
            } else {
                // Walking goes by the real head.
                controls.sticks[side] =
                    Vec2::from_angle(puppet.poses.head.heading() - poses.head.heading())
                        .rotate(controls.sticks[side]);
            }
        }
        (*self.poses.insert(poses), controls)
    }

    fn reached(&self, hand: Hand, wanted: Pose) -> Hand {
        let homing_m_s = ((wanted.position - hand.pose.position) * HOMING_PER_S)
            .clamp_length_max(self.person.hand_m_s);
        let velocity_m_s = hand
            .velocity_m_s
            .move_towards(homing_m_s, HAND_M_S2 * TICK_S);
        let next = Pose::new(
            hand.pose.position + velocity_m_s * TICK_S,
            turned(hand.pose.rotation, wanted.rotation, WRIST_DEG_S),
        );
        Hand::moved(hand.pose, next, TICK_S)
    }

    /// A random walk that is drawn back to nothing, and so keeps the person's standard deviation.
    fn next_error_rad(&mut self, side: Side) -> Vec2 {
        let share = TICK_S / WANDERING_S;
        let widest_step_rad = self.person.aim_error_deg.to_radians() * (6.0 * share).sqrt();
        let step = Vec2::new(self.rng.f32(), self.rng.f32()) * 2.0 - 1.0;
        self.aim_errors_rad[side] =
            self.aim_errors_rad[side] * (1.0 - share) + step * widest_step_rad;
        self.aim_errors_rad[side]
    }
}

impl Finger {
    fn next(self, is_wished: bool, has_arrived: bool, reaction_s: f32, now: Tick) -> Self {
        match self {
            Self::Pressing { until } if now < until => self,
            Self::Meaning { since, .. }
                if is_wished && has_arrived && now.seconds_since(since) >= reaction_s =>
            {
                Self::Pressing { until: now + PRESS }
            }
            Self::Meaning { since, .. } if is_wished => Self::Meaning { since, lately: now },
            Self::Meaning { lately, .. } if now < lately + WISH_LASTS => self,
            _ if is_wished => Self::Meaning {
                since: now,
                lately: now,
            },
            _ => Self::Resting,
        }
    }
}

fn turned(from: Quat, to: Quat, most_deg_s: f32) -> Quat {
    let rad_s = (from.angle_between(to) * HOMING_PER_S).min(most_deg_s.to_radians());
    from.rotate_towards(to, rad_s * TICK_S).normalize()
}
