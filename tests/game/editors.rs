//! The editors and the debug views, through the real window.

use std::fs;

use crate::harness::display::{Display, share_of, take_turn};
use crate::harness::process::Sandbox;
use crate::harness::{content, eventually};

const SIZE_PX: (u16, u16) = (1000, 450);

#[test]
fn a_designer_changes_a_port_adds_and_moves_nodes_undoes_and_saves() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    let shipped = content()
        .files
        .read("trees/watchman.xml")
        .unwrap()
        .text()
        .replace("</root>", "  <Layout zoom='2'/>\n</root>");
    sandbox.write("mod/trees/watchman.xml", &shipped);
    fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
        .environment
        .push(("TMPDIR", sandbox.path("tmp").display().to_string()));
    let _editor = sandbox.start("edit --assets mod");
    display.take_window(SIZE_PX.0, SIZE_PX.1);
    let shows = |x: u32, y: u32, holds: fn([u8; 3]) -> bool| {
        assert!(
            eventually(|| holds(display.photograph(0, SIZE_PX.0, SIZE_PX.1)[(x, y)].0)),
            "at {x}, {y}"
        );
    };
    // The editor's telemetry shows when it has drawn some frames since a step.
    let frames = || {
        let folders = sandbox.path("tmp").read_dir().unwrap().flatten();
        folders
            .flat_map(|it| fs::read_to_string(it.path().join("frames.csv")))
            .map(|it| it.lines().count())
            .sum::<usize>()
    };
    let act = |steps: &str| {
        for step in steps.split(',') {
            display.xdotool(step);
            for _ in 0..2 {
                let seen = frames();
                assert!(eventually(|| frames() > seen + 1));
            }
        }
    };
    let saves = |expected: &str| {
        act("keydown ctrl key s,keyup ctrl");
        assert_eq!(
            fs::read_to_string(sandbox.path("mod/trees/watchman.xml")).unwrap(),
            expected
        );
    };
    shows(660, 122, |[r, g, _]| g > 60 && g - 20 > r);

    act("mousemove 620 112,click 1,mousemove 900 139,click 1,key End 5");
    let slower = shipped.replace("<Wait seconds=\"2\"/>", "<Wait seconds=\"25\"/>");
    saves(&slower);

    act("mousemove 40 96,click 1");
    saves(&slower.replace("\"25\"/>", "\"25\"/>\n      <Sequence/>"));
    act("keydown ctrl key z,keyup ctrl");
    saves(&slower);

    act("mousemove 620 154,mousedown 1,mousemove 620 120,mousemove 620 58,mouseup 1");
    let moved = slower.replace("\n      <NextWaypoint/>", "");
    saves(&moved.replace("<GoToWaypoint/>", "<NextWaypoint/>\n      <GoToWaypoint/>"));
}

#[test]
fn in_a_replay_the_debug_views_show_a_running_tree_and_the_navmesh() {
    let (_turn, mut sandbox) = (take_turn(), Sandbox::new());
    let display = Display::start(&mut sandbox);
    sandbox.run("simulate --level slipway --seconds 3 --record run");
    let _replay = sandbox.start("replay run --desktop --debug --tick 200 --paused --camera chase");
    display.take_window(SIZE_PX.0, SIZE_PX.1);
    let share = |[x, y, width, height]: [u32; 4], holds: fn([u8; 3]) -> bool| {
        let window = display.photograph(0, SIZE_PX.0, SIZE_PX.1);
        share_of(
            &image::imageops::crop_imm(&window, x, y, width, height).to_image(),
            holds,
        )
    };
    let is_running = |[r, g, b]: [u8; 3]| r > 200 && g > 170 && b < 110;
    assert!(eventually(|| share([10, 172, 200, 30], is_running) > 0.01));
    let navmesh = || {
        share([500, 200, 500, 170], |[r, g, b]| {
            g > 130 && b.saturating_sub(r) > 70
        })
    };
    let before = navmesh();
    display.xdotool("mousemove 22 60 sleep 1 click 1");
    assert!(eventually(|| navmesh() > before + 0.002));
}
