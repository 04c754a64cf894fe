//! The gloves, drawn from the newest poses, with fingers that follow the inputs.

use bevy::ecs::query::QueryFilter;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::foam::Foamed;
use super::props::{PropMaker, shown};
use super::render::{OnHand, wash};
use super::{ComfortOverlay, MenuScreen, Played};
use crate::base::Side;
use crate::base::math::Pose;
use crate::frame::{FramePhase, Tracking};
use crate::state::parts::{Fingers, Game, Grasp, Hands, Phase, Thing};
use crate::state::settings::Settings;

/// Each joint, the curl that it follows, and its turn towards the palm when straight and when curled.
const JOINTS: [(&str, usize, [f32; 2]); 5] = [
    ("forefinger", 0, [0.1, 0.75]),
    ("forefinger-tip", 0, [0.15, 1.5]),
    ("fingers", 1, [0.25, 1.2]),
    ("fingers-tip", 1, [0.4, 1.55]),
    ("thumb", 2, [0.0, 0.5]),
];
const CURLING_RATE: f32 = 30.0;
const WOUNDED: Vec3 = Vec3::new(0.7, 0.02, 0.01);
const LOST: Vec3 = Vec3::new(0.1, 0.35, 0.8);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_gloves).add_systems(
        Update,
        (place_gloves, curl_fingers).in_set(FramePhase::Draw),
    );
}

#[derive(Component)]
struct Glove {
    side: Side,
    joints: HashMap<String, Entity>,
    curls: Vec3,
    /// Where it was last seen, in the play space.
    last_seen: Option<Pose>,
}

fn spawn_gloves(mut maker: PropMaker) {
    for side in Side::BOTH {
        let prop = maker.spawn("glove", ());
        maker
            .commands
            .entity(prop.root)
            .insert(Glove {
                side,
                joints: prop.joints,
                curls: Vec3::ZERO,
                last_seen: None,
            })
            .insert(OnHand(Some(side)));
    }
}

/// A hand that has lost its tracking stays where it was last seen, and turns blue.
fn place_gloves(
    mut gloves: Query<(Entity, &mut Glove, &mut Transform, &mut Visibility)>,
    settings: Single<&Settings>,
    (drawn, comfort, tracking): (Res<Played>, Res<ComfortOverlay>, Tracking),
    (mut tags, foamed): (Query<&mut MeshTag>, Foamed),
) {
    for (entity, mut glove, mut transform, mut visibility) in &mut gloves {
        let (side, rig) = (glove.side, drawn.rig.pose());
        glove.last_seen = drawn.gloves[side]
            .map(|hand| rig.inverse() * hand)
            .or(glove.last_seen);
        let pose = drawn.gloves[side].or(glove
            .last_seen
            .filter(|_| settings.uses(side) && !tracking.is_suspended())
            .map(|hand| rig * hand));
        visibility.set_if_neq(shown(pose.is_some()));
        // The prefab is a right hand.
        *transform = Transform::from(pose.unwrap_or_default()).with_scale(side.mirror());
        let tag = match drawn.gloves[side] {
            None => wash(LOST, 0.8),
            Some(_) if comfort.hurt > 0.0 => wash(WOUNDED, comfort.hurt * 0.8),
            Some(_) => foamed.wash_of_player(),
        };
        for &part in glove.joints.values().chain([&entity]) {
            if let Ok(mut worn) = tags.get_mut(part) {
                worn.0 = tag.0;
            }
        }
    }
}

fn curl_fingers(
    mut gloves: Query<&mut Glove>,
    mut joints: Query<&mut Transform, Without<Glove>>,
    things: Query<&Thing>,
    player: Single<(&Fingers, &Hands)>,
    (game, screen): (Single<&Game>, Res<MenuScreen>),
    time: Res<Time<Real>>,
) -> Result {
    let (fingers, hands) = *player;
    for mut glove in &mut gloves {
        let side = glove.side;
        let is_holding = hands[side].grasp != Grasp::Free
            || things.iter().any(|t| t.holder.hand() == Some(side));
        let inputs = Vec3::new(
            fingers.0[side].0[1],
            fingers.0[side].0[2],
            fingers.0[side].0[0],
        );
        let wanted = match is_holding && !screen.bares_hands(game.phase) {
            true => Vec3::new(0.5 + inputs.x * 0.5, 1.0, 1.0),
            false if game.phase == Phase::Play => inputs,
            // At a panel, the hand points.
            false => Vec3::new(inputs.x * 0.3, 1.0, 1.0),
        };
        glove
            .curls
            .smooth_nudge(&wanted, CURLING_RATE, time.delta_secs());
        pose_fingers(glove.curls, &glove.joints, &mut joints)?;
    }
    Ok(())
}

/// Curls a glove's forefinger, other fingers and thumb, each from 0 to 1.
pub(super) fn pose_fingers(
    curls: Vec3,
    joints: &HashMap<String, Entity>,
    placed: &mut Query<&mut Transform, impl QueryFilter>,
) -> Result {
    for (name, curl, [straight_rad, curled_rad]) in JOINTS {
        if let Some(&joint) = joints.get(name) {
            placed.get_mut(joint)?.rotation =
                Quat::from_rotation_y(straight_rad.lerp(curled_rad, curls[curl]));
        }
    }
    Ok(())
}
