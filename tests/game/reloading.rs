//! Edits that show as the game runs.

use std::sync::Arc;

use bevy::prelude::*;
use skerry::content::{Content, Files};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::HotReload;

use crate::harness::process::Sandbox;
use crate::harness::{Scene, assert_near};

const LEVEL: &str = "title = 'Yard'\nsea_m = -3\nstart = { at = [0, 0, 0] }\nlamps = [{ at = [0, 3, 0], colour = '#ffffff', power = 3, reach_m = 12 }]\n\
    shapes = [{ box = [16, 1, 16], at = [0, -1, 0], paint = 'flags' }, { prefab = 'screen', at = [0, 0, -4] }]\n\
    enemies = [{ name = 'guard', archetype = 'watchman', at = [6, 0, 6], yaw = 180 }]\n\
    scenes = [{ name = 'call' }]\n";
const SCREEN: &str = "shapes = [{ box = [6, 3, 0.2], paint = 'green' }]";

fn designer() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mod/levels/yard.toml", LEVEL);
    sandbox.write("mod/prefabs/screen.toml", SCREEN);
    sandbox.write(
        "mod/timelines/call.toml",
        "[[signal]]\ns = 0.1\nflag = 'first'",
    );
    sandbox
}

#[test]
fn each_kind_of_edit_takes_effect_and_the_player_stays_where_they_were() {
    let sandbox = designer();
    let mut content =
        Arc::new(Content::load(Files::default().overlaid(&sandbox.path("mod")).unwrap()).unwrap());
    let opening = Opening::of(Stage::load("yard", &content).unwrap().into(), 0);
    let mut scene = Scene::open(content.clone(), opening).with("locomotion=smooth");
    let mut reload = |scene: &mut Scene| {
        let (reload, rig) = (
            HotReload::read(&content, scene.session.stages(), &[]).unwrap(),
            scene.rig(),
        );
        content = reload.content.clone();
        scene.session.hot_reload(reload).unwrap();
        scene.reread();
        assert_eq!(scene.rig(), rig);
    };
    scene.walk(Vec2::Y, 3.0);
    assert_near(scene.feet().z, -3.7, 0.05);

    sandbox.write(
        "mod/prefabs/screen.toml",
        SCREEN.replace("paint", "at = [0, 0, -2], paint"),
    );
    reload(&mut scene);
    scene.walk(Vec2::Y, 3.0);
    assert_near(scene.feet().z, -5.7, 0.05);
    assert_eq!(scene.count("signal"), 1);

    sandbox.write(
        "mod/levels/yard.toml",
        LEVEL.replace("[6, 0, 6]", "[-6, 0, 6]"),
    );
    reload(&mut scene);
    assert_near(scene.at("guard").x, -6.0, 0.01);

    sandbox.write(
        "mod/timelines/call.toml",
        "[[signal]]\ns = 0.1\nflag = 'second'",
    );
    reload(&mut scene);
    scene.wait_for("signal");

    sandbox.edit("tuning.toml", "range_m = 5.0", "range_m = 2.0");
    reload(&mut scene);
    scene = scene.with("locomotion=teleport");
    scene.teleport(Vec3::new(0.0, 0.8, 1.0));
    assert_near(scene.feet().z, -3.7, 0.1);

    sandbox.edit(
        "particles.toml",
        "[shell_trail]\nsprites = [\"puff\", \"down\"]\nper_second = 45",
        "[shell_trail]\nsprites = ['dot']\nper_second = 7",
    );
    sandbox.edit(
        "trees/watchman.xml",
        "<GoToWaypoint/>",
        "<Face target='{lead}'/>",
    );
    sandbox.edit(
        "trees/watchman.xml",
        "<NextWaypoint/>",
        "<NextWaypoint/><AlwaysSuccess/>",
    );
    reload(&mut scene);
    assert_eq!(
        scene.session.content().look.emitters["shell_trail"].per_second,
        7.0
    );
    let (judge, history) = (scene.session.judge(), scene.session.history());
    let ai = judge.inspect(scene.object("guard"), history).unwrap();
    assert_eq!(ai.forest.nodes[ai.root + 1].label[0], "Face");
}

#[cfg(target_os = "linux")]
#[test]
fn in_the_window_an_edit_shows_and_a_broken_one_leaves_the_last_good_version_running() {
    use crate::harness::display::{Display, share_of, take_turn};

    let (_turn, mut sandbox) = (take_turn(), designer());
    let display = Display::start(&mut sandbox);
    let game = sandbox.play("--desktop --assets mod --level yard");
    display.take_window(320, 180);
    let shows = |what: &str, colour: fn([u8; 3]) -> bool, least: f32| {
        game.wait_until(what, || {
            share_of(&display.photograph(0, 320, 180), colour) > least
        });
    };
    let is_green = |[r, g, b]: [u8; 3]| g > 60 && g - 30 > r && g.abs_diff(b) < 15;
    let is_red = |[r, g, b]: [u8; 3]| r > 60 && r / 2 > g.max(b);
    shows("a green screen", is_green, 0.1);
    sandbox.write("mod/prefabs/screen.toml", SCREEN.replace("green", "red"));
    shows("a red screen", is_red, 0.1);

    sandbox.write("mod/prefabs/screen.toml", SCREEN.replace("green", "grene"));
    game.wait_until("the error", || {
        game.output()
            .contains("screen.toml:1:40: there is no paint named `grene`")
    });
    shows(
        "the error in the window",
        |[r, g, b]| r > 200 && (80..130).contains(&g) && b < 90,
        0.001,
    );
    let before = game.settle();
    assert!(game.settle()["tick"] > before["tick"]);

    sandbox.write("mod/prefabs/screen.toml", SCREEN);
    shows("a green screen again", is_green, 0.1);
    game.interrupt();
    game.finish();
    assert_eq!(sandbox.run("audit run").status, Some(0));
}

#[test]
fn an_edit_to_its_tree_does_not_raise_a_fallen_enemy() {
    let sandbox = designer();
    let content =
        Arc::new(Content::load(Files::default().overlaid(&sandbox.path("mod")).unwrap()).unwrap());
    let mut scene = Scene::open(
        content.clone(),
        Opening::of(Stage::load("yard", &content).unwrap().into(), 0),
    );
    while scene.health("guard") > 0 {
        assert!(scene.flares() > 0);
        scene.shoot("guard");
    }
    sandbox.edit(
        "trees/watchman.xml",
        "<NextWaypoint/>",
        "<NextWaypoint/><AlwaysSuccess/>",
    );
    scene
        .session
        .hot_reload(HotReload::read(&content, scene.session.stages(), &[]).unwrap())
        .unwrap();
    scene.reread();
    assert_eq!(scene.health("guard"), 0);
}
