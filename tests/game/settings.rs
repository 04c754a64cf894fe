//! Settings, presets and the file that keeps them.

use std::fs;

use proptest::prelude::*;
use skerry::content::settings_file::SettingsFile;
use skerry::state::settings::{Change, ENTRIES, Locomotion, Preset, Settings, Turning};

use crate::harness::process::Sandbox;
use crate::harness::{content, seeded};

const FILE: &str = "data/settings.toml";

fn with(changes: &[Change]) -> Settings {
    let mut settings = Settings::default();
    for change in changes {
        settings.apply(change, &content().presets).unwrap();
    }
    settings
}

#[test]
fn the_defaults_are_the_gentle_preset_and_each_other_preset_has_a_gentler_one() {
    let gentler =
        |name| Some(with(&with(&[Change::of("preset", name)]).gentler(&content().presets)?).preset);
    assert_eq!(with(&[Change::of("preset", "gentle")]), Settings::default());
    assert_eq!(
        ["gentle", "moderate", "intense"].map(gentler),
        [None, Some(Preset::Gentle), Some(Preset::Moderate)]
    );
}

#[test]
fn the_gentler_offer_keeps_whatever_is_gentler_already() {
    let mut changes = ["preset=intense", "locomotion=teleport", "turn=off"]
        .map(|text| text.parse().unwrap())
        .to_vec();
    changes.extend(with(&changes).gentler(&content().presets).unwrap());
    let offered = with(&changes);
    assert_eq!(
        (offered.locomotion, offered.turn, offered.vignette),
        (Locomotion::Teleport, Turning::Off, 0.6)
    );
    assert_eq!(
        with(&[Change::of("vignette", "1")]).gentler(&content().presets),
        None
    );
}

#[test]
fn the_docs_give_every_setting_with_its_default() {
    let docs = include_str!("../../docs/comfort.md");
    for entry in ENTRIES {
        let row = docs
            .lines()
            .find(|line| line.starts_with(&format!("| `{}` |", entry.key)));
        let default = row
            .and_then(|row| row.split('|').nth(3))
            .map(|cell| cell.trim().trim_matches('`'));
        assert_eq!(
            default,
            Some((entry.read)(&Settings::default()).as_str()),
            "{}",
            entry.key
        );
    }
}

#[test]
fn a_file_as_a_person_types_it_takes_effect_and_the_command_line_overrides_it() {
    let sandbox = Sandbox::new();
    let run = |options| {
        sandbox
            .run(&format!("simulate --level range {options}"))
            .stdout
    };
    let expected = run("--set preset=intense --set walk_speed=3 --set floor_grid=on");
    sandbox.write(
        FILE,
        "\u{feff}Walk_Speed = 3\r\n\r\npreset = 'INTENSE' # mine\r\nfloor_grid = true\r\n",
    );
    assert!(expected.contains("win"));
    assert_eq!(run(""), expected);
    assert_ne!(run("--set walk_speed=1"), expected);
}

#[test]
fn a_bad_value_is_named_and_is_never_lost() {
    let mistakes = [
        (
            "snap_degrees = 400",
            "`snap_degrees` cannot be `400`; give a number from 15 to 90",
        ),
        ("turn = 'spin'", "choose from snap, smooth, about_face, off"),
        ("trun = 'snap'", "no setting named `trun`"),
        ("version = 2", "update Skerry"),
        ("turn = snap", "string"),
    ];
    for (line, cause) in mistakes {
        let sandbox = Sandbox::new();
        let text = format!("haptics = 0.5\n{line}\n");
        sandbox.write(FILE, &text);
        sandbox
            .run("simulate")
            .assert_failed_saying(&["settings.toml:2:", cause]);
        let file = SettingsFile::in_folder(&sandbox.path("data"));
        let is_saved = file
            .save(&Change::of("haptics", "1"), &content().presets)
            .is_ok();
        assert_eq!(is_saved, !["version = 2", "turn = snap"].contains(&line));
        let haptics = if is_saved { "1" } else { "0.5" };
        assert_eq!(
            fs::read_to_string(sandbox.path(FILE)).unwrap(),
            text.replace("0.5", haptics)
        );
    }
}

#[test]
fn saving_keeps_comments_and_leaves_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, "# Mine\nhaptics = 0.5 # gently\ngrip = 'toggle'\n");
    SettingsFile::in_folder(&sandbox.path("data"))
        .save(&Change::of("haptics", "0.3"), &content().presets)
        .unwrap();
    assert_eq!(
        fs::read_to_string(sandbox.path(FILE)).unwrap(),
        "# Mine\nhaptics = 0.3 # gently\ngrip = 'toggle'\n"
    );
    assert_eq!(sandbox.path("data").read_dir().unwrap().count(), 1);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn whatever_is_chosen_on_the_panel_is_what_the_next_start_has(
        presses in prop::collection::vec((prop_oneof![Just(0), 0..ENTRIES.len()], prop_oneof![Just(-1), Just(1)]), 1..25),
    ) {
        let sandbox = Sandbox::new();
        let file = SettingsFile::in_folder(&sandbox.path("data"));
        let mut settings = Settings::default();
        for (index, notches) in presses {
            let change = ENTRIES[index].stepped(&settings, notches);
            settings.apply(&change, &content().presets).unwrap();
            file.save(&change, &content().presets).unwrap();
        }
        prop_assert_eq!(with(&file.load().unwrap()), settings);
    }
}

#[test]
fn what_is_sound_in_a_damaged_file_is_salvaged_and_the_rest_is_kept_as_it_is() {
    let sandbox = Sandbox::new();
    let file = SettingsFile::in_folder(&sandbox.path("data"));
    let seated = Change::of("posture", "seated");
    for (text, sound) in [
        ("\0".repeat(60), vec![]),
        (
            "vignete = 1\nposture = 'seated'\n".into(),
            vec![seated.clone()],
        ),
        (
            "\u{feff}posture = 'seated'\r\nturn = smooth\r\n".into(),
            vec![seated.clone()],
        ),
    ] {
        sandbox.write("data/settings.toml", &text);
        let (changes, fault) = file.salvage();
        assert!(changes == sound && fault.is_some(), "{text}");
        file.save(&Change::of("grip", "toggle"), &content().presets)
            .ok();
        assert!(
            std::fs::read_to_string(sandbox.path("data/settings.toml"))
                .unwrap()
                .starts_with(&text)
        );
        sandbox
            .run("simulate")
            .assert_failed_saying(&["settings.toml:"]);
    }
}
