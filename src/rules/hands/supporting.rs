//! A second hand on what the first holds.

use bevy::prelude::*;

use super::{HandsParam, Held};
use crate::base::Side;
use crate::base::math::Pose;
use crate::content::thing::ThingKind;
use crate::state::HandAction;
use crate::state::parts::{Grasp, Holder, SecondHand};

/// Where a right forearm is taken to come from, when it points straight along a shaft.
const ELBOW: Vec2 = Vec2::new(0.4, 0.1);

/// How the `side` hand, at `second`, would hold a thing that is `offset` from the hand at `first`.
pub(super) fn grip(
    kind: &ThingKind,
    offset: Pose,
    first: Pose,
    (side, second): (Side, Pose),
) -> SecondHand {
    let real = first.inverse() * second;
    let seat = offset.point(kind.seat(offset.inverse().point(real.position)));
    let ends = kind
        .spine
        .map(|end| offset.point(end).dot(seat.normalize_or_zero()));
    // On a shaft the hand rolls round to its own elbow, so that the arms do not cross.
    let elbow = (real.rotation * Vec3::Z).xy() + ELBOW * side.mirror().xy();
    let rolled = Quat::from_rotation_z(ops::atan2(-elbow.x, elbow.y));
    SecondHand {
        // A pistol's supporting hand goes round the other.
        offset: if kind.is_gripped && !kind.is_pole() {
            Pose::default()
        } else {
            Pose::new(
                seat,
                if kind.is_gripped {
                    rolled
                } else {
                    real.rotation
                },
            )
        },
        turn: real.rotation,
        slide_m: kind.is_pole().then(|| ends[0].max(ends[1])),
    }
}

/// Leaves a thing that one hand lets go of with the other, if that supports it. It says whether it did.
pub(super) fn hand_over(hands: &mut HandsParam, from: Side, held: &Held) -> bool {
    let side = from.other();
    let (Grasp::Support(_), Some(glove)) =
        (&hands.states[side].grasp, hands.tracked_body().gloves[side])
    else {
        return false;
    };
    let is_gripped = hands.env.library.things[&held.thing.kind].is_gripped;
    let offset = if is_gripped {
        Pose::default()
    } else {
        glove.inverse() * held.pose
    };
    hands.states[side].grasp = Grasp::Free;
    hands.give(&held.id, Holder::Hand { side, offset });
    hands.note(side, HandAction::Grab, Some(held.id.clone()));
    true
}

/// The thing may have broken, or gone into a socket.
pub(super) fn end(mut hands: HandsParam) {
    for side in Side::BOTH {
        let is_supporting = matches!(hands.states[side].grasp, Grasp::Support(_));
        if is_supporting
            && hands
                .things
                .iter()
                .all(|(_, thing, _)| thing.holder.hand() != Some(side.other()))
        {
            hands.states[side].grasp = Grasp::Free;
        }
    }
}
