//! Turns painted pieces into meshes for `shaders/surface.wgsl`.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::content::model::Piece;
use crate::math::Face;

/// A position in the paint's courses, in metres, and then the size of one block.
pub(super) const ATTRIBUTE_COURSES: MeshVertexAttribute =
    MeshVertexAttribute::new("courses", 0x5ce2_0001, VertexFormat::Float32x4);
/// The baked light, and then the paint's sheen.
pub(super) const ATTRIBUTE_LIGHT: MeshVertexAttribute =
    MeshVertexAttribute::new("light", 0x5ce2_0002, VertexFormat::Float32x4);

/// A chamfer's depth, as a share of its piece's thickness, and at most.
const CHAMFER_SHARE: f32 = 0.09;
const DEEPEST_CHAMFER_M: f32 = 0.035;
/// Edges are worn, and so paler.
const CHAMFER_PALENESS: f32 = 1.25;
/// No two pieces are painted quite alike.
const PAINT_SPREAD: f32 = 0.14;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// A point just off the surface and inside the face's edge, from which to look for light.
    pub probe: Vec3,
    pub light: Vec3,
    /// The colour, and then the glow.
    paint: Vec4,
    courses: Vec4,
    sheen: f32,
}

/// A mesh being built.
#[derive(Default)]
pub struct Surfaces {
    pub vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Surfaces {
    /// Adds a piece, chamfered. `cut` is given each face and its normal, and gives the convex cells to draw.
    pub fn add(&mut self, piece: &Piece, cut: impl Fn(Vec<Vec3>, Vec3) -> Vec<Vec<Vec3>>) {
        let depth_m = (piece.form.size().min_element() * CHAMFER_SHARE).min(DEEPEST_CHAMFER_M);
        let seed = piece
            .pose
            .position
            .dot(Vec3::new(127.1, 311.7, 74.7))
            .to_bits();
        let shade = 1.0 + (fastrand::Rng::with_seed(seed.into()).f32() - 0.5) * PAINT_SPREAD;
        for face in &piece.form.chamfered(depth_m).faces {
            let corners: Vec<Vec3> = face.corners.iter().map(|&c| piece.pose.point(c)).collect();
            let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
            let mut shared = HashMap::new();
            for cell in cut(corners, piece.pose.rotation * face.plane.normal) {
                let mut index_of = |&position: &Vec3| {
                    *shared
                        .entry((position * 4096.0).round().as_ivec3())
                        .or_insert_with(|| {
                            self.vertices
                                .push(vertex(piece, face, shade, position, middle));
                            self.vertices.len() as u32 - 1
                        })
                };
                let ring: Vec<u32> = cell.iter().map(&mut index_of).collect();
                let fan = ring[1..].windows(2);
                self.indices
                    .extend(fan.flat_map(|pair| [ring[0], pair[0], pair[1]]));
            }
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    pub fn into_mesh(self) -> Mesh {
        let vec3 = |part: fn(&Vertex) -> Vec3| self.vertices.iter().map(part).collect::<Vec<_>>();
        let vec4 = |part: fn(&Vertex) -> Vec4| self.vertices.iter().map(part).collect::<Vec<_>>();
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec3(|v| v.position))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec3(|v| v.normal))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec4(|v| v.paint))
        .with_inserted_attribute(ATTRIBUTE_COURSES, vec4(|v| v.courses))
        .with_inserted_attribute(ATTRIBUTE_LIGHT, vec4(|v| v.light.extend(v.sheen)))
        .with_inserted_indices(Indices::U32(self.indices))
    }
}

fn vertex(piece: &Piece, face: &Face, shade: f32, position: Vec3, middle: Vec3) -> Vertex {
    let Piece { pose, paint, .. } = piece;
    let normal = pose.rotation * face.plane.normal;
    // Courses run level on a wall or a roof, and along the piece's own X on a floor.
    let along = Vec3::Y.cross(face.plane.normal).normalize_or(Vec3::X);
    let along = pose.rotation
        * if face.plane.normal.y.abs() > 0.999 {
            Vec3::X
        } else {
            along
        };
    let on_face = Vec2::new(position.dot(along), position.dot(normal.cross(along)));
    let (shade, block) = if face.is_chamfer {
        (shade * CHAMFER_PALENESS, Vec2::ZERO)
    } else {
        (shade, paint.courses)
    };
    Vertex {
        position,
        normal,
        probe: position.move_towards(middle, 0.04) + normal * 0.02,
        light: Vec3::ZERO,
        paint: (*paint.colour * shade).extend(paint.glow),
        courses: on_face.extend(block.x).extend(block.y),
        sheen: paint.sheen,
    }
}
