//! Recordings: what they hold, and what is left of a damaged one.

use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use skerry::base::math::Tick;
use skerry::history::History;
use skerry::history::file::{Entry, EntryReader, RecordingReader};

use crate::harness::process::Sandbox;
use crate::harness::seeded;

/// A minute of restless play with noisy tracking: its bytes, its entries and its state hash.
static MINUTE: LazyLock<(Vec<u8>, Vec<Entry>, String)> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.run("simulate --level landing --bot wander --seed 1 --seconds 60 --record run");
    let entries = EntryReader::open(&sandbox.path("run"))
        .unwrap()
        .map(Result::unwrap)
        .collect();
    let hash = ran.lines()[0]["state_hash"].as_str().unwrap().to_owned();
    (fs::read(sandbox.path("run")).unwrap(), entries, hash)
});

/// Where the first chunk, which is the content, ends.
fn play_begins() -> usize {
    20 + u32::from_le_bytes(MINUTE.0[12..16].try_into().unwrap()) as usize
}

#[test]
fn a_minute_takes_under_two_megabytes() {
    let inputs = MINUTE
        .1
        .iter()
        .filter(|entry| matches!(entry, Entry::Input(_)));
    assert_eq!(inputs.count(), 5400);
    assert!(MINUTE.0.len() < 2_000_000, "{} bytes", MINUTE.0.len());
}

#[test]
fn the_history_in_a_file_adds_up_to_the_final_state_with_no_rules() {
    let mut history = History::default();
    for entry in &MINUTE.1 {
        if let Entry::Record(record) = entry {
            history.append(record.clone());
        }
    }
    assert_eq!(format!("{:016x}", history.state_hash()), MINUTE.2);
}

#[test]
fn history_prints_what_comes_before_the_damage_and_then_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("whole", &MINUTE.0);
    sandbox.write("cut", &MINUTE.0[..MINUTE.0.len() / 2]);
    let (whole, cut) = (sandbox.run("history whole"), sandbox.run("history cut"));
    assert_eq!((whole.status, whole.stderr.as_str()), (Some(0), ""));
    cut.assert_failed_saying(&["cut: damaged at byte", "cut off"]);
    assert!(cut.lines().len() > 5 && cut.stdout.len() < whole.stdout.len());
    assert!(whole.stdout.starts_with(&cut.stdout));
}

#[test]
fn other_files_are_neither_read_nor_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "Wind the lamp.");
    sandbox.write("newer", b"SKERRY\r\n\x63\0\0\0");
    sandbox
        .run("history notes")
        .assert_failed_saying(&["notes: this is not a Skerry recording"]);
    sandbox
        .run("history newer")
        .assert_failed_saying(&["version 99", "update Skerry"]);
    sandbox
        .run("simulate --record notes")
        .assert_failed_saying(&["notes: cannot write"]);
    assert_eq!(
        fs::read_to_string(sandbox.path("notes")).unwrap(),
        "Wind the lamp."
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    Sandbox::new()
        .run("simulate --record /dev/full")
        .assert_failed_saying(&["/dev/full", "No space"]);
}

