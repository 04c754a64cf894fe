//! What `shaders/sprite.wgsl` is told about each sprite, or billboard, packed into its mesh's tag.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use crate::content::particles::SpriteShape;

const BRIGHTEST: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct SpriteInstance {
    pub sprite: SpriteShape,
    /// Which of the sprite's forms.
    pub variant: u32,
    pub colour: Vec3,
    /// From 0 to 1.
    pub strength: f32,
    /// Whether it hides what is behind it, or else adds to it.
    pub is_matter: bool,
}

impl SpriteInstance {
    pub const VARIANTS: u32 = 4;

    pub fn light(sprite: SpriteShape, colour: Vec3, strength: f32) -> Self {
        Self {
            sprite,
            variant: 0,
            colour,
            strength,
            is_matter: false,
        }
    }

    pub fn matter(sprite: SpriteShape, colour: Vec3, strength: f32) -> Self {
        Self {
            is_matter: true,
            ..Self::light(sprite, colour, strength)
        }
    }

    pub fn tag(self) -> MeshTag {
        let root = |share: f32, most: f32| (share.clamp(0.0, 1.0).sqrt() * most).round() as u32;
        let [r, g, b] = (self.colour / BRIGHTEST).to_array().map(|c| root(c, 63.0));
        let mesh = u32::from(self.is_matter) << 6 | self.variant << 4 | self.sprite as u32;
        MeshTag(mesh << 25 | root(self.strength, 127.0) << 18 | b << 12 | g << 6 | r)
    }
}
