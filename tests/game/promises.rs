//! The promises, under seeded random play with every preset.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::Side;
use skerry::input::Command;
use skerry::rules::stage::Stage;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{Footing, Gesture, Grasp, MoveCause, Phase};
use skerry::state::settings::{Crouch, Locomotion, Turning};
use skerry::state::{Cause, Event, HandAction, Object};

use crate::harness::{Scene, content, seeded};

static STAGES: LazyLock<[Arc<Stage>; 2]> = LazyLock::new(|| {
    ["landing", "range"].map(|name| Arc::new(Stage::load(name, &content()).unwrap()))
});

const RECENTRE_EVERY: u32 = 900;

#[derive(Clone, Debug)]
struct Run {
    seed: u64,
    stage: usize,
    settings: [&'static str; 2],
}

fn any_run() -> impl Strategy<Value = Run> {
    let presets = prop::sample::select(vec!["preset=gentle", "preset=moderate", "preset=intense"]);
    let others = vec![
        "crouch=button",
        "posture=seated",
        "controllers=one",
        "teleport_facing=on",
        "grip=toggle",
        "ramp_seconds=0.5",
    ];
    (
        any::<u64>(),
        0..2usize,
        presets,
        prop::sample::select(others),
    )
        .prop_map(|(seed, stage, preset, other)| Run {
            seed,
            stage,
            settings: [preset, other],
        })
}

impl Run {
    /// Plays well for a while, to get somewhere, and then at random. After each tick of that,
    /// `check` sees the player as they were before it, and the scene.
    fn play(&self, check: impl Fn(&Object, &Scene)) -> Scene {
        let mut scene = Scene::on(STAGES[self.stage].clone(), self.seed)
            .with(self.settings[0])
            .with(self.settings[1]);
        let mut bot = Bot::new(BotKind::Win, self.seed);
        for _ in 0..self.seed % [3000, 300][self.stage] {
            scene.input = bot.input(&scene.session);
            scene.tick();
        }
        bot = Bot::new(BotKind::Wander, self.seed);
        for tick in 0..4000 {
            let before = scene.object("player").clone();
            scene.input = bot.input(&scene.session);
            scene
                .input
                .commands
                .extend((tick % RECENTRE_EVERY == 1).then_some(Command::Recentre));
            scene.tick();
            check(&before, &scene);
        }
        scene
    }
}

/// Whether the player asked for a move of this kind, or the world explains it, going by the input
/// and the settings and not by what the rules say of themselves.
fn is_warranted(cause: MoveCause, before: &Object, scene: &Scene) -> bool {
    let (settings, sticks) = (
        scene.object("game").settings.unwrap(),
        scene.input.controls.sticks,
    );
    let stick = sticks[settings.handedness];
    let footings = [
        before.footing.clone().unwrap(),
        scene.object("player").footing.clone().unwrap(),
    ];
    let is_gliding = footings
        .iter()
        .any(|footing| matches!(footing, Footing::Gliding { .. }));
    let is_on_rung = |side| {
        matches!(
            scene.object("player").hands.as_ref().unwrap()[side].grasp,
            Grasp::Rung { .. }
        )
    };
    let is_ramping = settings.ramp_seconds > 0.0 && before.stride.unwrap().0 != Vec3::ZERO;
    let has_let_go_of_an_aim =
        matches!(before.gesture, Some(Gesture::Aiming { .. })) && stick == Vec2::ZERO;
    let has_pressed_a_ladder = matches!(scene.events[..].iter().rev().find(|(_, e)| matches!(e, Event::Handle { .. })), Some((tick, Event::Handle { deed: HandAction::Work, .. })) if *tick == scene.session.history().tick());
    let was_on_rung = |side| {
        matches!(
            before.hands.as_ref().unwrap()[side].grasp,
            Grasp::Rung { .. }
        )
    };
    match cause {
        MoveCause::Walk => {
            settings.locomotion == Locomotion::Smooth
                && (sticks != default() || is_gliding || is_ramping)
        }
        // A very short one is over on the tick that it begins.
        MoveCause::Dash => {
            settings.locomotion == Locomotion::Dash && (is_gliding || has_let_go_of_an_aim)
        }
        MoveCause::SnapTurn => settings.turn == Turning::Snap && stick.x != 0.0,
        MoveCause::SmoothTurn => settings.turn == Turning::Smooth && stick.x != 0.0,
        MoveCause::Teleport => {
            has_let_go_of_an_aim || has_pressed_a_ladder || Side::BOTH.into_iter().any(was_on_rung)
        }
        MoveCause::Crouch => settings.crouch == Crouch::Button && stick.y < 0.0,
        MoveCause::Climb => Side::BOTH.into_iter().any(is_on_rung),
        MoveCause::Gravity => scene.feet().y <= before.place.unwrap().position.y + 0.43,
        // The test itself bounds this one.
        MoveCause::Floor => true,
        MoveCause::Platform => {
            scene.handled(HandAction::Work) + scene.handled(HandAction::Grab) > 0
        }
        MoveCause::Arrival => scene.commands.contains(&Command::Respawn),
        MoveCause::Recentre => scene.commands.contains(&Command::Recentre),
        MoveCause::Calibration => false,
    }
}

proptest! {
    #![proptest_config(seeded(36))]

    #[test]
    fn the_play_space_never_tilts_and_moves_only_for_a_recorded_cause_that_is_warranted(run in any_run()) {
        run.play(|before, scene| {
            let causes = &scene.object("player").moves.as_ref().unwrap().0;
            let (from, to) = (before.rig.unwrap().0, scene.rig());
            // The type of the rig makes this so today. The test is for the day that it changes.
            assert!((to.pose().rotation * Vec3::Y).distance(Vec3::Y) < 1e-6);
            assert!(from == to || !causes.is_empty(), "it moved from {from:?} to {to:?}");
            if causes[..] == [MoveCause::Floor] {
                assert_eq!((from.position.xz(), from.yaw_rad), (to.position.xz(), to.yaw_rad));
                assert!((to.position.y - from.position.y).abs() <= 2.51 / 90.0);
            }
            for &cause in causes {
                assert!(is_warranted(cause, before, scene), "{cause:?} with {:?}", scene.input.controls);
            }
        });
    }

    #[test]
    fn the_body_is_never_inside_the_level_or_beyond_it(run in any_run()) {
        run.play(|_, scene| {
            let (feet, sea_m) = (scene.feet(), scene.session.stage().level.sea_m);
            assert!(scene.session.judge().physics.clearance(feet + Vec3::Y * 0.55, 1.0) > 0.1, "at {feet}");
            assert!(feet.y > sea_m - 0.6 || scene.phase() != Phase::Play, "at {feet}");
            assert!(feet.x.abs() < 30.0 && feet.z.abs() < 55.0, "at {feet}");
        });
    }

    #[test]
    fn every_blow_was_announced(run in any_run()) {
        let mut announced = HashMap::new();
        for (tick, event) in run.play(|_, _| {}).events {
            match event {
                Event::Telegraph { attack, .. } => prop_assert!(announced.insert(attack, tick).is_none()),
                Event::Damage { cause: Cause::Blow { attack, .. }, .. } => {
                    prop_assert!(tick >= announced[&attack].after(0.3));
                }
                _ => {}
            }
        }
    }
}
