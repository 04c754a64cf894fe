//! Trigger volumes: zones, checkpoints, hazards, and the pickups that are taken by walking over them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::game::CheckpointReached;
use super::health::Hurt;
use super::judge::Judge;
use super::physics::Physics;
use super::stage::OnStage;
use super::tick::{RunTick, TickPhase};
use crate::base::math::{Place, Tick};
use crate::content::Library;
use crate::content::tuning::PistolTuning;
use crate::state::parts::{Clock, Game, Health, Pistol, Rig, Trigger, TriggerEffect, TriggerState};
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

/// What a pickup adds to.
#[derive(SystemParam)]
pub(super) struct Supplies<'w, 's> {
    player: Single<'w, 's, (&'static mut Health, &'static mut Pistol)>,
    game: Single<'w, 's, &'static Game>,
    library: Res<'w, Library>,
    stage: Res<'w, OnStage>,
}

impl Supplies<'_, '_> {
    /// Nothing that the present objective asks for is wasted.
    pub fn would_waste(&self, effect: TriggerEffect, pickup: &ObjectId) -> bool {
        let (health, pistol) = &*self.player;
        let objective = self.stage.level.objectives.get(self.game.objectives_done);
        effect.is_wasted_on(**health, **pistol, &self.library.tuning.pistol)
            && !objective.is_some_and(|it| it.names(pickup))
    }

    pub fn give(&mut self, effect: TriggerEffect) {
        let (health, pistol) = &mut *self.player;
        match effect {
            TriggerEffect::Flares(count) => pistol.pick_up(count, &self.library.tuning.pistol),
            TriggerEffect::Health(points) => {
                health.points = health.points.saturating_add(points).min(health.full)
            }
            _ => {}
        }
    }
}

impl TriggerEffect {
    pub fn is_wasted_on(self, health: Health, pistol: Pistol, tuning: &PistolTuning) -> bool {
        match self {
            Self::Flares(_) => pistol.flares >= tuning.capacity,
            Self::Health(_) => health.points == health.full,
            _ => false,
        }
    }
}

impl Trigger {
    /// A pickup's state, once it has been taken.
    pub(super) fn after_use(&self, now: Tick) -> TriggerState {
        self.restock_s
            .map_or(TriggerState::Spent, |seconds| TriggerState::Resting {
                until: now.after(seconds),
            })
    }
}

impl Judge<'_> {
    /// Whether feet there would be inside a hazard's marks.
    pub fn is_in_hazard(&self, feet: Vec3) -> bool {
        self.stage.level.triggers.iter().any(|it| {
            matches!(it.part.effect, TriggerEffect::Hurt(_))
                && contains(it.place, it.part.size, feet, FOOTING_M)
        })
    }
}

fn touch(
    player: Single<(Entity, &Place), With<Rig>>,
    mut triggers: Query<(&ObjectId, &Place, &Trigger, &mut TriggerState)>,
    (clock, library, physics): (Single<&Clock>, Res<Library>, Res<Physics>),
    mut supplies: Supplies,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let (player, feet) = *player;
    for (id, &place, trigger, mut state) in &mut triggers {
        // A pickup on a table is within reach, where a hazard on one is not underfoot.
        let reach_m = if trigger.effect.is_pickup() {
            PICKUP_REACH_M
        } else {
            FOOTING_M
        };
        if *state != TriggerState::Ready
            || trigger.thing.is_some()
            || !contains(place, trigger.size, feet.position, reach_m)
        {
            continue;
        }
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
                *state = TriggerState::Resting {
                    until: clock.now.after(library.tuning.game.hazard_interval_s),
                };
                let cause = Cause::Hazard { hazard: id.clone() };
                commands.trigger(Hurt::new(player, amount, cause));
            }
            // A pickup stays where it is if it would be wasted, or is behind a wall.
            effect if supplies.would_waste(effect, id) => {}
            _ if !physics.is_clear(feet.position + knee * 3.0, place.position + knee) => {}
            effect
            @ (TriggerEffect::Flares(_) | TriggerEffect::Health(_) | TriggerEffect::Item) => {
                supplies.give(effect);
                *state = trigger.after_use(clock.now);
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

/// Whether `feet` are in the box of that size whose base is at `base`, or within reach below it.
fn contains(base: Place, size: Vec3, feet: Vec3, reach_m: f32) -> bool {
    let local = base.pose().rotation.inverse() * (feet - base.position);
    local.xz().abs().cmple(size.xz() / 2.0).all() && (-reach_m..=size.y).contains(&local.y)
}
