//! Traces the sky, the afterglow and the lamps to each vertex of a level, as the level loads.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use bevy_rapier3d::parry::query::{Ray, RayCast};
use bevy_rapier3d::parry::shape::TriMesh;

use crate::content::level::Level;
use crate::content::look::Sky;
use crate::content::model::{Lamp, Piece};
use crate::view::render::mesh::{Surfaces, Vertex};

const SKY_RAYS: usize = 12;
/// Things further off than this do not hide the sky.
const SKY_REACH_M: f32 = 4.0;
const AFTERGLOW_REACH_M: f32 = 30.0;
/// A lamp's own housing, which casts no shadow.
const HOUSING_M: f32 = 0.4;
/// The share of a lamp's light that reaches its shadows, by way of the walls.
const LAMP_BOUNCE: f32 = 0.16;
/// Pieces thinner than this would cast shadows finer than the vertices can show.
const THINNEST_CASTER_M: f32 = 0.2;

pub(super) fn bake(level: &Level, sky: &Sky, districts: &mut [Surfaces]) {
    let baker = Baker {
        casters: casters(level),
        lamps: &level.scenery.lamps,
        sky,
        rays: std::array::from_fn(hemisphere),
    };
    let baker = &baker;
    ComputeTaskPool::get().scope(|tasks| {
        for batch in districts
            .iter_mut()
            .flat_map(|d| d.vertices.chunks_mut(1024))
        {
            tasks.spawn(async move {
                for vertex in batch {
                    vertex.light = baker.light_at(vertex);
                }
            });
        }
    });
}

fn casters(level: &Level) -> Option<TriMesh> {
    let casts =
        |piece: &&Piece| piece.paint.glow == 0.0 && piece.form.breadth() >= THINNEST_CASTER_M;
    let pieces = level.scenery.pieces.iter().filter(casts);
    let corners: Vec<Vec3> = pieces
        .flat_map(|piece| piece.triangles().flatten())
        .collect();
    let triangles = (0..corners.len() as u32 / 3).map(|i| [0, 1, 2].map(|corner| i * 3 + corner));
    let triangles = triangles.collect();
    TriMesh::new(corners, triangles).ok()
}

/// Directions round +Z on a golden spiral, denser where they would bring more light.
fn hemisphere(index: usize) -> Vec3 {
    let share = (index as f32 + 0.5) / SKY_RAYS as f32;
    let golden_angle = PI * (3.0 - 5f32.sqrt());
    (Vec2::from_angle(index as f32 * golden_angle) * share.sqrt()).extend((1.0 - share).sqrt())
}

struct Baker<'a> {
    casters: Option<TriMesh>,
    lamps: &'a [Lamp],
    sky: &'a Sky,
    rays: [Vec3; SKY_RAYS],
}

impl Baker<'_> {
    fn light_at(&self, vertex: &Vertex) -> Vec3 {
        let from_lamps: Vec3 = self
            .lamps
            .iter()
            .map(|lamp| self.lamp_light(lamp, vertex))
            .sum();
        self.sky_light(vertex) + self.afterglow_light(vertex) + from_lamps
    }

    fn sky_light(&self, vertex: &Vertex) -> Vec3 {
        let turn = Quat::from_rotation_arc(Vec3::Z, vertex.normal);
        let open = |&ray: &Vec3| {
            self.free_share(vertex.probe, turn * ray, SKY_REACH_M)
                .sqrt()
        };
        let openness = self.rays.iter().map(open).sum::<f32>() / SKY_RAYS as f32;
        let unshaded = self
            .sky
            .bounce
            .lerp(*self.sky.light, vertex.normal.y * 0.5 + 0.5);
        unshaded * openness.powi(2).lerp(1.0, 0.15)
    }

    fn afterglow_light(&self, vertex: &Vertex) -> Vec3 {
        let share = |spread_rad: f32| {
            let way = Quat::from_rotation_y(spread_rad) * self.sky.afterglow_direction();
            let facing = vertex.normal.dot(way);
            let is_lit =
                facing > 0.0 && self.free_share(vertex.probe, way, AFTERGLOW_REACH_M) == 1.0;
            if is_lit { facing } else { 0.0 }
        };
        *self.sky.afterglow_light * [-0.35, 0.0, 0.35].map(share).iter().sum::<f32>() / 3.0
    }

    fn lamp_light(&self, lamp: &Lamp, vertex: &Vertex) -> Vec3 {
        let (way, distance_m) = (lamp.at - vertex.probe).normalize_and_length();
        if distance_m >= lamp.reach_m {
            return Vec3::ZERO;
        }
        let facing = vertex.normal.dot(way);
        let is_lit =
            facing > 0.0 && self.free_share(vertex.probe, way, distance_m - HOUSING_M) == 1.0;
        let direct = if is_lit { facing } else { 0.0 };
        *lamp.colour
            * lamp.power
            * falloff(distance_m, lamp.reach_m)
            * direct.lerp(1.0, LAMP_BOUNCE)
    }

    /// How much of `length_m` a ray travels before it meets something.
    fn free_share(&self, from: Vec3, way: Vec3, length_m: f32) -> f32 {
        let casters = self.casters.as_ref().filter(|_| length_m > 0.0);
        let hit =
            casters.and_then(|mesh| mesh.cast_local_ray(&Ray::new(from, way), length_m, false));
        hit.map_or(1.0, |distance_m| distance_m / length_m)
    }
}

/// The twin of `falloff` in `shaders/scene.wgsl`.
fn falloff(distance_m: f32, reach_m: f32) -> f32 {
    let share = (distance_m / reach_m).powi(2);
    (1.0 - share).powi(2) / (1.0 + 12.0 * share)
}
