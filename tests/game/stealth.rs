//! Light and shadow, footfalls, searches and the alarm.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::session::bot::BotKind;
use skerry::state::parts::{Awareness, Holster, Phase};
use skerry::state::{Event, Refusal};

use crate::harness::{Scene, block, enemy};

/// It stands with its back to the start, and turns round after a short walk that ends at `z`.
fn turning_round(z: f32) -> String {
    let far = z - 2.0;
    format!(
        "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [0, 0, {z}]\npatrol = [[0, 0, {far}], [0, 0, {z}]]\n"
    )
}

/// It stands guard, and faces away from the start.
fn facing_away(name: &str, [x, z]: [f32; 2]) -> String {
    format!("[[enemies]]\nname = '{name}'\narchetype = 'watchman'\nat = [{x}, 0, {z}]\n")
}

fn shuttered(shapes: &str, rest: &str) -> Scene {
    let mut scene = Scene::new(shapes, rest);
    scene.reach(Side::Left, scene.holster(Holster::OffHip));
    scene.pull_trigger(Side::Left);
    scene
}

fn first_awareness(scene: &Scene) -> Option<Awareness> {
    scene.events.iter().find_map(|(_, it)| match it {
        Event::Awareness { state, .. } => Some(*state),
        _ => None,
    })
}

#[test]
fn a_lamp_gives_away_a_player_whom_shadow_hides_unless_a_wall_shades_them() {
    let lamp = "lamps = [{ at = [1.5, 2, 0], colour = '#ffffff', power = 6, reach_m = 8, halo_m = 0.5 }]\n";
    let shade = block([0.1, 3.0, 1.0], [0.7, 0.0]);
    for (shapes, lamps, is_seen) in [("", "", false), ("", lamp, true), (&shade, lamp, false)] {
        let mut scene = shuttered(shapes, &(lamps.to_owned() + &turning_round(-8.0)));
        scene.wait(9.0);
        assert_eq!(
            first_awareness(&scene).is_some(),
            is_seen,
            "{shapes} {lamps}"
        );
    }
}

#[test]
fn at_the_edge_of_its_sight_a_guard_only_glimpses_a_shuttered_player_and_comes_to_look() {
    let mut scene = shuttered("", &turning_round(-6.0));
    scene.wait_until("it has found them", |it| {
        it.awareness("w") == Awareness::Combat
    });
    assert_eq!(first_awareness(&scene), Some(Awareness::Alert));
}

#[test]
fn a_long_teleport_is_heard_by_the_floor_that_it_lands_on_and_a_short_one_never_is() {
    let floor = |paint| format!("{{ box = [4, 0.02, 9], at = [0, 0, -4], paint = '{paint}' }}");
    for (paint, dip, guard_z, is_heard) in [
        ("flags", 0.0, -7.5, true),
        ("flags", 0.0, -10.5, false),
        ("iron", 0.0, -10.5, true),
        ("iron", -0.8, -4.5, false),
    ] {
        let mut scene = shuttered(&floor(paint), &facing_away("w", [0.0, guard_z]));
        scene.teleport(Vec3::new(0.0, dip, -1.0));
        scene.wait(0.3);
        assert_eq!(scene.count("teleport"), 1);
        assert_eq!(
            first_awareness(&scene).is_some(),
            is_heard,
            "{paint} at {}",
            scene.feet()
        );
    }
}

#[test]
fn a_guard_that_finds_the_player_calls_those_in_earshot() {
    let guards = enemy("w", "watchman", [0.0, -8.0])
        + &facing_away("near", [3.0, -12.0])
        + &facing_away("far", [12.0, -18.0]);
    let mut scene = Scene::new("", &guards);
    scene.wait(0.1);
    assert_eq!(
        ["near", "far"].map(|it| scene.awareness(it)),
        [Awareness::Alert, Awareness::Calm]
    );
}

#[test]
fn a_guard_that_comes_on_a_fallen_one_searches_there() {
    let walker = "[[enemies]]\nname = 'other'\narchetype = 'watchman'\nat = [-14, 0, -3]\nyaw = -90\npatrol = [[-2, 0, -3]]\n";
    let screen = block([0.2, 3.0, 3.0], [-0.8, 1.0]);
    let mut scene = shuttered(&screen, &(facing_away("w", [0.0, -1.2]) + walker));
    scene.grab(Side::Left, Vec3::new(0.0, 1.38, -0.56));
    scene.move_head(Vec3::new(0.0, 1.65, 1.5));
    scene.wait_for("awareness");
    let lead = scene.object("other").ai.as_ref().unwrap().lead.unwrap();
    assert!(scene.health("w") == 0 && lead.distance(scene.at("w")) < 0.1);
}

#[test]
fn a_guard_that_finds_nothing_at_its_lead_looks_behind_what_is_near_before_it_gives_up() {
    let shapes = block([3.0, 2.5, 0.4], [0.0, -15.0])
        + &block([30.0, 3.0, 0.3], [0.0, -1.5])
        + &block([0.1, 1.2, 0.1], [-0.3, -0.4]);
    let cog = "things = [{ name = 'it', kind = 'cog', at = [-0.3, 1.2, -0.4] }]\n";
    let mut scene = shuttered(&shapes, &(cog.to_owned() + &facing_away("w", [6.0, -12.0])));
    scene.grab(Side::Left, scene.thing("it").position);
    scene.reach(Side::Left, Vec3::new(0.0, 2.1, 0.3));
    scene.swing(Side::Left, Vec3::new(0.0, 8.0, -6.0));
    scene.squeeze(Side::Left, false);
    scene.wait_for("awareness");
    scene.wait_until("it is behind the wall", |it| it.at("w").z < -15.3);
    assert_eq!(scene.awareness("w"), Awareness::Alert);
}

const BOLTED: &str =
    "fixtures = [{ name = 'door', kind = 'door', at = [0, 0, 2], needs = ['not alarm'] }]\n";

#[test]
fn a_door_is_bolted_for_as_long_as_the_alarm_lasts() {
    let mut scene = Scene::new(
        "",
        &(BOLTED.to_owned() + &enemy("w", "watchman", [0.0, -12.0])),
    );
    let try_door = |scene: &mut Scene| {
        scene.point_at(Side::Left, Vec3::new(0.45, 1.05, 2.0));
        scene.pull_trigger(Side::Left);
        scene.wait(0.2);
        scene.travel("door") > 0.0
    };
    scene.tick();
    assert!(!try_door(&mut scene));
    assert!(scene.events.iter().any(|(_, it)| matches!(
        it,
        Event::Refused {
            reason: Refusal::Bolted,
            ..
        }
    )));
    while scene.health("w") > 0 {
        scene.shoot("w");
    }
    assert!(try_door(&mut scene));
}

#[test]
fn the_sneak_goes_round_a_guards_sight_and_takes_its_key() {
    let rest = "[[enemies]]\nname = 'w'\narchetype = 'watchman'\nat = [0, 0, -17]\nyaw = 180\n[[objectives]]\ntext = 'a'\ndefeat = ['w']";
    for locomotion in ["teleport", "smooth"] {
        let mut scene = Scene::new("", rest).with(&format!("locomotion={locomotion}"));
        scene.let_play(BotKind::Sneak, 90.0);
        assert_eq!(
            (scene.phase(), scene.count("strip"), first_awareness(&scene)),
            (Phase::Win, 1, None)
        );
    }
}
