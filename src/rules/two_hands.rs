//! The geometry of two hands on one thing. It needs only their poses, so the view can use the newest.

use bevy::prelude::*;

use crate::base::math::Pose;
use crate::base::{Side, Sided};
use crate::state::parts::{Grasp, Hands, SecondHand};

/// Hands nearer than the first only steady each other. From the second on, the line between them aims the thing.
const LEVER_M: [f32; 2] = [0.08, 0.2];

fn second_hand(states: &Hands, side: Side) -> Option<SecondHand> {
    match states[side].grasp {
        Grasp::Support(second) => Some(second),
        _ => None,
    }
}

/// Where each hand is trying to be. One that is supported is steered by the other.
pub fn aims(hands: Sided<Option<Pose>>, states: &Hands) -> Sided<Option<Pose>> {
    Sided::from_fn(|side| {
        let support = second_hand(states, side.other()).zip(hands[side.other()]);
        hands[side].map(|own| support.map_or(own, |(second, other)| steered(own, other, second)))
    })
}

/// These gloves, with a supporting one moved onto the thing that the other holds.
pub fn joined(
    gloves: Sided<Option<Pose>>,
    hands: Sided<Option<Pose>>,
    states: &Hands,
) -> Sided<Option<Pose>> {
    Sided::from_fn(|side| {
        let on_the_thing = || {
            let (
                SecondHand {
                    mut offset,
                    slide_m,
                    ..
                },
                first,
            ) = (second_hand(states, side)?, gloves[side.other()]?);
            let apart_m = hands[side]?
                .position
                .distance(hands[side.other()]?.position);
            if let Some(most_m) = slide_m {
                offset.position =
                    offset.position.normalize_or_zero() * apart_m.max(LEVER_M[0]).min(most_m);
            }
            Some(first * offset)
        };
        on_the_thing().or(gloves[side])
    })
}

fn steered(own: Pose, other: Pose, second: SecondHand) -> Pose {
    let line = other.position - own.position;
    let lever_m = second.offset.position.length().min(line.length());
    let leverage = f32::inverse_lerp(LEVER_M[0], LEVER_M[1], lever_m).clamp(0.0, 1.0);
    let implied = (other.rotation * second.turn.inverse()).normalize();
    let steadied = own
        .rotation
        .normalize()
        .slerp(implied, (1.0 - leverage) / 2.0);
    let ways = (steadied * second.offset.position)
        .try_normalize()
        .zip(line.try_normalize());
    let swing = ways.map_or(Quat::IDENTITY, |(from, to)| {
        Quat::from_rotation_arc(from, to)
    });
    Pose::new(
        own.position,
        Quat::IDENTITY.slerp(swing, leverage) * steadied,
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_pole_runs_through_both_hands_however_they_are_turned(numbers in prop::array::uniform9(-1.0..1.0f32)) {
            let [line, a, b] = [0, 3, 6].map(|it| Vec3::from_slice(&numbers[it..]));
            prop_assume!(line.length() > LEVER_M[1]);
            let second = SecondHand { offset: Pose::new(Vec3::NEG_Z * 0.5, Quat::IDENTITY), turn: Quat::IDENTITY, slide_m: Some(1.0) };
            let pole = steered(Pose::new(Vec3::ONE, Pose::turned(a)), Pose::new(Vec3::ONE + line, Pose::turned(b)), second);
            prop_assert_eq!(pole.position, Vec3::ONE);
            prop_assert!(pole.forward().distance(line.normalize()) < 2e-3);
        }
    }
}
