//! The `human` bot: that it has a person's limits and habits, and that the story allows for them.

use std::sync::Arc;

use bevy::prelude::*;
use skerry::app::offscreen::story;
use skerry::base::Side;
use skerry::base::math::{TICK_S, Ticks, level, pitch_of, turn_between};
use skerry::input::Input;
use skerry::rules::Opening;
use skerry::session::bot::{Bot, BotKind, Person};
use skerry::state::HandAction;
use skerry::state::parts::Phase;

use crate::harness::{Scene, content, stage};

fn playing(seed: u64, shapes: &str, rest: &str) -> (Scene, Bot) {
    let settings = content()
        .settings_after(&Person::of(seed).settings(), &[])
        .unwrap();
    let opening = Opening::of(Arc::new(stage(shapes, rest).unwrap()), seed);
    (
        Scene::open(
            content(),
            Opening {
                settings,
                ..opening
            },
        ),
        Bot::new(BotKind::Human, seed),
    )
}

fn play(scene: &mut Scene, bot: &mut Bot, seconds: f32) -> Vec<Input> {
    let tick = |_| {
        let input = bot.input(&scene.session);
        scene.input = input.clone();
        scene.tick();
        input
    };
    (0..Ticks::from_seconds(seconds).0).map(tick).collect()
}

#[test]
fn seeds_pick_people_of_either_hand_and_of_many_heights_and_skills() {
    let people = Vec::from_iter((0..20).map(Person::of));
    let spread = |of: fn(&Person) -> f32| {
        people.iter().map(of).fold(0.0, f32::max) - people.iter().map(of).fold(9.0, f32::min)
    };
    assert!(
        Side::BOTH
            .iter()
            .all(|&side| people.iter().any(|it| it.hand == side))
    );
    assert!(spread(|it| it.eyes_m) > 0.3 && spread(|it| it.aim_error_deg) > 1.0);
    assert!(people.iter().all(|it| it.reaction_s >= 0.25));
}

#[test]
fn it_wins_the_story_off_centre_with_a_tilted_head_and_no_faster_than_a_person_moves() {
    let (mut session, mut bot) = story(&content(), BotKind::Human).unwrap();
    let (mut before, mut most_roll_rad) = (None::<Input>, 0f32);
    while !session.game().phase.is_over() && session.history().tick().seconds() < 3600.0 {
        let input = bot.input(&session);
        let (head, old) = (
            input.poses.head,
            before.replace(input.clone()).unwrap_or(input.clone()).poses,
        );
        assert!(
            level(head.position).length() > 0.04
                && head.position.distance(old.head.position) < 0.5 * TICK_S
        );
        assert!(
            head.forward()
                .angle_between(old.head.forward())
                .to_degrees()
                < 230.0 * TICK_S
        );
        for side in Side::BOTH {
            let [now, then] = [input.poses, old].map(|it| it.hands[side].unwrap().pose);
            assert!(now.position.distance(then.position) < 3.01 * TICK_S);
            assert!(now.forward().angle_between(then.forward()).to_degrees() < 460.0 * TICK_S);
        }
        most_roll_rad = most_roll_rad.max(pitch_of(head.rotation * Vec3::X).abs());
        session.tick(input).unwrap();
    }
    assert_eq!(session.game().phase, Phase::Win);
    assert!(most_roll_rad.to_degrees() > 10.0);
}

#[test]
fn with_nothing_to_do_it_glances_about_and_picks_things_up() {
    let (mut scene, mut bot) = playing(
        1,
        "",
        "things = [{ name = 'mug', kind = 'mug', at = [0, 0, -2.5] }]",
    );
    let inputs = play(&mut scene, &mut bot, 60.0);
    assert!(
        inputs
            .iter()
            .any(|it| turn_between(0.0, it.poses.head.heading()).abs() > 0.5)
    );
    assert!(scene.handled(HandAction::Pull) > 0 && scene.handled(HandAction::Release) > 0);
}

/// Until it can have noticed the enemy, it does just what it would have done alone.
#[test]
fn it_answers_an_enemy_only_a_quarter_of_a_second_after_it_could_see_or_hear_it() {
    let first_answer_s = |shapes: &str, enemy: &str| {
        let enemy = format!("enemies = [{{ name = 'it', archetype = 'watchman', {enemy} }}]");
        let [alone, watched] = ["", &enemy].map(|rest| {
            let (mut scene, mut bot) = playing(2, shapes, rest);
            play(&mut scene, &mut bot, 3.0)
        });
        alone
            .iter()
            .zip(watched)
            .position(|(a, b)| *a != b)
            .map(|ticks| ticks as f32 * TICK_S)
    };
    let wall = "{ box = [9, 3, 0.2], at = [0, 0, -2], paint = 'brick' }";
    let (ahead, behind) = ("at = [0, 0, -5], yaw = 180", "at = [0, 0, 5], yaw = 0");
    for facing_it in [ahead, behind] {
        assert!(first_answer_s("", facing_it).is_some_and(|it| it >= 0.25));
    }
    assert_eq!(first_answer_s(wall, ahead), None);
}
