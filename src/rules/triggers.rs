//! Trigger volumes: zones, pickups, checkpoints and hazards.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::game::CheckpointReached;
use super::health::Hurt;
use super::physics::Physics;
use super::stage::OnStage;
use super::tick::{RunTick, TickPhase};
use crate::base::math::Place;
use crate::content::Library;
use crate::content::tuning::PistolTuning;
use crate::state::parts::{Clock, Game, Health, Pistol, Trigger, TriggerEffect, TriggerState};
use crate::state::{Cause, Event, ObjectId};

/// A volume reaches this far under its base, so that it holds feet on an uneven floor.
const FOOTING_M: f32 = 0.5;
const PICKUP_REACH_M: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, (reset, touch).chain().in_set(TickPhase::Touch));
}

pub(super) fn bundle(id: ObjectId, place: Place, trigger: Trigger) -> impl Bundle {
    (id, place, trigger, TriggerState::Ready)
}

fn reset(mut states: Query<&mut TriggerState>, clock: Single<&Clock>) {
    for mut state in &mut states {
        match *state {
            TriggerState::Resting { until } if clock.now >= until => *state = TriggerState::Ready,
            TriggerState::Occupied => *state = TriggerState::Ready,
            _ => {}
        }
    }
}

fn touch(
    player: Single<(Entity, &Place, &mut Health, &mut Pistol)>,
    mut triggers: Query<(&ObjectId, &Place, &Trigger, &mut TriggerState)>,
    game: Single<(&Game, &Clock)>,
    (library, stage, physics): (Res<Library>, Res<OnStage>, Res<Physics>),
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let (player, feet, mut health, mut pistol) = player.into_inner();
    let (game, clock) = *game;
    let objective = stage.level.objectives.get(game.objectives_done);
    let tuning = &library.tuning.pistol;
    for (id, &place, trigger, mut state) in &mut triggers {
        // A pickup on a table is within reach, where a hazard on one is not underfoot.
        let reach_m = if trigger.effect.is_pickup() {
            PICKUP_REACH_M
        } else {
            FOOTING_M
        };
        if *state != TriggerState::Ready || !contains(place, trigger.size, feet.position, reach_m) {
            continue;
        }
        let is_wanted = objective.is_some_and(|objective| objective.names(id));
        let rest = |seconds| TriggerState::Resting {
            until: clock.now.after(seconds),
        };
        let knee = Vec3::Y * FOOTING_M;
        match trigger.effect {
            TriggerEffect::Zone => *state = TriggerState::Occupied,
            TriggerEffect::Checkpoint => {
                *state = TriggerState::Spent;
                let name = id.clone();
                commands.trigger(CheckpointReached { name, place });
            }
            // Its marks are at its base, and a floor over that would hide them.
            TriggerEffect::Hurt(_)
                if !physics.is_clear(
                    feet.position + knee * 2.0,
                    feet.position.with_y(place.position.y.min(feet.position.y)) + knee,
                ) => {}
            TriggerEffect::Hurt(amount) => {
                *state = rest(library.tuning.game.hazard_interval_s);
                let cause = Cause::Hazard { hazard: id.clone() };
                commands.trigger(Hurt::new(player, amount, cause));
            }
            // A pickup stays where it is if it would be wasted, or is behind a wall.
            TriggerEffect::Flares(_) if pistol.is_full(tuning) && !is_wanted => {}
            TriggerEffect::Health(_) if health.points == health.full && !is_wanted => {}
            _ if !physics.is_clear(feet.position + knee * 3.0, place.position + knee) => {}
            effect
            @ (TriggerEffect::Flares(_) | TriggerEffect::Health(_) | TriggerEffect::Item) => {
                give(effect, &mut health, &mut pistol, tuning);
                *state = trigger.restock_s.map_or(TriggerState::Spent, rest);
                let (actor, pickup) = (ObjectId::player(), id.clone());
                context.push(Event::Pickup {
                    actor,
                    pickup,
                    effect,
                });
            }
        }
    }
}

fn give(effect: TriggerEffect, health: &mut Health, pistol: &mut Pistol, tuning: &PistolTuning) {
    match effect {
        TriggerEffect::Flares(count) => pistol.pick_up(count, tuning),
        TriggerEffect::Health(points) => {
            health.points = health.points.saturating_add(points).min(health.full)
        }
        _ => {}
    }
}

/// Whether `feet` are in the box of that size whose base is at `base`, or within reach below it.
fn contains(base: Place, size: Vec3, feet: Vec3, reach_m: f32) -> bool {
    let local = base.pose().rotation.inverse() * (feet - base.position);
    local.xz().abs().cmple(size.xz() / 2.0).all() && (-reach_m..=size.y).contains(&local.y)
}
