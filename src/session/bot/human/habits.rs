//! What a person does that gets them nowhere: they shift their feet, tilt their head, glance about,
//! and pick things up.

use std::f32::consts::TAU;
use std::ops::Range;

use bevy::prelude::*;
use fastrand::Rng;

use super::senses::is_in_sight;
use super::{Person, between};
use crate::base::math::{Pose, TICK_S, Tick, level, pitch_of};
use crate::session::bot::planner::BotTask;
use crate::session::bot::puppet::Puppet;
use crate::session::bot::travel::Traveller;
use crate::session::bot::{BotKnowledge, hands, tasks};
use crate::state::ObjectId;

const OFF_CENTRE_M: Range<f32> = 0.3..0.9;
/// How far they stray from that place, and how fast.
const SHUFFLE_M: f32 = 0.25;
const SHUFFLE_M_S: f32 = 0.25;
const SHUFFLE_EVERY_S: Range<f32> = 3.0..10.0;
const TILT_DEG: Range<f32> = -15.0..15.0;
const DOWNCAST_DEG: f32 = 10.0;
const GLANCE_EVERY_S: Range<f32> = 4.0..12.0;
const GLANCE_S: Range<f32> = 0.7..1.6;
const GLANCE_ASIDE_DEG: Range<f32> = -75.0..75.0;
const GLANCE_UP_DEG: Range<f32> = -35.0..35.0;
const FIDGET_EVERY_S: Range<f32> = 20.0..50.0;
/// They go for a thing this near, give up on it after this long, and look it over for this long.
const TEMPTING_M: f32 = 3.5;
const FIDGET_PATIENCE_S: f32 = 6.0;
const ADMIRING_S: Range<f32> = 1.0..3.0;

pub struct Habits {
    rng: Rng,
    /// On the floor of the play space: where they tend to stand, and where they are shuffling to.
    home: Vec3,
    spot: Vec3,
    tilt_rad: f32,
    shuffles_at: Tick,
    /// Its yaw and pitch, and when it begins and ends.
    glance: (Vec2, Range<Tick>),
    fidget: Fidget,
}

enum Fidget {
    NotBefore(Tick),
    Taking { thing: ObjectId, until: Tick },
    Admiring { thing: ObjectId, until: Tick },
}

impl Habits {
    pub fn new(person: Person) -> Self {
        let mut rng = Rng::with_seed(!person.seed);
        let home = any_way(&mut rng) * between(OFF_CENTRE_M, &mut rng);
        Self {
            rng,
            home,
            spot: home,
            tilt_rad: 0.0,
            shuffles_at: Tick(0),
            glance: (Vec2::ZERO, Tick(0)..Tick(0)),
            fidget: Fidget::NotBefore(Tick(0)),
        }
    }

    /// Moves the puppet's head about the room.
    pub fn shuffle(&mut self, known: &BotKnowledge, puppet: &mut Puppet) {
        let (now, at) = (
            known.session.history().tick(),
            &mut puppet.poses.head.position,
        );
        if known.is_first_tick {
            *at = self.home.with_y(at.y);
        } else if known.session.judge().wall_fade(known.rig.pose().point(*at)) > 0.0 {
            // They step back from whatever is darkening the view.
            self.spot = level(known.rig.pose().inverse().point(known.feet));
        } else if now >= self.shuffles_at {
            self.spot = self.home + any_way(&mut self.rng) * SHUFFLE_M * self.rng.f32();
            self.tilt_rad = between(TILT_DEG, &mut self.rng).to_radians();
            self.shuffles_at = now.after(between(SHUFFLE_EVERY_S, &mut self.rng));
        }
        *at = at.move_towards(self.spot.with_y(at.y), SHUFFLE_M_S * TICK_S);
    }

