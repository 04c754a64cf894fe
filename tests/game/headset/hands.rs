//! Hands on things, with controllers and without.

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};
use skerry::base::math::Pose;

use super::assert_ended_cleanly;
use crate::harness::Playing;
use crate::harness::monado::{Headset, with_headset};
use crate::harness::process::Sandbox;

const BENCH: &str = "title = 'Bench'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n\
    shapes = [{ box = [30, 1, 30], at = [0, -1, 0], paint = 'flags' }, { box = [0.7, 1, 0.5], at = [-0.35, 0, -0.6], paint = 'timber' }]\n\
    things = [{ name = 'mug', kind = 'mug', at = [-0.6, 1, -0.5] }, { name = 'bottle', kind = 'bottle', at = [-0.15, 1, -0.5] }]\n";
const AT_THE_BOTTLE: Vec3 = Vec3::new(-0.2, 1.12, -0.47);

fn at_the_bench(sandbox: &Sandbox) -> Playing<'_> {
    sandbox.write("data/mods/bench/levels/bench.toml", BENCH);
    let game = sandbox.play("--vr --no-window --level bench --seconds 600");
    game.wait_for_frame("the fade to lift", |frame| frame["fade"] == 0.0);
    game
}

/// Takes the left hand there in steps, each of which the game sees.
fn move_left(to: Vec3, game: &Playing, headset: &mut Headset) {
    while headset.hands[Left].pose.position != to {
        headset.act(|rig| {
            rig.hands[Left].pose.position = rig.hands[Left].pose.position.move_towards(to, 0.03)
        });
        game.wait_for_frame("a frame", |_| true);
    }
    game.settle();
}

#[test]
fn a_hand_sweeps_a_mug_off_throws_a_bottle_and_helps_to_hold_the_hook() {
    with_headset(|sandbox, headset| {
        let game = at_the_bench(sandbox);
        for x_y in [[-0.42, 1.3], [-0.42, 1.06], [-0.85, 1.06]] {
            move_left(Vec2::from(x_y).extend(-0.47), &game, headset);
        }
        assert_eq!(game.wait_for_event("break")["thing"], "mug");

        move_left(AT_THE_BOTTLE, &game, headset);
        headset.act(|rig| rig.hands[Left].squeeze = 1.0);
        game.wait_for_deeds("grab", 1);
        move_left(Vec3::new(-0.2, 1.4, -0.5), &game, headset);
        headset.act(|rig| rig.hands[Left].velocity_m_s = Vec3::new(0.0, 1.0, -6.0));
        game.settle();
        headset.act(|rig| rig.hands[Left].squeeze = 0.0);
        game.wait_until("the bottle to break", || {
            game.wait_for_event("break")["thing"] == "bottle"
        });
        assert!(game.wait_for_event("break")["at"][2].as_f64().unwrap() < -3.0);

        let before_the_chest = Vec3::new(0.3, 1.3, -0.2);
        for (place, squeeze) in [(Vec3::new(0.2, 1.5, 0.15), 1.0), (before_the_chest, 1.0)] {
            headset.act(|rig| {
                (rig.hands[Left].pose.position, rig.hands[Left].velocity_m_s) = (place, Vec3::ZERO)
            });
            game.settle();
            headset.act(|rig| rig.hands[Left].squeeze = squeeze);
            game.settle();
        }
        headset.act(|rig| rig.hands[Right].squeeze = 1.0);
        game.settle();
        headset.act(|rig| rig.hands[Right].squeeze = 0.0);
        game.settle();
        headset.act(|rig| rig.hands[Right].pose.position = before_the_chest + Vec3::NEG_Z * 0.4);
        game.settle();
        headset.act(|rig| rig.hands[Right].squeeze = 1.0);
        game.wait_for_deeds("support", 1);
        assert_eq!(game.wait_for_event("handle")["object"], "hook#0");
        game.interrupt();
        assert_ended_cleanly(&game.finish());
    });
}

#[test]
fn with_the_controllers_put_down_fingers_grab_and_teleport() {
    with_headset(|sandbox, headset| {
        let game = at_the_bench(sandbox);
        let shape = |headset: &mut Headset, side, curls| {
            headset
                .act(|rig| (rig.hands[side].is_off, rig.hands[side].curls) = (true, Some(curls)));
            game.settle();
            game.settle();
        };
        shape(headset, Left, [0.0; 5]);
        shape(headset, Right, [0.0; 5]);
        assert!(
            game.output()
                .contains("the left is bare, and the right is bare"),
            "{}",
            game.output()
        );
        // Monado's hand lies flat and reaches forward, and would knock the bottle over from any nearer.
        move_left(Vec3::new(-0.28, 1.3, -0.4), &game, headset);
        move_left(Vec3::new(-0.28, 1.15, -0.42), &game, headset);
        shape(headset, Left, [1.0; 5]);
        game.wait_for_deeds("grab", 1);

        headset.act(|rig| {
            rig.hands[Right].pose = Pose::new(Vec3::new(0.3, 1.3, -0.3), Quat::IDENTITY)
        });
        shape(headset, Right, [1.0, 0.0, 0.0, 1.0, 1.0]);
        shape(headset, Right, [1.0; 5]);
        game.wait_for_event("teleport");

        headset.act(|rig| (rig.hands[Right].is_off, rig.hands[Right].curls) = (false, None));
        game.wait_until("the controller", || {
            game.output()
                .ends_with("the right is holding a controller\n")
        });
        headset.act(|rig| rig.hands[Right].trigger = 1.0);
        game.wait_for_event("shot");
        game.interrupt();
        assert_ended_cleanly(&game.finish());
    });
}
