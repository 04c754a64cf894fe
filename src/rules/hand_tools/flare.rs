//! The pistol's projectile: its flight, and what it strikes.

use bevy::prelude::*;

use crate::base::math::{Place, TICK_S};
use crate::content::Library;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::enemy::{Active, Struck, strikes};
use crate::rules::physics::{BodyHandle, Physics, Touched};
use crate::rules::things::Impact;
use crate::state::parts::{Clock, Enemy, EnemyPosture, Flare, Holder, Thing};
use crate::state::{Cause, Event, ObjectId};

/// A flare's own body, which is what meets a thing. It is more generous to enemies.
const FLARE_M: f32 = 0.03;
/// The most speed that it gives to a light thing, and how hard an impact it counts as.
const KNOCKED_M_S: f32 = 5.0;

pub(super) fn fly(
    mut flares: Query<(Entity, &ObjectId, &mut Place, &mut Flare)>,
    enemies: Query<(Entity, &Enemy, &Place, &EnemyPosture), (With<Active>, Without<Flare>)>,
    mut things: Query<(Entity, &mut Thing, &BodyHandle)>,
    (clock, library, mut physics): (Single<&Clock>, Res<Library>, ResMut<Physics>),
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let pistol = &library.tuning.pistol;
    for (entity, id, mut place, mut flare) in &mut flares {
        flare.velocity.y -= pistol.flare_drop_m_s2 * TICK_S;
        let from = place.position;
        let to = from + flare.velocity * TICK_S;
        let wall = physics
            .ray(from, to)
            .map(|hit| hit.point + hit.normal * 0.05);
        let knocked = physics.thing_in_the_way(from, wall.unwrap_or(to), FLARE_M);
        let wall = knocked.map(|(_, at)| at).or(wall);
        place.position = wall.unwrap_or(to);

        let hits = enemies
            .iter()
            .filter_map(|(victim, enemy, feet, &bearing)| {
                let body = &library.archetypes[&enemy.archetype].body;
                let at = strikes(
                    from,
                    place.position,
                    pistol.flare_radius_m,
                    feet.position,
                    (body, bearing),
                )?;
                Some((victim, at))
            });
        let hit = hits.min_by(|(_, a), (_, b)| a.distance(from).total_cmp(&b.distance(from)));
        let burst = hit.map(|(_, at)| at).or(wall);
        if let Some(at) = burst {
            context.push(Event::Burst {
                flare: id.clone(),
                at,
            });
        }
        if let Some((victim, at)) = hit {
            commands.trigger(Struck {
                entity: victim,
                amount: pistol.damage,
                cause: Cause::Flare { flare: id.clone() },
                line: Dir3::new(flare.velocity)
                    .ok()
                    .map(|way| Ray3d::new(at, way)),
                blamed_on: flare.fired_from,
                stagger: 1.0,
            });
        }
        let knocked = knocked.filter(|_| hit.is_none());
        if let Some((entity, mut thing, &body)) = things
            .iter_mut()
            .find(|(.., body)| knocked.is_some_and(|(it, _)| it == **body))
            && let (mass_kg, Holder::Loose { pose, since, .. }) =
                (library.things[&thing.kind].mass_kg, &mut thing.holder)
        {
            let (way, at) = (flare.velocity.normalize_or_zero(), place.position);
            *since = clock.now;
            physics.shove(
                body,
                way * library
                    .handling
                    .blows
                    .flare_kg_m_s
                    .min(mass_kg * KNOCKED_M_S),
                at,
            );
            commands.trigger(Impact {
                entity,
                pose: *pose,
                at,
                velocity_m_s: -way * KNOCKED_M_S,
                other: Touched::Scenery,
            });
        }
        if burst.is_some() || clock.now >= flare.burns_out_at || to.y < physics.sea_m {
            commands.entity(entity).despawn();
        }
    }
}
