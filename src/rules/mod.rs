//! The rules: the only code that changes game state. They run in a world of their own, with no
//! window, GPU, audio or wall clock, and the same inputs give the same states bit for bit.

pub mod anatomy;
mod chronicle;
mod crossing;
mod director;
mod enemy;
mod facts;
mod fixtures;
mod foam;
mod game;
mod gunners;
mod hand_tools;
mod hands;
mod health;
mod judge;
mod lifts;
mod loot;
mod noise;
mod objectives;
mod player;
mod resuming;
mod scaffold;
mod sockets;
pub mod space;
pub mod stage;
mod terns;
mod tick;
mod torso;
mod triggers;
mod venue;

use std::sync::Arc;

use bevy::prelude::*;

pub use enemy::{Inspection, behaviour};
pub use hand_tools::{Guard, muzzle};
pub use judge::{Judge, Landing, Lob, Teleport};
pub use player::facing_on_landing;
pub use scaffold::Scaffold;

use crate::base::Poses;
use crate::base::math::{Place, Tick};
use crate::base::profiler::{CostCategory, Profiler};
use crate::content::{Content, Library};
use crate::history::{Record, Start};
use crate::input::{Command, Input};
use crate::state::parts::{Clock, Game, Phase, Rng, Slowed};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId, PlayerAction, Refusal};
use chronicle::{Chronicle, Context};
use crossing::Entrance;
use game::Onward;
use stage::{OnStage, Stage};
use tick::{RunTick, TickInput};
use venue::{Setup, Venue};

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
    venue: Venue,
    stages: Vec<Arc<Stage>>,
    offered: Vec<Arc<Stage>>,
    route: Vec<String>,
    chronicle: Chronicle,
    tick: Tick,
}

impl Rules {
    /// A new game, and its start state.
    pub fn new(content: Arc<Content>, opening: Opening) -> (Self, Record) {
        let setup = Setup {
            seed: opening.seed,
            settings: opening.settings,
            poses: default(),
            profiler: default(),
        };
        let stage = opening.stages[0].clone();
        let mut venue = Venue::new(
            Library(content),
            stage,
            &opening.route,
            opening.phase,
            setup,
        );
        let (chronicle, start) = Chronicle::start(&mut venue.world, Tick(0));
        let rules = Self {
            venue,
            stages: opening.stages,
            offered: Vec::new(),
            route: opening.route,
            chronicle,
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
        resuming::restore(&mut rules.venue, &state.objects);
        rules.venue.world.resource_mut::<Context>().clear();
        let (chronicle, start) = Chronicle::start(&mut rules.venue.world, state.tick);
        (rules.chronicle, rules.tick) = (chronicle, state.tick);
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
        Chronicle::start(&mut next.world, state.tick).1
    }

    /// The levels that lead one to the next.
    pub fn route(&self) -> &[String] {
        &self.route
    }

    /// From now on, ticks are charged to this.
    pub fn share_profiler(&mut self, profiler: Profiler) {
        self.venue.world.insert_resource(profiler);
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
        let world = &mut self.venue.world;
        world.resource_mut::<TickInput>().0.clone_from(input);
        world.run_schedule(RunTick);
        world.resource::<Profiler>().charge(CostCategory::History);
        world.clear_trackers();
        let frame = self.chronicle.frame(world, self.tick);
        start.into_iter().chain([Record::Frame(frame)])
    }

    /// Tries commands against the present state, without committing them.
    pub fn judge(&self) -> Judge<'_> {
        let venue = &self.venue;
        let now = venue.part::<Clock>(venue.game).now;
        Judge {
            stage: self.stage(),
            space: venue.world.resource(),
            content: venue.world.resource::<Library>(),
            stance: *venue.part(venue.player),
            now,
            pace: Slowed::pace(venue.world.get(venue.player), now),
            feet: venue.part::<Place>(venue.player).position,
        }
    }

    /// The clock that each tick's steps are charged to.
    pub fn profiler(&self) -> &Profiler {
        self.venue.world.resource()
    }

    /// The level being played.
    pub fn stage(&self) -> &Stage {
        self.venue.world.resource::<OnStage>()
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
        let game = self.venue.part::<Game>(self.venue.game);
        let is_done = game.objectives_done == self.stage().level.objectives.len().max(1);
        let onward = self.venue.world.resource::<Onward>().0.as_ref();
        let stage = self.stage_named(onward.filter(|_| is_done && game.phase == Phase::Play)?)?;
        let next = self.cross_to(stage, poses, Entrance::Door);
        Some(self.open(next))
    }

    fn enter(&mut self, name: &str, poses: &Poses) -> Option<Record> {
        let may_leave = self.venue.part::<Game>(self.venue.game).phase != Phase::Play;
        let Some(stage) = self.stage_named(name).filter(|_| may_leave) else {
            self.venue
                .world
                .resource_mut::<Context>()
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
    fn cross_to(&mut self, stage: Arc<Stage>, poses: &Poses, entrance: Entrance) -> Venue {
        let (venue, library) = (&self.venue, self.venue.world.resource::<Library>());
        let setup = Setup {
            seed: venue.part::<Rng>(venue.game).seed,
            settings: *venue.part(venue.game),
            poses: *poses,
            profiler: self.profiler().clone(),
        };
        let mut next = Venue::new(library.clone(), stage, &self.route, Phase::Play, setup);
        crossing::bring(&mut self.venue, &mut next, entrance);
        next
    }

    fn open(&mut self, venue: Venue) -> Record {
        self.venue = venue;
        let (chronicle, start) = Chronicle::start(&mut self.venue.world, self.tick);
        self.chronicle = chronicle;
        Record::Start(start)
    }
}
