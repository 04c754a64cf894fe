//! The window's tools, replays and trials.

use crate::harness::display::{Display, take_turn};
use crate::harness::process::Sandbox;
use crate::harness::{assert_near, eventually};

#[test]
fn an_operator_changes_a_setting_from_the_panel_and_telemetry_is_kept_unasked() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    let _game = sandbox.start("play --desktop --level range --record run");
    display.xdotool("search --sync --name ^Skerry$ windowsize 900 200 windowfocus --sync");
    let frames = || {
        let run = sandbox
            .path("data/telemetry")
            .read_dir()
            .ok()?
            .next()?
            .ok()?;
        Some(
            std::fs::read_to_string(run.path().join("frames.csv"))
                .ok()?
                .lines()
                .count(),
        )
    };
    let settle = || {
        let seen = frames().unwrap_or(0);
        assert!(eventually(|| frames() > Some(seen + 8)));
    };
    // The arrow that steps the preset on is near the top of the panel at the right.
    for action in ["key F2", "mousemove 561 92", "click 1"] {
        settle();
        display.xdotool(action);
    }
    assert!(eventually(|| sandbox
        .history("run")
        .iter()
        .any(|it| it["change"]["value"] == "moderate")));
    assert!(sandbox.history("run").iter().all(|it| it["kind"] != "shot"));
}

#[test]
fn a_tester_marks_a_moment_and_its_reader_goes_there_steps_and_takes_over() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    let focus = || {
        display.xdotool(
            "search --sync --name ^Skerry$ windowsize 320 180 windowfocus --sync mousemove 160 20",
        )
    };
    let game = sandbox.play("--desktop --level range");
    focus();
    game.wait_for_frame("a while", |frame| frame["tick"] > 200.0);
    display.xdotool("key e key m");
    let marked = game.wait_for_event("mark")["tick"].as_f64().unwrap();
    game.interrupt();
    game.finish();
    let original = std::fs::read(sandbox.path("run")).unwrap();

    let replay = sandbox.watch(
        "replay run --desktop --mark 1 --paused --camera chase --record onward --telemetry seen",
        "seen",
    );
    focus();
    let paused = replay.settle();
    assert!(
        paused["tick"] == marked - 90.0 && paused["head_z"] > 2.0,
        "{paused:?}"
    );
    for (key, ticks) in [("period", 89.0), ("comma", 90.0), ("comma", 91.0)] {
        display.xdotool(&format!("key {key}"));
        replay.wait_for_frame("a step", |frame| frame["tick"] == marked - ticks);
    }
    display.xdotool("key t");
    let playing = replay.wait_for_frame("the take-over", |frame| frame["tick"] > marked);
    assert_near(playing["head_z"], 0.0, 0.01);
    replay.interrupt();
    assert_eq!(replay.finish().status, Some(0));
    assert_eq!(sandbox.run("replay onward --verify").status, Some(0));
    assert!(
        sandbox
            .history("onward")
            .iter()
            .all(|it| it["kind"] != "mark")
    );
    assert_eq!(std::fs::read(sandbox.path("run")).unwrap(), original);
}

#[test]
fn hitches_are_listed_only_for_the_run_that_they_are_of() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let _display = Display::start(&mut sandbox);
    for name in ["a", "b"] {
        let game = sandbox.watch(
            &format!("play --desktop --level range --record {name}.skerry --telemetry {name}"),
            name,
        );
        game.wait_for_frame("frames after the start-up", |it| it["frame"] > 10.0);
        game.interrupt();
        game.finish();
    }
    let replay = |folder| sandbox.run(&format!("replay a.skerry --hitches {folder} --hitch 999"));
    replay("a").assert_failed_saying(&["there is no hitch 999"]);
    replay("b").assert_failed_saying(&["b: this is the telemetry of another run than a.skerry"]);
}

#[test]
fn a_trial_takes_nothing_from_saved_settings_and_a_press_answers_only_one_page() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    sandbox.write(
        "data/settings.toml",
        "posture = 'seated'\nseated_eyes = 0.7\nwalk_speed = 1",
    );
    sandbox.write(
        "two.toml",
        "title = ''\nseconds = 1\npractice_seconds = 0\nstand_seconds = 0\nask.before = []\nconditions = [{ name = 'a' }]",
    );
    let game = sandbox.launch("tune two.toml --desktop --study study", "study/001");
    display.take_window(160, 90);
    let click = |is_down| display.xdotool(if is_down { "mousedown 1" } else { "mouseup 1" });
    game.press_until(("instructed", 1), click);
    // The key is down from the first, so that the whole second of the course is walked.
    let from = game.settle();
    display.xdotool("keydown w");
    game.press_until(("began", 1), click);
    // The hand points at where the questionnaire's first answer will be.
    game.press_until(("presence", 1), click);
    display.xdotool("keyup w");
    assert!(!game.file("answers.csv").contains("ssq_after"));
    assert!(
        from["head_z"] - game.settle()["head_z"] > 1.2,
        "it walks at the default 2 m/s"
    );
}
