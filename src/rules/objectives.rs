//! Checks the level's objectives, one after another.

use bevy::prelude::*;

use super::game::ObjectiveMet;
use super::stage::OnStage;
use super::tick::{RunTick, Step};
use crate::content::level::Goal;
use crate::history::ObjectId;
use crate::history::parts::{Effect, Game, Health, Trigger, TriggerState};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, check_objective.in_set(Step::Conclude));
}

fn check_objective(
    game: Single<&Game>,
    stage: Res<OnStage>,
    mut triggers: Query<(&ObjectId, &Trigger, &mut TriggerState)>,
    bodies: Query<(&ObjectId, &Health)>,
    mut commands: Commands,
) {
    let Some((objective, later)) = stage.level.objectives[game.objectives_done..].split_first()
    else {
        return;
    };
    let is_met = match &objective.goal {
        Goal::Reach(name) => triggers
            .iter()
            .any(|(id, _, &state)| id == name && state != TriggerState::Ready),
        Goal::Defeat(names) => !bodies
            .iter()
            .any(|(id, health)| health.is_alive() && names.contains(id)),
    };
    if is_met {
        // Having passed a checkpoint earlier is not going there now.
        for (id, trigger, mut state) in &mut triggers {
            let is_next = matches!(later.first().map(|next| &next.goal), Some(Goal::Reach(name)) if name == id);
            if is_next && trigger.effect == Effect::Checkpoint {
                *state = TriggerState::Ready;
            }
        }
        commands.trigger(ObjectiveMet {
            text: objective.text.clone(),
            is_last: later.is_empty(),
        });
    }
}
