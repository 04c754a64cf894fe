//! Taking hold. A squeeze grabs, and for those who need it a single press of the trigger does the
//! whole job: it fetches a thing, works a fixture or takes a ladder.

use bevy::prelude::*;

use super::reach::{HandTarget, TargetKind};
use super::{HandsParam, supporting};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::thing::ThingKind;
use crate::rules::fixtures::{Fixtures, locks};
use crate::rules::player::land;
use crate::state::parts::{FixtureKind, Grasp, Holder, Tool};
use crate::state::{HandAction, ObjectId, PlayerAction, Refusal};

pub(super) fn take_hold(mut hands: HandsParam, mut fixtures: Fixtures, mut commands: Commands) {
    for side in Side::BOTH {
        let target = hands.target(&fixtures, side);
        hands.states[side].focus = target.as_ref().map(|target| target.id.clone());
        let Some(target) = target else {
            continue;
        };
        // The hook needs no press, once its head is on the handle.
        let is_caught = target.is_near
            && fixtures.awaits_hook(&target.id) == Some(true)
            && has_hook(&hands, side)
            && fixtures.lock(&target.id).is_none();
        let is_pressed = std::mem::take(&mut hands.presses.triggers[side]) || is_caught;
        if is_pressed || hands.presses.squeezes[side] && hands.held(side).is_none() {
            let deed = hands.acting(side).and_then(|hand| {
                take(
                    &mut hands,
                    &mut fixtures,
                    (side, hand),
                    &target,
                    is_pressed,
                    &mut commands,
                )
            });
            match deed {
                Ok(deed) => hands.note(side, deed, Some(target.id)),
                Err(reason) => hands.refuse(PlayerAction::Grab, reason),
            }
        }
    }
}

fn has_hook(hands: &HandsParam, side: Side) -> bool {
    hands
        .held(side)
        .is_some_and(|it| it.tool == Some(Tool::Hook))
}

fn take(
    hands: &mut HandsParam,
    fixtures: &mut Fixtures,
    (side, hand): (Side, Pose),
    target: &HandTarget,
    is_pressed: bool,
    commands: &mut Commands,
) -> Result<HandAction, Refusal> {
    let id = target.id.clone();
    match fixtures.awaits_hook(&id) {
        Some(false) => return Err(Refusal::NotNow),
        Some(true) if !has_hook(hands, side) => return Err(Refusal::NeedsHook),
        _ => {}
    }
    let is_by_hand = target.is_near && !is_pressed;
    if let Some(grasp) = locks::work(hands, fixtures, &id, (side, is_by_hand), commands)? {
        hands.states[side].grasp = grasp;
        return Ok(HandAction::Grab);
    }
    let (grasp, deed) = match target.what {
        TargetKind::Thing { holder, pose, .. } if target.is_near => {
            let library = hands.env.library.clone();
            let thing = hands
                .things
                .iter()
                .find(|(other, ..)| **other == id)
                .ok_or(Refusal::NotNow)?
                .1;
            let kind = &library.things[&thing.kind];
            let first = hands.tracked_body().gloves[side.other()];
            match (holder, first) {
                (Holder::Hand { offset, .. }, Some(first)) if is_by_hand && kind.is_two_handed => (
                    Grasp::Support(supporting::grip(kind, offset, first, (side, hand))),
                    HandAction::Support,
                ),
                _ => {
                    close_on(hands, (side, hand), &id, (kind, pose, holder));
                    (Grasp::Free, HandAction::Grab)
                }
            }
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
                height_m: hands
                    .player
                    .hand(side)
                    .map_or(hand, |real| real.pose)
                    .position
                    .y,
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

/// A thing keeps its angle. The glove goes to it and then brings it back, so that it passes through nothing on its way to the palm.
fn close_on(
    hands: &mut HandsParam,
    (side, hand): (Side, Pose),
    id: &ObjectId,
    (kind, pose, holder): (&ThingKind, Pose, Holder),
) {
    let mut offset = Pose::default();
    if !kind.is_gripped {
        let glove = Pose::new(
            pose.point(kind.seat(pose.inverse().point(hand.position))),
            hand.rotation,
        );
        offset = glove.inverse() * pose;
        if holder.loose_pose().is_some() {
            hands.states[side].held_back = Some(glove);
        }
    }
    hands.give(id, Holder::Hand { side, offset });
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
