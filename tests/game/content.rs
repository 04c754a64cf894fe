//! Content files, as people really write them.

use bevy::prelude::*;
use proptest::prelude::*;

use crate::harness::process::Sandbox;
use crate::harness::{content, seeded, stage};

const LANDING: &str = "levels/landing.toml";
const TREE: &str = "trees/watchman.xml";
const BINDINGS: &str = "xr-config/bindings/index.toml";

#[test]
fn a_broken_file_gives_its_name_line_and_cause() {
    let mistakes = [
        (
            LANDING,
            "paint = \"planks\"",
            "paint = \"plonks\"",
            "no paint named `plonks`",
        ),
        (
            LANDING,
            "prefab = \"crane\"",
            "prefab = \"crayon\"",
            "no prefab named `crayon`",
        ),
        (
            LANDING,
            "box = [3.4, 0.16, 14]",
            "box = [3.4, 0, 14]",
            "at least 0.002 m",
        ),
        (
            LANDING,
            "box = [3.4, 0.16, 14]",
            "box = [3.4, nan, 14]",
            "this number must be",
        ),
        (
            LANDING,
            "box = [3.4, 0.16, 14]",
            "bax = [3.4, 0.16, 14]",
            "unknown field `bax`",
        ),
        (
            LANDING,
            "repeat = 7",
            "repeat = 60000",
            "more than 20000 shapes",
        ),
        (
            LANDING,
            "title = \"The Landing\"",
            "title = \"The Landing",
            "string",
        ),
        (
            LANDING,
            "at = [0, 1.4, 21] }",
            "at = [9, 1.4, 21] }",
            "no floor",
        ),
        (
            LANDING,
            "reach = \"works-key\"",
            "reach = \"work-key\"",
            "no trigger named",
        ),
        (
            LANDING,
            "name = \"yard-watchman\"",
            "name = \"quay-watchman\"",
            "used twice",
        ),
        (
            LANDING,
            "drives = \"hoist\"",
            "drives = \"host\"",
            "no earlier door or lift",
        ),
        (
            "presets.toml",
            "vignette = 0.6",
            "vignette = 6",
            "from 0 to 1",
        ),
        (TREE, "<Chase/>", "<Chaze/>", "no leaf named `Chaze`"),
        (
            TREE,
            "<Wait seconds=\"2\"/>",
            "<Wait seconds=\"soon\"/>",
            "needs `seconds`",
        ),
        (
            TREE,
            "</Sequence>",
            "</Fallback>",
            "expected 'Sequence' tag",
        ),
        (TREE, "<Strike/>", "<Inverter/>", "exactly one child"),
        (
            TREE,
            "<Chase/>",
            "<Chase within='2'/>",
            "no port of Chase named `within`",
        ),
        (
            TREE,
            "<Strike/>",
            "<Strike attack='kick'/>",
            "one of attack",
        ),
        (
            TREE,
            "target=\"{lead}\"",
            "target='{health}'",
            "no point on the blackboard named `health`",
        ),
        (
            TREE,
            "key=\"{health}\"",
            "key='{lead}'",
            "no number on the blackboard named `lead`",
        ),
        (
            "enemies/riveter.toml",
            "sound = \"rivet_charge\"",
            "sound = 'hush'",
            "no such sound",
        ),
        (
            "enemies/riveter.toml",
            "joint = \"muzzle\"",
            "joint = 'nose'",
            "no joint named `nose`",
        ),
        (
            "animations/fender.toml",
            "torso = ",
            "trunk = ",
            "no joint named `trunk`",
        ),
        (
            "particles.toml",
            "[flash]\nsprites = [\"dot\"]",
            "[flash]\nsprites = []",
            "some `sprites`",
        ),
        (TREE, "ID=\"Alert\"", "ID='Alret'", "nothing runs this tree"),
        (
            "sounds.toml",
            "shot = [",
            "shoot = [",
            "no sound of this name",
        ),
        ("captions.toml", "blast = ", "blest = ", "has no `blest`"),
        (
            BINDINGS,
            "left/input/trigger/value",
            "left/input/trigger value",
            "not an OpenXR path",
        ),
        (
            BINDINGS,
            "trigger = ",
            "triger = ",
            "unknown variant `triger`",
        ),
        (
            "enemies/watchman.toml",
            "wind_up_s = 0.65",
            "wind_up_s = 0.1",
            "at least 0.3 s",
        ),
        (
            "enemies/watchman.toml",
            "tree = \"watchman\"",
            "tree = \"lost\"",
            "trees/ named `lost`",
        ),
        (
            "prefabs/lantern.toml",
            "{ cylinder = [0.05, 0.07], sides = 6, at = [0, 0.26, 0], paint = \"brass\" }",
            "{ prefab = \"lantern\" }",
            "hold each other",
        ),
        (
            "tuning.toml",
            "step_m = 0.4",
            "step_m = -0.4",
            "this number must be",
        ),
    ];
    for (file, from, to, cause) in mistakes {
        let sandbox = Sandbox::with_old_landing();
        let line = sandbox.edit(file, from, to);
        sandbox
            .run("simulate --level landing --assets mod")
            .assert_failed_saying(&[&format!("{file}:{line}:"), cause]);
    }
}

