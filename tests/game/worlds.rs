//! A recording carries its own content, which is a stranger's.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use skerry::base::math::{Tick, digest};
use skerry::content::pack::Pack;
use skerry::content::{Content, Files, released};
use skerry::history::file::{ContentRef, Entry, Recorder, RecordingReader};
use skerry::session::{GameView, HotReload, Recorded, Replay, Verdict, verify};

use crate::harness::process::{Ran, Sandbox};
use crate::harness::recorded::entries;
use crate::harness::{content, seeded};

fn pack_in(path: &Path) -> Pack {
    Pack::clone(
        &RecordingReader::open(path)
            .unwrap()
            .pack_of(0)
            .unwrap()
            .unwrap(),
    )
}

/// Two seconds of `slipway` as `doctored`, with good checksums and digests over the changed content.
fn with_pack(change: impl FnOnce(&mut Pack)) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level slipway --seconds 2 --record run");
    let (mut entries, mut pack) = (entries(&sandbox.path("run")), pack_in(&sandbox.path("run")));
    change(&mut pack);
    if let Entry::Header(header) = &mut entries[1]
        && let ContentRef::Carried { pack: named, .. } = &mut header.world
    {
        *named = digest(&pack);
    }
    entries[0] = Entry::Pack(pack.into());
    write(&sandbox, entries);
    sandbox
}

fn write(sandbox: &Sandbox, entries: Vec<Entry>) {
    let recorder = Recorder::create(&sandbox.path("doctored")).unwrap();
    recorder.append(entries);
    recorder.finish().unwrap();
}

fn edit(pack: &mut Pack, path: &str, from: &str, to: &str) {
    let (_, text) = pack.files.iter_mut().find(|(own, _)| own == path).unwrap();
    assert!(text.contains(from), "{path} has no {from}");
    *text = text.replacen(from, to, 1).into();
}

fn in_a_gigabyte(sandbox: &Sandbox, command: &str) -> Ran {
    #[cfg(target_os = "linux")]
    return sandbox.run_within("--as=1000000000", command);
    #[cfg(not(target_os = "linux"))]
    sandbox.run(command)
}

#[test]
fn a_recording_of_a_mod_replays_verifies_and_plays_on_where_the_mod_is_not() {
    let sandbox = Sandbox::new();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/example-mod");
    sandbox.run_on(
        "simulate --level breakwater --seconds 3 --record run --mod",
        example,
    );
    let paths = Vec::from_iter(
        pack_in(&sandbox.path("run"))
            .files
            .into_iter()
            .map(|(path, _)| path),
    );
    assert!(paths.contains(&"enemies/duellist.toml".into()));
    let levels = Vec::from_iter(paths.iter().filter(|it| it.starts_with("levels")));
    assert_eq!(levels, ["levels/breakwater.toml"]);

    let recorded = Recorded::open(&sandbox.path("run"), &content(), &[]).unwrap();
    let replay = Replay::new(recorded.into(), Tick(200)).unwrap();
    assert!(replay.content().archetypes.contains_key("duellist"));
    assert_eq!(sandbox.run("replay run --verify").status, Some(0));
    assert_eq!(
        sandbox.run("simulate --from run --record onward").lines()[0]["outcome"],
        "win"
    );
    assert_eq!(sandbox.run("replay onward --verify").status, Some(0));
}

#[test]
fn a_scene_keeps_its_length_where_its_mods_sound_is_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mod/audio/gong.ogg",
        include_bytes!("../../assets/audio/chime.ogg"),
    );
    sandbox.write(
        "mod/timelines/gong.toml",
        "audio = [{ clips = [{ sound = 'gong' }] }]",
    );
    sandbox.write(
        "mod/levels/yard.toml",
        "title = 'Yard'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
         shapes = [{ box = [9, 1, 9], at = [0, -1, 0], paint = 'flags' }]\n\
         scenes = [{ name = 'gong', timeline = 'gong' }]",
    );
    sandbox.run("simulate --level yard --mod mod --bot idle --seconds 20 --record run");
    assert!(
        sandbox
            .history("run")
            .iter()
            .any(|it| it["kind"] == "timeline_end")
    );
    assert_eq!(sandbox.run("replay run --verify").status, Some(0));
}

#[test]
fn a_replay_follows_an_edit_that_was_made_in_play() {
    let sandbox = Sandbox::new();
    sandbox.edit("levels/range.toml", "title = \"", "title = \"Old ");
    let files = Files::default().overlaid(&sandbox.path("mod")).unwrap();
    let edited = Arc::new(Content::load(files).unwrap());
    let stage = skerry::rules::stage::Stage::load("range", &edited).unwrap();
    let opening = skerry::rules::Opening::of(stage.into(), 0);
    let mut session =
        skerry::session::Session::start(edited, opening, Some(&sandbox.path("run"))).unwrap();
    (0..50).for_each(|_| session.tick(Default::default()).unwrap());
    sandbox.edit("levels/range.toml", "Old ", "New ");
    let reload = HotReload::read(session.content(), session.stages(), &[]).unwrap();
    session.hot_reload(reload).unwrap();
    (0..50).for_each(|_| session.tick(Default::default()).unwrap());
    session.finish().unwrap();

    let recorded = Recorded::open(&sandbox.path("run"), &content(), &[]).unwrap();
    let mut replay = Replay::new(recorded.into(), Tick(40)).unwrap();
    assert!(replay.stage().level.title.starts_with("Old "));
    while replay.history().tick() < Tick(60) {
        replay.advance(0.01).unwrap();
    }
    assert!(replay.stage().level.title.starts_with("New "));
    let verdict = verify(&sandbox.path("run"), &content()).unwrap();
    assert!(
        matches!(
            verdict,
            Verdict::Same {
                last: Tick(100),
                ..
            }
        ),
        "{verdict:?}"
    );
}

