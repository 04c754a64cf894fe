//! One entry of a `shapes` list, and the solid that it describes.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::base::math::{Convex, Pose};

const THINNEST_M: f32 = 0.002;
const MOST_CORNERS: usize = 256;
const USUAL_SIDES: usize = 8;
const MOST_SIDES: usize = 32;

/// A shape as it is written. `at` is the middle of its base.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShapeEntry {
    #[serde(rename = "box")]
    cuboid: Option<Vec3>,
    wedge: Option<Vec3>,
    cylinder: Option<Vec2>,
    rock: Option<Vec3>,
    hull: Option<Vec<Vec3>>,
    pub prefab: Option<Spanned<String>>,
    pub paint: Option<Spanned<String>>,
    #[serde(default)]
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    #[serde(default)]
    roll: f32,
    taper: Option<Vec2>,
    sides: Option<usize>,
    seed: Option<u64>,
    pub solid: Option<bool>,
    /// Left out of a bake's digest unless it is set, so that bakes made without it stay fresh.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sharp: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub invisible: bool,
    /// These three make no difference to a bake.
    #[serde(default, skip_serializing)]
    pub sway: Vec3,
    #[serde(default, skip_serializing)]
    pub afloat: bool,
    #[serde(default, skip_serializing)]
    pub fixed: bool,
    repeat: Option<u16>,
    #[serde(default)]
    step: Vec3,
}

/// What an entry puts in the world.
pub(super) enum Form<'a> {
    Solid(Arc<Convex>),
    Prefab(&'a Spanned<String>),
}

impl ShapeEntry {
    /// Where each copy goes.
    pub fn poses(&self) -> impl ExactSizeIterator<Item = Pose> {
        let rotation =
            Pose::turned(Vec3::new(self.yaw, self.pitch, self.roll).map(f32::to_radians));
        let copies = 0..self.repeat.unwrap_or(1);
        copies.map(move |copy| Pose::new(self.at + self.step * f32::from(copy), rotation))
    }

    /// Its sides, if it is a cylinder that stands for a round thing. A squat one with few sides is a nut or a slab.
    pub fn round(&self) -> Option<usize> {
        let (size, sides) = (self.cylinder?, self.sides.unwrap_or(USUAL_SIDES));
        let is_even = self.taper.is_none_or(|it| it.x == it.y);
        (is_even && sides >= if size.y > size.x * 2.0 { 5 } else { 7 }).then_some(sides)
    }

    pub fn form(&self) -> Result<Form<'_>, String> {
        let taper = self.taper.unwrap_or(Vec2::ONE);
        let mut outlines = [
            self.cuboid.map(|size| prism(&SQUARE, size, taper)),
            self.wedge.map(wedge),
            self.cylinder.map(|size| self.cylinder(size, taper)),
            self.rock.map(|size| rock(size, self.rock_seed())),
            self.hull.clone().map(Ok),
        ]
        .into_iter()
        .flatten();
        match (outlines.next(), outlines.next(), &self.prefab) {
            (Some(points), None, None) => solid_around(&points?).map(Arc::new).map(Form::Solid),
            (None, None, Some(prefab)) => Ok(Form::Prefab(prefab)),
            _ => Err("give exactly one of box, wedge, cylinder, rock, hull and prefab".into()),
        }
    }

    fn cylinder(&self, size: Vec2, taper: Vec2) -> Result<Vec<Vec3>, String> {
        let sides = self.sides.unwrap_or(USUAL_SIDES);
        if !(3..=MOST_SIDES).contains(&sides) {
            return Err(format!("a cylinder has 3 to {MOST_SIDES} sides"));
        }
        let corner = |side| Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU) / 2.0;
        let ring: Vec<Vec2> = (0..sides).map(corner).collect();
        prism(&ring, Vec3::new(size.x, size.y, size.x), taper)
    }

    /// Rocks differ by where they lie, unless they are given a seed.
    fn rock_seed(&self) -> u64 {
        let by_place = || self.at.dot(Vec3::new(731.0, 197.0, 53.0)).abs() as u64;
        self.seed.unwrap_or_else(by_place)
    }
}

const SQUARE: [Vec2; 4] = [
    Vec2::new(-0.5, -0.5),
    Vec2::new(0.5, -0.5),
    Vec2::new(0.5, 0.5),
    Vec2::new(-0.5, 0.5),
];

fn solid_around(points: &[Vec3]) -> Result<Convex, String> {
    if !(4..=MOST_CORNERS).contains(&points.len()) {
        return Err(format!("a hull has 4 to {MOST_CORNERS} points"));
    }
    Convex::around(points).ok_or_else(|| "this shape is flat; give it some thickness".into())
}

fn scaled(unit: impl IntoIterator<Item = Vec3>, size: Vec3) -> Result<Vec<Vec3>, String> {
    if size.min_element() < THINNEST_M {
        return Err(format!("every size must be at least {THINNEST_M} m"));
    }
    Ok(unit.into_iter().map(|point| point * size).collect())
}

fn prism(ring: &[Vec2], size: Vec3, taper: Vec2) -> Result<Vec<Vec3>, String> {
    let base = ring.iter().map(|corner| corner.extend(0.0).xzy());
    let top = ring.iter().map(|corner| (corner * taper).extend(1.0).xzy());
    scaled(base.chain(top), size)
}

/// A ramp that rises towards -Z.
fn wedge(size: Vec3) -> Result<Vec<Vec3>, String> {
    let base = SQUARE.map(|corner| corner.extend(0.0).xzy());
    let top = [Vec3::new(-0.5, 1.0, -0.5), Vec3::new(0.5, 1.0, -0.5)];
    scaled(base.into_iter().chain(top), size)
}

/// Three rough rings: a foot, a shoulder and a crown.
fn rock(size: Vec3, seed: u64) -> Result<Vec<Vec3>, String> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut points = Vec::new();
    for (corners, radius, low, high) in
        [(7, 0.5, 0.0, 0.0), (6, 0.48, 0.4, 0.7), (5, 0.3, 0.86, 1.0)]
    {
        let twist = rng.f32();
        for corner in 0..corners {
            let angle = (corner as f32 + twist + rng.f32() * 0.5) / corners as f32 * TAU;
            let spot = Vec2::from_angle(angle) * radius * (0.85 + rng.f32() * 0.15);
            points.push(spot.extend(low + (high - low) * rng.f32()).xzy());
        }
    }
    scaled(points, size)
}
