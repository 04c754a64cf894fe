//! The simulation, which is the only code that changes game state. It runs in a world of its own, with no
//! window, GPU, audio or wall clock, and the same inputs give the same states bit for bit.
//!
//! Start with `tick.rs`, which has the order of a tick, and then [`Rules::tick`].

pub mod anatomy;
mod crossing;
mod cutscenes;
mod delta_recorder;
mod enemy;
pub mod exposure;
mod facts;
mod fixtures;
mod foam;
mod footfalls;
mod game;
mod gunners;
mod hand_tools;
mod hands;
mod health;
mod judge;
mod level_world;

mod loot;
mod noise;
mod objectives;
pub mod physics;
mod player;
mod replay_colliders;
mod resuming;
mod sockets;
pub mod stage;
mod tally;
mod terns;
mod things;
mod tick;
mod tide;
mod torso;
mod triggers;
pub mod two_hands;
mod watch;

use std::sync::Arc;

use bevy::prelude::*;

pub use enemy::{Inspection, behaviour};
pub use exposure::Exposure;
pub use hand_tools::{ParryGuard, muzzle};
pub use hands::{TargetKind, is_heavy};
pub use judge::{Judge, Landing, ShellArc, Teleport};
pub use player::facing_on_landing;
pub use replay_colliders::ReplayColliders;

use crate::base::Poses;
use crate::base::math::{Place, Tick};
use crate::base::profiler::{CostCategory, Profiler};
use crate::content::{Content, Library};
use crate::history::{Record, Start};
use crate::input::{Command, Input};
use crate::state::parts::{Clock, Game, Phase, Rng, Slowed};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId, PlayerAction, Refusal};
use crossing::Entrance;
use delta_recorder::{DeltaRecorder, FrameContext};
use game::NextLevel;
use level_world::{LevelSetup, LevelWorld};
use stage::{OnStage, Stage};
use tick::{RunTick, TickInput};

/// How a run begins.
#[derive(Clone)]
pub struct Opening {
    /// The levels that can be entered. The run starts in the first.
    pub stages: Vec<Arc<Stage>>,
    /// The names of the levels that lead one to the next. Winning any other ends the game.
    pub route: Vec<String>,
    pub phase: Phase,
    pub seed: u64,
    pub settings: Settings,
}

impl Opening {
    /// Straight into one level, which ends the game.
    pub fn of(stage: Arc<Stage>, seed: u64) -> Self {
        Self {
            stages: vec![stage],
            route: Vec::new(),
            phase: Phase::Play,
            seed,
            settings: Settings::default(),
        }
    }
}

/// A game in progress.
pub struct Rules {
    level_world: LevelWorld,
    stages: Vec<Arc<Stage>>,
    offered: Vec<Arc<Stage>>,
    route: Vec<String>,
    delta_recorder: DeltaRecorder,
    tick: Tick,
}

impl Rules {
    /// A new game, and its start state.
    pub fn new(content: Arc<Content>, opening: Opening) -> (Self, Record) {
        let setup = LevelSetup {
            seed: opening.seed,
            settings: opening.settings,
            poses: default(),
            profiler: default(),
        };
        let stage = opening.stages[0].clone();
        let mut level_world = LevelWorld::new(
            Library(content),
            stage,
            &opening.route,
            opening.phase,
            setup,
        );
        let (delta_recorder, start) = DeltaRecorder::start(&mut level_world.world, Tick(0));
        let rules = Self {
            level_world,
            stages: opening.stages,
            offered: Vec::new(),
            route: opening.route,
            delta_recorder,
            tick: Tick(0),
        };
        (rules, Record::Start(start))
    }

    /// A game that goes on from a recorded state, and the start state that it has made of that.
    /// The first of `stages` is the state's own level.
    pub fn resume(
        content: Arc<Content>,
        stages: Vec<Arc<Stage>>,
        route: Vec<String>,
        state: &Start,
    ) -> (Self, Record) {
        let opening = Opening {
            route,
            stages: stages.clone(),
            ..Opening::of(stages[0].clone(), 0)
        };
        let (mut rules, _) = Self::new(content, opening);
        resuming::restore(&mut rules.level_world, &state.objects);
        rules
            .level_world
            .world
            .resource_mut::<FrameContext>()
            .clear();
        let (delta_recorder, start) =
            DeltaRecorder::start(&mut rules.level_world.world, state.tick);
        (rules.delta_recorder, rules.tick) = (delta_recorder, state.tick);
        (
            rules,
            Record::Start(Start {
                lately: state.lately.clone(),
                ..start
            }),
        )
    }

    /// The start state of a level, for a player who comes in with all that they have in `state`.
    /// That needs only the game, the player and what they carry.
    pub fn arrival(content: Arc<Content>, stage: Arc<Stage>, state: &Start) -> Start {
        let (mut rules, _) = Self::resume(content, vec![stage.clone()], Vec::new(), state);
        let mut next = rules.cross_to(stage, &default(), Entrance::Door);
        DeltaRecorder::start(&mut next.world, state.tick).1
    }

