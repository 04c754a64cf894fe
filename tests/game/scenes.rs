//! Timelines, the director, and what waits on them.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::math::Ticks;
use skerry::content::timeline::Timeline;
use skerry::content::{Content, Files, Source};
use skerry::input::Command;
use skerry::rules::Opening;
use skerry::state::parts::{Awareness, CutsceneState, Holder, Holster, Lantern, Phase};

use crate::harness::process::Sandbox;
use crate::harness::{Scene, assert_near, enemy, named_stage};

/// With two more timelines. `call` speaks, raises `one` and `two` and lasts 4 s; `tape` is a log's.
static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let mut content = Content::load(Files::default()).unwrap();
    let call = "length_s = 4\nsignal = [{ s = 1, flag = 'one' }, { s = 4, flag = 'Two' }]\n\
        audio = [{ clips = [{ speaker = 'A', says = 'Hello.' }] }]";
    let tape =
        "length_s = 3\naudio = [{ role = 'log', clips = [{ speaker = 'B', says = 'Log.' }] }]";
    for (name, text) in [("call", call), ("tape", tape)] {
        let timeline = Timeline::parse(&Source::new(name, text.into()), &content.sounds);
        content.timelines.insert(name.into(), timeline.unwrap());
    }
    Arc::new(content)
});

const AHEAD: &str = "triggers = [{ name = 'ahead', effect = 'zone', at = [0, 0, -3] }]\n";
const LOG: &str = "things = [{ name = 'log', kind = 'log', at = [-1, 0, -1] }]\n";
const TAPE: &str = "scenes = [{ name = 'tape', when = ['log'], again = true }]\n";

/// A run through levels that each have this rest of a file.
fn run(levels: &[&str]) -> Scene {
    let route: Vec<String> = (0..levels.len()).map(|it| it.to_string()).collect();
    let stage =
        |(name, rest): (&String, &&str)| Arc::new(named_stage(name, &CONTENT, "", rest).unwrap());
    let stages: Vec<_> = route.iter().zip(levels).map(stage).collect();
    let first = Opening::of(stages[0].clone(), 0);
    let opening = Opening {
        stages,
        route,
        ..first
    };
    Scene::open(CONTENT.clone(), opening).with("locomotion=smooth")
}

fn calling(keys: &str, rest: &str) -> Scene {
    run(&[&format!(
        "{AHEAD}scenes = [{{ name = 'call', {keys} }}]\n{rest}"
    )])
}

impl Scene {
    fn flags(&self) -> Vec<&str> {
        self.session
            .story()
            .flags
            .iter()
            .map(String::as_str)
            .collect()
    }

    fn fetch(&mut self, id: &str) {
        self.point_at(Side::Left, self.thing(id).position);
        self.pull_trigger(Side::Left);
        self.wait(0.6);
    }

    fn toggle_menu(&mut self) {
        for is_down in [true, false] {
            self.input.controls.menu = is_down;
            self.tick();
        }
    }
}

#[test]
fn signals_come_once_on_their_ticks_and_play_resumes_on_the_tick_that_the_timeline_ends() {
    let sleeper = enemy("boss", "watchman", [0.0, -8.0]) + "wakes = ['call']\n";
    let objectives =
        "[[objectives]]\ntext = 'a'\nwhen = ['two']\n[[objectives]]\ntext = 'b'\ndefeat = ['boss']";
    let mut scene = calling("when = ['ahead']", &(sleeper + objectives));
    scene.walk(Vec2::Y, 1.5);
    let is_dormant = |it: &Scene| !it.object("boss").enemy.as_ref().unwrap().wakes.is_empty();
    while scene.count("timeline_end") == 0 {
        assert!(is_dormant(&scene) && scene.awareness("boss") == Awareness::Calm);
        scene.tick();
    }
    assert!(!is_dormant(&scene));
    scene.walk(Vec2::NEG_Y, 1.5);
    scene.walk(Vec2::Y, 1.5);
    let [began] = scene.ticks_of("timeline_start")[..] else {
        panic!("it should play once");
    };
    let ended = began + Ticks(360);
    assert_eq!(scene.ticks_of("signal"), [began + Ticks(90), ended]);
    assert_eq!(
        [scene.ticks_of("timeline_end"), scene.ticks_of("objective")],
        [[ended]; 2]
    );
}

#[test]
fn the_menu_pauses_a_scene_and_skipping_it_raises_only_the_flags_that_are_left() {
    let mut scene = calling("when = []", "");
    scene.wait(2.0);
    scene.toggle_menu();
    scene.wait(10.0);
    assert_eq!(scene.flags(), ["one"]);
    scene.command(Command::Skip);
    assert_eq!(
        (scene.flags(), scene.phase()),
        (vec!["one", "two"], Phase::Play)
    );
    scene.command(Command::Skip);
    scene.wait(5.0);
    assert_eq!((scene.count("signal"), scene.count("timeline_end")), (2, 1));
}

