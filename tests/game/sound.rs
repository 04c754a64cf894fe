//! Sound from the real binary, through ALSA devices that write to files.

use std::fs;

use crate::harness::display::{Display, take_turn};
use crate::harness::enemy;
use crate::harness::process::Sandbox;

/// There are now these devices, each of which takes a tenth of a second of sound ten times a second.
fn plug_in(sandbox: &Sandbox, names: &[&str]) {
    let device = |name: &&str| {
        format!(
            "pcm.{name} {{ type file; slave.pcm {{ type null }}; format raw; hint.description '{name}'; \
             file \"|split -b 38400 --filter='cat >> {name}.raw; sleep 0.1'\" }}\n"
        )
    };
    sandbox.write("alsa.new", names.iter().map(device).collect::<String>());
    fs::rename(sandbox.path("alsa.new"), sandbox.path("alsa.conf")).unwrap();
}

fn with_devices(names: &[&str]) -> Sandbox {
    let mut sandbox = Sandbox::new();
    plug_in(&sandbox, names);
    let config = sandbox.path("alsa.conf").display().to_string();
    sandbox.environment.push(("ALSA_CONFIG_PATH", config));
    let floor = "title = 'a'\nsea_m = -1\nstart = { at = [0, 0, 0] }\nshapes = [{ box = [20, 1, 20], at = [0, -1, 0], paint = 'flags' }]\n";
    sandbox.write(
        "a.toml",
        floor.to_owned() + &enemy("f", "fender", [-6.0, 0.0]),
    );
    sandbox
}

/// Plays until the Fender on the left has fired, and gives each ear's first 0.4 s of sound at that device.
fn listen(mut sandbox: Sandbox, device: &str, arguments: &str) -> [Vec<f32>; 2] {
    let _turn = take_turn();
    let _display = Display::start(&mut sandbox);
    let game = sandbox.play(&format!(
        "--desktop --level a.toml --set ambience_volume=0 {arguments}"
    ));
    let bytes = || fs::read(sandbox.path(&format!("{device}.raw"))).unwrap_or_default();
    game.wait_for_event("launch");
    let so_far = bytes().len();
    game.wait_until("a second more of sound", || {
        bytes().len() > so_far + 384_000
    });
    let sound = bytes();
    let samples = sound
        .as_chunks()
        .0
        .iter()
        .map(|&sample| f32::from_le_bytes(sample));
    let silence = samples
        .clone()
        .position(|sample| sample != 0.0)
        .unwrap_or(0)
        / 2;
    [0, 1].map(|ear| {
        samples
            .clone()
            .skip(ear)
            .step_by(2)
            .skip(silence)
            .take(19_200)
            .collect()
    })
}

fn peak(samples: Vec<f32>) -> f32 {
    samples.into_iter().map(f32::abs).fold(0.0, f32::max)
}

/// A head hardly shades so low a sound, and places it by time.
#[test]
fn by_default_an_enemy_on_the_left_reaches_the_left_ear_first() {
    let [left, right] = listen(with_devices(&["default"]), "default", "");
    let likeness = |lag: usize| {
        left[48..]
            .iter()
            .zip(&right[lag..])
            .map(|(a, b)| a * b)
            .sum::<f32>()
    };
    let best = (0..=96)
        .max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)))
        .unwrap();
    let lead_ms = (best as f32 - 48.0) / 48.0;
    assert!((0.55..0.9).contains(&lead_ms), "{lead_ms}");
    assert!(peak(left) > peak(right));
}

#[test]
fn an_enemy_on_the_left_is_heard_on_the_left_at_the_chosen_device() {
    let sandbox = with_devices(&["default", "headset"]);
    sandbox
        .run("play --audio-device hedset")
        .assert_failed_saying(&["`hedset`", "headset"]);
    let [left, right] = listen(
        sandbox,
        "headset",
        "--audio-device headset --set speakers=on",
    )
    .map(peak);
    assert!(
        (0.1..1.0).contains(&left) && left > 2.0 * right,
        "{left} and {right}"
    );
}

#[test]
fn with_effects_and_voices_muted_a_fight_is_silent() {
    let muted = "--set effects_volume=0 --set voices_volume=0";
    assert_eq!(
        listen(with_devices(&["default"]), "default", muted).map(peak),
        [0.0; 2]
    );
}

#[test]
fn with_no_device_the_game_says_so_and_plays_on() {
    let (_turn, mut sandbox) = (take_turn(), with_devices(&[]));
    let _display = Display::start(&mut sandbox);
    let game = sandbox.play("--desktop --level a.toml");
    game.wait_for_event("launch");
    assert!(game.output().contains("playing with no sound"));
}

#[test]
fn when_the_headsets_device_goes_the_sound_moves_to_the_speakers_and_then_comes_back() {
    let (_turn, mut sandbox) = (take_turn(), with_devices(&["default", "headset"]));
    let _display = Display::start(&mut sandbox);
    let game = sandbox.play("--desktop --level a.toml --audio-device headset");
    let wait_for_sound_at = |device: &str| {
        let file = sandbox.path(&format!("{device}.raw"));
        game.wait_until(device, || {
            fs::read(&file).is_ok_and(|sound| sound.iter().any(|&byte| byte != 0))
        });
    };
    wait_for_sound_at("headset");
    assert!(!sandbox.path("default.raw").exists());

    plug_in(&sandbox, &["default"]);
    wait_for_sound_at("default");
    game.wait_until("silence in the headset", || {
        fs::remove_file(sandbox.path("headset.raw")).ok();
        game.settle();
        !sandbox.path("headset.raw").exists()
    });

    plug_in(&sandbox, &["default", "headset"]);
    wait_for_sound_at("headset");
    assert_eq!(game.output().matches("audio: ").count(), 3);
}
