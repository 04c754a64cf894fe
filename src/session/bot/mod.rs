//! Bots. They read the History and make [`Input`], with a head, two hands and the same buttons as a
//! player. Only `human` also has a person's senses and speeds.
//!
//! Start with [`Bot::input`].

mod dodge;
mod errands;
mod fight;
mod follower;
mod gunner;
mod hands;
mod human;
mod knowledge;
mod planner;
mod puppet;
mod quest;
mod stealth;
mod swinging;
mod tactic;
mod tasks;
mod travel;
mod wander;

use bevy::prelude::*;
use clap::ValueEnum;

pub use follower::Follower;
pub use gunner::GunnerBot;
pub use human::Person;

use super::Session;
use crate::base::Poses;
use crate::base::math::{Tick, Ticks};
use crate::input::{Command, Input};
use crate::state::ObjectId;
use crate::state::parts::{Awareness, Phase};
use crate::state::settings::Change;
use dodge::Dodger;
use human::{Habits, Limbs, Senses};
use knowledge::BotKnowledge;
use puppet::Puppet;
use quest::Quest;
use travel::Traveller;
use wander::Wanderer;

/// How long a bot reads a panel before it answers.
const READING_TIME: Ticks = Ticks(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum BotKind {
    /// Follows the objectives, sees each scene, fights what comes for it, and dodges.
    Win,
    /// Plays to win with a person's limits and habits. The seed picks the person.
    Human,
    /// Plays to win unseen: shutters the lantern, creeps, pulls keys, and fights only if it is found.
    Sneak,
    /// Tries to win by going past everything, and never fights.
    Rush,
    /// Tries to win by standing and shooting, and never dodges or uses the hook on an enemy.
    Stand,
    /// Tries to win by holding the hook still, in the way of each blow.
    Guard,
    /// Walks into the first enemy's sight and stands there, life after life.
    Idle,
    /// Gives seeded random input.
    Wander,
}

impl BotKind {
    /// Whether it dodges, and answers each enemy with what works on it.
    fn fights_well(self) -> bool {
        matches!(self, Self::Win | Self::Human | Self::Sneak)
    }

    /// The settings that it would choose.
    pub fn settings(self, seed: u64) -> Vec<Change> {
        Vec::from_iter(
            (self == Self::Human)
                .then(|| Person::of(seed).settings())
                .into_iter()
                .flatten(),
        )
    }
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
    senses: Option<Senses>,
    body: Option<(Habits, Limbs)>,
}

impl Bot {
    pub fn new(kind: BotKind, seed: u64) -> Self {
        let person = (kind == BotKind::Human).then(|| Person::of(seed));
        Self {
            senses: person.map(|it| Senses::new(it.reaction_s)),
            body: person.map(|it| (Habits::new(it), Limbs::new(it))),
            kind,
            puppet: Puppet::default(),
            quest: Quest::default(),
            traveller: Traveller::creeping(kind == BotKind::Sneak),
            wanderer: Wanderer::new(seed),
            dodger: None,
            panel_seen_at: None,
        }
        .heeding_warnings(kind.fights_well())
    }

    /// Whether it gets out of the way of attacks. Only those that play to win do, unless they are told.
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
        let mut senses = self.senses.take();
        senses.iter_mut().for_each(|it| it.attend(session));
        let known = BotKnowledge::of(session, senses.as_ref())
            .expect("every start state holds the game and the player");
        self.decide(&known);
        let (poses, controls) = match &mut self.body {
            Some((habits, limbs)) => {
                let gaze = habits.gaze(&known, &self.puppet);
                limbs.follow(&mut self.puppet, gaze, session.history().tick())
            }
            None => (self.puppet.poses, self.puppet.controls),
        };
        self.senses = senses;
        Input {
            poses,
            controls,
            commands: self.answer_panel(session).into_iter().collect(),
        }
    }

    /// Its head and hands, as they last were.
    pub fn poses(&self) -> Poses {
        self.body
            .as_ref()
            .and_then(|(_, limbs)| limbs.poses())
            .unwrap_or(self.puppet.poses)
    }

    /// Sets the puppet as it means to be on this tick.
    fn decide(&mut self, known: &BotKnowledge) {
        if let Some((habits, _)) = &mut self.body {
            habits.shuffle(known, &mut self.puppet);
        }
        self.puppet.relax(known);
        let is_busy = known.session.game().phase != Phase::Play
            || self.dodge(known)
            || self.body.as_mut().is_some_and(|(habits, _)| {
                habits.distract(known, &mut self.traveller, &mut self.puppet)
            });
        match self.kind {
            _ if is_busy => {}
            BotKind::Idle => self.give_self_up(known),
            BotKind::Wander => self.wanderer.fidget(&mut self.puppet),
            kind => self
                .quest
                .pursue(kind, known, &mut self.traveller, &mut self.puppet),
        }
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
