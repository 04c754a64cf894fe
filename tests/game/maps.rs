//! Levels from TrenchBroom.

use std::fs;

use bevy::prelude::*;
use serde_json::Value;
use skerry::content::piece::Showing;
use skerry::rules::stage::Stage;

use crate::harness::map::{Format, entity};
use crate::harness::process::Sandbox;
use crate::harness::{Scene, assert_near, content};

fn stage_of(text: &str) -> Stage {
    let sandbox = Sandbox::new();
    sandbox.write("yard.map", text);
    Stage::load(sandbox.path("yard.map").to_str().unwrap(), &content()).unwrap()
}

#[test]
fn each_format_gives_the_same_level_which_checks_bakes_and_is_won() {
    let sandbox = Sandbox::new();
    let runs = Format::ALL.map(|format| {
        sandbox.write("yard.map", format.yard());
        sandbox.run("simulate --level yard.map --record run").stdout
    });
    assert!(
        runs[0].contains("win") && runs.iter().all(|it| *it == runs[0]),
        "{runs:?}"
    );
    assert_eq!(sandbox.run("bake yard.map").status, Some(0));
    assert_eq!(sandbox.run("check yard.map").stdout, "no problems\n");

    fs::remove_file(sandbox.path("yard.map")).unwrap();
    assert_eq!(sandbox.run("replay run --verify").status, Some(0));
}

#[test]
fn everything_is_where_the_editor_put_it() {
    let stage = stage_of(&Format::Valve.yard());
    let level = &stage.level;
    assert!(level.title == "The Café Yard" && level.warnings.is_empty());
    assert_eq!(level.start.yaw_rad, 0.0);
    assert_eq!(
        level.enemies[0].part.patrol,
        [Vec3::new(-3.0, 0.0, -11.0), Vec3::new(3.0, 0.0, -11.0)]
    );
    let goal = &level.triggers[0];
    assert!(
        (goal.place.pose().rotation * goal.part.size)
            .abs()
            .abs_diff_eq(Vec3::new(10.0, 2.0, 5.5), 0.001)
    );
    assert_eq!(level.objectives[0].text, "Stop the guard");
    assert_near(level.cover[0].0.z, -6.5, 0.001);
    assert_eq!(level.scenery.lamps[0].at, Vec3::new(0.0, 3.0, -2.0));
    assert_near(
        stage
            .scenery
            .ray(Vec3::Y, Vec3::new(0.0, 1.0, -9.0))
            .unwrap()
            .point
            .z,
        -5.0,
        0.001,
    );
}

#[test]
fn another_games_map_loads_with_warnings_and_stand_ins_and_can_be_walked() {
    let brush = |least, most| Format::Standard.brush(least, most, "e1u1/floor3");
    let text = entity(
        "worldspawn",
        "wad=x.wad",
        &brush([-256, -256, 0], [256, 256, 16]),
    ) + &entity("info_player_start", "origin=32 0 40,angle=90", "")
        + &entity(
            "func_door",
            "speed=100",
            &brush([-256, 128, 16], [256, 144, 128]),
        )
        + &entity("monster_ogre", "origin=-64 0 40", "");
    let stage = stage_of(&text);
    let warnings: Vec<_> = stage
        .level
        .warnings
        .iter()
        .map(ToString::to_string)
        .collect();
    for word in [
        "`floor3`",
        "`func_door`",
        "`monster_ogre`",
        "no `light`",
        "nearest open floor, at [1.0, 0.5, 0.0]",
    ] {
        assert!(
            warnings
                .iter()
                .any(|it| it.contains(word) && it.contains("yard.map:")),
            "{word}: {warnings:#?}"
        );
    }
    assert_eq!(stage.level.scenery.pieces.len(), 3);

    let mut scene = Scene::on(stage.into(), 0).with("locomotion=smooth");
    scene.walk(Vec2::Y, 4.0);
    assert_near(scene.feet().z, -3.8, 0.05);
}

#[test]
fn a_fault_in_a_map_is_given_by_its_own_line() {
    let mistakes = [
        (
            "\"target\" \"east\"",
            "\"target\" \"est\"",
            "no waypoint named `est`",
            4,
        ),
        (
            "\"reach\" \"goal\"",
            "\"reach\" \"gaol\"",
            "no trigger named `gaol`",
            4,
        ),
        (
            "\"0 208 0\"",
            "\"0 208\"",
            "`origin` must be three numbers",
            2,
        ),
        (
            "( -160 160 0 ) ( -160 161 0 )",
            "( -160 160 0 ) ( -160 160 0 )",
            "in a line",
            1,
        ),
        (
            "( 64 176 96 ) ( 64 177 96 )",
            "( 64 176 ) ( 64 177 96 )",
            "number",
            0,
        ),
    ];
    for (from, to, cause, lines_into_its_block) in mistakes {
        let (sandbox, text) = (Sandbox::new(), Format::Valve.yard());
        let line =
            text[..text.find(from).unwrap()].matches('\n').count() + 1 - lines_into_its_block;
        sandbox.write("yard.map", text.replacen(from, to, 1));
        sandbox
            .run("simulate --level yard.map")
            .assert_failed_saying(&[&format!("yard.map:{line}:"), cause]);
    }
}

