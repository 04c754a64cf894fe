//! `replay --audio` and `--video`.

use std::process::Command;

use bevy::math::FloatPow;
use image::RgbImage;

use crate::harness::display::{difference, shows_the_world, take_turn};
use crate::harness::process::Sandbox;

const SAMPLE_HZ: f32 = 44_100.0;

/// With a recording named `run`, in which the left hand fires on tick 182.
fn with_a_shot() -> Sandbox {
    let sandbox = Sandbox::new();
    let quiet = "set ambience_volume=0\nset music_volume=0\nset voices_volume=0";
    sandbox.write(
        "it.scenario",
        format!("level range\n{quiet}\nset handedness=left\nwait 2\ntap left trigger\nwait 2"),
    );
    assert_eq!(
        sandbox.run("scenario it.scenario --record run").status,
        Some(0)
    );
    sandbox
}

fn ffmpeg(sandbox: &Sandbox, arguments: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    let output = command
        .current_dir(sandbox.path(""))
        .args(arguments.split_whitespace())
        .output();
    let output = output.expect("ffmpeg should start; scripts/test installs it");
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

/// Left and right.
fn sound_of(sandbox: &Sandbox, name: &str) -> Vec<[f32; 2]> {
    let bytes = ffmpeg(
        sandbox,
        &format!("-i {name} -f f32le -ac 2 -ar {SAMPLE_HZ} -"),
    );
    bytes
        .as_chunks::<8>()
        .0
        .iter()
        .map(|&pair| bytemuck::cast(pair))
        .collect()
}

fn onset_s(sound: &[[f32; 2]]) -> f32 {
    sound
        .iter()
        .position(|[left, _]| left.abs() > 0.05)
        .unwrap() as f32
        / SAMPLE_HZ
}

#[test]
fn the_sound_needs_no_gpu_and_has_the_shot_at_its_moment_and_on_its_side() {
    let mut sandbox = with_a_shot();
    sandbox
        .environment
        .push(("VK_ICD_FILENAMES", "none.json".into()));
    let [first, second] = [(); 2].map(|()| {
        let ran = sandbox.run("replay run --tick 91 --seconds 2 --audio shot.wav");
        assert!(
            ran.status == Some(0) && !ran.stderr.contains("ERROR") && !ran.stderr.contains("WARN"),
            "{ran:?}"
        );
        std::fs::read(sandbox.path("shot.wav")).unwrap()
    });
    assert!(first == second);
    let spec = hound::WavReader::new(&first[..]).unwrap().spec();
    assert_eq!((spec.channels, spec.bits_per_sample), (2, 16));
    let sound = sound_of(&sandbox, "shot.wav");
    // A head shades only the treble, which the steps from sample to sample bring out.
    let treble = |ear: usize| {
        sound
            .windows(2)
            .map(|it| (it[1][ear] - it[0][ear]).squared())
            .sum::<f32>()
    };
    assert_eq!(sound.len() as f32, 2.0 * SAMPLE_HZ);
    assert!(
        (onset_s(&sound) - 1.0).abs() < 0.02 && treble(0) > 4.0 * treble(1),
        "{}",
        onset_s(&sound)
    );
}

#[test]
fn the_sound_goes_on_through_speech_a_fight_and_a_change_of_level() {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --bot win --seconds 330 --record run");
    let history = sandbox.history("run");
    let door = history.iter().find(|it| it["name"] == "works").unwrap()["tick"]
        .as_u64()
        .unwrap();
    let ran = sandbox.run(&format!(
        "replay run --tick {} --seconds 60 --audio part.wav",
        door - 50 * 90
    ));
    assert!(
        ran.status == Some(0) && !ran.stderr.contains("ERROR"),
        "{ran:?}"
    );
    let sound = sound_of(&sandbox, "part.wav");
    let peaks = Vec::from_iter(sound.chunks(SAMPLE_HZ as usize).map(|it| {
        it.as_flattened()
            .iter()
            .fold(0f32, |peak, it| peak.max(it.abs()))
    }));
    assert!(
        peaks.len() == 60 && peaks.iter().all(|peak| (0.005..0.99).contains(peak)),
        "{peaks:?}"
    );
}

#[test]
fn a_video_shows_the_shot_as_it_is_heard_and_each_camera_has_its_own_view() {
    let (_turn, sandbox) = (take_turn(), with_a_shot());
    let frames_of = |name: &str, camera: &str| {
        let ran = sandbox.run(&format!(
            "replay run --tick 136 --seconds 1 --size 160x90 --fps 30 --video {name} {camera}"
        ));
        assert!(
            ran.status == Some(0) && !ran.stderr.contains("ERROR"),
            "{ran:?}"
        );
        let bytes = ffmpeg(&sandbox, &format!("-i {name} -f rawvideo -pix_fmt rgb24 -"));
        Vec::from_iter(
            bytes
                .chunks(160 * 90 * 3)
                .map(|it| RgbImage::from_vec(160, 90, it.into()).unwrap()),
        )
    };
    let eyes = frames_of("eyes.mp4", "");
    let flash = eyes
        .windows(2)
        .position(|pair| difference(&pair[0], &pair[1]) > 0.01)
        .unwrap()
        + 1;
    assert!(eyes.len() == 30 && shows_the_world(&eyes[0]));
    let heard_s = onset_s(&sound_of(&sandbox, "eyes.mp4"));
    assert!(
        (flash as f32 / 30.0 - heard_s).abs() < 0.04 && (heard_s - 0.5).abs() < 0.04,
        "{flash} {heard_s}"
    );
    let others = [
        frames_of("chase.mkv", "--camera chase"),
        frames_of("eyes.mp4", "--camera-at=-3,2,-3"),
    ];
    assert!(others.iter().all(|it| difference(&it[0], &eyes[0]) > 0.1));
}

#[test]
fn what_cannot_be_written_is_refused_and_leaves_nothing() {
    let mut sandbox = with_a_shot();
    sandbox.write("thesis.wav", "Chapter one");
    sandbox
        .run("replay run --audio thesis.wav")
        .assert_failed_saying(&["another kind of file"]);
    sandbox
        .run("replay run --audio out.mp3")
        .assert_failed_saying(&["as a .wav"]);
    sandbox
        .run("replay run --video out.gif")
        .assert_failed_saying(&[".mp4, .mkv or .webm"]);
    sandbox
        .run("replay run --audio out.wav --seconds 0")
        .assert_failed_saying(&["nothing to write"]);
    // The sandbox itself needs `env`.
    std::fs::create_dir(sandbox.path("bin")).unwrap();
    std::os::unix::fs::symlink("/usr/bin/env", sandbox.path("bin/env")).unwrap();
    sandbox
        .environment
        .push(("PATH", sandbox.path("bin").display().to_string()));
    sandbox
        .run("replay run --video out.mp4")
        .assert_failed_saying(&["needs ffmpeg", "apt install ffmpeg", "winget"]);
    assert_eq!(
        sandbox.path("").read_dir().unwrap().count(),
        ["it.scenario", "run", "data", "thesis.wav", "bin"].len()
    );
}

#[test]
fn the_lantern_lights_a_dark_room_and_what_is_in_its_beam_throws_a_shadow() {
    let (_turn, sandbox) = (take_turn(), Sandbox::new());
    let room = "add shape { box = [9, 3, 0.4], at = [0, 0, -4.2], repeat = 2, step = [0, 0, 7], paint = 'plaster' }
        add shape { box = [0.4, 3, 7], at = [-4.3, 0, -0.7], repeat = 2, step = [8.6, 0, 0], paint = 'plaster' }
        add shape { box = [9, 0.4, 7.4], at = [0, 3, -0.7], paint = 'plaster' }
        add shape { box = [0.5, 3, 0.1], at = [-0.35, 0, -2], paint = 'oil' }
        move left to off_hip\nhold left squeeze\nmove left to 0.6 1.6 -0.1\nwait 1\ntap left trigger\nwait 1";
    sandbox.write("it.scenario", room);
    assert_eq!(
        sandbox.run("scenario it.scenario --record run").status,
        Some(0)
    );
    let ran = sandbox.run("replay run --size 320x180 --fps 10 --video it.mkv");
    assert!(
        ran.status == Some(0) && !ran.stderr.contains("ERROR"),
        "{ran:?}"
    );
    let bytes = ffmpeg(&sandbox, "-i it.mkv -f rawvideo -pix_fmt rgb24 -");
    let frames = Vec::from_iter(bytes.chunks(320 * 180 * 3).rev());
    // The red of the far wall, so many metres to the right, a little above the eyes.
    let red = |frame: &[u8], x_m: f32| frame[(80 * 320 + (160.0 + x_m * 32.0) as usize) * 3];
    let (shuttered, open) = (frames[0], frames[15]);
    let [dark, lit, shadow] = [red(shuttered, 0.4), red(open, 0.4), red(open, -1.55)];
    let beside = red(open, 2.75);
    assert!(
        dark < 25 && lit > 120 && beside > shadow + 25,
        "{dark} {lit} {shadow} {beside}"
    );
}
