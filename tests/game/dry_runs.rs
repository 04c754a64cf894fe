//! Trials that simulated participants take, and the motion that is measured in them.

use std::fs;

use crate::harness::process::Sandbox;
use crate::harness::tables::TableRow;

fn number(row: &TableRow, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn a_dry_run_keeps_pace_in_every_way_of_moving_and_all_that_it_writes_says_that_it_is_simulated() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ways.toml",
        "title = 'Ways'\nseconds = 100\nconditions = [\n\
         { name = 'hop', settings = { locomotion = 'teleport', turn = 'snap' } },\n\
         { name = 'dash', settings = { locomotion = 'dash', turn = 'snap' } },\n\
         { name = 'walk', settings = { locomotion = 'smooth', turn = 'snap' } },\n\
         { name = 'glide', settings = { locomotion = 'smooth', turn = 'smooth' } }]",
    );
    let ran = sandbox.run("tune ways.toml --dry-run 4 --study study");
    assert!(
        ran.stdout.starts_with("Simulated sessions of `Ways`: 4,")
            && ran.stdout.contains(" minutes"),
        "{ran:?}"
    );
    let rows = sandbox.table("results");
    assert_eq!(rows.len(), 16);
    for row in &rows {
        assert_eq!(
            [&row["simulated"], &row["off_pace_s"]],
            ["TRUE", "0"],
            "{row:?}"
        );
        assert!(
            (80.0..105.0).contains(&number(row, "metres")) && number(row, "degrees") > 600.0,
            "{row:?}"
        );
    }
    let of = |name: &str, column| {
        number(
            rows.iter().find(|it| it["condition"] == name).unwrap(),
            column,
        )
    };
    let flows = ["hop", "walk", "glide"].map(|it| of(it, "optic_flow_deg_s"));
    assert!(
        flows[0] == 0.0 && flows[1] > 3.0 && flows[2] > flows[1] + 3.0,
        "{flows:?}"
    );
    assert!(
        of("hop", "teleports") > 25.0
            && of("dash", "teleports") > 25.0
            && of("walk", "teleports") == 0.0
    );
    for (file, mark) in [
        ("page.html", "<b>Simulated.</b>"),
        ("study/001/run.json", "\"simulated\":true"),
        ("study/001/ssq.csv", "simulated-1"),
    ] {
        assert!(
            fs::read_to_string(sandbox.path(file))
                .unwrap()
                .contains(mark),
            "{file}"
        );
    }
    let real = sandbox.run("tune ways.toml --study study");
    real.assert_failed_saying(&["has simulated participants"]);
}

#[test]
fn a_corridor_gives_more_optic_flow_than_open_ground_on_a_level_of_the_labs_own() {
    let flow = |walls: &str| {
        let sandbox = Sandbox::new();
        sandbox.write(
            "lab/field.toml",
            format!(
                "title = ''\nsea_m = -9\nstart = {{ at = [0, 0, 0] }}\ncourse = [[0, 0, 0], [0, 0, -30]]\n\
                 shapes = [{{ box = [10, 1, 80], at = [0, -1, -15], paint = 'flags' }}, {walls}]"
            ),
        );
        sandbox.write(
            "lab/walk.toml",
            "title = ''\nseconds = 10\nlevel = 'field.toml'\nsettings.locomotion = 'smooth'\nconditions = [{ name = 'a' }]",
        );
        let ran = sandbox.run("tune lab/walk.toml --dry-run 1 --study study");
        assert_eq!(ran.status, Some(0), "{ran:?}");
        number(&sandbox.table("results")[0], "optic_flow_deg_s")
    };
    let walls = "{ box = [0.2, 9, 80], at = [-1.1, 0, -15], repeat = 2, step = [2.2, 0, 0], paint = 'brick' }";
    // At 1 m/s, walls 1 m to each side give 9.6 degrees a second, and the floor adds a little.
    let [open, corridor] = ["", walls].map(flow);
    assert!(
        (9.0..12.0).contains(&corridor) && (1.0..4.0).contains(&open),
        "{open} and {corridor}"
    );
}
