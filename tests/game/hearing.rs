//! What the player hears, measured in the files of `replay --audio`.

use std::f32::consts::TAU;

use bevy::prelude::*;
use skerry::base::Side;

use crate::harness::Scene;
use crate::harness::booth::{
    SAMPLE_HZ, Stereo, between, convolved, decay_s, lag, listen, samples_of, thirds_db,
};
use crate::harness::process::Sandbox;

const HISS: &str = "props = [{ name = 'radio', at = AT }]\nscenes = [{ name = 'hiss' }]";
/// A pillar that stands high over the sea, so that nothing comes back.
const PILLAR: &str = "{ box = [2, 1, 2], at = [0, -1, 0], paint = 'turf' }";
const POSE_S: f32 = 0.4;

/// With a level named `booth`, in which something hisses at that place for 30 s.
fn booth(shapes: &str, rest: &str, at: Option<Vec3>) -> Sandbox {
    let sandbox = Sandbox::new();
    let hiss = at.map_or(String::new(), |at| HISS.replace("AT", &at.to_string()));
    sandbox.write("mine/levels/booth.toml", format!("title = ''\nsea_m = -90\nstart = {{ at = [0, 0, 0] }}\nshapes = [{shapes}]\n{hiss}\n{rest}"));
    sandbox.write(
        "mine/timelines/hiss.toml",
        "audio = [{ role = 'radio', clips = [{ sound = 'hiss' }] }]",
    );
    sandbox.write("mine/sounds.toml", "hiss = [{ wave = 'noise', hz = [16000, 16000], gain = 0.2, attack_s = 0.01, length_s = 30 }]\n".to_owned() + &bang());
    sandbox
}

/// The pistol makes a short bang in the middle of the range of hearing, and nothing else makes a sound.
fn bang() -> String {
    let silent = |name| {
        format!("{name} = [{{ wave = 'sine', hz = [99, 99], gain = 0, length_s = 0.01 }}]\n")
    };
    let others = ["tread", "burst", "splash", "cry", "wings", "progress"]
        .map(silent)
        .concat();
    others + "shot = [{ wave = 'noise', hz = [1200, 1200], gain = 0.25, length_s = 0.02 }]"
}

/// The left ear's responses with their delays, at each elevation.
fn measurements() -> Vec<Vec<(Vec<f32>, f32)>> {
    let file: toml::Table =
        toml::from_str(&std::fs::read_to_string("assets/head/kemar.toml").unwrap()).unwrap();
    let rings: Vec<Vec<f32>> = file["delays"].clone().try_into().unwrap();
    let samples = samples_of("assets/head/kemar.wav".as_ref(), 16_384.0);
    let mut responses = samples.chunks(208).map(<[f32]>::to_vec);
    rings
        .into_iter()
        .map(|ring| {
            ring.into_iter()
                .map(|delay| (responses.next().unwrap(), delay))
                .collect()
        })
        .collect()
}

#[test]
fn from_55_directions_the_ears_get_the_measured_heads_timing_and_spectrum() {
    let (rings, head) = (measurements(), Scene::new("", "").head().position);
    let all = rings
        .iter()
        .enumerate()
        .flat_map(|(ring, own)| (0..own.len()).map(move |index| (ring, index)));
    let chosen = Vec::from_iter(all.step_by(13));
    assert_eq!(chosen.len(), 55);
    let turn_through_them = |scene: &mut Scene| {
        for &(ring, index) in &chosen {
            let (azimuth_rad, elevation_deg) = (
                TAU * index as f32 / rings[ring].len() as f32,
                ring as f32 * 10.0 - 40.0,
            );
            let towards = Quat::from_rotation_y(azimuth_rad)
                * Quat::from_rotation_x(elevation_deg.to_radians());
            scene.input.poses.head.rotation = towards.inverse();
            scene.wait(POSE_S);
        }
    };
    let sandbox = booth(PILLAR, "", Some(head + Vec3::NEG_Z * 1.4));
    let heard = listen(&sandbox, "booth", &[], turn_through_them);
    let [dry, _] = listen(&sandbox, "booth", &["mono=on"], turn_through_them);

    let (mut worst_us, mut worst_db) = (0f32, 0f32);
    for (number, &(ring, index)) in chosen.iter().enumerate() {
        let settled = |samples| {
            between(
                samples,
                (number as f32 + 0.5) * POSE_S,
                (number as f32 + 0.98) * POSE_S,
            )
        };
        let [left, right] =
            [index, (rings[ring].len() - index) % rings[ring].len()].map(|it| &rings[ring][it]);
        let wanted = [left, right].map(|(response, _)| convolved(settled(&dry), response));
        // Both are cut to the same stretch of the source.
        let got = [(0, left), (1, right)]
            .map(|(ear, (_, delay))| &settled(&heard[ear])[207..][(7.0 + delay) as usize..]);
        let wanted_lag = lag([&wanted[0], &wanted[1]]) + right.1 - left.1;
        worst_us = worst_us.max(
            (lag(heard.each_ref().map(|it| settled(it))) - wanted_lag).abs() * 1e6
                / SAMPLE_HZ as f32,
        );
        for (got, wanted) in got.into_iter().zip(&wanted) {
            let bands = thirds_db(got)
                .into_iter()
                .zip(thirds_db(&wanted[..got.len()]));
            worst_db = bands.fold(worst_db, |worst, (got, wanted)| {
                worst.max((got - wanted).abs())
            });
        }
    }
    println!("within {worst_us:.1} µs and {worst_db:.2} dB");
    assert!(
        worst_us < 30.0 && worst_db < 2.0,
        "{worst_us} µs, {worst_db} dB"
    );
}

