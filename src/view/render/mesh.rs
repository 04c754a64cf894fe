//! A mesh with its two LODs, as it is kept and as the GPU has it.

use std::ops::Range;
use std::sync::Arc;

use bevy::asset::uuid_handle;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::math::bounding::{BoundingSphere, BoundingVolume};
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_asset::{PrepareAssetError, RenderAsset, RenderAssetPlugin};
use bevy::render::render_resource::{Buffer, BufferInitDescriptor, BufferUsages};
use bevy::render::renderer::RenderDevice;
use bytemuck::{Pod, Zeroable};

use super::RenderMaterial;
use super::occlusion::Occluder;
use crate::base::math::Plane;

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<LodMesh>()
        .add_plugins(RenderAssetPlugin::<GpuMesh>::default())
        .add_systems(
            PreStartup,
            |mut meshes: ResMut<Assets<LodMesh>>| -> Result {
                Ok(meshes.insert(&LodMesh::SQUARE, LodMesh::card(Vec2::ONE))?)
            },
        );
}

/// An entity that every [`CameraSettings`](super::CameraSettings) draws.
#[derive(Component, Clone)]
#[require(Transform, Visibility, RenderMaterial, MeshTag)]
pub struct MeshInstance(pub Handle<LodMesh>);

#[derive(Asset, TypePath, Clone)]
pub struct LodMesh(pub(super) Arc<Geometry>);

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// The colour, and then the glow.
    pub paint: [f32; 4],
    /// A place in the paint's courses in metres, or on a panel's picture. Then the size of a block, or
    /// less than none for half the size of a plain face that this is a place from the middle of.
    pub courses: [f32; 4],
    /// Its texel in the lightmap, and then the paint's sheen. On a surface, the first is 1 if it has baked light.
    pub light: [f32; 3],
    /// The least and the greatest texel of its chart. On a surface of the scenery, its own baked light.
    pub chart: [f32; 4],
    /// Among its prefab's. With no weights, it is not skinned.
    pub joints: [u8; 4],
    pub weights: [u8; 4],
    /// The paint's `metallic`, `transmission`, `grain` and `bump`.
    pub finish: [u8; 4],
    /// Where its piece starts in the noise, and for scenery its reflection probe.
    pub seed: u8,
    pub reflection: u8,
    /// How far the wind moves it, in half-metres, and whether it rides the swell.
    pub sway: u8,
    pub afloat: u8,
}

/// Every solid is kept twice, because from far enough off its chamfers are too fine to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lod {
    Chamfered,
    Plain,
}

pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    /// For each [`Lod`].
    pub lods: [LodLevel; 2],
    pub clusters: Vec<Cluster>,
    pub occluders: Vec<Occluder>,
    /// Its glTF surfaces, by texture. Their indices come after those of the LODs.
    pub sections: Vec<MeshSection>,
    pub bounds: BoundingSphere,
    /// The deepest of its chamfers.
    pub chamfer_m: f32,
}

#[derive(Default)]
pub(super) struct LodLevel {
    pub indices: Vec<u32>,
    pub facets: Vec<Facet>,
}

pub(super) struct MeshSection {
    pub indices: Vec<u32>,
    pub texture: Handle<Image>,
}

pub(super) struct Facet {
    /// There is none for a face that moves.
    pub plane: Option<Plane>,
    pub indices: Range<usize>,
}

/// Solids that are near each other, so that they can be culled together.
pub(super) struct Cluster {
    pub bounds: BoundingSphere,
    pub solids: Vec<MeshSolid>,
}

impl Cluster {
    const MOST_SOLIDS: usize = 24;

    /// Halves them across their widest spread, until they are few. Large ones count as far from small ones.
    pub fn all_of(mut solids: Vec<MeshSolid>) -> Vec<Self> {
        if solids.len() <= Self::MOST_SOLIDS {
            let bounds = solids.iter().map(|it| it.bounds).reduce(|a, b| a.merge(&b));
            return Vec::from_iter(bounds.map(|bounds| Self { bounds, solids }));
        }
        let place = |it: &MeshSolid| it.bounds.center.extend(it.bounds.radius() * 2.0);
        let places = || solids.iter().map(place);
        let axis = (places().fold(Vec4::MIN, Vec4::max) - places().fold(Vec4::MAX, Vec4::min))
            .max_position();
        solids.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let halves = [solids.split_off(solids.len() / 2), solids];
        halves.into_iter().flat_map(Self::all_of).collect()
    }
}

