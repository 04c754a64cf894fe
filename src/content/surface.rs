//! A triangle mesh from a glTF file. Unlike a piece it is only drawn, and pieces that are not drawn stand in for it elsewhere.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;

#[derive(Clone, Default)]
pub struct Surface {
    pub vertices: Vec<SurfaceVertex>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Its base colour, in sRGB.
    pub texture: Option<Arc<RgbaImage>>,
    pub glow: f32,
    pub sheen: f32,
    pub metallic: f32,
    pub is_afloat: bool,
}

#[derive(Clone, Copy, Default)]
pub struct SurfaceVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub colour: Vec3,
    /// Among its prefab's. With no weights, it is not skinned.
    pub joints: [u8; 4],
    pub weights: Vec4,
}

impl Surface {
    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.vertices[index as usize].position)
    }

    pub fn is_skinned(&self) -> bool {
        self.vertices.iter().any(|it| it.weights != Vec4::ZERO)
    }

    /// With no edge longer than this. An edge is halved for its length alone, so neighbours agree and no crack opens.
    pub fn subdivided(&self, longest_m: f32) -> Self {
        let mut fine = Self {
            triangles: Vec::new(),
            ..self.clone()
        };
        let mut waiting = self.triangles.clone();
        while let Some(mut triangle) = waiting.pop() {
            let [a, b, c] = fine.corners(triangle);
            let edges_m = Vec3::new(a.distance(b), b.distance(c), c.distance(a));
            if edges_m.max_element() <= longest_m {
                fine.triangles.push(triangle);
                continue;
            }
            triangle.rotate_left(edges_m.max_position());
            let ([a, b, c], middle) = (triangle, fine.vertices.len() as u32);
            let (from, to) = (fine.vertices[a as usize], fine.vertices[b as usize]);
            fine.vertices.push(SurfaceVertex {
                position: from.position.midpoint(to.position),
                normal: (from.normal + to.normal).normalize_or(from.normal),
                uv: from.uv.midpoint(to.uv),
                colour: from.colour.midpoint(to.colour),
                ..from
            });
            waiting.extend([[a, middle, c], [middle, b, c]]);
        }
        fine
    }
}
