//! A winning bot's way through a level: each scene that it can get to, and then the objective.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::errands::Errands;
use super::planner::BotTask;
use super::puppet::Puppet;
use super::stealth::{self, Stalker};
use super::tactic::{self, Tactic};
use super::travel::{Traveller, Way};
use super::{BotKind, BotKnowledge, Manner, fight, hands, planner, tasks};
use crate::base::math::Tick;
use crate::content::level::Objective;
use crate::session::GameView;
use crate::state::parts::{Attack, Awareness, CutsceneKind, CutsceneState, Holder, Lantern};
use crate::state::{Object, ObjectId};

/// It looks round for a scene to see once in so many ticks.
const LOOK_ROUND_EVERY: u32 = 20;
/// And gives up on one that has not begun after this long.
const PATIENCE_S: f32 = 60.0;
/// It gives each kind of enemy this long to show how it fights.
const COURTESY_S: f32 = 15.0;
const STEP_ASIDE_M: f32 = 12.0;
const SAME_FLOOR_M: f32 = 0.5;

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
    errands: Errands,
    /// Whether a locked door is in the way of its objective.
    is_barred: bool,
    stalker: Stalker,
}

impl Quest {
    pub fn pursue(
        &mut self,
        kind: BotKind,
        known: &BotKnowledge,
        traveller: &mut Traveller,
        puppet: &mut Puppet,
    ) {
        self.note_attacks(known);
        if traveller.hold_aim(known, puppet) {
            return;
        }
        let flares = (kind != BotKind::Rush)
            .then(|| self.errands.flares(known))
            .flatten();
        let task = flares.or_else(|| self.choose_task(kind, known));
        let is_quarry = |id: &ObjectId| {
            matches!(task, Some(BotTask::Hunt(quarry, _)) if quarry == id)
                || self.manner == Manner::Wrecks
        };
        let enemy = tactic::choose_target(known, is_quarry, puppet.head().position);
        let tactic = kind
            .fights_well()
            .then(|| tactic::grenade_to_return(known))
            .flatten()
            .or_else(|| tactic::against(enemy?, kind, known))
            .filter(|it| {
                flares.is_none() || !matches!(it, Tactic::CloseIn(_) | Tactic::AwaitOpening(_))
            });
        match (tactic, enemy) {
            (Some(Tactic::Shoot(at)), Some(enemy)) if self.holds_fire(enemy, known) => {
                puppet.look_at(at);
                if enemy.awareness != Some(Awareness::Combat) {
                    tasks::go(at.with_y(known.feet.y), known, traveller, puppet);
                }
            }
            (Some(tactic), _) => fight::carry_out(tactic, known, traveller, puppet),
            _ if self.has_spoils(known) => hands::hurl(known, puppet),
            _ if has_lantern_wrong(kind, task, known) => hands::work_shutter(known, puppet),
            _ => task
                .into_iter()
                .for_each(|it| tasks::run(it, known, traveller, puppet)),
        }
    }

    fn choose_task<'a>(&mut self, kind: BotKind, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        match kind {
            BotKind::Rush => self.towards_the_end(true, known),
            BotKind::Sneak => self.sneak(known),
            _ => (self.errands.at_hand(known))
                .or_else(|| self.listen(known))
                .or_else(|| self.errands.medicine(known))
                .or_else(|| self.pay_call(known))
                .or_else(|| self.take_detour(known))
                .or_else(|| self.towards_the_end(false, known)),
        }
    }

    /// It stops from behind each guard that is near, and any that it has to stop.
    fn sneak<'a>(&mut self, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
        let prey = (!known.is_fighting()).then(|| self.stalker.prey(known));
        prey.flatten().or_else(|| {
            let task = self.towards_the_end(true, known)?;
            match task {
                BotTask::Hunt(id, _) => {
                    stealth::to_pull_key(known.object(id)?, known).or(Some(task))
                }
                _ => Some(task),
            }
        })
    }

    fn towards_the_end<'a>(
        &mut self,
        spares_enemies: bool,
        known: &BotKnowledge<'a>,
    ) -> Option<BotTask<'a>> {
        let (level, game) = (&known.session.stage().level, known.session.game());
        let mut objectives = level.objectives.iter().skip(game.objectives_done);
        let is_a_fight = |it: &Objective| {
            let mut named = it.when.iter().flat_map(|it| it.objects());
            named.any(|id| known.object(id).is_some_and(|it| it.enemy.is_some()))
        };
        let objective = objectives.find(|it| !(spares_enemies && it.is_optional && is_a_fight(it)));
        let Some(task) = objective.and_then(|it| planner::towards(&it.when, known)) else {
            return planner::to_stand_watch(known);
        };
        // It costs a search of the navmesh.
        let is_due = self.is_barred || known.now.0.is_multiple_of(LOOK_ROUND_EVERY);
        let first = is_due.then(|| planner::to_unbar(task, known)).flatten();
        self.is_barred = first.is_some();
        first.or(Some(task))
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
        let scene = known.session.spoken_cutscene()?;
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

/// A sneak opens it only for an echo that it needs. The others keep it open.
fn has_lantern_wrong(kind: BotKind, task: Option<BotTask>, known: &BotKnowledge) -> bool {
    let is_echo_due = |(_, it): (_, &Object)| {
        it.scene
            .as_ref()
            .is_some_and(|it| it.kind == CutsceneKind::Echo)
            && matches!(it.cutscene_state, Some(CutsceneState::Due { .. }))
    };
    let is_wanted = match task {
        _ if kind != BotKind::Sneak => true,
        Some(BotTask::Shine) => true,
        Some(BotTask::Watch(_)) => known.objects().any(is_echo_due),
        _ => false,
    };
    !known.is_fighting() && is_wanted != (known.session.history().player().lantern == Lantern::Open)
}
