//! Pieces and surfaces as triangles, by texture.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;

use crate::base::math::Pose;
use crate::content::piece::{Piece, Showing};
use crate::content::surface::{Surface, SurfaceVertex};

/// It has a surface for each texture.
#[derive(Default)]
pub(super) struct ExportedMesh(pub Vec<Surface>);

impl ExportedMesh {
    /// A level square of this side, round the origin.
    pub fn plane(side_m: f32, colour: Vec3) -> Self {
        let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
        let mut mesh = Self::default();
        mesh.add_face(
            corners
                .map(|(x, z)| (Vec3::new(x, 0.0, z) * side_m, Vec3::Y))
                .into_iter(),
            Vec3::Y,
            colour,
        );
        mesh
    }

    pub fn add_piece(&mut self, piece: &Piece, offset: Vec3) {
        if piece.showing != Showing::Drawn {
            return;
        }
        for face in &piece.finished().faces {
            let normal = piece.pose.rotation * face.plane.normal;
            let corners = face.corners.iter().map(|&it| piece.pose.point(it));
            let corners = corners.map(|it| (it + offset, piece.normal_at(it, normal)));
            self.add_face(corners, normal, *piece.paint.colour);
        }
    }

    pub fn add_surface(&mut self, surface: &Surface, pose: Pose) {
        let own = self.with(surface.texture.as_ref());
        let first = own.vertices.len() as u32;
        own.triangles.extend(
            surface
                .triangles
                .iter()
                .map(|it| it.map(|index| index + first)),
        );
        own.vertices
            .extend(surface.vertices.iter().map(|&it| SurfaceVertex {
                position: pose.point(it.position),
                normal: pose.rotation * it.normal,
                ..it
            }));
    }

    /// Each corner comes with its own normal. Its texture coordinates are metres on the face.
    fn add_face(
        &mut self,
        corners: impl Iterator<Item = (Vec3, Vec3)>,
        normal: Vec3,
        colour: Vec3,
    ) {
        let (own, along) = (self.with(None), Vec3::Y.cross(normal).normalize_or(Vec3::X));
        let first = own.vertices.len() as u32;
        own.vertices
            .extend(corners.map(|(position, smooth)| SurfaceVertex {
                position,
                normal: smooth,
                uv: Vec2::new(position.dot(along), position.dot(along.cross(normal))),
                colour,
                ..default()
            }));
        own.triangles
            .extend((first + 2..own.vertices.len() as u32).map(|it| [first, it - 1, it]));
    }

    fn with(&mut self, texture: Option<&Arc<RgbaImage>>) -> &mut Surface {
        let is_same =
            |it: &Surface| it.texture.as_ref().map(Arc::as_ptr) == texture.map(Arc::as_ptr);
        let index = self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push(Surface {
                texture: texture.cloned(),
                ..default()
            });
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}