/// One convex piece.
pub(super) struct MeshSolid {
    pub bounds: BoundingSphere,
    pub chamfer_m: f32,
    /// In each cut.
    pub facets: [Range<usize>; 2],
}

impl LodMesh {
    /// A [`card`](Self::card) a metre wide.
    pub const SQUARE: Handle<Self> = uuid_handle!("6f1f6c0e-3b0a-4c55-9a52-8d1e5f7b2a41");

    /// Unpainted triangles, with each corner's place on a picture.
    pub fn of_corners(corners: impl IntoIterator<Item = (Vec3, Vec2)>, indices: Vec<u32>) -> Self {
        let (positions, places): (Vec<Vec3>, Vec<Vec2>) = corners.into_iter().unzip();
        let vertices = positions.iter().zip(places).map(|(at, place)| Vertex {
            position: at.to_array(),
            courses: [place.x, place.y, 0.0, 0.0],
            ..default()
        });
        let level = || LodLevel {
            indices: indices.clone(),
            facets: Vec::new(),
        };
        Self(Arc::new(Geometry {
            vertices: vertices.collect(),
            lods: [level(), level()],
            clusters: Vec::new(),
            occluders: Vec::new(),
            sections: Vec::new(),
            bounds: BoundingSphere::from_point_cloud(Isometry3d::IDENTITY, &positions),
            chamfer_m: 0.0,
        }))
    }

    /// One of Bevy's primitives.
    pub(in crate::view) fn of_primitive(primitive: impl Into<Mesh>) -> Self {
        let mesh = primitive.into();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION);
        let positions = positions.and_then(|it| it.as_float3()).unwrap_or_default();
        let indices = mesh.indices().into_iter().flat_map(|it| it.iter());
        Self::of_corners(
            positions.iter().map(|&at| (at.into(), Vec2::ZERO)),
            indices.map(|index| index as u32).collect(),
        )
    }

    /// A rectangle that faces +Z, with the whole of a picture on it.
    pub(in crate::view) fn card(size_m: Vec2) -> Self {
        let corners = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|place| {
            let at = Vec2::new(place.x - 0.5, 0.5 - place.y) * size_m;
            (at.extend(0.0), place)
        });
        Self::of_corners(corners, vec![0, 1, 2, 0, 2, 3])
    }
}

impl Geometry {
    /// Where each section lies among the GPU's indices, and its texture.
    pub fn sections(&self) -> impl Iterator<Item = (Range<u32>, AssetId<Image>)> {
        self.sections
            .iter()
            .scan(self.indices(Lod::Plain).end, |end, section| {
                let start = std::mem::replace(end, *end + section.indices.len() as u32);
                Some((start..*end, section.texture.id()))
            })
    }

    /// Where a cut lies among the GPU's indices.
    pub fn indices(&self, lod: Lod) -> Range<u32> {
        let [chamfered, plain] = self.lods.each_ref().map(|level| level.indices.len() as u32);
        match lod {
            Lod::Chamfered => 0..chamfered,
            Lod::Plain => chamfered..chamfered + plain,
        }
    }
}

pub(super) struct GpuMesh {
    pub geometry: Arc<Geometry>,
    pub vertices: Buffer,
    pub indices: Buffer,
}

impl GpuMesh {
    pub fn new(LodMesh(geometry): LodMesh, device: &RenderDevice) -> Self {
        let upload = |contents: &[u8], usage| {
            device.create_buffer_with_data(&BufferInitDescriptor {
                label: Some("shape"),
                contents,
                usage,
            })
        };
        let lods = geometry.lods.iter().map(|level| &level.indices[..]);
        let indices =
            Vec::from_iter(lods.chain(geometry.sections.iter().map(|it| &it.indices[..]))).concat();
        Self {
            vertices: upload(
                bytemuck::cast_slice(&geometry.vertices),
                BufferUsages::VERTEX,
            ),
            indices: upload(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            geometry,
        }
    }
}

impl RenderAsset for GpuMesh {
    type SourceAsset = LodMesh;
    type Param = SRes<RenderDevice>;

    fn prepare_asset(
        mesh: LodMesh,
        _: AssetId<LodMesh>,
        device: &mut SystemParamItem<Self::Param>,
        _: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<LodMesh>> {
        Ok(Self::new(mesh, device))
    }
}
