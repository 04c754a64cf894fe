//! Mods, and what they may not do.

use std::fs;
use std::path::Path;

use crate::harness::Scene;
use crate::harness::process::Sandbox;

const FILES: [&str; 4] = [
    "levels/breakwater.toml",
    "enemies/duellist.toml",
    "trees/duellist.xml",
    "wrist/tally.toml",
];

fn with_the_example_in(folder: &str) -> Sandbox {
    let (sandbox, example) = (
        Sandbox::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/example-mod"),
    );
    for file in FILES {
        sandbox.write(
            &format!("{folder}/{file}"),
            fs::read(example.join(file)).unwrap(),
        );
    }
    sandbox
}

#[test]
fn once_installed_the_example_adds_a_level_an_enemy_a_tree_and_a_page() {
    let play = "simulate --level breakwater --set wrist_page=tally";
    Sandbox::new()
        .run("simulate --set wrist_page=tally")
        .assert_failed_saying(&["`tally`", "status"]);
    let sandbox = with_the_example_in("data/mods/example");
    assert_eq!(sandbox.run(play).lines()[0]["outcome"], "win");

    sandbox.run(&format!("{play} --bot idle --seconds 40 --record run"));
    let events = sandbox.history("run");
    assert!(
        events
            .iter()
            .any(|it| it["kind"] == "telegraph" && it["archetype"] == "duellist")
    );
    assert!(
        events
            .iter()
            .any(|it| it["kind"] == "damage" && it["amount"] == 30)
    );
    assert_eq!(sandbox.run("audit run").status, Some(0));
}

#[test]
fn a_save_and_the_settings_outlive_a_mod_that_breaks_or_goes() {
    let sandbox = with_the_example_in("data/mods/example");
    sandbox.write("data/settings.toml", "version = 1\nwrist_page = 'Tally'");
    sandbox.run("simulate --seconds 2 --record run");
    sandbox.write("data/mods/example/levels/breakwater.toml", "title = ");
    assert_eq!(
        sandbox.run("simulate --from run --seconds 1").lines()[0]["ticks"],
        270
    );
    fs::remove_dir_all(sandbox.path("data/mods")).unwrap();
    assert_eq!(
        sandbox.run("simulate --from run --seconds 1").lines()[0]["ticks"],
        270
    );
}

#[test]
fn a_mod_cannot_get_round_the_promises_though_a_players_own_files_can() {
    let attempts = [
        ("shaders/sky.wgsl", "fn ", "fn ", "cannot replace this"),
        (
            "xr-config/bindings/index.toml",
            "grip",
            "grip",
            "cannot replace this",
        ),
        (
            "presets.toml",
            "vignette = 0.8",
            "vignette = 0",
            "cannot replace this",
        ),
        (
            "prefabs/rivet.toml",
            "shapes",
            "shapes",
            "cannot replace this",
        ),
        (
            "tuning.toml",
            "gravity_m_s2 = 9.81",
            "gravity_m_s2 = 300",
            "cannot change [body]",
        ),
        (
            "enemies/watchman.toml",
            "[attack]",
            "[attack]\nlight = { colour = '#000000' }",
            "light cannot be seen",
        ),
        (
            "enemies/watchman.toml",
            "[attack]",
            "[attack]\nsound = 'hush'",
            "sound cannot be heard",
        ),
        (
            "enemies/watchman.toml",
            "[attack]",
            "[attack]\nsound = 'hush_at_first'",
            "sound cannot be heard",
        ),
        (
            "prefabs/watchman.toml",
            "at = [0, 0.18, -0.16]",
            "at = [0, -500, 0]",
            "light cannot be seen",
        ),
        (
            "look.toml",
            "signal = { colour = \"#ffffff\"",
            "signal = { colour = '#000000'",
            "`signal`",
        ),
    ];
    for (file, from, to, cause) in attempts {
        let sandbox = Sandbox::new();
        sandbox.edit(file, from, to);
        for (name, layer) in [
            ("hush", "gain = 0, length_s = 1"),
            ("hush_at_first", "gain = 1, attack_s = 29, length_s = 30"),
        ] {
            if to.contains(&format!("'{name}'")) {
                sandbox.write(
                    "mod/sounds.toml",
                    format!("{name} = [{{ wave = 'sine', hz = [90, 90], {layer} }}]"),
                );
            }
        }
        let run = |flag| sandbox.run(&format!("simulate --level range --seconds 1 {flag} mod"));
        run("--mod").assert_failed_saying(&[cause]);
        assert_eq!(run("--assets").status, Some(0), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn a_mod_cannot_read_or_write_outside_its_folder() {
    let secret = "title = 'sesame";
    for (link, target) in [
        ("mod/levels/yard.toml", "outside/yard.toml"),
        ("mod/levels", "outside"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("outside/yard.toml", secret);
        fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
        sandbox
            .run("simulate --level yard --mod mod")
            .assert_failed_saying(&["not a plain file inside"]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("yard.toml", secret);
    fs::create_dir_all(sandbox.path("mod/light")).unwrap();
    std::os::unix::fs::symlink(
        sandbox.path("yard.toml"),
        sandbox.path("mod/light/range.light"),
    )
    .unwrap();
    sandbox
        .run("bake range --draft --mod mod")
        .assert_failed_saying(&["not a plain file inside"]);
    assert_eq!(
        fs::read_to_string(sandbox.path("yard.toml")).unwrap(),
        secret
    );
    sandbox.edit(
        "tuning.toml",
        "first_level = \"landing\"",
        "first_level = 'yard.toml'",
    );
    sandbox
        .run("simulate --mod mod")
        .assert_failed_saying(&["tuning.toml:", "no level named `yard.toml`"]);
}

#[test]
fn a_hazard_whose_marks_are_buried_is_raised_or_does_no_harm() {
    for (depth_m, hurts) in [(0.3, true), (0.8, false), (5.0, false)] {
        let hazard = format!(
            "triggers = [{{ name = 'oil', effect = {{ hurt = 5 }}, prefab = 'burning-oil', at = [0, -{depth_m}, 0], size = [3, 6, 3] }}]"
        );
        let mut scene = Scene::new("", &hazard);
        scene.wait(1.0);
        assert_eq!(
            (scene.count("damage") > 0, scene.at("oil").y.abs() < 0.01),
            (hurts, hurts),
            "{depth_m}"
        );
    }
}
