use std::f32::consts::TAU;

use bevy::prelude::*;
use kira::info::MockInfoBuilder;

use super::{Handle, *};
use crate::base::math::Pose;
use crate::content::sound::Group;
use crate::state::settings::{Settings, Switch};
use crate::view::sound::propagation::SoundPath;
use crate::view::sound::spatial::{Strength, arrival};

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -2.0);
const EFFECT: Strength = Strength {
    group: Group::Effects,
    gain: 1.0,
    is_urgent: false,
};
/// A display's frame, at the device's rate.
const FRAME: usize = 490;

struct Bench {
    auraliser: Auraliser,
    handle: AuraliserHandle,
    device_hz: f64,
}

impl Bench {
    fn new() -> Self {
        let (auraliser, handle) = Auraliser::new();
        Self {
            auraliser,
            handle,
            device_hz: SAMPLE_HZ.into(),
        }
    }

    fn play(&mut self, samples: Vec<f32>, is_looped: bool, arrival: Arrival) -> Handle {
        let take = Take {
            samples: samples.into(),
            speed: 1.0,
            is_looped,
            from_s: 0.0,
        };
        self.handle.play(take, arrival).unwrap()
    }

    fn listen(&mut self, count: usize) -> [Vec<f32>; 2] {
        let mut frames = vec![Frame::ZERO; count];
        self.auraliser.process(
            &mut frames,
            self.device_hz.recip(),
            &MockInfoBuilder::new().build(),
        );
        <(Vec<_>, Vec<_>)>::from_iter(frames.iter().map(|it| (it.left, it.right))).into()
    }
}

fn from(at: Vec3, settings: Settings) -> Arrival {
    arrival(
        Pose::default(),
        Some(SoundPath::straight(Vec3::ZERO, at, 0.0)),
        0.0,
        EFFECT,
        &settings,
    )
}

fn tone(hz: f32) -> Vec<f32> {
    (0..SAMPLE_HZ)
        .map(|it| {
            0.5 * ops::sin(
                (f64::from(it) * f64::from(hz) / f64::from(SAMPLE_HZ)).fract() as f32 * TAU,
            )
        })
        .collect()
}

fn db(samples: &[f32]) -> f32 {
    10.0 * ops::log10(samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32)
}

/// Of a tone at each ear, against the tone itself.
fn levels_db(hz: f32, arrival: Arrival) -> [f32; 2] {
    let mut bench = Bench::new();
    let _voice = bench.play(tone(hz), false, arrival);
    bench
        .listen(8820)
        .map(|ear| db(&ear[4410..]) - db(&tone(hz)))
}

#[test]
fn a_shot_50_metres_off_is_quiet_from_its_first_sample() {
    let [near, far] = [AHEAD, AHEAD * 25.0].map(|at| {
        let mut bench = Bench::new();
        let _voice = bench.play(tone(700.0), false, from(at, default()));
        bench.listen(2000)[0].clone()
    });
    assert!(db(&near) > -12.0);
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
    assert_eq!(levels_db(700.0, from(AHEAD, muted)), [f32::NEG_INFINITY; 2]);
    let others = Settings {
        voices_volume: 0.0,
        ambience_volume: 0.0,
        ..default()
    };
    assert_eq!(from(AHEAD, others), from(AHEAD, default()));
}

#[test]
fn speakers_pan_without_colouring_and_mono_is_the_same_in_both_ears() {
    let on_the_left = |settings, hz| levels_db(hz, from(Vec3::NEG_X * 2.0, settings));
    let speakers = Settings {
        speakers: Switch::On,
        ..default()
    };
    let [[left, right], [treble, _]] = [300.0, 9000.0].map(|hz| on_the_left(speakers, hz));
    assert!(
        left > right + 10.0 && (left - treble).abs() < 0.1,
        "{left}, {right}, {treble}"
    );
    let [left, right] = on_the_left(
        Settings {
            mono: Switch::On,
            ..speakers
        },
        9000.0,
    );
    assert!(left == right && left.abs() < 0.1);
}

#[test]
fn a_sound_at_the_ear_is_louder_and_more_one_sided_even_in_the_bass() {
    let [[far_left, far_right], [left, right]] =
        [1.4, 0.2].map(|range_m| levels_db(250.0, from(Vec3::NEG_X * range_m, default())));
    assert!(
        (2.5..5.0).contains(&(far_left - far_right)),
        "{far_left}, {far_right}"
    );
    assert!(
        (9.0..15.0).contains(&(left - right)) && left > far_left + 5.0,
        "{left}, {right}"
    );
}

#[test]
fn a_wall_takes_the_treble_and_leaves_speech_and_warnings_more_of_it() {
    let walled = |hz, strength| {
        let path = SoundPath::straight(Vec3::ZERO, AHEAD, 1.0);
        levels_db(
            hz,
            arrival(Pose::default(), Some(path), 0.0, strength, &default()),
        )[0] - levels_db(hz, from(AHEAD, default()))[0]
    };
    let warning = Strength {
        is_urgent: true,
        ..EFFECT
    };
    assert!((-13.0..-11.0).contains(&walled(200.0, EFFECT)) && walled(3000.0, EFFECT) < -30.0);
    assert!(walled(3000.0, warning) > -16.0);
}

