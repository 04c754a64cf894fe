//! `skerry report`, on made-up frames and on those of an earlier version.

use std::fs;

use bevy::prelude::*;
use serde_json::Value;
use skerry::base::math::Pose;
use skerry::base::profiler::CostCategory;
use skerry::frame::timings::{FrameRow, Hitch, HitchCause, NoteKind};
use skerry::telemetry::RunInfo;
use skerry::telemetry::folder::{Destination, Folder};

use crate::harness::content;
use crate::harness::process::Sandbox;

const ODD_NAME: &str = "<img src=x onerror=\"document.title='run'\">";

/// A minute's walk up the range at 90 Hz, with the AI stalling on every so many frames.
fn walk(sandbox: &Sandbox, folder: &str, participant: &str, stall_every: u64) {
    let about = RunInfo {
        participant: Some(participant.into()),
        ..RunInfo::new(&content())
    };
    let mut folder = Folder::create(&Destination::Asked(sandbox.path(folder)), &about).unwrap();
    for frame in 0..5400 {
        let (at, is_stalled) = (
            Vec3::new(0.0, 1.6, frame as f32 / -200.0),
            (frame + 1) % stall_every == 0,
        );
        let mut row = FrameRow {
            frame,
            time_s: frame as f64 / 90.0,
            gpu_ms: Some(5.0),
            missed: Some(u32::from(is_stalled)),
            period_ms: Some(1000.0 / 90.0),
            input_to_display_ms: (frame % 50 == 0).then_some(30.0),
            head: Some(Pose::new(at, Quat::IDENTITY)),
            ..default()
        };
        row.spent[CostCategory::Ai] = if is_stalled { 15.0 } else { 0.2 };
        row.cpu_ms = row.spent.work_ms();
        let hitch = Hitch {
            missed: Some(1),
            length_ms: 22.2,
            cause: HitchCause::Own(CostCategory::Ai),
            cause_ms: Some(15.0),
            at: Some(at),
            events: Vec::new(),
        };
        let notes = [
            (frame == 0).then(|| NoteKind::Level {
                name: "range".into(),
            }),
            is_stalled.then_some(NoteKind::Hitch(hitch)),
        ];
        folder
            .write(
                &row,
                &notes
                    .into_iter()
                    .flatten()
                    .map(|it| row.note(it))
                    .collect::<Vec<_>>(),
            )
            .unwrap();
    }
    folder.flush().unwrap();
}

