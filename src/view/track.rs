//! Turns a frame's context into actions, each on the track of the object that performs it.

use std::mem::discriminant;

use bevy::prelude::*;

use super::follow::Playhead;
use crate::base::Side;
use crate::base::math::Tick;
use crate::state::parts::{Awareness, MoveCause, Phase};
use crate::state::{Cause, Event, HandAction, HitZone, ObjectId, Refusal};

/// Something that an object is seen or heard to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Act {
    /// The play space got to its place at once, so no frame may show it on the way.
    Jump(MoveCause),
    Dash,
    BeRefused(Refusal),
    Point(Side),
    Fire,
    Handle(Side, HandAction),
    Knock {
        at: Vec3,
        speed_m_s: f32,
    },
    Break {
        at: Vec3,
    },
    Splash {
        at: Vec3,
    },
    /// A mislaid thing is back.
    Return,
    Unlock,
    Notch,
    Burst {
        at: Vec3,
    },
    Notice(Awareness),
    WindUp {
        length_s: f32,
        is_off_axis: bool,
    },
    Swing,
    Launch {
        from: Vec3,
    },
    Ricochet {
        at: Vec3,
    },
    Blast {
        at: Vec3,
    },
    /// A shell leaves the mortar.
    Lob {
        from: Vec3,
    },
    Foam {
        at: Vec3,
    },
    /// An enemy comes in, from wherever it was kept.
    Arrive,
    Reload,
    Rally,
    /// An enemy is hit.
    Dent(Option<HitZone>),
    BeJolted {
        at: Vec3,
        way: Vec3,
    },
    /// An enemy is stopped short.
    Reel,
    BeDazzled,
    BeStripped,
    Startle,
    /// The player is hurt, perhaps from some direction.
    Flinch {
        from: Option<Vec3>,
    },
    Fall,
    /// An enemy stops where it stands.
    RunDown,
    BeTaken,
    /// A prop takes its thing.
    Fill,
    Checkpoint,
    Mark,
    Progress,
    Enter(Phase),
}

impl Act {
    pub const FLINCH: Self = Self::Flinch { from: None };
}

/// An action has just been put on an entity's track. Sounds and effects start from this.
#[derive(EntityEvent)]
pub(super) struct Began {
    pub entity: Entity,
    pub act: Act,
}

/// An object's latest action of each kind, oldest first. Poses are worked out from this.
#[derive(Component, Default)]
pub(super) struct ActionTrack(Vec<(Act, Tick)>);

impl ActionTrack {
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

    /// 1 as an action of `act`'s kind begins, falling to 0 over `length_s`.
    pub fn fading(&self, act: Act, length_s: f32, playhead: Playhead) -> f32 {
        let age_s = self
            .ages(playhead)
            .find(|(other, _)| discriminant(other) == discriminant(&act));
        age_s.map_or(0.0, |(_, age_s)| (1.0 - age_s / length_s).max(0.0))
    }
}

