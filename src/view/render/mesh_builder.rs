//! Turns painted pieces and glTF surfaces into a mesh for `shaders/surface.wgsl`.

use std::ops::Range;
use std::sync::Arc;

use bevy::math::bounding::{BoundingSphere, BoundingVolume};
use bevy::prelude::*;

use super::mesh::{
    Cluster, Facet, Geometry, Lod, LodLevel, LodMesh, MeshSection, MeshSolid, Vertex,
};
use super::occlusion::Occluder;
use super::painting::{self, BakedFace, byte};
use crate::base::math::{Convex, Face, Pose};
use crate::content::piece::{Piece, Showing};
use crate::content::surface::Surface;

/// The furthest that the wind or the swell moves a vertex.
const STIR_M: f32 = 0.6;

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

    /// Adds those faces of a piece that have been baked.
    pub fn add_lit<'a>(&mut self, piece: &Piece, baked: impl Fn(&Face) -> Option<BakedFace<'a>>) {
        self.add_solid(piece, &|face| baked(face).map(Some));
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
                weights: it.weights.to_array().map(byte),
                finish: [byte(surface.metallic), 0, 0, 0],
                afloat: byte(surface.is_afloat.into()),
                ..default()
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
            clusters: Cluster::all_of(self.solids),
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
            self.add_cut(Lod::Chamfered, piece.finished(), piece, light),
            self.add_cut(Lod::Plain, &piece.form, piece, light),
        ];
        if !facets[0].is_empty() {
            let pose = Isometry3d::new(piece.pose.position, piece.pose.rotation);
            self.solids.push(MeshSolid {
                bounds: BoundingSphere::from_point_cloud(pose, piece.form.hull().points())
                    .grow(STIR_M * f32::from(piece.stirs())),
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
        for (face, baked) in form.faces.iter().filter_map(|it| Some((it, light(it)?))) {
            let (first, first_index) = (self.vertices.len() as u32, indices.len());
            let corners = face.corners.iter().map(|&at| piece.pose.point(at));
            if lod == Lod::Chamfered && !piece.stirs() {
                self.occluders
                    .extend(Occluder::of(corners.map(Vec3A::from).collect()));
            }
            (self.vertices).extend(painting::vertices(piece, face, baked));
            let fan = first + 2..self.vertices.len() as u32;
            indices.extend(fan.flat_map(|it| [first, it - 1, it]));
            facets.push(Facet {
                plane: (!piece.stirs()).then(|| face.plane.placed(piece.pose)),
                indices: first_index..indices.len(),
            });
        }
        first_facet..facets.len()
    }
}

/// Says whether a face can be seen, and then whether it has been baked.
type VertexLight<'f, 'a> = dyn Fn(&Face) -> Option<Option<BakedFace<'a>>> + 'f;
