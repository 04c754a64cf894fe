//! What a bot knows.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::human::Senses;
use crate::base::math::{Place, Tick, Ticks};
use crate::rules::stage::OpenDoors;
use crate::session::Session;
use crate::state::parts::{Awareness, Enemy, Fixture, Pistol};
use crate::state::settings::Settings;
use crate::state::{Object, ObjectId};

/// A person looks for an enemy where it last was for this long, and then at each point of its beat for this long.
const TRAIL_S: f32 = 12.0;
const SEARCH_S: f32 = 15.0;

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

    pub fn nearest(
        &self,
        objects: impl Iterator<Item = (&'a ObjectId, &'a Object)>,
    ) -> Option<(&'a ObjectId, &'a Object)> {
        objects.min_by_key(|(_, it)| {
            FloatOrd(
                it.place
                    .map_or(f32::MAX, |it| it.position.distance(self.feet)),
            )
        })
    }
}
