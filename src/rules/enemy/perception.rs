//! Sight and hearing, and the awareness that comes of them.

use bevy::prelude::*;

use super::Active;
use crate::base::math::{Place, Tick};
use crate::content::Library;
use crate::content::archetype::Perception;
use crate::content::tactics::Stealth;
use crate::rules::Exposure;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::judge::RulesEnv;
use crate::rules::noise::{Noise, NoiseKind};
use crate::rules::physics::Physics;
use crate::rules::player::PlayerReadOnly;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{
    AiState, Attack, Awareness, Clock, Discovered, Enemy, Game, Health, Lantern, Phase, Story,
};
use crate::state::{Event, ObjectId};

/// Each fallen enemy is looked for once in so many ticks.
const SCAN_EVERY: u32 = 30;
const HEAP_M: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        (look, find_the_fallen, weigh_up)
            .chain()
            .in_set(TickPhase::Perceive),
    )
    .add_observer(hear);
}

/// What an enemy makes of the player's head on this tick.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub(super) enum Sighting {
    #[default]
    Nothing,
    /// Something, dimly and far off, which it will come and look at.
    Glimpsed,
    /// It knows where the player is, and would see them if it turned.
    Behind,
    Seen,
}

impl Sighting {
    pub fn of(
        player: Exposure,
        (place, senses, ai): (Place, &Perception, &AiState),
        (now, stealth): (Tick, &Stealth),
        physics: &Physics,
    ) -> Self {
        let eye = senses.eye(place);
        let is_in_cone = senses.faces(place, player.head);
        let is_sought = is_in_cone || now < ai.tracking_until;
        let range_share = eye.distance(player.head) / ai.sight_m(senses, player, now);
        let is_dim = player.lantern == Lantern::Shuttered
            && now >= ai.hunting_until
            && range_share > stealth.glimpse_share;
        match is_sought && range_share <= 1.0 && physics.is_clear(eye, player.head) {
            true if is_dim => Self::Glimpsed,
            true if is_in_cone => Self::Seen,
            true => Self::Behind,
            false => Self::Nothing,
        }
    }

    pub fn has_a_line(self) -> bool {
        matches!(self, Self::Behind | Self::Seen)
    }
}

impl AiState {
    /// Shadow hides the player only from an enemy that has yet to find them.
    pub fn sight_m(&self, senses: &Perception, player: Exposure, now: Tick) -> f32 {
        match now >= self.hunting_until {
            true => senses
                .shuttered_sight_m()
                .lerp(senses.sight_m, player.share),
            false => senses.sight_m,
        }
    }

    pub(super) fn is_on_floor_of_lead(&self, place: Place, storey_m: f32) -> bool {
        self.lead
            .is_none_or(|lead| (lead.y - place.position.y).abs() < storey_m)
    }

    /// It learns where the player is.
    pub(super) fn track(&mut self, now: Tick, senses: &Perception) {
        self.tracking_until = now.after(senses.memory_s);
        self.hunting_until = self.tracking_until.after(senses.hunt_s);
    }

    pub(in crate::rules) fn suspect(&mut self, at: Vec3, now: Tick) {
        (self.lead, self.lead_at) = (Some(at), now);
        self.searched.clear();
    }
}

/// A dormant enemy wakes knowing where the player is.
pub(super) fn wake(
    mut enemies: Query<(&mut Enemy, &Health, &mut AiState), With<Active>>,
    story: Single<&Story>,
    env: RulesEnv,
) {
    for (mut enemy, health, mut ai) in enemies
        .iter_mut()
        .filter(|(enemy, ..)| !enemy.wakes.is_empty())
    {
        if story.holds(&enemy.wakes) || health.points < health.full {
            enemy.wakes.clear();
            ai.track(
                env.clock.now,
                &env.library.archetypes[&enemy.archetype].senses,
            );
        }
    }
}

