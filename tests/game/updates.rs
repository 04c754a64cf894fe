//! Going on with a released save, after an update has changed its level or the story round it.

use std::fs;

use serde_json::Value;
use skerry::base::math::Tick;
use skerry::content::{Files, released};
use skerry::history::History;
use skerry::history::file::RecordingReader;
use skerry::state::ObjectId;

use crate::harness::process::Sandbox;

const OLD_LANDING: &str = include_str!("../data/landing-0.1.toml");
/// In the sample of version 1, the key has been taken and the checkpoint after it passed.
const PAST_THE_YARD_GATE: u32 = 1700;

fn with_sample(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let sample = format!("{}/tests/data/{name}.skerry", env!("CARGO_MANIFEST_DIR"));
    sandbox.write("save", fs::read(sample).unwrap());
    sandbox
}

fn state(sandbox: &Sandbox, name: &str, tick: u32) -> History {
    RecordingReader::open(&sandbox.path(name))
        .unwrap()
        .seek(Tick(tick))
        .unwrap()
        .history
}

fn last_tick(sandbox: &Sandbox, name: &str) -> u32 {
    RecordingReader::open(&sandbox.path(name)).unwrap().last.0
}

fn tick_of(sandbox: &Sandbox, checkpoint: &str) -> u32 {
    let events = sandbox.history("save");
    let event = events
        .iter()
        .find(|it| it["kind"] == "checkpoint" && it["name"] == checkpoint);
    event.unwrap()["tick"].as_u64().unwrap() as u32
}

/// Plays on to a win, and gives the run's summary and what it said. The save must be left as it was.
#[track_caller]
fn play_on(sandbox: &Sandbox, arguments: &str) -> (Value, String) {
    let before = fs::read(sandbox.path("save")).unwrap();
    let ran = sandbox.run(&format!("simulate --from save --record onward {arguments}"));
    assert_eq!(
        (ran.status, &ran.lines()[0]["outcome"]),
        (Some(0), &"win".into()),
        "{ran:?}"
    );
    assert!(fs::read(sandbox.path("save")).unwrap() == before);
    assert_eq!(sandbox.run("audit onward").status, Some(0));
    (ran.lines().remove(0), ran.stderr)
}

/// The sample of version 1, under an update whose story is this `landing` and then `range`.
fn updated(landing: &str) -> Sandbox {
    let sandbox = with_sample("version-1");
    sandbox.write("mod/levels/landing.toml", landing);
    sandbox.edit(
        "tuning.toml",
        "[\"works\", \"wreck\", \"lantern\"]",
        "[\"range\"]",
    );
    sandbox
}

fn moved_east(level: &str, metres: f64) -> String {
    fn shift(value: &mut toml::Value, is_point: bool, metres: f64) {
        match value {
            toml::Value::Table(table) => table
                .iter_mut()
                .for_each(|(key, it)| shift(it, key == "at" || key == "patrol", metres)),
            toml::Value::Array(point) if is_point && !point[0].is_array() => {
                point[0] = (point[0].clone().try_into::<f64>().unwrap() + metres).into()
            }
            toml::Value::Array(items) => {
                items.iter_mut().for_each(|it| shift(it, is_point, metres))
            }
            _ => {}
        }
    }
    let mut level = toml::Value::Table(level.parse().unwrap());
    shift(&mut level, false, metres);
    toml::to_string(&level).unwrap()
}

fn with_shapes(shapes: &str) -> String {
    OLD_LANDING.replacen("shapes = [", &format!("shapes = [{shapes},"), 1)
}

