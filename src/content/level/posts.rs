//! The harbour gunners' posts. A shell cannot pass a ceiling, so each room may have one of its own.

use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::{Level, LevelReader};
use crate::content::mortar::Ballistics;
use crate::content::{Content, ContentError, Origin};

/// From the floor to the muzzle of the `mortar` prefab.
const MUZZLE_M: f32 = 1.1;
/// From the top of a shell's arc to the ceiling.
const HEADROOM_M: f32 = 0.35;
const LOWEST_ROOM_M: f32 = 2.0;
/// Feet that are a little under a room's floor are in it.
const SLACK_M: f32 = 0.2;

pub struct Post {
    /// The floor that the mortar stands on.
    pub at: Vec3,
    pub origin: Origin,
    /// It is manned while the player is in here.
    pub room: Option<Aabb3d>,
    pub ballistics: Ballistics,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PostEntry {
    at: Vec3,
    room: Option<PostRoomEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PostRoomEntry {
    at: Vec3,
    size: Vec3,
}

impl Post {
    pub fn outdoors(at: Vec3, origin: Origin, content: &Content) -> Self {
        Self {
            at,
            origin,
            room: None,
            ballistics: content.mortar.ballistics(false),
        }
    }

    pub fn muzzle(&self) -> Vec3 {
        self.at + Vec3::Y * MUZZLE_M
    }

    /// The height in the world that every shell rises to.
    pub fn apex_m(&self) -> f32 {
        let ceiling_m = self.room.map_or(f32::MAX, |room| room.max.y - HEADROOM_M);
        (self.muzzle().y + self.ballistics.apex_m).min(ceiling_m)
    }

    /// How far feet are from its room.
    fn gap_m(&self, feet: Vec3) -> Option<f32> {
        let point = feet + Vec3::Y * SLACK_M;
        Some(self.room?.closest_point(point).distance(point.into()))
    }
}

impl LevelReader<'_> {
    pub fn post(&self, entry: Spanned<PostEntry>) -> Result<Post, ContentError> {
        let (origin, PostEntry { at, room }) = (self.source.at(entry.span()), entry.into_inner());
        let Some(room) = room else {
            return Ok(Post::outdoors(at, origin, self.content));
        };
        let half = room.size.abs() / 2.0;
        let room = Aabb3d::new(room.at + Vec3::Y * half.y, half);
        let standing = Aabb3d::new(
            at + Vec3::Y * LOWEST_ROOM_M.midpoint(SLACK_M),
            Vec3::Y * (LOWEST_ROOM_M - SLACK_M) / 2.0,
        );
        if !room.contains(&standing) {
            let cause = format!(
                "a post must stand in its `room`, at least {LOWEST_ROOM_M} m under the top"
            );
            return Err(origin.error(cause));
        }
        Ok(Post {
            at,
            origin,
            room: Some(room),
            ballistics: self.content.mortar.ballistics(true),
        })
    }
}

impl Level {
    /// The post that is manned while the player is here: that of the room, or else the nearest one
    /// outdoors, or else that of the nearest room.
    pub fn post_for(&self, feet: Vec3) -> &Post {
        let claim = |post: &Post| match post.gap_m(feet) {
            Some(0.0) => (0, 0),
            None => (1, post.at.distance(feet).to_bits()),
            Some(gap_m) => (2, gap_m.to_bits()),
        };
        self.posts
            .iter()
            .min_by_key(|post| claim(post))
            .expect("a level with no post is given one")
    }
}
