//! Bots. They read the History and make [`Input`], with a person's limits: a head that turns at a
//! finite speed, two hands, and the same buttons.
//!
//! Start with [`Bot::input`].

mod dodge;
mod fight;
mod gunner;
mod hands;
mod planner;
mod puppet;
mod quest;
mod travel;
mod wander;

use bevy::prelude::*;
use clap::ValueEnum;

pub use gunner::GunnerBot;

use super::Session;
use crate::base::Poses;
use crate::base::math::{Place, Tick, Ticks};
use crate::input::{Command, Input};
use crate::rules::stage::OpenDoors;
use crate::state::parts::{Awareness, Fixture, Phase, Pistol, TriggerEffect, TriggerState};
use crate::state::settings::Settings;
use crate::state::{Object, ObjectId};
use dodge::Dodger;
use puppet::Puppet;
use quest::Quest;
use travel::{Traveller, Way};
use wander::Wanderer;

/// How long a bot reads a panel before it answers.
const READING_TIME: Ticks = Ticks(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum BotKind {
    /// Follows the objectives, sees each scene, shoots what comes for it, and dodges.
    Win,
    /// Walks into the first enemy's sight and stands there, life after life.
    Idle,
    /// Gives seeded random input.
    Wander,
}

/// What the `win` bot does about scenes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Manner {
    /// It stands and listens to the end.
    #[default]
    Watches,
    /// It sets each one off and walks on.
    WalksOn,
    /// It also throws away whatever a scene or a prop needs, and shoots whatever sleeps.
    Wrecks,
}

pub struct Bot {
    kind: BotKind,
    puppet: Puppet,
    quest: Quest,
    traveller: Traveller,
    wanderer: Wanderer,
    dodger: Option<Dodger>,
    panel_seen_at: Option<Tick>,
}

impl Bot {
    pub fn new(kind: BotKind, seed: u64) -> Self {
        Self {
            kind,
            puppet: Puppet::default(),
            quest: Quest::default(),
            traveller: Traveller::default(),
            wanderer: Wanderer::new(seed),
            dodger: None,
            panel_seen_at: None,
        }
        .heeding_warnings(kind == BotKind::Win)
    }

    /// Whether it gets out of the way of attacks. Only the `win` bot does, unless it is told.
    pub fn heeding_warnings(self, does_heed: bool) -> Self {
        let dodger = does_heed.then(Dodger::default);
        Self { dodger, ..self }
    }

    /// For one that takes over from someone whose head and hands are there.
    pub fn starting_from(mut self, poses: Poses) -> Self {
        self.puppet.poses = poses;
        self
    }

    pub fn in_manner(mut self, manner: Manner) -> Self {
        self.quest.manner = manner;
        self
    }

    /// Has the `win` bot go to this trigger and stay, once its way passes near.
    pub fn calling_at(mut self, trigger: ObjectId) -> Self {
        self.quest.call = Some(trigger);
        self
    }

    /// The input for the next tick.
    pub fn input(&mut self, session: &Session) -> Input {
        let known =
            BotKnowledge::of(session).expect("every start state holds the game and the player");
        self.puppet.relax(&known);
        let commands = self.answer_panel(session).into_iter().collect();
        let is_playing = session.game().phase == Phase::Play;
        let is_busy = !is_playing || self.dodge(&known);
        match self.kind {
            _ if is_busy => {}
            BotKind::Win => (self.quest).pursue(&known, &mut self.traveller, &mut self.puppet),
            BotKind::Idle => self.give_self_up(&known),
            BotKind::Wander => self.wanderer.fidget(&mut self.puppet),
        }
        Input {
            poses: self.puppet.poses,
            controls: self.puppet.controls,
            commands,
        }
    }

    /// Its head and hands, as they last were.
    pub fn poses(&self) -> Poses {
        self.puppet.poses
    }

    fn answer_panel(&mut self, session: &Session) -> Option<Command> {
        let answer = match session.game().phase {
            Phase::Menu => Command::Resume,
            Phase::Down => Command::Respawn,
            Phase::Play | Phase::Win | Phase::Lose => {
                self.panel_seen_at = None;
                return None;
            }
        };
        let now = session.history().tick();
        let has_read = now >= *self.panel_seen_at.get_or_insert(now) + READING_TIME;
        has_read.then_some(answer)
    }

