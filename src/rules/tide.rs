//! The tide. It closes the way behind the player, but never drowns one who stands still.

use bevy::prelude::*;

use super::physics::Physics;
use super::stage::OnStage;
use super::tick::{RunTick, TickPhase};
use crate::base::math::{Place, TICK_S};
use crate::content::Library;
use crate::content::level::Level;
use crate::state::parts::{Game, Rig, Story, Tide};
use crate::state::{ObjectId, Objects};

/// It rises no further over the player's feet, or over their checkpoint, than this share of the depth that can be waded.
const DEEPEST_SHARE: f32 = 0.7;
/// A turn that goes nowhere still lets the sea finish the one before.
const LEAST_RANGE_M: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, flow.in_set(TickPhase::Tide));
}

pub(super) fn part_for(level: &Level) -> Option<Tide> {
    (!level.tide.is_empty()).then_some(Tide {
        sea_m: level.sea_m,
        turn: None,
    })
}

/// The height of the sea in a recorded state.
pub(super) fn sea_in(objects: &Objects, level: &Level) -> f32 {
    objects
        .get(ObjectId::GAME)
        .and_then(|it| it.tide)
        .map_or(level.sea_m, |it| it.sea_m)
}

fn flow(
    game: Single<(&mut Tide, &Game, &Story)>,
    feet: Single<&Place, With<Rig>>,
    (stage, library, mut physics): (Res<OnStage>, Res<Library>, ResMut<Physics>),
) {
    let ((mut tide, game, story), level) = (game.into_inner(), &stage.level);
    let turn = tide
        .turn
        .max(level.tide.iter().rposition(|it| story.holds(&it.when)));
    let Some((now, earlier)) = turn.and_then(|it| level.tide.get(..=it)?.split_last()) else {
        return;
    };
    let range_m = now.to_m - earlier.last().map_or(level.sea_m, |it| it.to_m);
    let step_m = range_m.abs().max(LEAST_RANGE_M) / now.over_s * TICK_S;
    let highest_m = feet.position.y.min(game.checkpoint.position.y)
        + library.tuning.body.wading_depth_m * DEEPEST_SHARE;
    let wanted_m = now.to_m.min(highest_m.max(tide.sea_m));
    physics.sea_m = wanted_m.clamp(tide.sea_m - step_m, tide.sea_m + step_m);
    tide.set_if_neq(Tide {
        sea_m: physics.sea_m,
        turn,
    });
}
