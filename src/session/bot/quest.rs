//! A winning bot's way through a level: each scene that it can get to, and then the objective.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::planner::BotTask;
use super::puppet::Puppet;
use super::travel::{Traveller, Way};
use super::{BotKnowledge, Manner, fight, hands, planner};
use crate::base::math::{Tick, level};
use crate::state::parts::{Attack, Awareness, CutsceneState, Holder};
use crate::state::{Object, ObjectId};

/// It looks round for a scene to see once in so many ticks.
const LOOK_ROUND_EVERY: u32 = 20;
/// And gives up on one that has not begun after this long.
const PATIENCE_S: f32 = 60.0;
/// It gives each kind of enemy this long to show how it fights.
const COURTESY_S: f32 = 15.0;
const STEP_ASIDE_M: f32 = 12.0;
const SAME_FLOOR_M: f32 = 0.5;
const ON_LIFT_M: f32 = 0.75;
/// It opens a door from this near, and waits for it from where the leaf cannot touch it.
const DOOR_M: f32 = 2.6;
const CLEAR_OF_LEAF_M: f32 = 1.6;

#[derive(Default)]
pub(super) struct Quest {
    pub manner: Manner,
    /// A trigger that may lie off its way, which it steps aside for.
    pub call: Option<ObjectId>,
    /// The scene that it is going to see, and when it will give up.
    detour: Option<(ObjectId, Tick)>,
    /// The scenes that it has tried, and the things that it has thrown away.
    tried: BTreeSet<ObjectId>,
    /// For each kind of enemy that it has met, until when it holds its fire.
    truces: BTreeMap<String, Tick>,
}

impl Quest {
    pub fn pursue(&mut self, known: &BotKnowledge, traveller: &mut Traveller, puppet: &mut Puppet) {
        self.note_attacks(known);
        let (session, eyes) = (known.session, puppet.head().position);
        let objective = session
            .stage()
            .level
            .objectives
            .get(session.game().objectives_done);
        let task = known
            .flares_needed()
            .or_else(|| known.pickup_at_hand())
            .or_else(|| self.listen(known))
            .or_else(|| self.pay_call(known))
            .or_else(|| self.take_detour(known))
            .or_else(|| planner::towards(&objective?.when, known));
        let is_quarry = |id: &ObjectId| {
            matches!(task, Some(BotTask::Hunt(quarry, _)) if quarry == id)
                || self.manner == Manner::Wrecks
        };
        if traveller.hold_aim(known, puppet) {
            return;
        }
        if let Some((enemy, target)) = fight::choose_target(known, is_quarry, eyes) {
            if self.holds_fire(enemy, known) {
                puppet.look_at(target);
                if enemy.awareness != Some(Awareness::Combat) {
                    go(target.with_y(known.feet.y), known, traveller, puppet);
                }
            } else if hands::draw_pistol(known, puppet) {
                fight::shoot_at(target, known, puppet);
            }
        } else if self.has_spoils(known) {
            hands::hurl(known, puppet);
        } else if let Some(task) = task {
            run(task, known, traveller, puppet);
        }
    }

    fn note_attacks(&mut self, known: &BotKnowledge) {
        for (_, it) in known.enemies() {
            if let (Some(enemy), Some(Attack { blow: Some(_), .. })) = (&it.enemy, &it.attack) {
                self.truces.insert(enemy.archetype.clone(), Tick(0));
            }
        }
    }

    /// A bot that watches lets the first of each kind begin an attack, so that every kind is met. No person would.
    fn holds_fire(&mut self, target: &Object, known: &BotKnowledge) -> bool {
        let kind = target.enemy.as_ref().map(|enemy| enemy.archetype.clone());
        let until = self.truces.entry(kind.unwrap_or_default());
        self.manner == Manner::Watches
            && known.senses.is_none()
            && known.now < *until.or_insert(known.now.after(COURTESY_S))
    }

