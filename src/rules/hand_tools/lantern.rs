//! The lantern, and its shutter. Enemies, terns and echoes each read [`Lantern`] for themselves.

use bevy::prelude::*;

use super::{Equip, ToolTurn};
use crate::base::Side;
use crate::rules::enemy::Unshuttered;
use crate::rules::fixtures::Fixtures;
use crate::rules::hands::{HandsParam, TargetKind};
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::HandAction;
use crate::state::parts::{Holder, Lantern, Tool};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        work_shutter.in_set(ToolTurn(Tool::Lantern, TickPhase::Operate)),
    )
    .add_observer(equip);
}

fn equip(player: On<Equip>, mut commands: Commands) {
    commands.entity(player.entity).insert(Lantern::Open);
}

/// The trigger works the shutter from a hand that holds the lantern, or is at it on the belt.
fn work_shutter(
    mut hands: HandsParam,
    fixtures: Fixtures,
    mut lantern: Single<&mut Lantern>,
    mut commands: Commands,
) {
    for side in Side::BOTH {
        if hands.presses.triggers[side] && is_at_shutter(&hands, &fixtures, side) {
            hands.presses.triggers[side] = false;
            **lantern = match **lantern {
                Lantern::Open => Lantern::Shuttered,
                Lantern::Shuttered => Lantern::Open,
            };
            hands.note(side, HandAction::Shutter, Some(Tool::Lantern.id()));
            if let (Lantern::Open, Ok(hand)) = (**lantern, hands.acting(side)) {
                commands.trigger(Unshuttered(hand.position));
            }
        }
    }
}

/// A hand that holds the lantern and touches a fixture means the fixture.
fn is_at_shutter(hands: &HandsParam, fixtures: &Fixtures, side: Side) -> bool {
    match hands.target(fixtures, side) {
        Some(target) => matches!(
            target.what,
            TargetKind::Thing {
                tool: Some(Tool::Lantern),
                holder: Holder::Holster(_),
                ..
            }
        ),
        None => hands
            .held(side)
            .is_some_and(|held| held.tool == Some(Tool::Lantern)),
    }
}
