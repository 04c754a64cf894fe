//! Gives an enemy a body for hands and things to meet, while there are any near enough to.

use bevy::prelude::*;

use super::Active;
use crate::base::math::Place;
use crate::content::Library;
use crate::rules::hands::DriveHands;
use crate::rules::physics::{BodyHandle, Physics};
use crate::rules::player::PlayerReadOnly;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{Enemy, EnemyPosture, Holder, Rig, Thing};

/// From an enemy's middle: an arm and the hook, and more than a thing flies in a few ticks.
const NEAR_HEAD_M: f32 = 3.5;
const NEAR_THING_M: f32 = 2.5;
const FLYING_M_S: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, follow.before(DriveHands).in_set(TickPhase::Drive));
}

/// Its body, and the posture that that was made for.
#[derive(Component)]
pub(in crate::rules) struct EnemyCollider(pub BodyHandle, EnemyPosture);

fn follow(
    enemies: Query<
        (
            Entity,
            &Enemy,
            &Place,
            &EnemyPosture,
            Has<Active>,
            Option<&EnemyCollider>,
        ),
        Without<Rig>,
    >,
    things: Query<&Thing, Changed<Thing>>,
    (player, library): (Single<PlayerReadOnly>, Res<Library>),
    mut physics: ResMut<Physics>,
    mut flying: Local<Vec<Vec3>>,
    mut commands: Commands,
) {
    flying.clear();
    flying.extend(things.iter().filter_map(|thing| match thing.holder {
        Holder::Loose {
            pose, velocity_m_s, ..
        } if velocity_m_s.length() > FLYING_M_S => Some(pose.position),
        _ => None,
    }));
    let head = player.head().position;
    for (entity, enemy, place, &posture, is_active, collider) in &enemies {
        let middle = place.position + Vec3::Y;
        let is_wanted = is_active
            && (middle.distance(head) < NEAR_HEAD_M
                || flying
                    .iter()
                    .any(|it| it.distance_squared(middle) < NEAR_THING_M * NEAR_THING_M));
        match collider {
            Some(it) if is_wanted && it.1 == posture => {
                physics.move_kinematic(it.0, Place::new(place.position, 0.0).pose())
            }
            Some(it) => {
                physics.remove(it.0);
                commands.entity(entity).remove::<EnemyCollider>();
            }
            None if is_wanted => {
                let body = &library.archetypes[&enemy.archetype].body;
                let handle =
                    physics.add_enemy(place.position, body.radius_m, body.height_in(posture));
                commands
                    .entity(entity)
                    .insert(EnemyCollider(handle, posture));
            }
            None => {}
        }
    }
}
