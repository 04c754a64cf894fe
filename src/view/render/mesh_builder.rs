//! Turns painted pieces and glTF surfaces into a mesh for `shaders/surface.wgsl`.

use std::ops::Range;
use std::sync::Arc;

use bevy::math::bounding::{BoundingSphere, BoundingVolume};
use bevy::prelude::*;

use super::mesh::{Facet, Geometry, Lod, LodLevel, LodMesh, MeshSection, MeshSolid, Vertex};
use super::occlusion::Occluder;
use crate::base::math::{Convex, Face, Pose};
use crate::content::bake::UvChart;
use crate::content::model::{Piece, Showing};
use crate::content::surface::Surface;

/// Edges are worn, and so paler.
const CHAMFER_PALENESS: f32 = 1.25;
/// No two pieces are painted quite alike.
const PAINT_SPREAD: f32 = 0.14;

/// A mesh being built.
#[derive(Default)]
pub struct MeshBuilder {
    vertices: Vec<Vertex>,
    lods: [LodLevel; 2],
    solids: Vec<MeshSolid>,
    occluders: Vec<Occluder>,
    sections: Vec<MeshSection>,
    surface_bounds: Vec<BoundingSphere>,
}

impl MeshBuilder {
    /// Adds a piece for the probes to light.
    pub fn add(&mut self, piece: &Piece) {
        self.add_solid(piece, &|_| Some(None));
    }

    /// Adds those faces of a piece that have a chart. `chart` is given each, and its normal.
    pub fn add_lit<'a>(
        &mut self,
        piece: &Piece,
        chart: impl Fn(&Face, Vec3) -> Option<&'a UvChart>,
    ) {
        self.add_solid(piece, &|face| {
            chart(face, piece.pose.rotation * face.plane.normal).map(Some)
        });
    }

    /// Adds a glTF surface. `light` is given each vertex and its normal, and the probes light those that it has none for.
    pub fn add_surface(
        &mut self,
        surface: &Surface,
        pose: Pose,
        texture: Handle<Image>,
        light: impl Fn(Vec3, Vec3) -> Option<Vec4>,
    ) {
        let first = self.vertices.len();
        self.vertices.extend(surface.vertices.iter().map(|it| {
            let (position, normal) = (pose.point(it.position), pose.rotation * it.normal);
            let baked = light(position, normal);
            Vertex {
                position: position.into(),
                normal: normal.into(),
                paint: it.colour.extend(surface.glow).into(),
                courses: [it.uv.x, it.uv.y, 0.0, 0.0],
                light: [f32::from(baked.is_some()), 0.0, surface.sheen],
                chart: baked.unwrap_or_default().into(),
                joints: it.joints,
                weights: it.weights.to_array().map(|it| (it * 255.0).round() as u8),
            }
        }));
        let points = Vec::from_iter(
            self.vertices[first..]
                .iter()
                .map(|it| Vec3::from(it.position)),
        );
        let bounds = BoundingSphere::from_point_cloud(Isometry3d::IDENTITY, &points);
        self.surface_bounds
            .push(bounds.grow(bounds.radius() * f32::from(surface.is_skinned())));
        let indices = surface
            .triangles
            .iter()
            .flatten()
            .map(|it| it + first as u32);
        match self.sections.iter_mut().find(|it| it.texture == texture) {
            Some(section) => section.indices.extend(indices),
            None => self.sections.push(MeshSection {
                indices: indices.collect(),
                texture,
            }),
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.lods[Lod::Chamfered as usize].indices.len() / 3
    }

    /// `None` if there is nothing to see.
    pub fn into_mesh(self) -> Option<LodMesh> {
        let bounds = self
            .solids
            .iter()
            .map(|solid| solid.bounds)
            .chain(self.surface_bounds);
        Some(LodMesh(Arc::new(Geometry {
            bounds: bounds.reduce(|a, b| a.merge(&b))?,
            chamfer_m: self
                .solids
                .iter()
                .map(|it| it.chamfer_m)
                .fold(0.0, f32::max),
            vertices: self.vertices,
            lods: self.lods,
            solids: self.solids,
            occluders: self.occluders,
            sections: self.sections,
        })))
    }

    fn add_solid<'a>(&mut self, piece: &Piece, light: &VertexLight<'_, 'a>) {
        if piece.showing != Showing::Drawn {
            return;
        }
        let chamfer_m = piece.chamfer_m();
        let facets = [
            self.add_cut(Lod::Chamfered, &piece.finished(), piece, light),
            self.add_cut(Lod::Plain, &piece.form, piece, light),
        ];
        if !facets[0].is_empty() {
            let pose = Isometry3d::new(piece.pose.position, piece.pose.rotation);
            self.solids.push(MeshSolid {
                bounds: BoundingSphere::from_point_cloud(pose, piece.form.hull().points()),
                chamfer_m,
                facets,
            });
        }
    }

    fn add_cut(
        &mut self,
        lod: Lod,
        form: &Convex,
        piece: &Piece,
        light: &VertexLight,
    ) -> Range<usize> {
        let LodLevel { indices, facets } = &mut self.lods[lod as usize];
        let first_facet = facets.len();
        for (face, chart) in form.faces.iter().filter_map(|it| Some((it, light(it)?))) {
            let (first, first_index) = (self.vertices.len() as u32, indices.len());
            let corners = face.corners.iter().map(|&at| piece.pose.point(at));
            if lod == Lod::Chamfered {
                self.occluders
                    .extend(Occluder::of(corners.clone().map(Vec3A::from).collect()));
            }
            (self.vertices).extend(corners.map(|at| vertex(piece, face, at, chart)));
            let fan = first + 2..self.vertices.len() as u32;
            indices.extend(fan.flat_map(|it| [first, it - 1, it]));
            facets.push(Facet {
                plane: face.plane.placed(piece.pose),
                indices: first_index..indices.len(),
            });
        }
        first_facet..facets.len()
    }
}

/// Says whether a face can be seen, and then whether it has a chart.
type VertexLight<'f, 'a> = dyn Fn(&Face) -> Option<Option<&'a UvChart>> + 'f;

fn vertex(piece: &Piece, face: &Face, position: Vec3, chart: Option<&UvChart>) -> Vertex {
    let Piece { pose, paint, .. } = piece;
    let seed = pose.position.dot(Vec3::new(127.1, 311.7, 74.7)).to_bits();
    let shadow = 1.0 + (fastrand::Rng::with_seed(seed.into()).f32() - 0.5) * PAINT_SPREAD;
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
    let (shadow, block) = if face.is_chamfer {
        (shadow * CHAMFER_PALENESS, Vec2::ZERO)
    } else {
        (shadow, paint.courses)
    };
    let Rect { min, max } = chart.map(UvChart::bounds).unwrap_or_default();
    let texel = chart.map_or(Vec2::ZERO, |chart| chart.texel(position));
    Vertex {
        position: position.into(),
        normal: normal.into(),
        paint: (*paint.colour * shadow).extend(paint.glow).into(),
        courses: [on_face.x, on_face.y, block.x, block.y],
        light: texel.extend(paint.sheen).into(),
        chart: [min.x, min.y, max.x, max.y],
        ..default()
    }
}