#[test]
fn a_scene_waits_to_be_looked_at_but_not_for_ever() {
    let behind = "props = [{ name = 'mark', at = [0, 1.6, 5] }]";
    let [mut looks, mut ignores] =
        [(); 2].map(|()| calling("look_at = 'mark', patience_s = 5", behind));
    looks.wait(2.0);
    assert_eq!(looks.count("timeline_start"), 0);
    for step in 0..30 {
        looks.input.poses.head.rotation = Quat::from_rotation_y(step as f32 * 0.1);
        looks.tick();
    }
    assert_eq!(looks.count("timeline_start"), 1);
    assert_near(ignores.wait_for("timeline_start").seconds(), 5.0, 0.05);
}

#[test]
fn an_echo_wakes_only_for_an_open_lantern() {
    let mut scene = calling("when = ['ahead'], echo = true", "");
    let shutter = |scene: &mut Scene| {
        scene.reach(Side::Left, scene.holster(Holster::OffHip));
        scene.pull_trigger(Side::Left);
    };
    shutter(&mut scene);
    scene.walk(Vec2::Y, 1.5);
    scene.wait(5.0);
    assert_eq!(scene.count("timeline_start"), 0);
    shutter(&mut scene);
    assert_eq!(scene.count("timeline_start"), 1);
}

#[test]
fn a_log_waits_for_the_radio_plays_on_when_thrown_away_and_plays_again_when_taken_again() {
    let scenes = TAPE.replace("[{", "[{ name = 'call' }, {");
    let mut scene = run(&[&format!("{LOG}{scenes}")]);
    scene.fetch("log");
    let began = scene.wait_for("timeline_start");
    assert_eq!(began, scene.ticks_of("timeline_end")[0] + Ticks(1));
    scene.pull_trigger(Side::Left);
    assert_eq!(scene.wait_for("timeline_end"), began + Ticks(270));
    scene.fetch("log");
    scene.wait(10.0);
    assert_eq!(scene.count("timeline_start"), 3);
}

#[test]
fn a_prop_takes_its_thing_which_comes_back_from_the_sea_and_frees_what_needs_it() {
    let mut scene = run(&[
        "things = [{ name = 'cog', kind = 'cog', at = [-1, 0, -1] }]\n\
        props = [{ name = 'hub', takes = 'cog', at = [0, 1.2, -0.8] }]\n\
        fixtures = [{ name = 'lever', kind = 'lever', at = [-1.5, 0, 0], needs = ['hub'] }]",
    ]);
    let pull_lever = |scene: &mut Scene| {
        scene.point_at(Side::Left, Vec3::new(-1.5, 1.25, -0.28));
        scene.pull_trigger(Side::Left);
        scene.wait(1.0);
        scene.travel("lever")
    };
    assert_eq!((pull_lever(&mut scene), scene.count("refused")), (0.0, 1));

    scene.fetch("cog");
    scene.move_head(Vec3::new(0.0, 1.65, 17.0));
    scene.swing(Side::Left, Vec3::new(0.0, 4.0, 8.0));
    scene.pull_trigger(Side::Left);
    scene.wait_for("return");
    scene.move_head(Vec3::Y * 1.65);
    assert!(
        scene
            .thing("cog")
            .position
            .distance(Vec3::new(-1.0, 0.0, -1.0))
            < 0.05
    );

    scene.fetch("cog");
    scene.reach(Side::Left, Vec3::new(0.0, 1.2, -0.55));
    assert_eq!((scene.count("fit"), pull_lever(&mut scene)), (1, 1.0));
}

#[test]
fn a_lift_carries_its_crank_and_will_not_leave_without_the_player() {
    let mut scene = run(&[
        "fixtures = [{ name = 'lift', kind = 'lift', at = [0, 0, -2], rise_m = 3 },\
        { name = 'crank', kind = 'crank', at = [-0.6, 0.1, -2], drives = 'lift', rides = 'lift' }]",
    ]);
    let crank = |scene: &mut Scene| {
        scene.point_at(Side::Left, scene.at("crank") + Vec3::new(0.0, 1.3, 0.2));
        scene.pull_trigger(Side::Left);
        scene.wait(6.0);
        (scene.travel("lift"), (scene.at("crank").y * 10.0).round())
    };
    assert_eq!(crank(&mut scene), (0.0, 1.0));
    scene.walk(Vec2::Y, 0.75);
    assert_eq!(crank(&mut scene), (1.0, 31.0));
    scene.walk(Vec2::NEG_Y, 1.5);
    scene.wait(8.0);
    assert_eq!(scene.travel("lift"), 0.0);
}