    /// The levels that lead one to the next.
    pub fn route(&self) -> &[String] {
        &self.route
    }

    /// From now on, ticks are charged to this.
    pub fn share_profiler(&mut self, profiler: Profiler) {
        self.level_world.world.insert_resource(profiler);
    }

    /// Runs one tick. It gives a frame, after a start state if a level was entered.
    pub fn tick(&mut self, input: &Input) -> impl Iterator<Item = Record> + use<> {
        self.profiler().charge(CostCategory::History);
        let mut start = self.go_on(&input.poses);
        for command in &input.commands {
            match command {
                Command::Enter(name) => start = self.enter(name, &input.poses).or(start),
                Command::Loaded(name) => {
                    (self.stages).extend(self.offered.extract_if(.., |it| it.level.name == *name))
                }
                _ => {}
            }
        }
        self.tick.0 += 1;
        self.profiler().charge(CostCategory::Input);
        let world = &mut self.level_world.world;
        world.resource_mut::<TickInput>().0.clone_from(input);
        world.run_schedule(RunTick);
        world.resource::<Profiler>().charge(CostCategory::History);
        world.clear_trackers();
        let frame = self.delta_recorder.frame(world, self.tick);
        start.into_iter().chain([Record::Frame(frame)])
    }

    /// Tries commands against the present state, without committing them.
    pub fn judge(&self) -> Judge<'_> {
        let level_world = &self.level_world;
        let now = level_world.part::<Clock>(level_world.game).now;
        Judge {
            stage: self.stage(),
            physics: level_world.world.resource(),
            content: level_world.world.resource::<Library>(),
            stance: *level_world.part(level_world.player),
            now,
            pace: Slowed::pace(level_world.world.get(level_world.player), now),
            feet: level_world.part::<Place>(level_world.player).position,
        }
    }

    /// The clock that each tick's steps are charged to.
    pub fn profiler(&self) -> &Profiler {
        self.level_world.world.resource()
    }

    /// The level being played.
    pub fn stage(&self) -> &Stage {
        self.level_world.world.resource::<OnStage>()
    }

    /// Every level that can be entered.
    pub fn stages(&self) -> &[Arc<Stage>] {
        &self.stages
    }

    /// Those that have been built since the run began, and wait for a [`Command::Loaded`]. Until
    /// then they make no difference, so the moment at which a thread finishes is no part of the game.
    pub fn offered(&self) -> &[Arc<Stage>] {
        &self.offered
    }

    pub fn offer(&mut self, stage: Arc<Stage>) {
        self.offered.push(stage);
    }

    /// Goes through to the next level, once this one is done and that one has loaded.
    fn go_on(&mut self, poses: &Poses) -> Option<Record> {
        let game = self.level_world.part::<Game>(self.level_world.game);
        let is_done = game.objectives_done == self.stage().level.objectives.len().max(1);
        let next_level = self.level_world.world.resource::<NextLevel>().0.as_ref();
        let stage =
            self.stage_named(next_level.filter(|_| is_done && game.phase == Phase::Play)?)?;
        let next = self.cross_to(stage, poses, Entrance::Door);
        Some(self.open(next))
    }

    fn enter(&mut self, name: &str, poses: &Poses) -> Option<Record> {
        let may_leave = self.level_world.part::<Game>(self.level_world.game).phase != Phase::Play;
        let Some(stage) = self.stage_named(name).filter(|_| may_leave) else {
            self.level_world
                .world
                .resource_mut::<FrameContext>()
                .push(Event::Refused {
                    actor: ObjectId::player(),
                    deed: PlayerAction::Command,
                    reason: Refusal::NotNow,
                });
            return None;
        };
        let next = self.cross_to(stage, poses, Entrance::Menu);
        Some(self.open(next))
    }

    fn stage_named(&self, name: &str) -> Option<Arc<Stage>> {
        self.stages
            .iter()
            .find(|stage| stage.level.name == name)
            .cloned()
    }

    /// A fresh world of that level, with all that the player brings to it.
    fn cross_to(&mut self, stage: Arc<Stage>, poses: &Poses, entrance: Entrance) -> LevelWorld {
        let (level_world, library) = (
            &self.level_world,
            self.level_world.world.resource::<Library>(),
        );
        let setup = LevelSetup {
            seed: level_world.part::<Rng>(level_world.game).seed,
            settings: *level_world.part(level_world.game),
            poses: *poses,
            profiler: self.profiler().clone(),
        };
        let mut next = LevelWorld::new(library.clone(), stage, &self.route, Phase::Play, setup);
        crossing::bring(&mut self.level_world, &mut next, entrance);
        next
    }

    fn open(&mut self, level_world: LevelWorld) -> Record {
        self.level_world = level_world;
        let (delta_recorder, start) = DeltaRecorder::start(&mut self.level_world.world, self.tick);
        self.delta_recorder = delta_recorder;
        Record::Start(start)
    }
}