    /// Says whether a glance or a toy is taking up this tick. Neither does in a fight.
    pub fn distract(
        &mut self,
        known: &BotKnowledge,
        traveller: &mut Traveller,
        puppet: &mut Puppet,
    ) -> bool {
        let (now, is_busy) = (
            known.session.history().tick(),
            known.is_fighting() || traveller.is_aiming(),
        );
        if now >= self.glance.1.end || is_busy && now >= self.glance.1.start {
            let angles_deg = Vec2::new(
                between(GLANCE_ASIDE_DEG, &mut self.rng),
                between(GLANCE_UP_DEG, &mut self.rng),
            );
            let start = now.after(between(GLANCE_EVERY_S, &mut self.rng));
            self.glance = (
                angles_deg.map(f32::to_radians),
                start..start.after(between(GLANCE_S, &mut self.rng)),
            );
        }
        !is_busy && (self.toy(known, traveller, puppet) || self.glance.1.contains(&now))
    }

    /// Where the head turns to, when the puppet's faces as it does.
    pub fn gaze(&self, known: &BotKnowledge, puppet: &Puppet) -> Quat {
        let (now, head) = (known.session.history().tick(), puppet.poses.head);
        let angles_rad = match known
            .senses
            .and_then(|it| it.heard())
            .filter(|_| !puppet.is_shooting)
        {
            Some(at) => {
                Vec2::X
                    * Pose::facing(
                        Vec3::ZERO,
                        known.rig.pose().inverse().point(at) - head.position,
                    )
                    .heading()
            }
            None if self.glance.1.contains(&now) => Vec2::X * head.heading() + self.glance.0,
            None => Vec2::new(
                head.heading(),
                pitch_of(head.forward()) - DOWNCAST_DEG.to_radians(),
            ),
        };
        Pose::turned(angles_rad.extend(self.tilt_rad))
    }

    fn toy(
        &mut self,
        known: &BotKnowledge,
        traveller: &mut Traveller,
        puppet: &mut Puppet,
    ) -> bool {
        let now = known.session.history().tick();
        match &self.fidget {
            Fidget::NotBefore(tick) => {
                if let Some(thing) = (now >= *tick).then(|| temptation(known)).flatten() {
                    self.fidget = Fidget::Taking {
                        thing: thing.clone(),
                        until: now.after(FIDGET_PATIENCE_S),
                    };
                }
                return false;
            }
            Fidget::Taking { thing, .. } if known.hand_with(thing).is_some() => {
                self.fidget = Fidget::Admiring {
                    thing: thing.clone(),
                    until: now.after(between(ADMIRING_S, &mut self.rng)),
                };
            }
            Fidget::Taking { thing, until } if now < *until => {
                tasks::run(BotTask::Take(thing), known, traveller, puppet)
            }
            Fidget::Admiring { thing, until } if let Some(side) = known.hand_with(thing) => {
                let before_the_face =
                    puppet.head() * Pose::new(Vec3::new(0.0, -0.12, -0.3), Quat::IDENTITY);
                puppet.put(side, before_the_face.into());
                if now >= *until {
                    hands::empty_hand(known, puppet);
                }
            }
            _ => self.fidget = Fidget::NotBefore(now.after(between(FIDGET_EVERY_S, &mut self.rng))),
        }
        true
    }
}

/// A loose thing that is near and in view, if there is a hand to spare for it.
fn temptation<'a>(known: &BotKnowledge<'a>) -> Option<&'a ObjectId> {
    let head = known.session.history().player().head();
    let is_tempting = |id: &ObjectId| {
        known.hold_of(id).is_some_and(|at| {
            at.distance(head.position) < TEMPTING_M && is_in_sight(at, head, known.session)
        })
    };
    let mut things = known
        .objects()
        .filter(|(_, it)| it.thing.is_some() && it.grenade.is_none());
    let has_a_hand = known.held_in(known.working_hand()).is_none();
    things
        .find(|(id, _)| has_a_hand && is_tempting(id))
        .map(|(id, _)| id)
}

fn any_way(rng: &mut Rng) -> Vec3 {
    Quat::from_rotation_y(rng.f32() * TAU) * Vec3::X
}