#[test]
fn a_recording_holds_no_path_of_the_users() {
    let sandbox = Sandbox::new();
    let map = fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/landing-0.1.toml"
    ))
    .unwrap();
    sandbox.write("home/zoe-ash/pier.toml", map);
    let level = sandbox.path("home/zoe-ash/pier.toml");
    let ran = sandbox.run_on(
        "simulate --seconds 1 --record run --level",
        level.to_str().unwrap(),
    );
    assert_eq!(ran.status, Some(0));
    let all = format!("{:?}", entries(&sandbox.path("run")));
    assert!(all.contains("pier") && !all.contains("zoe-ash"));
}

#[test]
fn the_released_content_is_what_those_releases_had() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/story-0.2.skerry");
    let load = |pack| Content::load(Files::default().with_released(pack)).unwrap();
    assert_eq!(
        RecordingReader::open(sample.as_ref())
            .unwrap()
            .header
            .manifest,
        Some(load(released::second()).digest())
    );
    let landing = load(released::first())
        .files
        .read("levels/landing.toml")
        .unwrap();
    assert_eq!(landing.text(), include_str!("../data/landing-0.1.toml"));
}

#[test]
fn content_that_breaks_a_mods_rules_or_the_limits_is_refused_in_a_gigabyte() {
    let add = |path: &'static str, text: String| -> Box<dyn FnOnce(&mut Pack)> {
        Box::new(move |pack| pack.files.push((path.into(), text.into())))
    };
    let swap =
        |path: &'static str, from: &'static str, to: &'static str| -> Box<dyn FnOnce(&mut Pack)> {
            Box::new(move |pack| edit(pack, path, from, to))
        };
    let bomb = |pack: &mut Pack| {
        let row = "shapes = [{ box = [1, 1, 1], paint = 'flags', repeat = 140, step = [1, 0, 0] }]";
        pack.files.push(("prefabs/row.toml".into(), row.into()));
        let square = row.replace("box = [1, 1, 1], paint = 'flags'", "prefab = 'row'");
        pack.files.extend(
            (0..5000).map(|it| (format!("prefabs/bomb-{it}.toml"), square.as_str().into())),
        );
    };
    let comfort = "[comfort]\nblink_s = 0.001\narrival_fade_s = 0.001\nwall_fade_from_m = 0.17\nwall_fade_full_m = 0.08\n\
        vignette_full_m_s = 2\nvignette_full_deg_s = 90\nvignette_open_s = 0.5\nvignette_clear_deg = 28\n\
        vignette_tightening = 0.2\nmissed_share = 0.1\nfall_fade_from_m_s = 3\nfall_fade_full_m_s = 5\n[hook]";
    let cases = [
        (
            add("shaders/sky.wgsl", String::new()),
            "shaders/sky.wgsl: a recording cannot carry",
        ),
        (
            add("prefabs/beam.toml", String::new()),
            "a recording cannot carry",
        ),
        (
            add("levels/../../secret.toml", String::new()),
            "a recording cannot carry",
        ),
        (add("levels/big.toml", "#".repeat(5 << 20)), "at most 4 MiB"),
        (
            add("levels/huge.toml", "#".repeat(300 << 20)),
            "its content is too large",
        ),
        (
            Box::new(|pack| pack.files.resize(50_000, Default::default())),
            "at most 10000 files",
        ),
        (
            Box::new(|pack| pack.sound_lengths_s[0].1 = f32::NAN),
            "no sound can be of this length",
        ),
        (Box::new(bomb), "shapes in all prefabs"),
        (
            swap("tuning.toml", "[hook]", comfort),
            "a mod cannot change [comfort]",
        ),
        (
            swap(
                "look.toml",
                "[paints]",
                "[paints]\nsignal = { colour = '#000000' }",
            ),
            "a mod cannot give `signal`",
        ),
        (
            swap(
                "enemies/watchman.toml",
                "wind_up_s = 0.65",
                "wind_up_s = 0.1",
            ),
            "enemies/watchman.toml:",
        ),
    ];
    for (change, cause) in cases {
        let sandbox = with_pack(change);
        for command in [
            "replay doctored",
            "replay doctored --verify",
            "simulate --from doctored --tick 5",
        ] {
            in_a_gigabyte(&sandbox, command).assert_failed_saying(&["doctored", cause]);
        }
    }
}

#[test]
fn content_that_has_been_changed_since_it_was_recorded_is_refused() {
    let sandbox = with_pack(|_| {});
    let (mut entries, mut pack) = (entries(&sandbox.path("run")), pack_in(&sandbox.path("run")));
    edit(&mut pack, "tuning.toml", "lives = 3", "lives = 9");
    entries[0] = Entry::Pack(pack.into());
    write(&sandbox, entries);
    for command in [
        "replay doctored",
        "replay doctored --verify",
        "audit doctored",
    ] {
        sandbox
            .run(command)
            .assert_failed_saying(&["doctored", "has been changed"]);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn mutated_content_is_refused_by_its_file_or_else_plays(file: prop::sample::Index, at: prop::sample::Index, byte in b' '..=b'~') {
        let sandbox = with_pack(|pack| {
            let (_, text) = file.get_mut(&mut pack.files);
            let mut bytes = text.as_bytes().to_vec();
            *at.get_mut(&mut bytes) = byte;
            *text = String::from_utf8_lossy(&bytes).into();
        });
        let ran = in_a_gigabyte(&sandbox, "simulate --from doctored --tick 5 --seconds 1");
        prop_assert!(ran.status == Some(0) || ran.status == Some(1) && ran.stderr.contains("doctored: "), "{:?}", ran);
    }
}
