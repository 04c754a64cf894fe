//! What makes the `human` bot a person. It has the `win` bot's plans, but it learns of enemies only
//! through `senses.rs`, acts only through `limbs.rs`, and is drawn aside by `habits.rs`.
//!
//! Start with [`Person`].

mod habits;
mod limbs;
mod senses;

use std::ops::Range;

use bevy::prelude::*;
use fastrand::Rng;

pub(super) use habits::Habits;
pub(super) use limbs::Limbs;
pub(super) use senses::Senses;

use crate::base::Side;
use crate::state::settings::Change;

/// Each is from the most skilled to the least.
const REACTION_S: Range<f32> = 0.25..0.45;
const AIM_ERROR_DEG: Range<f32> = 1.0..3.0;
const HAND_M_S: Range<f32> = 3.0..1.8;
const EYES_M: Range<f32> = 1.35..1.9;
const LEFT_HANDED: f32 = 0.2;

/// Whom a seed picks.
#[derive(Clone, Copy, Debug)]
pub struct Person {
    pub eyes_m: f32,
    pub hand: Side,
    pub reaction_s: f32,
    /// The standard deviation, on each axis.
    pub aim_error_deg: f32,
    pub hand_m_s: f32,
    seed: u64,
}

impl Person {
    pub fn of(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let clumsiness = rng.f32();
        let [reaction_s, aim_error_deg, hand_m_s] =
            [REACTION_S, AIM_ERROR_DEG, HAND_M_S].map(|it| it.start.lerp(it.end, clumsiness));
        Self {
            eyes_m: between(EYES_M, &mut rng),
            hand: if rng.f32() < LEFT_HANDED {
                Side::Left
            } else {
                Side::Right
            },
            reaction_s,
            aim_error_deg,
            hand_m_s,
            seed: rng.u64(..),
        }
    }

    /// Their answers to the first start's questions.
    pub fn settings(self) -> [Change; 2] {
        [
            Change::of("standing_eyes", format!("{:.2}", self.eyes_m)),
            Change::of("handedness", format!("{:?}", self.hand).to_lowercase()),
        ]
    }
}

fn between(range: Range<f32>, rng: &mut Rng) -> f32 {
    range.start.lerp(range.end, rng.f32())
}
