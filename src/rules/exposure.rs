//! How plainly the player can be seen.

use bevy::prelude::*;

use super::physics::Physics;
use crate::content::level::Level;
use crate::content::model::Lamp;
use crate::content::tactics::Stealth;
use crate::state::parts::Lantern;

/// A lamp's own glass and bracket throw no shadow.
const HOUSING_M: f32 = 0.4;

/// The player, as enemies' eyes find them.
#[derive(Clone, Copy)]
pub struct Exposure {
    pub head: Vec3,
    pub lantern: Lantern,
    /// From 0 in shadow to 1 in full light, or with the lantern open.
    pub share: f32,
}

/// The lamps that shine on a point. Only one with a halo counts, because the player can see that and keep out of its light.
pub fn lamps_on<'a>(
    point: Vec3,
    level: &'a Level,
    physics: &'a Physics,
) -> impl Iterator<Item = &'a Lamp> {
    let lamps = level.scenery.lamps.iter();
    lamps.filter(move |it| {
        it.halo_m > 0.0 && it.at.distance(point) < it.reach_m && is_in_sight(it, point, physics)
    })
}

pub fn is_in_sight(lamp: &Lamp, from: Vec3, physics: &Physics) -> bool {
    physics.is_clear(from, lamp.at.move_towards(from, HOUSING_M))
}

impl Exposure {
    pub(super) fn of(
        head: Vec3,
        lantern: Lantern,
        (level, physics): (&Level, &Physics),
        tuning: &Stealth,
    ) -> Self {
        let light = lamps_on(head, level, physics).map(|it| it.light_at(head).max_element());
        let share = match lantern {
            Lantern::Open => 1.0,
            Lantern::Shuttered => {
                (light.sum::<f32>() - tuning.dark) / (tuning.bright - tuning.dark).max(f32::EPSILON)
            }
        };
        Self {
            head,
            lantern,
            share: share.clamp(0.0, 1.0),
        }
    }
}
