//! `skerry check`, with a file for each problem that it knows.

use crate::harness::process::Sandbox;

/// Its `shapes` are left open.
const YARD: &str = "title = 'Yard'\nsea_m = -3\nstart = { at = [0, 0, 0] }\nshapes = [\n\
                    { box = [12, 1, 24], at = [0, -1, -8], paint = 'flags' },\n";
const LEVEL: &str = "mod/levels/yard.toml";
const GOAL: &str = "triggers = [{ name = 'end', effect = 'zone', at = [0, 0, -16] }]\n\
                    objectives = [{ text = 'Go on', reach = 'end' }]";

/// A wall across the yard, with an opening of this width and height. Its lintel is its last line.
fn wall(width_m: f32, height_m: f32) -> String {
    let (x, step) = (-3.0 - width_m / 2.0, 6.0 + width_m);
    format!(
        "{{ box = [6, 4, 0.3], at = [{x}, 0, -8], repeat = 2, step = [{step}, 0, 0], paint = 'brick' }},\n\
         {{ box = [{width_m}, 1, 0.3], at = [0, {height_m}, -8], paint = 'brick' }},"
    )
}

/// Writes a file and checks it. Each line that ends in `# !` must be blamed, in turn, for one of `causes`, and no other.
#[track_caller]
fn assert_blamed(sandbox: &Sandbox, path: &str, text: &str, causes: &[&str]) {
    sandbox.write(path, text);
    let ran = sandbox.run(&format!("check {path}"));
    let problems: Vec<_> = ran
        .stdout
        .lines()
        .filter(|it| !it.contains(": warning: ") && *it != "no problems")
        .collect();
    let lines: Vec<_> = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.ends_with("# !"))
        .map(|(_, number)| number)
        .collect();
    assert!(
        problems.len() == causes.len() && lines.len() == causes.len(),
        "{ran:#?}"
    );
    for ((problem, line), cause) in problems.iter().zip(lines).zip(causes) {
        let problem = problem.replace('\\', "/");
        assert!(
            problem.starts_with(&format!("{path}:{line}:")) && problem.contains(cause),
            "line {line}, {cause}: {ran:#?}"
        );
    }
    assert_eq!(ran.status, Some(i32::from(!causes.is_empty())));
}

#[track_caller]
fn assert_level_blamed(rest: &str, causes: &[&str]) {
    assert_blamed(&Sandbox::new(), LEVEL, &format!("{YARD}{rest}"), causes);
}

/// The same for one change to a shipped file, whose first line is to blame.
#[track_caller]
fn assert_edit_blamed(name: &str, from: &str, to: &str, cause: &str) {
    let sandbox = Sandbox::new();
    let line = sandbox.edit(name, from, to);
    let ran = sandbox.run(&format!("check mod/{name}"));
    let is_blamed = ran.stdout.contains(&format!("{name}:{line}:")) && ran.stdout.contains(cause);
    assert!(is_blamed && ran.status == Some(1), "line {line}: {ran:#?}");
}

#[test]
fn a_sound_level_has_no_problems() {
    assert_level_blamed(&format!("{}\n]\n{GOAL}", wall(1.2, 2.1)), &[]);
}

#[test]
fn every_broken_reference_in_a_file_is_reported() {
    let rest = "{ prefab = 'crayon' }, # !\n{ box = [1, 1, 1], paint = 'plonks' }, # !\n]\n\
                enemies = [{ name = 'a', archetype = 'ogre', at = [0, 0, -4] }] # !\n\
                scenes = [{ name = 'hello' }] # !\n\
                objectives = [{ text = 'Go on', reach = 'nowhere' }] # !";
    assert_level_blamed(
        rest,
        &["`crayon`", "`plonks`", "`ogre`", "`hello`", "`nowhere`"],
    );
}

#[test]
fn one_broken_file_does_not_hide_another() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mod/prefabs/statue.toml",
        "shapes = [{ prefab = 'plinth' }]",
    );
    sandbox.write(
        "mod/trees/spare.xml",
        "<root BTCPP_format='4'><BehaviorTree><Dance/></BehaviorTree></root>",
    );
    sandbox.edit(
        "enemies/watchman.toml",
        "tree = \"watchman\"",
        "tree = 'lost'",
    );
    sandbox.write(LEVEL, format!("{YARD}{{ prefab = 'crayon' }}]"));
    let ran = sandbox.run("check mod");
    ran.assert_failed_saying(&["4 problems"]);
    assert!(
        ["`plinth`", "`Dance`", "`lost`", "`crayon`"]
            .iter()
            .all(|it| ran.stdout.contains(it)),
        "{ran:#?}"
    );
}

#[test]
fn an_objective_behind_a_wall_or_a_door_whose_key_is_behind_it_is_unreachable() {
    assert_level_blamed(
        &format!("{}\n]\n{GOAL} # !", wall(0.2, 3.0)),
        &["unreachable"],
    );
    let locked = |key_z: i8| {
        let key = format!(
            "triggers = [{{ name = 'key', effect = 'item', prefab = 'key', at = [3, 0, {key_z}] }}, "
        );
        let door = "fixtures = [{ name = 'door', kind = 'door', at = [0, 0, -8], key = 'key' }]";
        format!(
            "{}\n]\n{door}\n{}",
            wall(1.2, 2.2),
            GOAL.replace("triggers = [", &key)
        )
    };
    assert_level_blamed(&locked(-3), &[]);
    assert_level_blamed(&(locked(-13) + " # !"), &["cannot get to `end`"]);
}

