//! The head-related transfer function: what a measured head does to a sound from any direction.
//! `docs/sound.md` has the format of `assets/head`.

use std::f32::consts::TAU;
use std::ops::Range;

use bevy::math::FloatPow;
use bevy::prelude::*;
use serde::Deserialize;

use super::sinc::Sinc;
use crate::base::Side;
use crate::base::build::shipped_files;

/// Room for a response, its delay and the interpolation of that.
pub(super) const FILTER_TAPS: usize = 256;
/// `scripts/audio/head.py` has the same two.
const TAPS: usize = 208;
const SCALE: f32 = 16_384.0;
const LOWEST_DEG: f32 = -40.0;
const RING_DEG: f32 = 10.0;

pub(super) struct Hrtf {
    /// The left ear's, each with its delay in samples.
    responses: Vec<([f32; TAPS], f32)>,
    /// Which of them are at each elevation. They go round to the left from straight ahead.
    rings: Vec<Range<usize>>,
}

#[derive(Deserialize)]
struct DelaysFile {
    delays: Vec<Vec<f32>>,
}

impl Hrtf {
    pub fn kemar() -> Self {
        const SOUND: &str = "the embedded measurements are sound";
        let files = shipped_files();
        let DelaysFile { delays } = toml::from_slice(files["head/kemar.toml"]).expect(SOUND);
        let wav = hound::WavReader::new(files["head/kemar.wav"]).expect(SOUND);
        let samples = Vec::from_iter(
            wav.into_samples::<i16>()
                .map(|it| f32::from(it.expect(SOUND)) / SCALE),
        );
        let rings = delays.iter().scan(0, |first, ring| {
            Some(std::mem::replace(first, *first + ring.len())..*first)
        });
        Self {
            rings: rings.collect(),
            responses: samples
                .as_chunks()
                .0
                .iter()
                .copied()
                .zip(delays.concat())
                .collect(),
        }
    }

    /// Writes one ear's filter for a sound from that way, in the head's own axes.
    pub fn write(&self, (side, way): (Side, Vec3), gain: f32, sinc: &Sinc, filter: &mut [f32]) {
        let (mut blend, mut delay) = ([0.0; TAPS], 0.0);
        for (index, share) in self.neighbours(way * side.other().mirror()) {
            let (response, own_delay) = &self.responses[index];
            blend
                .iter_mut()
                .zip(response)
                .for_each(|(sum, tap)| *sum += tap * share * gain);
            delay += own_delay * share;
        }
        let (whole, weights) = sinc.split(delay.into());
        filter.fill(0.0);
        for (start, weight) in (whole..).zip(weights) {
            filter[start..]
                .iter_mut()
                .zip(&blend)
                .for_each(|(sum, tap)| *sum += tap * weight);
        }
    }

    /// The four measurements round that way, each with its share.
    fn neighbours(&self, way: Vec3) -> impl Iterator<Item = (usize, f32)> {
        let height = (ops::asin(way.y.clamp(-1.0, 1.0)).to_degrees() - LOWEST_DEG) / RING_DEG;
        let pairs = if height >= 0.0 {
            let lower = (height as usize).min(self.rings.len() - 2);
            let share = height - lower as f32;
            [(lower, way.z, 1.0 - share), (lower + 1, way.z, share)]
        } else {
            // Nothing was measured here. These two, before and behind, are as far to the side.
            let rim_z = (ops::cos(LOWEST_DEG.to_radians()).squared() - way.x.squared())
                .max(1e-6)
                .sqrt();
            let share = (0.5 + 0.5 * way.z / rim_z).clamp(0.0, 1.0);
            [(0, -rim_z, 1.0 - share), (0, rim_z, share)]
        };
        pairs.into_iter().flat_map(move |(ring, z, share)| {
            let ring = &self.rings[ring];
            let place = (ops::atan2(-way.x, -z) / TAU).rem_euclid(1.0) * ring.len() as f32;
            let steps = [(0, 1.0 - place.fract()), (1, place.fract())];
            steps.map(|(step, own)| {
                (
                    ring.start + (place as usize + step) % ring.len(),
                    share * own,
                )
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;

    static KEMAR: LazyLock<(Hrtf, Sinc)> = LazyLock::new(|| (Hrtf::kemar(), Sinc::default()));

    fn filter(side: Side, way: Vec3) -> [f32; FILTER_TAPS] {
        let mut filter = [0.0; FILTER_TAPS];
        KEMAR
            .0
            .write((side, way.normalize()), 1.0, &KEMAR.1, &mut filter);
        filter
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn bass_passes_from_every_way_and_a_small_step_makes_a_small_change(
            way in [-1.0..1f32, -1.0..1f32, -1.0..1f32], step in [-1.0..1f32, -1.0..1f32, -1.0..1f32],
        ) {
            let way = Vec3::from(way).normalize_or(Vec3::NEG_Y);
            let [here, beside] = [way, way + Vec3::from(step) * 0.001].map(|it| filter(Side::Left, it));
            prop_assert!((0.8..1.2).contains(&here.iter().sum::<f32>()));
            prop_assert!(here.iter().zip(beside).all(|(a, b)| (a - b).abs() < 0.05));
            prop_assert_eq!(here, filter(Side::Right, way * Side::Left.mirror()));
        }
    }
}
