//! How plainly the player can be seen.

use bevy::prelude::*;

use super::physics::Physics;
use crate::content::level::Level;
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

impl Exposure {
    /// Only a lamp with a halo counts, because the player can see that one and keep out of its light.
    pub(super) fn of(
        head: Vec3,
        lantern: Lantern,
        (level, physics): (&Level, &Physics),
        tuning: &Stealth,
    ) -> Self {
        let lamps = level
            .scenery
            .lamps
            .iter()
            .filter(|it| it.halo_m > 0.0 && it.at.distance(head) < it.reach_m);
        let light = lamps
            .filter(|it| physics.is_clear(head, it.at.move_towards(head, HOUSING_M)))
            .map(|it| it.light_at(head).max_element());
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
