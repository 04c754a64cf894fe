//! The commands, as a script sees them.

use serde_json::json;

use crate::harness::process::Sandbox;

#[test]
fn the_win_bot_wins_however_it_moves() {
    let sandbox = Sandbox::new();
    for options in [
        "--level landing --set locomotion=smooth",
        "--level landing --set preset=moderate --set posture=seated --set reload=automatic",
        "--level landing --set controllers=one --set grip=toggle",
        "--level landing --set controllers=one --set preset=intense",
    ] {
        let ran = sandbox.run(&format!("simulate --bot win {options}"));
        let summary = &ran.lines()[0];
        assert_eq!(
            (ran.status, &summary["outcome"]),
            (Some(0), &json!("win")),
            "{options}"
        );
        assert_eq!(summary["levels"], json!(["landing"]));
    }
}

#[test]
fn with_no_level_named_the_whole_story_is_played() {
    let ran = Sandbox::new().run("simulate --set handedness=LEFT --seed 5");
    let summary = &ran.lines()[0];
    assert_eq!(summary["outcome"], "win");
    assert_eq!(
        summary["levels"],
        json!(["landing", "works", "wreck", "lantern"])
    );
}

#[test]
fn the_win_bot_still_wins_when_the_level_is_edited() {
    let sandbox = Sandbox::with_old_landing();
    sandbox.edit(
        "levels/landing.toml",
        "at = [-3.8, 3.8, -17.5]",
        "at = [11, 1.4, 7]",
    );
    assert_eq!(
        sandbox
            .run("simulate --level landing --assets mod --bot win")
            .lines()[0]["outcome"],
        "win"
    );
}

#[test]
fn the_idle_bot_loses_three_lives_to_blows_that_were_all_announced() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("simulate --level landing --bot idle --record run");
    assert_eq!(
        (ran.status, &ran.lines()[0]["outcome"]),
        (Some(0), &json!("lose"))
    );

    let history = sandbox.history("run");
    let of_kind = |kind| history.iter().filter(move |event| event["kind"] == kind);
    assert_eq!(
        (of_kind("death").count(), of_kind("damage").count()),
        (3, 12)
    );
    for damage in of_kind("damage") {
        let telegraph = of_kind("telegraph")
            .find(|event| event["attack"] == damage["attack"])
            .unwrap();
        assert_eq!(
            (&telegraph["archetype"], &telegraph["actor"]),
            (&json!("watchman"), &damage["actor"])
        );
        assert_eq!(
            (&damage["target"], &damage["amount"]),
            (&json!("player"), &json!(25))
        );
        assert!(damage["tick"].as_u64() >= telegraph["tick"].as_u64().map(|tick| tick + 45));
    }
}

#[test]
fn two_processes_with_one_seed_print_one_hash() {
    let sandbox = Sandbox::new();
    for bot in ["win", "wander"] {
        let run = |seed| {
            sandbox
                .run(&format!(
                    "simulate --level landing --bot {bot} --seconds 60 --seed {seed}"
                ))
                .stdout
        };
        assert!(run(7).contains("state_hash"));
        assert_eq!(run(7), run(7));
        assert_ne!(run(7), run(8));
    }
}

#[test]
fn seconds_are_game_time() {
    let summary = &Sandbox::new()
        .run("simulate --level range --bot idle --seconds 2.5")
        .lines()[0];
    assert_eq!(
        (&summary["outcome"], &summary["ticks"]),
        (&json!("timeout"), &json!(225))
    );
}

