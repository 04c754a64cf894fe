//! A fresh world with a level's objects in it.

use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::game::NextLevel;
use super::physics::Physics;
use super::stage::{OnStage, Stage};
use super::{
    cutscenes, delta_recorder, enemy, facts, fixtures, foam, footfalls, game, gunners, hand_tools,
    hands, health, objectives, player, sockets, tally, terns, things, tick, tide, triggers, watch,
};
use crate::base::Poses;
use crate::base::profiler::Profiler;
use crate::content::Library;
use crate::content::level::Level;
use crate::state::Event;
use crate::state::parts::{CutsceneState, Hands, Harbour, Keyhole, Phase, Rng, Spring, Tally};
use crate::state::settings::Settings;

pub(super) struct LevelWorld {
    pub world: World,
    /// The entities of the two objects that every level has.
    pub game: Entity,
    pub player: Entity,
}

/// What a level's world is set up with.
pub(super) struct LevelSetup {
    pub seed: u64,
    pub settings: Settings,
    pub poses: Poses,
    pub profiler: Profiler,
}

impl LevelWorld {
    pub fn new(
        library: Library,
        stage: Arc<Stage>,
        route: &[String],
        phase: Phase,
        setup: LevelSetup,
    ) -> Self {
        let mut app = App::empty();
        app.add_plugins((
            (tick::plugin, delta_recorder::plugin, game::plugin),
            (
                player::plugin,
                hands::plugin,
                things::plugin,
                fixtures::plugin,
            ),
            (
                enemy::plugin,
                hand_tools::plugin,
                terns::plugin,
                footfalls::plugin,
            ),
            (triggers::plugin, health::plugin, tide::plugin),
            (sockets::plugin, facts::plugin, cutscenes::plugin),
            (
                objectives::plugin,
                tally::plugin,
                watch::plugin,
                gunners::plugin,
                foam::plugin,
            ),
        ));
        let mut world = std::mem::take(app.world_mut());

        let (level, tuning) = (&stage.level, &library.tuning);
        let game = game::bundle(level, tuning, phase);
        let rng = Rng {
            seed: setup.seed,
            serial: 0,
        };
        let game = world
            .spawn((
                game,
                rng,
                setup.settings,
                Harbour::default(),
                Tally::default(),
            ))
            .id();
        if let Some(tide) = tide::part_for(level) {
            world.entity_mut(game).insert(tide);
        }
        if let Some(watch) = watch::part_for(level, setup.seed) {
            world.entity_mut(game).insert(watch);
        }
        let player = player::bundle(level, tuning, setup.poses);
        let player = world.spawn((player, Hands::default())).id();
        populate(&mut world, level, &library, setup.settings);
        facts::mark_awaited(&mut world, level);

        let name = level.name.clone();
        let mut later = route.iter().skip_while(|&other| *other != name);
        world.insert_resource(NextLevel(later.nth(1).cloned()));
        world.insert_resource(FrameContext(vec![Event::LevelStart { name }]));
        world.insert_resource(OnStage(stage));
        world.insert_resource(setup.profiler);
        world.insert_resource(library);
        world.trigger(hand_tools::Equip { entity: player });
        world.flush();
        Self {
            world,
            game,
            player,
        }
    }

    pub fn part<T: Component>(&self, entity: Entity) -> &T {
        self.world.get(entity).expect(KEPT)
    }

    pub fn part_mut<T: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.world.get_mut(entity).expect(KEPT)
    }
}

const KEPT: &str = "the game and the player keep all their parts";

fn populate(world: &mut World, level: &Level, library: &Library, settings: Settings) {
    let mut physics = Physics::new(level, &library.tuning.body);
    things::spawn_all(world, &mut physics, level, library, settings.handedness);
    for marker in &level.fixtures {
        let mut fixture = world.spawn(fixtures::bundle(marker, library, &mut physics));
        if marker
            .part
            .key
            .as_ref()
            .and_then(|key| level.trigger(key))
            .is_some_and(|it| it.part.thing.is_some())
        {
            fixture.insert(Keyhole::Empty);
        }
        if marker.part.returns_s.is_some() {
            fixture.insert(Spring::default());
        }
    }
    // This puts the fixtures in the broad phase. No thing is in the simulation yet.
    physics.step();
    world.insert_resource(physics);
    for marker in &level.enemies {
        enemy::spawn(world, marker, library);
    }
    for (&perch, number) in level.perches.iter().zip(1..) {
        world.spawn(terns::bundle(number, perch));
    }
    for it in &level.triggers {
        world.spawn(triggers::bundle(it.id.clone(), it.place, it.part.clone()));
    }
    for socket in level.props.iter().filter_map(sockets::bundle) {
        world.spawn(socket);
    }
    for (id, scene) in &level.scenes {
        world.spawn((id.clone(), scene.clone(), CutsceneState::Waiting));
    }
}
