//! Play by keys and mouse.

use crate::harness::assert_near;
use crate::harness::display::{Display, is_health_green, share_of, shows_the_boathouse, take_turn};
use crate::harness::process::Sandbox;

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

/// A bare floor with one more shape on it, and then the rest of the level.
fn write_room(sandbox: &Sandbox, shape: &str, rest: &str) {
    let level = format!(
        "title = 'Room'\nsea_m = -3\nstart = {{ at = [0, 0, 0] }}\n\
         shapes = [{{ box = [30, 1, 30], at = [0, -1, 0], paint = 'flags' }}, {shape}]\n{rest}"
    );
    sandbox.write("room.toml", level);
}

#[test]
fn keys_work_the_hands_the_tools_and_the_fixtures() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    write_room(
        &sandbox,
        "{ box = [0.5, 1.5, 0.5], at = [0, 0, -3], paint = 'brick' }",
        "things = [{ name = 'far', kind = 'bottle', at = [0, 1.5, -3] }]\n\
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
    sandbox.edit("tactics.toml", "foiled = 2", "foiled = 200");
    sandbox.edit("tactics.toml", "parry_s = 0.55", "parry_s = 5");
    write_room(
        &sandbox,
        "{ box = [3, 4, 2], at = [0, 0, 1.75], paint = 'brick' }",
        "enemies = [{ name = 'w', archetype = 'watchman', at = [0, 0, -1.4], yaw = 180 }]\n\
         fixtures = [{ name = 'ladder', kind = 'ladder', at = [0, 0, 0.62], yaw = 180, rise_m = 4 }]",
    );
    let game = sandbox.play("--desktop --level room.toml --assets mod --set turn=about_face");
    display.take_window(160, 90);
    game.settle();
    display.xdotool("key 2");
    // It is raised again and again, so that some raising falls within a wind-up.
    game.wait_until("a parry", || {
        display.xdotool("keydown z sleep 0.6 keyup z sleep 0.3");
        sandbox
            .history("run")
            .iter()
            .any(|it| it["kind"] == "parry")
    });
    display.xdotool("click 1");
    game.wait_for_deeds("strike", 1);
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
fn keys_drag_a_load_over_with_the_hook_and_carry_it_in_both_hands() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    write_room(
        &sandbox,
        "{ box = [1, 1.35, 1.4], at = [0, 0, -1.4], paint = 'brick' }",
        "things = [{ name = 'load', kind = 'small-crate', at = [0, 1.35, -1.8] }]",
    );
    let game = sandbox.play("--desktop --level room.toml");
    display.take_window(160, 90);
    game.settle();
    for (keys, deed) in [
        ("key 2", "grab"),
        ("key r", "snag"),
        ("key 2 keydown g", "support"),
        ("keyup g", "release"),
    ] {
        display.xdotool(keys);
        game.wait_for_deeds(deed, 1);
    }
    game.interrupt();
    game.finish();
}
