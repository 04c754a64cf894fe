//! No command destroys a file of the user's, and one that fails has replaced nothing.

use std::fs;
use std::path::Path;

use crate::harness::process::Sandbox;

const THESIS: &str = "Chapter 1. On the keeping of lights.";

fn with_telemetry() -> Sandbox {
    let sandbox = Sandbox::new();
    let frames = include_str!("../data/telemetry-1/frames.csv");
    sandbox.write("run/frames.csv", frames);
    sandbox
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name());
    let mut names: Vec<_> = names.map(|it| it.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn no_command_writes_over_a_file_of_another_kind() {
    let sandbox = with_telemetry();
    let page = "<!DOCTYPE html><html lang=\"en\"><head><title>My own page</title>";
    for (command, name, text) in [
        (
            "report run -o my.skerry",
            "my.skerry",
            "SKERRY\r\n\x04\0\0\0",
        ),
        ("report run -o index.html", "index.html", page),
        (
            "report run -o new.html --trace level.toml",
            "level.toml",
            THESIS,
        ),
        (
            "report run -o new.html --trace other.json",
            "other.json",
            r#"{"traceEvents":[{"name":"other"}]}"#,
        ),
        ("play --screenshot thesis.txt", "thesis.txt", THESIS),
        ("simulate --record thesis.txt", "thesis.txt", THESIS),
        ("bake range --assets mine", "mine/light/range.light", THESIS),
    ] {
        sandbox.write(name, text);
        let ran = sandbox.run(command);
        ran.assert_failed_saying(&[name, "another kind of file is there"]);
        assert_eq!(fs::read_to_string(sandbox.path(name)).unwrap(), text);
    }
    assert!(!sandbox.path("new.html").exists());
}

#[test]
fn a_report_and_a_trace_replace_their_own_kind() {
    let sandbox = with_telemetry();
    for _ in 0..2 {
        let ran = sandbox.run("report run -o page --trace trace");
        assert_eq!(ran.status, Some(0), "{ran:?}");
    }
    let ran = sandbox.run("report run -o both --trace both");
    ran.assert_failed_saying(&["both: cannot write", "two files"]);
    assert_eq!(names_in(&sandbox.path("")), ["page", "run", "trace"]);
}

#[test]
fn trenchbroom_updates_its_own_files_but_not_one_that_has_been_edited() {
    let sandbox = Sandbox::new();
    let read = |name: &str| fs::read_to_string(sandbox.path(&format!("Skerry/{name}"))).unwrap();
    sandbox.run("trenchbroom Skerry");
    sandbox.write(
        "mod/enemies/usher.toml",
        include_str!("../../assets/enemies/watchman.toml"),
    );
    assert_eq!(sandbox.run("trenchbroom Skerry --mod mod").status, Some(0));
    assert!(read("Skerry.fgd").contains("usher"));

    let edited = read("GameConfig.cfg") + "// mine";
    sandbox.write("Skerry/GameConfig.cfg", &edited);
    let ran = sandbox.run("trenchbroom Skerry");
    ran.assert_failed_saying(&["GameConfig.cfg", "edited"]);
    assert!(read("GameConfig.cfg") == edited && read("Skerry.fgd").contains("usher"));
}

#[test]
fn a_simulation_that_fails_leaves_the_old_recording_and_no_new_one() {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level range --seconds 1 --record old");
    let old = fs::read(sandbox.path("old")).unwrap();
    for name in ["old", "new"] {
        let ran = sandbox.run(&format!(
            "simulate --level range --checkpoint nosuch --record {name}"
        ));
        ran.assert_failed_saying(&["nosuch"]);
    }
    #[cfg(target_os = "linux")]
    sandbox
        .run_within(
            "--fsize=150000",
            "simulate --level range --bot wander --record old",
        )
        .assert_failed_saying(&["old: cannot write"]);
    assert_eq!(fs::read(sandbox.path("old")).unwrap(), old);
    assert_eq!(names_in(&sandbox.path("")), ["data", "old"]);
}
