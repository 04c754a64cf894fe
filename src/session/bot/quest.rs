//! The `win` bot's way through a level: each scene that it can get to, and then the objective.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::errands::{self, Errand};
use super::puppet::Puppet;
use super::travel::{Traveller, Way};
use super::{Manner, Sight, fight, handiwork};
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
    pub fn pursue(&mut self, sight: &Sight, traveller: &mut Traveller, puppet: &mut Puppet) {
        self.note_attacks(sight);
        let (session, eyes) = (sight.session, puppet.head().position);
        let objective = session
            .stage()
            .level
            .objectives
            .get(session.game().objectives_done);
        let errand = (sight.flares_needed().map(Errand::Go))
            .or_else(|| self.listen(sight))
            .or_else(|| self.pay_call(sight))
            .or_else(|| self.take_detour(sight))
            .or_else(|| errands::towards(&objective?.when, sight));
        let is_quarry = |id: &ObjectId| {
            matches!(errand, Some(Errand::Hunt(quarry, _)) if quarry == id)
                || self.manner == Manner::Wrecks
        };
        if traveller.hold_aim(sight, puppet) {
            return;
        }
        if let Some((enemy, target)) = fight::choose_target(sight, is_quarry, eyes) {
            if self.holds_fire(enemy, sight) {
                puppet.look_at(target);
                if enemy.awareness != Some(Awareness::Combat) {
                    go(target.with_y(sight.feet.y), sight, traveller, puppet);
                }
            } else if handiwork::draw_pistol(sight, puppet) {
                fight::shoot_at(target, sight, puppet);
            }
        } else if self.has_spoils(sight) {
            handiwork::hurl(sight, puppet);
        } else if let Some(errand) = errand {
            run(errand, sight, traveller, puppet);
        }
    }

    fn note_attacks(&mut self, sight: &Sight) {
        for (_, it) in sight.enemies() {
            if let (Some(enemy), Some(Attack { blow: Some(_), .. })) = (&it.enemy, &it.attack) {
                self.truces.insert(enemy.archetype.clone(), Tick(0));
            }
        }
    }

    /// A bot that watches lets the first of each kind begin an attack, so that every kind is met.
    fn holds_fire(&mut self, target: &Object, sight: &Sight) -> bool {
        let kind = target.enemy.as_ref().map(|enemy| enemy.archetype.clone());
        let until = self.truces.entry(kind.unwrap_or_default());
        self.manner == Manner::Watches && sight.now < *until.or_insert(sight.now.after(COURTESY_S))
    }

    /// Whether it holds a thing that it has yet to throw away.
    fn has_spoils(&mut self, sight: &Sight) -> bool {
        let is_thrown = |it: &Object| {
            let holder = it.thing.as_ref().map(|thing| thing.holder);
            matches!(holder, Some(Holder::Loose { since, .. }) if since == sight.now)
        };
        if self.manner != Manner::Wrecks {
            return false;
        }
        let thrown = sight.objects().filter(|(_, it)| is_thrown(it));
        self.tried.extend(thrown.map(|(id, _)| id.clone()));
        let held = sight
            .held_in(sight.working_hand())
            .filter(|id| !self.tried.contains(*id));
        held.is_some_and(|id| sight.session.story().facts.contains(id) || sight.is_wanted(id))
    }

    /// It stands and watches whoever is speaking, unless there is a fight on.
    fn listen<'a>(&self, sight: &Sight<'a>) -> Option<Errand<'a>> {
        let is_fighting = sight
            .enemies()
            .any(|(_, it)| it.awareness == Some(Awareness::Combat));
        let mut scenes = sight
            .objects()
            .filter_map(|(_, it)| Some((it.scene.as_ref()?, it.playback?)));
        let (scene, _) = scenes.find(|(scene, playback)| {
            playback.is_playing() && sight.session.content().timelines[&scene.timeline].has_speech()
        })?;
        let watch = Errand::Watch(scene.look_at.map(|(at, _)| at));
        (self.manner == Manner::Watches && !is_fighting).then_some(watch)
    }

    fn pay_call<'a>(&self, sight: &Sight<'a>) -> Option<Errand<'a>> {
        let at = sight.object(self.call.as_ref()?)?.place?.position;
        let is_near = (at.y - sight.feet.y).abs() < SAME_FLOOR_M
            && at.distance(sight.feet) < STEP_ASIDE_M
            && Way::to(at, sight)?.length_m() < STEP_ASIDE_M;
        is_near.then_some(Errand::Go(at))
    }

    fn take_detour<'a>(&mut self, sight: &Sight<'a>) -> Option<Errand<'a>> {
        let errand_for = |id: &ObjectId| {
            let scene = sight
                .object(id)
                .filter(|it| !it.playback.is_some_and(CutsceneState::is_playing));
            errands::to_see(scene?, sight)
        };
        let is_over =
            |(id, until): &mut (ObjectId, Tick)| sight.now >= *until || errand_for(id).is_none();
        let has_ended = self.detour.take_if(is_over).is_some();
        if self.detour.is_none() && (has_ended || sight.now.0.is_multiple_of(LOOK_ROUND_EVERY)) {
            let waiting = sight.objects().filter(|(id, it)| {
                it.playback == Some(CutsceneState::Waiting) && !self.tried.contains(*id)
            });
            let reachable = waiting.filter_map(|(id, scene)| {
                let goal = match errands::to_see(scene, sight)? {
                    Errand::Go(at) => at,
                    Errand::Take(thing) if !sight.is_wanted(thing) => sight.hold_of(thing)?,
                    _ => return None,
                };
                Some((id, Way::to(goal, sight)?.length_m()))
            });
            let (nearest, _) = reachable.min_by(|a, b| a.1.total_cmp(&b.1))?;
            self.tried.insert(nearest.clone());
            self.detour = Some((nearest.clone(), sight.now.after(PATIENCE_S)));
        }
        errand_for(&self.detour.as_ref()?.0)
    }
}

