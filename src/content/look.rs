//! `look.toml`: the sky, the lantern and the paints.

use std::collections::BTreeMap;

use bevy::math::FloatPow;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::particles::{self, Emitters};
use super::problem::first_broken;
use super::substance::Substance;
use super::{ContentError, Files};

/// Linear light, written as an sRGB hex code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deref, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub Vec3);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(hex: String) -> Result<Self, String> {
        let srgb = Srgba::hex(&hex).map_err(|_| format!("`{hex}` is not a colour like #ffb347"))?;
        Ok(Self(LinearRgba::from(srgb).to_vec3()))
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        Srgba::from(LinearRgba::from_vec3(colour.0)).to_hex()
    }
}

/// What a shape's surface looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    pub colour: Colour,
    /// Light that the surface gives off, as a multiple of its colour.
    #[serde(default)]
    pub glow: f32,
    /// How smooth it is, from 0 to 1. With none, it has no highlight or reflection.
    #[serde(default)]
    pub sheen: f32,
    /// The length and height in metres of each plank, slate or block. Zero for a plain surface.
    #[serde(default)]
    pub courses: Vec2,
    /// The rest are left out of a bake's digest, because light does not depend on them.
    #[serde(default, skip_serializing)]
    pub metallic: Share,
    /// How much of the room is seen through it.
    #[serde(default, skip_serializing)]
    pub transmission: Share,
    /// Streaks, as in wood, in place of mottling.
    #[serde(default, skip_serializing)]
    pub grain: Share,
    /// How uneven its surface is.
    #[serde(default, skip_serializing)]
    pub bump: Share,
    #[serde(default, skip_serializing)]
    pub loudness: FloorLoudness,
    #[serde(default, skip_serializing)]
    pub sounds_like: Option<Substance>,
}

/// From 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deref, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Share(pub f32);

impl TryFrom<f32> for Share {
    type Error = &'static str;

    fn try_from(share: f32) -> Result<Self, Self::Error> {
        (0.0..=1.0)
            .contains(&share)
            .then_some(Self(share))
            .ok_or("give a number from 0 to 1")
    }
}

/// What the distance at which a footfall is heard is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Deref, Deserialize)]
#[serde(try_from = "f32")]
pub struct FloorLoudness(f32);

impl Default for FloorLoudness {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f32> for FloorLoudness {
    type Error = &'static str;

    fn try_from(factor: f32) -> Result<Self, Self::Error> {
        (0.0..=3.0)
            .contains(&factor)
            .then_some(Self(factor))
            .ok_or("`loudness` is from 0 to 3")
    }
}

/// The dusk.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sky {
    pub zenith: Colour,
    pub horizon: Colour,
    pub afterglow: Colour,
    /// The heading of the sunset.
    pub afterglow_yaw_deg: f32,
    pub sea: Colour,
    /// Light on a surface that faces the open sky.
    pub light: Colour,
    /// Light that comes up from the sea.
    pub bounce: Colour,
    /// Light on a surface that faces the sunset.
    pub afterglow_light: Colour,
    /// The distance at which haze hides nearly two thirds of a thing.
    pub haze_m: f32,
    /// Along X and Z. It is left out of a bake's digest.
    #[serde(default = "breeze", skip_serializing)]
    pub wind_m_s: Vec2,
}

fn breeze() -> Vec2 {
    Vec2::new(1.6, 0.5)
}

impl Sky {
    /// Towards the brightest of the afterglow, a little above the horizon.
    pub fn afterglow_direction(&self) -> Vec3 {
        let heading = Quat::from_rotation_y(self.afterglow_yaw_deg.to_radians());
        heading * Vec3::new(0.0, 0.3, -1.0).normalize()
    }

    /// The clear sky that way. It is the twin of `sky` in `shaders/scene.wgsl`.
    pub fn colour(&self, way: Vec3) -> Vec3 {
        let low = ops::exp(-way.y.max(0.0) * 3.6);
        let toward =
            (way.xz().dot(self.afterglow_direction().xz().normalize()) * 0.5 + 0.5).squared();
        let band = toward.squared().squared() * low.cubed();
        self.zenith.lerp(*self.horizon, low)
            + *self.afterglow * (band + Vec3::new(0.2, 0.22, 0.75) * toward * low)
    }
}

/// What an enemy's eye shows of its mind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EyeColours {
    pub calm: Colour,
    pub alert: Colour,
    pub combat: Colour,
    pub wind_up: Colour,
}

/// The light of the player's lantern, while it is open.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanternLook {
    pub colour: Colour,
    /// Its beam's, as a lamp has them.
    pub power: f32,
    pub reach_m: f32,
    /// From one edge of the beam to the other.
    pub spread_deg: f32,
    /// How plainly the beam shows in the air.
    pub haze: f32,
    /// The light that it spills all round, which casts no shadow.
    pub spill: f32,
    pub spill_m: f32,
}

pub struct Look {
    pub lantern: LanternLook,
    pub sky: Sky,
    pub eyes: EyeColours,
    pub paints: BTreeMap<String, Paint>,
    pub emitters: Emitters,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LookFile {
    sky: Option<Sky>,
    eyes: Option<EyeColours>,
    lantern: Option<Spanned<LanternLook>>,
    #[serde(default)]
    paints: BTreeMap<String, Paint>,
}

impl Look {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        let (mut sky, mut eyes, mut paints) = (None, None, BTreeMap::new());
        let mut lantern = None;
        for source in files.layers("look.toml")? {
            let file: LookFile = source.toml()?;
            (sky, eyes) = (file.sky.or(sky), file.eyes.or(eyes));
            if let Some(own) = file.lantern {
                let (origin, it) = (source.at(own.span()), own.into_inner());
                first_broken(
                    &origin,
                    [
                        (
                            (10.0..=120.0).contains(&it.spread_deg),
                            "`spread_deg` must be from 10 to 120",
                        ),
                        (
                            it.reach_m.min(it.spill_m) > 0.0,
                            "`reach_m` and `spill_m` must be more than 0",
                        ),
                        (
                            it.power.min(it.haze).min(it.spill) >= 0.0,
                            "`power`, `haze` and `spill` cannot be negative",
                        ),
                    ]
                    .map(|(holds, rule)| (holds, rule.into())),
                )?;
                lantern = Some(it);
            }
            paints.extend(
                file.paints
                    .into_iter()
                    .map(|(name, paint)| (name.to_lowercase(), paint)),
            );
        }
        let ((sky, eyes), lantern) = sky
            .zip(eyes)
            .zip(lantern)
            .expect("the embedded file has all three");
        Ok(Self {
            lantern,
            sky,
            eyes,
            paints,
            emitters: particles::load_all(files)?,
        })
    }
}
