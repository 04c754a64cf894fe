//! Turns the entities that are shown into a list of draws for each camera.

use std::ops::Range;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::math::bounding::BoundingSphere;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{BufferUsages, RawBufferVec};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bytemuck::{NoUninit, Pod, Zeroable};

use super::frustum::Frustum;
use super::mesh::{GpuMesh, Lod};
use super::occlusion::Occluder;
use super::{CameraSettings, LodMesh, MeshInstance, Probes, RenderMaterial, ShaderKind};
use crate::base::{Side, Sided};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Shown>()
        .init_resource::<LateHands>()
        .init_resource::<DrawLists>()
        .add_systems(ExtractSchedule, gather)
        .add_systems(Render, list.in_set(RenderSystems::PrepareResources));
}

/// This entity and its children move with that hand, if there is one.
#[derive(Component, Default, PartialEq)]
pub struct OnHand(pub Option<Side>);

/// On a skinned mesh: each of its prefab's joints, and where that is at rest.
#[derive(Component)]
pub struct Skin(pub Vec<(Entity, Vec3)>);

/// In all the skins that are shown. Any more are drawn at rest.
pub(super) const MOST_JOINTS: usize = 8192;

/// A part of the player that only others see.
#[derive(Component, Clone)]
pub struct ThirdPersonOnly;

/// In the render world: how each hand has moved since the frame was posed.
#[derive(Resource, Default)]
pub struct LateHands(pub Sided<Affine3A>);

#[derive(Resource, Default)]
pub(super) struct Shown {
    items: Vec<DrawItem>,
    /// The rows of what takes each joint's vertices from their rest. The first is not used.
    pub joints: Vec<[Vec4; 3]>,
}

struct DrawItem {
    mesh: AssetId<LodMesh>,
    shader_kind: ShaderKind,
    texture: AssetId<Image>,
    pose: Affine3A,
    tag: u32,
    first_joint: u32,
    hand: Option<Side>,
    is_third_person_only: bool,
}

/// `Instance` in `shaders/scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    columns: [f32; 12],
    tag: u32,
    first_joint: u32,
}

/// The order of drawing. Where there is a nearness, the furthest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DrawOrder {
    World,
    Overlay(u32),
    Hands,
    Blended(u32),
}

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DrawBatch {
    pub shader_kind: ShaderKind,
    /// A left glove is a right glove mirrored, which turns its faces inside out.
    pub is_mirrored: bool,
    pub texture: AssetId<Image>,
    pub mesh: AssetId<LodMesh>,
    lod: Lod,
}

pub(super) struct Draw {
    pub batch: DrawBatch,
    /// Among the mesh's own indices, or for scenery among those that were picked.
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    /// For a glTF surface, its texture.
    pub surface: Option<AssetId<Image>>,
}

#[derive(Resource)]
pub(super) struct DrawLists {
    /// By camera.
    pub draws: EntityHashMap<Vec<Draw>>,
    /// The first is all zeros, and draws nothing.
    pub instances: RawBufferVec<Instance>,
    pub picked: RawBufferVec<u32>,
}

impl Default for DrawLists {
    fn default() -> Self {
        Self {
            draws: default(),
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            picked: RawBufferVec::new(BufferUsages::INDEX),
        }
    }
}