fn run(errand: Errand, sight: &Sight, traveller: &mut Traveller, puppet: &mut Puppet) {
    match errand {
        Errand::Go(at) | Errand::Hunt(_, at) => _ = go(at, sight, traveller, puppet),
        Errand::Watch(at) => _ = at.map(|at| puppet.gaze_at(at)),
        Errand::Work(_, Some(lift)) if level(lift - sight.feet).length() > ON_LIFT_M => {
            go(lift + Vec3::Y * 0.1, sight, traveller, puppet);
        }
        Errand::Work(id, lift) => press(id, lift.is_none(), sight, traveller, puppet),
        Errand::Take(id) => press(id, true, sight, traveller, puppet),
        Errand::Fit(at) => {
            if go(at, sight, traveller, puppet) && !traveller.is_aiming() {
                handiwork::hold_out(at, sight, puppet);
            }
        }
    }
}

/// Gets near enough to a thing or a fixture to point at it, and presses.
fn press(
    id: &ObjectId,
    may_move: bool,
    sight: &Sight,
    traveller: &mut Traveller,
    puppet: &mut Puppet,
) {
    let Some(hold) = sight.hold_of(id) else {
        return;
    };
    let is_near = hold.distance(puppet.head().position) < DOOR_M;
    if is_near && !handiwork::empty_hand(sight, puppet) {
        return;
    }
    if is_near && sight.has_in_focus(id) {
        puppet.press(sight.working_hand(), sight.now);
    } else if may_move && !go(hold, sight, traveller, puppet) {
        return;
    }
    if !traveller.is_aiming() {
        handiwork::point_at(hold, sight, puppet);
    }
}

/// Heads for a goal, opening the doors on the way. It says whether it has left its hands free.
fn go(goal: Vec3, sight: &Sight, traveller: &mut Traveller, puppet: &mut Puppet) -> bool {
    let way = Way::to(goal, sight);
    let door = way.as_ref().and_then(|way| way.first_shut_door(sight));
    let door = door.and_then(|id| Some((id, sight.object(id)?.place?, sight.object(id)?.travel?)));
    match door.filter(|(_, place, _)| place.position.distance(sight.feet) < DOOR_M) {
        None => {
            traveller.follow(way, goal, sight, puppet);
            return true;
        }
        Some((id, place, travel)) => {
            let side = (sight.feet - place.position).dot(place.forward()).signum();
            let spot = place.position + place.forward() * side * CLEAR_OF_LEAF_M;
            let is_opening = travel.target == 1.0;
            if !is_opening && !handiwork::empty_hand(sight, puppet) {
                return false;
            }
            if !is_opening && sight.has_in_focus(id) {
                puppet.press(sight.working_hand(), sight.now);
            } else if spot.distance(sight.feet) > 0.3 && (!is_opening || side > 0.0) {
                traveller.head_for(spot, sight, puppet);
            }
            if let Some(handle) = sight.hold_of(id).filter(|_| !traveller.is_aiming()) {
                handiwork::point_at(handle, sight, puppet);
            }
        }
    }
    false
}
