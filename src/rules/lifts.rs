//! Cranks, levers and buttons that ride on a lift.

use bevy::prelude::*;

use super::judge::RulesEnv;
use super::physics::BodyHandle;
use super::player::PlayerReadOnly;
use crate::base::math::Place;
use crate::state::ObjectId;
use crate::state::parts::{Fixture, FixtureKind, Footing, Rig, Travel};

/// A lift that carries its own crank comes back to the player's floor when they are not on it, or
/// it could leave without them for good.
pub(super) fn recall(
    mut fixtures: Query<(&ObjectId, &Fixture, &Place, &BodyHandle, &mut Travel)>,
    player: Single<PlayerReadOnly>,
    env: RulesEnv,
) {
    let riders = env.stage.level.fixtures.iter();
    for lift in riders.filter_map(|marker| marker.part.rides.as_ref()) {
        let feet = player.feet.position;
        let floor = env
            .physics
            .floor(feet)
            .filter(|_| *player.footing == Footing::Grounded);
        let wanted = fixtures.iter().find_map(|(id, fixture, place, &body, _)| {
            let is_left = id == lift && floor?.fixture != Some(body);
            is_left.then(|| f32::from(feet.y > place.position.y + fixture.rise_m / 2.0))
        });
        for (id, fixture, .., mut travel) in &mut fixtures {
            let follows =
                fixture.kind != FixtureKind::Button && fixture.drives.as_ref() == Some(lift);
            if let Some(wanted) =
                wanted.filter(|&it| it != travel.target && (id == lift || follows))
            {
                travel.target = wanted;
            }
        }
    }
}

pub(super) fn carry_riders(
    mut riders: Query<(&ObjectId, &Fixture, &mut Place), Without<Rig>>,
    lifts: Query<(&ObjectId, &Fixture, &Travel)>,
    env: RulesEnv,
) {
    for (id, fixture, mut place) in riders
        .iter_mut()
        .filter(|(_, fixture, _)| fixture.rides.is_some())
    {
        let lift = lifts
            .iter()
            .find(|&(lift, ..)| Some(lift) == fixture.rides.as_ref());
        if let Some(((_, lift, travel), marker)) = lift.zip(env.stage.level.fixture(id)) {
            place.position = marker.place.position + Vec3::Y * lift.rise_m * travel.share;
        }
    }
}
