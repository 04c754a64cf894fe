//! The audio thread's whole work: it adds up the voices and the room, and gives them the device's rate.
//! It neither allocates nor locks. Voices come through one queue, and go back through another to be dropped.

use std::convert::Infallible;
use std::sync::Arc;

use bevy::math::{FloatPow, ops};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::effect::{Effect, EffectBuilder};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, Mix, Tween};
use rtrb::{Consumer, Producer, RingBuffer};

use super::panner::{BLOCK, Panner};
use super::sinc;
use super::spatial::Arrival;
use super::synth::{SAMPLE_HZ, SAMPLE_S};
use super::voice::{Buses, FAINTEST, Handle, Take, Voice};
use super::{MOST_SUSTAINED, MOST_WITH_WARNINGS};

const MOST_VOICES: usize = MOST_WITH_WARNINGS + MOST_SUSTAINED;
/// kira's reverb is Freeverb. Its combs are about this long, and with no feedback it gives back this much power.
const COMB_S: f32 = 0.0317;
const FREEVERB_POWER: f32 = 0.213;
/// It makes the treble die sooner, as air does.
const DAMPING: f64 = 0.25;

pub(super) struct Auraliser {
    #[expect(clippy::vec_box, reason = "a voice goes through the queues in its box")]
    voices: Vec<Box<Voice>>,
    arriving: Consumer<Box<Voice>>,
    spent: Producer<Box<Voice>>,
    panner: Arc<Panner>,
    reverb: Box<dyn Effect>,
    /// The latest block, after the end of the one before.
    mixed: [Frame; sinc::TAPS + BLOCK],
    position: f64,
}

/// The game's end of the [`Auraliser`].
pub(super) struct AuraliserHandle {
    arriving: Producer<Box<Voice>>,
    spent: Consumer<Box<Voice>>,
    /// Those that have been sent, and have not come back.
    out: usize,
    panner: Arc<Panner>,
    reverb: ReverbHandle,
    feedback: f32,
    is_mono: bool,
}

impl Auraliser {
    pub fn new() -> (Self, AuraliserHandle) {
        let ((send, arriving), (spent, take_back)) =
            (RingBuffer::new(MOST_VOICES), RingBuffer::new(MOST_VOICES));
        let (mut reverb, reverb_handle) = ReverbBuilder::new()
            .feedback(0.0)
            .damping(DAMPING)
            .mix(Mix::WET)
            .build();
        reverb.init(SAMPLE_HZ, BLOCK);
        let panner = Arc::new(Panner::default());
        let handle = AuraliserHandle {
            arriving: send,
            spent: take_back,
            out: 0,
            panner: panner.clone(),
            reverb: reverb_handle,
            feedback: 0.0,
            is_mono: false,
        };
        let auraliser = Self {
            voices: Vec::with_capacity(MOST_VOICES),
            arriving,
            spent,
            panner,
            reverb,
            mixed: [Frame::ZERO; sinc::TAPS + BLOCK],
            position: BLOCK as f64,
        };
        (auraliser, handle)
    }

    fn mix_block(&mut self, info: &Info) {
        self.voices
            .extend(std::iter::from_fn(|| self.arriving.pop().ok()));
        for voice in self.voices.extract_if(.., |it| it.is_finished()) {
            _ = self.spent.push(voice);
        }
        let mut buses = Buses {
            left: [0.0; BLOCK],
            right: [0.0; BLOCK],
            send: [FAINTEST; BLOCK],
        };
        for voice in &mut self.voices {
            voice.add_block(&mut buses, &self.panner);
        }
        self.mixed.copy_within(BLOCK.., 0);
        let block = &mut self.mixed[sinc::TAPS..];
        block.copy_from_slice(&buses.send.map(Frame::from_mono));
        self.reverb.on_start_processing();
        self.reverb.process(block, SAMPLE_S.into(), info);
        let unless_faint = |sample: f32| if sample.abs() < 1e-12 { 0.0 } else { sample };
        for ((frame, left), right) in block.iter_mut().zip(buses.left).zip(buses.right) {
            *frame = Frame::new(
                unless_faint(frame.left + left),
                unless_faint(frame.right + right),
            );
        }
    }
}

impl Sound for Auraliser {
    fn process(&mut self, out: &mut [Frame], frame_s: f64, info: &Info) {
        for frame in out {
            while self.position >= BLOCK as f64 {
                self.position -= BLOCK as f64;
                self.mix_block(info);
            }
            let (first, weights) = self.panner.sinc.split(self.position);
            let taps = self.mixed[first..].iter().zip(weights);
            *frame = taps.fold(Frame::ZERO, |sum, (&tap, &weight)| sum + tap * weight);
            self.position += frame_s * f64::from(SAMPLE_HZ);
        }
    }

    fn finished(&self) -> bool {
        false
    }
}

impl SoundData for Auraliser {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl AuraliserHandle {
    /// `None` if there is no room for it.
    pub fn play(&mut self, take: Take, arrival: Arrival) -> Option<Handle> {
        self.drop_spent();
        (self.out < MOST_VOICES).then_some(())?;
        let (voice, handle) = Voice::new(take, arrival, &self.panner);
        self.arriving.push(voice.into()).ok()?;
        self.out += 1;
        Some(handle)
    }

    pub fn drop_spent(&mut self) {
        self.out -= std::iter::from_fn(|| self.spent.pop().ok()).count();
    }

    /// Has the room's sound fall by 60 dB in this long.
    pub fn set_room(&mut self, decay_s: f32, is_mono: bool) {
        let feedback = ops::powf(0.001, COMB_S / decay_s);
        if (feedback - self.feedback).abs() > 0.001 {
            self.feedback = feedback;
            self.reverb
                .set_feedback(f64::from(feedback), Tween::default());
        }
        if std::mem::replace(&mut self.is_mono, is_mono) != is_mono {
            self.reverb
                .set_stereo_width(f64::from(!is_mono), Tween::default());
        }
    }

    /// What to send, for the room to give back all of a sound's power.
    pub fn unit_send(&self) -> f32 {
        ((1.0 - self.feedback.squared()) / FREEVERB_POWER).sqrt()
    }
}

#[cfg(test)]
mod tests;
