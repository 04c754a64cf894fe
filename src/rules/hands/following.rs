//! Physical hands. Each is a rigid body that is sent after the real hand. While it is light and touches
//! nothing it gets there exactly, and the state says only that. Otherwise it has an arm's strength, and
//! the state says where it is held back.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::load::HandLoad;
use crate::base::math::{Pose, TICK_S};
use crate::base::{Side, Sided};
use crate::content::Library;
use crate::rules::judge::Judge;
use crate::rules::physics::{Contact, HandShape, Physics};
use crate::rules::player::{Player, Presses};
use crate::rules::stage::OnStage;
use crate::rules::two_hands;
use crate::state::parts::{Buttons, Clock, Game, Grasp, Hands, Holder, Phase, Thing};

/// A hand this near its aim has got there.
const THERE_M: f32 = 0.002;
const THERE_RAD: f32 = 0.02;
/// A stuck hand is moved only if that gains it this much, or if it is twisted this far.
const GAIN_M: f32 = 0.15;
const WRENCHED_RAD: f32 = 2.0;
const FIST_M: f32 = 0.06;

/// What each hand's body was last sent after, and how fast the player was then being carried.
#[derive(Resource, Default)]
pub(super) struct Aims {
    poses: Sided<Option<Pose>>,
    carried_m_s: Vec3,
}

/// What each hand pressed on during this tick's step.
#[derive(Resource, Default, Deref)]
pub(in crate::rules) struct HandContacts(Sided<Vec<Contact>>);

#[derive(SystemParam)]
pub(super) struct HandBodies<'w, 's> {
    player: Single<'w, 's, Player>,
    states: Single<'w, 's, (&'static mut Hands, &'static Buttons)>,
    game: Single<'w, 's, (&'static Game, &'static Clock)>,
    things: Query<'w, 's, &'static Thing>,
    physics: ResMut<'w, Physics>,
    aims: ResMut<'w, Aims>,
    library: Res<'w, Library>,
    stage: Res<'w, OnStage>,
}

/// What a hand is after on this tick.
struct Pursuit {
    aim: Pose,
    load: HandLoad,
    shape: HandShape,
    held: Option<Thing>,
}

impl HandBodies<'_, '_> {
    fn judge(&self) -> Judge<'_> {
        Judge::of(
            &self.player,
            (&self.physics, &self.stage, &self.library),
            self.game.1.now,
        )
    }

    /// There is none for a hand that has no body: one that is not tracked, or is on a handle, a rung or the other's thing.
    fn pursuit(&self, side: Side) -> Option<Pursuit> {
        let (states, buttons) = &*self.states;
        let has_body = self.game.0.phase == Phase::Play
            && matches!(states[side].grasp, Grasp::Free | Grasp::Tether(_));
        let hands = Sided::from_fn(|side| Some(self.player.hand(side)?.pose));
        let aim = two_hands::aims(hands, states)[side].filter(|_| has_body)?;
        let held = self.things.iter().find_map(|thing| match thing.holder {
            Holder::Hand { side: own, offset } if own == side => Some((thing, offset)),
            _ => None,
        });
        let is_supported = matches!(states[side.other()].grasp, Grasp::Support(_));
        let load = HandLoad::new(
            held.map(|(thing, offset)| (&self.library.things[&thing.kind], offset)),
            is_supported,
            &self.library,
        );
        Some(Pursuit {
            aim: load.hanging(aim),
            load,
            shape: HandShape {
                is_closed: held.is_some() || buttons.squeezes[side],
                held: held.map(|(thing, offset)| (thing.kind.clone(), offset)),
                mass_kg: load.mass_kg,
                inertia_kg_m2: load.inertia_kg_m2,
            },
            held: held.map(|(thing, _)| thing.clone()),
        })
    }

    /// Puts a hand as near to `wanted` as it can be, without sweeping it there.
    fn put(&mut self, side: Side, wanted: Pose, pursuit: &Pursuit) {
        let pose = self
            .judge()
            .stopped(self.player.head().position, wanted, pursuit.held.as_ref());
        let kind = pursuit
            .held
            .as_ref()
            .map(|it| &self.library.things[&it.kind]);
        let body = self.physics.put_hand(side, pose, &pursuit.shape, kind);
        let pose = self.physics.nudged_clear(body, pose);
        self.physics.put(body, pose);
        self.states.0[side].held_back =
            (pose != pursuit.aim || pursuit.load.is_heavy).then_some(pose);
    }

    fn is_stuck(&self, side: Side, pursuit: &Pursuit) -> bool {
        let (judge, head, held) = (
            self.judge(),
            self.player.head().position,
            pursuit.held.as_ref(),
        );
        let Some(pose) = self.states.0[side].held_back else {
            return !judge.is_this_side(head, self.aims.poses[side].unwrap_or(pursuit.aim), held);
        };
        let free_m =
            self.library.handling.arm.free_m * if pursuit.load.is_heavy { 2.0 } else { 1.0 };
        let gap_m = pose.position.distance(pursuit.aim.position);
        let would_gain = || {
            let freed = judge.stopped(head, pursuit.aim, held).position;
            freed.distance(pursuit.aim.position) < gap_m - GAIN_M
                && (gap_m > free_m * 2.0 || !self.physics.is_occupied(freed, FIST_M))
        };
        // The far end of a long thing can be caught while the hand is nearly where it should be.
        let is_caught = |(kind, offset): &(String, Pose)| {
            let [tip, wanted] =
                [pose, pursuit.aim].map(|it| (it * *offset).point(self.library.things[kind].tip));
            tip.distance(wanted) > free_m
                && judge
                    .stopped(head, pursuit.aim, held)
                    .position
                    .distance(pursuit.aim.position)
                    < THERE_M
                && !self.physics.is_occupied(wanted, FIST_M)
        };
        let is_wrenched = || {
            pose.rotation.angle_between(pursuit.aim.rotation) > WRENCHED_RAD
                || pursuit.shape.held.as_ref().is_some_and(is_caught)
        };
        !judge.is_this_side(head, pose, held)
            || !pursuit.load.is_heavy && is_wrenched()
            || gap_m > free_m && would_gain()
    }
}

