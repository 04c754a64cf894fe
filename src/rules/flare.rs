//! Flares in flight.

use bevy::math::bounding::{BoundingSphere, RayCast3d};
use bevy::prelude::*;

use super::chronicle::Context;
use super::enemy::{Active, Struck};
use super::space::Space;
use super::stage::OnStage;
use super::tick::{RunTick, Step};
use crate::base::math::{Place, TICK_S};
use crate::content::Library;
use crate::content::archetype::Physique;
use crate::state::parts::{Bearing, Clock, Enemy, Flare};
use crate::state::{Cause, Event, ObjectId};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, fly.in_set(Step::Flares));
}

fn fly(
    mut flares: Query<(Entity, &ObjectId, &mut Place, &mut Flare)>,
    enemies: Query<(Entity, &Enemy, &Place, &Bearing), (With<Active>, Without<Flare>)>,
    clock: Single<&Clock>,
    (library, stage, space): (Res<Library>, Res<OnStage>, Res<Space>),
    mut context: ResMut<Context>,
    mut commands: Commands,
) {
    let pistol = &library.tuning.pistol;
    for (entity, id, mut place, mut flare) in &mut flares {
        flare.velocity.y -= pistol.flare_drop_m_s2 * TICK_S;
        let from = place.position;
        let to = from + flare.velocity * TICK_S;
        let wall = space.ray(from, to).map(|hit| hit.point + hit.normal * 0.05);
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
        let hit = hits.min_by(|a, b| a.1.distance(from).total_cmp(&b.1.distance(from)));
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
            });
        }
        if burst.is_some() || clock.now >= flare.burns_out_at || to.y < stage.level.sea_m {
            commands.entity(entity).despawn();
        }
    }
}

/// Where a flare's path over one tick meets a body, which is taken as an upright capsule.
fn strikes(
    from: Vec3,
    to: Vec3,
    flare_radius_m: f32,
    feet: Vec3,
    (body, bearing): (&Physique, Bearing),
) -> Option<Vec3> {
    let (direction, length) = Dir3::new_and_length(to - from).ok()?;
    let (low, high) = (
        feet.y + body.radius_m,
        feet.y + body.height_in(bearing) - body.radius_m,
    );
    let level_with_flare = feet.with_y(from.y.midpoint(to.y).max(low).min(high));
    let slice = BoundingSphere::new(level_with_flare, body.radius_m + flare_radius_m);
    let distance = RayCast3d::new(from, direction, length).sphere_intersection_at(&slice)?;
    Some(from + direction * distance)
}
