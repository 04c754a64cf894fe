//! Taking hold and letting go. A squeeze grabs, and for those who need it a single press of the
//! trigger does the whole job: it fetches a thing, works a fixture or takes a ladder.

use bevy::prelude::*;

use super::Handler;
use super::reach::{Target, What, target};
use crate::history::parts::{FixtureKind, Grasp, Hands, Holder, Holster, Lantern, Pistol, Tool};
use crate::history::{Deed, Handling, ObjectId, Refusal};
use crate::input::{Hand, Side};
use crate::math::Pose;
use crate::rules::anatomy;
use crate::rules::fixtures::Fixtures;
use crate::rules::judge::Judge;
use crate::rules::player::{Respawned, land};
use crate::settings::Grip;

/// A thing let go this near a free holster, and no faster than this, goes into it.
const HOLSTER_M: f32 = 0.22;
const IN_HOLSTER_M: f32 = 0.1;
const STOWING_M_S: f32 = 2.0;

pub(super) fn let_go(mut handler: Handler) {
    for side in Side::BOTH {
        let was_on_handle =
            handler.presses.is_after_pause && matches!(handler.hands[side].grasp, Grasp::Handle(_));
        if was_on_handle || !handler.settings.uses(side) {
            handler.hands[side] = default();
        }
        // A hand that is not tracked keeps what it has, so that lost tracking throws nothing.
        let Some(hand) = handler.player.hand(side) else {
            continue;
        };
        let held = handler.held(side);
        if held.is_none() && handler.hands[side].grasp == Grasp::Free {
            continue;
        }
        // A single press lets go too: of anything right in a holster, and anywhere of what has no trigger.
        let is_press_free = held.as_ref().is_some_and(|held| {
            matches!(held.tool, None | Some(Tool::Flares))
                || free_holster(&handler, hand, IN_HOLSTER_M).is_some()
        });
        let is_let_go = match handler.settings.grip {
            Grip::Hold => handler.presses.releases[side],
            Grip::Toggle => std::mem::take(&mut handler.presses.squeezes[side]),
        } || is_press_free && std::mem::take(&mut handler.presses.triggers[side]);
        if !is_let_go {
            continue;
        }
        handler.hands[side].grasp = Grasp::Free;
        if let Some(held) = held {
            let centre = held
                .pose
                .point(handler.bench.library.things[&held.thing.kind].centre_of_mass);
            let holder = match (held.tool, free_holster(&handler, hand, HOLSTER_M)) {
                (Some(Tool::Flares), _) => Holder::Holster(Holster::Pouch),
                (_, Some(holster)) => Holder::Holster(holster),
                (_, None) => Holder::Loose {
                    pose: held.pose,
                    velocity_m_s: hand.velocity_at(centre),
                    spin_rad_s: hand.spin_rad_s,
                    since: handler.bench.clock.now,
                },
            };
            let deed = if matches!(holder, Holder::Holster(_)) {
                Handling::Stow
            } else {
                Handling::Release
            };
            handler.give(&held.id, holder);
            handler.note(side, deed, Some(held.id));
        }
    }
}

fn free_holster(handler: &Handler, hand: Hand, within_m: f32) -> Option<Holster> {
    let head = handler.player.head();
    let gap_m = |&holster: &Holster| {
        anatomy::holster(head, holster, handler.settings.handedness)
            .position
            .distance(hand.pose.position)
    };
    let is_free = |&holster: &Holster| {
        handler
            .things
            .iter()
            .all(|(_, t, _)| t.holder != Holder::Holster(holster))
    };
    let near = Holster::GENERAL
        .into_iter()
        .filter(|holster| gap_m(holster) < within_m && is_free(holster));
    near.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
        .filter(|_| hand.velocity_m_s.length() < STOWING_M_S)
}

pub(super) fn take_hold(
    mut handler: Handler,
    mut fixtures: Fixtures,
    kit: Single<(&Pistol, &mut Lantern)>,
) {
    let (pistol, mut lantern) = kit.into_inner();
    for side in Side::BOTH {
        let held = handler.held(side);
        let target = target(&handler, &fixtures, pistol, side).filter(|target| {
            // A full hand can still press what it touches, so that one hand is enough.
            let is_touching_fixture = target.is_near && matches!(target.what, What::Fixture(_));
            handler.hands[side].grasp == Grasp::Free && (held.is_none() || is_touching_fixture)
        });
        handler.hands[side].focus = target.as_ref().map(|target| target.id.clone());

        let is_at_belt_lantern = matches!(
            target.as_ref().map(|target| target.what),
            Some(What::Thing {
                tool: Some(Tool::Lantern),
                holder: Holder::Holster(_),
                ..
            })
        );
        let holds_lantern = target.is_none()
            && held
                .as_ref()
                .is_some_and(|held| held.tool == Some(Tool::Lantern));
        if (is_at_belt_lantern || holds_lantern)
            && std::mem::take(&mut handler.presses.triggers[side])
        {
            *lantern = if *lantern == Lantern::Open {
                Lantern::Shuttered
            } else {
                Lantern::Open
            };
            handler.note(side, Handling::Shutter, Some(Tool::Lantern.id()));
        }

        let (Some(target), Some(hand)) = (target, handler.player.hand(side)) else {
            continue;
        };
        let is_pressed = std::mem::take(&mut handler.presses.triggers[side]);
        if is_pressed || handler.presses.squeezes[side] && held.is_none() {
            let reach = handler
                .judge()
                .check_reach(handler.player.head().position, hand.pose.position);
            let deed = reach.and_then(|()| {
                take(
                    &mut handler,
                    &mut fixtures,
                    (side, hand.pose),
                    &target,
                    is_pressed,
                )
            });
            match deed {
                Ok(deed) => handler.note(side, deed, Some(target.id)),
                Err(reason) => handler.refuse(Deed::Grab, reason),
            }
        }
    }
}