#[test]
fn wrong_usage_is_status_two() {
    let sandbox = Sandbox::new();
    let wrong = [
        "dance",
        "simulate --bot cheat",
        "simulate --seconds nan",
        "simulate --vr",
        "--vr --desktop",
    ];
    let settings = [
        "simulate --set speed=9",
        "simulate --set snap_degrees=0",
        "--seed 1 simulate",
    ];
    for arguments in wrong.into_iter().chain(settings) {
        assert_eq!(sandbox.run(arguments).status, Some(2), "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_play_points_to_simulate() {
    Sandbox::new()
        .run("")
        .assert_failed_saying(&["no display", "skerry simulate"]);
}

#[test]
fn insisting_on_a_headset_that_is_not_there_is_an_error() {
    Sandbox::new()
        .run("play --vr")
        .assert_failed_saying(&["no OpenXR runtime", "Start SteamVR"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_loader_has_a_remedy_of_its_own() {
    let mut sandbox = Sandbox::new();
    sandbox.write("libopenxr_loader.so.1", "");
    sandbox
        .environment
        .push(("LD_LIBRARY_PATH", sandbox.path("").display().to_string()));
    sandbox
        .run("play --vr")
        .assert_failed_saying(&["OpenXR loader", "libopenxr-loader1"]);
}

#[test]
fn the_win_bot_crosses_a_gap_a_steep_ridge_and_a_doorway_and_takes_a_key_from_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "course.toml",
        "title = 'Course'\nsea_m = -3\nstart = { at = [0, 0, 0] }\nshapes = [\
         { box = [5, 1, 6], at = [0, -1, 0], paint = 'flags' },\
         { box = [5, 1, 25], at = [0, -1, -17], paint = 'flags' },\
         { wedge = [5, 1.93, 2], at = [0, 0, -8], paint = 'flags' },\
         { box = [5, 1.93, 2], at = [0, 0, -10], paint = 'flags' },\
         { wedge = [5, 1.93, 2], at = [0, 0, -12], yaw = 180, paint = 'flags' },\
         { box = [1.95, 3, 0.3], at = [-1.525, 0, -18], repeat = 2, step = [3.05, 0, 0], paint = 'brick' },\
         { box = [1.1, 0.9, 0.3], at = [0, 2.1, -18], paint = 'brick' },\
         { box = [0.6, 0.9, 0.6], at = [0, 0, -26], paint = 'timber' }]\n\
         enemies = [{ name = 'w', archetype = 'watchman', at = [1, 0, -22], patrol = [[1, 0, -15]] }]\n\
         triggers = [{ name = 'key', effect = 'item', prefab = 'key', at = [0, 0.9, -26] }]\n\
         objectives = [{ text = 'Key', reach = 'key' }]",
    );
    for way in ["teleport", "dash", "smooth"] {
        let ran = sandbox.run(&format!(
            "simulate --level course.toml --seconds 90 --set locomotion={way}"
        ));
        assert!(ran.stdout.contains("win"), "{way}: {ran:?}");
    }
}

#[test]
fn every_command_is_in_the_docs_and_the_completions_and_every_example_in_the_help_parses() {
    let sandbox = Sandbox::new();
    let (help, script) = (
        sandbox.run("--help").stdout,
        sandbox.run("completions bash").stdout,
    );
    let listed = help
        .split("Commands:")
        .nth(1)
        .unwrap()
        .split("Options:")
        .next()
        .unwrap();
    let commands: Vec<_> = listed
        .lines()
        .filter_map(|it| it.split_whitespace().next())
        .filter(|&it| it != "help")
        .collect();
    assert!(commands.len() > 12);
    let mut pages = help.clone();
    for command in commands {
        assert!(
            include_str!("../../docs/commands.md").contains(&format!("`skerry {command}")),
            "{command}"
        );
        assert!(script.contains(&format!("skerry,{command})")), "{command}");
        pages += &sandbox.run(&format!("{command} --help")).stdout;
    }
    let examples = pages.lines().filter_map(|it| it.strip_prefix("  skerry "));
    let examples: Vec<_> = examples
        .map(|it| it.split('>').next().unwrap().split("  ").next().unwrap())
        .collect();
    assert!(examples.len() > 20);
    for example in examples {
        // A fault in what comes before it is found first.
        assert_eq!(
            sandbox.run(&format!("{example} --help")).status,
            Some(0),
            "{example}"
        );
    }
}

#[test]
fn a_built_in_file_is_copied_out_to_edit_and_never_over_an_edited_one() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run("extract").stdout;
    assert!(
        listed.contains("\nxr-config/bindings/touch.toml\n")
            && listed.contains("\nshaders/sky.wgsl\n")
    );
    let copy = sandbox.path(sandbox.run("extract Tuning.toml").stdout.trim());
    let text = std::fs::read_to_string(&copy).unwrap();
    std::fs::write(&copy, text.replace("lives = 3", "lives = 'many'")).unwrap();
    sandbox
        .run("extract tuning.toml")
        .assert_failed_saying(&["already"]);
    sandbox
        .run("simulate")
        .assert_failed_saying(&["overrides", "tuning.toml:"]);
    sandbox
        .run("extract enemies/rivetter.toml")
        .assert_failed_saying(&["enemies/riveter.toml"]);
}

#[test]
fn the_executable_embeds_every_file_of_the_checkout_and_names_its_commit() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run("extract").stdout;
    let listed = Vec::from_iter(listed.lines());
    assert_eq!(
        listed,
        Vec::from_iter(skerry::base::build::shipped_files().keys()),
        "after adding a file, touch src/main.rs"
    );
    assert!(listed.contains(&"shaders/scene.wgsl"));
    assert!(
        sandbox
            .run("--version")
            .stdout
            .contains(skerry::base::build::name())
    );
}
