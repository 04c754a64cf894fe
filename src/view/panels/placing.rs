//! Finds somewhere in the world to stand a panel, clear of the walls.

use bevy::prelude::*;

use crate::math::{Place, Pose};
use crate::rules::stage::Space;

/// A panel's middle, from the head, given room.
const AHEAD: Vec3 = Vec3::new(0.0, -0.06, -1.4);
/// Half the size of the largest panel.
const HALF_SIZE_M: Vec2 = Vec2::new(0.4, 0.45);
/// A panel that would have to be nearer than this share of the way is put to one side instead.
const NEAREST_SHARE: f32 = 0.5;

/// The heading nearest to the gaze that has room for a panel.
pub fn open_heading(head: Pose, space: &Space) -> f32 {
    let turns_rad = [0.0, 0.6, -0.6, 1.2, -1.2, 2.0, -2.0, 3.1];
    let mut headings = turns_rad.into_iter().map(|turn_rad| head.yaw() + turn_rad);
    let has_room = |&yaw_rad: &f32| stand(head.position, yaw_rad, space).scale.x >= NEAREST_SHARE;
    headings.find(has_room).unwrap_or(head.yaw())
}

/// A panel that faces the head from that heading. Near a wall it comes closer and shrinks to match.
pub fn stand(head: Vec3, yaw_rad: f32, space: &Space) -> Transform {
    let facing = Place::new(head, yaw_rad).pose();
    let spots = [-1.0, 0.0, 1.0].map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x, y) * HALF_SIZE_M));
    let room = spots.as_flattened().iter().filter_map(|spot| {
        let spot = facing.point(AHEAD + spot.extend(0.0));
        let hit = space.ray(head, spot)?;
        Some(0.9 * hit.point.distance(head) / spot.distance(head))
    });
    let share = room.fold(1.0, f32::min).max(0.1);
    Transform::from(Pose::new(facing.point(AHEAD * share), facing.rotation))
        .with_scale(Vec3::splat(share))
}