/// A closed box round the start, of that size inside.
fn room(size: Vec3, paint: &str) -> String {
    let [x, y, z] = size.to_array();
    format!(
        "{{ box = [{x}, 1, {z}], at = [0, -1, 0], repeat = 2, step = [0, {}, 0], paint = '{paint}' }},\n\
         {{ box = [1, {y}, {z}], at = [{}, 0, 0], repeat = 2, step = [{}, 0, 0], paint = '{paint}' }},\n\
         {{ box = [{x}, {y}, 1], at = [0, 0, {}], repeat = 2, step = [0, 0, {}], paint = '{paint}' }}",
        y + 1.0,
        -x / 2.0 - 0.5,
        x + 1.0,
        -z / 2.0 - 0.5,
        z + 1.0
    )
}

/// Eyring's time for a box whose surfaces take this share, with the air's own loss.
fn predicted_s(size: Vec3, absorption: f32) -> f32 {
    let (volume, area) = (size.element_product(), 2.0 * size.dot(size.yzx()));
    0.161 * volume / (-area * ops::ln(1.0 - absorption) + 0.0048 * volume)
}

/// Fires at the floor, and times what follows the bang. It is zero if nothing does.
fn reverberation_s(sandbox: &Sandbox, level: &str) -> f32 {
    let [left, _] = listen(sandbox, level, &[], |scene| {
        scene.point(Vec3::new(0.0, -1.0, -1.0));
        scene.wait(1.5);
        scene.pull_trigger(Side::Right);
        scene.wait(3.0);
        assert_eq!(scene.count("shot"), 1);
    });
    let after = between(&left, 1.5, 4.5);
    let loudest = (0..after.len())
        .max_by(|&a, &b| after[a].abs().total_cmp(&after[b].abs()))
        .unwrap();
    decay_s(&after[loudest + SAMPLE_HZ / 30..])
}

#[test]
fn a_room_rings_for_as_long_as_its_size_and_its_walls_say() {
    let rooms = [
        (Vec3::new(5.0, 3.0, 4.0), "timber", 0.18),
        (Vec3::new(5.0, 3.0, 4.0), "brick", 0.08),
        (Vec3::new(20.0, 8.0, 14.0), "brick", 0.08),
    ];
    for (size, paint, absorption) in rooms {
        let (heard_s, wanted_s) = (
            reverberation_s(&booth(&room(size, paint), "", None), "booth"),
            predicted_s(size, absorption),
        );
        println!("{size} of {paint}: {heard_s:.2} s, against {wanted_s:.2}");
        assert!(
            (0.8..1.2).contains(&(heard_s / wanted_s)),
            "{heard_s} against {wanted_s}"
        );
    }
}