pub(super) fn settle(mut hands: HandBodies, presses: Res<Presses>) {
    for side in Side::BOTH {
        let Some(pursuit) = hands.pursuit(side) else {
            continue;
        };
        let arm = &hands.library.handling.arm;
        let has_jumped = hands.aims.poses[side].is_none_or(|last| {
            last.position.distance(pursuit.aim.position) > arm.fastest_m_s * TICK_S
                || last.rotation.angle_between(pursuit.aim.rotation) > arm.fastest_rad_s * TICK_S
        });
        if has_jumped
            || presses.is_after_pause
            || hands.player.has_jumped()
            || hands.is_stuck(side, &pursuit)
        {
            hands.put(side, pursuit.aim, &pursuit);
            hands.aims.poses[side] = Some(pursuit.aim);
        }
    }
}

/// A hand that has just opened, closed, taken something or let it go has a new shape.
pub(super) fn settle_loads(mut hands: HandBodies) {
    for side in Side::BOTH {
        let Some(pursuit) = hands.pursuit(side) else {
            hands.physics.remove_hand(side);
            hands.aims.poses[side] = None;
            let is_pinned = matches!(
                hands.states.0[side].grasp,
                Grasp::Handle(_) | Grasp::Key { .. }
            );
            hands.states.0[side].held_back.take_if(|_| !is_pinned);
            continue;
        };
        if hands.physics.hand_shape(side) != Some(&pursuit.shape) {
            let is_new = hands.physics.hand(side).is_none();
            let held_back = hands.states.0[side].held_back.filter(|_| !is_new);
            hands.put(side, held_back.unwrap_or(pursuit.aim), &pursuit);
            hands.aims.poses[side] = Some(pursuit.aim);
        }
    }
}

pub(super) fn drive(mut hands: HandBodies) {
    let carried_m_s = hands.player.momentum.velocity_m_s;
    let change_m_s = carried_m_s - std::mem::replace(&mut hands.aims.carried_m_s, carried_m_s);
    for side in Side::BOTH {
        let (Some(Pursuit { aim, load, .. }), Some(body)) =
            (hands.pursuit(side), hands.physics.hand(side))
        else {
            continue;
        };
        let last = hands.aims.poses[side].replace(aim).unwrap_or(aim);
        let mut motion = hands.physics.motion_of(body);
        // The whole body carries a weight along, so starting to walk does not leave it behind.
        motion.velocity_m_s += change_m_s;
        let wanted = load.chasing(motion.pose, [last, aim]);
        let [velocity_m_s, spin_rad_s] = match load.is_heavy || hands.states.0[side].is_at_wall {
            true => load.within_strength(motion, wanted),
            false => wanted,
        };
        hands.physics.set_velocity(body, velocity_m_s, spin_rad_s);
    }
}

pub(super) fn read_back(mut hands: HandBodies, mut contacts: ResMut<HandContacts>) {
    for side in Side::BOTH {
        contacts.0[side].clear();
        let (Some(pursuit), Some(body)) = (hands.pursuit(side), hands.physics.hand(side)) else {
            continue;
        };
        contacts.0[side].extend(hands.physics.contacts(body));
        let pose = hands.physics.motion_of(body).pose;
        let is_there = pose.position.distance(pursuit.aim.position) < THERE_M
            && pose.rotation.angle_between(pursuit.aim.rotation) < THERE_RAD;
        if !hands
            .judge()
            .is_this_side(hands.player.head().position, pose, pursuit.held.as_ref())
        {
            hands.put(side, pursuit.aim, &pursuit);
        } else if is_there && !pursuit.load.is_heavy {
            hands.states.0[side].held_back = None;
            if contacts.0[side].is_empty() {
                hands.physics.put(body, pursuit.aim);
            }
        } else {
            hands.states.0[side].held_back = Some(pose.rounded());
        }
    }
}
