//! What must be true of every level that ships.

use bevy::prelude::*;
use skerry::content::bake::{BakeQuality, file};
use skerry::content::level::{TRIAL_LEVEL, WATCH_LEVEL};
use skerry::rules::Opening;
use skerry::rules::stage::OpenDoors;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind, Manner};
use skerry::state::parts::{CutsceneKind, FixtureKind, Phase};

use crate::harness::{Scene, content, shipped};

fn names() -> Vec<String> {
    content().files.levels().into_keys().collect()
}

#[test]
fn each_has_a_full_bake_that_is_fresh() {
    for name in names() {
        let lighting = file::load(&shipped(&name).level, &content()).unwrap();
        assert_eq!(lighting.layout.quality, BakeQuality::Full, "{name}");
    }
}

#[test]
fn every_objective_can_be_reached_when_its_level_is_started_alone() {
    // A trial ends the course, and nothing ends a watch but a defeat.
    for name in names()
        .into_iter()
        .filter(|it| it != TRIAL_LEVEL && it != WATCH_LEVEL)
    {
        let mut session = Session::start(content(), Opening::of(shipped(&name), 1), None).unwrap();
        let mut bot = Bot::new(BotKind::Win, 1).in_manner(Manner::WalksOn);
        while session.game().phase != Phase::Win {
            assert!(
                session.history().tick().seconds() < 900.0,
                "{name}: {:?}",
                session.game()
            );
            session.tick(bot.input(&session)).unwrap();
        }
        assert!(session.game().objectives_done > 0);
    }
}

#[test]
fn every_doorway_is_at_least_2_1_metres_high() {
    let mut doors = 0;
    for stage in names().iter().map(|name| shipped(name)) {
        for door in stage
            .level
            .fixtures
            .iter()
            .filter(|it| it.part.kind == FixtureKind::Door)
        {
            for (x, z) in [(-0.5, 0.0), (0.0, -0.3), (0.0, 0.0), (0.0, 0.3), (0.5, 0.0)] {
                let at = |y| door.place.pose().point(Vec3::new(x, y, z));
                let [floor, lintel] = [-1.0, 9.0].map(|y| stage.scenery.ray(at(1.0), at(y)));
                let height_m = lintel.map_or(9.0, |it| it.point.y - floor.unwrap().point.y);
                assert!(height_m > 2.099, "`{}` is {height_m} m high", door.id);
            }
            doors += 1;
        }
    }
    assert!(doors >= 6);
}

#[test]
fn nothing_flashes_more_than_three_times_a_second() {
    let content = content();
    assert!(content.tuning.pistol.interval_s > 1.0 / 3.0);
    assert!(content.tuning.game.hazard_interval_s > 1.0 / 3.0);
    for weapon in content.archetypes.values().flat_map(|it| &it.weapons) {
        assert!(weapon.wind_up_s + weapon.swing_s > 1.0 / 3.0);
    }
    // Rivets come faster than that, so they must light nothing.
    for emitter in ["muzzle_steam", "rivet_trail", "ricochet"] {
        assert_eq!(content.look.emitters[emitter].light_m, 0.0, "{emitter}");
    }
    for (name, timeline) in &content.timelines {
        for light in &timeline.light {
            // Sampled as it is shown, over two laps: every turn from dimming to brightening counts.
            let lap_s = if timeline.loops {
                timeline.length_s
            } else {
                f32::MAX
            };
            let ticks = 0..(timeline.length_s * 180.0) as u32;
            let power: Vec<f32> = ticks
                .map(|it| light.power.at(it as f32 / 90.0 % lap_s))
                .collect();
            let is_trough = |it: &[f32]| it[0] >= it[1] && it[1] < it[2] - 1e-4;
            let troughs: Vec<bool> = power.windows(3).map(is_trough).collect();
            let most = troughs
                .windows(90)
                .map(|it| it.iter().filter(|&&is| is).count())
                .max();
            assert!(most <= Some(3), "{name}: {most:?}");
        }
    }
}

#[test]
fn every_line_is_voiced_and_the_story_has_its_echoes_and_logs() {
    let content = content();
    for clip in content.timelines.values().flat_map(|it| it.audio_clips()) {
        assert!(
            clip.sound.is_some(),
            "{:?}",
            clip.line.as_ref().map(|it| &it.text)
        );
    }
    let stages: Vec<_> = names().iter().map(|name| shipped(name)).collect();
    let scenes = || stages.iter().flat_map(|it| &it.level.scenes);
    for kind in [CutsceneKind::Echo, CutsceneKind::Again] {
        let spoken = scenes()
            .filter(|(_, it)| it.kind == kind && content.timelines[&it.timeline].has_speech());
        assert!(spoken.count() >= 6, "{kind:?}");
    }
}

#[test]
fn the_assets_are_within_40_megabytes() {
    fn bytes(path: &std::path::Path) -> u64 {
        match path.read_dir() {
            Ok(entries) => entries.map(|it| bytes(&it.unwrap().path())).sum(),
            Err(_) => path.metadata().unwrap().len(),
        }
    }
    assert!(bytes(concat!(env!("CARGO_MANIFEST_DIR"), "/assets").as_ref()) <= 40_000_000);
}

