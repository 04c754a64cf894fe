//! What each leaf of an enemy's tree checks or chooses.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::attack::REACH_UP_M;
use super::behaviour::{Agent, Status};
use super::blackboard::Blackboard;
use super::{Motion, Search};
use crate::base::math::{Place, TICK_S, Tick, turn_between, yaw_of};
use crate::content::tree::leaf::{BlackboardKey, Flag, Leaf, MoveSpeed, Number, Point};
use crate::state::parts::EnemyPosture;

/// An enemy faces its target to within this before it strikes.
const SQUARE_ON_RAD: f32 = 0.15;
/// A pause lasts its stated time, give or take this share.
const PAUSE_SPREAD: f32 = 0.25;
/// Most goals count as reached from this far, so that several enemies can share one.
const NEAR_M: f32 = 0.45;
const EXACTLY_M: f32 = 0.1;
/// One that has found nowhere to flee to waits this long before it looks again.
const CORNERED_S: f32 = 2.0;

impl Agent<Leaf, BlackboardKey> for Blackboard<'_> {
    fn tick(&mut self, leaf: &Leaf, memory: Option<u32>) -> Status {
        let since = memory.map_or(self.facts.now, Tick);
        match *leaf {
            Leaf::SeesPlayer => self.point(Point::Player).is_some().into(),
            Leaf::HasLead => self.ai.lead.is_some().into(),
            Leaf::Strike(weapon) => self.strike(weapon, since),
            Leaf::Reload => {
                self.orders.bearing = EnemyPosture::Reloading;
                self.face(Point::Lead);
                running_while(self.facts.attack.reload_left > 1, since)
            }
            Leaf::Chase { within_m } => self.chase(within_m.map(|amount| self.amount(amount))),
            Leaf::Flee { distance_m } => self.flee(self.amount(distance_m)),
            Leaf::GoTo(point, pace) => match (self.point(point), point) {
                (Some(to), Point::Cover) => self.go(to, pace, EXACTLY_M),
                (Some(to), _) => self.go(to, pace, NEAR_M),
                (None, _) => Status::Failure,
            },
            Leaf::GoToWaypoint => self.go_to_waypoint(),
            Leaf::Face(point) => self.face(point),
            Leaf::FindCover { is_nearer: true } => self.search(Search::NearerCover, since),
            Leaf::FindCover { is_nearer: false } => self.search(Search::Cover, since),
            Leaf::NextHidingPlace => self.search(Search::HidingPlace, since),
            Leaf::Hide { seconds } => {
                self.orders.bearing = EnemyPosture::Crouched;
                self.face(Point::Lead);
                running_while(self.facts.now < since.after(self.amount(seconds)), since)
            }
            Leaf::ForgetLead => {
                self.ai.lead = None;
                Status::Success
            }
            Leaf::NextWaypoint => {
                self.ai.waypoint = (self.ai.waypoint + 1) % self.facts.enemy.patrol.len().max(1);
                Status::Success
            }
            Leaf::LookAround { seconds } => {
                let seconds = self.amount(seconds);
                let yaw_rad = self.facts.place.yaw_rad + TAU * TICK_S / seconds.max(TICK_S);
                self.orders.motion = Motion::Face { yaw_rad };
                self.pause(seconds, memory)
            }
            Leaf::Wait { seconds } => self.pause(self.amount(seconds), memory),
        }
    }

    fn halt(&mut self, leaf: &Leaf) {
        if let Leaf::Flee { .. } = leaf {
            self.ai.refuge = None;
        }
    }

    fn read(&self, key: &BlackboardKey) -> f32 {
        self.value(*key)
    }
}

fn running_while(goes_on: bool, memory: Tick) -> Status {
    if goes_on {
        Status::Running(memory.0)
    } else {
        Status::Success
    }
}

