//! Makes samples from a recipe.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::log::warn;
use bevy::math::{FloatExt, ops};

use crate::content::sound::{Cue, Group, Sounds, SynthLayer, Wave};

pub const SAMPLE_HZ: u32 = 44_100;
pub const SAMPLE_S: f32 = 1.0 / SAMPLE_HZ as f32;
/// How much of a looped sound's end is laid over its start.
const LOOP_OVERLAP_S: f32 = 4.0;

/// The samples of each sound that has a recipe. An `.ogg` of the same name takes its place.
pub fn bank(sounds: &Sounds) -> impl Iterator<Item = (Cue, Arc<[f32]>)> {
    sounds.recipes.iter().map(|(cue, layers)| {
        let audio_file = sounds.audio_files.get(cue).cloned();
        let decoded =
            audio_file.and_then(|it| it.decode().inspect_err(|error| warn!("{error}")).ok());
        let mut samples =
            decoded.map_or_else(|| render(layers), |(samples, hz)| resampled(&samples, hz));
        if cue.group() == Group::Ambience {
            make_loop(&mut samples);
        }
        (cue.clone(), samples.into())
    })
}

fn resampled(samples: &[f32], hz: u32) -> Vec<f32> {
    let step = f64::from(hz) / f64::from(SAMPLE_HZ);
    let count = (samples.len() as f64 / step) as u32;
    (0..count)
        .map(|index| sample(samples, f64::from(index) * step))
        .collect()
}

/// There is silence after the last sample.
pub fn sample(samples: &[f32], position: f64) -> f32 {
    let index = position as usize;
    let at = |index: usize| samples.get(index).copied().unwrap_or(0.0);
    at(index).lerp(at(index + 1), (position - index as f64) as f32)
}

/// Mixes the layers. Every sample is between -1 and 1.
pub fn render(layers: &[SynthLayer]) -> Vec<f32> {
    let count = |seconds: f32| (seconds * SAMPLE_HZ as f32) as usize;
    let length = layers
        .iter()
        .map(|l| count(l.start_s) + count(l.length_s))
        .max();
    let mut mix = vec![0.0; length.unwrap_or(0)];
    for (seed, layer) in layers.iter().enumerate() {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        let (mut phase, mut filters) = (0.0f32, [0.0f32; 2]);
        let samples = mix[count(layer.start_s)..]
            .iter_mut()
            .take(count(layer.length_s));
        for (index, sample) in samples.enumerate() {
            let time_s = index as f32 * SAMPLE_S;
            let hz = layer.hz_at(time_s);
            phase = (phase + hz * SAMPLE_S).fract();
            let wave = match layer.wave {
                Wave::Sine => ops::sin(phase * TAU),
                Wave::Saw => low_pass(&mut filters, phase * 2.0 - 1.0, pass(hz * 6.0, SAMPLE_S)),
                // Filtering takes power from noise, and this gives it back.
                Wave::Noise => {
                    low_pass(&mut filters, rng.f32() * 2.0 - 1.0, pass(hz, SAMPLE_S))
                        * (8000.0 / hz).sqrt()
                }
            };
            *sample += wave * layer.gain_at(time_s);
        }
    }
    mix.into_iter().map(ops::tanh).collect()
}

/// Lays the dying end of a sound over its start, so that it repeats with no gap.
pub fn make_loop(samples: &mut Vec<f32>) {
    let overlap = ((LOOP_OVERLAP_S * SAMPLE_HZ as f32) as usize).min(samples.len() / 2);
    let tail = samples.split_off(samples.len() - overlap);
    for (sample, late) in samples.iter_mut().zip(tail) {
        *sample += late;
    }
}

/// The share of each sample that [`low_pass`] lets through, for this cut-off.
pub fn pass(cutoff_hz: f32, sample_s: f32) -> f32 {
    1.0 - ops::exp(-TAU * cutoff_hz * sample_s)
}

pub fn low_pass(stages: &mut [f32; 2], input: f32, share: f32) -> f32 {
    stages.iter_mut().fold(input, |signal, stage| {
        *stage += (signal - *stage) * share;
        *stage
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn an_ogg_that_is_named_for_one_of_the_games_sounds_is_played_in_its_place() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("audio")).unwrap();
        std::fs::write(
            folder.path().join("audio/shot.ogg"),
            crate::base::build::shipped_files()["audio/chime.ogg"],
        )
        .unwrap();
        let sounds = Content::load(Files::default().overlaid(folder.path()).unwrap())
            .unwrap()
            .sounds;
        let (_, shot) = bank(&sounds).find(|(cue, _)| *cue == Cue::Shot).unwrap();
        let chime_s = sounds.length_s(&Cue::Named("chime".into()));
        assert!((shot.len() as f32 * SAMPLE_S - chime_s).abs() < 0.05);
        assert_ne!(shot.len(), render(&sounds.recipes[&Cue::Shot]).len());
    }

    #[test]
    fn every_sound_can_be_heard_and_ends_without_a_click() {
        let content = Content::load(Files::default()).unwrap();
        for (cue, layers) in &content.sounds.recipes {
            let samples = render(layers);
            let peak = samples.iter().fold(0.0f32, |peak, s| peak.max(s.abs()));
            assert!((0.02..1.0).contains(&peak), "{cue:?} peaks at {peak}");
            assert!(
                samples.last().unwrap().abs() < 0.001,
                "{cue:?} ends on a click"
            );
        }
    }
}
