//! Seeded random input: a restless person who paces the room and presses things.

use std::f32::consts::PI;

use bevy::prelude::*;
use fastrand::Rng;

use super::puppet::Puppet;
use crate::base::math::{Pose, TICK_S};
use crate::base::{Side, Sided};
use crate::input::Controls;

/// Half the width of the room.
const ROOM_M: f32 = 1.2;
/// About the noise of real tracking, which is what makes a recording hard to compress.
const TREMOR: f32 = 0.001;

pub(super) struct Wanderer {
    rng: Rng,
    whim: Whim,
    hand_turns: Sided<Quat>,
}

/// What it feels like doing for the next moment.
#[derive(Default)]
struct Whim {
    ticks_left: u32,
    head: Pose,
    hand_turns: Sided<Quat>,
    controls: Controls,
}

impl Wanderer {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            whim: Whim::default(),
            hand_turns: Sided::default(),
        }
    }

    pub fn fidget(&mut self, puppet: &mut Puppet) {
        if self.whim.ticks_left == 0 {
            self.whim = self.new_whim();
        }
        self.whim.ticks_left -= 1;
        puppet.controls = self.whim.controls;
        self.whim.controls.menu = false;

        let head = &mut puppet.poses.head;
        head.position = head
            .position
            .move_towards(self.whim.head.position, 0.8 * TICK_S);
        head.rotation = head
            .rotation
            .rotate_towards(self.whim.head.rotation, 2.0 * TICK_S);
        *head = self.tremble(*head);
        for side in Side::BOTH {
            let turn =
                self.hand_turns[side].rotate_towards(self.whim.hand_turns[side], 3.0 * TICK_S);
            self.hand_turns[side] = turn;
            if let Some(hand) = &mut puppet.poses.hands[side] {
                hand.pose = self.tremble(Pose::new(hand.pose.position, hand.pose.rotation * turn));
                hand.velocity_m_s = self.within(Vec3::splat(0.5));
                hand.spin_rad_s = self.within(Vec3::splat(2.0));
            }
        }
    }

    fn new_whim(&mut self) -> Whim {
        let position = Vec3::Y * 1.45 + self.within(Vec3::new(ROOM_M, 0.35, ROOM_M));
        let mut turn = |most: Vec3| {
            let angles = self.within(most);
            Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
        };
        let head = Pose::new(position, turn(Vec3::new(0.5, PI, 0.1)));
        let hand_turns = Sided::from_fn(|_| turn(Vec3::splat(0.8)));
        let sticks = [
            Vec2::ZERO,
            Vec2::ZERO,
            Vec2::Y,
            Vec2::from_angle(self.rng.f32() * 2.0 * PI),
        ];
        Whim {
            ticks_left: self.rng.u32(5..90),
            head,
            hand_turns,
            controls: Controls {
                triggers: Sided::from_fn(|_| f32::from(self.rng.u8(..8) == 0)),
                squeezes: Sided::from_fn(|_| f32::from(self.rng.u8(..6) == 0)),
                run: self.rng.bool(),
                sticks: Sided::from_fn(|_| sticks[self.rng.usize(..sticks.len())]),
                menu: self.rng.u8(..100) == 0,
                ..default()
            },
        }
    }

    fn tremble(&mut self, pose: Pose) -> Pose {
        let [shift, twist] = [(); 2].map(|()| self.within(Vec3::splat(TREMOR)));
        let rotation = (pose.rotation * Quat::from_scaled_axis(twist)).normalize();
        Pose::new(pose.position + shift, rotation)
    }

    fn within(&mut self, most: Vec3) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.rng.f32() * 2.0 - 1.0)) * most
    }
}
