//! `skerry scenario`, and the project's own scenarios.

use std::fs;

use crate::harness::process::{Ran, Sandbox};

const FIRING: &str = "set handedness=left\nadd thing { name = \"mug\", kind = \"mug\", at = [0, 0, -2] }\n\
    tap left trigger\nexpect 1 handle deed=fire hand=left\nexpect mug.z = -2 +- 0.1\n";

fn run(text: &str) -> (Sandbox, Ran) {
    let sandbox = Sandbox::new();
    sandbox.write("it.scenario", text);
    let ran = sandbox.run("scenario it.scenario");
    (sandbox, ran)
}

#[test]
fn the_projects_own_all_pass() {
    let ran = Sandbox::new().run_on(
        "scenario",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios"),
    );
    let passed = ran
        .stdout
        .strip_suffix(" passed, 0 failed\n")
        .and_then(|it| it.parse().ok());
    assert!(
        ran.status == Some(0) && passed >= Some(25),
        "{}",
        ran.stdout
    );
}

#[test]
fn the_audit_passes_each_chapters_quiet_way() {
    for chapter in crate::harness::content().tuning.game.chapters() {
        let (sandbox, root) = (Sandbox::new(), env!("CARGO_MANIFEST_DIR"));
        let ran = sandbox.run_on(
            "scenario --record run",
            &format!("{root}/tests/scenarios/quiet/{chapter}.scenario"),
        );
        assert_eq!(ran.stdout, "1 passed, 0 failed\n");
        let audit = sandbox.run("audit run");
        assert_eq!(audit.status, Some(0), "{chapter}: {audit:?}");
    }
}

#[test]
fn a_false_expectation_gives_its_line_what_happened_instead_and_a_recording() {
    for (last, instead) in [
        (
            "expect no shot",
            "that has happened once:\n    tick 2: shot ",
        ),
        ("expect 2 shot", "that has happened once"),
        (
            "expect handle deed=grab",
            "this has:\n    tick 2: handle actor=player deed=fire",
        ),
        ("expect player.flares = 6", "player.flares is 5"),
        ("expect mug.holder = left", "mug.holder is loose"),
        ("expect mug.z - player.z > 0", "mug.z - player.z is -2"),
        ("until death within 1", "after 1 s "),
        (
            "never shot\nwait 1\ntap left trigger",
            "that has happened once",
        ),
        (
            "always head.x < 0.5\nmove head by 1 0 0\nmove head by -1 0 0",
            "head.x is 0.5",
        ),
        (
            "expect no damage target=plyer",
            "there is no object named `plyer`",
        ),
        (
            "expect player.flairs != 1",
            "there is no field named `flairs`; perhaps flares",
        ),
        (
            "expect game.phase != 1",
            "`game.phase` is play, which cannot be compared",
        ),
        ("expect left.holds != mgu", "there is no object named `mgu`"),
        (
            "expect no telegraph archetype=wachman",
            "there is no object named `wachman`",
        ),
        (
            "expect mug.holder != lfet",
            "there is no holder named `lfet`",
        ),
        (
            "expect game.phase != lost",
            "`game.phase` is never `lost`, expected one of",
        ),
        ("expect left.grasp != rugn", "`left.grasp` is never `rugn`"),
        ("expect left.holds != 'pistol'", "left.holds is pistol#0"),
        (
            "never moving causes=snap_turn\ntap left stick left",
            "that has happened once",
        ),
        ("move left to jug", "there is no object named `jug`"),
    ] {
        let (sandbox, ran) = run(&format!("{FIRING}{last}"));
        let heading = format!("it.scenario:6:1: {}\n", last.lines().next().unwrap());
        assert!(
            ran.status == Some(1) && ran.stdout.starts_with(&heading),
            "{ran:?}"
        );
        assert!(
            ran.stdout.contains(instead) && ran.stdout.ends_with("\n0 passed, 1 failed\n"),
            "{}",
            ran.stdout
        );
        let recording = ran.stdout.split('"').nth(1).unwrap();
        assert!(
            sandbox
                .history(recording)
                .iter()
                .any(|it| it["kind"] == "shot")
        );
    }
}

