//! Triggers, objectives, lives and phases.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::input::Command;
use skerry::state::parts::Phase;

use crate::harness::{Scene, assert_near};

/// A trigger that far to the north.
fn trigger(name: &str, distance_m: f32, effect: &str) -> String {
    format!(
        "[[triggers]]\nname = '{name}'\nat = [0, 0, -{distance_m}]\nprefab = 'key'\neffect = {effect}\n"
    )
}

fn walking(triggers: &[String]) -> Scene {
    Scene::new("", &triggers.concat()).with("locomotion=smooth")
}

#[test]
fn a_pickup_is_taken_once_and_comes_back_if_it_restocks() {
    let mut scene = walking(&[trigger("tin", 2.0, "{ flares = 4 }\nrestock_s = 5")]);
    scene.walk(Vec2::Y, 1.0);
    scene.wait(3.0);
    assert_eq!(scene.flares(), 10);
    scene.wait(20.0);
    assert_eq!((scene.flares(), scene.count("pickup")), (12, 2));
}

#[test]
fn medicine_is_left_until_a_hazard_has_made_it_useful() {
    let mut scene = walking(&[
        trigger("chest", 2.0, "{ health = 15 }"),
        trigger("fire", 6.0, "{ hurt = 10 }"),
    ]);
    scene.walk(Vec2::Y, 3.0);
    assert_eq!(scene.count("pickup"), 0);
    scene.walk(Vec2::NEG_Y, 1.0);
    let burnt = scene.health("player");
    assert!((70..=80).contains(&burnt));
    scene.walk(Vec2::NEG_Y, 1.0);
    assert_eq!(scene.health("player"), burnt + 15);
}

#[test]
fn a_lost_life_waits_for_the_player_and_then_goes_on_from_the_checkpoint() {
    let mut scene = walking(&[
        trigger("bell", 3.0, "'checkpoint'\nyaw = 90"),
        trigger("fire", 8.0, "{ hurt = 100 }"),
    ]);
    scene.move_head(Vec3::new(0.4, 1.65, 0.3));
    scene.walk(Vec2::Y, 5.0);
    let fell_at = scene.rig();
    scene.wait(5.0);
    assert_eq!(
        (scene.phase(), scene.rig(), scene.count("checkpoint")),
        (Phase::Down, fell_at, 1)
    );

    scene.command(Command::Respawn);
    assert_eq!(
        (
            scene.phase(),
            scene.health("player"),
            scene.session.game().lives
        ),
        (Phase::Play, 100, 2)
    );
    assert!(scene.head().position.distance(Vec3::new(0.0, 1.65, -3.0)) < 0.001);
    assert_near(scene.head().heading().to_degrees(), 90.0, 0.01);
}

#[test]
fn the_third_lost_life_ends_the_game_and_starting_again_restores_everything() {
    let mut scene = walking(&[trigger("fire", 2.0, "{ hurt = 100 }")]);
    for phase in [Phase::Down, Phase::Down, Phase::Lose] {
        scene.walk(Vec2::Y, 1.0);
        assert_eq!(scene.phase(), phase);
        scene.command(Command::Respawn);
    }
    assert_eq!((scene.phase(), scene.count("refused")), (Phase::Lose, 1));
    scene.command(Command::Enter("test".into()));
    assert_eq!(
        (
            scene.phase(),
            scene.session.game().lives,
            scene.health("player")
        ),
        (Phase::Play, 3, 100)
    );
}

#[test]
fn a_trigger_pulled_as_the_player_falls_does_not_work_the_panel() {
    let mut scene = walking(&[trigger("fire", 2.0, "{ hurt = 100 }")]);
    scene.input.controls.sticks[Side::Left] = Vec2::Y;
    scene.wait_for("death");
    for points in [0, 1] {
        scene.pull_trigger(Side::Right);
        assert_eq!(scene.count("point"), points);
        scene.wait(1.0);
    }
}

#[test]
fn objectives_are_met_in_order_and_the_last_one_wins() {
    let objectives =
        "[[objectives]]\ntext = 'a'\nreach = 'key'\n[[objectives]]\ntext = 'b'\nreach = 'door'";
    let mut scene = walking(&[
        trigger("door", 3.0, "'zone'"),
        trigger("key", 8.0, "'item'"),
        objectives.into(),
    ]);
    scene.walk(Vec2::Y, 4.0);
    assert_eq!((scene.phase(), scene.count("objective")), (Phase::Play, 1));
    scene.walk(Vec2::NEG_Y, 3.0);
    assert_eq!(
        (scene.phase(), scene.session.game().score),
        (Phase::Win, 500)
    );
}

#[test]
fn commands_that_make_no_sense_are_refused() {
    let mut scene = Scene::new("", "");
    for command in [
        Command::Respawn,
        Command::Resume,
        Command::Enter("test".into()),
        Command::Enter("attic".into()),
    ] {
        scene.command(command);
    }
    assert_eq!((scene.count("refused"), scene.count("level_start")), (4, 1));
}

#[test]
fn a_checkpoint_passed_earlier_must_be_gone_back_to() {
    let objectives =
        "[[objectives]]\ntext = 'a'\nreach = 'key'\n[[objectives]]\ntext = 'b'\nreach = 'home'";
    let mut scene = walking(&[
        trigger("home", 2.0, "'checkpoint'"),
        trigger("key", 8.0, "'item'"),
        objectives.into(),
    ]);
    scene.walk(Vec2::Y, 4.0);
    assert_eq!(scene.phase(), Phase::Play);
    scene.walk(Vec2::NEG_Y, 3.0);
    assert_eq!(scene.phase(), Phase::Win);
}

#[test]
fn an_optional_objective_is_passed_over_by_a_player_who_gets_on_without_it() {
    let objectives = "[[objectives]]\ntext = 'a'\nreach = 'far'\noptional = true\n\
        [[objectives]]\ntext = 'b'\nwhen = ['near']";
    let mut scene = walking(&[
        trigger("near", 3.0, "'checkpoint'"),
        trigger("far", 15.0, "'zone'"),
        objectives.into(),
    ]);
    assert_eq!(scene.count("objective"), 0);
    scene.walk(Vec2::Y, 2.0);
    assert_eq!(scene.phase(), Phase::Win);
}
