//! Doorways, which are on the navmesh, and can be passed only while their doors stand open.

use bevy::prelude::*;

use crate::base::math::Pose;
use crate::content::level::Level;
use crate::state::ObjectId;
use crate::state::parts::FixtureKind;

/// The floor that belongs to a doorway: across it, its height, and through it.
pub(super) const THRESHOLD: Vec3 = Vec3::new(1.6, 2.0, 0.9);
/// A door that has swung this share of its way lets a body past.
const OPEN_FROM: f32 = 0.75;

/// A bit for each doorway that can be passed. Doors after the 64th never can.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct OpenDoors(pub u64);

pub struct Doorways(Vec<(ObjectId, Pose)>);

impl Doorways {
    pub(super) fn of(level: &Level) -> Self {
        let fixtures = level.fixtures.iter();
        let doors = fixtures.filter(|marker| marker.part.kind == FixtureKind::Door);
        let doors = doors.map(|door| (door.id.clone(), door.place.pose().inverse()));
        Self(doors.take(u64::BITS as usize).collect())
    }

    pub(super) fn index_of(&self, door: &ObjectId) -> Option<usize> {
        self.0.iter().position(|(id, _)| id == door)
    }

    /// Which are open, given how far each fixture has moved.
    pub fn open<'a>(&self, shares: impl Iterator<Item = (&'a ObjectId, f32)>) -> OpenDoors {
        let open = shares.filter(|&(_, share)| share >= OPEN_FROM);
        OpenDoors(
            open.filter_map(|(id, _)| Some(1 << self.index_of(id)?))
                .sum(),
        )
    }

    /// The index of each that is shut, and the way from the world to its own space.
    pub(super) fn shut(&self, open: OpenDoors) -> impl Iterator<Item = (usize, Pose)> {
        let all = self.0.iter().map(|(_, inward)| *inward).enumerate();
        all.filter(move |(index, _)| open.0 & 1 << index == 0)
    }

    /// Whether a straight line goes through a shut door.
    pub fn cut(&self, from: Vec3, to: Vec3, open: OpenDoors) -> bool {
        self.across(from, to, open).next().is_some()
    }

    /// The shut doors that a straight line goes through.
    pub fn across(&self, from: Vec3, to: Vec3, open: OpenDoors) -> impl Iterator<Item = &ObjectId> {
        let crossed = self.shut(open).filter(move |(_, inward)| {
            let [from, to] = [from, to].map(|point| inward.point(point));
            (from.z < 0.0) != (to.z < 0.0)
                && is_on_threshold(from.lerp(to, from.z / (from.z - to.z)))
        });
        crossed.map(|(index, _)| &self.0[index].0)
    }

    /// Whether a small step would press into a shut door.
    pub fn stop(&self, from: Vec3, to: Vec3, open: OpenDoors) -> bool {
        self.shut(open).any(|(_, inward)| {
            let [from, to] = [from, to].map(|point| inward.point(point));
            is_on_threshold(to) && to.z * from.z.signum() < from.z.abs()
        })
    }
}

fn is_on_threshold(local: Vec3) -> bool {
    local.abs().cmple(THRESHOLD / 2.0).all()
}
