//! Turns where a sound is into a filter for each ear or speaker.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use bevy::prelude::*;
use sofar::reader::Filter;
use sofar::render::{FadeCurve, FilterTransition, Renderer, RendererPlan};

use super::hrtf::{FILTER_TAPS, Hrtf};
use super::sinc::Sinc;
use super::synth::SAMPLE_HZ;
use crate::base::Side;

/// Sound is made this many samples at a time, and a filter takes this many blocks to give way to the next.
pub(super) const BLOCK: usize = 128;
pub(super) const FADE_BLOCKS: u8 = 2;
/// Within an arm's reach, it matters which ear is nearer.
pub(super) const REACH_M: f32 = 0.9;
pub(super) const NEAREST_M: f32 = 0.14;
const EAR_M: f32 = 0.0875;
/// How far from the middle a speaker's sound can be, so that neither falls silent.
const WIDEST_PAN: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Panning {
    /// The same in both ears.
    Centred,
    /// From -1 on the left to 1 on the right.
    Speakers(f32),
    /// In the head's own axes.
    Binaural { way: Dir3, range_m: f32 },
}

/// What every voice shares.
pub(super) struct Panner {
    hrtf: Hrtf,
    pub sinc: Sinc,
    plan: RendererPlan,
}

impl Default for Panner {
    fn default() -> Self {
        let plan = RendererPlan::builder(FILTER_TAPS)
            .with_sample_rate(SAMPLE_HZ as f32)
            .with_partition_len(BLOCK);
        Self {
            hrtf: Hrtf::kemar(),
            sinc: default(),
            plan: plan.build().expect("its sizes are not zero"),
        }
    }
}

impl Panner {
    /// It convolves one voice.
    pub fn renderer(&self) -> Renderer {
        let fade = FilterTransition::Crossfade {
            duration_samples: BLOCK * usize::from(FADE_BLOCKS),
            curve: FadeCurve::Linear,
        };
        Renderer::builder(&self.plan)
            .with_filter_transition(fade)
            .build()
            .expect("its fade has a length")
    }

    pub fn write(&self, panning: Panning, filter: &mut Filter) {
        for (side, taps) in [
            (Side::Left, &mut filter.left),
            (Side::Right, &mut filter.right),
        ] {
            let mut only = |gain| {
                taps.fill(0.0);
                taps[0] = gain;
            };
            match panning {
                Panning::Centred => only(1.0),
                Panning::Speakers(pan) => {
                    only(SQRT_2 * ops::sin((1.0 + pan * side.sign() * WIDEST_PAN) * FRAC_PI_4))
                }
                Panning::Binaural { way, range_m } => self.hrtf.write(
                    (side, *way),
                    near_field_gain(side, way, range_m),
                    &self.sinc,
                    taps,
                ),
            }
        }
    }
}

/// How much nearer one ear is than the middle of the head, beyond what the measurements already hold.
fn near_field_gain(side: Side, way: Dir3, range_m: f32) -> f32 {
    let advantage =
        |range_m: f32| range_m / (way * range_m).distance(Vec3::X * EAR_M * side.sign());
    advantage(range_m.clamp(NEAREST_M, REACH_M)) / advantage(REACH_M)
}
