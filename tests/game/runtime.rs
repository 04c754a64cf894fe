//! A runtime that misbehaves, at the edge of the adapter: what the feed makes of it, and the rules of that.

use std::time::Duration;

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};
use skerry::base::math::Pose;
use skerry::base::{Hand, Poses};
use skerry::input::{Command, Controls, Feed};
use skerry::state::HandAction;
use skerry::state::parts::{Holder, Holster, MoveCause};

use crate::harness::{Scene, assert_near, content};

#[test]
fn one_recentre_that_arrives_as_several_events_happens_once_at_its_change_time() {
    let mut feed = Feed::new(&content().tuning);
    let mut recentres = Vec::new();
    for frame in 100..200 {
        if (110..113).contains(&frame) {
            feed.recentre_at(Duration::from_millis(1395 + frame));
        }
        feed.advance(Duration::from_millis(frame * 10), |_, _| Poses::default());
        let inputs = feed.take_due().into_iter();
        recentres.extend(
            inputs
                .filter(|input| input.commands.contains(&Command::Recentre))
                .map(|_| frame),
        );
    }
    assert!(matches!(recentres[..], [151 | 152]), "{recentres:?}");
}

#[test]
fn a_recentre_brings_the_head_back_over_a_body_that_it_has_left_behind_a_wall() {
    let mut scene = Scene::new(
        "{ box = [9, 3, 0.2], at = [0, 0, -0.6], paint = 'brick' }",
        "",
    );
    scene.move_head(Vec3::new(0.0, 1.65, -1.2));
    scene.command(Command::Recentre);
    assert!(scene.head().position.distance(Vec3::new(0.0, 1.65, -0.3)) < 0.01);
}

#[test]
fn when_the_tracking_origin_jumps_the_body_stays_put_and_nothing_is_thrown_or_struck() {
    // The second is the one place that this jump leaves where it is.
    for standing_at in [Vec3::ZERO, Vec3::new(1.0, 0.0, -1.0)] {
        let Vec3 { x, z, .. } = standing_at;
        let mut scene = Scene::new(
            "",
            &format!(
                "enemies = [{{ name = 'w', archetype = 'watchman', at = [{x}, 0, {}] }}]",
                z - 1.5
            ),
        );
        scene.move_head(standing_at + Vec3::Y * 1.65);
        scene.grab(Left, scene.holster(Holster::MainShoulder));
        scene.reach(Left, standing_at + Vec3::new(0.0, 1.3, -0.4));
        let hand = |scene: &Scene| scene.rig().pose() * scene.input.poses.hands[Left].unwrap().pose;
        let (feet, head, held_at) = (scene.feet(), scene.head(), hand(&scene));

        let jump = Pose::new(Vec3::X * 2.0, Quat::from_rotation_y(90f32.to_radians()));
        let poses = &mut scene.input.poses;
        poses.head = jump * poses.head;
        poses.hands = poses
            .hands
            .map(|hand| hand.map(|hand| (jump * hand.pose).into()));
        scene.tick();
        assert_eq!(
            scene.object("player").moves.as_ref().unwrap().0,
            [MoveCause::Recentre]
        );
        scene.wait(0.5);
        assert!(
            scene.feet().distance(feet) < 0.001
                && scene.head().position.distance(head.position) < 0.006
        );
        assert_near(scene.head().heading(), 0.0, 0.001);
        assert!(hand(&scene).position.distance(held_at.position) < 0.006);
        assert_eq!(scene.holder("hook#0").hand(), Some(Left));
        assert_eq!(scene.count("damage"), 0);
    }
}

#[test]
fn a_hand_that_loses_tracking_throws_nothing() {
    let mut scene = Scene::new("", "");
    scene.squeeze(Right, true);
    scene.input.poses.hands[Right] = None;
    scene.squeeze(Right, false);
    scene.wait(0.5);
    scene.point(Vec3::NEG_Z);
    scene.wait(0.5);
    assert_eq!(
        (
            scene.holder("pistol#0").hand(),
            scene.handled(HandAction::Release)
        ),
        (Some(Right), 0)
    );
}

#[test]
fn coming_back_from_the_dashboard_neither_teleports_nor_fires_nor_drops() {
    let mut scene = Scene::new("", "");
    scene.input.controls.sticks[Right] = Vec2::Y;
    scene.squeeze(Right, true);
    scene.input.controls = Controls::default();
    scene.input.controls.triggers[Right] = 1.0;
    scene.command(Command::Refocus);
    scene.wait(0.5);
    assert_eq!(
        (
            scene.count("teleport"),
            scene.count("shot"),
            scene.holder("pistol#0").hand()
        ),
        (0, 0, Some(Right))
    );
}

#[test]
fn an_oar_flicked_by_its_end_leaves_at_v_plus_omega_cross_r_at_any_display_rate() {
    const SPIN: Vec3 = Vec3::new(-6.0, 0.0, 0.0);
    const VELOCITY: Vec3 = Vec3::new(0.0, 0.5, -2.0);
    let release = Duration::from_millis(1200);
    for hz in [72, 90, 120, 144] {
        let mut scene = Scene::new(
            "",
            "things = [{ name = 'oar', kind = 'oar', at = [0, 0, -0.3] }]",
        );
        scene.grab(Left, Vec3::new(0.0, 0.03, -0.3));
        let Holder::Hand { offset, .. } = scene.holder("oar") else {
            panic!("the oar is not in hand");
        };
        let hand_at = |time: Duration| {
            let since_s = time.as_secs_f32() - release.as_secs_f32();
            let turn = Quat::from_scaled_axis(SPIN * since_s + Vec3::X);
            let pose = Pose::new(Vec3::new(0.0, 1.8, -0.5) + VELOCITY * since_s, turn);
            Hand {
                pose,
                velocity_m_s: VELOCITY,
                spin_rad_s: SPIN,
            }
        };
        let (mut feed, mut poses) = (Feed::new(&content().tuning), scene.input.poses);
        let mut now = Duration::from_secs(1);
        let velocity = 'thrown: loop {
            now += Duration::from_secs(1) / hz;
            let mut controls = Controls::default();
            controls.squeezes[Left] = f32::from(now < release);
            feed.sample(controls);
            feed.advance(now, |time, _| {
                poses.hands[Left] = Some(hand_at(time));
                poses
            });
            for input in feed.take_due() {
                scene.input = input;
                scene.tick();
                if let Holder::Loose { velocity_m_s, .. } = scene.holder("oar") {
                    break 'thrown velocity_m_s;
                }
            }
        };
        // It is the real hand's, from some moment of its last tenth of a second.
        let centre = offset.point(content().things["oar"].centre_of_mass);
        let mut expected = (0..100).map(|ms| {
            VELOCITY
                + SPIN.cross(hand_at(release - Duration::from_millis(ms)).pose.rotation * centre)
        });
        assert!(
            centre.length() > 0.5 && expected.any(|it| velocity.distance(it) < it.length() * 0.05),
            "{hz} Hz: {velocity}"
        );
    }
}