#[test]
fn a_low_doorway() {
    assert_level_blamed(
        &format!("{} # !\n]\n{GOAL}", wall(1.2, 1.9)),
        &["too low: it is 1.90 m high"],
    );
}

#[test]
fn an_enemy_too_wide_for_its_route() {
    let sandbox = Sandbox::new();
    let level = format!(
        "{YARD}{}\n]\nenemies = [{{ name = 'a', archetype = 'watchman', at = [0, 0, -3], patrol = [[0, 0, -14]] }}]",
        wall(1.2, 2.4)
    );
    assert_blamed(&sandbox, LEVEL, &level, &[]);
    sandbox.edit("enemies/watchman.toml", "radius_m = 0.35", "radius_m = 0.8");
    assert_blamed(&sandbox, LEVEL, &(level + " # !"), &["too wide"]);
}

#[test]
fn a_short_wind_up_and_an_unlit_one() {
    assert_edit_blamed(
        "enemies/watchman.toml",
        "wind_up_s = 0.65",
        "wind_up_s = 0.2",
        "at least 0.3 s",
    );
    assert_edit_blamed(
        "enemies/watchman.toml",
        "[attack]",
        "[attack]\nlight = { colour = '#000000' }",
        "light cannot be seen",
    );
}

#[test]
fn text_that_is_too_small() {
    let sign = "{ text = 'Keep to the lamps', at = [0, 1.6, -4], width_m = 0.6 }";
    let (tiny, far) = (sign.replace("0.6", "0.1"), sign.replace("1.6", "9"));
    assert_level_blamed(
        &format!("]\nsigns = [\n{sign},\n{tiny}, # !\n{far}, # !\n]"),
        &["too small"; 2],
    );
    let page = "rows = [\n{ widgets = ['health'], size_deg = 1 }, # !\n]";
    assert_blamed(&Sandbox::new(), "mod/wrist/tiny.toml", page, &["too small"]);
}

#[test]
fn flashing() {
    let keys: Vec<_> = (0..12u8)
        .map(|it| format!("{{ s = {}, to = {} }}", f32::from(it) / 10.0, it % 2 * 5))
        .collect();
    let strobe = format!(
        "\n[[light]] # !\nrole = 'a'\ncolour = '#ffffff'\nreach_m = 5\npower = [{}]",
        keys.join(", ")
    );
    assert_blamed(
        &Sandbox::new(),
        "mod/timelines/strobe.toml",
        &strobe,
        &["flashes"],
    );
    let emitter = "[arc] # !\nsprites = ['dot']\nper_second = 10\nlife_s = [0.05, 0.05]\nwidth_m = [1, 1]\ncolour = ['#ffffff', '#ffffff']\nlight_m = 8";
    assert_blamed(&Sandbox::new(), "mod/particles.toml", emitter, &["flashes"]);
}

#[test]
fn a_line_without_a_subtitle() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mod/audio/speech.ogg",
        include_bytes!("../../assets/audio/far_bell.ogg"),
    );
    let text = "[[audio]]\nclips = [\n{ speaker = 'Ann', says = 'Hello' },\n{ speaker = 'Ann', says = ' ' }, # !\n{ sound = 'speech' }, # !\n]";
    assert_blamed(
        &sandbox,
        "mod/timelines/mumble.toml",
        text,
        &["no subtitle"; 2],
    );
}

#[test]
fn a_stale_bake() {
    let sandbox = Sandbox::new();
    sandbox.write(LEVEL, format!("{YARD}]"));
    assert!(
        sandbox
            .run(&format!("check {LEVEL}"))
            .stdout
            .contains("warning: this level has not been baked")
    );
    sandbox.run("bake yard --assets mod --draft");
    assert!(
        sandbox
            .run(&format!("check {LEVEL}"))
            .stdout
            .contains("warning: its bake is only a draft")
    );
    sandbox.run("bake yard --assets mod");
    assert_eq!(
        sandbox.run(&format!("check {LEVEL}")).stdout,
        "no problems\n"
    );
    let moved = YARD.replace("12", "13").replace("'Yard'", "'Yard' # !");
    assert_blamed(&sandbox, LEVEL, &format!("{moved}]"), &["is stale"]);
}

#[test]
fn broken_budgets() {
    let rocks = "{ cylinder = [0.1, 1], sides = 32, at = [30, 0, 0], repeat = 3000, step = [0, 0, 0.1], solid = false, paint = 'rock' }, # !\n]";
    assert_level_blamed(rocks, &["300,000 triangles"]);
    let enemy = |it: u8| {
        format!(
            "{{ name = 'e{it}', archetype = 'watchman', at = [{}, 0, -{}] }},",
            i16::from(it % 7) - 3,
            4 + it / 7
        )
    };
    let crowd: Vec<_> = (0..51).map(enemy).collect();
    assert_level_blamed(
        &format!("]\nenemies = [\n{} # !\n]", crowd.join("\n")),
        &["50 enemies"],
    );
    assert_edit_blamed(
        "xr-config/budgets.toml",
        "144 = { input = 0.04",
        "144 = { input = 0.4",
        "spare",
    );
}

