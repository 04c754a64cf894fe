//! Shows the way to an attack from out of view: chevrons that lead round from where the player was
//! looking as it began. They stand still in the world, and do not follow the face.

use bevy::prelude::*;

use crate::base::Side;
use crate::base::math::{Place, Pose, pitch_of, turn_between, yaw_of};
use crate::content::Library;
use crate::frame::Live;
use crate::state::HandAction;
use crate::state::parts::{Attack, Enemy};
use crate::view::Drawn;
use crate::view::follow::Playhead;
use crate::view::haptics::Feel;
use crate::view::props::PropMaker;
use crate::view::render::tint;
use crate::view::track::{Act, Began};

const RADIUS_M: f32 = 0.9;
const SPACING_RAD: f32 = 0.2;
/// The first is this far under the gaze, clear of whatever the player is looking at.
const UNDER_GAZE_RAD: f32 = 0.2;

/// It belongs to this enemy's present attack.
#[derive(Component)]
pub(super) struct Chevron(Entity);

pub(super) fn point(
    began: On<Began>,
    enemies: Query<(&Enemy, &Place)>,
    (drawn, live): (Res<Drawn>, Live),
    mut maker: PropMaker,
) {
    let (
        Act::WindUp {
            is_off_axis: true, ..
        },
        Ok((enemy, place)),
    ) = (began.act, enemies.get(began.entity))
    else {
        return;
    };
    let (head, library): (Pose, Library) = (drawn.head, maker.library.clone());
    let chest = place.position + Vec3::Y * library.archetypes[&enemy.archetype].body.height_m * 0.6;
    for pose in trail(head, chest) {
        let wall = live.judge().physics.ray(head.position, pose.position);
        let share = wall.map_or(1.0, |wall| {
            0.85 * wall.point.distance(head.position) / RADIUS_M
        });
        let near = Pose::new(head.position.lerp(pose.position, share), pose.rotation);
        let transform = Transform::from(near).with_scale(Vec3::splat(share));
        maker.spawn(
            "chevron",
            (
                Chevron(began.entity),
                transform,
                tint(*library.look.eyes.alert),
            ),
        );
    }
    let is_left = turn_between(head.heading(), yaw_of(chest - head.position)) > 0.0;
    maker.commands.trigger(Feel(
        if is_left { Side::Left } else { Side::Right },
        HandAction::Load,
    ));
}

/// Each faces the head, with its +X along the way. That goes round, and never over the top.
fn trail(head: Pose, target: Vec3) -> impl Iterator<Item = Pose> {
    let way = target - head.position;
    let from = Vec2::new(head.heading(), pitch_of(head.forward()) - UNDER_GAZE_RAD);
    let sweep = Vec2::new(turn_between(from.x, yaw_of(way)), pitch_of(way) - from.y);
    let along = Quat::from_rotation_z(ops::atan2(sweep.y, -sweep.x));
    (0..(sweep.length() / SPACING_RAD) as u8).map(move |step| {
        let angles = from + sweep.normalize() * SPACING_RAD * f32::from(step);
        let facing = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
        Pose::new(
            head.position + facing * Vec3::NEG_Z * RADIUS_M,
            facing * along,
        )
    })
}

pub(super) fn clear(
    chevrons: Query<(Entity, &Chevron)>,
    attacks: Query<&Attack>,
    playhead: Res<Playhead>,
    mut commands: Commands,
) {
    for (entity, &Chevron(enemy)) in &chevrons {
        let blow = attacks
            .get(enemy)
            .ok()
            .and_then(|attack| attack.blow.as_ref());
        if blow.is_none_or(|blow| playhead.tick() >= blow.lands_at) {
            commands.entity(entity).despawn();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn the_trail_starts_in_view_and_each_chevron_points_on_towards_the_attacker(
            gaze_rad in -3.0..3.0f32, off_rad in 0.8..5.48f32, height_m in -2.0..2.0f32,
        ) {
            let head = Place::new(Vec3::ZERO, gaze_rad).pose();
            let target = Place::new(Vec3::ZERO, gaze_rad + off_rad).forward() * 5.0 + Vec3::Y * height_m;
            let trail: Vec<Pose> = trail(head, target).collect();
            prop_assert!(head.forward().angle_between(trail[0].position) < 0.25);
            prop_assert!(target.angle_between(trail[trail.len() - 1].position) < 0.41);
            for pair in trail.windows(2) {
                prop_assert!((pair[0].rotation * Vec3::X).angle_between(pair[1].position - pair[0].position) < 0.3);
            }
        }
    }
}
