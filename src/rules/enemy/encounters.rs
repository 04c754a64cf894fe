//! Brings an encounter's enemies in from its pool, where the player cannot see them come.

use bevy::prelude::*;

use super::Active;
use crate::base::math::{Place, Pose, level, yaw_of};
use crate::content::archetype::EnemyBody;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::judge::RulesEnv;
use crate::rules::physics::Physics;
use crate::rules::player::PlayerReadOnly;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{AiState, Enemy, Presence, Rig, Story};
use crate::state::{Event, ObjectId};

/// The widest headsets show about 85° either side, and a head may be turning.
const BEHIND_DEG: f32 = 120.0;
/// None comes in nearer than this, seen or not.
const NEAREST_M: f32 = 4.0;
/// Arms and guns stand out from a body, and eyes from the middle of the head.
const MARGIN_M: f32 = 0.4;
/// A body is looked for at points this far apart, so that no window is missed.
const MESH_M: f32 = 0.2;
/// Entrances are tried once in so many ticks.
const TRY_EVERY: u32 = 15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, bring_in.in_set(TickPhase::Reinforce))
        .add_systems(
            RunTick,
            (call, super::perception::wake)
                .chain()
                .in_set(TickPhase::Wake),
        );
}

fn call(
    story: Single<&Story, Changed<Story>>,
    mut pool: Query<(&Enemy, &mut Presence), Without<Active>>,
    env: RulesEnv,
) {
    let encounters = env.stage.level.encounters.iter();
    for encounter in encounters.filter(|encounter| story.meets(&encounter.trigger)) {
        for (enemy, mut presence) in &mut pool {
            if *presence == Presence::Reserve && enemy.encounter.as_ref() == Some(&encounter.id) {
                *presence = Presence::Called;
            }
        }
    }
}

fn bring_in(
    mut pool: Query<
        (
            Entity,
            &ObjectId,
            &mut Enemy,
            &mut Place,
            &mut Presence,
            &mut AiState,
        ),
        (Without<Active>, Without<Rig>),
    >,
    standing: Query<(&Enemy, &Place), With<Active>>,
    player: Single<PlayerReadOnly>,
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) -> Result {
    if !env.clock.now.0.is_multiple_of(TRY_EVERY) {
        return Ok(());
    }
    for encounter in &env.stage.level.encounters {
        let called = pool.iter().filter(|(_, _, enemy, _, presence, _)| {
            **presence == Presence::Called && enemy.encounter.as_ref() == Some(&encounter.id)
        });
        let turn_of = |id: &ObjectId| {
            (
                encounter.members.iter().position(|it| it == id),
                id.serial(),
            )
        };
        let Some((next, ..)) = called.min_by_key(|(_, id, ..)| turn_of(id)) else {
            continue;
        };
        let is_member = |(enemy, _): &(&Enemy, _)| enemy.encounter.as_ref() == Some(&encounter.id);
        if standing.iter().filter(is_member).count() >= encounter.at_once {
            continue;
        }
        let (_, id, mut enemy, mut place, mut presence, mut ai) = pool.get_mut(next)?;
        let archetype = &env.library.archetypes[&enemy.archetype];
        let is_free = |at: Vec3| {
            standing
                .iter()
                .all(|(_, other)| other.position.distance(at) > 1.5)
        };
        let is_open = |&&at: &&Vec3| {
            is_free(at) && is_unseen(at, &archetype.body, player.head(), &env.physics)
        };
        // A wave comes from all sides.
        let (later, first) = encounter
            .entrances
            .split_at(id.serial().unwrap_or(0) as usize % encounter.entrances.len());
        let Some(&at) = first.iter().chain(later).find(is_open) else {
            continue;
        };
        *place = Place::new(at, yaw_of(player.feet.position - at));
        (enemy.post, *presence) = (*place, Presence::Present);
        ai.track(env.clock.now, &archetype.senses);
        commands.entity(next).insert(Active);
        context.push(Event::Reinforcement {
            actor: id.clone(),
            encounter: encounter.id.clone(),
        });
        // Another encounter may share that entrance.
        break;
    }
    Ok(())
}

/// Whether a body standing there would be well behind the head, or wholly hidden from it.
fn is_unseen(feet: Vec3, body: &EnemyBody, head: Pose, physics: &Physics) -> bool {
    let offset = feet - head.position;
    let across = level(offset).normalize_or_zero().cross(Vec3::Y);
    let is_hidden = |point: Vec3| {
        head.forward().angle_between(point - head.position) > BEHIND_DEG.to_radians()
            || !physics.is_clear(head.position, point)
    };
    let [columns, rows] =
        [body.radius_m, body.height_m].map(|m| ((m + MARGIN_M) / MESH_M).ceil() as i16);
    let mut points = (1..=rows).flat_map(|row| {
        (-columns..=columns)
            .map(move |column| across * f32::from(column) + Vec3::Y * f32::from(row))
    });
    offset.length() > NEAREST_M && points.all(|point| is_hidden(feet + point * MESH_M))
}
