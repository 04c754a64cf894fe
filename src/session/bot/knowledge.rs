//! What a bot knows.

use bevy::prelude::*;

use super::human::Senses;
use super::planner::BotTask;
use super::travel::Way;
use crate::base::math::{Place, Tick, Ticks, level};
use crate::rules::stage::OpenDoors;
use crate::session::Session;
use crate::state::parts::{Awareness, Enemy, Fixture, Pistol, TriggerEffect, TriggerState};
use crate::state::settings::Settings;
use crate::state::{Object, ObjectId};

/// A person looks for an enemy where it last was for this long, and then at each point of its beat for this long.
const TRAIL_S: f32 = 12.0;
const SEARCH_S: f32 = 15.0;
/// Flares that are further off than this are not worth the walk, while it has the hook.
const ERRAND_M: f32 = 20.0;
const AT_HAND_M: f32 = 3.0;
const HEADROOM_M: f32 = 0.8;

/// What a bot knows on this tick.
pub(super) struct BotKnowledge<'a> {
    /// With none, it knows where every enemy is.
    pub senses: Option<&'a Senses>,
    pub session: &'a Session,
    pub now: Tick,
    pub is_first_tick: bool,
    pub can_teleport: bool,
    pub settings: Settings,
    pub rig: Place,
    pub feet: Vec3,
    pub pistol: Pistol,
}

impl<'a> BotKnowledge<'a> {
    pub fn of(session: &'a Session, senses: Option<&'a Senses>) -> Option<Self> {
        let objects = session.history().objects();
        let (game, player) = (objects.get(ObjectId::GAME)?, objects.get(ObjectId::PLAYER)?);
        Some(Self {
            senses,
            session,
            now: game.clock?.now,
            is_first_tick: session.history().tick() == Tick(0),
            can_teleport: player.stance?.teleport_debt_m == 0.0 && game.settings?.teleports(),
            settings: game.settings?,
            rig: player.rig?.0,
            feet: player.place?.position,
            pistol: player.pistol?,
        })
    }

    /// Those that it is aware of, and that are still standing.
    pub fn enemies(&self) -> impl Iterator<Item = (&'a ObjectId, &'a Object)> + use<'a> {
        self.noticed().filter(|(_, it)| it.is_standing())
    }

    /// Every object, or for a person only the enemies and grenades that they have in mind.
    pub fn noticed(&self) -> impl Iterator<Item = (&'a ObjectId, &'a Object)> + use<'a> {
        let all = self.senses.is_none().then(|| self.objects());
        all.into_iter()
            .flatten()
            .chain(self.senses.into_iter().flat_map(Senses::objects))
    }

    pub fn is_fighting(&self) -> bool {
        self.enemies()
            .any(|(_, it)| it.awareness == Some(Awareness::Combat))
    }

    /// Where to look for an enemy that is really `at`.
    pub fn trail(&self, id: &ObjectId, enemy: &Enemy, at: Vec3) -> Vec3 {
        let Some(senses) = self.senses else {
            return at;
        };
        let turn =
            (self.now.0 / Ticks::from_seconds(SEARCH_S).0) as usize % (enemy.patrol.len() + 1);
        let on_its_beat = enemy.patrol.get(turn).unwrap_or(&enemy.post.position);
        senses.last_known(id, TRAIL_S).unwrap_or(*on_its_beat)
    }

    pub fn objects(&self) -> impl Iterator<Item = (&'a ObjectId, &'a Object)> + use<'a> {
        let objects = self.session.history().objects().iter();
        objects.map(|(id, object)| (id, &**object))
    }

    pub fn object(&self, id: &ObjectId) -> Option<&'a Object> {
        self.session.history().objects().get(id).map(AsRef::as_ref)
    }

    /// Which doors would be open, if each had gone as far as `share` says.
    pub fn doors(&self, share: impl Fn(&Fixture, f32) -> f32) -> OpenDoors {
        let stage = self.session.stage();
        let shares =
            stage.level.fixtures.iter().filter_map(|it| {
                Some((&it.id, share(&it.part, self.object(&it.id)?.travel?.share)))
            });
        stage.navmesh.doorways.open(shares)
    }

    /// Those that are open, or that it could open.
    pub fn unlocked_doors(&self) -> OpenDoors {
        self.doors(|fixture, share| fixture.lock(self.session.story()).map_or(1.0, |_| share))
    }

    /// Whether some prop takes this kind of thing.
    pub fn is_wanted(&self, id: &ObjectId) -> bool {
        let kind = self
            .object(id)
            .and_then(|it| Some(&it.thing.as_ref()?.kind));
        let mut props = self.session.stage().level.props.iter();
        kind.is_some() && props.any(|prop| prop.takes.as_ref() == kind)
    }

    /// The nearest flares, if the pistol is empty and they are not far.
    pub fn flares_needed(&self) -> Option<BotTask<'a>> {
        if self.pistol.flares > 0 {
            return None;
        }
        let holds_flares = |object: &&Object| {
            matches!(
                object.trigger.as_ref().map(|t| t.effect),
                Some(TriggerEffect::Flares(_))
            ) && object.trigger_state != Some(TriggerState::Spent)
        };
        let tins = self.objects().filter(|(_, it)| holds_flares(it));
        let lengths = tins.filter_map(|(id, tin)| {
            let at = Some(tin.place?.position).filter(|it| it.distance(self.feet) < ERRAND_M)?;
            // It does not go through drawers.
            let is_shut_away = !self
                .session
                .judge()
                .physics
                .is_clear(at + Vec3::Y * 0.02, at + Vec3::Y * HEADROOM_M);
            let length_m = Way::to(at, self).filter(|_| !is_shut_away)?.length_m();
            (length_m < ERRAND_M).then_some((id, at, length_m))
        });
        let (id, at, _) = lengths.min_by(|(.., a), (.., b)| a.total_cmp(b))?;
        Some(self.thing_of(id).map_or(BotTask::Go(at), BotTask::Take))
    }

    /// A pickup that would do some good, and that it is passing anyway.
    pub fn pickup_at_hand(&self) -> Option<BotTask<'a>> {
        let head = self.session.history().player().head().position;
        let is_at_hand = |at: Vec3| {
            level(at - self.feet).length() < AT_HAND_M
                && (at.y - self.feet.y).abs() < 1.3
                && self.session.judge().physics.is_clear(head, at)
                && self
                    .session
                    .judge()
                    .physics
                    .is_clear(at, at + Vec3::Y * HEADROOM_M)
        };
        let mut useful = self.objects().filter(|(_, it)| self.has_use_for(it));
        useful
            .find(|(id, _)| self.hold_of(id).is_some_and(is_at_hand))
            .map(|(id, _)| BotTask::Take(id))
    }

    pub fn nearest(&self, objects: impl Iterator<Item = &'a Object>) -> Option<&'a Object> {
        let distance = |o: &Object| o.place.map_or(f32::MAX, |p| p.position.distance(self.feet));
        objects.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