    /// Whether it holds a thing that it has yet to throw away.
    fn has_spoils(&mut self, known: &BotKnowledge) -> bool {
        let is_thrown = |it: &Object| {
            let holder = it.thing.as_ref().map(|thing| thing.holder);
            matches!(holder, Some(Holder::Loose { since, .. }) if since == known.now)
        };
        if self.manner != Manner::Wrecks {
            return false;
        }
        let thrown = known.objects().filter(|(_, it)| is_thrown(it));
        self.tried.extend(thrown.map(|(id, _)| id.clone()));
        let held = known
            .held_in(known.working_hand())
            .filter(|id| !self.tried.contains(*id));
        held.is_some_and(|id| known.session.story().facts.contains(id) || known.is_wanted(id))
    }

    /// It stands and watches whoever is speaking, unless there is a fight on.
    fn listen<'a>(&self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let mut scenes = known
            .objects()
            .filter_map(|(_, it)| Some((it.scene.as_ref()?, it.cutscene_state?)));
        let (scene, _) = scenes.find(|(scene, cutscene_state)| {
            cutscene_state.is_playing()
                && known.session.content().timelines[&scene.timeline].has_speech()
        })?;
        let watch = BotTask::Watch(scene.look_at.map(|(at, _)| at));
        (self.manner == Manner::Watches && !known.is_fighting()).then_some(watch)
    }

    fn pay_call<'a>(&self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let at = known.object(self.call.as_ref()?)?.place?.position;
        let is_near = (at.y - known.feet.y).abs() < SAME_FLOOR_M
            && at.distance(known.feet) < STEP_ASIDE_M
            && Way::to(at, known)?.length_m() < STEP_ASIDE_M;
        is_near.then_some(BotTask::Go(at))
    }

    fn take_detour<'a>(&mut self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let task_for = |id: &ObjectId| {
            let scene = known
                .object(id)
                .filter(|it| !it.cutscene_state.is_some_and(CutsceneState::is_playing));
            planner::to_see(scene?, known)
        };
        let is_over =
            |(id, until): &mut (ObjectId, Tick)| known.now >= *until || task_for(id).is_none();
        let has_ended = self.detour.take_if(is_over).is_some();
        if self.detour.is_none() && (has_ended || known.now.0.is_multiple_of(LOOK_ROUND_EVERY)) {
            let waiting = known.objects().filter(|(id, it)| {
                it.cutscene_state == Some(CutsceneState::Waiting) && !self.tried.contains(*id)
            });
            let reachable = waiting.filter_map(|(id, scene)| {
                let goal = match planner::to_see(scene, known)? {
                    BotTask::Go(at) => at,
                    BotTask::Take(thing) if !known.is_wanted(thing) => known.hold_of(thing)?,
                    _ => return None,
                };
                Some((id, Way::to(goal, known)?.length_m()))
            });
            let (nearest, _) = reachable.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
            self.tried.insert(nearest.clone());
            self.detour = Some((nearest.clone(), known.now.after(PATIENCE_S)));
        }
        task_for(&self.detour.as_ref()?.0)
    }
}

pub(super) fn run(
    task: BotTask,
    known: &BotKnowledge,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) {
    match task {
        BotTask::Go(at) | BotTask::Hunt(_, at) => _ = go(at, known, traveller, puppet),
        BotTask::Watch(at) => _ = at.map(|at| puppet.gaze_at(at)),
        BotTask::Work(_, Some(lift)) if level(lift - known.feet).length() > ON_LIFT_M => {
            go(lift + Vec3::Y * 0.1, known, traveller, puppet);
        }
        BotTask::Work(id, lift) => press(id, lift.is_none(), known, traveller, puppet),
        BotTask::Take(id) => press(id, true, known, traveller, puppet),
        BotTask::Fit(at) => {
            if go(at, known, traveller, puppet) && !traveller.is_aiming() {
                hands::hold_out(at, known, puppet);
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
    if is_near && known.has_in_focus(id) {
        puppet.press(known.working_hand(), known.now);
    } else if may_move && !go(hold, known, traveller, puppet) {
        return;
    }
    if !traveller.is_aiming() {
        hands::point_at(hold, known, puppet);
    }
}

/// Heads for a goal, opening the doors on the way. It says whether it has left its hands free.
fn go(goal: Vec3, known: &BotKnowledge, traveller: &mut Traveller, puppet: &mut Puppet) -> bool {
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
            if !is_opening && known.has_in_focus(id) {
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