/// A steady tone obeys this recurrence, so what is left over is whatever is not the tone.
fn loudest_click(samples: &[f32], hz: f32) -> f32 {
    let twice_cos = 2.0 * ops::cos(TAU * hz * SAMPLE_S);
    samples
        .windows(3)
        .map(|it| (it[0] + it[2] - twice_cos * it[1]).abs())
        .fold(0.0, f32::max)
}

#[test]
fn a_tone_that_circles_the_head_or_jumps_across_it_has_no_click() {
    let circles =
        [Vec3::Y, Vec3::X, Vec3::new(0.3, 0.2, 1.0).normalize()].map(|axis| (axis, TAU / 90.0, 1));
    for (axis, step_rad, every) in circles.into_iter().chain([(Vec3::Y, TAU / 2.0, 20)]) {
        let at = |frame: u16| {
            Quat::from_axis_angle(axis, step_rad * f32::from(frame / every))
                * axis.any_orthonormal_vector()
        };
        let (mut bench, mut heard) = (Bench::new(), Vec::new());
        let mut voice = bench.play(tone(1000.0), true, from(at(0), default()));
        for frame in 0..100 {
            voice.set(from(at(frame), default()));
            heard.extend(&bench.listen(FRAME)[0]);
        }
        // Changing the filter at once makes this about 0.02 for a circle.
        let click = loudest_click(&heard[FRAME..], 1000.0);
        assert!(db(&heard) > -14.0 && click < 0.001, "{click} about {axis}");
    }
}

#[test]
fn a_device_of_another_rate_gets_the_same_pitch_and_level() {
    let mut bench = Bench {
        device_hz: 48_000.0,
        ..Bench::new()
    };
    let _voice = bench.play(
        tone(12_000.0),
        true,
        from(
            AHEAD,
            Settings {
                mono: Switch::On,
                ..default()
            },
        ),
    );
    let [heard, _] = bench.listen(9600);
    assert!((db(&heard[4800..]) - db(&tone(12_000.0))).abs() < 0.1);
    assert!(loudest_click(&heard[4800..], SAMPLE_HZ as f32 / 4.0) < 0.01);
}

#[test]
fn the_room_dies_away_in_the_time_and_with_the_power_that_are_asked_for() {
    for decay_s in [0.4, 1.0, 3.0] {
        let mut bench = Bench::new();
        bench.handle.set_room(decay_s, false);
        bench.listen(4410);
        let (mut rng, mut stages) = (fastrand::Rng::with_seed(1), [0.0; 2]);
        let noise = Vec::from_iter(
            (0..4410)
                .map(|_| crate::view::sound::synth::low_pass(&mut stages, rng.f32() - 0.5, 0.15)),
        );
        let wet = Arrival {
            gain: 0.0,
            send: bench.handle.unit_send(),
            ..from(AHEAD, default())
        };
        let _voice = bench.play(noise.clone(), false, wet);
        let [heard, _] = bench.listen(5 * SAMPLE_HZ as usize);
        let power_db = db(&heard) - db(&noise) + 10.0 * ops::log10(50.0);
        let from_db =
            |time_s: f32| db(&heard[(time_s * SAMPLE_HZ as f32) as usize..][..SAMPLE_HZ as usize]);
        let fall_db = from_db(0.2) - from_db(0.2 + decay_s / 2.0);
        assert!(
            power_db.abs() < 2.0 && (27.0..33.0).contains(&fall_db),
            "{power_db} and {fall_db} for {decay_s} s"
        );
    }
}

#[test]
fn the_audio_thread_allocates_nothing_as_a_full_house_of_voices_come_move_and_go() {
    let (mut bench, info) = (Bench::new(), MockInfoBuilder::new().build());
    let (mut frames, mut voices, mut played) = ([Frame::ZERO; FRAME], Vec::new(), 0);
    for frame in 0..60u8 {
        let moving = from(Quat::from_rotation_y(frame.into()) * AHEAD, default());
        let take = || Take {
            samples: vec![0.01; 6000].into(),
            speed: 1.0,
            is_looped: false,
            from_s: 0.0,
        };
        let new = Vec::from_iter((0..20).filter_map(|_| bench.handle.play(take(), moving)));
        played += new.len();
        voices.extend(new);
        voices.retain(|it| !it.is_finished());
        voices.iter_mut().for_each(|it| it.set(moving));
        bench.handle.set_room(0.5 + f32::from(frame) / 20.0, false);
        let memory = allocation_counter::measure(|| {
            bench.auraliser.process(&mut frames, SAMPLE_S.into(), &info)
        });
        assert_eq!(
            (memory.count_total, memory.bytes_current),
            (0, 0),
            "in frame {frame}"
        );
    }
    assert!((3 * MOST_VOICES..1200).contains(&played), "{played}");
}
