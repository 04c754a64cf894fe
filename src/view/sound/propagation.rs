//! The way that a sound takes to the listener: straight, round by the doorways as a walker would come, or through a wall.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::base::math::path_length;
use crate::rules::physics::Physics;
use crate::rules::stage::OpenDoors;
use crate::session::GameView;

/// A wall is felt for at the source and this far above it, so that a crate only half hides a sound.
const OVER_M: f32 = 1.0;
/// A sound may come from the very face of a wall.
const SURFACE_M: f32 = 0.2;
/// How much each of these muffles, where a wall is 1.
const LOW_OBSTACLE: f32 = 0.25;
const RIGHT_ANGLE: f32 = 0.25;
const SHUT_DOOR: f32 = 0.7;
/// A door has stopped muffling once it has gone this share of its way.
const AJAR: f32 = 0.45;
const WALL_GAIN: f32 = 0.25;
/// A corner of the way is heard at this height, and from this far on the listener's side of any door in it.
const CORNER_M: f32 = 1.3;
const SHORT_OF_DOOR_M: f32 = 0.6;
const MOST_CORNERS_SEEN: usize = 6;
/// A search of the navmesh is costly, so it serves until either end has moved this far.
const SAME_PLACE_M: f32 = 0.8;
const MOST_SEARCHES_A_FRAME: u8 = 2;
const MOST_KEPT: usize = 48;
const FURTHEST_M: f32 = 40.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct SoundPath {
    /// Where it seems to come from.
    pub from: Vec3,
    pub length_m: f32,
    /// From 0 to 1.
    pub muffling: f32,
}

impl SoundPath {
    pub fn straight(head: Vec3, source: Vec3, muffling: f32) -> Self {
        Self {
            from: source,
            length_m: head.distance(source),
            muffling,
        }
    }

    /// The share of its amplitude that gets through.
    pub fn transmission(self) -> f32 {
        1.0.lerp(WALL_GAIN, self.muffling)
    }
}

/// The latest searches, the newest first.
#[derive(Resource, Default)]
pub(super) struct Detours {
    kept: VecDeque<([Vec3; 2], Option<Detour>)>,
    searches: u8,
}

struct Detour {
    /// On the floor, from the listener to the source.
    corners: Vec<Vec3>,
    /// The index of the last that the listener can see.
    opening: usize,
}

impl Detours {
    pub fn begin_frame(&mut self) {
        self.searches = 0;
    }

    pub fn path(&mut self, head: Vec3, source: Vec3, game: &dyn GameView) -> SoundPath {
        let physics = game.judge().physics;
        if is_in_sight(head, source, SURFACE_M, physics) {
            return SoundPath::straight(head, source, 0.0);
        }
        if is_in_sight(head, source + Vec3::Y * OVER_M, SURFACE_M, physics) {
            return SoundPath::straight(head, source, LOW_OBSTACLE);
        }
        let walled = SoundPath::straight(head, source, 1.0);
        let round = self
            .find([head, source], game)
            .map(|it| it.path(head, source, game));
        round
            .filter(|it| it.transmission() / it.length_m > walled.transmission() / walled.length_m)
            .unwrap_or(walled)
    }

    /// Once the frame has had its searches, one that is a little out of date will do.
    fn find(&mut self, ends: [Vec3; 2], game: &dyn GameView) -> Option<&Detour> {
        let within = |most_m: f32| {
            move |(old, _): &([Vec3; 2], _)| (0..2).all(|it| old[it].distance(ends[it]) < most_m)
        };
        let mut index = self.kept.iter().position(within(SAME_PLACE_M));
        if index.is_none()
            && self.searches < MOST_SEARCHES_A_FRAME
            && ends[0].distance(ends[1]) < FURTHEST_M
        {
            self.searches += 1;
            self.kept.truncate(MOST_KEPT - 1);
            self.kept.push_front((ends, Detour::search(ends, game)));
            index = Some(0);
        }
        self.kept[index.or_else(|| self.kept.iter().position(within(3.0 * SAME_PLACE_M)))?]
            .1
            .as_ref()
    }
}

impl Detour {
    fn search([head, source]: [Vec3; 2], game: &dyn GameView) -> Option<Self> {
        let [from, to] = [head, source].map(|it| it - Vec3::Y * 0.7);
        let corners = game
            .stage()
            .navmesh
            .path_through(from, to, OpenDoors(u64::MAX))?;
        let physics = game.judge().physics;
        // The nearest floor to a sound that is high up, or shut in, may be somewhere else altogether.
        is_in_sight(
            corners.last()? + Vec3::Y * CORNER_M,
            source,
            SHORT_OF_DOOR_M,
            physics,
        )
        .then_some(())?;
        let mut seen = (1..corners.len()).take(MOST_CORNERS_SEEN);
        let first = seen.clone().next()?;
        let opening = seen.rfind(|&it| {
            is_in_sight(
                head,
                corners[it] + Vec3::Y * CORNER_M,
                SHORT_OF_DOOR_M,
                physics,
            )
        });
        Some(Self {
            opening: opening.unwrap_or(first),
            corners,
        })
    }

    fn path(&self, head: Vec3, source: Vec3, game: &dyn GameView) -> SoundPath {
        let (beyond, objects) = (&self.corners[self.opening..], game.history().objects());
        let from = if beyond.len() > 1 {
            beyond[0] + Vec3::Y * CORNER_M
        } else {
            source
        };
        let legs = self.corners.windows(2);
        let doors = legs.flat_map(|leg| {
            game.stage()
                .navmesh
                .doorways
                .across(leg[0], leg[1], OpenDoors::default())
        });
        let shut: f32 = doors
            .filter_map(|id| objects.get(id)?.travel)
            .map(|it| (1.0 - it.share / AJAR).max(0.0))
            .sum();
        let bend = 1.0
            - (from - head)
                .normalize_or_zero()
                .dot((source - from).normalize_or((from - head).normalize_or_zero()));
        SoundPath {
            from,
            length_m: (head.distance(from) + path_length(beyond)).max(head.distance(source)),
            muffling: (bend * RIGHT_ANGLE + shut * SHUT_DOOR).min(1.0),
        }
    }
}

fn is_in_sight(from: Vec3, to: Vec3, short_m: f32, physics: &Physics) -> bool {
    physics.is_clear(from, to.move_towards(from, short_m))
}
