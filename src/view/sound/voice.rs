//! One sound as it plays, on the audio thread.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::FloatExt;
use kira::Frame;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use super::spatial::Ear;
use super::synth::{SAMPLE_HZ, low_pass, pass};
use crate::base::{Side, Sided};

/// How long an ear takes to get most of the way to a new value. A step would click.
const GLIDE_S: f32 = 0.02;

pub struct Voice {
    samples: Arc<[f32]>,
    /// In samples.
    position: f64,
    speed: f64,
    is_looped: bool,
    ears: Sided<Ear>,
    wanted: Sided<Ear>,
    filters: Sided<[f32; 2]>,
    changes: CommandReader<Sided<Ear>>,
    is_finished: Arc<AtomicBool>,
}

/// The game's end of a [`Voice`], which stops when this is dropped.
pub struct Handle {
    changes: CommandWriter<Sided<Ear>>,
    is_finished: Arc<AtomicBool>,
}

impl Handle {
    pub fn set(&mut self, ears: Sided<Ear>) {
        self.changes.write(ears);
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.is_finished.store(true, Ordering::Relaxed);
    }
}

impl Voice {
    /// It has its `ears` from its first sample, so a far sound does not start loud.
    pub fn new(
        samples: Arc<[f32]>,
        speed: f32,
        is_looped: bool,
        ears: Sided<Ear>,
    ) -> (Self, Handle) {
        let (writer, reader) = command_writer_and_reader();
        let is_finished = Arc::new(AtomicBool::new(false));
        let voice = Self {
            samples,
            position: 0.0,
            speed: speed.into(),
            is_looped,
            ears,
            wanted: ears,
            filters: Sided::default(),
            changes: reader,
            is_finished: is_finished.clone(),
        };
        (
            voice,
            Handle {
                changes: writer,
                is_finished,
            },
        )
    }

    pub fn skipping(mut self, seconds: f32) -> Self {
        self.position = f64::from(seconds * SAMPLE_HZ as f32) * self.speed;
        self
    }

    fn render(&mut self, out: &mut [Frame], frame_s: f32) {
        self.wanted = self.changes.read().unwrap_or(self.wanted);
        let glide = frame_s / GLIDE_S;
        let step = f64::from(frame_s * SAMPLE_HZ as f32) * self.speed;
        let passes = self.ears.map(|ear| pass(ear.cutoff_hz, frame_s));
        for frame in out {
            let [left, right] = Side::BOTH.map(|side| {
                let (ear, wanted) = (&mut self.ears[side], self.wanted[side]);
                ear.gain = ear.gain.lerp(wanted.gain, glide);
                ear.delay_s = ear.delay_s.lerp(wanted.delay_s, glide);
                ear.cutoff_hz = ear.cutoff_hz.lerp(wanted.cutoff_hz, glide);
                let late = f64::from(ear.delay_s * SAMPLE_HZ as f32) * self.speed;
                let loud = ear.gain * sample(&self.samples, self.position - late);
                low_pass(&mut self.filters[side], loud, passes[side])
            });
            *frame = Frame::new(left, right);
            self.position += step;
            if self.is_looped {
                self.position %= self.samples.len().max(1) as f64;
            }
        }
        let is_over = self.position >= self.samples.len() as f64 && !self.is_looped;
        self.is_finished.fetch_or(is_over, Ordering::Relaxed);
    }
}

/// There is silence before the first sample and after the last.
pub(super) fn sample(samples: &[f32], position: f64) -> f32 {
    let at = |index: f64| {
        samples
            .get(index as usize)
            .filter(|_| index >= 0.0)
            .copied()
            .unwrap_or(0.0)
    };
    at(position.floor()).lerp(at(position.floor() + 1.0), position.rem_euclid(1.0) as f32)
}

impl Sound for Voice {
    fn process(&mut self, out: &mut [Frame], frame_s: f64, _: &Info) {
        self.render(out, frame_s as f32);
    }

    fn finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }
}

impl SoundData for Voice {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::base::math::Pose;
    use crate::content::sound::{Cue, Group};
    use crate::content::{Content, Files};
    use crate::state::settings::{Settings, Switch};
    use crate::view::sound::{spatial, synth};

    /// The samples of a shot at each ear, for a head that faces -Z.
    fn shot(at: Vec3, walled: f32, settings: Settings) -> [Vec<f32>; 2] {
        let content = Content::load(Files::default()).unwrap();
        let samples: Arc<[f32]> = synth::render(&content.sounds.recipes[&Cue::Shot]).into();
        let ears = spatial::hear(Pose::default(), Some(at), walled, Group::Effects, &settings);
        let mut frames = vec![Frame::ZERO; samples.len()];
        Voice::new(samples, 1.0, false, ears)
            .0
            .render(&mut frames, 1.0 / SAMPLE_HZ as f32);
        let (left, right) = frames.iter().map(|frame| (frame.left, frame.right)).unzip();
        [left, right]
    }

    fn peak(samples: &[f32]) -> f32 {
        samples
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// Differences between samples weigh the high notes.
    fn brightness(samples: &[f32]) -> f32 {
        let power: f32 = samples.iter().map(|sample| sample * sample).sum();
        samples
            .windows(2)
            .map(|pair| bevy::math::FloatPow::squared(pair[1] - pair[0]))
            .sum::<f32>()
            / power
    }

    const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -2.0);

    #[test]
    fn a_shot_50_metres_off_is_quiet_from_its_first_sample() {
        let ([near, _], [far, _]) = (
            shot(AHEAD, 0.0, default()),
            shot(AHEAD * 25.0, 0.0, default()),
        );
        assert!(peak(&near) > 0.3);
        assert!(
            near.iter()
                .zip(far)
                .all(|(near, far)| (near / 20.0 - far).abs() < 1e-4)
        );
    }

    #[test]
    fn muted_effects_are_silent_and_no_other_group_mutes_them() {
        let muted = Settings {
            effects_volume: 0.0,
            ..default()
        };
        assert_eq!(shot(AHEAD, 0.0, muted).map(|ear| peak(&ear)), [0.0; 2]);
        let others = Settings {
            voices_volume: 0.0,
            ambience_volume: 0.0,
            ..default()
        };
        assert_eq!(shot(AHEAD, 0.0, others), shot(AHEAD, 0.0, default()));
    }

    #[test]
    fn a_sound_on_the_left_is_louder_and_sooner_there_unless_in_mono() {
        let [left, right] = shot(Vec3::NEG_X * 2.0, 0.0, default());
        let resume_point = |ear: &[f32]| ear.iter().position(|&sample| sample != 0.0).unwrap();
        assert!(peak(&left) > 2.0 * peak(&right));
        assert_eq!(resume_point(&right) - resume_point(&left), 29);
        let [left, right] = shot(
            Vec3::NEG_X * 2.0,
            0.0,
            Settings {
                mono: Switch::On,
                ..default()
            },
        );
        assert!(left == right && peak(&left) > 0.3);
    }

    #[test]
    fn a_sound_is_duller_from_behind_and_quieter_through_a_wall() {
        let [[ahead, _], [behind, _], [walled, _]] = [(AHEAD, 0.0), (-AHEAD, 0.0), (AHEAD, 1.0)]
            .map(|(at, walled)| shot(at, walled, default()));
        assert!(brightness(&behind) < brightness(&ahead) / 3.0);
        assert!(peak(&walled) < peak(&ahead) * 0.4 && brightness(&walled) < brightness(&behind));
    }
}