/// A search that goes wrong never ends, so to get through them all is the most of it.
#[test]
fn every_search_for_a_path_between_seeded_places_ends() {
    let mut rng = fastrand::Rng::with_seed(1);
    for stage in names().iter().map(|name| shipped(name)) {
        let anchors = stage.level.triggers.iter().map(|it| it.place.position);
        let (anchors, mut found) = (
            Vec::from_iter(anchors.chain([stage.level.start.position])),
            0,
        );
        for _ in 0..4000 {
            let anchor = anchors[rng.usize(..anchors.len())];
            let [from, to] =
                [(); 2].map(|()| anchor + (Vec3::new(rng.f32(), 0.5, rng.f32()) - 0.5) * 10.0);
            let path = stage.navmesh.path_through(from, to, OpenDoors(u64::MAX));
            found += usize::from(path.is_some_and(|corners| corners.len() < 40));
        }
        assert!(found > 1000, "{}: {found}", stage.level.name);
    }
}

#[test]
fn everything_rests_where_it_was_placed() {
    let mut moved = Vec::new();
    for name in content().files.levels().into_keys() {
        let (stage, mut scene) = (shipped(&name), crate::harness::Scene::on(shipped(&name), 0));
        let things = &stage.level.things;
        let mut poses_after = |seconds| {
            scene.wait(seconds);
            Vec::from_iter(things.iter().map(|it| scene.thing(&it.id.to_string())))
        };
        // Each is placed a little over what it stands on, and an oar leans onto its blade.
        let [settled, later] = [2.0, 20.0].map(&mut poses_after);
        for ((thing, settled), later) in things.iter().zip(settled).zip(later) {
            for (from, to, most_m, most_deg) in [
                (
                    thing.part.thing.holder.loose_pose().unwrap(),
                    settled,
                    0.04,
                    10.0,
                ),
                (settled, later, 0.002, 0.5),
            ] {
                let (metres, degrees) = (
                    from.position.distance(to.position),
                    from.rotation
                        .normalize()
                        .angle_between(to.rotation.normalize())
                        .to_degrees(),
                );
                if metres > most_m || degrees > most_deg {
                    moved.push(format!("{name}: {} by {metres} m and {degrees}°", thing.id));
                }
            }
        }
    }
    assert!(moved.is_empty(), "{moved:#?}");
}

#[test]
fn a_bottle_stays_upright_anywhere_on_a_barrel() {
    for (x, z, yaw) in [
        (0.0, 0.0, 0),
        (0.12, 0.05, 10),
        (-0.15, 0.1, 33),
        (0.02, -0.18, 70),
        (-0.1, -0.1, 200),
    ] {
        let bottle = format!(
            "things = [{{ name = 'it', kind = 'bottle', at = [{x}, 0.91, {}], yaw = {yaw} }}]",
            z - 2.0
        );
        let mut scene =
            crate::harness::Scene::new("{ prefab = 'barrel', at = [0, 0, -2] }", &bottle);
        scene.wait(10.0);
        let at = scene.thing("it").position;
        assert!(
            at.distance(bevy::math::Vec3::new(x, 0.9, z - 2.0)) < 0.01,
            "{at}"
        );
    }
}

#[test]
fn a_walker_at_any_edge_of_the_navmesh_slides_along_it() {
    let navmesh = &shipped("works").navmesh;
    let edges = navmesh.outlines().flat_map(|it| it.windows(2));
    let mut pinned = Vec::new();
    for edge in edges.filter(|it| it[0].distance(it[1]) > 0.5) {
        let along = skerry::base::math::level(edge[1] - edge[0]).normalize();
        for (share, side) in [(0.1, 1.0), (0.1, -1.0), (0.85, 1.0), (0.85, -1.0)] {
            let from = edge[0].lerp(edge[1], share);
            let stride = (along + along.cross(bevy::math::Vec3::Y) * side * 0.8) * 0.025;
            let to = navmesh.step(from, stride, skerry::rules::stage::OpenDoors(u64::MAX));
            pinned.extend(
                to.is_none_or(|to| (to - from).dot(along) < 0.005)
                    .then_some(from),
            );
        }
    }
    assert_eq!(pinned, []);
}

#[test]
fn no_shut_door_has_a_crack_to_be_seen_through() {
    let mut doors = 0;
    for name in names() {
        let scene = Scene::on(shipped(&name), 0);
        let fixtures = &scene.session.stage().level.fixtures;
        for door in fixtures
            .iter()
            .filter(|it| it.part.kind == FixtureKind::Door)
        {
            doors += 1;
            for across_mm in (-700..=700i16).step_by(7) {
                let [before, behind] = [0.4, -0.4].map(|z| {
                    door.place
                        .pose()
                        .point(Vec3::new(f32::from(across_mm) / 1000.0, 1.6, z))
                });
                assert!(
                    !scene.session.judge().physics.is_clear(before, behind),
                    "{} in {name}, at {across_mm} mm",
                    door.id
                );
            }
        }
    }
    assert!(doors > 10);
}
