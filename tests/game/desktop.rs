//! The real binary in a real window, under Xvfb.

use crate::harness::display::{
    Display, difference, is_health_green, share_of, shows_the_boathouse, shows_the_world, take_turn,
};
use crate::harness::process::Sandbox;
use crate::harness::{Playing, assert_near, eventually};

#[test]
fn with_no_headset_a_player_begins_walks_looks_turns_teleports_and_fires_in_desktop_mode() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    let game = sandbox.play("");
    let window = || display.photograph(0, 320, 180);
    display.take_window(320, 180);
    assert!(
        game.output()
            .contains("playing on the desktop, because no OpenXR runtime answers")
    );
    let start = game.settle();
    assert_eq!(start["paused"], 1.0);
    assert!(
        !start.contains_key("pose_age_ms"),
        "desktop mode has no display time to predict"
    );

    // There are no questions, and Begin is in the middle of the window.
    display.xdotool("click 1");
    assert_eq!(game.wait_for_event("phase")["phase"], "play");

    display.xdotool("keydown w");
    let walking = game.wait_for_frame("a walk", |frame| frame["rig_z"] < start["rig_z"] - 0.5);
    display.xdotool("keyup w");
    assert_eq!(walking["vignette"], 0.0);
    let stopped = game.settle();

    display.xdotool("key space");
    let landing = game.wait_for_event("teleport")["to"][2].as_f64().unwrap();
    assert!(landing < stopped["head_z"] - 2.0);

    display.xdotool("mousemove_relative -- -100 50");
    let looked = game.wait_for_frame("a look", |frame| {
        frame["head_yaw_deg"] > start["head_yaw_deg"] + 1.0
    });
    let [left, up] = ["head_yaw_deg", "head_pitch_deg"].map(|angle| looked[angle] - start[angle]);
    assert_near(up / left, -0.5, 0.01);

    display.xdotool("key e");
    assert_eq!(game.wait_for_event("turn")["degrees"], -45.0);
    display.xdotool("click 1");
    game.wait_for_event("shot");

    game.settle();
    assert!(shows_the_boathouse(&window()));
    assert!(
        share_of(&window(), is_health_green) > 0.0005,
        "health shows with no key held"
    );
    display.xdotool("key Escape");
    game.wait_for_frame("a pause", |frame| frame["paused"] == 1.0);

    game.interrupt();
    let ran = game.finish();
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(!ran.stderr.contains("ERROR"), "{}", ran.stderr);
    let log = sandbox
        .path("data/logs")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let log = std::fs::read_to_string(log.path()).unwrap();
    for named in [skerry::base::build::name(), "runtime: none", "GPU: "] {
        assert!(log.contains(named), "{log}");
    }
}

#[test]
fn keys_work_the_hands_the_tools_and_the_fixtures() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    sandbox.write(
        "room.toml",
        "title = 'Room'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
         shapes = [{ box = [30, 1, 30], at = [0, -1, 0], paint = 'flags' }, \
                   { box = [0.5, 1.5, 0.5], at = [0, 0, -3], paint = 'brick' }]\n\
         things = [{ name = 'far', kind = 'bottle', at = [0, 1.5, -3] }]\n\
         fixtures = [{ name = 'button', kind = 'button', at = [1.5, 0.5, 0], yaw = -90 }]",
    );
    let game = sandbox.play("--desktop --level room.toml --set snap_degrees=90");
    display.take_window(160, 90);
    game.settle();
    let steps = [
        ("click 1", "fire", 1),
        ("key r", "load", 1),
        ("key l", "shutter", 1),
        ("keydown g", "grab", 1),
        ("key v", "stow", 1),
        ("keyup g key v", "grab", 2),
        ("key t", "release", 1),
        ("key 2", "grab", 3),
        ("key x", "grab", 4),
        ("key x", "grab", 5),
        ("key e key f", "work", 1),
    ];
    for (keys, deed, count) in steps {
        display.xdotool(keys);
        game.wait_for_deeds(deed, count);
    }
    let history = sandbox.history("run");
    assert!(
        history
            .iter()
            .any(|event| event["deed"] == "pull" && event["object"] == "far")
    );
    assert!(
        history
            .iter()
            .any(|event| event["deed"] == "grab" && event["object"] == "hook#0")
    );
}

#[test]
fn keys_parry_and_strike_with_the_hook_and_climb_a_ladder_by_hand() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    sandbox.edit("enemies/watchman.toml", "damage = 25", "damage = 1");
    sandbox.write(
        "room.toml",
        "title = 'Room'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
         shapes = [{ box = [30, 1, 30], at = [0, -1, 0], paint = 'flags' }, \
                   { box = [3, 4, 2], at = [0, 0, 1.75], paint = 'brick' }]\n\
         enemies = [{ name = 'w', archetype = 'watchman', at = [0, 0, -1.4], yaw = 180 }]\n\
         fixtures = [{ name = 'ladder', kind = 'ladder', at = [0, 0, 0.62], yaw = 180, rise_m = 4 }]",
    );
    let game = sandbox.play("--desktop --level room.toml --assets mod --set turn=about_face");
    display.take_window(160, 90);
    game.settle();
    for (keys, deed) in [("key 2 keydown z", "parry"), ("keyup z click 1", "strike")] {
        display.xdotool(keys);
        game.wait_for_deeds(deed, 1);
    }
    display.xdotool("key e keydown g");
    game.wait_for_deeds("grab", 2);
    // Looking down pulls the hand down the ladder.
    display.xdotool("mousemove_relative 0 120");
    game.wait_for_frame("a climb", |frame| frame["rig_y"] > 0.05);
}

