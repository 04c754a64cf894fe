//! The light that arrives at a point. A white face in light of 1 is drawn as white.

use std::f32::consts::{PI, TAU};

use bevy::math::FloatPow;
use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::WIDTH;
use super::charts::{self, UvChart};
use super::solids::Solids;
use crate::content::Content;
use crate::content::level::Level;
use crate::content::look::Sky;
use crate::content::model::Lamp;

/// The radius of a lamp, and of the afterglow as a share of its distance. They soften the shadows.
const LAMP_M: f32 = 0.2;
const AFTERGLOW_SPREAD: f32 = 0.28;
/// The paints are dark, for dusk, so each gives back more than it shows, or no room would fill with light.
const BOUNCE_GAIN: f32 = 1.5;
const MOST_BOUNCED: f32 = 0.8;
const FAR_M: f32 = 1000.0;
/// The ways that the sides of a probe face, in the order that `shaders/baked.wgsl` reads them.
pub(super) const SIDES: [Vec3; 6] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::Z,
    Vec3::NEG_Z,
];

pub(super) struct Tracer<'a> {
    level: &'a Level,
    sky: &'a Sky,
    solids: &'a Solids,
    charts: &'a [Vec<UvChart>],
    /// Each lamp, and the points round it that its light comes from.
    lamps: Vec<(Lamp, Vec<Vec3>)>,
    /// Of how far each of those reaches.
    reaches: Bvh,
    afterglow: Vec<Vec3>,
}

impl<'a> Tracer<'a> {
    pub fn new(
        level: &'a Level,
        content: &'a Content,
        solids: &'a Solids,
        charts: &'a [Vec<UvChart>],
        shadow_rays: usize,
    ) -> Self {
        let sky = level.sky(content);
        let bulb = |&lamp: &Lamp| {
            let points = sphere(shadow_rays).map(|way| {
                let wall = solids.ray(lamp.at, way, LAMP_M);
                wall.map_or(lamp.at + way * LAMP_M, |it| lamp.at.midpoint(it.point))
            });
            (lamp, points.collect())
        };
        let spread = |way: Vec3| (sky.afterglow_direction() + way * AFTERGLOW_SPREAD).normalize();
        let reaches = (level.scenery.lamps.iter())
            .map(|it| Aabb::from_half_extents(it.at, Vec3::splat(it.reach_m)));
        Self {
            reaches: Bvh::from_iter(BvhBuildStrategy::Binned, reaches.enumerate()),
            level,
            sky,
            solids,
            charts,
            lamps: level.scenery.lamps.iter().map(bulb).collect(),
            afterglow: sphere(shadow_rays).map(spread).collect(),
        }
    }

    /// The light from the lamps and the afterglow, and the lamps' [`bearing`].
    pub fn direct(&self, at: Vec3, normal: Vec3) -> [Vec4; 2] {
        let facing = |way: Vec3| way.dot(normal);
        let lamps = Vec::from_iter(self.lamplight(at, |way| facing(way) > 0.0));
        let all = lamps
            .iter()
            .copied()
            .chain(self.afterglow(at, |way| facing(way) > 0.0));
        let light: Vec3 = all.map(|(way, light)| light * facing(way)).sum();
        [light.extend(0.0), bearing(&lamps, facing)]
    }

    /// From the sky and from what `lit` says of the scenery, and then the share that is sky.
    pub fn gather(&self, at: Vec3, normal: Vec3, (rays, pass): (usize, u64), lit: &[Vec4]) -> Vec4 {
        // Each texel's rays are its own, so that the blur has noise to smooth and no bands.
        let seed = at.dot(Vec3::new(127.1, 311.7, 74.7)).to_bits();
        let mut rng = fastrand::Rng::with_seed(u64::from(seed) << 8 | pass);
        let turn =
            Quat::from_rotation_arc(Vec3::Z, normal) * Quat::from_rotation_z(rng.f32() * TAU);
        let ways = spiral(rays, rng.f32())
            .map(|(round, share)| turn * (round * share.sqrt()).extend((1.0 - share).sqrt()));
        ways.map(|way| self.seen(at, way, lit)).sum::<Vec4>() / rays as f32
    }

    /// All the light on each of the [`SIDES`] of a point in the air, and the lamps' [`bearing`].
    pub fn cube(&self, at: Vec3, rays: usize, lit: &[Vec4]) -> ([Vec4; 6], Vec4) {
        let seen: Vec<_> = sphere(rays)
            .map(|it| (it, self.seen(at, it, lit)))
            .collect();
        let mut lights = Vec::from_iter(self.lamplight(at, |_| true));
        let bearing = bearing(&lights, |_| 1.0);
        lights.extend(self.afterglow(at, |_| true));
        let sides = SIDES.map(|side| {
            let facing = |way: &Vec3| way.dot(side).max(0.0);
            let weight: f32 = seen.iter().map(|(way, _)| facing(way)).sum();
            let gathered: Vec4 = seen.iter().map(|(way, light)| light * facing(way)).sum();
            let direct: Vec3 = lights.iter().map(|(way, light)| light * facing(way)).sum();
            gathered / weight + direct.extend(0.0)
        });
        (sides, bearing)
    }

