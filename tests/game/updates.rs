//! Going on with a released save, after an update has changed its level or the story round it.

use std::fs;

use serde_json::Value;
use skerry::history::file::Reel;
use skerry::history::{History, ObjectId};
use skerry::math::Tick;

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
    Reel::open(&sandbox.path(name))
        .unwrap()
        .seek(Tick(tick))
        .unwrap()
        .history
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
    sandbox.edit("tuning.toml", "[\"works\", \"lantern\"]", "[\"range\"]");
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
        let has = state(&sandbox, "onward", 0);
        let belongings = |it: &History| {
            (
                it.game().score,
                it.game().lives,
                it.player().pistol,
                it.player().health,
            )
        };
        assert_eq!(belongings(&has), belongings(&had), "edit {number}");
        if let Some(name) = checkpoint {
            assert_eq!(
                has.objects()[*name].place.unwrap(),
                has.player().feet,
                "edit {number}"
            );
        }
        assert_eq!(
            sandbox.run("replay onward --verify").status,
            Some(0),
            "edit {number}"
        );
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
    let mut landing = files.read("levels/landing.toml").unwrap().text().to_owned();
    for (old_file, new_file, old_use, new_use) in [
        (
            "enemies/watchman",
            "enemies/guard",
            "archetype = \"watchman\"",
            "archetype = 'guard'",
        ),
        ("prefabs/flare-tin", "prefabs/tin", "\"flare-tin\"", "'tin'"),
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
    sandbox.edit("tuning.toml", "[\"works\", \"lantern\"]", "[\"landing\"]");
    let (summary, said) = play_on(&sandbox, "--assets mod");
    assert!(said.contains("from a checkpoint"), "{said}");
    assert_eq!(summary["levels"], serde_json::json!(["landing"]));
    let (had, has) = (
        state(&sandbox, "save", tick_of(&sandbox, "sea-wall")),
        state(&sandbox, "onward", 0),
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
        state(&sandbox, "onward", 0).game().score,
        state(&sandbox, "save", u32::MAX).game().score
    );
}

#[test]
fn a_released_story_is_replayed_as_it_was_whatever_has_become_of_its_level() {
    use skerry::content::{Content, Files};
    use skerry::session::{Recorded, Replay, Viewed};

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
