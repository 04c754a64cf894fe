//! What holds however the hands are flung about, in a closed cell that is full of things.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::base::math::{Pose, TICK_S};
use skerry::base::{Hand, Side};
use skerry::history::audit::Audit;
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::{Verdict, verify};
use skerry::state::parts::Holder;

use crate::harness::{Scene, content, seeded, stage};

/// To the inner face of each wall. An arm reaches past it.
const CELL_M: f32 = 0.8;
const WALL_M: f32 = 0.06;
const REACH_M: f32 = 1.15;
const FASTEST_HAND_M_S: f32 = 7.0;
/// The end of a long thing goes faster than the hand that swings it, and a ball faster than the bat.
const FASTEST_THING_M_S: f32 = 20.0;
const OUTSIDER: Vec3 = Vec3::new(0.0, 1.0, -1.0);

static CELL: LazyLock<Arc<Stage>> = LazyLock::new(|| {
    let (near, step) = (-CELL_M - WALL_M / 2.0, 2.0 * CELL_M + WALL_M);
    let shapes = format!(
        "{{ box = [2, 3, {WALL_M}], at = [0, 0, {near}], repeat = 2, step = [0, 0, {step}], paint = 'brick' }},
         {{ box = [{WALL_M}, 3, 2], at = [{near}, 0, 0], repeat = 2, step = [{step}, 0, 0], paint = 'brick' }},
         {{ box = [2, 0.2, 2], at = [0, 3, 0], paint = 'brick' }},
         {{ box = [1.6, 1, 0.9], at = [0, 0, -0.8], paint = 'timber' }}"
    );
    let kinds = ["bottle", "coin", "spanner", "ball", "mug", "book", "cog"];
    let inside = kinds.iter().zip(-3i8..).map(|(kind, at)| {
        format!(
            "{{ kind = '{kind}', at = [{}, 1, -0.6] }},",
            f32::from(at) * 0.22
        )
    });
    let rest = format!(
        "things = [{} {{ kind = 'small-crate', at = [0.5, 0, 0.5] }}, {{ name = 'outsider', kind = 'spanner', at = {OUTSIDER} }}]
         triggers = [{{ name = 'iron-key', effect = 'item', at = [0, 1, -0.42], thing = 'key' }}]",
        String::from_iter(inside)
    );
    Arc::new(stage(&shapes, &rest).unwrap())
});

/// Each hand dashes to one place after another, and squeezes and fires at random.
fn flail(scene: &mut Scene, seed: u64, mut check: impl FnMut(&Scene)) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut goals = [(Pose::new(Vec3::Y, Quat::IDENTITY), 1.0); 2];
    for _ in 0..1800 {
        for (side, (goal, speed_m_s)) in Side::BOTH.into_iter().zip(&mut goals) {
            let from = scene.input.poses.hands[side].unwrap().pose;
            if from.position == goal.position {
                let mut any = || Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0));
                let place = Vec3::new(0.0, 1.1, -0.2) + any() * Vec3::new(REACH_M, 0.4, REACH_M);
                *goal = Pose::new(place, Quat::from_scaled_axis(any() * 2.0));
                *speed_m_s = 0.5.lerp(FASTEST_HAND_M_S, rng.f32() * rng.f32());
            }
            let to = Pose::new(
                from.position
                    .move_towards(goal.position, *speed_m_s * TICK_S),
                from.rotation
                    .rotate_towards(goal.rotation, *speed_m_s * 2.0 * TICK_S)
                    .normalize(),
            );
            scene.input.poses.hands[side] = Some(Hand {
                pose: to,
                velocity_m_s: (to.position - from.position) / TICK_S,
                spin_rad_s: (to.rotation * from.rotation.inverse()).to_scaled_axis() / TICK_S,
            });
            let controls = &mut scene.input.controls;
            for (control, odds) in [
                (&mut controls.squeezes[side], 25),
                (&mut controls.triggers[side], 90),
            ] {
                *control = if rng.u8(..odds) == 0 {
                    1.0 - *control
                } else {
                    *control
                };
            }
        }
        scene.tick();
        check(scene);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn nothing_passes_a_wall_or_is_launched_and_the_view_keeps_still(seed: u64) {
        let mut scene = Scene::on(CELL.clone(), seed);
        scene.wait(1.0);
        let (rig, outsider) = (scene.rig(), scene.thing("outsider"));
        flail(&mut scene, seed, |scene| {
            let tick = scene.session.history().tick();
            assert_eq!(scene.rig(), rig, "at {tick:?}");
            assert!(scene.thing("outsider").position.distance(outsider.position) < 0.002, "at {tick:?}");
            for (id, object) in scene.session.history().objects().iter().filter(|(id, _)| id.to_string() != "outsider") {
                if let Some(Holder::Loose { pose, velocity_m_s, .. }) = object.thing.as_ref().map(|it| it.holder) {
                    let middle = pose.point(content().things[&object.thing.as_ref().unwrap().kind].centre_of_mass);
                    assert!(middle.xz().abs().max_element() < CELL_M + WALL_M / 2.0 && middle.y > -0.1, "{id} is at {middle} at {tick:?}");
                    assert!(velocity_m_s.length() < FASTEST_THING_M_S, "{id} goes at {velocity_m_s} at {tick:?}");
                }
            }
        });
        let things = Vec::from_iter(scene.session.history().objects().values().filter_map(|it| it.thing.as_ref()));
        for needed in ["pistol", "hook", "lantern", "key"] {
            prop_assert!(things.iter().any(|it| it.kind == needed), "the {needed} is lost");
        }
        prop_assert!(scene.count("knock") > 0);
    }
}

#[test]
fn it_records_verifies_and_passes_the_audit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    for seed in 0..4 {
        let mut scene = Scene::on(CELL.clone(), seed);
        scene.session =
            Session::start(content(), Opening::of(CELL.clone(), seed), Some(&path)).unwrap();
        scene.reread();
        flail(&mut scene, seed, |_| {});
        scene.session.finish().unwrap();
        assert!(
            matches!(verify(&path, &content()).unwrap(), Verdict::Same { .. }),
            "seed {seed}"
        );
        assert_eq!(Audit::of(&path).unwrap().violations().count(), 0);
    }
}
