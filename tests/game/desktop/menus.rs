//! The menu, the cards and the tutorial on a monitor.

use crate::harness::Playing;
use crate::harness::display::{Display, difference, share_of, shows_the_world, take_turn};
use crate::harness::process::Sandbox;

#[test]
fn the_freed_mouse_changes_the_field_of_view_and_a_key_and_both_are_kept() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    let game = sandbox.play("--desktop --level range");
    display.take_window(320, 180);
    // The menu is 1024 of its own pixels high, and takes 84% of the window's height.
    let click = |x: f32, y: f32| {
        let [x, y] = [(x, 160.0), (y, 90.0)]
            .map(|(it, middle)| (middle + (it - 512.0) * 0.84 * 180.0 / 1024.0).round());
        // No page takes a press until it has been up for a moment.
        display.xdotool(&format!("sleep 0.3 mousemove {x} {y}"));
        game.settle();
        display.xdotool("click 1");
        game.settle();
    };
    let start = game.settle();
    display.xdotool("key Escape");
    game.wait_for_frame("a pause", |frame| frame["paused"] == 1.0);
    // Settings, a wider view, Keys, and the key that walks forward.
    [
        (512.0, 595.0),
        (925.0, 185.0),
        (270.0, 80.0),
        (550.0, 178.0),
    ]
    .into_iter()
    .for_each(|(x, y)| click(x, y));
    display.xdotool("key i");
    game.settle();
    display.xdotool("key Escape");
    let resumed = game.wait_for_frame("play", |frame| frame["paused"] == 0.0);
    assert_eq!(game.settle()["head_yaw_deg"], start["head_yaw_deg"]);
    display.xdotool("keydown i");
    game.wait_for_frame("a walk", |frame| frame["rig_z"] < resumed["rig_z"] - 0.3);
    game.interrupt();
    game.finish();
    assert!(sandbox.history("run").iter().all(|it| it["kind"] != "shot"));
    let kept = |name| std::fs::read_to_string(sandbox.path(name)).unwrap();
    assert!(kept("data/settings.toml").contains("field_of_view = 75"));
    assert!(
        kept("data/overrides/xr-config/desktop.toml").contains(r#"forward = [{ key = "KeyI" }"#)
    );
}

#[test]
fn the_controls_are_shown_on_the_first_start_only() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let _display = Display::start(&mut sandbox);
    let [first, second] = ["first.png", "second.png"].map(|name| {
        let ran = sandbox.run(&format!(
            "--desktop --level range --seconds 1 --screenshot {name}"
        ));
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        image::open(sandbox.path(name)).unwrap().into_rgb8()
    });
    let is_enamel = |pixel: [u8; 3]| (0..3).all(|c| pixel[c].abs_diff([14, 22, 32][c]) <= 1);
    assert!(share_of(&first, is_enamel) > share_of(&second, is_enamel) + 0.05);
    assert!(shows_the_world(&second) && difference(&first, &second) < 0.3);
}

#[test]
fn the_tutorial_waits_at_each_step_and_after_a_kill_the_game_continues_and_saves_in_a_slot() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    let focus = || display.take_window(160, 90);
    let game = sandbox.watch("play --desktop --telemetry first", "first");
    focus();
    let act = |game: &Playing, keys: &str| {
        game.settle();
        display.xdotool(keys);
    };
    act(&game, "click 1");
    game.wait_for_frame("play", |frame| frame["paused"] == 0.0);
    // The lessons wait for it.
    let save = sandbox.path("data/saves").read_dir().unwrap().next();
    let save = save.unwrap().unwrap().path().display().to_string();
    act(&game, "keydown s sleep 0.5 keyup s");
    game.wait_until("the end of Harbour's call", || {
        let history = sandbox.history(&save);
        history.iter().any(|it| it["kind"] == "timeline_end")
    });
    // Each step's keys, and those to try again until it is done.
    let steps: [(_, &[_], _); 6] = [
        ("Move", &[], "keydown w sleep 0.3 keyup w"),
        ("Turn", &["mousemove_relative 225 0"; 5], "sleep 0"),
        ("Glance", &[], "keydown Tab"),
        ("Grab", &["keyup Tab", "key 3"], "sleep 0"),
        // The workbench is a little below the line of sight.
        ("Pull", &[], "mousemove_relative 0 6 key f"),
        ("Fire", &["key 1"], "click 1"),
    ];
    for (step, first, again) in steps {
        let is_done = || game.output().contains(&format!("{step} is done"));
        game.settle();
        assert!(!is_done(), "{step} did not wait");
        first.iter().for_each(|keys| act(&game, keys));
        game.wait_until(step, || {
            act(&game, again);
            game.settle();
            is_done()
        });
    }
    game.wait_until("the shot is saved", || {
        sandbox.history(&save).iter().any(|it| it["kind"] == "shot")
    });
    let left = game.settle();
    drop(game);

    let game = sandbox.watch("play --desktop --telemetry second", "second");
    focus();
    game.wait_until("the saves and levels", || {
        game.output().contains("built the scenery of `range`")
    });
    act(&game, "click 1");
    let loaded = game.wait_for_frame("the save", |frame| {
        (frame["rig_z"] - left["rig_z"]).abs() < 0.01
    });
    assert!(loaded["tick"] > left["tick"] - 180.0 && game.settle()["paused"] == 1.0);
    // Down to the fourth button, Saves and levels, and on each page to the second: Save in a slot, and then Anchor.
    for keys in [
        "key Down",
        "key Down",
        "key Down",
        "key Return",
        "key Down",
        "key Return",
        "key Down",
        "key Return",
    ] {
        act(&game, keys);
    }
    game.wait_until("the slot", || {
        sandbox.path("data/saves/slots/Anchor.skerry").exists()
    });
    game.wait_until("the step that was next", || {
        ["key Escape", "key r"].iter().for_each(|it| act(&game, it));
        game.output().contains("Reload is done")
    });
    assert_eq!(
        sandbox
            .run("replay data/saves/slots/Anchor.skerry --verify")
            .status,
        Some(0)
    );
}