#[test]
fn health_inventory_score_flags_and_a_playing_log_cross_in_the_next_start_state() {
    let first = format!(
        "{LOG}{}objectives = [{{ text = 'a', reach = 'door' }}]\n\
         triggers = [{{ name = 'door', effect = 'zone', at = [0, 0, -4] }},\
         {{ name = 'fire', effect = {{ hurt = 7 }}, at = [0, 0, -1.5], size = [2, 1, 0.5], prefab = 'flame' }}]",
        TAPE.replace("[{", "[{ name = 'call', when = ['fire'] }, {"),
    );
    let mut scene = run(&[
        &first,
        "objectives = [{ text = 'b', when = ['two', 'not one'] }]",
    ]);
    scene.shoot_at(Vec3::Y * 20.0);
    scene.reach(Side::Left, scene.holster(Holster::OffHip));
    scene.pull_trigger(Side::Left);
    scene.fetch("log");
    scene.input.controls.sticks[Side::Left] = Vec2::Y;
    scene.wait_for("level_start");

    assert_eq!(
        (scene.session.stage().level.name.as_str(), scene.phase()),
        ("1", Phase::Play)
    );
    assert_eq!(
        (
            scene.health("player"),
            scene.flares(),
            scene.session.game().score
        ),
        (93, 5, 250)
    );
    assert_eq!(
        (scene.flags(), scene.count("signal")),
        (vec!["one", "two"], 2)
    );
    assert_eq!(scene.object("player").lantern, Some(Lantern::Shuttered));
    assert!(matches!(
        scene.holder("log"),
        Holder::Hand {
            side: Side::Left,
            ..
        }
    ));
    assert!(
        scene
            .object("tape")
            .cutscene_state
            .is_some_and(CutsceneState::is_playing)
    );
    assert_eq!(
        scene.wait_for("timeline_end"),
        scene.ticks_of("timeline_start")[0] + Ticks(270)
    );
}

#[test]
fn the_player_waits_at_the_door_until_an_input_says_that_the_next_level_has_loaded() {
    let stage = |name, rest: &str| Arc::new(named_stage(name, &CONTENT, "", rest).unwrap());
    let first = stage(
        "a",
        &format!("{AHEAD}objectives = [{{ text = 'a', reach = 'ahead' }}]"),
    );
    let route = vec!["a".into(), "b".into()];
    let opening = Opening {
        route,
        ..Opening::of(first, 0)
    };
    let mut scene = Scene::open(CONTENT.clone(), opening).with("locomotion=smooth");
    scene.walk(Vec2::Y, 2.0);
    scene.session.offer(stage("b", ""));
    scene.wait(1.0);
    assert_eq!(
        (scene.count("level_start"), scene.phase()),
        (1, Phase::Play)
    );
    scene.command(Command::Loaded("b".into()));
    scene.tick();
    assert_eq!(scene.count("level_start"), 2);
    assert!(scene.head().position.distance(Vec3::Y * 1.65) < 1e-4);
}

/// The example in the docs, in `mod`, with one change to its timeline or its level.
fn example(from: &str, to: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for block in include_str!("../../docs/scenes.md")
        .split("```toml\n# ")
        .skip(1)
    {
        let (name, text) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
        sandbox.write(&format!("mod/{name}"), text.replacen(from, to, 1));
    }
    sandbox
}

#[test]
fn the_example_in_the_docs_can_be_won() {
    let ran = example("", "").run("simulate --assets mod --level hut");
    assert_eq!(ran.lines()[0]["outcome"], "win");
}

#[test]
fn no_track_can_address_the_player_and_other_mistakes_say_where_and_why() {
    let strobe = "{ s = 1, to = 2 }, { s = 1.1, to = 0 }, { s = 1.2, to = 2 }, { s = 1.3, to = 0 },\
        { s = 1.4, to = 2 }, { s = 1.5, to = 0 }, { s = 1.6, to = 2 }";
    for (from, to, phrases) in [
        (
            "keeper = \"ghost\"",
            "keeper = \"player\"",
            ["hut.toml:6", "named `player`"],
        ),
        (
            "name = \"ghost\"",
            "name = \"player\"",
            ["hut.toml:4", "the game's own"],
        ),
        (
            "keeper = \"ghost\"",
            "keeper = \"porch\"",
            ["hut.toml:6", "only a prop"],
        ),
        (
            "keeper = \"ghost\"",
            "keper = \"ghost\"",
            ["hut.toml:6", "choose from keeper"],
        ),
        (
            "[[activation]]",
            "[[view]]",
            ["greeting.toml:1", "unknown field `view`"],
        ),
        ("\"point\"", "\"dance\"", ["hut.toml:6", "named `dance`"]),
        (
            "s = 2.5, to",
            "s = 0, to",
            ["greeting.toml:12", "later than the last"],
        ),
        (
            "{ s = 1, to = 2 }",
            strobe,
            ["greeting.toml", "three times a second"],
        ),
        (
            "[[activation]]",
            "loops = true\n[[activation]]",
            ["greeting.toml", "neither speech"],
        ),
        (
            "[\"greeted\"]",
            "[\"greted\"]",
            ["hut.toml:7", "named `greted`"],
        ),
        (
            "look_at = \"ghost\"",
            "again = true",
            ["hut.toml:6", "no signals"],
        ),
    ] {
        (example(from, to).run("simulate --assets mod --level hut")).assert_failed_saying(&phrases);
    }
}