#[test]
fn a_file_that_is_not_there_or_is_no_content_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.toml", "milk = 2");
    for (path, cause) in [
        ("gone.toml", "cannot read"),
        ("gone.xml", "cannot read"),
        ("notes.toml", "what kind of content"),
    ] {
        let ran = sandbox.run(&format!("check {path}"));
        assert!(
            ran.status == Some(1) && ran.stdout.starts_with(path) && ran.stdout.contains(cause),
            "{ran:?}"
        );
    }
}

#[test]
fn a_level_is_blamed_for_a_fault_that_only_it_brings_out_in_another_file() {
    let sandbox = Sandbox::new();
    sandbox.write(LEVEL, format!("{YARD}]\nprops = [{{ name = 'a', prefab = 'crate', animation = 'keeper', at = [0, 0, -3] }}]"));
    let ran = sandbox.run(&format!("check {LEVEL}"));
    assert!(
        ran.status == Some(1) && ran.stdout.contains("keeper.toml:"),
        "{ran:?}"
    );
}

#[test]
fn a_folder_that_would_be_refused_as_a_mod_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.edit("presets.toml", "vignette = 0.8", "vignette = 0.1");
    let ran = sandbox.run("check mod");
    assert!(
        ran.status == Some(0) && ran.stdout.contains("warning: a mod cannot replace this"),
        "{ran:?}"
    );
    assert_eq!(sandbox.run("check --mod mod").status, Some(1));
}

#[test]
fn a_protocol_with_a_typo_is_still_read_as_a_protocol_wherever_it_is() {
    let text = "title = 'Turns'\nseconds = 8\n[[conditions]]\nname = 'a'\nsettings = { turn = 'smoth' } # !";
    assert_blamed(
        &Sandbox::new(),
        "study.toml",
        text,
        &["`turn` cannot be `smoth`"],
    );
}

#[test]
fn the_limit_that_was_broken_is_named_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write(
        LEVEL,
        format!("{YARD}]\nterns = [{}]", "{ at = [0, 0, 0] },".repeat(513)),
    );
    let said = sandbox.run(&format!("check {LEVEL}")).stdout;
    assert!(
        said.contains("there are 513 terns, and the limit is 512") && !said.contains("props"),
        "{said}"
    );
}

#[test]
fn a_mod_that_was_unzipped_one_folder_too_deep_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "data/mods/pier/pier-1.0/levels/yard.toml",
        format!("{YARD}]"),
    );
    let said = sandbox.run("check data/mods/pier").stdout;
    assert!(
        said.contains("warning: nothing here is used, because its files are one folder too deep"),
        "{said}"
    );
}

#[test]
fn a_floor_with_too_many_corners_is_refused_with_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mod/prefabs/row.toml",
        "shapes = [{ box = [0.3, 1, 0.3], yaw = 20, paint = 'flags', repeat = 100, step = [1.55, 0, 0] }]",
    );
    sandbox.write(
        LEVEL,
        "title = ''\nsea_m = -9\nstart = { at = [-2, 0, -2] }\nshapes = [\
         { box = [170, 1, 170], at = [77, -1, 77], paint = 'flags' },\
         { prefab = 'row', repeat = 100, step = [0, 0, 1.55] }]",
    );
    let said = sandbox.run("check mod").stdout;
    assert!(said.contains("corners, and the limit is 65535"), "{said}");
}

#[test]
fn it_warns_of_scenery_that_looks_loose_and_of_things_that_do_not_rest() {
    let (sandbox, tin) = (Sandbox::new(), "box = [0.1, 0.15, 0.1], paint = 'iron'");
    let rest = format!(
        "{{ {tin}, at = [1, 0, -2] }},\n{{ {tin}, at = [2, 0, -2], fixed = true }},\n{{ prefab = 'mug', at = [3, 0, -2], fixed = true }}]\n\
         things = [{{ kind = 'book', at = [0, 0, -3] }},\n{{ kind = 'book', at = [1, 0.5, -3] }}]\n{GOAL}"
    );
    sandbox.write(LEVEL, format!("{YARD}{rest}"));
    let ran = sandbox.run(&format!("check {LEVEL}"));
    let warnings = Vec::from_iter(
        ran.stdout
            .lines()
            .filter(|it| it.contains(": warning: ") && !it.contains("baked")),
    );
    let expected = [
        (6, "looks loose"),
        (8, "elsewhere can be picked up"),
        (10, "does not rest"),
    ];
    assert_eq!(warnings.len(), expected.len(), "{ran:#?}");
    for (line, cause) in expected {
        assert!(
            warnings
                .iter()
                .any(|it| it.contains(&format!("yard.toml:{line}:")) && it.contains(cause)),
            "{ran:#?}"
        );
    }
}
