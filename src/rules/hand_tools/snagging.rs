//! The boat hook catches a loose thing, and drags it.

use bevy::prelude::*;

use crate::base::Side;
use crate::base::math::TICK_S;
use crate::content::Library;
use crate::rules::hands::HandsParam;
use crate::rules::physics::{BodyHandle, Physics};
use crate::rules::player::Player;
use crate::state::parts::{Clock, Hands, Holder, Snag, Thing, Tool};
use crate::state::settings::Settings;
use crate::state::{HandAction, ObjectId};

/// The inside of the crook, from the tip.
const CROOK: Vec3 = Vec3::new(0.0, 0.03, 0.1);
/// It catches when it is drawn back this fast, and comes off when it is thrust or shaken this fast.
const DRAWN_BACK_M_S: f32 = 0.15;
const THRUST_M_S: f32 = 0.8;
const SHAKEN_M_S: f32 = 5.0;
/// How far a thing hangs from the crook before it is pulled, and how fast it then closes the rest of the gap.
const SLACK_M: f32 = 0.06;
const CLOSING_PER_S: f32 = 12.0;
/// Of the change of speed that is wanted on each tick. A pull at one point also turns the thing, so more would shake it.
const FIRMNESS: f32 = 0.25;

pub(super) fn snag(mut hands: HandsParam) {
    let (library, wielded) = (hands.env.library.clone(), hands.wielding(Tool::Hook));
    for side in Side::BOTH
        .into_iter()
        .filter(|&side| wielded.as_ref().is_none_or(|(own, _)| *own != side))
    {
        hands.states[side].snag = None;
    }
    let Some((side, hook, hand)) =
        wielded.and_then(|(side, hook)| Some((side, hook, hands.player.hand(side)?)))
    else {
        return;
    };
    let crook = hook
        .pose
        .point(library.things[&hook.thing.kind].tip + CROOK);
    let (velocity_m_s, is_pressed) = (hand.velocity_at(crook), hands.presses.triggers[side]);
    let thrust_m_s = velocity_m_s.dot(hook.pose.forward());
    if let Some(snag) = &hands.states[side].snag {
        let caught = hands
            .things
            .iter()
            .find(|(id, ..)| **id == snag.thing)
            .and_then(|(_, it, _)| it.holder.loose_pose());
        let holds = caught.map(|it| it.point(snag.at)).is_some_and(|at| {
            at.distance(crook) < library.handling.snag.slip_m
                && hands
                    .env
                    .physics
                    .is_clear(crook, at.move_towards(crook, SLACK_M))
        });
        if !holds || is_pressed || thrust_m_s > THRUST_M_S || velocity_m_s.length() > SHAKEN_M_S {
            hands.states[side].snag = None;
        }
        return;
    }
    let range_m = match () {
        () if is_pressed => library.handling.snag.press_m,
        () if -thrust_m_s > DRAWN_BACK_M_S
            && velocity_m_s.length() < library.tuning.hook.strike_m_s =>
        {
            library.handling.snag.catch_m
        }
        () => return,
    };
    let near = hands.things.iter().filter_map(|(id, thing, _)| {
        let pose = thing
            .holder
            .loose_pose()
            .filter(|it| it.position.distance(crook) < 2.0)?;
        let kind = Some(&library.things[&thing.kind]).filter(|it| !it.is_debris)?;
        let at = kind.nearest(pose.inverse().point(crook));
        let gap_m = pose.point(at).distance(crook);
        (gap_m < range_m
            && hands
                .env
                .physics
                .is_clear(crook, pose.point(at).move_towards(crook, 0.005)))
        .then(|| {
            (
                gap_m,
                Snag {
                    thing: id.clone(),
                    at,
                },
            )
        })
    });
    if let Some((_, snag)) = near
        .min_by(|(a, _), (b, _)| a.total_cmp(b))
        .filter(|_| hands.acting(side).is_ok())
    {
        hands.note(side, HandAction::Snag, Some(snag.thing.clone()));
        hands.states[side].snag = Some(snag);
    }
}

pub(super) fn drag(
    player: Single<(Player, &Hands)>,
    mut things: Query<(&ObjectId, &mut Thing, &BodyHandle)>,
    (game, library): (Single<(&Clock, &Settings)>, Res<Library>),
    mut physics: ResMut<Physics>,
) {
    let ((player, states), (clock, settings)) = (&*player, *game);
    for side in Side::BOTH {
        let (Some(snag), Some(hook)) = (
            &states[side].snag,
            player.tracked_body(states, settings.wearing()).gloves[side],
        ) else {
            continue;
        };
        let Some((_, mut thing, &body)) = things.iter_mut().find(|(id, ..)| **id == snag.thing)
        else {
            continue;
        };
        let (kind, motion) = (&library.things[&thing.kind], physics.motion_of(body));
        let (at, crook) = (
            motion.pose.point(snag.at),
            hook.point(library.things[Tool::Hook.name()].tip + CROOK),
        );
        let at_m_s = motion.velocity_m_s
            + motion
                .spin_rad_s
                .cross(at - motion.pose.point(kind.centre_of_mass));
        let wanted_m_s = (crook.move_towards(at, SLACK_M) - at) * CLOSING_PER_S;
        let impulse = (wanted_m_s - at_m_s) * kind.mass_kg * FIRMNESS;
        physics.shove(
            body,
            impulse.clamp_length_max(library.handling.snag.force_n * TICK_S),
            at,
        );
        if let Holder::Loose { since, .. } = &mut thing.holder {
            *since = clock.now;
        }
    }
}
