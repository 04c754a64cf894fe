//! Taking an enemy's removable part: a key by hand, or a plate by the hook.

use bevy::prelude::*;

use super::Active;
use super::damage::is_on_line;
use crate::base::Side;
use crate::base::math::{Place, Pose};
use crate::content::Library;
use crate::content::archetype::{RemovablePart, RemovableRole};
use crate::rules::delta_recorder::FrameContext;
use crate::rules::hands::HandsParam;
use crate::rules::health::Hurt;
use crate::rules::things;
use crate::state::parts::{Attack, Clock, Enemy, Grasp, Health, Holder, Rig, Stripped};
use crate::state::{Cause, Event, HandAction, ObjectId};

/// A hand that points at a key may miss it by this much.
const POINTING_RAD: f32 = 0.6;
/// In the enemy's own space: how a plate flies off, and from how far out.
const TORN_M_S: Vec3 = Vec3::new(0.8, 1.5, -1.2);
const TORN_RAD_S: Vec3 = Vec3::new(-7.0, 2.0, 0.0);
const CLEAR_M: Vec3 = Vec3::new(0.0, 0.0, -0.2);

fn pose_of(part: &RemovablePart, place: Place) -> Pose {
    place.pose() * Pose::new(part.at, Quat::IDENTITY)
}

/// It makes no noise.
pub(in crate::rules) fn pull_key(
    mut hands: HandsParam,
    enemies: Query<(Entity, &ObjectId, &Enemy, &Place, &Health), (With<Active>, Without<Rig>)>,
    mut commands: Commands,
) {
    let (library, since) = (hands.env.library.clone(), hands.env.clock.now);
    let (tuning, mut pulled) = (&library.tactics.stripping, None);
    for side in Side::BOTH {
        let [is_closing, is_pressed] = [hands.presses.squeezes[side], hands.presses.triggers[side]];
        if !(is_closing || is_pressed)
            || hands.held(side).is_some()
            || hands.states[side].grasp != Grasp::Free
        {
            continue;
        }
        let Ok(hand) = hands.acting(side) else {
            continue;
        };
        let head = hands.player.head().position;
        let found = enemies
            .iter()
            .find_map(|(entity, id, enemy, &place, health)| {
                let key = library.archetypes[&enemy.archetype].removable(RemovableRole::Key)?;
                let from = pose_of(key, place);
                let way = from.position - hand.position;
                let is_pointed_at = is_pressed
                    && way.length() <= tuning.pointed_key_m
                    && hand.forward().angle_between(way) <= POINTING_RAD;
                let is_behind = (head - from.position).dot(place.forward()) < 0.0;
                let is_reached = way.length() <= tuning.key_m || is_pointed_at;
                (is_reached
                    && is_behind
                    && pulled != Some(entity)
                    && hands.env.physics.is_clear(hand.position, from.position))
                .then_some((entity, id, key, from, health.points))
            });
        let Some((entity, id, key, from, points)) = found else {
            continue;
        };
        (
            hands.presses.squeezes[side],
            hands.presses.triggers[side],
            pulled,
        ) = (false, false, Some(entity));
        hands.note(side, HandAction::Pull, Some(id.clone()));
        hands.context.push(Event::Strip { actor: id.clone() });
        things::spawn(
            &mut commands,
            &key.thing,
            Holder::Flying { side, from, since },
            (),
        );
        commands.entity(entity).insert(Stripped { since });
        commands.trigger(Hurt::new(entity, points, Cause::Key));
    }
}

pub(super) fn tear_plate(
    In((entity, line)): In<(Entity, Ray3d)>,
    mut enemies: Query<(&ObjectId, &Enemy, &Place, &mut Attack), (With<Active>, Without<Stripped>)>,
    (clock, library): (Single<&Clock>, Res<Library>),
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let (tuning, since) = (&library.tactics.stripping, clock.now);
    if let Ok((id, enemy, &place, mut attack)) = enemies.get_mut(entity)
        && let Some(plate) = library.archetypes[&enemy.archetype].removable(RemovableRole::Plate)
        && is_on_line(line, place, plate.at, tuning.plate_m)
    {
        context.push(Event::Strip { actor: id.clone() });
        context.push(attack.flinch(id, since, tuning.plate_stagger_s));
        let turn = place.pose().rotation;
        let holder = Holder::Loose {
            pose: pose_of(plate, place) * Pose::new(CLEAR_M, Quat::IDENTITY),
            velocity_m_s: turn * TORN_M_S,
            spin_rad_s: turn * TORN_RAD_S,
            since,
        };
        things::spawn(&mut commands, &plate.thing, holder, ());
        commands.entity(entity).insert(Stripped { since });
    }
}