#[test]
fn every_entity_that_the_editor_is_told_of_is_known_to_the_importer() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mod/prefabs/my-statue.toml",
        "shapes = [{ box = [1, 2, 1], paint = 'brass' }]",
    );
    assert_eq!(sandbox.run("trenchbroom Skerry --mod mod").status, Some(0));
    let read = |name: &str| fs::read_to_string(sandbox.path(&format!("Skerry/{name}"))).unwrap();
    let config: Value = serde_json::from_str(&read("GameConfig.cfg")).unwrap();
    let definitions = read(config["entities"]["definitions"][0].as_str().unwrap());
    assert!(sandbox.path("Skerry/textures/skerry/flags.png").exists());
    assert!(
        definitions.contains(
            "@PointClass size(-16 -16 0, 16 16 64) color(170 170 170) = prefab_my_statue :"
        )
    );

    let headings = definitions.lines().filter(|it| it.starts_with('@')).skip(1);
    let classes: Vec<_> = headings
        .map(|it| it.split(" = ").nth(1).unwrap().split(' ').next().unwrap())
        .collect();
    for class in [
        "enemy_warden",
        "waypoint",
        "cover",
        "trigger_checkpoint",
        "light",
        "fixture_door",
    ] {
        assert!(classes.contains(&class), "{class}");
    }
    let placed = classes
        .iter()
        .filter(|it| !it.starts_with("prefab_") || it.contains("statue"));
    let placed = placed
        .filter(|it| !["objective", "scene"].contains(it))
        .zip(0..)
        .map(|(class, index)| {
            let (x, y) = (index % 4 * 64 - 96, 224 + index / 4 * 32);
            let brush = Format::Valve.brush([x, y, 0], [x + 16, y + 16, 64], "none");
            entity(
                class,
                &format!("origin={x} {y} 0"),
                if class.starts_with("trigger_") {
                    &brush
                } else {
                    ""
                },
            )
        });
    sandbox.write(
        "all.map",
        Format::Valve.yard() + &placed.collect::<String>(),
    );
    let report = sandbox.run("check all.map --mod mod").stdout;
    let is_expected =
        |line: &str| line.contains("not been baked") || line.contains("no floor or no room");
    assert!(report.lines().all(is_expected), "{report}");
}

/// Whether a wall right across the yard is seen, and whether it is solid. `holder` is given its brush.
fn wall(texture: &str, holder: impl Fn(&str) -> String) -> [bool; 2] {
    let brush = Format::Valve.brush([-160, 64, 0], [160, 80, 96], texture);
    let stage = stage_of(&(Format::Valve.yard() + &holder(&brush)));
    let mut pieces = stage.level.scenery.pieces.iter();
    [
        pieces.any(|it| it.pose.position.z == -2.25 && it.showing == Showing::Drawn),
        stage
            .scenery
            .ray(Vec3::Y, Vec3::new(0.0, 1.0, -4.0))
            .is_some(),
    ]
}

#[test]
fn what_the_editor_marks_as_unseen_or_not_solid_is_so() {
    let of = |class: &'static str| move |brush: &str| entity(class, "speed=1", brush);
    let textures = [
        "brick",
        "hint",
        "common/trigger",
        "*water1",
        "CLIP",
        "e1u1/sky1",
    ];
    assert_eq!(
        textures.map(|it| wall(it, of("func_detail"))),
        [
            [true; 2],
            [false; 2],
            [false; 2],
            [false; 2],
            [false, true],
            [false, true]
        ]
    );
    assert_eq!(
        ["func_illusionary", "func_areaportal"].map(|it| wall("brick", of(it))),
        [[true, false], [false; 2]]
    );
    let in_a_group_in_a_layer = |key: &'static str| {
        move |brush: &str| {
            entity(
                "func_group",
                &format!("_tb_type=_tb_layer,_tb_id=1,{key}=1"),
                "",
            ) + &entity("func_group", "_tb_type=_tb_group,_tb_id=2,_tb_layer=1", "")
                + &entity("func_wall", "_tb_group=2", brush)
        }
    };
    assert_eq!(
        ["_tb_layer_omit_from_export", "_tb_layer_hidden"]
            .map(|it| wall("brick", in_a_group_in_a_layer(it))),
        [[false; 2], [true; 2]]
    );
}

#[test]
fn a_large_map_loads_with_a_thousand_lights_a_repeated_name_and_odd_keys() {
    let brush = |least, most| Format::Standard.brush(least, most, "floor3");
    let lights =
        (0..1000).map(|it| entity("light", &format!("origin={it} 0 64,targetname=lit"), ""));
    let pit = entity("trigger_hurt", "targetname=pit", &brush([128; 3], [160; 3]));
    let text = entity(
        "worldspawn",
        "wad=x.wad",
        &brush([-256, -256, 0], [256, 256, 16]),
    ) + &lights.collect::<String>()
        + &entity(
            "light",
            "origin=0 0 64,_color=red,light=255 255 128 200,angles=up",
            "",
        )
        + &entity("light_torch_small_walltorch", "origin=0 32 64", "")
        + &entity("monster_ogre", "origin=0 0", "")
        + &pit.repeat(2);
    let stage = stage_of(&text);
    assert_eq!(
        [stage.level.scenery.lamps.len(), stage.level.triggers.len()],
        [1002, 2]
    );
    let warnings = Vec::from_iter(stage.level.warnings.iter().map(ToString::to_string)).concat();
    for word in [
        "`_color` must",
        "`light` must",
        "`origin` must",
        "`pit` is taken",
    ] {
        assert!(warnings.contains(word), "{word}: {warnings}");
    }
}
