//! Where a hand or an eye would go to find an object.

use bevy::prelude::*;

use super::{GameView, Session};
use crate::rules::anatomy::TrackedBody;
use crate::state::Object;

/// Where to aim, as a share of an enemy's height.
const CHEST: f32 = 0.75;

impl Session {
    pub fn tracked_body(&self) -> TrackedBody {
        TrackedBody::of(self.history())
    }

    pub fn landmark(&self, object: &Object) -> Option<Vec3> {
        <dyn GameView>::landmark(self, object)
    }
}

impl dyn GameView + '_ {
    /// A fixture's handle, a thing's middle, an enemy's weak point or chest, or else just where it is.
    pub fn landmark(&self, object: &Object) -> Option<Vec3> {
        let content = self.content();
        if let Some(thing) = &object.thing {
            let (pose, kind) = (
                self.judge()
                    .pose_of(thing, &TrackedBody::of(self.history()))?,
                &content.things[&thing.kind],
            );
            // A tool's origin is its grip.
            return Some(pose.point(kind.tool.map_or(kind.centre_of_mass, |_| Vec3::ZERO)));
        }
        let place = object.place?;
        Some(if let Some(fixture) = &object.fixture {
            let mechanism = &content.mechanisms[fixture];
            mechanism
                .pose(fixture, place, object.travel?.share)
                .point(mechanism.handle)
        } else if let Some(enemy) = &object.enemy {
            let archetype = &content.archetypes[&enemy.archetype];
            let chest = Vec3::Y * archetype.body.height_in(object.bearing?) * CHEST;
            place
                .pose()
                .point(archetype.weak_point.as_ref().map_or(chest, |weak| weak.at))
        } else {
            place.position
        })
    }
}
