//! A throw goes by the hand's last moments. People let go a little late, when the hand is already
//! slowing and turning down, and a single sample of a runtime's velocity is noisy.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::base::{Hand, Side, Sided};
use crate::rules::player::{Player, Presses};

/// A throw is the mean of the fastest few ticks in a row, among so many.
const REMEMBERED: usize = 8;
const AVERAGED: usize = 4;

/// Each real hand's latest ticks, in the play space.
#[derive(Resource, Default)]
pub(super) struct Swings(Sided<VecDeque<Hand>>);

pub(super) fn watch(player: Single<Player>, presses: Res<Presses>, mut swings: ResMut<Swings>) {
    for side in Side::BOTH {
        let (swing, hand) = (&mut swings.0[side], player.poses.hands[side]);
        if presses.is_after_pause || hand.is_none() {
            swing.clear();
        }
        swing.extend(hand);
        if swing.len() > REMEMBERED {
            swing.pop_front();
        }
    }
}

impl Swings {
    /// The velocity and spin, in the play space, of a thing whose centre of mass is here from the palm.
    pub fn throw(&self, side: Side, centre: Vec3) -> [Vec3; 2] {
        let samples = self.0[side]
            .iter()
            .map(|hand| [hand.velocity_at(hand.pose.point(centre)), hand.spin_rad_s]);
        let samples = Vec::from_iter(samples);
        let means = samples
            .windows(AVERAGED.min(samples.len()).max(1))
            .map(|run| {
                [0, 1].map(|part| {
                    run.iter().map(|sample| sample[part]).sum::<Vec3>() / run.len() as f32
                })
            });
        means
            .max_by(|a, b| a[0].length().total_cmp(&b[0].length()))
            .unwrap_or_default()
    }
}