#[test]
fn after_an_edit_play_goes_on_from_the_latest_place_that_is_sound_with_what_the_player_had_there() {
    let stood = state(&with_sample("version-1"), "save", PAST_THE_YARD_GATE)
        .player()
        .feet
        .position;
    let pillar = format!("{{ box = [0.7, 3, 0.7], at = {stood}, paint = 'flags' }}");
    let cell = [
        [-1.5, -20.4, 0.2, 2.2],
        [0.5, -20.4, 0.2, 2.2],
        [-0.5, -19.4, 2.2, 0.2],
        [-0.5, -21.4, 2.2, 0.2],
    ]
    .map(|[x, z, wide, deep]| {
        format!("{{ box = [{wide}, 3, {deep}], at = [{x}, 3.8, {z}], paint = 'flags' }}")
    });
    let first_objective = "[[objectives]]\ntext = \"Follow the lamps up to the cottages\"\nhint = \"Take the steps, the ladder or the ramp\"\nreach = \"sea-wall\"";
    assert!(OLD_LANDING.contains(first_objective));
    let edits = [
        (with_shapes(&pillar), Some("yard-gate")),
        (moved_east(OLD_LANDING, 40.0), Some("yard-gate")),
        (OLD_LANDING.replace(first_objective, ""), Some("yard-gate")),
        (
            OLD_LANDING.replace("\"yard-gate\"", "\"gate\""),
            Some("sea-wall"),
        ),
        (
            with_shapes(&cell.join(",")).replace("size = [5, 3, 8]", "size = [1, 3, 1]"),
            Some("sea-wall"),
        ),
        (OLD_LANDING.replace("works-key", "iron-key"), None),
        (OLD_LANDING.replace("door-watchman", "sentry"), None),
    ];
    for (number, (landing, checkpoint)) in edits.iter().enumerate() {
        let sandbox = updated(landing);
        let (summary, said) = play_on(
            &sandbox,
            &format!("--tick {PAST_THE_YARD_GATE} --assets mod"),
        );
        let place = checkpoint.map_or("from its start", |_| "from a checkpoint");
        assert!(said.contains(place), "edit {number}: {said}");
        assert_eq!(summary["levels"], serde_json::json!(["landing", "range"]));

        let had = state(
            &sandbox,
            "save",
            checkpoint.map_or(0, |name| tick_of(&sandbox, name)),
        );
        let has = state(&sandbox, "onward", PAST_THE_YARD_GATE + 1);
        let belongings = |it: &History| {
            (
                it.game().score,
                it.game().lives,
                (it.player().pistol.flares, it.player().pistol.loaded),
                it.player().health,
            )
        };
        assert_eq!(belongings(&has), belongings(&had), "edit {number}");
        if let Some(name) = checkpoint {
            let place = has.objects()[*name].place.unwrap().position;
            assert!(
                place.distance(has.player().feet.position) < 0.1,
                "edit {number}"
            );
        }
    }
}

#[test]
fn an_edit_that_the_game_does_not_depend_on_costs_no_progress() {
    let lamp =
        "lamps = [{ at = [0, 9, 0], colour = '#ffffff', power = 1, reach_m = 3 }]\nshapes = [";
    let sandbox = updated(&format!(
        "# Retitled\n{}",
        OLD_LANDING
            .replace("The Landing", "Ashore")
            .replacen("shapes = [", lamp, 1)
    ));
    let (_, said) = play_on(
        &sandbox,
        &format!("--tick {PAST_THE_YARD_GATE} --assets mod"),
    );
    assert!(!said.contains("has changed"), "{said}");
    let [had, has] =
        ["save", "onward"].map(|name| state(&sandbox, name, PAST_THE_YARD_GATE).state_hash());
    assert_eq!(had, has);
}