impl Blackboard<'_> {
    /// Another enemy may get the turn that this one asked for, and then it fails.
    fn strike(&mut self, weapon: usize, since: Tick) -> Status {
        let attack = self.facts.attack;
        if let Some(blow) = &attack.blow {
            let is_reply = self.facts.archetype.weapons[blow.weapon].when.is_some();
            let is_own = blow.weapon == weapon || weapon == 0 && is_reply;
            return if is_own {
                Status::Running(blow.began_at.0)
            } else {
                Status::Failure
            };
        }
        if since < self.facts.now {
            return (attack.announced_at >= Some(since)).into();
        }
        let weapon = self.facts.reply.filter(|_| weapon == 0).unwrap_or(weapon);
        let is_facing = |lead| self.faces(yaw_of(lead - self.facts.place.position));
        if self.facts.usable & 1 << weapon == 0 || !self.ai.lead.is_some_and(is_facing) {
            return Status::Failure;
        }
        self.orders.attack = Some(weapon);
        Status::Running(since.0)
    }

    fn chase(&mut self, within_m: Option<f32>) -> Status {
        let Some(player) = self.point(Point::Player) else {
            return Status::Failure;
        };
        let within_m = within_m.unwrap_or(self.facts.archetype.weapons[0].range_m);
        let distance_m = self.number(Number::Distance);
        let rise_m = (player.y - self.facts.place.position.y).abs();
        let is_there = self.flag(Flag::InSight)
            && distance_m <= within_m
            && rise_m <= REACH_UP_M.max(within_m / 2.0);
        if is_there || self.go(player, MoveSpeed::Chase, NEAR_M) == Status::Success {
            self.face(Point::Player);
        }
        Status::RUNNING
    }

    /// Succeeds once it is that far from its lead, and fails when it is cornered.
    fn flee(&mut self, distance_m: f32) -> Status {
        let Some(threat) = self.ai.lead else {
            return Status::Failure;
        };
        let gap_m = self.number(Number::Distance);
        let is_any_use = |refuge: &Vec3| gap_m < distance_m && refuge.distance(threat) > gap_m;
        self.ai.refuge = self.ai.refuge.filter(is_any_use);
        if let Some(refuge) = self.ai.refuge
            && self.go(refuge, MoveSpeed::Search, NEAR_M) != Status::Success
        {
            return Status::RUNNING;
        }
        self.ai.refuge = None;
        match self.ai.search {
            _ if gap_m >= distance_m => Status::Success,
            Some((at, false)) if self.facts.now < at.after(CORNERED_S) => Status::Failure,
            _ => {
                self.orders.search = Some(Search::Refuge);
                Status::RUNNING
            }
        }
    }

    fn search(&mut self, search: Search, since: Tick) -> Status {
        if let Some((_, has_found)) = self.ai.search.filter(|&(at, _)| at >= since) {
            return has_found.into();
        }
        self.orders.search = Some(search);
        Status::Running(since.0)
    }

    fn face(&mut self, point: Point) -> Status {
        let Some(target) = self.point(point) else {
            return Status::Failure;
        };
        let yaw_rad = yaw_of(target - self.facts.place.position);
        self.orders.motion = Motion::Face { yaw_rad };
        Status::RUNNING
    }

    fn go_to_waypoint(&mut self) -> Status {
        if let Some(&waypoint) = self.facts.enemy.patrol.get(self.ai.waypoint) {
            return self.go(waypoint, MoveSpeed::Patrol, NEAR_M);
        }
        let Place { position, yaw_rad } = self.facts.enemy.post;
        match self.go(position, MoveSpeed::Patrol, NEAR_M) {
            Status::Success if !self.faces(yaw_rad) => {
                self.orders.motion = Motion::Face { yaw_rad };
                Status::RUNNING
            }
            status => status,
        }
    }

    /// Succeeds once the enemy is as near as it can get.
    fn go(&mut self, to: Vec3, pace: MoveSpeed, within_m: f32) -> Status {
        if self.facts.route.has_reached(to) {
            return Status::Success;
        }
        let body = &self.facts.archetype.body;
        let speed_m_s = match pace {
            MoveSpeed::Patrol => body.patrol_m_s,
            MoveSpeed::Search => body.search_m_s,
            MoveSpeed::Chase => body.chase_m_s,
        };
        self.orders.motion = Motion::Go {
            to,
            speed_m_s,
            within_m,
        };
        Status::RUNNING
    }

    fn pause(&mut self, seconds: f32, until: Option<u32>) -> Status {
        let until = until.map_or_else(
            || {
                let spread = (self.rng.roll() * 2.0 - 1.0) * PAUSE_SPREAD;
                self.facts.now.after(seconds * (1.0 + spread))
            },
            Tick,
        );
        running_while(self.facts.now < until, until)
    }

    fn faces(&self, yaw_rad: f32) -> bool {
        turn_between(self.facts.place.yaw_rad, yaw_rad).abs() < SQUARE_ON_RAD
    }
}