#[test]
fn a_missing_level_or_folder_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .run("simulate --level attic")
        .assert_failed_saying(&["levels/attic.toml", "landing, lantern"]);
    sandbox
        .run("play --level attic.toml")
        .assert_failed_saying(&["attic.toml", "cannot read"]);
    sandbox
        .run("simulate --assets attic")
        .assert_failed_saying(&["attic", "cannot open this folder"]);
}

#[test]
fn files_saved_on_windows_play_the_same() {
    let timelines = content().files.list("timelines", "toml");
    let timeline = timelines
        .into_values()
        .find(|it| it.contains("landing"))
        .unwrap();
    let sandbox = Sandbox::new();
    for file in [
        LANDING,
        TREE,
        BINDINGS,
        "tuning.toml",
        "prefabs/crate.toml",
        &timeline,
    ] {
        let text = content()
            .files
            .read(file)
            .unwrap()
            .text()
            .replace('\n', "\r\n");
        let text = text.replace("\"masonry\"", "\"Masonry\"");
        sandbox.write(&format!("mod/{file}"), format!("\u{feff}{text}"));
    }
    let clean = sandbox.run("simulate --level landing").stdout;
    assert!(clean.contains("win"));
    assert_eq!(
        sandbox.run("simulate --level landing --assets mod").stdout,
        clean
    );
}

#[test]
fn a_catalogue_that_is_laid_over_adds_to_the_embedded_one() {
    let sandbox = Sandbox::with_old_landing();
    sandbox.write(
        "mod/sounds.toml",
        "gong = [{ wave = 'sine', hz = [90, 90], gain = 1, length_s = 1 }]",
    );
    sandbox.write(
        "mod/things.toml",
        "stone = { prefab = 'net-float', mass_kg = 1 }",
    );
    sandbox.write("mod/look.toml", "[paints]\nteal = { colour = '#008080' }");
    sandbox.edit(LANDING, "paint = \"planks\"", "paint = 'teal'");
    sandbox.edit("enemies/riveter.toml", "\"rivet_charge\"", "'gong'");
    sandbox.edit(LANDING, "kind = \"float\"", "kind = 'stone'");
    assert_eq!(
        sandbox.run("simulate --level landing --assets mod").lines()[0]["outcome"],
        "win"
    );
}

#[test]
fn one_tree_serves_every_state_of_an_enemy_whose_file_has_no_others() {
    let sandbox = Sandbox::with_old_landing();
    let tree = "<ReactiveFallback><Strike/><Chase/><GoToWaypoint/></ReactiveFallback>";
    sandbox.write(
        &format!("mod/{TREE}"),
        format!("<root BTCPP_format='4'><BehaviorTree>{tree}</BehaviorTree></root>"),
    );
    sandbox.run("simulate --level landing --assets mod --record run");
    assert!(
        sandbox
            .history("run")
            .iter()
            .any(|event| event["kind"] == "telegraph")
    );
}

#[test]
fn an_enemy_with_a_short_reach_still_comes_near_enough_to_strike() {
    let sandbox = Sandbox::new();
    sandbox.edit("enemies/watchman.toml", "range_m = 1.8", "range_m = 1.0");
    assert_eq!(
        sandbox
            .run("simulate --level landing --assets mod --bot idle")
            .lines()[0]["outcome"],
        "lose"
    );
}

#[test]
fn nesting_past_the_limits_is_refused() {
    for depth in [100, 1000, 100_000] {
        let sandbox = Sandbox::new();
        let nested = format!(
            "{}<Strike/>{}",
            "<Inverter>".repeat(depth),
            "</Inverter>".repeat(depth)
        );
        sandbox.edit(TREE, "<Strike/>", &nested);
        sandbox
            .run("simulate --level landing --assets mod")
            .assert_failed_saying(&[TREE, "at most"]);
        sandbox.write("deep.toml", format!("shapes = {}", "[".repeat(depth)));
        sandbox
            .run("simulate --level deep.toml")
            .assert_failed_saying(&["deep.toml:1:"]);
    }
}

#[test]
fn a_hazard_must_be_marked() {
    let hazard = "[[triggers]]\nname = 'trap'\neffect = { hurt = 5 }\nat = [0, 0, -3]";
    let error = stage("", hazard).err().unwrap().to_string();
    assert!(
        error.contains("test.toml:6:") && error.contains("needs a `prefab`"),
        "{error}"
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_clutter_gives_a_navmesh_whose_paths_meet_no_wall(
        clutter in prop::collection::vec((-15.0..15.0f32, 2.5..15.0f32, 0.1..3.0f32, 0.0..90.0f32), 1..25),
    ) {
        let shape = |(x, z, width, yaw)| {
            format!("{{ box = [{width}, 2.5, 0.6], at = [{x}, 0, -{z}], yaw = {yaw}, paint = 'brick' }}")
        };
        let shapes: Vec<String> = clutter.into_iter().map(shape).collect();
        let stage = stage(&shapes.join(","), "").unwrap();
        for x in [-12.0, -4.0, 4.0, 12.0] {
            let path = stage.navmesh.path(Vec3::ZERO, Vec3::new(x, 0.0, -18.5)).unwrap();
            prop_assert!(path.windows(2).all(|leg| stage.scenery.is_clear(leg[0] + Vec3::Y, leg[1] + Vec3::Y)));
        }
    }
}
