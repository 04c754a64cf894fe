//! Everywhere that a player could stand, found by spreading out from the start as they would: up
//! steps, under things, over gaps, down drops, by ladder and lift, and through doors once they could
//! be opened.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::{OpenDoors, Stage};
use crate::content::Content;
use crate::content::level::Marker;
use crate::rules::physics::Body;
use crate::state::ObjectId;
use crate::state::parts::{Fixture, FixtureKind, Trigger};

/// Fine enough to find a way through any doorway.
pub const CELL_M: f32 = 0.35;
/// Floors that are nearer than this, one over the other, are the same.
const STOREY_M: f32 = 1.0;
const CROUCHED_M: f32 = 1.2;
/// From the middle of a lift to the floor beside it.
const LIFT_REACH_M: f32 = 1.8;
const WAYS: [Vec3; 4] = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];

pub struct ReachableArea<'a> {
    stage: &'a Stage,
    content: &'a Content,
    /// The floors that have been reached in each cell.
    floors: BTreeMap<[i32; 2], Vec<Vec3>>,
    keys_held: BTreeSet<ObjectId>,
}

impl<'a> ReachableArea<'a> {
    pub fn of(stage: &'a Stage, content: &'a Content) -> Self {
        Self::from(stage.level.start.position, BTreeSet::new(), stage, content)
    }

    /// For a player who is already there, with those keys.
    pub fn from(
        feet: Vec3,
        keys_held: BTreeSet<ObjectId>,
        stage: &'a Stage,
        content: &'a Content,
    ) -> Self {
        let mut reach = Self {
            stage,
            content,
            floors: BTreeMap::new(),
            keys_held,
        };
        let (mut seeds, mut used) = (vec![feet], BTreeSet::new());
        let mut open = reach.open_doors();
        while !seeds.is_empty() {
            reach.spread(std::mem::take(&mut seeds), open);
            let now_open = reach.open_doors();
            for fixture in &stage.level.fixtures {
                let ends = match fixture.part.kind {
                    FixtureKind::Ladder => fixture.part.ends(fixture.place),
                    FixtureKind::Lift => [0.0, fixture.part.rise_m]
                        .map(|up_m| fixture.place.position + Vec3::Y * up_m),
                    FixtureKind::Door if now_open != open => {
                        seeds.extend(reach.near(fixture.place.position, 1.5));
                        continue;
                    }
                    _ => continue,
                };
                if ends.iter().any(|&end| reach.is_near(end, LIFT_REACH_M))
                    && used.insert(&fixture.id)
                {
                    seeds.extend(ends);
                }
            }
            open = now_open;
        }
        reach
    }

    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        self.floors.values().flatten().copied()
    }

    /// Those within this distance of a point.
    pub fn near(&self, point: Vec3, range_m: f32) -> impl Iterator<Item = Vec3> {
        let [least, most] = [point - range_m, point + range_m].map(cell_of);
        let columns =
            (least[0]..=most[0]).flat_map(move |x| self.floors.range([x, least[1]]..=[x, most[1]]));
        columns
            .flat_map(|(_, floors)| floors)
            .copied()
            .filter(move |it| it.distance(point) <= range_m)
    }

    pub fn is_near(&self, point: Vec3, range_m: f32) -> bool {
        self.near(point, range_m).next().is_some()
    }

    /// Whether a body could be in a trigger's box.
    pub fn enters(&self, trigger: &Marker<Trigger>) -> bool {
        let (inward, size) = (trigger.place.pose().inverse(), trigger.part.size);
        self.near(trigger.place.position, size.length().min(400.0) + 2.0)
            .any(|feet| {
                let local = inward.point(feet);
                local.xz().abs().cmple(size.xz() / 2.0 + CELL_M).all()
                    && (-self.content.tuning.body.height_m..=size.y).contains(&local.y)
            })
    }

    /// Whether the key to a fixture, if it has one, could be fetched.
    pub fn unlocks(&self, fixture: &Fixture) -> bool {
        let is_fetched = |key: &ObjectId| {
            self.keys_held.contains(key)
                || self
                    .stage
                    .level
                    .triggers
                    .iter()
                    .any(|it| it.id == *key && self.enters(it))
        };
        fixture.key.as_ref().is_none_or(is_fetched)
    }

    fn open_doors(&self) -> OpenDoors {
        let fixtures = &self.stage.level.fixtures;
        let is_driven = |door: &ObjectId| {
            fixtures.iter().any(|it| {
                it.part.drives.as_ref() == Some(door)
                    && self.unlocks(&it.part)
                    && self.is_near(it.place.position, 3.0)
            })
        };
        let shares = fixtures.iter().map(|it| {
            (
                &it.id,
                f32::from(self.unlocks(&it.part) || is_driven(&it.id)),
            )
        });
        self.stage.navmesh.doorways.open(shares)
    }

    fn spread(&mut self, mut edge: Vec<Vec3>, open: OpenDoors) {
        while let Some(feet) = edge.pop() {
            for way in WAYS {
                let is_let_by = |to: &Vec3| !self.stage.navmesh.doorways.cut(feet, *to, open);
                for next in self
                    .next_level(feet, way)
                    .into_iter()
                    .flatten()
                    .filter(is_let_by)
                    .collect::<Vec<_>>()
                {
                    let floors = self.floors.entry(cell_of(next)).or_default();
                    if floors.iter().all(|it| (it.y - next.y).abs() >= STOREY_M) {
                        floors.push(next);
                        edge.push(next);
                    }
                }
            }
        }
    }

    /// Where a step that way comes to. At an edge, that is the floor below, and the far side.
    fn next_level(&self, feet: Vec3, way: Vec3) -> [Option<Vec3>; 2] {
        let (physics, sea_m) = (&self.stage.scenery, self.stage.level.sea_m);
        let body = |feet| Body {
            feet,
            height_m: CROUCHED_M,
        };
        let stand = |feet| {
            physics
                .standing_place(body(feet))
                .filter(|it| it.y >= sea_m)
        };
        // Two halves, so that neither a thin wall nor a steep stair is missed.
        let Some(half) = physics
            .step_to(body(feet), feet + way * CELL_M / 2.0)
            .filter(|&it| physics.fits(body(it)))
        else {
            return [None; 2];
        };
        let ahead = half + way * CELL_M / 2.0;
        if physics.floor(ahead).is_some() || !physics.fits(body(ahead)) {
            return [stand(ahead), None];
        }
        let paces = (self.content.tuning.body.gap_m / CELL_M).ceil() as u8;
        let over = || {
            (0..=paces)
                .map(|pace| ahead + way * CELL_M * f32::from(pace))
                .take_while(|&it| physics.fits(body(it)))
        };
        let below = over().find_map(|it| stand(physics.ray(it, it.with_y(sea_m))?.point));
        [below, over().find_map(stand)]
    }
}

fn cell_of(point: Vec3) -> [i32; 2] {
    (point.xz() / CELL_M + 0.01).floor().as_ivec2().into()
}