fn gather(
    instances: Extract<
        Query<(
            Entity,
            &InheritedVisibility,
            &MeshInstance,
            &RenderMaterial,
            &GlobalTransform,
            &MeshTag,
            Has<ThirdPersonOnly>,
            Option<&Skin>,
        )>,
    >,
    bones: Extract<Query<&GlobalTransform>>,
    riders: Extract<Query<(Entity, &OnHand)>>,
    families: Extract<Query<&Children>>,
    probes: Extract<Res<Probes>>,
    mut hands: Local<EntityHashMap<Side>>,
    mut shown: ResMut<Shown>,
) {
    hands.clear();
    for (root, side) in riders
        .iter()
        .filter_map(|(root, &OnHand(side))| Some((root, side?)))
    {
        let family = families.iter_descendants(root).chain([root]);
        hands.extend(family.map(|entity| (entity, side)));
    }
    let visible = instances
        .iter()
        .filter(|(_, visibility, ..)| visibility.get());
    let Shown { items, joints } = &mut *shown;
    items.clear();
    joints.clear();
    joints.push(default());
    for (entity, _, instance, material, pose, tag, is_third_person_only, skin) in visible {
        let skin = skin.filter(|it| joints.len() + it.0.len() <= MOST_JOINTS);
        items.push(DrawItem {
            mesh: instance.0.id(),
            shader_kind: material.shader_kind,
            texture: material.texture.as_ref().unwrap_or(&probes.light).id(),
            pose: pose.affine(),
            tag: tag.0,
            first_joint: skin.map_or(0, |_| joints.len() as u32),
            hand: hands.get(&entity).copied(),
            is_third_person_only,
        });
        joints.extend(skin.into_iter().flat_map(|it| &it.0).map(|&(joint, rest)| {
            let moved = bones.get(joint).map(|it| {
                pose.affine().inverse() * it.affine() * Affine3A::from_translation(-rest)
            });
            [0, 1, 2].map(|row| Mat4::from(moved.unwrap_or_default()).row(row))
        }));
    }
}

fn list(
    cameras: Query<(Entity, &ExtractedView, &CameraSettings)>,
    (mut shown, late): (ResMut<Shown>, Res<LateHands>),
    meshes: Res<RenderAssets<GpuMesh>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut lists: ResMut<DrawLists>,
    mut has_counted: Local<bool>,
) {
    for item in &mut shown.items {
        item.pose = item.hand.map_or(item.pose, |side| late.0[side] * item.pose);
    }
    let (fixed, moving) = occluders(&shown.items, &meshes);
    lists.draws.clear();
    lists.picked.clear();
    lists.instances.clear();
    lists.instances.push(Instance::zeroed());
    for (camera, view, camera_settings) in &cameras {
        let height_px = camera_settings.drawn_size(view.viewport.zw()).y;
        let frustum = Frustum::new(
            view.clip_from_view,
            view.world_from_view.to_matrix(),
            height_px,
        )
        .behind(fixed.iter().copied().flatten().chain(&moving));
        let mask = camera_settings.mask.as_ref().map(|mask| DrawItem {
            mesh: mask.id(),
            shader_kind: ShaderKind::Mask,
            texture: default(),
            pose: default(),
            tag: 0,
            first_joint: 0,
            hand: None,
            is_third_person_only: false,
        });
        let items = shown
            .items
            .iter()
            .filter(|it| camera_settings.shows_player || !it.is_third_person_only);
        let draws = lists.add(items.chain(&mask), &frustum, &meshes);
        if camera_settings.wants_draw_stats && !std::mem::replace(&mut *has_counted, true) {
            let triangles = draws
                .iter()
                .map(|it| it.indices.len() / 3 * it.instances.len());
            info!(
                "pictured {} draws and {} triangles",
                draws.len(),
                triangles.sum::<usize>()
            );
        }
        lists.draws.insert(camera, draws);
    }
    upload(&mut lists.instances, &device, &queue);
    upload(&mut lists.picked, &device, &queue);
}

/// Those of the scenery, which lies where it was built, and those of doors and the like.
fn occluders<'a>(
    items: &[DrawItem],
    meshes: &'a RenderAssets<GpuMesh>,
) -> (Vec<&'a [Occluder]>, Vec<Occluder>) {
    let (mut fixed, mut moving) = (Vec::new(), Vec::new());
    for item in items.iter().filter(|it| !it.is_third_person_only) {
        let own = meshes
            .get(item.mesh)
            .map_or(&[][..], |it| &it.geometry.occluders);
        match item.shader_kind {
            ShaderKind::Scenery => fixed.push(own),
            ShaderKind::Figure => moving.extend(own.iter().filter_map(|it| it.placed(item.pose))),
            _ => {}
        }
    }
    (fixed, moving)
}