#[test]
fn a_bad_file_fails_with_its_line_and_cause_and_the_rest_still_run() {
    let sandbox = Sandbox::new();
    sandbox.write("all/good.SCENARIO", FIRING);
    sandbox.write("all/.hidden.scenario", "?");
    sandbox.write("all/more/idle.scenario", "wait 1");
    sandbox.write(
        "all/kind.scenario",
        FIRING.replace("kind = \"mug\"", "kind = \"jug\""),
    );
    sandbox.write("all/brace.scenario", FIRING.replace('}', ""));
    sandbox.write("all/level.scenario", "\n\nlevel nowhere\nexpect no shot");
    let ran = sandbox.run("scenario all");
    for phrase in [
        "idle.scenario: it checks nothing",
        "kind.scenario:2:1: there is no",
        "brace.scenario:2:1: ",
        "level.scenario:3:1: ",
        "1 passed, 4 failed",
    ] {
        assert!(
            ran.stdout.contains(phrase) && ran.status == Some(1),
            "no `{phrase}` in {ran:?}"
        );
    }
    fs::create_dir(sandbox.path("none")).unwrap();
    sandbox
        .run("scenario none")
        .assert_failed_saying(&["no .scenario file"]);
}

#[test]
fn the_way_that_a_file_was_typed_and_the_players_settings_change_nothing() {
    let typed = [
        FIRING.replace('\n', "\r\n"),
        FIRING.replace('\n', "\r"),
        format!("\u{feff}{FIRING}"),
        FIRING.to_uppercase(),
        FIRING.replace(' ', " \t").replace('\n', "\n\n  "),
    ];
    let history_of = |text: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("it.scenario", text);
        sandbox.write("data/settings.toml", "posture = 'seated'");
        assert_eq!(
            sandbox.run("scenario it.scenario --record run").stdout,
            "1 passed, 0 failed\n"
        );
        sandbox.run("replay run --verify").stdout
    };
    let plain = history_of(&format!("{FIRING}expect game.posture = standing"));
    assert!(plain.starts_with("verified") && typed.iter().all(|it| history_of(it) == plain));
}

#[test]
fn part_of_a_recording_becomes_a_scenario_that_needs_neither_it_nor_the_same_content() {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level slipway --bot human --seconds 60 --record run");
    let is_shot = |it: &&serde_json::Value| it["kind"] == "shot";
    let first = sandbox.history("run").iter().find(is_shot).unwrap()["tick"]
        .as_u64()
        .unwrap();
    let save = format!(
        "replay run --tick {} --seconds 6 --scenario bugs/fight.scenario",
        first - 30
    );
    let saved = sandbox.run(&save);
    assert!(
        saved.status == Some(0) && !saved.stderr.contains("WARN"),
        "{saved:?}"
    );
    sandbox
        .run(&save)
        .assert_failed_saying(&["there is a file there already"]);
    let from_the_start = sandbox.run("replay run --seconds 1 --scenario start.scenario");
    assert!(
        from_the_start.status == Some(0) && !from_the_start.stderr.contains("WARN"),
        "{from_the_start:?}"
    );
    fs::remove_file(sandbox.path("run")).unwrap();

    let text = fs::read_to_string(sandbox.path("bugs/fight.scenario")).unwrap();
    assert!(text.contains(" handle deed=fire hand="), "{text}");
    assert_eq!(sandbox.run("scenario bugs").stdout, "1 passed, 0 failed\n");
    sandbox.edit("tuning.toml", "interval_s = 0.6", "interval_s = 30");
    assert!(
        sandbox
            .run("scenario bugs --assets mod")
            .stdout
            .ends_with("0 passed, 1 failed\n")
    );
}
