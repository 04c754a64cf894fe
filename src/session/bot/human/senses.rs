//! What a person knows of enemies and grenades: only what they have seen or heard, and only once they
//! have had time to take it in.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;

use crate::base::math::{Pose, Tick};
use crate::history::Cursor;
use crate::session::Session;
use crate::state::{Event, Object, ObjectId};

/// Half of a headset's view.
const SIGHT_DEG: f32 = 50.0;
const SIGHT_M: f32 = 30.0;
const EARSHOT_M: f32 = 20.0;
const FOOTSTEPS_M: f32 = 5.0;
/// For this long after losing sight of something, they act as if it were still there.
const MEMORY_S: f32 = 1.5;

pub struct Senses {
    reaction_s: f32,
    cursor: Cursor,
    level: String,
    /// On their way in, the oldest first.
    arriving: VecDeque<Percept>,
    /// The latest of each thing that they have ever taken in.
    known: BTreeMap<ObjectId, Percept>,
    now: Tick,
}

struct Percept {
    id: ObjectId,
    at: Tick,
    /// As it was, but moved on to where it would be by the time that it is acted on.
    object: Object,
    position: Vec3,
    is_seen: bool,
}

impl Senses {
    pub fn new(reaction_s: f32) -> Self {
        Self {
            reaction_s,
            cursor: default(),
            level: String::new(),
            arriving: default(),
            known: default(),
            now: Tick(0),
        }
    }

    /// Looks and listens for one tick.
    pub fn attend(&mut self, session: &Session) {
        let history = session.history();
        if self.level != history.level() {
            *self = Self {
                level: history.level().into(),
                ..Self::new(self.reaction_s)
            };
        }
        self.now = history.tick();
        let (head, records) = (history.player().head(), history.catch_up(&mut self.cursor));
        let noisy = Vec::from_iter(
            records
                .iter()
                .flat_map(|it| it.events())
                .filter_map(|it| noise_from(it.event)),
        );
        for (id, object) in history.objects() {
            let is_of_note = object.grenade.is_some()
                || object.is_standing()
                || self.known.get(id).is_some_and(|it| it.object.is_standing());
            let Some(at) = is_of_note.then(|| session.landmark(object)).flatten() else {
                continue;
            };
            // A fuse and a wind-up go on sounding.
            let is_sounding = noisy.contains(&id)
                || object.grenade.is_some()
                || object.attack.as_ref().is_some_and(|it| it.blow.is_some());
            let is_seen = is_in_sight(at, head, session);
            let is_treading = object
                .route
                .as_ref()
                .is_some_and(|it| !it.corners.is_empty());
            let earshot_m = if is_sounding {
                EARSHOT_M
            } else {
                FOOTSTEPS_M * f32::from(is_treading)
            };
            if is_seen || at.distance(head.position) < earshot_m {
                let position = object.place.map_or(at, |it| it.position);
                self.arriving.push_back(Percept {
                    id: id.clone(),
                    at: self.now,
                    object: Object::clone(object),
                    position,
                    is_seen,
                });
            }
        }
        while let Some(mut percept) = self
            .arriving
            .pop_front_if(|it| self.now.seconds_since(it.at) >= self.reaction_s)
        {
            let before = self
                .known
                .get(&percept.id)
                .filter(|it| it.is_seen && percept.is_seen && it.at.0 + 1 == percept.at.0);
            if let (Some(before), Some(place)) = (before, &mut percept.object.place) {
                place.position +=
                    (percept.position - before.position) * (self.now.0 - percept.at.0) as f32;
            }
            self.known.insert(percept.id.clone(), percept);
        }
        self.known
            .retain(|id, _| history.objects().contains_key(id));
    }

    /// What they now have in mind.
    pub fn objects(&self) -> impl Iterator<Item = (&ObjectId, &Object)> {
        self.fresh().map(|it| (&it.id, &it.object))
    }

    /// Where an enemy was last seen or heard, if that was within so many seconds.
    pub fn last_known(&self, id: &ObjectId, seconds: f32) -> Option<Vec3> {
        self.known
            .get(id)
            .filter(|it| self.now.seconds_since(it.at) < seconds)
            .map(|it| it.position)
    }

    /// An enemy that has just been heard, and is not in view.
    pub fn heard(&self) -> Option<Vec3> {
        let mut unseen = self
            .fresh()
            .filter(|it| !it.is_seen && it.object.is_standing());
        unseen.next().map(|it| it.position)
    }

    fn fresh(&self) -> impl Iterator<Item = &Percept> {
        self.known
            .values()
            .filter(|it| self.now.seconds_since(it.at) < self.reaction_s + MEMORY_S)
    }
}

pub(super) fn is_in_sight(point: Vec3, head: Pose, session: &Session) -> bool {
    let way = point - head.position;
    way.length() < SIGHT_M
        && head.forward().angle_between(way) < SIGHT_DEG.to_radians()
        && session.judge().physics.is_clear(head.position, point)
}

/// The enemy that makes a sound as this happens.
fn noise_from(event: &Event) -> Option<&ObjectId> {
    match event {
        Event::Awareness { actor, .. } | Event::Reload { actor } | Event::Rally { actor, .. } => {
            Some(actor)
        }
        Event::Damage { target, .. } | Event::Death { target, .. } => Some(target),
        _ => None,
    }
}