/// Who does what, to show an event.
pub(super) fn choreograph(event: &Event) -> Option<(ObjectId, Act)> {
    let game = ObjectId::game();
    let (id, act) = match *event {
        Event::Moving {
            ref actor,
            ref causes,
        } => {
            // A snap turn alone has no fade, so any other jump takes its place.
            let jumps = causes.iter().filter(|cause| cause.is_jump());
            (
                actor,
                Act::Jump(*jumps.min_by_key(|&&cause| cause == MoveCause::SnapTurn)?),
            )
        }
        Event::Dash { ref actor, .. } => (actor, Act::Dash),
        // The thing's own knock is heard and felt instead.
        Event::Handle {
            deed: HandAction::Touch,
            object: Some(_),
            ..
        } => return None,
        Event::Handle {
            ref actor,
            hand,
            deed,
            ..
        } => (actor, Act::Handle(hand, deed)),
        Event::Knock {
            ref thing,
            at,
            speed_m_s,
        } => (thing, Act::Knock { at, speed_m_s }),
        Event::Break { ref thing, at } => (thing, Act::Break { at }),
        Event::Splash { ref thing, at } => (thing, Act::Splash { at }),
        Event::Return { ref thing } => (thing, Act::Return),
        Event::Unlock { ref fixture } => (fixture, Act::Unlock),
        Event::Notch { ref fixture } => (fixture, Act::Notch),
        Event::Parry { ref actor, .. } | Event::Flinch { ref actor, .. } => (actor, Act::Reel),
        Event::Launch {
            ref actor, from, ..
        } => (actor, Act::Launch { from }),
        Event::Ricochet { ref missile, at } | Event::Bat { ref missile, at } => {
            (missile, Act::Ricochet { at })
        }
        Event::Blast { ref missile, at } => (missile, Act::Blast { at }),
        Event::Reinforcement { ref actor, .. } => (actor, Act::Arrive),
        Event::Dazzle { ref actor } => (actor, Act::BeDazzled),
        Event::Strip { ref actor } => (actor, Act::BeStripped),
        Event::Jolt { ref actor, at, way } => (actor, Act::BeJolted { at, way }),
        Event::Reload { ref actor } => (actor, Act::Reload),
        Event::Rally { ref actor, .. } => (actor, Act::Rally),
        Event::Startle { ref actor, .. } => (actor, Act::Startle),
        Event::Refused {
            ref actor, reason, ..
        } if actor.is_player() => (actor, Act::BeRefused(reason)),
        Event::Lob {
            ref shell, from, ..
        } => (shell, Act::Lob { from }),
        Event::Foam { ref shell, at } => (shell, Act::Foam { at }),
        Event::Point { ref actor, hand } => (actor, Act::Point(hand)),
        Event::Shot { ref actor, .. } => (actor, Act::Fire),
        Event::Burst { ref flare, at } => (flare, Act::Burst { at }),
        Event::Awareness { ref actor, state } => (actor, Act::Notice(state)),
        Event::Telegraph {
            ref actor,
            wind_up_s,
            is_off_axis,
            ..
        } => (
            actor,
            Act::WindUp {
                length_s: wind_up_s,
                is_off_axis,
            },
        ),
        Event::Swing { ref actor, .. } => (actor, Act::Swing),
        Event::Damage {
            cause: Cause::Key, ..
        } => return None,
        Event::Damage {
            ref target, spot, ..
        } if !target.is_player() => (target, Act::Dent(spot)),
        Event::Damage {
            ref target,
            cause: Cause::Blow { from, .. },
            ..
        } => (target, Act::Flinch { from: Some(from) }),
        Event::Damage { ref target, .. } => (target, Act::FLINCH),
        Event::Death {
            ref target,
            cause: Cause::Key,
        } => (target, Act::RunDown),
        Event::Death { ref target, .. } => (target, Act::Fall),
        Event::Pickup { ref pickup, .. } => (pickup, Act::BeTaken),
        Event::Fit { ref socket, .. } => (socket, Act::Fill),
        Event::Mark => (&game, Act::Mark),
        Event::Wave { .. } => (&game, Act::Rally),
        Event::Checkpoint { .. } => (&game, Act::Checkpoint),
        Event::Objective { .. } => (&game, Act::Progress),
        Event::Phase { phase } => (&game, Act::Enter(phase)),
        // These show through the state that they change.
        Event::LevelStart { .. }
        | Event::Arrival { .. }
        | Event::Teleport { .. }
        | Event::Turn { .. }
        | Event::Dose { .. }
        | Event::Setting { .. }
        | Event::Miss { .. }
        | Event::Block { .. }
        | Event::Cancel { .. }
        | Event::Handover
        | Event::Refused { .. }
        | Event::Consent { .. }
        | Event::Joined { .. }
        | Event::Left { .. }
        | Event::Slowed { .. }
        | Event::Loot { .. }
        | Event::TimelineStart { .. }
        | Event::TimelineEnd { .. }
        | Event::Signal { .. }
        | Event::Score { .. } => return None,
    };
    Some((id.clone(), act))
}