#[test]
fn the_jetty_the_boathouse_and_the_engine_hall_each_ring_for_their_own_time() {
    let places = [
        ("landing", [0.0, 1.4, 15.0]),
        ("boathouse", [-0.8, 1.4, 30.6]),
        ("works", [0.0, 0.0, -23.0]),
    ];
    let [jetty_s, boathouse_s, hall_s] = places.map(|(name, [x, y, z])| {
        // Its scenery alone, so that nothing answers the shot.
        let mut level: toml::Table =
            toml::from_str(&std::fs::read_to_string(format!("assets/levels/{name}.toml")).unwrap())
                .unwrap();
        level.retain(|key, _| ["title", "sea_m", "shapes"].contains(&key));
        let sandbox = Sandbox::new();
        sandbox.write(
            "mine/levels/booth.toml",
            format!("start = {{ at = [{x}, {y}, {z}] }}\n{level}"),
        );
        sandbox.write("mine/sounds.toml", bang());
        reverberation_s(&sandbox, "booth")
    });
    // As boxes of their mean height. Stairs, engines and open doors can only shorten that.
    // The hall has 1,000 m² of masonry, 380 of timber roof, and 190 that are open: its ridge and its windows.
    let hall_absorption = (1000.0 * 0.08 + 380.0 * 0.18 + 190.0) / 1570.0;
    let [shed_s, bare_hall_s] = [
        (Vec3::new(8.9, 4.5, 10.3), 0.18),
        (Vec3::new(16.0, 10.0, 24.0), hall_absorption),
    ]
    .map(|(size, absorption)| predicted_s(size, absorption));
    println!(
        "{jetty_s:.2} s, {boathouse_s:.2} against {shed_s:.2}, and {hall_s:.2} against {bare_hall_s:.2}"
    );
    assert!(jetty_s < 0.3 && boathouse_s > 2.0 * jetty_s && hall_s > 1.5 * boathouse_s);
    assert!(
        [boathouse_s / shed_s, hall_s / bare_hall_s]
            .iter()
            .all(|it| (0.6..1.15).contains(it))
    );
}

fn level_db(ears: &Stereo, from_s: f32, thirds: std::ops::Range<usize>) -> [f32; 2] {
    ears.each_ref().map(|it| {
        thirds_db(between(it, from_s, from_s + 0.5))[thirds.clone()]
            .iter()
            .sum::<f32>()
            / thirds.len() as f32
    })
}

#[test]
fn a_sound_in_the_next_room_comes_from_the_doorway_and_a_shut_door_muffles_it() {
    // The wall ahead has its door to the right, and the sound is behind it to the left.
    let walls = "{ box = [6.4, 3, 0.2], at = [-1.8, 0, -1.5], paint = 'coir' }, { box = [2.4, 3, 0.2], at = [3.8, 0, -1.5], paint = 'coir' },\n\
                 { box = [1.2, 0.9, 0.2], at = [2, 2.1, -1.5], paint = 'coir' }";
    let shapes = format!("{}, {walls}", room(Vec3::new(10.0, 3.0, 12.0), "coir"));
    let sandbox = booth(
        &shapes,
        "fixtures = [{ name = 'door', kind = 'door', at = [2, 0, -1.5] }]",
        Some(Vec3::new(-1.0, 1.3, -4.5)),
    );
    let mut opened_s = 0.0;
    let heard = listen(&sandbox, "booth", &["locomotion=smooth"], |scene| {
        scene.wait(1.0);
        scene.walk_to([1.7, 0.2]);
        scene.point_at(Side::Left, Vec3::new(2.4, 1.05, -1.5));
        scene.wait(0.2);
        scene.pull_trigger(Side::Left);
        scene.wait(1.5);
        assert_eq!(scene.travel("door"), 1.0);
        scene.walk_to([0.0, 0.0]);
        opened_s = scene.session.history().tick().seconds() as f32 + 0.5;
        scene.wait(1.2);
    });
    let [[shut_bass, _], [open_bass, _]] = [0.4, opened_s].map(|at_s| level_db(&heard, at_s, 0..3));
    let [[shut_left, shut_right], [left, right]] =
        [0.4, opened_s].map(|at_s| level_db(&heard, at_s, 11..17));
    println!(
        "bass {shut_bass:.1} and {open_bass:.1}; treble {shut_left:.1}, {shut_right:.1} and {left:.1}, {right:.1}"
    );
    assert!(right > left + 6.0, "it comes from the doorway");
    assert!(
        right > shut_left.max(shut_right) + 12.0 && (open_bass - shut_bass).abs() < 6.0,
        "the door takes the treble"
    );
}

#[test]
fn a_walkers_steps_tell_the_floor_and_one_who_stands_makes_none() {
    let floors = ["flags", "planks", "deck-plate", "turf", "shingle"].map(|paint| {
        let sandbox = booth(
            &format!("{{ box = [3, 1, 30], at = [0, -1, 0], paint = '{paint}' }}"),
            "",
            None,
        );
        let [left, _] = listen(&sandbox, "booth", &["locomotion=smooth"], |scene| {
            scene.wait(1.0);
            scene.walk(Vec2::Y, 3.0);
        });
        assert!(between(&left, 0.3, 1.0).iter().all(|&it| it == 0.0));
        thirds_db(between(&left, 1.0, 4.0))
    });
    for (index, one) in floors.iter().enumerate() {
        for other in &floors[index + 1..] {
            assert!(
                one.iter()
                    .zip(other)
                    .filter(|(a, b)| (*a - *b).abs() > 6.0)
                    .count()
                    >= 3,
                "{one:?} and {other:?}"
            );
        }
    }
}