#[test]
fn a_story_goes_on_after_its_enemies_timelines_and_prefabs_are_renamed_and_a_chapter_is_put_before_it()
 {
    let sandbox = with_sample("story-0.2");
    let files = &crate::harness::content().files;
    let released = Files::default().with_released(released::second());
    let mut landing = released
        .read("levels/landing.toml")
        .unwrap()
        .text()
        .to_owned();
    for (old_file, new_file, old_use, new_use) in [
        (
            "enemies/watchman",
            "enemies/guard",
            "archetype = \"watchman\"",
            "archetype = 'guard'",
        ),
        (
            "prefabs/barrel",
            "prefabs/cask",
            "prefab = \"barrel\"",
            "prefab = 'cask'",
        ),
        (
            "timelines/landing-key",
            "timelines/found",
            "name = \"landing-key\"",
            "name = 'landing-key', timeline = 'found'",
        ),
    ] {
        let text = files.read(&format!("{old_file}.toml")).unwrap();
        sandbox.write(&format!("mod/{new_file}.toml"), text.text());
        assert!(landing.contains(old_use));
        landing = landing.replace(old_use, new_use);
    }
    sandbox.write("mod/levels/landing.toml", landing);
    sandbox.edit(
        "tuning.toml",
        "first_level = \"landing\"",
        "first_level = \"range\"",
    );
    sandbox.edit(
        "tuning.toml",
        "[\"works\", \"wreck\", \"lantern\"]",
        "[\"landing\"]",
    );
    let (summary, said) = play_on(&sandbox, "--assets mod");
    assert!(said.contains("from a checkpoint"), "{said}");
    assert_eq!(summary["levels"], serde_json::json!(["landing"]));
    let (had, has) = (
        state(&sandbox, "save", tick_of(&sandbox, "sea-wall")),
        state(&sandbox, "onward", last_tick(&sandbox, "save") + 1),
    );
    assert_eq!(
        (&has.story().flags, has.game().score),
        (&had.story().flags, had.game().score)
    );
    assert!(has.game().score > 0 && has.objects().contains_key(ObjectId::PLAYER));
}

#[test]
fn a_story_that_was_won_goes_on_into_a_chapter_that_has_been_added_after_it() {
    let sandbox = updated(OLD_LANDING);
    let (summary, said) = play_on(&sandbox, "--assets mod");
    assert!(said.contains("next chapter"), "{said}");
    assert_eq!(summary["levels"], serde_json::json!(["range"]));
    assert_eq!(
        state(&sandbox, "onward", last_tick(&sandbox, "save") + 1)
            .game()
            .score,
        state(&sandbox, "save", u32::MAX).game().score
    );
}

#[test]
fn a_released_story_is_replayed_as_it_was_whatever_has_become_of_its_level() {
    use skerry::content::{Content, Files};
    use skerry::session::{GameView, Recorded, Replay};

    let sandbox = with_sample("story-0.2");
    sandbox.write("mod/levels/landing.toml", moved_east(OLD_LANDING, 40.0));
    let updated = Content::load(Files::default().overlaid(&sandbox.path("mod")).unwrap()).unwrap();
    let recorded = Recorded::open(&sandbox.path("save"), &updated.into(), &[]).unwrap();
    let replay = Replay::new(recorded.into(), Tick(100)).unwrap();
    assert!(
        replay
            .stage()
            .level
            .start
            .position
            .distance(replay.history().player().feet.position)
            < 10.0
    );
}

/// A quay with a drop that cannot be climbed, and two checkpoints below that. `AT` is for `rest` to use.
fn write_drop(sandbox: &Sandbox, rest: &str, at: &str) {
    sandbox.write(
        "mod/timelines/news.toml",
        "signal = [{ s = 1, flag = 'heard' }]",
    );
    let level = format!(
        "title = ''\nsea_m = -6\nstart = {{ at = [0, 0, 0] }}\nshapes = [\
         {{ box = [6, 5, 14], at = [0, -5, -5], paint = 'planks' }},\
         {{ box = [6, 2.5, 40], at = [0, -5, -32], paint = 'planks' }}]\n{rest}\n\
         triggers = [{{ name = 'foot', effect = 'checkpoint', at = [0, -2.5, -17], size = [6, 2, 6] }},\
         {{ name = 'middle', effect = 'checkpoint', at = [0, -2.5, -25], size = [6, 2, 6] }},\
         {{ name = 'spot', effect = 'zone', at = AT, size = [6, 2, 5] }},\
         {{ name = 'end', effect = 'zone', at = [0, -2.5, -48], size = [6, 2, 5] }}]"
    );
    sandbox.write("mod/levels/drop.toml", level.replace("AT", at));
}