fn take(
    handler: &mut Handler,
    fixtures: &mut Fixtures,
    (side, hand): (Side, Pose),
    target: &Target,
    is_pressed: bool,
) -> Result<Handling, Refusal> {
    let id = target.id.clone();
    let is_by_hand = target.is_near && !is_pressed;
    let (grasp, deed) = match target.what {
        What::Thing { tool, pose, .. } if target.is_near => {
            let offset = if tool.is_some() {
                Pose::default()
            } else {
                hand.inverse() * pose
            };
            handler.give(&id, Holder::Hand { side, offset });
            (Grasp::Free, Handling::Grab)
        }
        What::Thing { pose, .. } if is_pressed => {
            handler.give(
                &id,
                Holder::Flying {
                    side,
                    from: pose,
                    since: handler.bench.clock.now,
                },
            );
            (Grasp::Free, Handling::Pull)
        }
        What::Thing { .. } => (Grasp::Tether(id), Handling::Tether),
        What::Fixture(_) if fixtures.is_locked(&id) => return Err(Refusal::Locked),
        What::Fixture(FixtureKind::Ladder) if is_by_hand => {
            // The newest hand takes the weight.
            if matches!(handler.hands[side.other()].grasp, Grasp::Rung { .. }) {
                handler.hands[side.other()].grasp = Grasp::Free;
            }
            (
                Grasp::Rung {
                    ladder: id,
                    height_m: hand.position.y,
                },
                Handling::Grab,
            )
        }
        What::Fixture(FixtureKind::Ladder) => {
            take_ladder(handler, &id);
            (Grasp::Free, Handling::Work)
        }
        What::Fixture(kind) if is_by_hand && kind != FixtureKind::Button => {
            (Grasp::Handle(id), Handling::Grab)
        }
        What::Fixture(_) => {
            fixtures.press(&id);
            (Grasp::Free, Handling::Work)
        }
    };
    handler.hands[side].grasp = grasp;
    Ok(deed)
}

fn take_ladder(handler: &mut Handler, id: &ObjectId) {
    let Handler {
        player,
        bench,
        settings,
        context,
        ..
    } = handler;
    if let Some(ladder) = bench
        .stage
        .level
        .fixtures
        .iter()
        .find(|marker| marker.id == *id)
    {
        let landing = bench.judge(player).up_or_down(&ladder.part, ladder.place);
        context.push(land(player, landing, settings, bench));
    }
}

/// A flick brings a tethered thing, and the hand catches it.
pub(super) fn pull(mut handler: Handler) {
    let (library, now) = (handler.bench.library.clone(), handler.bench.clock.now);
    let tuning = &library.tuning.hands;
    for side in Side::BOTH {
        if let (Grasp::Tether(id), Some(hand)) =
            (handler.hands[side].grasp.clone(), handler.player.hand(side))
        {
            let holder = handler
                .things
                .iter()
                .find(|(other, ..)| **other == id)
                .map(|(_, thing, _)| thing.holder);
            let Some(Holder::Loose { pose: from, .. }) = holder else {
                handler.hands[side].grasp = Grasp::Free;
                continue;
            };
            let back_and_up = ((hand.pose.position - from.position).normalize_or_zero() + Vec3::Y)
                .normalize_or_zero();
            let is_flick = hand.velocity_m_s.dot(back_and_up)
                >= tuning.flick_m_s * std::f32::consts::FRAC_1_SQRT_2
                || hand.spin_rad_s.length() >= tuning.flick_rad_s;
            if is_flick
                && handler
                    .bench
                    .space
                    .is_clear(hand.pose.position, from.position + Vec3::Y * 0.1)
                && handler
                    .judge()
                    .check_reach(handler.player.head().position, hand.pose.position)
                    .is_ok()
            {
                handler.hands[side].grasp = Grasp::Free;
                handler.give(
                    &id,
                    Holder::Flying {
                        side,
                        from,
                        since: now,
                    },
                );
                handler.note(side, Handling::Pull, Some(id));
            }
        }
        if let Some(held) = handler.held(side)
            && matches!(held.thing.holder, Holder::Flying { since, .. } if now >= since.after(tuning.flight_s))
        {
            let offset = Judge::snug(&library.things[&held.thing.kind]);
            handler.give(&held.id, Holder::Hand { side, offset });
            handler.note(side, Handling::Grab, Some(held.id));
        }
    }
}

/// A hand, or what it holds, is felt to meet a wall.
pub(super) fn feel_walls(mut handler: Handler) {
    for side in Side::BOTH {
        let Some(hand) = handler.player.hand(side) else {
            continue;
        };
        let held = handler.held(side).map(|held| held.thing);
        let is_at_wall =
            handler
                .judge()
                .stopped(handler.player.head().position, hand.pose, held.as_ref())
                != hand.pose;
        if is_at_wall && !handler.hands[side].is_at_wall {
            handler.note(side, Handling::Touch, None);
        }
        handler.hands[side].is_at_wall = is_at_wall;
    }
}

/// Nothing that stays in the level is still held at the checkpoint.
pub(super) fn drop_grasps(_: On<Respawned>, mut hands: Single<&mut Hands>) {
    **hands = Hands::default();
}
