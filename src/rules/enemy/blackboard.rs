//! All that an enemy's tree can know or ask for. Its leaves and guards see nothing else.

use bevy::prelude::*;

use super::Orders;
use super::perception::Sighting;
use crate::base::math::{Place, Tick, level};
use crate::content::archetype::Archetype;
use crate::content::tree::leaf::{Amount, BlackboardKey, Flag, Number, Point};
use crate::state::parts::{AiState, Attack, Enemy, NavPath, Rng};

/// One enemy's, for the length of one tick.
pub(super) struct Blackboard<'a> {
    pub facts: Facts<'a>,
    pub ai: &'a mut AiState,
    pub rng: &'a mut Rng,
    pub orders: Orders,
}

/// What the senses, the body and the level have to say.
pub(super) struct Facts<'a> {
    pub archetype: &'a Archetype,
    pub enemy: &'a Enemy,
    pub route: &'a NavPath,
    pub attack: &'a Attack,
    pub now: Tick,
    pub place: Place,
    pub sighting: Sighting,
    /// The point of cover that it has claimed, which still shields it.
    pub cover: Option<Vec3>,
    pub is_same_floor: bool,
    pub health: f32,
    pub certainty: f32,
    /// A bit for each of its attacks that could begin now, if it faced the right way.
    pub usable: u32,
    /// The index of the attack that takes the place of its first, if it is provoked.
    pub reply: Option<usize>,
}

impl Blackboard<'_> {
    pub fn flag(&self, flag: Flag) -> bool {
        match flag {
            Flag::InSight => self.facts.sighting.has_a_line(),
            Flag::SameFloor => self.facts.is_same_floor,
            Flag::Loaded => self.facts.attack.reload_left == 0 || self.facts.attack.blow.is_some(),
        }
    }

    pub fn number(&self, number: Number) -> f32 {
        let distance_m = |lead| level(lead - self.facts.place.position).length();
        match number {
            Number::Health => self.facts.health,
            Number::Distance => self.ai.lead.map_or(f32::MAX, distance_m),
            Number::Certainty => self.facts.certainty,
        }
    }

    pub fn point(&self, point: Point) -> Option<Vec3> {
        match point {
            Point::Player => self
                .ai
                .lead
                .filter(|_| self.facts.now < self.ai.tracking_until),
            Point::Lead => self.ai.lead,
            Point::Cover => self.facts.cover,
            Point::Post => Some(self.facts.enemy.post.position),
        }
    }

    pub fn amount(&self, amount: Amount) -> f32 {
        match amount {
            Amount::Fixed(number) => number,
            Amount::Key(key) => self.number(key),
        }
    }

    /// Any entry, as a guard tests it.
    pub fn value(&self, key: BlackboardKey) -> f32 {
        match key {
            BlackboardKey::Flag(flag) => self.flag(flag).into(),
            BlackboardKey::Number(number) => self.number(number),
            BlackboardKey::Point(point) => self.point(point).is_some().into(),
        }
    }
}
