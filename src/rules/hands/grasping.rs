//! Taking hold. A squeeze grabs, and for those who need it a single press of the trigger does the
//! whole job: it fetches a thing, works a fixture or takes a ladder.

use bevy::prelude::*;

use super::HandsParam;
use super::reach::{HandTarget, TargetKind};
use crate::base::Side;
use crate::base::math::Pose;
use crate::rules::fixtures::Fixtures;
use crate::rules::player::land;
use crate::state::parts::{FixtureKind, Grasp, Holder};
use crate::state::{HandAction, ObjectId, PlayerAction, Refusal};

pub(super) fn take_hold(mut hands: HandsParam, mut fixtures: Fixtures) {
    for side in Side::BOTH {
        let (held, target) = (hands.held(side), hands.target(&fixtures, side));
        hands.states[side].focus = target.as_ref().map(|target| target.id.clone());
        let (Some(target), Some(hand)) = (target, hands.player.hand(side)) else {
            continue;
        };
        let is_pressed = std::mem::take(&mut hands.presses.triggers[side]);
        if is_pressed || hands.presses.squeezes[side] && held.is_none() {
            let reach = hands
                .judge()
                .check_reach(hands.player.head().position, hand.pose.position);
            let deed = reach.and_then(|()| {
                take(
                    &mut hands,
                    &mut fixtures,
                    (side, hand.pose),
                    &target,
                    is_pressed,
                )
            });
            match deed {
                Ok(deed) => hands.note(side, deed, Some(target.id)),
                Err(reason) => hands.refuse(PlayerAction::Grab, reason),
            }
        }
    }
}

fn take(
    hands: &mut HandsParam,
    fixtures: &mut Fixtures,
    (side, hand): (Side, Pose),
    target: &HandTarget,
    is_pressed: bool,
) -> Result<HandAction, Refusal> {
    let id = target.id.clone();
    fixtures.lock(&id).map_or(Ok(()), Err)?;
    let is_by_hand = target.is_near && !is_pressed;
    let (grasp, deed) = match target.what {
        TargetKind::Thing { tool, pose, .. } if target.is_near => {
            let offset = if tool.is_some() {
                Pose::default()
            } else {
                hand.inverse() * pose
            };
            hands.give(&id, Holder::Hand { side, offset });
            (Grasp::Free, HandAction::Grab)
        }
        TargetKind::Thing { pose, .. } if is_pressed => {
            hands.give(
                &id,
                Holder::Flying {
                    side,
                    from: pose,
                    since: hands.env.clock.now,
                },
            );
            (Grasp::Free, HandAction::Pull)
        }
        TargetKind::Thing { .. } => (Grasp::Tether(id), HandAction::Tether),
        TargetKind::Fixture(FixtureKind::Ladder) if hands.player.is_in_transit() => {
            return Err(Refusal::NotNow);
        }
        TargetKind::Fixture(FixtureKind::Ladder) if is_by_hand => {
            let rung = Grasp::Rung {
                ladder: id,
                height_m: hand.position.y,
                since: hands.env.clock.now,
            };
            (rung, HandAction::Grab)
        }
        TargetKind::Fixture(FixtureKind::Ladder) => {
            take_ladder(hands, &id);
            (Grasp::Free, HandAction::Work)
        }
        TargetKind::Fixture(kind) if is_by_hand && kind != FixtureKind::Button => {
            (Grasp::Handle(id), HandAction::Grab)
        }
        TargetKind::Fixture(_) => {
            fixtures.press(&id);
            (Grasp::Free, HandAction::Work)
        }
    };
    hands.states[side].grasp = grasp;
    Ok(deed)
}

fn take_ladder(hands: &mut HandsParam, id: &ObjectId) {
    let HandsParam {
        player,
        env,
        settings,
        context,
        ..
    } = hands;
    if let Some(ladder) = env.stage.level.fixture(id) {
        let landing = env.judge(player).up_or_down(&ladder.part, ladder.place);
        context.push(land(player, landing, settings, env));
    }
}

/// A hand, or what it holds, is felt to meet a wall.
pub(super) fn feel_walls(mut hands: HandsParam) {
    for side in Side::BOTH {
        let Some(hand) = hands.player.hand(side) else {
            continue;
        };
        let held = hands.held(side).map(|held| held.thing);
        let is_at_wall =
            hands
                .judge()
                .stopped(hands.player.head().position, hand.pose, held.as_ref())
                != hand.pose;
        if is_at_wall && !hands.states[side].is_at_wall {
            hands.note(side, HandAction::Touch, None);
        }
        hands.states[side].is_at_wall = is_at_wall;
    }
}
