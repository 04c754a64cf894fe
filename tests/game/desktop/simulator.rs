//! Desktop mode's simulator, with real keys and a real mouse.

use image::imageops::crop_imm;

use crate::harness::display::{Display, difference, shows_the_world, take_turn};
use crate::harness::process::Sandbox;
use crate::harness::{Playing, assert_near};

const ROOM: &str = "title = 'Room'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
    shapes = [{ box = [30, 1, 30], at = [0, -1, 0], paint = 'flags' }, { box = [2, 0.8, 2], at = [0, 0, -1.5], paint = 'timber' }]";

fn act(game: &Playing, display: &Display, keys: &str) {
    display.xdotool(keys);
    game.settle();
}

#[test]
fn a_tester_leans_over_a_table_and_draws_the_lantern_with_a_freely_moved_hand() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    sandbox.write("room.toml", ROOM);
    let game = sandbox.play("--desktop --level room.toml");
    display.take_window(160, 90);
    let (start, act) = (game.settle(), |keys| act(&game, &display, keys));
    act("key F4");
    assert_eq!(game.settle()["head_yaw_deg"], start["head_yaw_deg"]);

    // Xvfb reports each motion and each notch twice.
    // The left hand starts at (-0.18, -0.25, -0.35) from the eyes, and the hip is at (-0.25, -0.65, 0).
    act("key 3 mousedown 3");
    act("mousemove_relative -- -35 200");
    act("mouseup 3 click --repeat 4 --delay 20 5");
    act("key space");
    game.wait_for_deeds("grab", 1);
    assert!(
        sandbox
            .history("run")
            .iter()
            .any(|it| it["object"] == "lantern#0" && it["hand"] == "left")
    );

    act("key 2 click --repeat 9 --delay 20 4");
    act("mousemove_relative 0 200");
    let leaning = game.settle();
    assert_near(leaning["head_z"], -0.72, 0.01);
    assert!(leaning["head_pitch_deg"] < -10.0 && leaning["fade"] == 0.0);
    assert_near(leaning["rig_z"], start["rig_z"], 0.001);

    act("key F4");
    let back = game.settle();
    assert_near(back["head_yaw_deg"], leaning["head_yaw_deg"], 0.1);
}

#[test]
fn it_has_a_headsets_comfort_and_can_lose_the_head_sit_down_and_show_both_eyes_or_the_body() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    let game = sandbox.play("--simulator --level range --set locomotion=smooth");
    display.take_window(640, 360);
    let act = |keys| act(&game, &display, keys);
    game.settle();
    act("keydown i");
    game.wait_for_frame("the vignette", |frame| frame["vignette"] > 0.7);
    act("keyup i key 9");
    let lost = game.wait_for_frame("a pause", |frame| frame["paused"] == 1.0);
    assert_eq!(game.settle()["tick"], lost["tick"]);
    act("key 9 key p");
    game.wait_for_frame("a seat", |frame| {
        frame["paused"] == 0.0 && (frame["rig_y"] - 0.45).abs() < 0.01
    });
    game.wait_for_frame("a clear view", |frame| {
        frame["vignette"] == 0.0 && frame["fade"] == 0.0
    });

    // Below the panel.
    let [head, eyes, outside] = ["sleep 0", "key v", "key v"].map(|keys| {
        act(keys);
        crop_imm(&display.photograph(0, 640, 360), 0, 120, 640, 240).to_image()
    });
    let halves = |picture| [0, 320].map(|x| crop_imm(picture, x, 0, 320, 240).to_image());
    let [apart, together] =
        [halves(&head), halves(&eyes)].map(|[left, right]| difference(&left, &right));
    assert!(
        together > 0.005 && together < apart * 0.7,
        "{together} {apart}"
    );
    assert!(
        [&head, &eyes, &outside].into_iter().all(shows_the_world)
            && difference(&head, &outside) > 0.2
    );
    assert!(!game.output().contains("ERROR"), "{}", game.output());
}
