//! What each leaf of an enemy's tree checks or chooses.

use std::num::NonZeroU32;

use bevy::prelude::*;

use super::Intent;
use super::behaviour::{self, Agent, Status};
use crate::content::Library;
use crate::content::archetype::Archetype;
use crate::content::tree::Leaf;
use crate::history::parts::{Attack, Awareness, Chance, Clock, Enemy, Health, Mind, Route};
use crate::math::{Place, TICK_S, Tick, level, turn_between, yaw_of};
use crate::rules::player::PlayerReadOnly;
use crate::rules::space::Space;
use crate::rules::tick::{RunTick, Step};

/// An enemy faces its target to within this before it strikes.
const SQUARE_ON_RAD: f32 = 0.15;
/// A blow can reach a player whose floor is this much higher or lower.
pub(super) const REACH_UP_M: f32 = 1.3;
/// A pause lasts its stated time, give or take this share.
const PAUSE_SPREAD: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, decide.in_set(Step::Decide));
}

fn decide(
    mut enemies: Query<(
        (&Enemy, &Place, &Health, &Awareness, &Route, &Attack),
        (&mut Mind, &mut Intent),
    )>,
    player: Single<PlayerReadOnly>,
    game: Single<(&Clock, &mut Chance)>,
    library: Res<Library>,
    space: Res<Space>,
) {
    let (clock, mut chance) = game.into_inner();
    let head = player.head().position;
    for (facts, (mut mind, mut intent)) in &mut enemies {
        let (enemy, &place, health, &awareness, route, attack) = facts;
        *intent = Intent::Stand;
        if !health.is_alive() {
            continue;
        }
        let archetype = &library.archetypes[&enemy.archetype];
        let eye = place.position + Vec3::Y * archetype.senses.eye_height_m;
        let quarry = head.with_y(player.feet.position.y);
        let offset = quarry - place.position;
        let is_in_range = level(offset).length() <= archetype.attack.range_m
            && offset.y.abs() <= REACH_UP_M
            && space.is_clear(eye, head);

        let mut nodes = std::mem::take(&mut mind.nodes);
        let mut thinker = Thinker {
            archetype,
            enemy,
            place,
            route,
            attack,
            quarry: (awareness == Awareness::Combat).then_some(quarry),
            is_in_range,
            now: clock.now,
            mind: &mut mind,
            intent: &mut intent,
            chance: &mut chance,
        };
        behaviour::tick(&archetype.tree, &mut nodes, &mut thinker);
        mind.nodes = nodes;
    }
}

/// One enemy, for the length of one tick of its tree.
struct Thinker<'a> {
    archetype: &'a Archetype,
    enemy: &'a Enemy,
    place: Place,
    route: &'a Route,
    attack: &'a Attack,
    /// The floor under the player's head, if it knows where that is.
    quarry: Option<Vec3>,
    is_in_range: bool,
    now: Tick,
    mind: &'a mut Mind,
    intent: &'a mut Intent,
    chance: &'a mut Chance,
}

impl Agent<Leaf> for Thinker<'_> {
    fn tick(&mut self, leaf: &Leaf, memory: Option<NonZeroU32>) -> Status {
        let body = &self.archetype.body;
        match *leaf {
            Leaf::SeesPlayer => self.quarry.is_some().into(),
            Leaf::HasLead => self.mind.lead.is_some().into(),
            Leaf::Strike => self.strike(memory.is_some()),
            Leaf::Chase => self.chase(),
            Leaf::GoToLead => match self.mind.lead {
                Some(lead) => self.go(lead, body.search_m_s),
                None => Status::Failure,
            },
            Leaf::ForgetLead => {
                self.mind.lead = None;
                Status::Success
            }
            Leaf::GoToWaypoint => self.go_to_waypoint(),
            Leaf::NextWaypoint => {
                self.mind.waypoint = (self.mind.waypoint + 1) % self.enemy.patrol.len().max(1);
                Status::Success
            }
            Leaf::LookAround { seconds } => {
                let turn_rad = std::f32::consts::TAU * TICK_S / seconds.max(TICK_S);
                let yaw_rad = self.place.yaw_rad + turn_rad;
                *self.intent = Intent::Face { yaw_rad };
                self.pause(seconds, memory)
            }
            Leaf::Wait { seconds } => self.pause(seconds, memory),
        }
    }
}

impl Thinker<'_> {
    fn strike(&mut self, is_resumed: bool) -> Status {
        if self.attack.blow.is_some() {
            return Status::RUNNING;
        }
        let is_ready = self.is_in_range && self.now >= self.attack.ready_at;
        match self
            .quarry
            .map(|quarry| yaw_of(quarry - self.place.position))
        {
            _ if is_resumed => Status::Success,
            Some(yaw_rad) if is_ready && self.faces(yaw_rad) => {
                *self.intent = Intent::Strike { yaw_rad };
                Status::RUNNING
            }
            _ => Status::Failure,
        }
    }

    fn chase(&mut self) -> Status {
        let Some(quarry) = self.quarry else {
            return Status::Failure;
        };
        if self.is_in_range || self.go(quarry, self.archetype.body.chase_m_s) != Status::RUNNING {
            let yaw_rad = yaw_of(quarry - self.place.position);
            *self.intent = Intent::Face { yaw_rad };
        }
        Status::RUNNING
    }

    fn go_to_waypoint(&mut self) -> Status {
        let speed_m_s = self.archetype.body.patrol_m_s;
        if let Some(&waypoint) = self.enemy.patrol.get(self.mind.waypoint) {
            return self.go(waypoint, speed_m_s);
        }
        let Place { position, yaw_rad } = self.enemy.post;
        match self.go(position, speed_m_s) {
            Status::Success if !self.faces(yaw_rad) => {
                *self.intent = Intent::Face { yaw_rad };
                Status::RUNNING
            }
            status => status,
        }
    }

    /// Succeeds once the enemy is as near as it can get.
    fn go(&mut self, to: Vec3, speed_m_s: f32) -> Status {
        if self.route.leads_to(to) && self.route.corners.is_empty() {
            return Status::Success;
        }
        *self.intent = Intent::Go { to, speed_m_s };
        Status::RUNNING
    }

    fn pause(&mut self, seconds: f32, until: Option<NonZeroU32>) -> Status {
        let until = until.or_else(|| {
            let spread = (self.chance.roll() * 2.0 - 1.0) * PAUSE_SPREAD;
            NonZeroU32::new(self.now.after(seconds * (1.0 + spread)).0)
        });
        let until = until.filter(|until| self.now.0 < until.get());
        until.map_or(Status::Success, Status::Running)
    }

    fn faces(&self, yaw_rad: f32) -> bool {
        turn_between(self.place.yaw_rad, yaw_rad).abs() < SQUARE_ON_RAD
    }
}
