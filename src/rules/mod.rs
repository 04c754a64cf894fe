//! The rules: the only code that changes game state. They run in a world of their own, with no
//! window, GPU, audio or wall clock, and the same inputs give the same states bit for bit.

mod chronicle;
mod enemy;
mod flare;
mod game;
mod health;
mod judge;
mod loot;
mod objectives;
mod player;
pub mod stage;
mod tick;
mod triggers;

use std::sync::Arc;

use bevy::prelude::*;

pub use enemy::behaviour;
pub use judge::{Judge, Teleport};

use crate::content::{Content, Library};
use crate::history::parts::{Chance, Game, Phase};
use crate::history::{Deed, Event, ObjectId, Record, Refusal};
use crate::input::{Command, Input, Poses};
use crate::math::{Place, Tick};
use crate::settings::Settings;
use chronicle::{Chronicle, Context};
use stage::{OnStage, Stage};
use tick::{RunTick, TickInput};

/// How a run begins.
pub struct Opening {
    /// The levels that can be entered. The run starts in the first.
    pub stages: Vec<Arc<Stage>>,
    pub phase: Phase,
    pub seed: u64,
    pub settings: Settings,
}

/// A game in progress.
pub struct Rules {
    world: World,
    cast: Cast,
    stages: Vec<Arc<Stage>>,
    chronicle: Chronicle,
    tick: Tick,
}

/// The entities of the two objects that every level has.
struct Cast {
    game: Entity,
    player: Entity,
}

impl Rules {
    /// A new game, and its start state.
    pub fn new(content: Arc<Content>, opening: Opening) -> (Self, Record) {
        let stage = opening.stages[0].clone();
        let chance = Chance {
            seed: opening.seed,
            serial: 0,
        };
        let carried = (chance, opening.settings);
        let (world, cast) = level_world(Library(content), stage, opening.phase, carried, 0.0);
        let mut rules = Self {
            world,
            cast,
            stages: opening.stages,
            chronicle: Chronicle::default(),
            tick: Tick(0),
        };
        let start = rules.chronicle.start(&mut rules.world, rules.tick);
        (rules, Record::Start(start))
    }

    /// Runs one tick. It gives a frame, after a start state if a level was entered.
    pub fn tick(&mut self, input: &Input) -> impl Iterator<Item = Record> + use<> {
        let mut start = None;
        for command in &input.commands {
            if let Command::Enter(name) = command {
                start = self.enter(name, &input.poses).or(start);
            }
        }
        self.tick.0 += 1;
        self.world.resource_mut::<TickInput>().0.clone_from(input);
        self.world.run_schedule(RunTick);
        self.world.clear_trackers();
        let frame = self.chronicle.frame(&mut self.world, self.tick);
        start.into_iter().chain([Record::Frame(frame)])
    }

    /// Tries commands against the present state, without committing them.
    pub fn judge(&self) -> Judge<'_> {
        Judge {
            stage: self.stage(),
            tuning: &self.world.resource::<Library>().tuning,
            feet: self.part::<Place>(self.cast.player).position,
        }
    }

    /// The level being played.
    pub fn stage(&self) -> &Stage {
        self.world.resource::<OnStage>()
    }

    /// Every level that can be entered.
    pub fn stages(&self) -> &[Arc<Stage>] {
        &self.stages
    }

    fn enter(&mut self, name: &str, poses: &Poses) -> Option<Record> {
        let stage = self.stages.iter().find(|stage| stage.level.name == name);
        let may_leave = self.part::<Game>(self.cast.game).phase != Phase::Play;
        let Some(stage) = stage.filter(|_| may_leave) else {
            self.world.resource_mut::<Context>().push(Event::Refused {
                actor: ObjectId::player(),
                deed: Deed::Command,
                reason: Refusal::NotNow,
            });
            return None;
        };
        let library = self.world.resource::<Library>().clone();
        let carried = (*self.part(self.cast.game), *self.part(self.cast.game));
        (self.world, self.cast) = level_world(
            library,
            stage.clone(),
            Phase::Play,
            carried,
            poses.head.yaw(),
        );
        Some(Record::Start(
            self.chronicle.start(&mut self.world, self.tick),
        ))
    }

    fn part<T: Component>(&self, entity: Entity) -> &T {
        self.world
            .get(entity)
            .expect("the game and the player keep all their parts")
    }
}

/// A fresh world with a level's objects in it. `carried` is what outlasts a level.
fn level_world(
    library: Library,
    stage: Arc<Stage>,
    phase: Phase,
    carried: (Chance, Settings),
    head_yaw_rad: f32,
) -> (World, Cast) {
    let mut app = App::empty();
    app.add_plugins((
        tick::plugin,
        game::plugin,
        player::plugin,
        enemy::plugin,
        flare::plugin,
        triggers::plugin,
        health::plugin,
        loot::plugin,
        objectives::plugin,
    ));
    let mut world = std::mem::take(app.world_mut());

    let (level, tuning) = (&stage.level, &library.tuning);
    let cast = Cast {
        game: world
            .spawn((game::bundle(level, tuning, phase), carried))
            .id(),
        player: world
            .spawn(player::bundle(level, tuning, head_yaw_rad))
            .id(),
    };
    for marker in &level.enemies {
        world.spawn(enemy::bundle(marker, &library));
    }
    for marker in &level.triggers {
        world.spawn(triggers::bundle(
            marker.id.clone(),
            marker.place,
            marker.part.clone(),
        ));
    }
    let name = level.name.clone();
    world.insert_resource(Context(vec![Event::LevelStart { name }]));
    world.insert_resource(OnStage(stage));
    world.insert_resource(library);
    (world, cast)
}
