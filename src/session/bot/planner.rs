//! Works out what a bot should do next, to make some conditions hold.

use bevy::prelude::*;

use super::BotKnowledge;
use super::travel::Way;
use crate::state::parts::{
    Awareness, Condition, CutsceneKind, CutsceneState, FixtureKind, Presence, Subject,
};
use crate::state::{Object, ObjectId};

/// Conditions that wait on each other for longer than this are going round in a circle.
const LONGEST_CHAIN: u8 = 12;
const DOOR_IN_THE_WAY_M: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum BotTask<'a> {
    Go(Vec3),
    Hunt(&'a ObjectId, Vec3),
    /// Press a fixture, perhaps from the middle of the lift that it drives.
    Work(&'a ObjectId, Option<Vec3>),
    Take(&'a ObjectId),
    /// Put the thing in hand there.
    Fit(Vec3),
    /// Have the lantern open, for an echo.
    Shine,
    /// Pull the key that is there, from this place on the floor.
    PullKey(Vec3, Vec3),
    /// Wait, perhaps looking at something.
    Watch(Option<Vec3>),
}

/// The first step towards these conditions. There is none if they hold, or cannot be made to.
pub(super) fn towards<'a>(
    conditions: &'a [Condition],
    known: &BotKnowledge<'a>,
) -> Option<BotTask<'a>> {
    Planner(known, LONGEST_CHAIN).all(conditions)
}

/// The first step towards opening a locked door that is in the way of a task, if there is one.
pub(super) fn to_unbar<'a>(task: BotTask<'a>, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
    Planner(known, LONGEST_CHAIN).unbar(task)
}

/// On a night watch, the enemies are all that there is to do.
pub(super) fn to_stand_watch<'a>(known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
    known.session.stage().level.waves.as_ref()?;
    // One that has fled is out of sight, but there is nowhere else for it to be.
    let mut standing = known
        .enemies()
        .chain(known.objects().filter(|(_, it)| it.is_standing()));
    let (id, enemy) = standing.next()?;
    Some(BotTask::Hunt(id, enemy.place?.position))
}

/// The first step towards seeing a scene to its end.
pub(super) fn to_see<'a>(scene: &'a Object, known: &BotKnowledge<'a>) -> Option<BotTask<'a>> {
    Planner(known, LONGEST_CHAIN).scene(scene)
}

/// With how much deeper it may look.
#[derive(Clone, Copy)]
struct Planner<'s, 'a>(&'s BotKnowledge<'a>, u8);

