//! An enemy's torso gives at the place where it was hit, and comes back.

use bevy::prelude::*;

use super::Figure;
use crate::content::archetype::Flinches;
use crate::frame::Live;
use crate::state::parts::{Enemy, Health};
use crate::view::follow::Playhead;
use crate::view::track::{Act, ActionTrack};

const JOLT_S: f32 = 0.55;
/// For each metre of leverage, about each of the body's axes. It twists more easily than it bends.
const GIVE_RAD: Vec3 = Vec3::new(0.7, 2.2, 0.7);
/// Of that, for one that does not flinch at every hit.
const STOUT_SHARE: f32 = 0.25;

/// The turn that a hit gives a joint, so long after it. All is in the body's own space.
fn turn(lever_m: Vec3, way: Vec3, age_s: f32) -> Vec3 {
    let gone = (age_s / JOLT_S).clamp(0.0, 1.0);
    // It peaks at 1, a quarter of the way through.
    let swell = gone * ops::powf(1.0 - gone, 3.0) * 256.0 / 27.0;
    lever_m.cross(way) * GIVE_RAD * swell
}

/// It adds to the pose that the clips have just set.
pub(super) fn jolt(
    enemies: Query<(Entity, &Enemy, &Figure, &ActionTrack, &Health)>,
    mut parts: Query<&mut Transform>,
    (playhead, live): (Res<Playhead>, Live),
) -> Result {
    for (entity, enemy, figure, track, health) in &enemies {
        let latest = track
            .ages(*playhead)
            .find(|(act, _)| matches!(act, Act::BeJolted { .. }));
        let Some((Act::BeJolted { at, way }, age_s)) =
            latest.filter(|it| it.1 < JOLT_S && health.is_alive())
        else {
            continue;
        };
        let (body, (torso, pivot)) = (*parts.get(entity)?, figure.torso);
        let lever_m = body.rotation.inverse() * (at - body.translation) - pivot;
        let share = match live.content().archetypes[&enemy.archetype].body.flinches {
            Flinches::Always => 1.0,
            Flinches::WhenPierced | Flinches::Never => STOUT_SHARE,
        };
        parts.get_mut(torso)?.rotate(Quat::from_scaled_axis(
            turn(lever_m, body.rotation.inverse() * way, age_s) * share,
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_that_is_hit_gives_the_way_that_the_hit_was_going_and_comes_back() {
        for place in [Vec3::Y * 0.6, Vec3::X * 0.3, Vec3::new(-0.3, 0.4, 0.0)] {
            let moved = |age_s| Quat::from_scaled_axis(turn(place, Vec3::Z, age_s)) * place - place;
            assert!(
                moved(0.14).z > 0.1 && moved(JOLT_S) == Vec3::ZERO,
                "{place}"
            );
        }
    }
}