    /// Says whether that is taking up this tick.
    fn dodge(&mut self, known: &BotKnowledge) -> bool {
        if let Some(dodger) = self.dodger.as_mut().filter(|_| known.can_teleport)
            && !self.traveller.is_flicking()
            && let Some(threat) = dodger.threat(known)
            && self
                .traveller
                .flick(dodger.refuges(&threat, known), known, &self.puppet)
        {
            dodger.has_answered(&threat);
        }
        self.traveller.is_flicking() && self.traveller.hold_aim(known, &mut self.puppet)
    }

    fn give_self_up(&mut self, known: &BotKnowledge) {
        let objects = known.session.history().objects();
        let mut enemies = known.session.stage().level.enemies.iter();
        let first = enemies
            .next()
            .and_then(|marker| objects.get(&marker.id)?.place);
        let watcher = known
            .enemies()
            .find(|(_, e)| e.awareness == Some(Awareness::Combat));
        match (watcher.and_then(|(_, enemy)| enemy.place), first) {
            (Some(watcher), _) if !self.traveller.is_aiming() => {
                self.puppet.look_at(watcher.position + Vec3::Y * 1.5);
            }
            (_, Some(first)) => self
                .traveller
                .head_for(first.position, known, &mut self.puppet),
            (_, None) => {}
        }
    }
}

/// What a bot knows on this tick.
struct BotKnowledge<'a> {
    session: &'a Session,
    now: Tick,
    is_first_tick: bool,
    can_teleport: bool,
    settings: Settings,
    rig: Place,
    feet: Vec3,
    pistol: Pistol,
}

impl<'a> BotKnowledge<'a> {
    fn of(session: &'a Session) -> Option<Self> {
        let objects = session.history().objects();
        let (game, player) = (objects.get(ObjectId::GAME)?, objects.get(ObjectId::PLAYER)?);
        Some(Self {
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

    /// Those still standing.
    fn enemies(&self) -> impl Iterator<Item = (&'a ObjectId, &'a Object)> + use<'a> {
        self.objects().filter(|(_, it)| it.is_standing())
    }

    fn objects(&self) -> impl Iterator<Item = (&'a ObjectId, &'a Object)> + use<'a> {
        let objects = self.session.history().objects().iter();
        objects.map(|(id, object)| (id, &**object))
    }

    fn object(&self, id: &ObjectId) -> Option<&'a Object> {
        self.session.history().objects().get(id).map(AsRef::as_ref)
    }

    /// Which doors would be open, if each had gone as far as `share` says.
    fn doors(&self, share: impl Fn(&Fixture, f32) -> f32) -> OpenDoors {
        let stage = self.session.stage();
        let shares =
            stage.level.fixtures.iter().filter_map(|it| {
                Some((&it.id, share(&it.part, self.object(&it.id)?.travel?.share)))
            });
        stage.navmesh.doorways.open(shares)
    }

    /// Whether some prop takes this kind of thing.
    fn is_wanted(&self, id: &ObjectId) -> bool {
        let kind = self
            .object(id)
            .and_then(|it| Some(&it.thing.as_ref()?.kind));
        let mut props = self.session.stage().level.props.iter();
        kind.is_some() && props.any(|prop| prop.takes.as_ref() == kind)
    }

    /// The nearest flares, if the pistol is empty.
    fn flares_needed(&self) -> Option<Vec3> {
        if self.pistol.flares > 0 {
            return None;
        }
        let holds_flares = |object: &&Object| {
            matches!(
                object.trigger.as_ref().map(|t| t.effect),
                Some(TriggerEffect::Flares(_))
            ) && object.trigger_state != Some(TriggerState::Spent)
        };
        let tins = self
            .objects()
            .map(|(_, object)| object)
            .filter(holds_flares);
        let places = tins.filter_map(|tin| Some(tin.place?.position));
        let lengths = places.map(|at| (at, Way::to(at, self).map_or(f32::MAX, |it| it.length_m())));
        lengths
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(at, _)| at)
    }

    fn nearest(&self, objects: impl Iterator<Item = &'a Object>) -> Option<&'a Object> {
        let distance = |o: &Object| o.place.map_or(f32::MAX, |p| p.position.distance(self.feet));
        objects.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