impl DrawLists {
    fn add<'a>(
        &mut self,
        items: impl Iterator<Item = &'a DrawItem>,
        frustum: &Frustum,
        meshes: &RenderAssets<GpuMesh>,
    ) -> Vec<Draw> {
        let seen = items.filter_map(|item| {
            let mesh = meshes.get(item.mesh)?;
            let batch = item.batch(mesh, frustum)?;
            let nearness = !item.pose.translation.distance(frustum.eye).to_bits();
            let order = match batch.shader_kind {
                ShaderKind::Overlay => DrawOrder::Overlay(nearness),
                shader_kind if shader_kind.is_blended() => DrawOrder::Blended(nearness),
                _ if item.hand.is_some() => DrawOrder::Hands,
                _ => DrawOrder::World,
            };
            Some((order, batch, item, &*mesh.geometry))
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_by_key(|&(order, batch, ..)| (order, batch));

        let mut draws = Vec::new();
        for alike in seen.chunk_by(|(_, a, ..), (_, b, ..)| a == b) {
            let (_, batch, _, geometry) = alike[0];
            let (first_instance, first_index) = (self.instances.len(), self.picked.len());
            self.instances
                .extend(alike.iter().map(|(_, _, item, _)| Instance {
                    columns: item.pose.to_cols_array(),
                    tag: item.tag,
                    first_joint: item.first_joint,
                }));
            let indices = if batch.shader_kind == ShaderKind::Scenery {
                frustum.pick(geometry, |it| {
                    self.picked.values_mut().extend_from_slice(it)
                });
                first_index as u32..self.picked.len() as u32
            } else {
                geometry.indices(batch.lod)
            };
            let surfaces = geometry
                .sections()
                .map(|(indices, texture)| (indices, Some(texture)));
            let parts = [(indices, None)]
                .into_iter()
                .chain(surfaces)
                .filter(|(indices, _)| !indices.is_empty());
            draws.extend(parts.map(|(indices, surface)| Draw {
                batch,
                indices,
                instances: first_instance as u32..self.instances.len() as u32,
                surface: surface.filter(|_| batch.shader_kind == ShaderKind::Figure),
            }));
        }
        draws
    }
}

impl DrawItem {
    /// `None` if it cannot be seen.
    fn batch(&self, mesh: &GpuMesh, frustum: &Frustum) -> Option<DrawBatch> {
        let (shader_kind, axes, own) = (self.shader_kind, self.pose.matrix3, mesh.geometry.bounds);
        let scale = (axes.x_axis.length().max(axes.y_axis.length())).max(axes.z_axis.length());
        // The shaders bring these towards the eye, which makes them loom larger.
        let looming = if matches!(shader_kind, ShaderKind::Halo | ShaderKind::Sprite) {
            1.5
        } else {
            1.0
        };
        let bounds = BoundingSphere::new(
            self.pose.transform_point3a(own.center),
            own.radius() * scale * looming,
        );
        let is_seen = match shader_kind {
            _ if shader_kind.is_boundless() => true,
            ShaderKind::Overlay | ShaderKind::Phantom => frustum.holds(bounds),
            _ => frustum.shows(bounds),
        };
        is_seen.then_some(())?;
        Some(DrawBatch {
            shader_kind,
            is_mirrored: shader_kind.is_solid() && axes.determinant() < 0.0,
            texture: self.texture,
            mesh: self.mesh,
            lod: match shader_kind.is_solid() {
                true => frustum.lod(bounds, mesh.geometry.chamfer_m * scale)?,
                false => Lod::Plain,
            },
        })
    }
}

/// With room to spare, so that the buffer is seldom made again.
fn upload<T: NoUninit>(values: &mut RawBufferVec<T>, device: &RenderDevice, queue: &RenderQueue) {
    values.reserve(values.len().next_power_of_two(), device);
    values.write_buffer(device, queue);
}