#[test]
fn the_use_key_fetches_a_thing_fits_it_and_opens_a_door_that_has_been_walked_into() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    sandbox.write(
        "room.toml",
        "title = 'Room'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
         shapes = [{ box = [30, 1, 30], at = [0, -1, 0], paint = 'flags' }, { box = [1, 1.5, 1], at = [0, 0, -3], paint = 'brick' }]\n\
         things = [{ name = 'cog', kind = 'cog', at = [0, 1.5, -2.7] }]\n\
         props = [{ name = 'arbor', prefab = 'cog', takes = 'cog', at = [0.3, 1.4, -1.1] }]\n\
         fixtures = [{ name = 'door', kind = 'door', at = [0, 0, 1], yaw = 180 }]",
    );
    let game = sandbox.play("--desktop --level room.toml --set turn=about_face");
    display.take_window(160, 90);
    game.settle();
    display.xdotool("key f");
    game.wait_for_deeds("grab", 1);
    display.xdotool("key f");
    assert_eq!(game.wait_for_event("fit")["socket"], "arbor");
    display.xdotool("key e keydown w");
    game.wait_for_frame("the door", |frame| frame["head_z"] > 0.75);
    game.settle();
    display.xdotool("key f");
    game.wait_for_frame("the far side", |frame| frame["head_z"] > 2.0);
}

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
    for action in ["key F2", "mousemove 511 81", "mousedown 1", "mouseup 1"] {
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
    // Each step's keys, and those to try again until it is done.
    let steps: [(_, &[_], _); 9] = [
        ("Move", &[], "keydown w sleep 0.3 keyup w"),
        ("Turn", &["mousemove_relative 225 0"; 5], "sleep 0"),
        ("Glance", &[], "keydown Tab"),
        ("Grab", &["keyup Tab", "key 3"], "sleep 0"),
        // The workbench is a little below the line of sight.
        ("Pull", &[], "mousemove_relative 0 6 key f"),
        ("Fire", &["key 1"], "click 1"),
        ("Reload", &[], "key r"),
        ("Parry", &["key 2"], "keydown z"),
        ("Shutter", &["keyup z"], "key l"),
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
    // While a scene plays, the menu has one more button.
    let save = sandbox.path("data/saves").read_dir().unwrap().next();
    let save = save.unwrap().unwrap().path().display().to_string();
    game.wait_until("the end of Harbour's call", || {
        sandbox
            .history(&save)
            .iter()
            .any(|it| it["kind"] == "timeline_end")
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
    // Down to the third button, Saves and levels, and on each page to the second: Save in a slot, and then Anchor.
    for keys in [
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
    assert_eq!(
        sandbox
            .run("replay data/saves/slots/Anchor.skerry --verify")
            .status,
        Some(0)
    );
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
fn a_monitor_shows_what_its_camera_sees() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let _display = Display::start(&mut sandbox);
    sandbox
        .run("play --desktop --level works --bot win --ahead 4 --seconds 1 --screenshot room.png");
    let room = image::open(sandbox.path("room.png")).unwrap().to_rgb8();
    let screen = image::imageops::crop_imm(&room, 590, 325, 110, 65).to_image();
    assert!(share_of(&screen, |pixel| pixel.into_iter().any(|it| it > 100)) > 0.3);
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
        "title = ''\nseconds = 1\nconditions = [{ name = 'a' }]",
    );
    let game = sandbox.watch("tune two.toml --desktop --study study", "study/001");
    display.take_window(160, 90);
    let rows = || game.file("answers.csv").lines().count();
    // The key is down from the first, so that the whole second of the course is walked.
    let from = game.settle();
    display.xdotool("keydown w");
    // Consent, sixteen items, and Begin.
    for answered in 0..18 {
        game.wait_until("an answer", || {
            game.settle();
            rows() > answered + 1 || {
                display.xdotool("click 1");
                false
            }
        });
    }
    let to = game.wait_for_frame("the question", |it| {
        it["paused"] == 1.0 && it["head_z"] < from["head_z"] - 0.1
    });
    display.xdotool("keyup w");
    assert!(
        from["head_z"] - to["head_z"] > 1.2,
        "it walks at the default 2 m/s"
    );
    // The hand points at where the questionnaire's first answer will be.
    for question in [",fms,", ",presence,"] {
        game.wait_until(question, || {
            std::thread::sleep(std::time::Duration::from_secs(1));
            game.file("answers.csv").contains(question) || {
                display.xdotool("click 1");
                false
            }
        });
    }
    game.settle();
    assert!(!game.file("answers.csv").contains("ssq_after"));
}