#[test]
fn strict_fails_a_run_that_broke_a_budget_and_only_that() {
    let sandbox = Sandbox::new();
    walk(&sandbox, "good", "Ada", 1000);
    walk(&sandbox, "bad", "Bo", 20);
    let good = sandbox.run("report good -o page.html --strict");
    assert_eq!(
        (good.status, good.stdout.as_str()),
        (Some(0), "Ada: within budget\n")
    );
    assert_eq!(sandbox.run("report bad -o page.html").status, Some(0));
    let bad = sandbox.run("report good bad -o page.html --strict");
    bad.assert_failed_saying(&["budgets broken: 3"]);
    for fault in [
        "Refreshes missed: 4.76 %, against 1.00 %",
        "AI, p99: 15.00 ms, against 0.56 ms",
    ] {
        assert!(bad.stdout.contains(fault), "{bad:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_browser_shows_two_participants_side_by_side_and_a_name_stays_text() {
    use std::os::unix::fs::MetadataExt;

    let _turn = crate::harness::display::take_turn();
    let sandbox = Sandbox::new();
    walk(&sandbox, "study/001", ODD_NAME, 20);
    walk(&sandbox, "study/002", "Bo", 1000);
    assert_eq!(sandbox.run("report study -o page.html").status, Some(0));
    let mut browser = std::process::Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args(["--disable-component-update", "--disable-sync", "--dump-dom"]);
    // It will not start as root with its sandbox on.
    browser.args((fs::metadata(sandbox.path("")).unwrap().uid() == 0).then_some("--no-sandbox"));
    browser
        .arg(format!(
            "--user-data-dir={}",
            sandbox.path("profile").display()
        ))
        .arg(sandbox.path("page.html"));
    let page = String::from_utf8(
        browser
            .output()
            .expect("scripts/test installs Chromium")
            .stdout,
    )
    .unwrap();
    for shown in [
        "<title>Skerry: frames and comfort</title>",
        "1 of 2 runs broke their budget.",
        "<th class=\"name\">&lt;img src=x onerror=",
        "<th class=\"name\">Bo</th>",
        "The commonest cause of a hitch was AI.",
        "270 hitches: 270 from AI.",
        "A map of range",
        "<polygon",
    ] {
        assert!(page.contains(shown), "no `{shown}` in {page}");
    }
    assert!(!page.contains("<img") && !page.contains("<script") && !page.contains("http://"));
}

#[test]
fn two_tuning_runs_say_what_differed_and_which_figures_moved_by_more_than_noise() {
    let sandbox = Sandbox::new();
    for (folder, stall_every, scale) in [("before", 20, "1.5"), ("after", 1000, "<1>")] {
        walk(&sandbox, folder, "", stall_every);
        let about = format!(
            r#"{{"version":3,"gpu":"The same","settings":{{"render_scale":"{scale}","turn":"snap"}}}}"#
        );
        sandbox.write(&format!("{folder}/run.json"), about);
    }
    assert_eq!(sandbox.run("report before after -o page").status, Some(0));
    let page = fs::read_to_string(sandbox.path("page")).unwrap();
    let changes = page
        .split("<section")
        .find(|it| it.contains("What changed"))
        .unwrap();
    let row = |name: &str| {
        changes
            .split("<tr>")
            .find(|it| it.starts_with(&format!("<th>{name}")))
    };
    assert!(
        row("render_scale")
            .unwrap()
            .contains("<td>1.5</td><td>&lt;1&gt;</td>")
    );
    assert_eq!([row("turn"), row("GPU<")], [None; 2]);
    for (name, wanted) in [
        ("AI, p99", "<td>-14.80 ± 0.00"),
        ("Refreshes missed", "yes, lower"),
        ("GPU time, median", "<td>no</td>"),
        ("Breaks in presence", "cannot be told"),
    ] {
        assert!(row(name).unwrap().contains(wanted), "{:?}", row(name));
    }
    assert!(page.contains("<tr><th>12</th><td>") && page.contains("<meter"));
}

#[test]
fn a_trace_has_each_frame_with_its_groups_inside_it() {
    let sandbox = Sandbox::new();
    walk(&sandbox, "run", "Ada", 1000);
    assert_eq!(
        sandbox
            .run("report run -o page.html --trace trace.json")
            .status,
        Some(0)
    );
    let trace: Value =
        serde_json::from_slice(&fs::read(sandbox.path("trace.json")).unwrap()).unwrap();
    let spans = |name: &str| {
        let named = trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["name"] == name);
        named
            .map(|it| (it["ts"].as_i64().unwrap(), it["dur"].as_i64().unwrap_or(0)))
            .collect::<Vec<_>>()
    };
    let (frames, minds) = (spans("frame"), spans("AI"));
    assert_eq!((frames.len(), spans("hitch").len()), (5400, 5));
    assert!(
        frames
            .windows(2)
            .all(|pair| pair[0].0 + pair[0].1 <= pair[1].0)
    );
    assert_eq!(frames, minds);
}

#[test]
fn version_1_opens_whole_and_a_later_version_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let frames = include_str!("../data/telemetry-1/frames.csv");
    sandbox.write("old/frames.csv", frames);
    sandbox.write("old/run.json", include_str!("../data/telemetry-1/run.json"));
    assert_eq!(
        sandbox
            .run("report old -o page.html --trace trace.json")
            .status,
        Some(0)
    );
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(
        page.contains(&format!(" {} frames", frames.lines().count() - 1))
            && page.contains("not measured")
    );
    sandbox.write("old/run.json", r#"{"version": 9}"#);
    sandbox
        .run("report old -o page.html")
        .assert_failed_saying(&["run.json", "version 9", "update Skerry"]);
}

#[test]
fn frames_that_were_cut_off_or_saved_by_a_spreadsheet_give_the_same_verdict_and_nonsense_is_named()
{
    let sandbox = Sandbox::new();
    walk(&sandbox, "run", "Ada", 20);
    let (frames, verdict) = (
        fs::read_to_string(sandbox.path("run/frames.csv")).unwrap(),
        sandbox.run("report run -o page.html").stdout,
    );
    let saved = format!(
        "\u{feff}{}",
        frames
            .replace(',', ";")
            .replace('.', ",")
            .replace('\n', "\r\n")
    );
    for file in [saved, format!("{frames}5400,60.0,7,1")] {
        sandbox.write("run/frames.csv", file);
        assert_eq!(sandbox.run("report run -o page.html").stdout, verdict);
    }
    sandbox
        .run("report run -o run/frames.csv")
        .assert_failed_saying(&["a run's own files"]);
    sandbox.write("run/frames.csv", frames.replacen("5.000", "five", 1));
    sandbox
        .run("report run -o page.html")
        .assert_failed_saying(&["frames.csv: line 2", "`gpu_ms` is `five`"]);
}

#[test]
fn budgets_that_leave_too_little_spare_are_refused_by_their_line() {
    let sandbox = Sandbox::new();
    let line = sandbox.edit("xr-config/budgets.toml", "physics = 0.07", "physics = 0.17");
    let ran = sandbox.run("simulate --level range --assets mod");
    ran.assert_failed_saying(&[&format!("budgets.toml:{line}:"), "come to 0.80"]);
}