#[test]
fn a_recording_of_each_format_version_opens_whole() {
    for version in 1..=skerry::history::file::VERSION {
        let sandbox = Sandbox::new();
        let sample = format!(
            "{}/tests/data/version-{version}.skerry",
            env!("CARGO_MANIFEST_DIR")
        );
        sandbox.write("run", fs::read(sample).unwrap());
        let ran = sandbox.run("history run");
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
        assert!(ran.lines().iter().any(|event| event["phase"] == "win"));
        let audit = sandbox.run("audit run");
        assert_eq!(audit.status, Some(0), "version {version}: {audit:?}");
        let onward = sandbox.run("simulate --from run --tick 300 --record onward --seconds 2");
        assert_eq!(
            onward.lines()[0]["ticks"],
            480,
            "version {version}: {onward:?}"
        );
        assert!(sandbox.history("onward").starts_with(&ran.lines()[..2]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_claims_to_be_huge_is_refused_in_a_gigabyte() {
    use std::io::Write;

    let chunk = |plain: &[u8]| {
        let mut packer =
            flate2::write::DeflateEncoder::new(vec![2, 0, 0, 0, 0], flate2::Compression::fast());
        packer.write_all(plain).unwrap();
        let payload = packer.finish().unwrap();
        let length = (payload.len() as u32).to_le_bytes();
        [
            &length[..],
            &crc32fast::hash(&[&length[..], &payload].concat()).to_le_bytes(),
            &payload,
        ]
        .concat()
    };
    let start = b"\xa1\x66record\xa1\x65start\xa1\x67objects\xbf";
    let objects =
        (0..800_000).flat_map(|id| [&b"\x67"[..], format!("{id:07}").as_bytes(), b"\xa0"].concat());
    let claims = [
        (vec![0xff; 8], "length is impossible"),
        (chunk(&vec![0; 100 << 20]), "too large"),
        (
            chunk(b"\xa1\x66header\xa1\x65route\x9b\x00\x00\xff\xff\xff\xff\xff\xff"),
            "cannot be understood",
        ),
        (
            chunk(
                &[
                    &b"\xa1\x66header\xa1\x65route\x9f"[..],
                    &vec![0x60; 8_000_000],
                ]
                .concat(),
            ),
            "cannot be understood",
        ),
        (
            chunk(&start.iter().copied().chain(objects).collect::<Vec<_>>()),
            "at most 20000 objects",
        ),
    ];
    for (claim, cause) in claims {
        let sandbox = Sandbox::new();
        sandbox.write("run", [&MINUTE.0[..12], &claim].concat());
        for command in [
            "history run",
            "audit run",
            "replay run --verify",
            "simulate --from run",
        ] {
            sandbox
                .run_within("--as=1000000000", command)
                .assert_failed_saying(&[cause]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_file_that_is_cut_or_has_a_bit_flipped_opens_at_a_true_state_and_says_what_is_lost(
        at in play_begins() + 20_000..MINUTE.0.len(), flip in prop::option::of(0..8u8),
    ) {
        let (sandbox, mut bytes) = (Sandbox::new(), MINUTE.0.clone());
        match flip {
            Some(bit) => bytes[at] ^= 1 << bit,
            None => bytes.truncate(at),
        }
        sandbox.write("run", bytes);
        let reader = RecordingReader::open(&sandbox.path("run")).unwrap();
        let mut truth = History::default();
        for entry in &MINUTE.1 {
            if let Entry::Record(record) = entry && record.tick() <= reader.last {
                truth.append(record.clone());
            }
        }
        prop_assert_eq!(reader.seek(Tick(u32::MAX)).unwrap().history.state_hash(), truth.state_hash());
        prop_assert!(!reader.is_closed());
        let lost_s = reader.damage.and_then(|it| it.lost_s);
        prop_assert!(reader.last.seconds() > (at - play_begins()) as f64 / (MINUTE.0.len() - play_begins()) as f64 * 60.0 - 12.0);
        prop_assert!(flip.is_some() || lost_s.is_none(), "what is cut off cannot be weighed");
        let truly_lost_s = 60.0 - reader.last.seconds();
        let is_near = |lost_s: f64| (lost_s - truly_lost_s).abs() < (truly_lost_s / 2.0).max(2.0);
        prop_assert!(reader.last < Tick(900) || lost_s.is_none_or(is_near));
    }

    #[test]
    fn a_changed_byte_anywhere_is_caught_and_all_before_it_is_read_truly(
        at: prop::sample::Index, flip in 1..=255u8,
    ) {
        let mut bytes = MINUTE.0.clone();
        *at.get_mut(&mut bytes[12..]) ^= flip;
        let sandbox = Sandbox::new();
        sandbox.write("run", bytes);
        let mut entries: Vec<_> = EntryReader::open(&sandbox.path("run")).unwrap().collect();
        prop_assert!(entries.pop().unwrap().is_err());
        let entries: Vec<Entry> = entries.into_iter().map(Result::unwrap).collect();
        prop_assert!(MINUTE.1.starts_with(&entries));
    }
}
