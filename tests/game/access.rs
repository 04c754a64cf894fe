//! More ways in: holsters and a wrist that move, and signals that do not rest on colour.

use bevy::prelude::*;
use skerry::base::Side;
use skerry::base::math::Pose;
use skerry::rules::anatomy;
use skerry::session::bot::BotKind;
use skerry::state::parts::{Glance, Phase};
use skerry::state::settings::Settings;

use crate::harness::{Scene, content, shipped};

const MOVED: [&str; 4] = [
    "belt_up=25",
    "belt_forward=30",
    "shoulders_forward=35",
    "wrist_turn=150",
];

#[test]
fn with_everything_moved_in_front_the_hook_and_the_lantern_are_taken_without_reaching_back_or_down()
{
    for (tool, from_eyes) in [
        ("hook#0", Vec3::new(0.2, -0.24, -0.15)),
        ("lantern#0", Vec3::new(-0.25, -0.4, -0.3)),
    ] {
        let taken = |settings: &[&str]| {
            let mut scene = settings
                .iter()
                .fold(Scene::new("", ""), |scene, it| scene.with(it));
            scene.grab(Side::Left, scene.head().position + from_eyes);
            scene.holder(tool).hand()
        };
        assert_eq!(
            [taken(&MOVED), taken(&[])],
            [Some(Side::Left), None],
            "{tool}"
        );
    }
}

#[test]
fn a_wrist_that_is_turned_inwards_is_read_with_the_palm_up() {
    let is_read = |turn: &str, twist_deg: f32| {
        let mut scene = Scene::new("", "").with(turn);
        let face = Pose::new(scene.head().position + Vec3::NEG_Z * 0.35, Quat::IDENTITY);
        let usual = face
            * anatomy::wrist(Pose::default(), Side::Left, Settings::default().wearing()).inverse();
        scene.hold_at(
            Side::Left,
            usual * Pose::new(Vec3::ZERO, Quat::from_rotation_z(twist_deg.to_radians())),
        );
        scene.wait(0.2);
        scene.session.history().player().glance != Glance::Away
    };
    assert!(is_read("wrist_turn=0", 0.0) && !is_read("wrist_turn=0", 150.0));
    assert!(is_read("wrist_turn=150", 150.0) && !is_read("wrist_turn=150", 0.0));
}

#[test]
fn a_chapter_can_be_won_with_everything_moved() {
    let mut scene = MOVED
        .iter()
        .fold(Scene::on(shipped("landing"), 0), |scene, it| scene.with(it));
    scene.let_play(BotKind::Win, 600.0);
    assert_eq!(scene.phase(), Phase::Win);
}

/// For linear light: protanopia, deuteranopia and tritanopia (Machado, Oliveira and Fernandes, 2009), by rows.
const DICHROMATS: [[f32; 9]; 3] = [
    [
        0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052,
    ],
    [
        0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969,
    ],
    [
        1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304,
    ],
];

/// The least distance in Oklab, among the three. About 0.02 can just be seen.
fn least_difference(one: Vec3, other: Vec3) -> f32 {
    let differences = DICHROMATS.map(|rows| {
        let seen = |colour: Vec3| {
            Oklaba::from(LinearRgba::from_vec3(
                (Mat3::from_cols_array(&rows).transpose() * colour).max(Vec3::ZERO),
            ))
            .to_vec3()
        };
        seen(one).distance(seen(other))
    });
    differences.into_iter().fold(f32::MAX, f32::min)
}

#[test]
fn each_state_of_an_eye_and_each_kind_of_attack_can_be_told_apart_by_a_dichromat() {
    let content = content();
    let eyes = &content.look.eyes;
    let states = [*eyes.calm, *eyes.alert, *eyes.combat, *eyes.wind_up];
    for (index, &one) in states.iter().enumerate() {
        for &other in &states[index + 1..] {
            assert!(
                least_difference(one, other) > 0.06,
                "{one} and {other}: {}",
                least_difference(one, other)
            );
        }
    }
    let warnings = Vec::from_iter(
        content
            .archetypes
            .values()
            .flat_map(|it| &it.weapons)
            .map(|it| &it.warning),
    );
    for one in &warnings {
        let alike = warnings
            .iter()
            .filter(|it| it.sprite as u8 == one.sprite as u8);
        assert!(
            alike.into_iter().all(|it| it.colour == one.colour),
            "only colour tells two warnings apart"
        );
    }
}
