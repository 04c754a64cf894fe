//! What puzzles are made of: sprung and hooked fixtures, and the tide.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::session::bot::BotKind;
use skerry::state::parts::{Holster, Phase};
use skerry::state::{Event, Refusal};

use crate::harness::{Scene, assert_near, stage};

fn press(scene: &mut Scene, fixture: &str) {
    scene.point_at(
        Side::Left,
        scene.session.landmark(scene.object(fixture)).unwrap(),
    );
    scene.pull_trigger(Side::Left);
}

#[test]
fn a_sprung_lever_ticks_and_goes_back_once_it_is_left_and_never_while_it_is_held() {
    let mut scene = Scene::new(
        "",
        "fixtures = [{ name = 'l', kind = 'lever', at = [-0.3, 0, -0.7], returns_s = 2 }]",
    );
    press(&mut scene, "l");
    scene.wait(0.6);
    let notches = scene.count("notch");
    scene.wait(1.7);
    assert_eq!(
        (scene.travel("l"), scene.count("notch") - notches),
        (1.0, 3)
    );
    scene.wait(1.0);
    assert_eq!(scene.travel("l"), 0.0);

    press(&mut scene, "l");
    scene.wait(0.6);
    scene.grab(
        Side::Left,
        scene.session.landmark(scene.object("l")).unwrap(),
    );
    scene.wait(4.0);
    assert!(scene.travel("l") > 0.9);
}

#[test]
fn a_hooked_lever_refuses_a_hand_and_answers_the_hook_which_never_sends_it_back() {
    let mut scene = Scene::new(
        "",
        "fixtures = [{ name = 'l', kind = 'lever', at = [0, 1, -1.6], hooked = true }]",
    );
    press(&mut scene, "l");
    assert!(scene.events.iter().any(|(_, it)| matches!(
        it,
        Event::Refused {
            reason: Refusal::NeedsHook,
            ..
        }
    )));
    scene.grab(Side::Left, scene.holster(Holster::MainShoulder));
    for _ in 0..2 {
        press(&mut scene, "l");
        scene.wait(1.0);
        assert_eq!(scene.travel("l"), 1.0);
    }
}

#[test]
fn a_bot_with_one_hand_opens_a_door_that_needs_two_sprung_levers_and_the_hook() {
    let walls = "{ box = [19.4, 3, 0.2], at = [-10.3, 0, -4], repeat = 2, step = [20.6, 0, 0], paint = 'brick' }";
    let rest = "fixtures = [\
        { name = 'a', kind = 'lever', at = [-1.5, 0, -2], returns_s = 8 },\
        { name = 'b', kind = 'lever', at = [1.5, 1.2, -2], returns_s = 8, hooked = true },\
        { name = 'door', kind = 'door', at = [0, 0, -4], needs = ['a', 'b'] }]\n\
        triggers = [{ name = 'end', effect = 'zone', at = [0, 0, -9] }]\n\
        objectives = [{ text = 'a', reach = 'end' }]";
    for kind in [BotKind::Win, BotKind::Human] {
        let mut scene = Scene::new(walls, rest).with("controllers=one");
        scene.let_play(kind, 90.0);
        assert_eq!(scene.phase(), Phase::Win, "{kind:?}");
    }
}

#[test]
fn the_tide_waits_for_its_turn_and_then_rises_but_never_drowns_a_player_who_stands_still() {
    let mut scene = Scene::new(
        "",
        "fixtures = [{ name = 'l', kind = 'lever', at = [-0.3, 0, -0.7] }]\ntide = [{ to_m = 1, over_s = 4, when = ['l'] }]",
    );
    let sea_m = |scene: &Scene| scene.object("game").tide.unwrap().sea_m;
    scene.wait(1.0);
    assert_eq!(sea_m(&scene), -3.0);
    press(&mut scene, "l");
    scene.wait(2.5);
    assert_near(sea_m(&scene), -1.0, 0.1);
    scene.wait(10.0);
    assert_near(sea_m(&scene), 0.35, 0.03);
    assert_eq!((scene.phase(), scene.health("player")), (Phase::Play, 100));
}

#[test]
fn a_tide_that_would_fall_under_the_levels_sea_is_refused() {
    let error = stage("", "tide = [{ to_m = -4, over_s = 4 }]")
        .err()
        .unwrap();
    assert!(error.to_string().contains("never under `sea_m`"), "{error}");
}