    /// The way to each part of a lamp that can be seen, and what that part gives.
    fn lamplight(
        &self,
        at: Vec3,
        is_wanted: impl Fn(Vec3) -> bool,
    ) -> impl Iterator<Item = (Vec3, Vec3)> {
        let near = (self.reaches).leaves(move |it| it.aabb().contains_local_point(at));
        let near = near.map(|it| &self.lamps[it as usize]);
        let near = near.filter(move |(lamp, _)| lamp.at.distance(at) < lamp.reach_m);
        let parts = near.flat_map(move |(lamp, points)| {
            let light = lamp.light_at(at) / points.len() as f32;
            points
                .iter()
                .map(move |it| ((it - at).normalize_and_length(), light))
        });
        parts.filter_map(move |((way, length_m), light)| {
            (is_wanted(way) && self.solids.ray(at, way, length_m).is_none()).then_some((way, light))
        })
    }

    /// The same for the afterglow.
    fn afterglow(
        &self,
        at: Vec3,
        is_wanted: impl Fn(Vec3) -> bool,
    ) -> impl Iterator<Item = (Vec3, Vec3)> {
        let light = *self.sky.afterglow_light / self.afterglow.len() as f32;
        let ways = self.afterglow.iter().copied();
        ways.filter(move |&way| is_wanted(way) && self.solids.ray(at, way, FAR_M).is_none())
            .map(move |way| (way, light))
    }

    /// What an eye would see that way, less the lamps themselves.
    pub fn radiance(&self, from: Vec3, way: Vec3, lit: &[Vec4]) -> Vec3 {
        match self.scenery(from, way, lit) {
            Some((light, colour)) => light * colour,
            None if way.y > 0.0 => self.sky.colour(way),
            None => self.sky.sea.lerp(
                self.sky.colour(way.with_y(-way.y)),
                0.1 + 0.5 * ops::powf(1.0 + way.y, 4.0),
            ),
        }
    }

    fn seen(&self, from: Vec3, way: Vec3, lit: &[Vec4]) -> Vec4 {
        match self.scenery(from, way, lit) {
            Some((light, colour)) => {
                (light * (colour * BOUNCE_GAIN).min(Vec3::splat(MOST_BOUNCED))).extend(0.0)
            }
            None if way.y > 0.0 => self.sky.light.extend(1.0),
            None => self.sky.bounce.extend(1.0),
        }
    }

    /// The light on the scenery that way, and its colour.
    fn scenery(&self, from: Vec3, way: Vec3, lit: &[Vec4]) -> Option<(Vec3, Vec3)> {
        let hit = self.solids.ray(from, way, FAR_M);
        let hit = hit.filter(|hit| hit.point.y > self.level.sea_m)?;
        let texel = charts::facing(&self.charts[hit.piece], hit.normal)
            .filter(|chart| chart.normal.dot(hit.normal) > 0.99)
            .map(|chart| chart.texel(hit.point).as_uvec2());
        let light = texel.map_or(Vec3::ZERO, |at| lit[(at.y * WIDTH + at.x) as usize].xyz());
        Some((light, *self.level.scenery.pieces[hit.piece].paint.colour))
    }
}

/// Where highlights come from: the way to the brightest lamp, which is shorter where lamps compete, and then how
/// bright they all are on a surface.
fn bearing(lamps: &[(Vec3, Vec3)], facing: impl Fn(Vec3) -> f32) -> Vec4 {
    let weights = lamps
        .iter()
        .map(|&(way, light)| (way, light.max_element().cubed()));
    let sum: Vec4 = weights.map(|(way, weight)| way.extend(1.0) * weight).sum();
    let brightness = lamps
        .iter()
        .map(|&(way, light)| light.max_element() * facing(way));
    (sum.xyz() / sum.w.max(f32::MIN_POSITIVE)).extend(brightness.sum())
}

/// Headings a golden angle apart, each with its share of the way from 0 to 1.
fn spiral(count: usize, offset: f32) -> impl Iterator<Item = (Vec2, f32)> {
    let golden_angle = PI * (3.0 - 5f32.sqrt());
    let indices = (0..count).map(|index| index as f32);
    indices.map(move |it| {
        (
            Vec2::from_angle(it * golden_angle),
            (it + offset) / count as f32,
        )
    })
}

pub(super) fn sphere(count: usize) -> impl Iterator<Item = Vec3> {
    spiral(count, 0.5).map(|(round, share)| {
        let height = 1.0 - 2.0 * share;
        (round * (1.0 - height * height).sqrt())
            .extend(height)
            .xzy()
    })
}