impl<'a> Planner<'_, 'a> {
    fn unbar(self, task: BotTask<'a>) -> Option<BotTask<'a>> {
        let goal = match task {
            BotTask::Go(at)
            | BotTask::Hunt(_, at)
            | BotTask::Fit(at)
            | BotTask::Work(_, Some(at)) => at,
            BotTask::Work(id, None) | BotTask::Take(id) => self.0.footing_for(id)?,
            BotTask::Shine | BotTask::PullKey(..) | BotTask::Watch(_) => return None,
        };
        let deeper = Self(self.0, self.1.checked_sub(4)?);
        let first = deeper.fixture(Way::barred_by(goal, self.0)?, true)?;
        deeper.unbar(first).or(Some(first))
    }

    fn all(self, conditions: &'a [Condition]) -> Option<BotTask<'a>> {
        let deeper = Self(self.0, self.1.checked_sub(1)?);
        let unmet = conditions
            .iter()
            .filter(|it| !self.0.session.story().meets(it));
        // A zone holds only while it is stood in, so it comes last.
        let tasks = unmet.map(|condition| deeper.one(condition));
        tasks.min_by_key(|task| matches!(task, Some(BotTask::Go(_))))?
    }

    fn one(self, condition: &'a Condition) -> Option<BotTask<'a>> {
        let (known, session) = (self.0, self.0.session);
        match &condition.subject {
            Subject::Objects(ids) => {
                let is_unmet =
                    |id: &&_| session.story().facts.contains(*id) == condition.is_negated;
                let unmet = ids.iter().filter(is_unmet);
                let is_here = |id: &&ObjectId| known.object(id).is_some_and(Object::is_standing);
                self.object(unmet.min_by_key(|id| !is_here(id))?, !condition.is_negated)
            }
            Subject::Alarm => {
                let (id, enemy) = known
                    .objects()
                    .find(|(_, it)| it.is_standing() && it.awareness == Some(Awareness::Combat))?;
                Some(BotTask::Hunt(
                    id,
                    known.trail(id, enemy.enemy.as_ref()?, enemy.place?.position),
                ))
            }
            Subject::Flag(flag) => known.objects().find_map(|(_, object)| {
                let timeline = &session.content().timelines[&object.scene.as_ref()?.timeline];
                let raises_it = timeline.signal.iter().any(|it| *it.flag == *flag);
                self.scene(Some(object).filter(|_| raises_it && !condition.is_negated)?)
            }),
        }
    }

    fn object(self, id: &'a ObjectId, is_wanted: bool) -> Option<BotTask<'a>> {
        let (known, object) = (self.0, self.0.object(id)?);
        let at = object.place.map(|place| place.position);
        if object.fixture.is_some() {
            self.fixture(id, is_wanted)
        } else if !is_wanted {
            None
        } else if let Some(enemy) = &object.enemy {
            let mut encounters = known.session.stage().level.encounters.iter();
            match object.presence? {
                Presence::Present => self
                    .all(&enemy.wakes)
                    .or(Some(BotTask::Hunt(id, known.trail(id, enemy, at?)))),
                Presence::Reserve => {
                    self.one(&encounters.find(|it| it.members.contains(id))?.trigger)
                }
                Presence::Called if known.senses.is_some() => Some(BotTask::Watch(None)),
                // It comes in only where it cannot be seen.
                Presence::Called => Some(BotTask::Watch(Some(2.0 * known.feet - at?))),
            }
        } else if let Some(socket) = &object.socket {
            // A hand cannot both carry it and open a door.
            let door = Way::to(at?, known).and_then(|way| way.first_shut_door(known));
            let is_near = |door: &&ObjectId| {
                known
                    .hold_of(door)
                    .is_some_and(|it| it.distance(known.feet) < DOOR_IN_THE_WAY_M)
            };
            if door.as_ref().is_some_and(is_near) {
                return Some(BotTask::Go(at?));
            }
            let fits = |it: &Object| it.thing.as_ref().is_some_and(|it| it.kind == socket.takes);
            let things = known.objects().filter(|(_, it)| fits(it));
            let (thing, _) = things.min_by_key(|(id, _)| known.hand_with(id).is_none())?;
            Some(known.hand_with(thing).map_or(BotTask::Take(thing), |_| {
                BotTask::Fit(at.unwrap_or_default())
            }))
        } else if object.scene.is_some() {
            self.scene(object)
        } else if object.thing.is_some() {
            Some(BotTask::Take(id))
        } else {
            Some(known.thing_of(id).map_or(BotTask::Go(at?), BotTask::Take))
        }
    }

    fn fixture(self, id: &'a ObjectId, is_wanted: bool) -> Option<BotTask<'a>> {
        let (level, object) = (&self.0.session.stage().level, self.0.object(id)?);
        if object.travel?.target == f32::from(is_wanted) {
            return Some(BotTask::Watch(None));
        }
        let own = level.fixture(id)?;
        let lift = Some(own.place.position).filter(|_| own.part.kind == FixtureKind::Lift);
        let drivers = level
            .fixtures
            .iter()
            .filter(|it| it.part.drives.as_ref() == Some(id));
        let handle = match lift {
            Some(_) => drivers.max_by_key(|it| it.part.rides.is_some())?,
            None if own.part.lock(self.0.session.story()).is_some() => {
                drivers.min_by_key(|it| it.part.is_hooked).unwrap_or(own)
            }
            None => own,
        };
        if handle.part.lock(self.0.session.story()).is_none() {
            return Some(BotTask::Work(&handle.id, lift));
        }
        self.all(&handle.part.needs)
            .or_else(|| self.object(handle.part.key.as_ref()?, true))
    }

    fn scene(self, object: &'a Object) -> Option<BotTask<'a>> {
        let scene = object.scene.as_ref()?;
        match object.cutscene_state? {
            CutsceneState::Waiting
                if scene.kind == CutsceneKind::Echo
                    && self.0.session.story().holds(&scene.when) =>
            {
                Some(BotTask::Shine)
            }
            CutsceneState::Waiting => self.all(&scene.when),
            CutsceneState::Ended { .. } => None,
            _ => Some(BotTask::Watch(scene.look_at.map(|(at, _)| at))),
        }
    }
}
