//! One sound as it plays, on the audio thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use sofar::reader::Filter;
use sofar::render::Renderer;

use super::hrtf::FILTER_TAPS;
use super::panner::{BLOCK, FADE_BLOCKS, Panner, Panning};
use super::spatial::Arrival;
use super::synth::{SAMPLE_HZ, SAMPLE_S, low_pass, pass, sample};

/// The share of the way to a new loudness that is gone in each block. A step would click.
const GLIDE: f32 = BLOCK as f32 * SAMPLE_S / 0.02;
/// The same for its direction, with each new filter. It is quick, because it is also the head's turning.
const SWING: f32 = 0.55;
const WIDEST_SWING_RAD: f32 = 0.14;
/// Less is not worth a new filter.
const LEAST_SWING_RAD: f32 = 0.002;
/// The pitches above which a sound is cut, in the open and through a wall.
const OPEN_HZ: f32 = 20_000.0;
const WALL_HZ: f32 = 900.0;
/// It keeps a filter that is fed silence out of subnormal numbers, which are very slow.
pub(super) const FAINTEST: f32 = 1e-18;

/// A block of what the voices add up to.
pub(super) struct Buses {
    pub left: [f32; BLOCK],
    pub right: [f32; BLOCK],
    pub send: [f32; BLOCK],
}

pub(super) struct Voice {
    samples: Arc<[f32]>,
    /// In samples.
    position: f64,
    speed: f64,
    is_looped: bool,
    arrival: Arrival,
    wanted: Arrival,
    muffler: [f32; 2],
    renderer: Renderer,
    filter: Filter,
    /// Until the last change of filter is over.
    fading_blocks: u8,
    changes: CommandReader<Arrival>,
    is_finished: Arc<AtomicBool>,
}

/// The game's end of a [`Voice`], which stops when this is dropped.
pub(super) struct Handle {
    changes: CommandWriter<Arrival>,
    is_finished: Arc<AtomicBool>,
}

impl Handle {
    pub fn set(&mut self, arrival: Arrival) {
        self.changes.write(arrival);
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

/// What a voice plays.
pub(super) struct Take {
    pub samples: Arc<[f32]>,
    pub speed: f32,
    pub is_looped: bool,
    pub from_s: f32,
}

impl Voice {
    /// It has its `arrival` from its first sample, so a far sound does not start loud.
    pub fn new(take: Take, arrival: Arrival, panner: &Panner) -> (Self, Handle) {
        let (writer, reader) = command_writer_and_reader();
        let is_finished = Arc::new(AtomicBool::new(false));
        let mut voice = Self {
            samples: take.samples,
            position: f64::from(take.from_s * SAMPLE_HZ as f32 * take.speed),
            speed: take.speed.into(),
            is_looped: take.is_looped,
            arrival,
            wanted: arrival,
            muffler: [0.0; 2],
            renderer: panner.renderer(),
            filter: Filter::new(FILTER_TAPS),
            fading_blocks: 0,
            changes: reader,
            is_finished: is_finished.clone(),
        };
        panner.write(arrival.panning, &mut voice.filter);
        // The renderer allocates for its first two filters, and then uses them by turns.
        voice.fade_to_filter();
        voice.fade_to_filter();
        (
            voice,
            Handle {
                changes: writer,
                is_finished,
            },
        )
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }

    pub fn add_block(&mut self, buses: &mut Buses, panner: &Panner) {
        self.wanted = self.changes.read().unwrap_or(self.wanted);
        if self.fading_blocks == 0
            && let Some(panning) = swung(self.arrival.panning, self.wanted.panning)
        {
            self.arrival.panning = panning;
            panner.write(panning, &mut self.filter);
            self.fade_to_filter();
        }
        self.fading_blocks = self.fading_blocks.saturating_sub(1);

        let (from, wanted) = (self.arrival, self.wanted);
        let to = Arrival {
            gain: glided(from.gain, wanted.gain),
            muffling: glided(from.muffling, wanted.muffling),
            send: glided(from.send, wanted.send),
            ..from
        };
        let passed = pass(
            OPEN_HZ * ops::powf(WALL_HZ / OPEN_HZ, to.muffling),
            SAMPLE_S,
        ) / pass(OPEN_HZ, SAMPLE_S);
        let mut dry = [0.0; BLOCK];
        for (index, (dry, send)) in dry.iter_mut().zip(&mut buses.send).enumerate() {
            let (own, share) = (
                self.next_sample() + FAINTEST,
                (index + 1) as f32 / BLOCK as f32,
            );
            let muffled = low_pass(&mut self.muffler, own, passed);
            *dry = muffled * from.gain.lerp(to.gain, share);
            *send += muffled * from.send.lerp(to.send, share);
        }
        self.arrival = to;
        (self
            .renderer
            .process_block_add(&dry, &mut buses.left, &mut buses.right))
        .expect("a block is one partition");
        let rung_out = self.samples.len() as f64 + FILTER_TAPS as f64 * self.speed;
        self.is_finished
            .fetch_or(self.position >= rung_out, Ordering::Relaxed);
    }

    fn next_sample(&mut self) -> f32 {
        let next = sample(&self.samples, self.position);
        self.position += self.speed;
        if self.is_looped && self.position >= self.samples.len() as f64 {
            self.position %= self.samples.len().max(1) as f64;
        }
        next
    }

    fn fade_to_filter(&mut self) {
        self.renderer
            .set_filter(&self.filter)
            .expect("it has the plan's length");
        self.fading_blocks = FADE_BLOCKS;
    }
}

fn glided(from: f32, to: f32) -> f32 {
    if (to - from).abs() < 1e-5 {
        to
    } else {
        from.lerp(to, GLIDE)
    }
}

/// The next step from one to the other, if there is one to take.
fn swung(from: Panning, to: Panning) -> Option<Panning> {
    match (from, to) {
        (
            Panning::Binaural { way, range_m },
            Panning::Binaural {
                way: to_way,
                range_m: to_m,
            },
        ) => {
            // The chord stands for a small angle, which an arc cosine would lose.
            let gap_rad = way.distance(*to_way);
            let turned = way.rotate_towards(*to_way, WIDEST_SWING_RAD);
            let next = if gap_rad * SWING > WIDEST_SWING_RAD {
                turned
            } else {
                way.lerp(*to_way, SWING)
            };
            let way = Dir3::new(next).unwrap_or(to_way);
            (gap_rad.max((to_m - range_m).abs()) > LEAST_SWING_RAD).then(|| Panning::Binaural {
                way,
                range_m: range_m.lerp(to_m, SWING),
            })
        }
        _ => (from != to).then_some(to),
    }
}
