//! Records a run in a level of the test's own, and listens to it through `replay --audio`.

use std::sync::Arc;

use bevy::math::{FloatPow, ops};
use realfft::RealFftPlanner;
use skerry::content::{Content, Files};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::state::settings::Change;

use super::Scene;
use super::process::Sandbox;

pub const SAMPLE_HZ: usize = 44_100;

/// Left and right.
pub type Stereo = [Vec<f32>; 2];

/// Plays a level of the sandbox's `mine`, with nothing but effects to be heard.
pub fn listen(
    sandbox: &Sandbox,
    level: &str,
    settings: &[&str],
    play: impl FnOnce(&mut Scene),
) -> Stereo {
    let content =
        Arc::new(Content::load(Files::default().overlaid(&sandbox.path("mine")).unwrap()).unwrap());
    let quiet = ["ambience_volume=0", "music_volume=0", "voices_volume=0"];
    let changes =
        Vec::<Change>::from_iter(quiet.iter().chain(settings).map(|it| it.parse().unwrap()));
    let opening = Opening {
        settings: content.settings_after(&[], &changes).unwrap(),
        ..Opening::of(Arc::new(Stage::load(level, &content).unwrap()), 0)
    };
    let mut scene =
        Scene::of(Session::start(content, opening, Some(&sandbox.path("run"))).unwrap());
    play(&mut scene);
    scene.session.finish().unwrap();
    let ran = sandbox.run("replay run --audio heard.wav");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    let samples = samples_of(&sandbox.path("heard.wav"), 32_767.0);
    std::fs::remove_file(sandbox.path("run")).unwrap();
    [0, 1].map(|ear| samples.iter().skip(ear).step_by(2).copied().collect())
}

pub fn samples_of(path: &std::path::Path, scale: f32) -> Vec<f32> {
    let samples = hound::WavReader::open(path).unwrap().into_samples::<i16>();
    samples.map(|it| f32::from(it.unwrap()) / scale).collect()
}

pub fn between(samples: &[f32], from_s: f32, to_s: f32) -> &[f32] {
    &samples[(from_s * SAMPLE_HZ as f32) as usize..(to_s * SAMPLE_HZ as f32) as usize]
}

/// The level in each third of an octave, from 250 Hz to 16 kHz.
pub fn thirds_db(samples: &[f32]) -> [f32; 19] {
    let count = samples.len() as f32;
    let hann = |index: usize| ops::sin(std::f32::consts::PI * index as f32 / count).squared();
    let mut windowed = Vec::from_iter(
        samples
            .iter()
            .enumerate()
            .map(|(index, it)| it * hann(index)),
    );
    let plan = RealFftPlanner::new().plan_fft_forward(samples.len());
    let mut bins = plan.make_output_vec();
    plan.process(&mut windowed, &mut bins).unwrap();
    let edge =
        |third: f32| (250.0 * ops::exp2((third - 0.5) / 3.0) * count / SAMPLE_HZ as f32) as usize;
    std::array::from_fn(|third| {
        let band = &bins[edge(third as f32)..edge(third as f32 + 1.0)];
        10.0 * ops::log10(band.iter().map(|it| it.norm_sqr()).sum())
    })
}

pub fn convolved(samples: &[f32], taps: &[f32]) -> Vec<f32> {
    let window = |own: &[f32]| own.iter().rev().zip(taps).map(|(a, b)| a * b).sum();
    samples.windows(taps.len()).map(window).collect()
}

/// How many samples later the right is than the left, below about 1.5 kHz.
pub fn lag(ears: [&[f32]; 2]) -> f32 {
    const MOST: usize = 45;
    let smoothing = Vec::from_iter((0..32u8).map(|it| ops::sin(f32::from(it) * 0.1).squared()));
    let [left, right] = ears.map(|it| convolved(it, &smoothing));
    let likeness = |shift: usize| {
        left[MOST..left.len() - MOST]
            .iter()
            .zip(&right[shift..])
            .map(|(a, b)| a * b)
            .sum::<f32>()
    };
    let all = Vec::from_iter((0..=2 * MOST).map(likeness));
    let best = (1..2 * MOST)
        .max_by(|&a, &b| all[a].total_cmp(&all[b]))
        .unwrap();
    let [before, peak, after] = [all[best - 1], all[best], all[best + 1]];
    best as f32 - MOST as f32 + 0.5 * (before - after) / (before - 2.0 * peak + after)
}

/// The time to fall by 60 dB, from how long Schroeder's integral of these takes to fall from -5 to -25 dB.
pub fn decay_s(samples: &[f32]) -> f32 {
    let powers = samples.iter().rev().scan(0.0, |sum, it| {
        *sum += f64::from(it * it);
        Some(*sum)
    });
    let left = Vec::from_iter(powers);
    let above = |share: f64| {
        left.iter()
            .filter(|&&it| it > left[left.len() - 1] * share)
            .count()
    };
    3.0 * (above(0.00316) - above(0.316)) as f32 / SAMPLE_HZ as f32
}
