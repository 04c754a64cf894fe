//! A bot carries out a task: it goes there, opening the doors on the way, and uses its hands.

use bevy::prelude::*;

use super::planner::BotTask;
use super::puppet::Puppet;
use super::travel::{Traveller, Way};
use super::{BotKnowledge, hands};
use crate::base::math::level;
use crate::state::ObjectId;
use crate::state::parts::Tool;

const ON_LIFT_M: f32 = 0.75;
/// It opens a door from this near, and waits for it from where the leaf cannot touch it.
const DOOR_M: f32 = 2.6;
const CLEAR_OF_LEAF_M: f32 = 1.6;
/// From the eyes, to a handle that the hook can be pointed at and to a key that a hand can.
const HOOKING_M: f32 = 3.1;
const KEY_M: f32 = 1.9;

pub(super) fn run(
    task: BotTask,
    known: &BotKnowledge,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) {
    let is_for_hook = matches!(task, BotTask::Work(id, _) if known.is_hooked(id));
    let is_hunting = matches!(task, BotTask::Hunt(..)) && known.is_fighting();
    if !is_for_hook && !is_hunting && !hands::stow_hook(known, puppet) {
        return;
    }
    match task {
        BotTask::Shine => {}
        BotTask::Work(id, _) if is_for_hook => hook(id, known, traveller, puppet),
        BotTask::PullKey(key, floor) => pull_key(key, floor, known, traveller, puppet),
        BotTask::Go(at) | BotTask::Hunt(_, at) => _ = go(at, known, traveller, puppet),
        BotTask::Watch(at) => _ = at.map(|at| puppet.gaze_at(at)),
        BotTask::Work(_, Some(lift)) if level(lift - known.feet).length() > ON_LIFT_M => {
            go(lift + Vec3::Y * 0.1, known, traveller, puppet);
        }
        BotTask::Work(id, lift) => press(id, lift.is_none(), known, traveller, puppet),
        BotTask::Take(id) => press(id, true, known, traveller, puppet),
        BotTask::Fit(at) => {
            if go(at, known, traveller, puppet) && !traveller.is_aiming() {
                hands::hold_out(known.working_hand(), at, 0.15, puppet);
            }
        }
    }
}

/// Gets near enough to a thing or a fixture to point at it, and presses.
fn press(
    id: &ObjectId,
    may_move: bool,
    known: &BotKnowledge,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) {
    let Some(hold) = known.hold_of(id) else {
        return;
    };
    let is_near = hold.distance(puppet.head().position) < DOOR_M;
    if is_near && !hands::empty_hand(known, puppet) {
        return;
    }
    if is_near && known.has_in_focus(known.working_hand(), id) {
        puppet.press(known.working_hand(), known.now);
    } else if may_move && !go(hold, known, traveller, puppet) {
        return;
    }
    if !traveller.is_aiming() {
        hands::point_at(hold, known, puppet);
    }
}

/// Gets near enough to a handle to point the hook at it, and presses.
fn hook(id: &ObjectId, known: &BotKnowledge, traveller: &mut Traveller, puppet: &mut Puppet) {
    let Some((handle, floor)) = known.hold_of(id).zip(known.footing_for(id)) else {
        return;
    };
    let (side, head) = (puppet.main_hand, puppet.head().position);
    let is_near = handle.distance(head) < HOOKING_M
        && (known.session.judge().physics).is_clear(head, handle.move_towards(head, 0.2));
    if is_near && !hands::draw(Tool::Hook, known, puppet) {
        return;
    }
    if known.has_in_focus(side, id) {
        puppet.press(side, known.now);
    } else if !go(floor, known, traveller, puppet) {
        return;
    }
    if is_near && !traveller.is_aiming() {
        hands::hold_out(side, handle, 1.25, puppet);
    }
}

fn pull_key(
    key: Vec3,
    floor: Vec3,
    known: &BotKnowledge,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) {
    let head = puppet.head().position;
    let is_behind = level(head - key).dot(level(floor - key)) > 0.0;
    if !is_behind
        || key.distance(head) > KEY_M
        || !known.session.judge().physics.is_clear(head, key)
    {
        go(floor, known, traveller, puppet);
    } else if hands::empty_hand(known, puppet) {
        puppet.look_at(key);
        hands::hold_out(known.working_hand(), key, 0.3, puppet);
        puppet.press(known.working_hand(), known.now);
    }
}

/// Heads for a goal, opening the doors on the way. It says whether it has left its hands free.
pub(super) fn go(
    goal: Vec3,
    known: &BotKnowledge,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) -> bool {
    let way = Way::to(goal, known);
    let door = way.as_ref().and_then(|way| way.first_shut_door(known));
    let door = door.and_then(|id| Some((id, known.object(id)?.place?, known.object(id)?.travel?)));
    match door.filter(|(_, place, _)| place.position.distance(known.feet) < DOOR_M) {
        None => {
            traveller.follow(way, goal, known, puppet);
            return true;
        }
        Some((id, place, travel)) => {
            let side = (known.feet - place.position).dot(place.forward()).signum();
            let spot = place.position + place.forward() * side * CLEAR_OF_LEAF_M;
            let is_opening = travel.target == 1.0;
            if !is_opening && !hands::empty_hand(known, puppet) {
                return false;
            }
            if !is_opening && known.has_in_focus(known.working_hand(), id) {
                puppet.press(known.working_hand(), known.now);
            } else if spot.distance(known.feet) > 0.3 && (!is_opening || side > 0.0) {
                traveller.head_for(spot, known, puppet);
            }
            if let Some(handle) = known.hold_of(id).filter(|_| !traveller.is_aiming()) {
                hands::point_at(handle, known, puppet);
            }
        }
    }
    false
}
