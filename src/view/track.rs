//! Turns a frame's context into actions, each on the track of the object that performs it.

use std::mem::discriminant;

use bevy::prelude::*;

use super::follow::Playhead;
use crate::history::parts::{Awareness, Phase};
use crate::history::{Event, ObjectId, Refusal};
use crate::input::Side;
use crate::math::Tick;

/// Something that an object is seen or heard to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Act {
    Arrive,
    Teleport,
    Turn,
    BeRefused(Refusal),
    Point(Side),
    Fire,
    Burst { at: Vec3 },
    Notice(Awareness),
    WindUp { length_s: f32 },
    Swing { length_s: f32 },
    Flinch,
    Fall,
    BeTaken,
    Progress,
    Enter(Phase),
}

impl Act {
    /// Whether the object got to its place at once, so that no frame may show it on the way.
    pub fn is_jump(self) -> bool {
        matches!(self, Self::Arrive | Self::Teleport | Self::Turn)
    }
}

/// An action has just been put on an entity's track. Sounds and effects start from this.
#[derive(EntityEvent)]
pub(super) struct Began {
    pub entity: Entity,
    pub act: Act,
}

/// An object's latest action of each kind, oldest first. Poses are worked out from this.
#[derive(Component, Default)]
pub(super) struct Track(Vec<(Act, Tick)>);

impl Track {
    pub fn add(&mut self, act: Act, now: Tick) {
        self.0
            .retain(|(older, _)| discriminant(older) != discriminant(&act));
        self.0.push((act, now));
    }

    /// Each action with the seconds since it began, newest first.
    pub fn ages(&self, playhead: Playhead) -> impl Iterator<Item = (Act, f32)> + '_ {
        let newest_first = self.0.iter().rev();
        newest_first.map(move |&(act, began)| (act, playhead.seconds_since(began)))
    }

    /// 1 as `act` begins, falling to 0 over `length_s`.
    pub fn fading(&self, act: Act, length_s: f32, playhead: Playhead) -> f32 {
        let age_s = self.ages(playhead).find(|(other, _)| *other == act);
        age_s.map_or(0.0, |(_, age_s)| (1.0 - age_s / length_s).max(0.0))
    }
}

/// Who does what, to show an event.
pub(super) fn choreograph(event: &Event) -> Option<(ObjectId, Act)> {
    let game = ObjectId::game();
    let (id, act) = match *event {
        Event::Arrival { ref actor, .. } => (actor, Act::Arrive),
        Event::Teleport { ref actor, .. } => (actor, Act::Teleport),
        Event::Turn { ref actor, .. } => (actor, Act::Turn),
        Event::Refused {
            ref actor, reason, ..
        } => (actor, Act::BeRefused(reason)),
        Event::Point { ref actor, hand } => (actor, Act::Point(hand)),
        Event::Shot { ref actor, .. } => (actor, Act::Fire),
        Event::Burst { ref flare, at } => (flare, Act::Burst { at }),
        Event::Awareness { ref actor, state } => (actor, Act::Notice(state)),
        Event::Telegraph {
            ref actor,
            wind_up_s,
            ..
        } => (
            actor,
            Act::WindUp {
                length_s: wind_up_s,
            },
        ),
        Event::Swing {
            ref actor, swing_s, ..
        } => (actor, Act::Swing { length_s: swing_s }),
        Event::Damage { ref target, .. } => (target, Act::Flinch),
        Event::Death { ref target, .. } => (target, Act::Fall),
        Event::Pickup { ref pickup, .. } => (pickup, Act::BeTaken),
        Event::Checkpoint { .. } | Event::Objective { .. } => (&game, Act::Progress),
        Event::Phase { phase } => (&game, Act::Enter(phase)),
        // These show through the state that they change.
        Event::LevelStart { .. }
        | Event::Setting { .. }
        | Event::Miss { .. }
        | Event::Loot { .. }
        | Event::Score { .. } => return None,
    };
    Some((id.clone(), act))
}
