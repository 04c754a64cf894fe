//! What the player's feet give away. Walking and short hops are silent, so every way of moving can creep.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::judge::RulesEnv;
use super::noise::{Noise, NoiseKind};
use super::tick::{RunTick, TickInput, TickPhase};
use crate::base::math::{Place, Ticks};
use crate::state::Event;
use crate::state::parts::Stride;

const PACE: Ticks = Ticks(36);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, tread.in_set(TickPhase::Tread));
}

fn tread(
    player: Single<(&Place, &Stride)>,
    (input, context, env): (Res<TickInput>, Res<FrameContext>, RulesEnv),
    mut commands: Commands,
) {
    let ((feet, stride), tuning) = (*player, &env.library.tactics.stealth);
    let hop = context.iter().find_map(|it| match *it {
        Event::Teleport { from, to, .. } | Event::Dash { from, to, .. } => {
            Some((to, from.distance(to) > tuning.quiet_hop_m))
        }
        _ => None,
    });
    let is_a_pace = stride.0 != Vec3::ZERO && env.clock.now.0.is_multiple_of(PACE.0);
    let Some((at, is_hasty)) = hop.or(is_a_pace.then_some((feet.position, input.controls.run)))
    else {
        return;
    };
    let loudness = match at.y < env.physics.sea_m {
        true => tuning.wading_loudness,
        false if is_hasty => {
            let piece = env.physics.floor(at).and_then(|it| it.piece);
            piece.map_or(1.0, |it| *env.stage.level.scenery.pieces[it].paint.loudness)
        }
        false => return,
    };
    commands.trigger(Noise {
        at,
        source: NoiseKind::Footfall { loudness },
    });
}