const BELOW: &str = "[1, -2.5, -42]";

#[test]
fn a_checkpoint_is_not_sound_once_anything_that_is_needed_has_been_moved_behind_it() {
    for (needed, awaited) in [
        (
            "things = [{ name = 'cog', kind = 'cog', at = AT }]\nprops = [{ name = 'it', prefab = 'cog', at = [0, -1.5, -44], takes = 'cog' }]",
            "when = ['it']",
        ),
        (
            "enemies = [{ name = 'it', archetype = 'watchman', at = AT }]",
            "defeat = ['it']",
        ),
        (
            "scenes = [{ name = 'news', when = ['spot'] }]",
            "when = ['heard']",
        ),
    ] {
        let sandbox = Sandbox::new();
        let rest = format!(
            "{needed}\nobjectives = [{{ text = 'B', {awaited} }}, {{ text = 'C', reach = 'end' }}]"
        );
        write_drop(&sandbox, &rest, BELOW);
        sandbox.run("simulate --assets mod --level drop --record save --seconds 100");
        let onward = format!(
            "--assets mod --seconds 100 --tick {}",
            tick_of(&sandbox, "foot") + 1
        );
        for (at, place) in [
            ("[-1, -2.5, -41]", "from a checkpoint"),
            ("[1, 0, -5]", "from its start"),
        ] {
            write_drop(&sandbox, &rest, at);
            let (_, said) = play_on(&sandbox, &onward);
            assert!(said.contains(place), "{needed} at {at}: {said}");
        }
    }
}

#[test]
fn a_second_update_can_go_back_past_where_the_first_went_on_from_and_no_score_counts_twice() {
    let sandbox = Sandbox::new();
    let rest = "objectives = [{ text = 'A', reach = 'foot' }, { text = 'B', reach = 'end' }]";
    write_drop(&sandbox, rest, BELOW);
    sandbox.run("simulate --assets mod --level drop --record save");
    let score = state(&sandbox, "save", u32::MAX).game().score;
    let rename = |name: &str| {
        let text = fs::read_to_string(sandbox.path("mod/levels/drop.toml")).unwrap();
        let renamed = text.replace(&format!("'{name}'"), &format!("'new-{name}'"));
        sandbox.write("mod/levels/drop.toml", renamed);
    };
    rename("B");
    let (_, said) = play_on(&sandbox, "--assets mod");
    assert!(!said.contains("has changed"), "a win stands: {said}");

    let tick = tick_of(&sandbox, "middle") + 1;
    sandbox.run(&format!(
        "simulate --assets mod --from save --tick {tick} --seconds 0.1 --record once"
    ));
    fs::rename(sandbox.path("once"), sandbox.path("save")).unwrap();
    for (name, place) in [("middle", "from a checkpoint"), ("foot", "from its start")] {
        rename(name);
        let (_, said) = play_on(&sandbox, "--assets mod");
        assert!(said.contains(place), "{said}");
        assert_eq!(state(&sandbox, "onward", u32::MAX).game().score, score);
        assert_eq!(sandbox.run("replay onward --verify").status, Some(0));
    }
}

#[test]
fn a_save_in_a_last_chapter_that_has_left_the_story_plays_it_out() {
    let sandbox = updated(OLD_LANDING);
    sandbox.run("simulate --from save --assets mod --seconds 1 --record once");
    fs::rename(sandbox.path("once"), sandbox.path("save")).unwrap();
    let tuning = fs::read_to_string(sandbox.path("mod/tuning.toml")).unwrap();
    sandbox.write("mod/tuning.toml", tuning.replace("[\"range\"]", "[]"));
    let (summary, _) = play_on(&sandbox, "--assets mod");
    assert_eq!(summary["levels"], serde_json::json!(["range"]));
}