#[test]
fn the_game_starts_whatever_has_become_of_its_settings_mods_and_saves() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let _display = Display::start(&mut sandbox);
    sandbox.write("data/settings.toml", [0; 60]);
    sandbox.write("data/saves/Mine.skerry", b"SKERRY\r\n\x05\0\0\0rubbish");
    sandbox.write("data/mods/typo/enemies/usher.toml", "prefab = ");
    sandbox.write(
        "data/mods/no-floor/levels/works.toml",
        "title = ''\nstart = { at = [0, 9, 0] }\nshapes = []",
    );
    sandbox.write(
        "data/mods/sound/wrist/mine.toml",
        "rows = [{ text = 'Mine' }]",
    );
    sandbox.write("data/overrides/tuning.toml", "[game");
    let ran = sandbox.run("play --desktop --seconds 0 --set wrist_page=mine");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    for phrase in [
        "settings.toml:1:",
        "typo is left out",
        "no-floor is left out",
        "overrides is left out",
    ] {
        assert!(
            ran.stderr.contains(phrase),
            "no `{phrase}` in {}",
            ran.stderr
        );
    }
    assert_eq!(
        std::fs::read(sandbox.path("data/settings.toml")).unwrap(),
        [0; 60]
    );
}

#[test]
fn a_new_player_takes_the_fitting_keeps_a_way_of_moving_and_finds_their_game_and_tutorial_waiting()
{
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    sandbox.write(
        "mod/protocols/players/fitting.toml",
        "title = ''\nseconds = 1\nrest_seconds = 0\npractice_seconds = 0\nstand_seconds = 0\n\
         ask = { before = [], after_each = [], at_end = [] }\n\
         conditions = [{ name = 'a', settings.locomotion = 'teleport' }, { name = 'b', settings.locomotion = 'dash' }]",
    );
    // With no briefing to wait for.
    sandbox.write(
        "mod/timelines/boathouse-call.toml",
        "[[audio]]\nrole = 'radio'\nclips = [{ s = 0, sound = 'radio' }]",
    );
    let game = sandbox.play("--desktop --assets mod");
    display.take_window(160, 90);
    game.wait_until("the course", || {
        game.output().contains("scenery of `course`")
    });
    let press = |keys: &str| {
        game.settle();
        display.xdotool(keys);
    };
    ["key Down", "key Down", "key Down", "key Down", "key Return"]
        .into_iter()
        .for_each(press);
    game.wait_until("the fitting", || {
        game.notes("level").iter().any(|it| it["name"] == "course")
    });
    let kept = || std::fs::read_to_string(sandbox.path("data/settings.toml")).unwrap_or_default();
    game.wait_until("a way of moving", || {
        press("mousemove 80 46 sleep 0.2 click 1");
        kept().contains("locomotion = \"teleport\"")
    });
    press("key Return");
    game.wait_until("the tutorial's first step", || {
        ["keydown space", "keyup space"].into_iter().for_each(press);
        game.output().contains("Move is done")
    });
    game.interrupt();
    game.finish();
    assert!(!sandbox.path("data/trials").exists());
    let history = sandbox.history("run");
    assert!(history.iter().any(|it| it["change"]["value"] == "teleport"));
    assert!(history.iter().all(|it| it["change"]["value"] != "dash"));
}