fn look(
    mut enemies: Query<(&Enemy, &Place, &mut AiState, &mut Sighting), With<Active>>,
    player: Single<(PlayerReadOnly, &Lantern)>,
    game: Single<&Game>,
    env: RulesEnv,
) {
    let ((player, &lantern), now) = (player.into_inner(), env.clock.now);
    let stealth = &env.library.tactics.stealth;
    let exposure = Exposure::of(
        player.head().position,
        lantern,
        (&env.stage.level, &env.physics),
        stealth,
    );
    for (enemy, &place, mut ai, mut sighting) in &mut enemies {
        *sighting = Sighting::Nothing;
        if game.phase != Phase::Play || !enemy.wakes.is_empty() {
            (ai.lead, ai.tracking_until, ai.hunting_until) = default();
            continue;
        }
        let senses = &env.library.archetypes[&enemy.archetype].senses;
        *sighting = Sighting::of(exposure, (place, senses, &ai), (now, stealth), &env.physics);
        if *sighting == Sighting::Seen {
            ai.track(now, senses);
        }
        if now < ai.tracking_until || *sighting == Sighting::Glimpsed {
            ai.suspect(player.floor_under_head(), now);
        } else if ai.certainty(now, env.library.fights.enemies.lead_s) == 0.0 {
            ai.lead = None;
        }
    }
}

/// Whoever first sees one comes to search there, unless it has a better lead.
fn find_the_fallen(
    fallen: Query<(Entity, &Place, &Health), (With<Enemy>, Without<Active>, Without<Discovered>)>,
    mut enemies: Query<(&Enemy, &Place, &mut AiState), With<Active>>,
    env: RulesEnv,
    mut commands: Commands,
) {
    let now = env.clock.now;
    let due = fallen
        .iter()
        .filter(|(.., health)| !health.is_alive())
        .skip((now.0 % SCAN_EVERY) as usize);
    for (entity, &Place { position: at, .. }, _) in due.step_by(SCAN_EVERY as usize) {
        let finder = enemies.iter_mut().find(|&(enemy, &place, _)| {
            let senses = &env.library.archetypes[&enemy.archetype].senses;
            enemy.wakes.is_empty()
                && place.position.distance(at) <= senses.shuttered_sight_m()
                && senses.faces(place, at)
                && env
                    .physics
                    .is_clear(senses.eye(place), at + Vec3::Y * HEAP_M)
        });
        if let Some((.., mut ai)) = finder {
            commands.entity(entity).insert(Discovered { since: now });
            if ai.lead.is_none() {
                ai.suspect(at, now);
            }
        }
    }
}

fn hear(
    noise: On<Noise>,
    mut enemies: Query<(&Enemy, &Place, &mut AiState), With<Active>>,
    env: RulesEnv,
) {
    let (tuning, stealth) = (&env.library.fights.enemies, &env.library.tactics.stealth);
    // In the open, and of that through a wall.
    let (share, muffled_share) = match noise.source {
        NoiseKind::Shot => (1.0, 1.0),
        NoiseKind::Thrown { loudness } => (tuning.thrown_share * loudness, 1.0),
        NoiseKind::Footfall { loudness } => {
            (stealth.footfall_share * loudness, stealth.muffled_share)
        }
        NoiseKind::Call { .. } => (stealth.call_share, stealth.muffled_share),
        NoiseKind::Birds { .. } => (tuning.flock_share, 1.0),
    };
    for (enemy, &place, mut ai) in &mut enemies {
        let senses = &env.library.archetypes[&enemy.archetype].senses;
        let (gap_m, hearing_m) = (place.position.distance(noise.at), senses.hearing_m * share);
        let is_heard = gap_m <= hearing_m * muffled_share
            || gap_m <= hearing_m && env.physics.is_clear(senses.eye(place), noise.at + Vec3::Y);
        if enemy.wakes.is_empty() && is_heard {
            ai.suspect(noise.lead(), env.clock.now);
        }
    }
}

fn weigh_up(
    mut enemies: Query<(&ObjectId, &Place, &AiState, &mut Awareness, &mut Attack), With<Active>>,
    (clock, library): (Single<&Clock>, Res<Library>),
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    for (id, place, ai, mut awareness, mut attack) in &mut enemies {
        let state = match ai.lead {
            Some(_) if clock.now < ai.hunting_until => Awareness::Combat,
            Some(_) => Awareness::Alert,
            None => Awareness::Calm,
        };
        if awareness.set_if_neq(state) {
            // Its alarm is heard before its first wind-up is.
            let alarmed_until = clock.now.after(library.fights.enemies.alarm_s);
            attack.ready_at = attack.ready_at.max(alarmed_until);
            let actor = id.clone();
            context.push(Event::Awareness { actor, state });
            if let (Awareness::Combat, Some(player)) = (state, ai.lead) {
                commands.trigger(Noise {
                    at: place.position,
                    source: NoiseKind::Call { player },
                });
            }
        }
    }
}
