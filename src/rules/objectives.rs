//! Checks the level's objectives, one after another.

use bevy::prelude::*;

use super::game::ObjectiveMet;
use super::stage::OnStage;
use super::tick::{RunTick, TickPhase};
use crate::state::ObjectId;
use crate::state::parts::{Game, Story, Trigger, TriggerEffect, TriggerState};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, check_objective.in_set(TickPhase::Conclude));
}

fn check_objective(
    game: Single<&Game>,
    stage: Res<OnStage>,
    mut triggers: Query<(&ObjectId, &Trigger, &mut TriggerState)>,
    story: Single<&Story>,
    mut commands: Commands,
) {
    let Some((objective, later)) = stage.level.objectives[game.objectives_done..].split_first()
    else {
        return;
    };
    let is_overtaken = || later.first().is_some_and(|next| story.holds(&next.when));
    if story.holds(&objective.when) || objective.is_optional && is_overtaken() {
        for (id, trigger, mut state) in &mut triggers {
            let is_next = later
                .first()
                .is_some_and(|next| next.reach.as_ref() == Some(id));
            if is_next && trigger.effect == TriggerEffect::Checkpoint {
                *state = TriggerState::Ready;
            }
        }
        commands.trigger(ObjectiveMet {
            text: objective.text.clone(),
            is_last: later.is_empty(),
        });
    }
}
