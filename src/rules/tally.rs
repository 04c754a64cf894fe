//! Keeps count of what the ending and the boathouse tell of.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::stage::OnStage;
use super::tick::{RunTick, TickPhase};
use crate::state::parts::{Awareness, Cutscene, CutsceneKind, Game, Means, Tally};
use crate::state::{Event, ObjectId};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, count.in_set(TickPhase::Tally));
}

fn count(
    game: Single<(&mut Tally, &Game)>,
    scenes: Query<(&ObjectId, &Cutscene)>,
    (context, stage): (Res<FrameContext>, Res<OnStage>),
) {
    let ((mut tally, game), level) = (game.into_inner(), &stage.level);
    for event in context.iter() {
        match event {
            Event::TimelineStart { name } => {
                let finds = scenes
                    .iter()
                    .filter(|(id, it)| *id == name && it.kind != CutsceneKind::Once);
                tally.found.extend(finds.map(|(_, it)| it.timeline.clone()));
            }
            Event::Objective { .. }
                if (1..=game.objectives_done).contains(&level.objectives.len()) =>
            {
                tally.finished.insert(level.name.clone());
            }
            Event::Awareness {
                state: Awareness::Combat,
                ..
            } => _ = tally.hunted_in.insert(level.name.clone()),
            Event::Death { target, .. } if target.is_player() => {
                tally.lives_lost = tally.lives_lost.saturating_add(1)
            }
            Event::Death { cause, .. } => tally.means.extend(Means::of(cause)),
            Event::Shot { .. } => tally.shots = tally.shots.saturating_add(1),
            _ => {}
        }
    }
}
