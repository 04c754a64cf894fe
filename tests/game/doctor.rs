//! `skerry doctor`, with no headset.

use std::fs;

use crate::harness::process::Sandbox;

/// What the report says of one check.
fn finding<'a>(report: &'a str, check: &str) -> &'a str {
    let line = report.lines().find_map(|line| line.strip_prefix(check));
    line.unwrap_or_else(|| panic!("{report}")).trim()
}

#[test]
fn with_no_runtime_it_gives_a_remedy_and_fails() {
    let ran = Sandbox::new().run("doctor");
    ran.assert_failed_saying(&["checks failed"]);
    for (check, verdict) in [
        ("loader", "ok"),
        ("runtime", "FAULT"),
        ("controllers", "unknown"),
        ("GPU", "ok"),
        ("settings", "ok"),
        ("mods", "ok"),
        ("saves", "ok"),
    ] {
        assert!(
            finding(&ran.stdout, check).starts_with(verdict),
            "{}",
            ran.stdout
        );
    }
    assert!(ran.stdout.contains("Start SteamVR"));
}

#[test]
fn it_names_a_bad_setting_a_broken_mod_and_a_save_that_does_not_open() {
    let sandbox = Sandbox::new();
    sandbox.write("data/settings.toml", "version = 1\nrender_scale = 9\n");
    sandbox.write(
        "data/mods/pier/levels/pier.toml",
        "title = 'Pier'\nsea_m = deep\n",
    );
    sandbox.write("data/saves/Bell.skerry", "not a save");
    let report = sandbox.run("doctor").stdout;
    for (check, place) in [
        ("settings", "settings.toml:2"),
        ("mods", "pier.toml:2"),
        ("saves", "Bell.skerry"),
    ] {
        let finding = finding(&report, check);
        assert!(
            finding.starts_with("FAULT") && finding.contains(place),
            "{report}"
        );
    }
}

#[test]
fn the_file_to_send_has_the_findings_and_the_latest_logs_and_no_user_name() {
    let mut sandbox = Sandbox::new();
    sandbox.environment.extend([
        ("USER", "keeper".into()),
        ("HOME", sandbox.path("Ørn Ås").display().to_string()),
    ]);
    sandbox.write("Ørn Ås/keeper/levels/notes.txt", "");
    sandbox.run_on("simulate --level range --seconds 1 --mod", "Ørn Ås/keeper");
    sandbox.write(
        "data/settings.toml",
        "version = 1\nvignette = 0.3 # Keeper likes this\n",
    );
    sandbox.write(
        "data/logs/play-1-long.log",
        "first\n".to_owned() + &"keeper\n".repeat(500_000) + "last\n",
    );

    assert!(
        sandbox
            .run("doctor --pack report.txt")
            .stdout
            .contains("report.txt")
    );
    let sent = fs::read_to_string(sandbox.path("report.txt")).unwrap();
    for phrase in [
        "runtime      FAULT",
        "vignette = 0.3",
        "build: Skerry",
        "mod: USER/USER",
        "\nfirst\n",
        "\nlast\n",
    ] {
        assert!(sent.contains(phrase), "no {phrase}");
    }
    assert!(sent.len() < 250_000 && !sent.to_lowercase().contains("keep") && !sent.contains("Ørn"));

    sandbox
        .run("doctor --pack data/settings.toml")
        .assert_failed_saying(&["another kind of file"]);
}

#[test]
fn it_notices_a_mod_that_is_not_unpacked_into_a_folder_and_a_save_that_is_cut_short() {
    let recorder = Sandbox::new();
    recorder.run("simulate --level range --seconds 3 --record whole");
    let whole = fs::read(recorder.path("whole")).unwrap();
    for (stray, verdict) in [
        ("pier.ZIP", "is not used"),
        ("levels/pier.toml", "move it to mods/NAME/levels"),
        ("audio/audio/.keep", "ok"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("data/mods/{stray}"), "");

        sandbox.write("data/saves/slots/Bell.skerry", &whole[..whole.len() - 4]);
        let report = sandbox.run("doctor").stdout;
        assert!(finding(&report, "mods").contains(verdict), "{report}");
        assert!(
            finding(&report, "saves").contains("Bell.skerry is not whole"),
            "{report}"
        );
    }
}
